// What stereo matching sees of a pixel: a colour, which guides smoothing, and a descriptor, which
// is matched. Both are words of four bytes. The difference between two words is the sum of the
// absolute differences of their bytes; between colours it is also called the contrast. The options
// measure mismatch as δ, a third of the difference between two descriptors.
#ifndef XA_STEREO_MATHS_FEATURES_H
#define XA_STEREO_MATHS_FEATURES_H

#include "platform/portable.h"
#include "stereo/job.h"

enum {
    XA_STEREO_DIFFERENCE_UNIT = 3, // the difference between descriptors at which δ is 1
    XA_STEREO_SLOPE_RANGE = 24,    // a slope of brightness is compressed to within ± this
    XA_STEREO_SLOPE_KNEE = 8       // the slope that is compressed to half of that range
};

// ⌊a / b⌋ for 0 ≤ a < 2^18 and b > 0. Division in floats is faster, and vectorises. It is exact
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

XA_INLINE uint32_t xa_stereo_word(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return a | b << 8 | c << 16 | d << 24;
}

XA_INLINE int32_t xa_stereo_byte(uint32_t word, int index)
{
    return (int32_t)(word >> 8 * index & 255);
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

// The right shift that brings 16-bit samples to 8 bits. `bits` is how many are in use. If it is 0,
// `all_samples` is the bitwise OR of both images' colour samples; otherwise it is 0.
XA_INLINE int32_t xa_stereo_sample_shift(int32_t bits, uint32_t all_samples)
{
    int32_t shift = xa_max(bits - 8, 0);
    while (all_samples >> shift > UINT8_MAX)
        shift++;
    return shift;
}

XA_INLINE uint32_t xa_stereo_sample(const void* row, xa_type type, int32_t index, int32_t shift)
{
    if (type == XA_U8)
        return ((const uint8_t*)row)[index];
    return (uint32_t)xa_min(((const uint16_t*)row)[index] >> shift, UINT8_MAX);
}

// The colour of pixel x of a row: three channels in the image's order, then a zero byte. Grey is
// repeated three times, and alpha is ignored.
XA_INLINE uint32_t xa_stereo_colour_in_row(const void* row, xa_type type, int32_t channels,
                                           int32_t x, int32_t shift)
{
    const uint32_t first = xa_stereo_sample(row, type, x * channels, shift);
    if (channels == 1)
        return xa_stereo_word(first, first, first, 0);
    return xa_stereo_word(first, xa_stereo_sample(row, type, x * channels + 1, shift),
                          xa_stereo_sample(row, type, x * channels + 2, shift), 0);
}

// The colour at (x, y), or of the nearest pixel if that is outside the image.
XA_INLINE uint32_t xa_stereo_colour(const xa_image* image, int32_t x, int32_t y, int32_t shift)
{
    return xa_stereo_colour_in_row(XA_ROW(const char, *image, xa_clamp(y, 0, image->height - 1)),
                                   image->type, image->channels, xa_clamp(x, 0, image->width - 1),
                                   shift);
}

// A node's colour: the rounded mean of its four children's. Bytes 0 and 2 are summed together, and
// byte 1 apart, so that each sum has room to carry.
XA_INLINE uint32_t xa_stereo_mean_colour(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t ends = 0xff00ff, middle = 0xff00;
    return (((a & ends) + (b & ends) + (c & ends) + (d & ends) + 0x20002) >> 2 & ends) |
           (((a & middle) + (b & middle) + (c & middle) + (d & middle) + 0x200) >> 2 & middle);
}

// Blue + 2 × green + red, from 0 to 1,020.
XA_INLINE int32_t xa_stereo_brightness(uint32_t colour)
{
    return xa_stereo_byte(colour, 0) + 2 * xa_stereo_byte(colour, 1) + xa_stereo_byte(colour, 2);
}

// A soft sign of a slope s of brightness: RANGE · (1 + s / (|s| + KNEE)), from 0 to 2 · RANGE. Like
// a census bit it hardly changes with exposure, but noise round s = 0 moves it only a little.
XA_INLINE uint32_t xa_stereo_compress(int32_t slope)
{
    return (uint32_t)(XA_STEREO_SLOPE_RANGE +
                      xa_stereo_rounded_quotient(XA_STEREO_SLOPE_RANGE * slope,
                                                 xa_abs(slope) + XA_STEREO_SLOPE_KNEE));
}

// A descriptor of four compressed slopes: to the pixels two to the left and two to the right, the
// horizontal Sobel gradient, and the vertical gradient. The arguments point to the brightness of
// the pixel and of those above and below it. The window reaches only two columns to either side,
// which limits how far an object's disparity spills over its border.
XA_INLINE uint32_t xa_stereo_gradient_descriptor(const int16_t* above, const int16_t* here,
                                                 const int16_t* below)
{
    const int32_t sobel = 2 * (here[1] - here[-1]) + above[1] - above[-1] + below[1] - below[-1];
    return xa_stereo_word(xa_stereo_compress(here[-2] - here[0]),
                          xa_stereo_compress(here[2] - here[0]), xa_stereo_compress(sobel / 4),
                          xa_stereo_compress(below[0] - above[0]));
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

#endif
