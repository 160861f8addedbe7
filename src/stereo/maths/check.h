// The left-right check, and the fraction of a pixel that passes it.
//
// An estimate holds a label in sixteenths, doubled, plus 1 if the pixel was kept by the check. It
// fits in 15 bits.
#ifndef XA_STEREO_MATHS_CHECK_H
#define XA_STEREO_MATHS_CHECK_H

#include "stereo/maths/energy.h"

enum { XA_STEREO_RUN = 4 }; // the pixels matched for a fraction, from the one on the left

XA_INLINE int16_t xa_stereo_estimate(int32_t sixteenths, bool kept)
{
    return (int16_t)(2 * sixteenths + kept);
}

XA_INLINE int32_t xa_stereo_sixteenths(int32_t estimate)
{
    return estimate >> 1;
}

XA_INLINE bool xa_stereo_is_kept(int32_t estimate)
{
    return estimate & 1;
}

// The nearest label, halves up.
XA_INLINE int32_t xa_stereo_whole(int32_t estimate)
{
    return (estimate + XA_STEREO_SUBPIXELS) >> 5;
}

// Whether the right view, of which a row of labels is given, matches back to the left pixel.
XA_INLINE bool xa_stereo_passes_check(const xa_stereo_job* job, const int16_t* right_labels,
                                      int32_t x, int32_t label)
{
    const int32_t match = xa_stereo_match(job, XA_STEREO_LEFT, x, label);
    return job->options.check == XA_STEREO_CHECK_NONE ||
           ((uint32_t)match < (uint32_t)job->width && right_labels[match] == label);
}

// Whether the runs for the label, and for those on either side of it, all exist.
XA_INLINE bool xa_stereo_can_refine(const xa_stereo_job* job, int32_t x, int32_t label)
{
    const int32_t match = xa_stereo_match(job, XA_STEREO_LEFT, x, label);
    return job->options.subpixel && label > 0 && label < job->options.disparities - 1 &&
           xa_stereo_spans(job, x - 1, XA_STEREO_RUN) && match >= 2 &&
           match + XA_STEREO_RUN <= job->width;
}

// The tip of the V through the differences at three labels in a row, in sixteenths from the middle
// one. A perfect match stays where it is.
XA_INLINE int32_t xa_stereo_fraction(int32_t before, int32_t here, int32_t after)
{
    const int32_t half = XA_STEREO_SUBPIXELS / 2, rise = xa_max(before, after) - here;
    const int32_t tip = xa_stereo_rounded_quotient(half * (before - after), xa_max(rise, 1));
    return xa_clamp(tip, -half, half) * ((here != 0) & (rise > 0));
}

#endif
