// What stereo matching sees of a pixel: a colour, which guides smoothing, and a descriptor, which
// is matched. Both are words of four bytes. The difference between two words is the sum of the
// absolute differences of their bytes; between colours it is also called the contrast. The options
// measure mismatch as δ, a third of the difference between two descriptors.
//
// Blocks of the main level and above compare *coarse* descriptors. Each stands for a pixel and the
// one below it, and is made from a wider window, so it sees faint shading through more noise.
#ifndef XA_STEREO_MATHS_FEATURES_H
#define XA_STEREO_MATHS_FEATURES_H

#include "stereo/maths/samples.h"

enum {
    XA_STEREO_DIFFERENCE_UNIT = 3, // the difference between descriptors at which δ is 1
    XA_STEREO_SLOPE_RANGE = 18,    // a slope of brightness is compressed to within ± this
    XA_STEREO_SLOPE_KNEE = 12,     // the slope that is compressed to half of that range
    XA_STEREO_COARSE_REACH = 4     // the columns that its window has on either side
};

// ⌊a / b⌋ for 0 ≤ a < 2^20 and b > 0. Division in floats is faster, and vectorises. It is exact
// here: adding ½ to a keeps the quotient further from every integer than a float can err.
XA_INLINE int32_t xa_stereo_quotient(int32_t a, int32_t b)
{
#ifdef __CUDA_ARCH__
    return (int32_t)__fdividef((float)a + 0.5f, (float)b);
#else
    return (int32_t)(((float)a + 0.5f) / (float)b);
#endif
}

// a / b to the nearest integer, halves away from zero.
XA_INLINE int32_t xa_stereo_rounded_quotient(int32_t a, int32_t b)
{
    const int32_t size = xa_stereo_quotient(xa_abs(a) + (b >> 1), b);
    return a < 0 ? -size : size;
}

// `sum` plus the absolute differences between the bytes of two words.
XA_INLINE int32_t xa_stereo_add_difference(int32_t sum, uint32_t a, uint32_t b)
{
#ifdef __CUDA_ARCH__
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
    XA_UNROLL
    for (int i = 0; i < 4; i++)
        sum += xa_abs(xa_stereo_byte(a, i) - xa_stereo_byte(b, i));
#endif
    return sum;
}

XA_INLINE int32_t xa_stereo_difference(uint32_t a, uint32_t b)
{
    return xa_stereo_add_difference(0, a, b);
}

// A node's colour: the rounded mean of its four children's. Even and odd bytes are summed apart, so
// that each sum has room to carry.
XA_INLINE uint32_t xa_stereo_mean_colour(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t even = 0xff00ff, half = 0x20002;
    const uint32_t evens = (a & even) + (b & even) + (c & even) + (d & even) + half;
    const uint32_t odds =
        (a >> 8 & even) + (b >> 8 & even) + (c >> 8 & even) + (d >> 8 & even) + half;
    return (evens >> 2 & even) | (odds >> 2 & even) << 8;
}

// Blue + 2 × green + red, from 0 to 1,020; or −1 for a masked pixel.
XA_INLINE int32_t xa_stereo_brightness(uint32_t colour)
{
    const int32_t sum =
        xa_stereo_byte(colour, 0) + 2 * xa_stereo_byte(colour, 1) + xa_stereo_byte(colour, 2);
    return xa_stereo_is_masked(colour) ? -1 : sum;
}

// A pixel of a tile that holds its descriptors' windows.
typedef struct xa_stereo_spot {
    const uint32_t* colour;
    const int16_t* brightness;
    int32_t pitch; // between the rows of both
    bool has_mask; // false promises that no pixel is masked
} xa_stereo_spot;

// The brightness `x` columns and `y` rows from a pixel. A masked one takes the pixel's own, or the
// mask's edge would be matched as if it were in the scene.
XA_INLINE int32_t xa_stereo_beside(xa_stereo_spot at, int x, int y)
{
    const int32_t found = at.brightness[y * at.pitch + x];
    return at.has_mask && found < 0 ? at.brightness[0] : found;
}

// The difference between the pixels `x` columns to the right and to the left, in row `y`.
XA_INLINE int32_t xa_stereo_across(xa_stereo_spot at, int x, int y)
{
    return xa_stereo_beside(at, x, y) - xa_stereo_beside(at, -x, y);
}

// The difference between the rows `y` + 1 and `y` − 1, in column `x`.
XA_INLINE int32_t xa_stereo_down(xa_stereo_spot at, int x, int y)
{
    return xa_stereo_beside(at, x, y + 1) - xa_stereo_beside(at, x, y - 1);
}

// A soft sign of the slope s = `sum` / `weight`: RANGE · (1 + s / (|s| + KNEE)), from 0 to 2 ·
// RANGE. Like a census bit it hardly changes with exposure, but noise round s = 0 moves it only a
// little.
XA_INLINE uint32_t xa_stereo_compress(int32_t sum, int32_t weight)
{
    return (uint32_t)(XA_STEREO_SLOPE_RANGE +
                      xa_stereo_rounded_quotient(XA_STEREO_SLOPE_RANGE * sum,
                                                 xa_abs(sum) + weight * XA_STEREO_SLOPE_KNEE));
}

// Four compressed slopes: to the pixels two to the left and two to the right, and Sobel's two
// gradients. The narrow window limits how far an object's disparity spills over its border.
XA_INLINE uint32_t xa_stereo_gradients(xa_stereo_spot at)
{
    const int32_t across =
        xa_stereo_across(at, 1, -1) + 2 * xa_stereo_across(at, 1, 0) + xa_stereo_across(at, 1, 1);
    const int32_t down =
        xa_stereo_down(at, -1, 0) + 2 * xa_stereo_down(at, 0, 0) + xa_stereo_down(at, 1, 0);
    return xa_stereo_word(xa_stereo_compress(xa_stereo_beside(at, -2, 0) - at.brightness[0], 1),
                          xa_stereo_compress(xa_stereo_beside(at, 2, 0) - at.brightness[0], 1),
                          xa_stereo_compress(across, 8), xa_stereo_compress(down, 4));
}

// The same for a pixel and the one below it: the differences between the columns of 4 pixels and
// between the squares of 4 × 4 on either side, the slope to the pair two to the right, and the
// vertical one.
XA_INLINE uint32_t xa_stereo_coarse_gradients(xa_stereo_spot at)
{
    int32_t columns = 0, squares = 0;
    XA_UNROLL
    for (int x = XA_STEREO_COARSE_REACH; x >= 1; x--) {
        columns = xa_stereo_across(at, x, -1) + xa_stereo_across(at, x, 0) +
                  xa_stereo_across(at, x, 1) + xa_stereo_across(at, x, 2);
        squares += columns;
    }
    const int32_t right = xa_stereo_beside(at, 2, 0) + xa_stereo_beside(at, 2, 1) -
                          at.brightness[0] - xa_stereo_beside(at, 0, 1);
    const int32_t down = xa_stereo_down(at, 0, 0) + xa_stereo_down(at, 0, 1);
    return xa_stereo_word(xa_stereo_compress(columns, 4), xa_stereo_compress(right, 2),
                          xa_stereo_compress(squares, 8), xa_stereo_compress(down, 1));
}

// The descriptor for absolute differences: blue, green and red times 3 × 0.114, 3 × 0.587 and
// 3 × 0.299, so that δ = 0.114 |ΔB| + 0.587 |ΔG| + 0.299 |ΔR|. Green would overflow a byte, so it
// is split over two. Nothing else in the matcher depends on the order of the channels.
XA_INLINE uint32_t xa_stereo_colour_descriptor(uint32_t colour, xa_channel_order order)
{
    const int blue = order == XA_ORDER_BGR ? 0 : 2;
    const uint32_t green = (uint32_t)(451 * xa_stereo_byte(colour, 1) + 128) >> 8;
    return xa_stereo_word((uint32_t)(87 * xa_stereo_byte(colour, blue) + 128) >> 8, green / 2,
                          green - green / 2,
                          (uint32_t)(230 * xa_stereo_byte(colour, 2 - blue) + 128) >> 8);
}

// The descriptor, or the coarse one, of a pixel that is not masked.
XA_INLINE uint32_t xa_stereo_descriptor(xa_stereo_cost cost, xa_channel_order order,
                                        xa_stereo_spot at, bool is_coarse)
{
    if (cost == XA_STEREO_COST_GRADIENT)
        return is_coarse ? xa_stereo_coarse_gradients(at) : xa_stereo_gradients(at);
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a tile has at least one row
    const uint32_t upper = at.colour[0], lower = at.colour[is_coarse ? at.pitch : 0];
    return xa_stereo_colour_descriptor(xa_stereo_mean_colour(upper, upper, lower, lower), order);
}

// A masked pixel's descriptor. Its bytes are high and low by turns, the other way round in the
// other view, so it matches badly and about equally badly everywhere.
XA_INLINE uint32_t xa_stereo_void_descriptor(xa_stereo_cost cost, int view)
{
    const uint32_t low = cost == XA_STEREO_COST_GRADIENT ? XA_STEREO_SLOPE_RANGE / 2 : 0;
    const uint32_t high = cost == XA_STEREO_COST_GRADIENT ? 3 * low : UINT8_MAX;
    return view == XA_STEREO_LEFT ? xa_stereo_word(low, high, low, high)
                                  : xa_stereo_word(high, low, high, low);
}

#endif
