# The tests pin results, so passing them here shows that Clang's vector code gives the bits of GCC's.
# shellcheck shell=bash disable=SC2154
say "The core, optimised by Clang"
clang_build=$root/build/test-clang
need_packages clang-14 libomp-14-dev
CC=clang-14 CXX=clang++-14 cmake -S "$root" -B "$clang_build" -G Ninja -DXACCEL_{TESTS,WERROR}=ON \
    -DXACCEL_{CUDA,OPENCL,OPENCV}=OFF >/dev/null
cmake --build "$clang_build"
compiled_tests "$clang_build" clang
