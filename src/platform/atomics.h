// Relaxed atomic operations, for passes that run on many pixels at once on the host or the device.
// Those that return a value return the one before.
#ifndef XA_PLATFORM_ATOMICS_H
#define XA_PLATFORM_ATOMICS_H

#include "platform/portable.h"

#ifdef __GNUC__
#define XA_HOST_LOAD(bits, at) __atomic_load_n(at, __ATOMIC_RELAXED)
#define XA_HOST_STORE32(at, value) __atomic_store_n(at, value, __ATOMIC_RELAXED)
#define XA_HOST_ADD32(at, value) __atomic_fetch_add(at, value, __ATOMIC_RELAXED)
#define XA_HOST_ADD64 XA_HOST_ADD32
#define XA_HOST_REPLACE32(at, expected, value) __sync_val_compare_and_swap(at, expected, value)
#define XA_HOST_REPLACE64 XA_HOST_REPLACE32
#else
#define XA_HOST_LOAD(bits, at) __iso_volatile_load##bits((const volatile __int##bits*)(at))
#define XA_HOST_STORE32(at, value) __iso_volatile_store32(at, value)
#define XA_HOST_ADD32(at, value) _InterlockedExchangeAdd((volatile long*)(at), value)
#define XA_HOST_ADD64(at, value) _InterlockedExchangeAdd64(at, value)
#define XA_HOST_REPLACE32(at, expected, value)                                                     \
    _InterlockedCompareExchange((volatile long*)(at), value, expected)
#define XA_HOST_REPLACE64(at, expected, value)                                                     \
    (uint64_t) _InterlockedCompareExchange64((volatile __int64*)(at), value, expected)
#endif

// NOLINTBEGIN(readability-non-const-parameter): the check does not see the built-ins write

// CUDA treats volatile accesses as relaxed atomic ones.
XA_INLINE int32_t xa_atomic_load(const int32_t* at)
{
    return XA_DEVICE_OR_HOST(*(const volatile int32_t*)at, XA_HOST_LOAD(32, at));
}

XA_INLINE void xa_atomic_store(int32_t* at, int32_t value)
{
    XA_DEVICE_OR_HOST(*(volatile int32_t*)at = value, XA_HOST_STORE32(at, value));
}

// A peek is a load that may return an older value, from the device's first-level cache. It is for
// callers to whom that costs only extra work, and saves 7% of a masked segmentation on an H100.
XA_INLINE int32_t xa_atomic_peek32(const int32_t* at)
{
    return XA_DEVICE_OR_HOST(*at, XA_HOST_LOAD(32, at));
}

XA_INLINE uint64_t xa_atomic_peek64(const uint64_t* at)
{
    return XA_DEVICE_OR_HOST(*at, XA_HOST_LOAD(64, at));
}

XA_INLINE int32_t xa_atomic_add32(int32_t* at, int32_t value)
{
    return XA_DEVICE_OR_HOST(atomicAdd(at, value), XA_HOST_ADD32(at, value));
}

XA_INLINE void xa_atomic_add64(int64_t* at, int64_t value)
{
    XA_DEVICE_OR_HOST(atomicAdd((unsigned long long*)at, value), XA_HOST_ADD64(at, value));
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
                             XA_HOST_REPLACE64(at, expected, value));
}

// *at = min(*at, value).
XA_INLINE int32_t xa_atomic_lower32(int32_t* at, int32_t value)
{
#ifdef __CUDA_ARCH__
    return atomicMin(at, value);
#else
    int32_t seen = xa_atomic_load(at);
    while (value < seen && XA_HOST_REPLACE32(at, seen, value) != seen)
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
    while (value < seen && XA_HOST_REPLACE64(at, seen, value) != seen)
        seen = xa_atomic_peek64(at);
#endif
}
// NOLINTEND(readability-non-const-parameter)

#endif
