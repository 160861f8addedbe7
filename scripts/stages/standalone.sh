# shellcheck shell=bash disable=SC2154
say "The standalone build, with CUDA for the oldest architecture and the newest"
standalone_build=$root/build/test-standalone
need_cuda_toolkit
CUDAARCHS=${CUDAARCHS:-75;120-real} cmake -S "$root" -B "$standalone_build" -G Ninja \
    -DXACCEL_TESTS=ON -DXACCEL_WERROR=ON -DXACCEL_{CUDA,OPENCL,OPENCV,PROGRAMS}=ON \
    -DCMAKE_CUDA_COMPILER="$cuda_toolkit/bin/nvcc" -DCUDAToolkit_ROOT="$cuda_toolkit" >/dev/null
cmake --build "$standalone_build"
core_tests "$standalone_build" standalone
XACCEL_BIN=$standalone_build/bin python_tests /usr/bin/python3 programs "$root/test/command"
