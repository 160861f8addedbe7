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

template <typename Integer>
__device__ __forceinline__ Integer least_in_warp(Integer value)
{
    return reduce_in_warp(value, [](Integer a, Integer b) { return min(a, b); });
}

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ uint32_t least_in_warp(uint32_t value)
{
    return __reduce_min_sync(all_lanes, value);
}

__device__ __forceinline__ int32_t least_in_warp(int32_t value)
{
    return __reduce_min_sync(all_lanes, value);
}
#endif

__device__ __forceinline__ uint32_t sum_in_warp(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    return reduce_in_warp(value, [](uint32_t a, uint32_t b) { return a + b; });
#endif
}

__device__ __forceinline__ uint32_t union_in_warp(uint32_t bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(all_lanes, bits);
#else
    return reduce_in_warp(bits, [](uint32_t a, uint32_t b) { return a | b; });
#endif
}

__device__ __forceinline__ unsigned long long union_in_warp(unsigned long long bits)
{
    const unsigned long long high = union_in_warp(static_cast<uint32_t>(bits >> 32));
    return high << 32 | union_in_warp(static_cast<uint32_t>(bits));
}

template <typename Integer>
__device__ __forceinline__ Integer greatest_in_warp(Integer value)
{
    return ~least_in_warp(~value);
}

} // namespace xa

#endif
