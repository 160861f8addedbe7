// Counting and finding set bits, on the host and the device. The functions that find the lowest or
// highest one are undefined for 0.
#ifndef XA_PLATFORM_BITS_H
#define XA_PLATFORM_BITS_H

#include "platform/portable.h"

XA_INLINE uint32_t xa_count_bits(uint32_t bits)
{
    return XA_DEVICE_OR_HOST(__popc(bits), __builtin_popcount(bits));
}

XA_INLINE uint32_t xa_lowest_bit(uint32_t bits)
{
    return XA_DEVICE_OR_HOST(__ffs(bits) - 1, __builtin_ctz(bits));
}

XA_INLINE uint32_t xa_highest_bit(uint32_t bits)
{
    return XA_DEVICE_OR_HOST(31 - __clz(bits), 31 - __builtin_clz(bits));
}

XA_INLINE uint32_t xa_count_bits64(uint64_t bits)
{
    return XA_DEVICE_OR_HOST(__popcll(bits), __builtin_popcountll(bits));
}

XA_INLINE int32_t xa_lowest_bit64(uint64_t bits)
{
    return XA_DEVICE_OR_HOST(__ffsll(bits) - 1, __builtin_ctzll(bits));
}

XA_INLINE int32_t xa_highest_bit64(uint64_t bits)
{
    return XA_DEVICE_OR_HOST(63 - __clzll(bits), 63 - __builtin_clzll(bits));
}

#endif
