# shellcheck shell=bash disable=SC2154
say "The core, with sanitizers, and with CUDA's kernels on the emulator"
configure_checked
cmake --build "$checked_build"
core_tests "$checked_build" emulated
