# shellcheck shell=bash disable=SC2154
say "The core, with sanitizers, and with CUDA's kernels on the emulator"
checked_build=$root/build/test-core
need_packages libboost-context-dev
cmake -S "$root" -B "$checked_build" -G Ninja -DXACCEL_{OPENCL,SANITIZE,TESTS,WERROR}=ON \
    -DXACCEL_CUDA=EMULATED -DXACCEL_OPENCV=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_{C,CXX}_FLAGS='-O1 -g1' >/dev/null
cmake --build "$checked_build"
compiled_tests "$checked_build" emulated

# The tests count and fail what comes from xa_allocate_host, so there must be no other source, apart
# from the emulator's cudaMalloc.
if nm --undefined-only --print-file-name "$checked_build/libxaccel.a" |
    grep -vE ':memory.c.o:.* aligned_alloc$|:runtime.cpp.o:.* posix_memalign$' |
    grep -E ' (malloc|calloc|realloc|strdup|aligned_alloc|posix_memalign)$'; then
    attempt false "the core must take host memory from xa_allocate_host"
fi
