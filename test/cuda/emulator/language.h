// CUDA's keywords, built-in variables and vector types.
#ifndef XA_EMULATOR_LANGUAGE_H
#define XA_EMULATOR_LANGUAGE_H

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): CUDA's names
#define __global__
#define __host__
#define __device__
#define __constant__
#define __grid_constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#define XA_VECTOR_TYPES(name, T)                                                                   \
    struct alignas(2 * sizeof(T)) name##2                                                          \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    struct alignas(4 * sizeof(T) < 16 ? 4 * sizeof(T) : 16) name##4                                \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    inline name##2 make_##name##2(T x, T y)                                                        \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##4 make_##name##4(T x, T y, T z, T w)                                              \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

XA_VECTOR_TYPES(uchar, unsigned char)
XA_VECTOR_TYPES(short, short)
XA_VECTOR_TYPES(ushort, unsigned short)
XA_VECTOR_TYPES(int, int)
XA_VECTOR_TYPES(uint, unsigned)
XA_VECTOR_TYPES(longlong, long long)
XA_VECTOR_TYPES(ulonglong, unsigned long long)
XA_VECTOR_TYPES(float, float)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

inline thread_local dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

int thread_rank();

// Waits for the lanes of `mask`. Returns the values that they brought, by lane, and removes from
// `mask` the lanes that have left the kernel.
const uint64_t* meet_warp(unsigned& mask, uint64_t value);

// Waits for the block, and returns how many of its threads brought `true`.
int meet_block(bool vote);

} // namespace emulator

#endif
