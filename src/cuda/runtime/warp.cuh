// Reductions across the 32 lanes of a warp. Every lane must take part, and gets the result.
#ifndef XA_CUDA_RUNTIME_WARP_CUH
#define XA_CUDA_RUNTIME_WARP_CUH

#include <cuda_runtime.h>

#include <cstdint>

namespace xa {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffu;

template <typename T, typename Combine>
__device__ __forceinline__ T reduce_in_warp(T value, Combine combine)
{
    for (int flip = warp_size / 2; flip > 0; flip /= 2)
        value = combine(value, __shfl_xor_sync(all_lanes, value, flip));
    return value;
}

template <typename Unsigned>
__device__ __forceinline__ Unsigned least_in_warp(Unsigned value)
{
    return reduce_in_warp(value, [](Unsigned a, Unsigned b) { return min(a, b); });
}

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ uint32_t least_in_warp(uint32_t value)
{
    return __reduce_min_sync(all_lanes, value);
}
#endif

template <typename Unsigned>
__device__ __forceinline__ Unsigned greatest_in_warp(Unsigned value)
{
    return ~least_in_warp(~value);
}

} // namespace xa

#endif
