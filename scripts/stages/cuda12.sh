# Without a GPU this only compiles: the tests that need one are skipped.
# shellcheck shell=bash disable=SC2154
say "The core, with CUDA 12"
need_conda cuda-12 cuda-version=12.6 cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-static cuda-cccl
cuda12=$cache/conda-cuda-12
cuda12_build=$root/build/test-cuda12
CUDAARCHS=${CUDAARCHS:-75;90-real} PATH=$cuda12/nvvm/bin:$PATH cmake -S "$root" -B "$cuda12_build" \
    -G Ninja -DXACCEL_{CUDA,OPENCL,TESTS,WERROR}=ON -DXACCEL_OPENCV=OFF \
    -DCMAKE_CUDA_COMPILER="$cuda12/bin/nvcc" >/dev/null
PATH=$cuda12/nvvm/bin:$PATH cmake --build "$cuda12_build"
with_cuda compiled_tests "$cuda12_build" cuda12
