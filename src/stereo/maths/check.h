// The left-right check, and the sub-pixel refinement of the pixels that pass it.
//
// A left pixel is kept if the right pixel that it matches has the same label, or the next one, as
// happens all over a slope. A masked pixel is never kept. Nor is one in a blank stretch, where both
// views would agree on anything. From here on a pixel holds an estimate: 2 × its label in
// sixteenths, plus 1 if it was kept. That fits in 15 bits.
#ifndef XA_STEREO_MATHS_CHECK_H
#define XA_STEREO_MATHS_CHECK_H

#include "stereo/maths/energy.h"

enum {
    XA_STEREO_RUN = 4,         // refinement matches a run of so many pixels, x − 1 … x + 2
    XA_STEREO_MIN_TEXTURE = 8, // see xa_stereo_texture_start
    XA_STEREO_NO_LABEL = -2    // of a masked pixel of the right view; no label is next to it
};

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

// An estimate rounded to a whole label, halves up.
XA_INLINE int32_t xa_stereo_whole(int32_t estimate)
{
    return (estimate + XA_STEREO_SUBPIXELS) >> 5;
}

// A pixel's texture is the difference between a run of its own view's descriptors and the run one
// further on. This is where the first starts, or −1 if the image is too narrow to tell.
XA_INLINE int32_t xa_stereo_texture_start(const xa_stereo_job* job, int32_t x)
{
    return xa_max(xa_min(xa_max(x - XA_STEREO_RUN / 2, 0), job->width - XA_STEREO_RUN - 1), -1);
}

// The estimate of the left pixel in column x before refinement. If the views differ by one label,
// it lies half way. `right_labels` is the same row of the right view.
XA_INLINE int16_t xa_stereo_check_label(const xa_stereo_job* job, const int16_t* right_labels,
                                        int32_t x, int32_t label, uint32_t colour, int32_t texture)
{
    const bool is_image = !xa_stereo_is_masked(colour);
    if (job->options.check == XA_STEREO_CHECK_NONE)
        return xa_stereo_estimate(XA_STEREO_SUBPIXELS * label, is_image);
    const int32_t match = xa_stereo_match(job, XA_STEREO_LEFT, x, label);
    const int32_t theirs =
        (uint32_t)match < (uint32_t)job->width ? right_labels[match] : (int32_t)XA_STEREO_NO_LABEL;
    const bool kept = is_image & (xa_abs(theirs - label) <= 1) & (texture >= XA_STEREO_MIN_TEXTURE);
    return xa_stereo_estimate(XA_STEREO_SUBPIXELS / 2 * (label + (kept ? theirs : label)), kept);
}

// Only a pixel on which the views agree exactly is refined.
XA_INLINE bool xa_stereo_is_agreed(int32_t estimate, int32_t label)
{
    return estimate == xa_stereo_estimate(XA_STEREO_SUBPIXELS * label, true);
}

// Whether refinement is on and possible: label ± 1 must be in the range, and the pixel's run and
// its matches at all three labels inside the images.
XA_INLINE bool xa_stereo_can_refine(const xa_stereo_job* job, int32_t x, int32_t label)
{
    const int32_t match = xa_stereo_match(job, XA_STEREO_LEFT, x, label);
    return job->options.subpixel && label > 0 && label < job->options.disparities - 1 &&
           xa_stereo_spans(job, x - 1, XA_STEREO_RUN) && match >= 2 &&
           match + XA_STEREO_RUN <= job->width;
}

// The sub-pixel correction in sixteenths, within ±8, from a run's differences at label − 1, label
// and label + 1. It is the tip of the symmetric V through those three points, in labels
//     (before − after) / (2 · (max(before, after) − here)).
// It is 0 for a perfect match, and if neither side is worse than the middle.
XA_INLINE int32_t xa_stereo_fraction(int32_t before, int32_t here, int32_t after)
{
    const int32_t half = XA_STEREO_SUBPIXELS / 2, rise = xa_max(before, after) - here;
    const int32_t tip = xa_stereo_rounded_quotient(half * (before - after), xa_max(rise, 1));
    return xa_clamp(tip, -half, half) * ((here != 0) & (rise > 0));
}

#endif
