# shellcheck shell=bash disable=SC2154,SC1090
# The manual's examples use the command and the wheel that two other stages build.
[[ -x $root/build/test-standalone/bin/xaccel ]] || source "$root/scripts/stages/standalone.sh"
[[ -x $cache/python-wheel/bin/python ]] || source "$root/scripts/stages/python.sh"

say "The manual"
"$cache/python-wheel/bin/pip" install --quiet --no-compile markdown-it-py scikit-image
XACCEL_BIN=$root/build/test-standalone/bin CUDA_INCLUDE=$cuda_toolkit/include \
    python_tests "$cache/python-wheel/bin/python" docs "$root/test/docs"
