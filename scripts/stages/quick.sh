# Every operation in C, C++, Python and the command, from one optimised build without CUDA.
# shellcheck shell=bash disable=SC2154
say "C, C++ and the command"
build_quick
compiled_tests "$quick_build" quick
XACCEL_BIN=$quick_build/bin python_tests /usr/bin/python3 command "$root/test/command"

say "Python"
new_environment quick
XACCEL_CUDA=OFF pip_install --config-settings cmake.define.XACCEL_WERROR=ON "$root" pytest \
    "${python_peers[@]}"
XACCEL_BIN=$quick_build/bin XACCEL_CUDA=OFF python_tests "$python" python-quick \
    "$root"/test/python/test_*.py "$root/test/sources"
