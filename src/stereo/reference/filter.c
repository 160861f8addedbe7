// The reference for the left-right check, the filling, the trust and the weighted median.
#include "stereo/reference/stages.h"

#include "stereo/maths/fill.h"

static int32_t run_difference(const xa_reference_matcher* matcher, int32_t x, int32_t y,
                              int32_t label)
{
    const int32_t row = y * matcher->job->levels[0].width;
    const int32_t match = xa_stereo_match(matcher->job, XA_STEREO_LEFT, x, label);
    int32_t sum = 0;
    for (int32_t i = -1; i < XA_STEREO_RUN - 1; i++)
        sum += xa_stereo_difference(matcher->pyramid.descriptors[XA_STEREO_LEFT][row + x + i],
                                    matcher->pyramid.descriptors[XA_STEREO_RIGHT][row + match + i]);
    return sum;
}

static uint32_t colour_at(const xa_reference_matcher* matcher, int32_t x, int32_t y)
{
    return matcher->pyramid.colours[XA_STEREO_LEFT][0][y * matcher->job->levels[0].width + x];
}

static int32_t texture(const xa_reference_matcher* matcher, int32_t x, int32_t y)
{
    const int32_t start = xa_stereo_texture_start(matcher->job, x);
    if (start < 0)
        return XA_STEREO_MIN_TEXTURE;
    const uint32_t* run =
        matcher->pyramid.descriptors[XA_STEREO_LEFT] + y * matcher->job->levels[0].width + start;
    int32_t sum = 0;
    for (int i = 0; i < XA_STEREO_RUN; i++)
        sum += xa_stereo_difference(run[i], run[i + 1]);
    return sum;
}

static int16_t check(const xa_reference_matcher* matcher, int32_t x, int32_t y)
{
    const xa_stereo_job* job = matcher->job;
    const int32_t row = y * job->width, label = matcher->labels[XA_STEREO_LEFT][row + x];
    const int16_t estimate =
        xa_stereo_check_label(job, matcher->labels[XA_STEREO_RIGHT] + row, x, label,
                              colour_at(matcher, x, y), texture(matcher, x, y));
    if (!xa_stereo_is_agreed(estimate, label) || !xa_stereo_can_refine(job, x, label))
        return estimate;
    const int32_t fraction = xa_stereo_fraction(run_difference(matcher, x, y, label - 1),
                                                run_difference(matcher, x, y, label),
                                                run_difference(matcher, x, y, label + 1));
    return xa_stereo_estimate(XA_STEREO_SUBPIXELS * label + fraction, true);
}

// The first guess for a pixel that was not kept. If none in its row was, it keeps its own estimate.
static int16_t guess_from_row(const xa_stereo_job* job, const int16_t* row, int32_t x)
{
    int32_t left = x, right = x;
    while (left >= 0 && !xa_stereo_is_kept(row[left]))
        left--;
    while (right < job->width && !xa_stereo_is_kept(row[right]))
        right++;
    if (left >= 0 && right < job->width)
        return xa_stereo_bridge(row, left, x, right);
    if (left >= 0)
        return xa_stereo_extend(job, xa_stereo_fit_line(row, job->width, left, -1), x - left);
    if (right < job->width)
        return xa_stereo_extend(job, xa_stereo_fit_line(row, job->width, right, 1), right - x);
    return row[x];
}

// The least value with at least `quorum` of the weight at or below it.
static int32_t quantile(const int32_t* values, const int32_t* weights, int32_t quorum)
{
    int32_t least = INT32_MAX;
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        int32_t at_or_below = 0;
        for (int other = 0; other < XA_STEREO_TAPS; other++)
            at_or_below += values[other] <= values[tap] ? weights[other] : 0;
        if (at_or_below >= quorum)
            least = xa_min(least, values[tap]);
    }
    return least;
}

static int32_t contrast(const xa_reference_matcher* matcher, int32_t x, int32_t y, int32_t tap_x,
                        int32_t tap_y)
{
    return xa_stereo_difference(colour_at(matcher, x, y), colour_at(matcher, tap_x, tap_y));
}

static int16_t fill(const xa_reference_matcher* matcher, int32_t x, int32_t y)
{
    const xa_stereo_job* job = matcher->job;
    const int16_t* row = matcher->checked + y * job->width;
    if (xa_stereo_is_kept(row[x]))
        return row[x];
    const int16_t guess = guess_from_row(job, row, x);
    const int16_t* right_labels = matcher->labels[XA_STEREO_RIGHT] + y * job->width;
    if (!xa_stereo_may_borrow(job, right_labels, x, guess))
        return guess;
    int32_t sixteenths[XA_STEREO_TAPS], weights[XA_STEREO_TAPS], total = 0;
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        const int32_t tap_x = xa_stereo_lender_x(job, x, tap),
                      tap_y = xa_stereo_lender_y(job, y, tap);
        const int32_t estimate = matcher->checked[tap_y * job->width + tap_x];
        sixteenths[tap] = xa_stereo_sixteenths(estimate);
        weights[tap] =
            xa_stereo_lender_weight(estimate, contrast(matcher, x, y, tap_x, tap_y),
                                    right_labels[xa_stereo_lent_match(job, x, estimate)]);
        total += weights[tap];
    }
    if (total == 0)
        return guess;
    return xa_stereo_estimate(quantile(sixteenths, weights, xa_stereo_lender_quorum(total)), false);
}

static void count_tap(xa_stereo_tally* tally, int32_t estimate, int32_t weight)
{
    const int32_t offset = xa_stereo_sixteenths(estimate) - XA_STEREO_SUBPIXELS * tally->median;
    const int32_t vote = xa_abs(offset) <= XA_STEREO_AGREEMENT ? weight : 0;
    tally->agreeing += vote;
    tally->agreeing_kept += vote * xa_stereo_is_kept(estimate);
    tally->offset += vote * offset;
}

static void filter(const xa_reference_matcher* matcher, int32_t x, int32_t y)
{
    const xa_stereo_job* job = matcher->job;
    int32_t estimates[XA_STEREO_TAPS], labels[XA_STEREO_TAPS], weights[XA_STEREO_TAPS];
    xa_stereo_tally tally = {0};
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        const int32_t tap_x =
            xa_clamp(x + xa_stereo_tap_x(tap, XA_STEREO_TAP_SPACING_X), 0, job->width - 1);
        const int32_t tap_y =
            xa_clamp(y + xa_stereo_tap_y(tap, XA_STEREO_TAP_SPACING_Y), 0, job->height - 1);
        estimates[tap] = matcher->filled[tap_y * job->width + tap_x];
        labels[tap] = xa_stereo_whole(estimates[tap]);
        weights[tap] = xa_stereo_tap_weight(tap, contrast(matcher, x, y, tap_x, tap_y));
        tally.total += weights[tap];
    }
    tally.median = quantile(labels, weights, xa_stereo_tap_quorum(tally.total));
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++)
        count_tap(&tally, estimates[tap], weights[tap]);
    xa_stereo_write(job, matcher->pyramid.trusts, (xa_voxel){.x = x, .y = y}, tally,
                    xa_stereo_is_marked(&job->options, matcher->filled[y * job->width + x],
                                        xa_stereo_is_masked(colour_at(matcher, x, y))));
}

static void find_trusts(const xa_reference_matcher* matcher)
{
    const xa_stereo_job* job = matcher->job;
    const xa_stereo_level* level = &job->levels[job->main];
    const xa_stereo_pyramid* pyramid = &matcher->pyramid;
    const int32_t count = xa_stereo_node_count(job, job->main), width = level->width;
    for (int32_t i = 0; i < count; i++)
        pyramid->merits[i] =
            xa_stereo_merit(job, matcher->filled, pyramid->leads[i], i % width, i / width);
    for (int32_t i = 0; i < count; i++)
        pyramid->trusts[i] = xa_stereo_trust(level, pyramid->merits, i % width, i / width);
}

void xa_reference_stereo_filter(const xa_reference_matcher* matcher)
{
    const xa_stereo_job* job = matcher->job;
    for (int32_t y = 0; y < job->height; y++)
        for (int32_t x = 0; x < job->width; x++)
            matcher->checked[y * job->width + x] = check(matcher, x, y);
    for (int32_t y = 0; y < job->height; y++)
        for (int32_t x = 0; x < job->width; x++)
            matcher->filled[y * job->width + x] = fill(matcher, x, y);
    if (job->confidence.data)
        find_trusts(matcher);
    for (int32_t y = 0; y < job->height; y++)
        for (int32_t x = 0; x < job->width; x++)
            filter(matcher, x, y);
}
