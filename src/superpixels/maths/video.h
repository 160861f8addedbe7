// What a frame of a video needs beyond an image: how to start from the previous frame's regions,
// where they have something new to split off, and their lasting ids.
//
// The start. Regions that fit a frame hold pixels that are alike. So take the mean contrast of
// pairs of pixels that are adjacent (the noise, N), of pairs half a region apart (A), and of those
// among the latter that lie in one previous region (R). Then (R - N) / (A - N) decides:
//     near 0, or if A hardly exceeds N   still: most borders are in place, and pixels mend the rest
//     between                            moving: the regions follow on coarse cells first
//     near 1                             fresh: they are another picture's
//
// When the camera pans, the regions fit only after a shift. A first round tries the shifts of one
// pixel. Unless the frame is still and none of them helps, further rounds close in on the least R
// with ever smaller steps. That shift is taken if it clearly helps, and makes the frame still.
#ifndef XA_SUPERPIXELS_MATHS_VIDEO_H
#define XA_SUPERPIXELS_MATHS_VIDEO_H

#include "superpixels/maths/previous.h"
#include "superpixels/maths/proposals.h"

#include <math.h>

enum {
    XA_SP_WITNESSES = 1024,
    XA_SP_PAIRS_EACH = 8,
    XA_SP_WIDEST_BLOCK = 4,       // for seeds
    XA_SP_MAX_CONTRAST = 1 << 16, // so that a few highlights do not decide
    XA_SP_FAINT_CONTRAST = 16     // 1 CIELAB unit, squared
};

XA_INLINE xa_sp_shift xa_sp_shift_to_try(const xa_sp_state* s, int index)
{
    const xa_sp_shift shift = {s->tally->guess.x + (index % 3 - 1) * s->step,
                               s->tally->guess.y + (index / 3 - 1) * s->step};
    return shift;
}

XA_INLINE int64_t xa_sp_pair(const xa_sp_state* s, int32_t a, int32_t b)
{
    return INT64_C(1) << 32 | xa_min(xa_sp_contrast(s, a, b), XA_SP_MAX_CONTRAST);
}

typedef struct xa_sp_pixel_pair {
    int32_t x, y, far_x, far_y;
} xa_sp_pixel_pair;

// A witness's pairs lie across and down in turn.
XA_INLINE xa_sp_pixel_pair xa_sp_pair_of(const xa_sp_state* s, int32_t witness, int index)
{
    xa_sp_pixel_pair p = {0, 0, 0, 0};
    xa_sp_scatter(s, (uint32_t)(witness * XA_SP_PAIRS_EACH + index), &p.x, &p.y);
    p.far_x = xa_min(p.x + index % 2 * s->reach, s->width - 1);
    p.far_y = xa_min(p.y + (1 - index % 2) * s->reach, s->height - 1);
    return p;
}

// A round begins with a pass over the witnesses, each of which looks at a few pairs.
XA_INLINE void xa_sp_witness(const xa_sp_state* s, int32_t witness, int32_t unused)
{
    (void)unused;
    if (s->tally->is_settled)
        return;
    int64_t pairs[XA_SP_PAIR_KINDS] = {0};
    XA_UNROLL
    for (int i = 0; i < XA_SP_PAIRS_EACH; i++) {
        const xa_sp_pixel_pair p = xa_sp_pair_of(s, witness, i);
        const int32_t own = p.y * s->width + p.x, apart = p.far_y * s->width + p.far_x;
        const int32_t adjacent = own + (p.far_x > p.x) + (p.far_y > p.y) * s->width;
        const bool counts =
            !((s->colours[own] | s->colours[apart] | s->colours[adjacent]) & XA_SP_MASKED);
        const int64_t pair = counts * xa_sp_pair(s, own, apart);
        pairs[XA_SP_APART] += pair;
        pairs[XA_SP_ADJACENT] += counts * xa_sp_pair(s, own, adjacent);
        XA_UNROLL
        for (int kind = 0; kind < XA_SP_SHIFTS; kind++) {
            const xa_sp_shift by = xa_sp_shift_to_try(s, kind);
            pairs[kind] += pair * (xa_sp_previous_label(s, p.x + by.x, p.y + by.y) ==
                                   xa_sp_previous_label(s, p.far_x + by.x, p.far_y + by.y));
        }
    }
    for (int kind = 0; kind < XA_SP_PAIR_KINDS; kind++)
        xa_atomic_add64(&s->pairs[witness % XA_SP_PAIR_COUNTS].of[kind], pairs[kind]);
}

// Large regions hold more of a texture, and so fit even their own frame less well.
XA_INLINE int32_t xa_sp_verdict(const xa_sp_state* s, double r, double noise, double detail)
{
    const double misfit = detail > XA_SP_FAINT_CONTRAST + noise / 20 ? (r - noise) / detail : 0;
    return misfit > 0.75                                ? XA_SP_FRESH
           : misfit > fmin(0.2 + s->reach / 100.0, 0.6) ? XA_SP_MOVING
                                                        : XA_SP_STILL;
}

// Also clears the counts for the next round.
XA_INLINE void xa_sp_collect_means(const xa_sp_state* s, double means[XA_SP_PAIR_KINDS])
{
    int64_t totals[XA_SP_PAIR_KINDS] = {0};
    XA_UNROLL
    for (int i = 0; i < XA_SP_PAIR_COUNTS; i++)
        for (int kind = 0; kind < XA_SP_PAIR_KINDS; kind++)
            totals[kind] += s->pairs[i].of[kind];
    for (int kind = 0; kind < XA_SP_PAIR_KINDS; kind++) {
        means[kind] = (double)(uint32_t)totals[kind] / xa_max((int32_t)(totals[kind] >> 32), 1);
        for (int i = 0; i < XA_SP_PAIR_COUNTS; i++)
            s->pairs[i].of[kind] = 0;
    }
}

// A round ends with a pass of one element.
XA_INLINE void xa_sp_judge(const xa_sp_state* s, int32_t x, int32_t y)
{
    (void)x, (void)y;
    xa_sp_tally* tally = s->tally;
    if (tally->is_settled)
        return;
    double means[XA_SP_PAIR_KINDS];
    xa_sp_collect_means(s, means);
    int best = XA_SP_SHIFTS / 2;
    for (int kind = 0; kind < XA_SP_SHIFTS; kind++)
        best = means[kind] < means[best] ? kind : best;
    if (s->turn == 0)
        tally->unshifted = means[XA_SP_SHIFTS / 2];
    // In noise, some shift always seems a little better.
    const double noise = means[XA_SP_ADJACENT], detail = means[XA_SP_APART] - noise;
    const bool helps = tally->unshifted - means[best] > 1 + noise / 12 + detail / 100;
    if (s->turn == 0) {
        tally->start = xa_sp_verdict(s, tally->unshifted, noise, detail);
        tally->is_settled = tally->start == XA_SP_STILL && !helps;
        return;
    }
    tally->guess = xa_sp_shift_to_try(s, best);
    if (s->step == 1 && helps && xa_sp_verdict(s, means[best], noise, detail) == XA_SP_STILL) {
        tally->shift = tally->guess;
        tally->start = XA_SP_STILL;
    }
}

// A region's *seed* is, of the squares of 2 x 2 cells at the corners of blocks of `step` cells a
// side, that within it which fits worst. A square counts as its best cell, so that neither a speck
// nor a blurred border is taken for news. This offers the square of block (x, y).
XA_INLINE void xa_sp_offer_seed(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t corner = s->step * (y * s->width + x), label = s->labels[corner];
    const int32_t right = s->step * x + 1 < s->width,
                  below = s->step * y + 1 < s->height ? s->width : 0;
    const int32_t cells[4] = {corner, corner + right, corner + below, corner + below + right};
    bool is_within = label != XA_SP_NONE;
    for (int i = 0; i < 4; i++)
        is_within &= s->labels[cells[i]] == label;
    if (!is_within)
        return;
    // Most squares cannot beat the region's seed so far, and their first cell shows it.
    const int32_t faint = 16 * XA_SP_FAINT_CONTRAST;
    const uint64_t best = xa_atomic_peek64(&s->offers[label]);
    const int32_t bar = best == XA_SP_NO_OFFER ? faint + 1 : INT32_MAX - (int32_t)(best >> 32);
    int32_t least = xa_sp_misfit(s, corner, label);
    for (int i = 1; i < 4 && least >= bar; i++)
        least = xa_min(least, xa_sp_misfit(s, cells[i], label));
    if (least >= bar)
        xa_atomic_lower64(&s->offers[label], xa_sp_offer(INT32_MAX - least, corner));
}

// A pass over those blocks, before a round of splits from seeds. It clears `spare`, and leaves the
// seeds in `offers`.
XA_INLINE void xa_sp_find_seeds(const xa_sp_state* s, int32_t x, int32_t y)
{
    int32_t* corner = &s->spare[s->step * (y * s->width + x)];
    const int32_t columns = xa_min(s->width - s->step * x, s->step),
                  rows = xa_min(s->height - s->step * y, s->step);
    XA_UNROLL
    for (int i = 0; i < XA_SP_WIDEST_BLOCK * XA_SP_WIDEST_BLOCK; i++)
        if (i / XA_SP_WIDEST_BLOCK < rows && i % XA_SP_WIDEST_BLOCK < columns)
            corner[i / XA_SP_WIDEST_BLOCK * s->width + i % XA_SP_WIDEST_BLOCK] = 0;
    xa_sp_offer_seed(s, x, y);
}

// Writes what the caller's tables have room for about the region that had `label`, and ends as
// `number`. It keeps its id unless it split off, or is a `stray` piece; else xa_sp_stages.identify
// replaces the -1 by a new one.
XA_INLINE void xa_sp_report_origin(const xa_sp_state* s, int32_t number, int32_t label, bool stray)
{
    const xa_sp_views* views = &s->views;
    if (number >= xa_max(views->origins.height, views->ids.height - 1))
        return;
    const int32_t origin = s->origins[label];
    if (number < views->origins.height)
        *XA_ROW(int32_t, views->origins, number) = origin;
    const bool is_heir = !stray && label < s->tally->elders && origin != XA_SP_NONE &&
                         origin < views->previous_ids.height - 1;
    if (number < views->ids.height - 1)
        *XA_ROW(int64_t, views->ids, 1 + number) =
            is_heir ? *XA_ROW(const int64_t, views->previous_ids, 1 + origin) : (int64_t)XA_SP_NONE;
}

// How many regions have a row in `ids`, and the first id that is still unused.

XA_INLINE int32_t xa_sp_regions_with_ids(const xa_sp_state* s)
{
    return xa_min(s->tally->regions, s->views.ids.height - 1);
}

XA_INLINE uint64_t xa_sp_first_unused_id(const xa_sp_state* s)
{
    return s->views.previous_ids.data ? *(const uint64_t*)s->views.previous_ids.data : 0;
}

#endif
