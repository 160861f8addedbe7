// Relaxed atomic operations, for passes that run on many pixels at once on the host or the device.
// Those that return a value return the one before.
#ifndef XA_PLATFORM_ATOMICS_H
#define XA_PLATFORM_ATOMICS_H

#include "platform/portable.h"

// NOLINTBEGIN(readability-non-const-parameter): the check does not see the built-ins write

// CUDA treats volatile accesses as relaxed atomic ones.
XA_INLINE int32_t xa_atomic_load(const int32_t* at)
{
    return XA_DEVICE_OR_HOST(*(const volatile int32_t*)at, __atomic_load_n(at, __ATOMIC_RELAXED));
}

XA_INLINE void xa_atomic_store(int32_t* at, int32_t value)
{
    XA_DEVICE_OR_HOST(*(volatile int32_t*)at = value,
                      __atomic_store_n(at, value, __ATOMIC_RELAXED));
}

// A peek is a load that may return an older value, from the device's first-level cache. It is for
// callers to whom that costs only extra work, and saves 7% of a masked segmentation on an H100.
XA_INLINE int32_t xa_atomic_peek32(const int32_t* at)
{
    return XA_DEVICE_OR_HOST(*at, __atomic_load_n(at, __ATOMIC_RELAXED));
}

XA_INLINE uint64_t xa_atomic_peek64(const uint64_t* at)
{
    return XA_DEVICE_OR_HOST(*at, __atomic_load_n(at, __ATOMIC_RELAXED));
}

XA_INLINE int32_t xa_atomic_add32(int32_t* at, int32_t value)
{
    return XA_DEVICE_OR_HOST(atomicAdd(at, value), __atomic_fetch_add(at, value, __ATOMIC_RELAXED));
}

// Not atomic on the host, where one thread does all such additions.
XA_INLINE void xa_device_atomic_add64(int64_t* at, int64_t value)
{
    XA_DEVICE_OR_HOST(atomicAdd((unsigned long long*)at, value), *at += value);
}

// Compare-and-swap: writes `value` only if `*at` equals `expected`.
XA_INLINE uint64_t xa_atomic_replace64(uint64_t* at, uint64_t expected, uint64_t value)
{
    return XA_DEVICE_OR_HOST(atomicCAS((unsigned long long*)at, expected, value),
                             __sync_val_compare_and_swap(at, expected, value));
}

// *at = min(*at, value).
XA_INLINE int32_t xa_atomic_lower32(int32_t* at, int32_t value)
{
#ifdef __CUDA_ARCH__
    return atomicMin(at, value);
#else
    int32_t seen = xa_atomic_load(at);
    while (value < seen && !__sync_bool_compare_and_swap(at, seen, value))
        seen = xa_atomic_load(at);
    return seen;
#endif
}

// The same in 64 bits, but peeks first, since most values are not lower and need no atomic. That is
// safe because `*at` only falls, so a stale value can only be too high.
XA_INLINE void xa_atomic_lower64(uint64_t* at, uint64_t value)
{
#ifdef __CUDA_ARCH__
    if (value < xa_atomic_peek64(at))
        atomicMin((unsigned long long*)at, value);
#else
    uint64_t seen = xa_atomic_peek64(at);
    while (value < seen && !__sync_bool_compare_and_swap(at, seen, value))
        seen = xa_atomic_peek64(at);
#endif
}
// NOLINTEND(readability-non-const-parameter)

#endif
