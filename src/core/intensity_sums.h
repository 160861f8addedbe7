// The minimum, maximum and mean of a second image over a set of pixels.
//
// A rounded sum of floats depends on their order, so the sum is kept exactly instead, in fixed
// point (Kulisch's accumulator): Σ digits[i] · 2^(32 (i − 5)). A value adds less than 2^32 to each
// of two 64-bit digits, so 2^31 values cannot overflow them. Extremes are compared as *keys*:
// integers that sort as the values do.
#ifndef XA_CORE_INTENSITY_SUMS_H
#define XA_CORE_INTENSITY_SUMS_H

#include "core/image.h"
#include "core/moments.h"

enum { XA_DIGITS = 10, XA_UNITS_DIGIT = 5, XA_INFINITY_KEY = 0x7f800000 };

typedef struct xa_intensity_sums {
    int64_t min_key, max_key;
    int64_t digits[XA_DIGITS];
} xa_intensity_sums;

XA_INLINE xa_intensity_sums xa_no_intensity(void)
{
    const xa_intensity_sums sums = {INT64_MAX, INT64_MIN, {0}};
    return sums;
}

XA_INLINE void xa_widen_intensity(xa_intensity_sums* sums, int64_t min_key, int64_t max_key)
{
    sums->min_key = min_key < sums->min_key ? min_key : sums->min_key;
    sums->max_key = max_key > sums->max_key ? max_key : sums->max_key;
}

XA_INLINE void xa_merge_intensities(xa_intensity_sums* sums, const xa_intensity_sums* more)
{
    xa_widen_intensity(sums, more->min_key, more->max_key);
    for (int i = 0; i < XA_DIGITS; i++)
        sums->digits[i] += more->digits[i];
}

// A float is ±mantissa · 2^(place − 160). Its key is its low 31 bits, negated if it is negative,
// which makes −0 equal +0. A NaN's key is never negated, so it lies above XA_INFINITY_KEY.
typedef struct xa_float_parts {
    int64_t key, sign, mantissa;
    int32_t place;
} xa_float_parts;

XA_INLINE xa_float_parts xa_parts_of_float(uint32_t bits)
{
    const int64_t magnitude = bits & 0x7fffffff;
    const int64_t sign = bits >> 31 && magnitude <= XA_INFINITY_KEY ? -1 : 1;
    const int32_t exponent = (int32_t)(magnitude >> 23);
    const xa_float_parts parts = {sign * magnitude, sign,
                                  (magnitude & 0x7fffff) | (exponent ? 0x800000 : 0),
                                  xa_max(exponent, 1) - 150 + 32 * XA_UNITS_DIGIT};
    return parts;
}

// `digits` are the two from place / 32 on.
XA_INLINE void xa_add_float_parts(int64_t digits[2], xa_float_parts parts)
{
    const int64_t shifted = parts.mantissa << parts.place % 32;
    digits[0] += parts.sign * (shifted & 0xffffffff);
    digits[1] += parts.sign * (shifted >> 32);
}

XA_INLINE void xa_add_float(xa_intensity_sums* sums, uint32_t bits)
{
    const xa_float_parts parts = xa_parts_of_float(bits);
    xa_widen_intensity(sums, parts.key, parts.key);
    xa_add_float_parts(&sums->digits[parts.place / 32], parts);
}

XA_INLINE int64_t xa_integer_at(const xa_image* image, xa_voxel at)
{
    switch (image->type) {
    case XA_U8:
        return XA_PIXEL(uint8_t, *image, at);
    case XA_I8:
        return XA_PIXEL(int8_t, *image, at);
    case XA_U16:
        return XA_PIXEL(uint16_t, *image, at);
    case XA_I16:
        return XA_PIXEL(int16_t, *image, at);
    case XA_I32:
        return XA_PIXEL(int32_t, *image, at);
    default:
        return XA_PIXEL(uint32_t, *image, at);
    }
}

XA_INLINE void xa_add_intensity(xa_intensity_sums* sums, const xa_image* values, xa_voxel at)
{
    const int64_t value = xa_integer_at(values, at);
    if (values->type == XA_F32) {
        xa_add_float(sums, (uint32_t)value);
    } else {
        xa_widen_intensity(sums, value, value);
        sums->digits[XA_UNITS_DIGIT] += value;
    }
}

XA_INLINE double xa_value_of_key(int64_t key, xa_type type)
{
    if (type != XA_F32)
        return (double)key;
    const uint32_t bits = key < 0 ? (uint32_t)-key | 0x80000000u : (uint32_t)key;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The accumulator's value as a double. Carries are propagated first, in integers, which leaves each
// digit in [0, 2^32): so huge values cancel exactly, before anything is rounded.
XA_INLINE double xa_total_of_digits(const int64_t digits[XA_DIGITS])
{
    uint32_t carried[XA_DIGITS];
    int64_t carry = 0;
    for (int i = 0; i < XA_DIGITS; i++) {
        carry += digits[i];
        carried[i] = (uint32_t)carry;
        carry >>= 32;
    }
    double total = (double)carry;
    for (int i = XA_DIGITS - 1; i >= 0; i--)
        total = total * 0x1p32 + carried[i];
    return total * 0x1p-160;
}

// Writes the minimum, the maximum and the mean. All are NaN if there is no value, or one is NaN.
XA_INLINE void xa_summarise_intensity(const xa_intensity_sums* sums, uint64_t area, xa_type type,
                                      double row[3])
{
    const bool is_float = type == XA_F32;
    if (!area || (is_float && sums->max_key > XA_INFINITY_KEY)) {
        row[0] = row[1] = row[2] = xa_nan();
        return;
    }
    row[0] = xa_value_of_key(sums->min_key, type);
    row[1] = xa_value_of_key(sums->max_key, type);
    const bool sinks = is_float && sums->min_key == -XA_INFINITY_KEY;
    const bool soars = is_float && sums->max_key == XA_INFINITY_KEY;
    if (sinks && soars)
        row[2] = xa_nan();
    else
        row[2] = sinks ? row[0] : soars ? row[1] : xa_mean(xa_total_of_digits(sums->digits), area);
}

#endif
