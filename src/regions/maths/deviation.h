// The standard deviation of a region's values:
//     √(n Σv² − (Σv)²) / n.
// The two terms nearly cancel where the values are large and close, so both are exact. Σv is the
// accumulator of core/intensity_sums.h, and Σv² another like it: Σ squares[i] · 2^(32 (i − 10)).
// Integers touch only two of its digits, and only those are kept.
#ifndef XA_REGIONS_MATHS_DEVIATION_H
#define XA_REGIONS_MATHS_DEVIATION_H

#include "core/intensity_sums.h"

#include <math.h>

enum {
    XA_FLOAT_SQUARE_DIGITS = 19,
    XA_INTEGER_SQUARE_DIGITS = 2,
    XA_WIDE_DIGITS = 2 * XA_DIGITS + 2
};

XA_INLINE int32_t xa_square_digits(xa_type type)
{
    return type == XA_F32 ? XA_FLOAT_SQUARE_DIGITS : XA_INTEGER_SQUARE_DIGITS;
}

XA_INLINE void xa_add_integer_square(uint64_t* squares, int64_t value)
{
    const uint64_t square = (uint64_t)value * (uint64_t)value;
    squares[0] += square & UINT32_MAX;
    squares[1] += square >> 32;
}

// `squares` are the three from place / 16 on.
XA_INLINE void xa_add_square_of_parts(uint64_t squares[3], xa_float_parts parts)
{
    const int32_t shift = 2 * parts.place % 32;
    const uint64_t square = (uint64_t)(parts.mantissa * parts.mantissa);
    const uint64_t upper = square >> (32 - shift);
    squares[0] += square << shift & UINT32_MAX;
    squares[1] += upper & UINT32_MAX;
    squares[2] += upper >> 32;
}

XA_INLINE void xa_add_float_square(uint64_t* squares, uint32_t bits)
{
    const xa_float_parts parts = xa_parts_of_float(bits);
    xa_add_square_of_parts(&squares[parts.place / 16], parts);
}

// A number of at least 0, in base 2^32 from the lowest digit.
typedef struct xa_wide {
    uint32_t digits[XA_WIDE_DIGITS];
} xa_wide;

// Adds sign · amount at digit `place`, modulo the size of an xa_wide. The sign is 1 or −1.
XA_INLINE void xa_add_wide(xa_wide* sum, int place, int64_t sign, uint64_t amount)
{
    for (int64_t carry = 0; (amount || carry) && place < XA_WIDE_DIGITS; place++) {
        carry += sum->digits[place] + sign * (uint32_t)amount;
        sum->digits[place] = (uint32_t)carry;
        carry >>= 32;
        amount >>= 32;
    }
}

// For finite values, of which there are n, from 1 to 2^31.
XA_INLINE double xa_deviation(const xa_intensity_sums* sums, const uint64_t* squares, uint64_t n,
                              xa_type type)
{
    const int sign = xa_total_of_digits(sums->digits) < 0 ? -1 : 1;
    xa_wide total = {{0}}, numerator = {{0}};
    for (int i = 0; i < XA_DIGITS; i++) {
        const int64_t digit = sign * sums->digits[i];
        xa_add_wide(&total, i, digit < 0 ? -1 : 1, digit < 0 ? -digit : digit);
    }

    const int lowest = type == XA_F32 ? 0 : 2 * XA_UNITS_DIGIT;
    for (int i = 0; i < xa_square_digits(type); i++) {
        xa_add_wide(&numerator, lowest + i, 1, n * (uint32_t)squares[i]);
        xa_add_wide(&numerator, lowest + i + 1, 1, n * (squares[i] >> 32));
    }
    for (int i = 0; i <= XA_DIGITS; i++)
        for (int j = 0; total.digits[i] && j <= XA_DIGITS; j++)
            xa_add_wide(&numerator, i + j, -1, (uint64_t)total.digits[i] * total.digits[j]);

    double rounded = 0;
    for (int i = XA_WIDE_DIGITS - 1; i >= 0; i--)
        rounded = rounded * 0x1p32 + numerator.digits[i];
    return sqrt(rounded) * 0x1p-160 / (double)n;
}

#endif
