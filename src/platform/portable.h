// What lets one header serve as C on the host and as CUDA on the device, under compilers that speak
// GCC's dialect or Microsoft's.
#ifndef XA_PLATFORM_PORTABLE_H
#define XA_PLATFORM_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define XA_GNU_OR_MSVC(with_gnu, with_msvc) with_gnu
#else
#include <intrin.h>
#define XA_GNU_OR_MSVC(with_gnu, with_msvc) with_msvc
#endif

#ifdef __CUDACC__
#define XA_INLINE static __host__ __device__ __forceinline__
#else
#define XA_INLINE static XA_GNU_OR_MSVC(inline __attribute__((always_inline)), __forceinline)
#endif

#ifdef __CUDA_ARCH__
#define XA_DEVICE_OR_HOST(on_device, on_host) (on_device)
#else
#define XA_DEVICE_OR_HOST(on_device, on_host) (on_host)
#endif

// After `struct`, aligns it so that a GPU thread moves it in one access.
#define XA_ALIGNED(bytes) XA_GNU_OR_MSVC(__attribute__((aligned(bytes))), __declspec(align(bytes)))

// Has the compiler check a function's arguments, from `first` on, as it does printf's.
#if defined(__MINGW32__) && !defined(__clang__) // there `printf` means Microsoft's, without %zu
#define XA_FORMATS(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define XA_FORMATS(text, first) XA_GNU_OR_MSVC(__attribute__((format(printf, text, first))), )
#endif

// Unrolls a loop over a small array, so that the array can stay in registers.
#if defined(__CUDA_ARCH__)
#define XA_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || !defined(__GNUC__)
#define XA_UNROLL
#elif defined(__clang__)
#define XA_UNROLL _Pragma("clang loop unroll(full)")
#else
#define XA_UNROLL _Pragma("GCC unroll 32")
#endif

XA_INLINE int32_t xa_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

XA_INLINE int32_t xa_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

XA_INLINE uint32_t xa_umin(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

XA_INLINE uint32_t xa_umax(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

XA_INLINE int32_t xa_abs(int32_t value)
{
    return value < 0 ? -value : value;
}

XA_INLINE int32_t xa_clamp(int32_t value, int32_t low, int32_t high)
{
    return xa_min(xa_max(value, low), high);
}

// For a count of at least 0. Does not overflow near INT32_MAX.
XA_INLINE int32_t xa_divide_up(int32_t count, int32_t divisor)
{
    return (int32_t)(((uint32_t)count + (uint32_t)divisor - 1) / (uint32_t)divisor);
}

// A pointer to row y of an xa_image in host or CUDA memory. It ignores the image's `offset`, which
// is 0 by the time that a back end gets the image.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be parenthesised
#define XA_ROW(type, image, y) ((type*)((char*)(image).data + (ptrdiff_t)(y) * (image).stride))

#endif
