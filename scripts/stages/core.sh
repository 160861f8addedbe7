# shellcheck shell=bash disable=SC2154
say "The core, with sanitizers, and with CUDA's kernels on the emulator"
configure_checked
cmake --build "$checked_build"
core_tests "$checked_build" emulated

# The tests count and fail what comes from xa_allocate_host, so there must be no other source.
if nm -u "$checked_build/libxaccel.a" | grep -wE 'malloc|calloc|realloc|strdup'; then
    attempt false "the core must take host memory from xa_allocate_host"
fi
