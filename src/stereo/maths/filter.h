// The last stage: a median of the estimates (check.h) round each pixel, weighted by colour, and the
// disparity and confidence that follow from it. The samples, called taps, form a 5 × 5 grid centred
// on the pixel, and are numbered in raster order.
#ifndef XA_STEREO_MATHS_FILTER_H
#define XA_STEREO_MATHS_FILTER_H

#include "stereo/maths/trust.h"

enum {
    XA_STEREO_TAPS_ACROSS = 5,
    XA_STEREO_TAPS = XA_STEREO_TAPS_ACROSS * XA_STEREO_TAPS_ACROSS,
    XA_STEREO_TAP_SPACING_X = 3, // in pixels
    XA_STEREO_TAP_SPACING_Y = 2,
    XA_STEREO_TAP_REACH_X = XA_STEREO_TAPS_ACROSS / 2 * XA_STEREO_TAP_SPACING_X,
    XA_STEREO_TAP_REACH_Y = XA_STEREO_TAPS_ACROSS / 2 * XA_STEREO_TAP_SPACING_Y,
    // A tap within so many sixteenths of the median agrees with it. On the ground they all do.
    XA_STEREO_AGREEMENT = 40
};

XA_INLINE int32_t xa_stereo_tap_x(int tap, int32_t spacing)
{
    return (tap % XA_STEREO_TAPS_ACROSS - XA_STEREO_TAPS_ACROSS / 2) * spacing;
}

XA_INLINE int32_t xa_stereo_tap_y(int tap, int32_t spacing)
{
    return (tap / XA_STEREO_TAPS_ACROSS - XA_STEREO_TAPS_ACROSS / 2) * spacing;
}

// A tap's weight, 1 to 32, from its distance and its contrast with the pixel. The 25 weights sum to
// less than 800.
XA_INLINE int32_t xa_stereo_tap_weight(int tap, int32_t contrast)
{
    const int32_t steps = xa_abs(xa_stereo_tap_x(tap, 1)) + xa_abs(xa_stereo_tap_y(tap, 1));
    return xa_max(32 - 4 * steps - (contrast >> 2), 1);
}

// 45% of the taps' total weight, rounded up. It is a little under half, because matching spreads
// near things over their background.
XA_INLINE int32_t xa_stereo_tap_quorum(int32_t total)
{
    return (29 * total + 63) >> 6;
}

// What a pixel's taps add up to. The median is the least whole label that has the quorum of their
// weight at or below it. The taps that agree with it give the fraction and the confidence.
typedef struct xa_stereo_tally {
    int32_t median;
    // The summed weights of all taps, of those that agree, and of those that agree and were kept.
    int32_t total, agreeing, agreeing_kept;
    int32_t offset; // Σ weight × (sixteenths from the median) over the agreeing taps
} xa_stereo_tally;

// From the pixel's own estimate.
XA_INLINE bool xa_stereo_is_marked(const xa_stereo_options* options, int32_t estimate,
                                   bool is_masked)
{
    return is_masked | ((options->check == XA_STEREO_CHECK_MARK) & !xa_stereo_is_kept(estimate));
}

// The output disparity in sixteenths: the median, plus with `subpixel` the weighted mean offset of
// the agreeing taps. A marked pixel gets min_disparity − 1.
XA_INLINE int32_t xa_stereo_disparity(const xa_stereo_options* options, xa_stereo_tally tally,
                                      bool is_marked)
{
    const int32_t fraction = xa_stereo_rounded_quotient(tally.offset, tally.agreeing);
    const int32_t found = XA_STEREO_SUBPIXELS * tally.median + options->subpixel * fraction;
    return XA_STEREO_SUBPIXELS * options->min_disparity +
           (is_marked ? -XA_STEREO_SUBPIXELS : found);
}

// The trust (trust.h), times the share of the taps' weight that agrees with the median and was
// kept.
XA_INLINE uint8_t xa_stereo_confidence(xa_stereo_tally tally, int32_t trust, bool is_marked)
{
    return (uint8_t)(is_marked ? 0 : xa_stereo_quotient(trust * tally.agreeing_kept, tally.total));
}

XA_INLINE void xa_stereo_write_disparity(const xa_image* map, xa_voxel at, int32_t sixteenths)
{
    if (map->type == XA_I16)
        XA_PIXEL(int16_t, *map, at) = (int16_t)sixteenths;
    else
        XA_PIXEL(float, *map, at) = (float)sixteenths / XA_STEREO_SUBPIXELS;
}

// `trusts` are those of the pixel's pair.
XA_INLINE void xa_stereo_write(const xa_stereo_job* job, const uint8_t* trusts, xa_voxel at,
                               xa_stereo_tally tally, bool is_marked)
{
    xa_stereo_write_disparity(&job->disparity, at,
                              xa_stereo_disparity(&job->options, tally, is_marked));
    if (job->confidence.data)
        XA_PIXEL(uint8_t, job->confidence, at) =
            xa_stereo_confidence(tally, xa_stereo_trust_at(job, trusts, at.x, at.y), is_marked);
}

#endif
