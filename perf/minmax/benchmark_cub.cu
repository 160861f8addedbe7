// CUB's ArgMin, a peer of minMaxLoc that finds half as much.
#ifdef __CUDACC__ // the linter has only the emulator's part of CUB

#include <cub/device/device_reduce.cuh>

// With null `scratch` it only sets `scratchBytes`.
cudaError_t cubArgMin(void* scratch, size_t& scratchBytes, const float* values, int count,
                      float* least, int* index)
{
    return cub::DeviceReduce::ArgMin(scratch, scratchBytes, values, least, index, count);
}

#endif
