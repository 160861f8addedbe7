# shellcheck shell=bash disable=SC2154
say "The standalone build, with CUDA for the oldest architecture and the newest"
configure_standalone
cmake --build "$standalone_build"
with_cuda compiled_tests "$standalone_build" standalone
XACCEL_BIN=$standalone_build/bin with_cuda python_tests /usr/bin/python3 programs "$root/test/command"
