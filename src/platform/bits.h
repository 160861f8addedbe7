// Counting and finding set bits, on the host and the device. The functions that find the lowest or
// highest one are undefined for 0.
#ifndef XA_PLATFORM_BITS_H
#define XA_PLATFORM_BITS_H

#include "platform/portable.h"

#ifndef __GNUC__
static inline int xa_scan_bits_up(uint64_t bits)
{
    unsigned long place;
    _BitScanForward64(&place, bits);
    return (int)place;
}

static inline int xa_scan_bits_down(uint64_t bits)
{
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return (int)place;
}
#endif

XA_INLINE uint32_t xa_count_bits(uint32_t bits)
{
    return XA_DEVICE_OR_HOST(__popc(bits), XA_GNU_OR_MSVC(__builtin_popcount, __popcnt)(bits));
}

XA_INLINE uint32_t xa_lowest_bit(uint32_t bits)
{
    return XA_DEVICE_OR_HOST(__ffs(bits) - 1, XA_GNU_OR_MSVC(__builtin_ctz, xa_scan_bits_up)(bits));
}

XA_INLINE uint32_t xa_highest_bit(uint32_t bits)
{
    return XA_DEVICE_OR_HOST(31 - __clz(bits),
                             XA_GNU_OR_MSVC(31 - __builtin_clz(bits), xa_scan_bits_down(bits)));
}

XA_INLINE uint32_t xa_count_bits64(uint64_t bits)
{
    return XA_DEVICE_OR_HOST(__popcll(bits),
                             XA_GNU_OR_MSVC(__builtin_popcountll, __popcnt64)(bits));
}

XA_INLINE int32_t xa_lowest_bit64(uint64_t bits)
{
    return XA_DEVICE_OR_HOST(__ffsll(bits) - 1,
                             XA_GNU_OR_MSVC(__builtin_ctzll, xa_scan_bits_up)(bits));
}

XA_INLINE int32_t xa_highest_bit64(uint64_t bits)
{
    return XA_DEVICE_OR_HOST(63 - __clzll(bits),
                             XA_GNU_OR_MSVC(63 - __builtin_clzll(bits), xa_scan_bits_down(bits)));
}

#endif
