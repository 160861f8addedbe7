// The estimate of a pixel that failed the check. Its row gives a first guess: the background beside
// a gap, or the surface that runs out of the other view. Kept pixels of like colour in a wide
// square round it then overrule that guess, which mends gaps between two near objects.
#ifndef XA_STEREO_MATHS_FILL_H
#define XA_STEREO_MATHS_FILL_H

#include "stereo/maths/filter.h"

enum {
    XA_STEREO_FIT_WINDOW = 32,   // the pixels that a line is fitted to
    XA_STEREO_FIT_QUORUM = 11,   // how many of them must lie on one surface
    XA_STEREO_FIT_JUMP = 20,     // the sixteenths between two of them that end a surface
    XA_STEREO_FIT_REACH = 96,    // how far that line is followed
    XA_STEREO_LENDER_SPACING = 8 // of the taps of the wide square
};

// The surface at the end of a row's kept pixels, in 256ths of a sixteenth.
typedef struct xa_stereo_line {
    int32_t start, slope; // outwards
} xa_stereo_line;

// Fits by least squares to the kept pixels from `anchor` inwards, by `step`, up to the first jump.
// With too few, the line is level.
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

// The estimate for a pixel that lies `distance` past the end of the kept ones. The other camera
// cannot see such a strip, which is as wide as the disparity.
XA_INLINE int16_t xa_stereo_extend(const xa_stereo_job* job, xa_stereo_line line, int32_t distance)
{
    const int32_t last = XA_STEREO_SUBPIXELS * (job->options.disparities - 1);
    const int32_t value = line.start + line.slope * xa_min(distance, XA_STEREO_FIT_REACH);
    return xa_stereo_estimate(xa_clamp((value + 128) / 256, 0, last), false);
}

// The estimate for a pixel between two kept ones: what is hidden belongs to the background.
XA_INLINE int16_t xa_stereo_bridge(int32_t left, int32_t right)
{
    return xa_stereo_estimate(xa_stereo_sixteenths(xa_min(left, right)), false);
}

// Whether a guess may be overruled. One that leaves the right image stands.
XA_INLINE bool xa_stereo_may_borrow(const xa_stereo_job* job, int32_t x, int32_t guess)
{
    return (uint32_t)xa_stereo_match(job, XA_STEREO_LEFT, x, xa_stereo_whole(guess)) <
           (uint32_t)job->width;
}

XA_INLINE int32_t xa_stereo_lender_x(const xa_stereo_job* job, int32_t x, int tap)
{
    return xa_clamp(x + xa_stereo_tap_x(tap, XA_STEREO_LENDER_SPACING), 0, job->width - 1);
}

XA_INLINE int32_t xa_stereo_lender_y(const xa_stereo_job* job, int32_t y, int tap)
{
    return xa_clamp(y + xa_stereo_tap_y(tap, XA_STEREO_LENDER_SPACING), 0, job->height - 1);
}

// The column of the right image nearest to where a tap's estimate would put the pixel.
XA_INLINE int32_t xa_stereo_lent_match(const xa_stereo_job* job, int32_t x, int32_t estimate)
{
    return xa_clamp(xa_stereo_match(job, XA_STEREO_LEFT, x, xa_stereo_whole(estimate)), 0,
                    job->width - 1);
}

// The say of a tap whose colour differs from the pixel's by `contrast`. It has none if the right
// view's label at the lent match is further away, as the pixel would hide that.
XA_INLINE int32_t xa_stereo_lender_weight(int32_t estimate, int32_t contrast, int32_t right_label)
{
    const int32_t possible = right_label >= xa_stereo_whole(estimate) - 1;
    return (possible & estimate) * xa_max(32 - (contrast >> 1), 0);
}

// The pixel borrows the least estimate with this much weight at or below it: two fifths, which
// favours the background. If no tap has any weight, the guess stands.
XA_INLINE int32_t xa_stereo_lender_quorum(int32_t total)
{
    return (2 * total + 4) / 5;
}

#endif
