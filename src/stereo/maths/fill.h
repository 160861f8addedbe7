// Gives an estimate (check.h) to each pixel that failed the left-right check, in two steps.
//
// 1. Guess from the row. A gap between two kept pixels is bridged from their disparities. A gap
//    that reaches the image's edge continues a line fitted to the kept pixels next to it.
// 2. Borrow. The lenders are 5 × 5 widely spaced taps (filter.h) round the pixel. Those that were
//    kept and are like it in colour replace the guess by a weighted median of their estimates.
//    This mends a gap between two near objects, where the row shows no background to copy.
#ifndef XA_STEREO_MATHS_FILL_H
#define XA_STEREO_MATHS_FILL_H

#include "stereo/maths/filter.h"

enum {
    XA_STEREO_FIT_WINDOW = 32,  // a line is fitted to the kept pixels among so many
    XA_STEREO_FIT_QUORUM = 11,  // the fewest kept pixels that give it a slope
    XA_STEREO_FIT_JUMP = 20,    // in sixteenths; a larger step between kept pixels ends the fit
    XA_STEREO_FIT_REACH = 96,   // in pixels; further out, the line stays level
    XA_STEREO_HIDDEN_SLACK = 4, // in pixels; see xa_stereo_bridge
    XA_STEREO_LENDER_SPACING_X = 8,
    XA_STEREO_LENDER_SPACING_Y = 5 // closer, since the ground slopes along y
};

// A line that continues a row outwards from its first or last kept pixel, the anchor. At d pixels
// from there the label is start + slope · d, in sixteenths with 8 more bits of fraction.
typedef struct xa_stereo_line {
    int32_t start, slope;
} xa_stereo_line;

// Fits a line by least squares to the kept pixels from `anchor` inwards, up to the first jump in
// disparity. `step` is the inward direction, +1 or −1. With fewer pixels than the quorum, the line
// is level at the anchor's value.
XA_INLINE xa_stereo_line xa_stereo_fit_line(const int16_t* row, int32_t width, int32_t anchor,
                                            int32_t step)
{
    const int32_t origin = xa_stereo_sixteenths(row[anchor]);
    const int32_t count = xa_min(step > 0 ? width - anchor : anchor + 1, XA_STEREO_FIT_WINDOW);
    int32_t n = 0, sum_i = 0, sum_ii = 0, sum_v = 0, sum_iv = 0;
    for (int32_t i = 0, previous = 0; i < count; i++) {
        const int32_t estimate = row[anchor + step * i];
        const int32_t v = xa_stereo_sixteenths(estimate) - origin;
        if (!xa_stereo_is_kept(estimate))
            continue;
        if (xa_abs(v - previous) > XA_STEREO_FIT_JUMP)
            break;
        previous = v;
        n++;
        sum_i += i;
        sum_ii += i * i;
        sum_v += v;
        sum_iv += i * v;
    }
    xa_stereo_line line = {256 * origin, 0};
    if (n >= XA_STEREO_FIT_QUORUM) {
        line.slope = 256 * (sum_i * sum_v - n * sum_iv) / (n * sum_ii - sum_i * sum_i);
        line.start += (256 * sum_v + line.slope * sum_i) / n;
    }
    return line;
}

// The guess for a pixel `distance` columns outwards of the line's anchor. This mainly serves the
// strip at the left edge, as wide as the disparity, that the right camera cannot see.
XA_INLINE int16_t xa_stereo_extend(const xa_stereo_job* job, xa_stereo_line line, int32_t distance)
{
    const int32_t last = XA_STEREO_SUBPIXELS * (job->options.disparities - 1);
    const int32_t value = line.start + line.slope * xa_min(distance, XA_STEREO_FIT_REACH);
    return xa_stereo_estimate(xa_clamp((value + 128) / 256, 0, last), false);
}

// The guess for column x, between the kept pixels in columns `left` and `right`. A step up to the
// right hides a strip of background as wide as the step is high. If that could explain the gap, the
// guess is the background. A wider gap is a surface that failed to match, and gets a straight line.
XA_INLINE int16_t xa_stereo_bridge(const int16_t* row, int32_t left, int32_t x, int32_t right)
{
    const int32_t from = xa_stereo_sixteenths(row[left]), to = xa_stereo_sixteenths(row[right]);
    const int32_t hidden = xa_max(to - from, 0) / XA_STEREO_SUBPIXELS;
    if (right - left - 1 <= 2 * hidden + XA_STEREO_HIDDEN_SLACK)
        return xa_stereo_estimate(xa_min(from, to), false);
    return xa_stereo_estimate(from + (to - from) * (x - left) / (right - left), false);
}

// Whether lenders may replace the guess in column x. A guess that matches outside the right image
// or its mask stands, as it already explains why the check failed.
XA_INLINE bool xa_stereo_may_borrow(const xa_stereo_job* job, const int16_t* right_labels,
                                    int32_t x, int32_t guess)
{
    const int32_t match = xa_stereo_match(job, XA_STEREO_LEFT, x, xa_stereo_whole(guess));
    return job->options.check != XA_STEREO_CHECK_NONE && (uint32_t)match < (uint32_t)job->width &&
           right_labels[match] != XA_STEREO_NO_LABEL;
}

XA_INLINE int32_t xa_stereo_lender_x(const xa_stereo_job* job, int32_t x, int tap)
{
    return xa_clamp(x + xa_stereo_tap_x(tap, XA_STEREO_LENDER_SPACING_X), 0, job->width - 1);
}

XA_INLINE int32_t xa_stereo_lender_y(const xa_stereo_job* job, int32_t y, int tap)
{
    return xa_clamp(y + xa_stereo_tap_y(tap, XA_STEREO_LENDER_SPACING_Y), 0, job->height - 1);
}

// The column of the right image that column x would match with a lender's estimate, clamped to that
// image.
XA_INLINE int32_t xa_stereo_lent_match(const xa_stereo_job* job, int32_t x, int32_t estimate)
{
    return xa_clamp(xa_stereo_match(job, XA_STEREO_LEFT, x, xa_stereo_whole(estimate)), 0,
                    job->width - 1);
}

// The weight of a lender: 32 − contrast / 2 but at least 0, for its contrast with the pixel. It is
// 0 if the lender was not kept (bit 0 of `estimate`). It is also 0 if `right_label`, the right
// view's label at xa_stereo_lent_match, is more than 1 below the lender's: the right camera sees
// something further away there, which a pixel at the lender's disparity would hide. If no lender
// has weight, the guess stands.
XA_INLINE int32_t xa_stereo_lender_weight(int32_t estimate, int32_t contrast, int32_t right_label)
{
    const int32_t possible = right_label >= xa_stereo_whole(estimate) - 1;
    return (possible & estimate) * xa_max(32 - (contrast >> 1), 0);
}

// The pixel takes the least estimate with this much of the lenders' weight at or below it.
XA_INLINE int32_t xa_stereo_lender_quorum(int32_t total)
{
    return (total + 1) >> 1;
}

#endif
