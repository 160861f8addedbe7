// The memory floor: a kernel that moves an operation's bytes and computes nothing.
#include <cuda_runtime.h>

namespace {

constexpr int threads = 256, vectorsPerThread = 4;

__global__ void moveBytes(const uint4* in, size_t inCount, uint4* out, size_t outCount)
{
    const size_t first = size_t{blockIdx.x} * threads * vectorsPerThread + threadIdx.x;
    unsigned seen = 0;
    for (size_t k = 0, i = first; k < vectorsPerThread; k++, i += threads)
        if (i < inCount)
            seen |= in[i].x | in[i].y | in[i].z | in[i].w;
    // The input is zero, but the compiler cannot know that, and so keeps the loads.
    for (size_t k = 0, i = first; k < vectorsPerThread; k++, i += threads)
        if (i < outCount || seen)
            out[i] = make_uint4(seen, seen, seen, seen);
}

} // namespace

void launchFloor(const void* zeros, size_t bytesRead, void* out, size_t bytesWritten)
{
    const size_t inCount = bytesRead / sizeof(uint4), outCount = bytesWritten / sizeof(uint4);
    cudaLaunchConfig_t config = {};
    config.gridDim = (inCount > outCount ? inCount : outCount) / (threads * vectorsPerThread) + 1;
    config.blockDim = threads;
    cudaLaunchKernelEx(&config, moveBytes, static_cast<const uint4*>(zeros), inCount,
                       static_cast<uint4*>(out), outCount);
}
