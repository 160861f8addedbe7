// The weighted median, found for a vector of pixels at once by bisection.
#include "stereo/cpu/quantile.h"

#include <string.h>

enum {
    LANES = XA_STEREO_LANES,
    REACH_X = XA_STEREO_TAP_REACH_X,
    REACH_Y = XA_STEREO_TAP_REACH_Y,
    TILE_WIDTH = 4 * LANES,
    PITCH = TILE_WIDTH + 2 * REACH_X,
    AREA = PITCH * (XA_STEREO_BAND + 2 * REACH_Y),
    MASKED = 512 // in the first channel, it gives the taps the weights that XA_STEREO_MASKED does
};

// Part of the image with its halo, in planes of 16 bits.
typedef struct tile {
    int16_t channels[3][AREA], estimates[AREA], labels[AREA];
} tile;

// The tallies of a vector of pixels.
typedef struct tallies {
    int16_t median[LANES], total[LANES], agreeing[LANES], agreeing_kept[LANES], offset[LANES];
} tallies;

XA_INLINE void put(tile* restrict t, int at, uint32_t colour, int16_t estimate)
{
    XA_UNROLL
    for (int channel = 0; channel < 3; channel++)
        t->channels[channel][at] =
            (int16_t)(xa_stereo_byte(colour, channel) +
                      (channel == 0 && xa_stereo_is_masked(colour) ? MASKED : 0));
    t->estimates[at] = estimate;
    t->labels[at] = (int16_t)xa_stereo_whole(estimate);
}

XA_INLINE void load_tile(const xa_cpu_matcher* matcher, int32_t left, int32_t top, int32_t rows,
                         tile* restrict t)
{
    const int32_t width = matcher->job->width;
    const int32_t begin = xa_max(-left, 0), end = xa_min(width - left, PITCH);
    for (int j = 0; j < rows; j++) {
        const int32_t y = xa_clamp(top + j, 0, matcher->job->height - 1);
        const uint32_t* colours =
            matcher->pyramid.colours[XA_STEREO_LEFT][0] + y * matcher->job->levels[0].width;
        const int16_t* estimates = matcher->planes.filled + y * width;
        for (int i = 0; i < begin; i++)
            put(t, j * PITCH + i, colours[0], estimates[0]);
        for (int i = begin; i < end; i++)
            put(t, j * PITCH + i, colours[left + i], estimates[left + i]);
        for (int i = end; i < PITCH; i++)
            put(t, j * PITCH + i, colours[width - 1], estimates[width - 1]);
    }
}

XA_INLINE int tap_offset(int tap)
{
    return xa_stereo_tap_y(tap, XA_STEREO_TAP_SPACING_Y) * PITCH +
           xa_stereo_tap_x(tap, XA_STEREO_TAP_SPACING_X);
}

XA_INLINE void weigh_taps(const tile* t, int at, int16_t (*restrict weights)[LANES],
                          tallies* restrict out)
{
    XA_STEREO_EACH_LANE(lane)
    {
        int16_t total = 0;
        XA_UNROLL
        for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
            int16_t contrast = 0;
            XA_UNROLL
            for (int channel = 0; channel < 3; channel++) {
                const int16_t* centre = &t->channels[channel][at + lane];
                contrast += xa_stereo_abs16(centre[tap_offset(tap)] - centre[0]);
            }
            total += weights[tap][lane] = (int16_t)xa_stereo_tap_weight(tap, contrast);
        }
        out->total[lane] = total;
    }
}

XA_INLINE void find_medians(const int16_t* labels, const int16_t weights[][LANES],
                            tallies* restrict out)
{
    int16_t quorums[LANES];
    XA_STEREO_EACH_LANE(lane) quorums[lane] = (int16_t)xa_stereo_tap_quorum(out->total[lane]);
    xa_stereo_quantiles(labels, XA_STEREO_TAP_SPACING_X, XA_STEREO_TAP_SPACING_Y * PITCH, weights,
                        quorums, out->median);
}

XA_INLINE void count_taps(const int16_t* estimates, const int16_t weights[][LANES],
                          tallies* restrict out)
{
    XA_STEREO_EACH_LANE(lane)
    {
        const int16_t median = XA_STEREO_SUBPIXELS * out->median[lane];
        int16_t agreeing = 0, agreeing_kept = 0, offsets = 0;
        XA_UNROLL
        for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
            const int16_t estimate = estimates[lane + tap_offset(tap)];
            const int16_t offset = xa_stereo_sixteenths(estimate) - median;
            const int16_t vote =
                weights[tap][lane] & -(xa_stereo_abs16(offset) <= XA_STEREO_AGREEMENT);
            agreeing += vote;
            agreeing_kept += vote * (estimate & 1);
            offsets += vote * offset;
        }
        out->agreeing[lane] = agreeing;
        out->agreeing_kept[lane] = agreeing_kept;
        out->offset[lane] = offsets;
    }
}

XA_INLINE xa_stereo_tally tally_of(const tallies* in, int lane)
{
    return (xa_stereo_tally){in->median[lane], in->total[lane], in->agreeing[lane],
                             in->agreeing_kept[lane], in->offset[lane]};
}

// Writes a vector of pixels from (x, y), which is `at` in the tile.
XA_INLINE void write_pixels(const xa_cpu_matcher* matcher, int32_t x, int32_t y, const tallies* in,
                            const tile* t, int at)
{
    const xa_stereo_job* job = matcher->job;
    const xa_stereo_options options = job->options;
    int32_t marked[LANES], sixteenths[LANES];
    XA_STEREO_EACH_LANE(lane)
    {
        marked[lane] = xa_stereo_is_marked(&options, t->estimates[at + lane],
                                           t->channels[0][at + lane] == MASKED);
        sixteenths[lane] = xa_stereo_disparity(&options, tally_of(in, lane), marked[lane]);
    }
    const xa_image disparity = job->disparity;
    const int32_t count = xa_min(LANES, job->width - x);
    for (int lane = 0; lane < count; lane++)
        xa_stereo_write_disparity(&disparity, (xa_voxel){.x = x + lane, .y = y}, sixteenths[lane]);
    if (!job->confidence.data)
        return;
    int32_t trusts[LANES] = {0};
    uint8_t confidences[LANES];
    for (int lane = 0; lane < count; lane++)
        trusts[lane] = xa_stereo_trust_at(job, matcher->pyramid.trusts, x + lane, y);
    XA_STEREO_EACH_LANE(lane)
    confidences[lane] = xa_stereo_confidence(tally_of(in, lane), trusts[lane], marked[lane]);
    memcpy(XA_ROW(uint8_t, job->confidence, y) + x, confidences, count);
}

XA_VECTORISED(void, xa_cpu_stereo_filter, (const xa_stereo_pass* pass, int32_t band), (pass, band))
{
    const xa_stereo_job* job = pass->matcher->job;
    const int32_t top = band * XA_STEREO_BAND, rows = xa_min(XA_STEREO_BAND, job->height - top);
    for (int32_t left = 0; left < job->width; left += TILE_WIDTH) {
        tile t;
        load_tile(pass->matcher, left - REACH_X, top - REACH_Y, rows + 2 * REACH_Y, &t);
        for (int j = 0; j < rows; j++)
            for (int i = 0; i < xa_min(TILE_WIDTH, job->width - left); i += LANES) {
                const int at = (j + REACH_Y) * PITCH + i + REACH_X;
                int16_t weights[XA_STEREO_TAPS][LANES];
                tallies found;
                weigh_taps(&t, at, weights, &found);
                find_medians(t.labels + at, weights, &found);
                count_taps(t.estimates + at, weights, &found);
                write_pixels(pass->matcher, left + i, top + j, &found, &t, at);
            }
    }
}
