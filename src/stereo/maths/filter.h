// The last stage: a median of the estimates (check.h) round each pixel, weighted by colour, and the
// disparity and confidence that follow from it. The samples, called taps, form a 5 × 5 grid centred
// on the pixel, and are numbered in raster order.
#ifndef XA_STEREO_MATHS_FILTER_H
#define XA_STEREO_MATHS_FILTER_H

#include "stereo/maths/check.h"

enum {
    XA_STEREO_TAPS_ACROSS = 5,
    XA_STEREO_TAPS = XA_STEREO_TAPS_ACROSS * XA_STEREO_TAPS_ACROSS,
    XA_STEREO_TAP_SPACING = 2, // in pixels
    XA_STEREO_TAP_REACH = XA_STEREO_TAPS_ACROSS / 2 * XA_STEREO_TAP_SPACING,
    XA_STEREO_AGREEMENT = 24 // a tap within so many sixteenths of the median agrees with it
};

XA_INLINE int32_t xa_stereo_tap_x(int tap, int32_t spacing)
{
    return (tap % XA_STEREO_TAPS_ACROSS - XA_STEREO_TAPS_ACROSS / 2) * spacing;
}

XA_INLINE int32_t xa_stereo_tap_y(int tap, int32_t spacing)
{
    return (tap / XA_STEREO_TAPS_ACROSS - XA_STEREO_TAPS_ACROSS / 2) * spacing;
}

// A tap's weight, 1 to 32, from its contrast with the pixel. The 25 weights sum to at most 800.
XA_INLINE int32_t xa_stereo_tap_weight(int32_t contrast)
{
    return xa_max(32 - (contrast >> 2), 1);
}

// What a pixel's taps add up to. The median is the least whole label that has half of their weight
// at or below it. The taps that agree with it give the fraction and the confidence.
typedef struct xa_stereo_tally {
    int32_t median;
    // The summed weights of all taps, of those that agree, and of those that agree and were kept.
    int32_t total, agreeing, agreeing_kept;
    int32_t offset; // Σ weight × (sixteenths from the median) over the agreeing taps
} xa_stereo_tally;

XA_INLINE bool xa_stereo_is_marked(const xa_stereo_options* options, bool kept)
{
    return options->check == XA_STEREO_CHECK_MARK && !kept;
}

// The output disparity in sixteenths: the median, plus with `subpixel` the weighted mean offset of
// the agreeing taps. A marked pixel gets min_disparity − 1.
XA_INLINE int32_t xa_stereo_disparity(const xa_stereo_options* options, xa_stereo_tally tally,
                                      bool kept)
{
    const int32_t fraction = xa_stereo_rounded_quotient(tally.offset, tally.agreeing);
    const int32_t found = XA_STEREO_SUBPIXELS * tally.median + options->subpixel * fraction;
    return XA_STEREO_SUBPIXELS * options->min_disparity +
           (xa_stereo_is_marked(options, kept) ? -XA_STEREO_SUBPIXELS : found);
}

// The share of the taps' weight that agrees with the median and was kept, from 0 to 255.
XA_INLINE uint8_t xa_stereo_confidence(const xa_stereo_options* options, xa_stereo_tally tally,
                                       bool kept)
{
    const int32_t share = xa_stereo_quotient(UINT8_MAX * tally.agreeing_kept, tally.total);
    return (uint8_t)(xa_stereo_is_marked(options, kept) ? 0 : share);
}

XA_INLINE void xa_stereo_write_disparity(const xa_image* map, int32_t x, int32_t y,
                                         int32_t sixteenths)
{
    if (map->type == XA_I16)
        XA_ROW(int16_t, *map, y)[x] = (int16_t)sixteenths;
    else
        XA_ROW(float, *map, y)[x] = (float)sixteenths / XA_STEREO_SUBPIXELS;
}

XA_INLINE void xa_stereo_write(const xa_stereo_job* job, int32_t x, int32_t y,
                               xa_stereo_tally tally, bool kept)
{
    xa_stereo_write_disparity(&job->disparity, x, y,
                              xa_stereo_disparity(&job->options, tally, kept));
    if (job->confidence.data)
        XA_ROW(uint8_t, job->confidence, y)
    [x] = xa_stereo_confidence(&job->options, tally, kept);
}

#endif
