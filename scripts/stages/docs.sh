# shellcheck shell=bash disable=SC2154,SC1090
# The manual's examples use the command and the wheel that two other stages build.
build_quick
[[ -x $cache/python-wheel/bin/python ]] || source "$root/scripts/stages/python.sh"

say "The manual"
"$cache/python-wheel/bin/pip" install --quiet --no-compile markdown-it-py scikit-image
XACCEL_BIN=$quick_build/bin CUDA_INCLUDE=$cuda_toolkit/include \
    with_cuda python_tests "$cache/python-wheel/bin/python" docs "$root/test/docs"
