// Turns the winning pixels into an xa_minmax_result, as C, CUDA or OpenCL C. The doubles are put
// together from integers, since an OpenCL device need not have them.
#ifndef XA_MINMAX_MATHS_RECORD_H
#define XA_MINMAX_MATHS_RECORD_H

#ifndef __OPENCL_VERSION__
#include "minmax/maths/extremes.h"
#endif

// xa_extremum and xa_minmax_result, with bits in place of doubles.
typedef struct xa_extremum_record {
    uint64_t value, integer;
    int32_t x, y;
} xa_extremum_record;

typedef struct xa_minmax_record {
    xa_extremum_record min, max;
    int32_t found, min_z, max_z;
    uint32_t reserved;
} xa_minmax_record;

// The size of an item as the caller gave it, which turns places into coordinates.
typedef struct xa_item_size {
    uint32_t width, height, depth; // an image has depth 0
} xa_item_size;

// The bits of the double nearest to significand · 2^exponent, with ties to even. The value must be
// 0 or in the range of normal doubles.
XA_INLINE uint64_t xa_compose_double(uint64_t significand, int32_t exponent)
{
    if (!significand)
        return 0;
    for (int32_t shift = 32; shift; shift /= 2)
        if (!(significand >> (64 - shift))) {
            significand <<= shift;
            exponent -= shift;
        }
    const uint64_t kept = significand >> 11, dropped = significand & 0x7ff;
    const uint64_t rounded = kept + (dropped + (kept & 1) > 0x400);
    // The bias is 1023, less 1 because the leading 1 of `rounded` lands in the exponent field and
    // adds itself. So does a carry out of the rounding.
    return ((uint64_t)(exponent + 63 + 1022) << 52) + rounded;
}

// The bits of the double that equals a non-negative float of this format.
XA_INLINE uint64_t xa_widen_magnitude(uint64_t magnitude, xa_format format)
{
    if (format.bits == 64)
        return magnitude;
    if (magnitude == xa_infinity(format))
        return (uint64_t)0x7ff << 52;
    const int32_t bias = (int32_t)(xa_infinity(format) >> format.fraction_bits) / 2;
    const int32_t field = (int32_t)(magnitude >> format.fraction_bits);
    const int32_t exponent = field ? field : 1; // subnormals have no leading 1
    const uint64_t significand = magnitude - ((uint64_t)(exponent - 1) << format.fraction_bits);
    return xa_compose_double(significand, exponent - bias - format.fraction_bits);
}

XA_INLINE xa_extremum_record xa_record_extremum(xa_candidate pixel, bool is_max, xa_format format,
                                                xa_item_size size)
{
    xa_extremum_record record = {0, 0, -1, -1};
    if (pixel.place == XA_NOWHERE)
        return record;
    const uint32_t row = pixel.place / 2 / size.width;
    record.x = (int32_t)(pixel.place / 2 % size.width);
    record.y = (int32_t)(size.depth ? row % size.height : row);

    const bool is_negative = format.is_signed && pixel.place % 2;
    const uint64_t from_zero = xa_rank(pixel.rank, is_max) - xa_key(0, format);
    const uint64_t magnitude = is_negative ? 0 - from_zero : from_zero;
    record.integer = format.fraction_bits ? 0 : from_zero;
    record.value = format.fraction_bits ? xa_widen_magnitude(magnitude, format)
                                        : xa_compose_double(magnitude, 0);
    record.value |= is_negative ? (uint64_t)1 << 63 : 0;
    return record;
}

XA_INLINE int32_t xa_record_slice(xa_candidate pixel, xa_item_size size)
{
    if (!size.depth)
        return 0;
    return pixel.place == XA_NOWHERE ? -1 : (int32_t)(pixel.place / 2 / (size.width * size.height));
}

XA_INLINE xa_minmax_record xa_record_extremes(xa_extremes pixels, xa_format format,
                                              xa_item_size size)
{
    const xa_minmax_record record = {xa_record_extremum(pixels.min, false, format, size),
                                     xa_record_extremum(pixels.max, true, format, size),
                                     pixels.min.place != XA_NOWHERE,
                                     xa_record_slice(pixels.min, size),
                                     xa_record_slice(pixels.max, size),
                                     0};
    return record;
}

#endif
