// The sums of core/shape_sums.h and core/intensity_sums.h on the device: from masks of bits, and
// from many threads at once.
#ifndef XA_CUDA_RUNTIME_SUMS_CUH
#define XA_CUDA_RUNTIME_SUMS_CUH

#include "core/intensity_sums.h"
#include "core/shape_sums.h"

#include <cuda_runtime.h>

namespace xa {

// Σx over the set bits x, taking each binary digit of x in turn.
__device__ __forceinline__ unsigned sum_of_set_bits(unsigned bits)
{
    return __popc(bits & 0xaaaaaaaa) + 2 * __popc(bits & 0xcccccccc) +
           4 * __popc(bits & 0xf0f0f0f0) + 8 * __popc(bits & 0xff00ff00) + 16 * __popc(bits >> 16);
}

// Σx² over the set bits x: each stretch [a, b) adds f(b) − f(a), with f(n) = n(n − 1)(2n − 1) / 6.
__device__ __forceinline__ unsigned sum_of_squared_set_bits(unsigned bits)
{
    int sum = 0;
    while (bits) {
        const int b = 32 - __clz(bits), a = b - __clz(~(bits << (32 - b)));
        sum += b * (b - 1) * (2 * b - 1) - a * (a - 1) * (2 * a - 1);
        bits &= (1u << a) - 1;
    }
    return static_cast<unsigned>(sum) / 6;
}

template <typename Integer>
__device__ __forceinline__ void add_atomically(Integer& sum, Integer more)
{
    static_assert(sizeof sum == sizeof(unsigned long long));
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(more));
}

__device__ __forceinline__ void add_shape(xa_shape_sums& shape, const xa_shape_sums& more,
                                          bool with_squares)
{
    atomicMin(&shape.left, more.left);
    atomicMin(&shape.top, more.top);
    atomicMax(&shape.right, more.right);
    atomicMax(&shape.bottom, more.bottom);
    add_atomically(shape.area, more.area);
    add_atomically(shape.x, more.x);
    add_atomically(shape.y, more.y);
    if (with_squares) {
        add_atomically(shape.xx, more.xx);
        add_atomically(shape.xy, more.xy);
        add_atomically(shape.yy, more.yy);
    }
}

__device__ __forceinline__ void add_depth(xa_depth_sums& depth, const xa_depth_sums& more,
                                          bool with_squares)
{
    atomicMin(&depth.front, more.front);
    atomicMax(&depth.back, more.back);
    add_atomically(depth.z, more.z);
    if (with_squares) {
        add_atomically(depth.xz, more.xz);
        add_atomically(depth.yz, more.yz);
        add_atomically(depth.zz, more.zz);
    }
}

// Skips the atomics that would change nothing. The plain reads may be stale, but extremes only move
// outwards, so that costs at worst a needless atomic.
__device__ __forceinline__ void widen_intensity(xa_intensity_sums& sums, int64_t min_key,
                                                int64_t max_key)
{
    const volatile xa_intensity_sums& seen = sums;
    if (min_key < seen.min_key)
        atomicMin(reinterpret_cast<long long*>(&sums.min_key), static_cast<long long>(min_key));
    if (max_key > seen.max_key)
        atomicMax(reinterpret_cast<long long*>(&sums.max_key), static_cast<long long>(max_key));
}

template <typename Integer>
__device__ __forceinline__ void add_digits(Integer* digits, const Integer* more, int count)
{
    for (int i = 0; i < count; i++)
        if (more[i])
            add_atomically(digits[i], more[i]);
}

} // namespace xa

#endif
