// The colour of a cell: CIELAB (sRGB, D65) in quarter units, as three 10-bit fields of one word, L
// lowest. a and b are stored with 512 added, and count double up to a knee at 12 CIELAB units,
// since neighbouring objects often differ only by weak chroma. For BASS the knee is at 0.
#ifndef XA_SUPERPIXELS_MATHS_COLOUR_H
#define XA_SUPERPIXELS_MATHS_COLOUR_H

#include "superpixels/maths/tables.h"

#include <opencv2/xaccel/xa_superpixels.h>

enum {
    XA_SP_MASKED = 1 << 30, // the colour of a cell outside the mask
    XA_SP_COLOUR_UNIT = 4,  // steps per CIELAB unit
    XA_SP_CHROMA_ZERO = 512,
    XA_SP_CHROMA_KNEE = 12 * XA_SP_COLOUR_UNIT,
    XA_SP_FLOAT_ONE = 1 << 24 // a float sample of 1, as an integer
};

XA_INLINE int32_t xa_sp_pack(int32_t l, int32_t a, int32_t b)
{
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no field is negative
    return l | a << 10 | b << 20;
}

XA_INLINE int32_t xa_sp_channel(int32_t colour, int channel)
{
    return colour >> 10 * channel & 1023;
}

// The squared Euclidean distance.
XA_INLINE int32_t xa_sp_colour_distance(int32_t p, int32_t q)
{
    int32_t squares = 0;
    for (int c = 0; c < 3; c++) {
        const int32_t difference = xa_sp_channel(p, c) - xa_sp_channel(q, c);
        squares += difference * difference;
    }
    return squares;
}

// Element i of a row as an integer. A float is clamped to 0 ... 1 and scaled by XA_SP_FLOAT_ONE; a
// NaN, or a value beyond -1 ... 2, also sets `fault`.
XA_INLINE int32_t xa_sp_sample(const void* row, xa_type type, int32_t i, bool* fault)
{
    if (type == XA_U8)
        return ((const uint8_t*)row)[i];
    if (type == XA_U16)
        return ((const uint16_t*)row)[i];
    const float value = ((const float*)row)[i];
    *fault |= !(value >= -1 && value <= 2);
    return value > 0 ? value < 1 ? (int32_t)(value * XA_SP_FLOAT_ONE) : XA_SP_FLOAT_ONE : 0;
}

// Interpolates between two neighbouring entries of a table, by the 8 fractional bits of index `at`.
XA_INLINE int32_t xa_sp_between(int32_t low, int32_t high, int32_t at)
{
    return low + ((high - low) * (at & 255) >> 8);
}

XA_INLINE int32_t xa_sp_interpolate(const uint16_t* table, int32_t at)
{
    return xa_sp_between(table[at >> 8], table[(at >> 8) + 1], at);
}

// The linear light of an sRGB sample, from 0 to 65280. Deeper samples are scaled to an index of
// 0 ... 255 with 8 fractional bits, so that the 8-bit v, the 16-bit 257 v and the float v / 255
// give the same result.
XA_INLINE int32_t xa_sp_light(const void* row, xa_type type, int32_t i, bool* fault)
{
    const int32_t sample = xa_sp_sample(row, type, i, fault);
    if (type == XA_U8)
        return xa_sp_linear_table()[sample];
    const int32_t scaled =
        type == XA_U16 ? sample - (sample >> 8) : (sample - (sample >> 8) + 128) >> 8;
    return xa_sp_interpolate(xa_sp_linear_table(), scaled);
}

// The stored field for a or b: doubled up to the knee, and offset. It fits in 10 bits for every
// sRGB colour.
XA_INLINE int32_t xa_sp_stretch(int32_t chroma, int32_t knee)
{
    return XA_SP_CHROMA_ZERO + chroma + xa_clamp(chroma, -knee, knee);
}

// X, Y or Z (`axis` 0, 1 or 2) over the white point's, on the scale of the linear light r, g, b.
// The matrix has 12 fractional bits.
XA_INLINE int32_t xa_sp_tristimulus(int axis, int32_t r, int32_t g, int32_t b)
{
    return (axis == 0   ? 1777 * r + 1541 * g + 778 * b
            : axis == 1 ? 871 * r + 2929 * g + 296 * b
                        : 73 * r + 448 * g + 3575 * b) >>
           12;
}

// The packed colour, from CIELAB's f(X / Xn), f(Y / Yn) and f(Z / Zn) with 15 fractional bits.
XA_INLINE int32_t xa_sp_lab(int32_t fx, int32_t fy, int32_t fz, int32_t knee)
{
    const int32_t unit = XA_SP_COLOUR_UNIT, half = 1 << 14;
    return xa_sp_pack(((116 * unit * fy + half) >> 15) - 16 * unit,
                      xa_sp_stretch((500 * unit * (fx - fy) + half) >> 15, knee),
                      xa_sp_stretch((200 * unit * (fy - fz) + half) >> 15, knee));
}

// The channel of a pixel that holds red, green or blue (`primary` 0, 1 or 2).
XA_INLINE int32_t xa_sp_element(int primary, int32_t channels, xa_channel_order order)
{
    return channels == 1 ? 0 : order == XA_ORDER_RGB ? primary : 2 - primary;
}

XA_INLINE int32_t xa_sp_pixel_colour(const void* row, xa_type type, int32_t channels,
                                     xa_channel_order order, int32_t knee, int32_t x, bool* fault)
{
    int32_t light[3], roots[3];
    for (int c = 0; c < 3; c++)
        light[c] = xa_sp_light(row, type, x * channels + xa_sp_element(c, channels, order), fault);
    for (int axis = 0; axis < 3; axis++)
        roots[axis] = xa_sp_interpolate(xa_sp_cube_root_table(),
                                        xa_sp_tristimulus(axis, light[0], light[1], light[2]));
    return xa_sp_lab(roots[0], roots[1], roots[2], knee);
}

// The mean of four colours, leaving out the masked ones, or XA_SP_MASKED if all are. A masked
// colour has zero channels, and `share` is 4096 over the number of the others.
XA_INLINE int32_t xa_sp_mean_of_four(int32_t p, int32_t q, int32_t r, int32_t s)
{
    const int32_t masked = (p >> 30) + (q >> 30) + (r >> 30) + (s >> 30);
    const int32_t share = 1024 + (masked > 0) * 341 + (masked > 1) * 683 + (masked > 2) * 2048;
    int32_t means[3];
    for (int c = 0; c < 3; c++) {
        const int32_t sum =
            xa_sp_channel(p, c) + xa_sp_channel(q, c) + xa_sp_channel(r, c) + xa_sp_channel(s, c);
        means[c] = (sum * share + 2048) >> 12;
    }
    return xa_sp_pack(means[0], means[1], means[2]) | (masked == 4) * XA_SP_MASKED;
}

// The colour of cell (x, y) one level above `fine`, whose last row and column repeat.
XA_INLINE int32_t xa_sp_coarse_colour(const int32_t* fine, int32_t width, int32_t height, int32_t x,
                                      int32_t y)
{
    const int32_t *top = &fine[2 * y * width], *bottom = 2 * y + 1 < height ? top + width : top;
    const int32_t left = 2 * x, right = xa_min(left + 1, width - 1);
    return xa_sp_mean_of_four(top[left], top[right], bottom[left], bottom[right]);
}

#endif
