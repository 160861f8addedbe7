// The weighted median of the estimates round a pixel, and the outputs that follow from it.
#ifndef XA_STEREO_MATHS_FILTER_H
#define XA_STEREO_MATHS_FILTER_H

#include "stereo/maths/check.h"

enum {
    XA_STEREO_TAPS_ACROSS = 5,
    XA_STEREO_TAPS = XA_STEREO_TAPS_ACROSS * XA_STEREO_TAPS_ACROSS,
    XA_STEREO_TAP_SPACING = 2,
    XA_STEREO_TAP_REACH = XA_STEREO_TAPS_ACROSS / 2 * XA_STEREO_TAP_SPACING,
    XA_STEREO_AGREEMENT = 24 // the sixteenths within which a tap agrees with the median
};

XA_INLINE int32_t xa_stereo_tap_x(int tap, int32_t spacing)
{
    return (tap % XA_STEREO_TAPS_ACROSS - XA_STEREO_TAPS_ACROSS / 2) * spacing;
}

XA_INLINE int32_t xa_stereo_tap_y(int tap, int32_t spacing)
{
    return (tap / XA_STEREO_TAPS_ACROSS - XA_STEREO_TAPS_ACROSS / 2) * spacing;
}

// From the difference between the colours of the tap and the pixel. All taps sum to at most 800.
XA_INLINE int32_t xa_stereo_tap_weight(int32_t contrast)
{
    return xa_max(32 - (contrast >> 2), 1);
}

// The median is the least label that has half of the taps' weight at or below it. The taps that
// agree with it give the fraction and the confidence.
typedef struct xa_stereo_tally {
    int32_t median;
    int32_t total, agreeing, agreeing_kept; // weights
    int32_t offset;                         // from the median, summed by weight over those agreeing
} xa_stereo_tally;

XA_INLINE bool xa_stereo_is_marked(const xa_stereo_options* options, bool kept)
{
    return options->check == XA_STEREO_CHECK_MARK && !kept;
}

// In sixteenths, for a pixel that was kept or not.
XA_INLINE int32_t xa_stereo_disparity(const xa_stereo_options* options, xa_stereo_tally tally,
                                      bool kept)
{
    const int32_t fraction = xa_stereo_rounded_quotient(tally.offset, tally.agreeing);
    const int32_t found = XA_STEREO_SUBPIXELS * tally.median + options->subpixel * fraction;
    return XA_STEREO_SUBPIXELS * options->min_disparity +
           (xa_stereo_is_marked(options, kept) ? -XA_STEREO_SUBPIXELS : found);
}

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
