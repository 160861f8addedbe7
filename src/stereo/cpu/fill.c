// Fills the pixels of a row that failed the left-right check, as stereo/maths/fill.h defines.
#include "stereo/cpu/quantile.h"

#include "stereo/maths/fill.h"

#include <string.h>

enum { LANES = XA_STEREO_LANES };

// Guesses for the pixels from `begin` up to `end`, of which none was kept.
XA_INLINE void guess_gap(const xa_stereo_job* job, int16_t* row, int32_t begin, int32_t end)
{
    if (begin > 0 && end < job->width) {
        for (int32_t x = begin; x < end; x++)
            row[x] = xa_stereo_bridge(row, begin - 1, x, end);
    } else if (begin > 0 || end < job->width) {
        const int32_t anchor = begin > 0 ? begin - 1 : end;
        const xa_stereo_line line = xa_stereo_fit_line(row, job->width, anchor, begin > 0 ? -1 : 1);
        for (int32_t x = begin; x < end; x++)
            row[x] = xa_stereo_extend(job, line, xa_abs(x - anchor));
    }
}

// The value and weight of lender `tap` for each of the pixels at `columns`. The scattered loads
// have loops of their own, so that the arithmetic between them vectorises.
XA_INLINE void weigh_lenders(const xa_cpu_matcher* matcher, const xa_stereo_job* job, int tap,
                             const int32_t* columns, const uint32_t* own_colours, int32_t y,
                             int16_t* restrict sixteenths, int16_t* restrict weights)
{
    const int32_t tap_y = xa_stereo_lender_y(job, y, tap);
    const uint32_t* colour_row =
        matcher->pyramid.colours[XA_STEREO_LEFT][0] + tap_y * job->levels[0].width;
    const int16_t* checked_row = matcher->planes.checked + tap_y * job->width;
    const int16_t* right_row = matcher->planes.right_labels + y * job->width;
    int32_t at[LANES];
    uint32_t colours[LANES];
    int16_t estimates[LANES], right_labels[LANES];
    XA_STEREO_EACH_LANE(lane) at[lane] = xa_stereo_lender_x(job, columns[lane], tap);
    XA_STEREO_EACH_LANE(lane)
    {
        colours[lane] = colour_row[at[lane]];
        estimates[lane] = checked_row[at[lane]];
    }
    XA_STEREO_EACH_LANE(lane) at[lane] = xa_stereo_lent_match(job, columns[lane], estimates[lane]);
    XA_STEREO_EACH_LANE(lane) right_labels[lane] = right_row[at[lane]];
    XA_STEREO_EACH_LANE(lane)
    {
        sixteenths[lane] = (int16_t)xa_stereo_sixteenths(estimates[lane]);
        weights[lane] = (int16_t)xa_stereo_lender_weight(
            estimates[lane], xa_stereo_difference(own_colours[lane], colours[lane]),
            right_labels[lane]);
    }
}

// Replaces the guesses at the first `count` of `columns` by what their lenders give. The remaining
// lanes are computed and discarded, so their columns must still be inside the image.
XA_INLINE void borrow(const xa_cpu_matcher* matcher, const xa_stereo_job* job,
                      const int32_t* columns, int count, int32_t y)
{
    uint32_t colours[LANES];
    XA_STEREO_EACH_LANE(lane)
    colours[lane] =
        matcher->pyramid.colours[XA_STEREO_LEFT][0][y * job->levels[0].width + columns[lane]];
    int16_t sixteenths[XA_STEREO_TAPS * LANES], weights[XA_STEREO_TAPS][LANES];
    int16_t quorums[LANES] = {0}, borrowed[LANES];
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        weigh_lenders(matcher, job, tap, columns, colours, y, sixteenths + tap * LANES,
                      weights[tap]);
        XA_STEREO_EACH_LANE(lane) quorums[lane] += weights[tap][lane];
    }
    XA_STEREO_EACH_LANE(lane) quorums[lane] = (int16_t)xa_stereo_lender_quorum(quorums[lane]);
    xa_stereo_quantiles(sixteenths + XA_STEREO_TAPS / 2 * LANES, LANES,
                        XA_STEREO_TAPS_ACROSS * LANES, weights, quorums, borrowed);
    for (int lane = 0; lane < count; lane++)
        if (quorums[lane] > 0)
            matcher->planes.filled[y * job->width + columns[lane]] =
                xa_stereo_estimate(borrowed[lane], false);
}

XA_VECTORISED(void, xa_cpu_stereo_fill, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    const xa_stereo_job job = *pass->matcher->job;
    int16_t* row = pass->matcher->planes.filled + y * job.width;
    memcpy(row, pass->matcher->planes.checked + y * job.width, job.width * sizeof *row);
    for (int32_t end = 0; end < job.width; end++) {
        const int32_t begin = end;
        while (end < job.width && !xa_stereo_is_kept(row[end]))
            end++;
        if (end > begin)
            guess_gap(&job, row, begin, end);
    }
    const int16_t* right_labels = pass->matcher->planes.right_labels + y * job.width;
    int32_t columns[LANES] = {0};
    for (int32_t x = 0; x < job.width;) {
        int count = 0;
        for (; x < job.width && count < LANES; x++) {
            columns[count] = x;
            count +=
                !xa_stereo_is_kept(row[x]) && xa_stereo_may_borrow(&job, right_labels, x, row[x]);
        }
        if (count > 0)
            borrow(pass->matcher, &job, columns, count, y);
    }
}
