// Which regions split and which merge. model.h defines the symbols.
//
// The gain from keeping regions P and Q apart, not as one, is Ward's distance in colour and
// position:
//     G = n_P n_Q / (n_P + n_Q) (|mu_P - mu_Q|^2 / sigma^2 + w' |m_P - m_Q|^2) / U.
// It stands in for BASS's ratio of marginal likelihoods. superpixels/adaptive.c sets the weight w',
// the area U, which is a fixed share of a typical region's, and the thresholds: a split passes if G
// is above one, and a merge if G is below another. Gains are compared by rank, which is
// 1024 + 64 log2 G clamped to 11 bits.
//
// A region proposes one split, which cuts across x or y, whichever it is longer in. Two neighbours
// propose to merge if each is the other's lowest in rank. A round accepts the proposals that pass,
// best first and the lowest label on ties, until the count of regions meets its target.
//
// In a video, a region instead splits off what is like its seed (video.h). That part merges back
// unless it gains clearly more than two other regions lose by merging.
#ifndef XA_SUPERPIXELS_MATHS_PROPOSALS_H
#define XA_SUPERPIXELS_MATHS_PROPOSALS_H

#include "platform/atomics.h"
#include "superpixels/maths/spectra.h"

enum {
    XA_SP_RANKS = 2048,
    XA_SP_NO_PROPOSAL = XA_SP_RANKS,
    // A hash of the labels adds up to so many bits to a rank. Otherwise all ranks in a plain image
    // would tie and go to the lowest label: few choices would be mutual, and all of them at the
    // image's top.
    XA_SP_DITHER_BITS = 2,
    XA_SP_WINDOW = 32 // a region can split only if it fits a square of this side round its centroid
};

// One round of splits, or of merges. A split's rank is stored as XA_SP_RANKS - 1 less the rank of
// its gain, so that for both kinds lower is better.
typedef struct xa_sp_round {
    bool splits, from_seeds;
    int32_t target;     // the count of regions to stop at
    int32_t rank_limit; // proposals of lower rank pass
} xa_sp_round;

// The rank of G for two regions, or for the two parts of one, whose colours are `difference` apart.
// `handicap` is added to it, and `hash` chooses the dither.
XA_INLINE int32_t xa_sp_rank(const xa_sp_state* s, const xa_sp_model* p, const xa_sp_model* q,
                             int32_t difference, int32_t handicap, uint32_t hash)
{
    const int64_t dx = p->x - q->x, dy = p->y - q->y;
    const int64_t distance =
        ((int64_t)difference << XA_SP_CLOSENESS_BITS) + s->closeness * (dx * dx + dy * dy);
    const int32_t gain = xa_sp_log2((uint64_t)distance + 1) +
                         xa_sp_log2((uint64_t)p->area * (uint64_t)q->area) -
                         xa_sp_log2((uint64_t)p->area + (uint64_t)q->area);
    // Pairs with a part below min_area come first to merge, and last to split.
    const bool is_small = (int64_t)xa_min(p->area, q->area) << 2 * s->level < s->min_area;
    const int32_t rank = gain + handicap + s->rank_offset - (is_small ? XA_SP_RANKS / 2 : 0);
    const uint32_t dither = (hash ^ hash >> 15) * 0x9e3779b1u >> (32 - XA_SP_DITHER_BITS);
    return xa_clamp(rank, 0, XA_SP_RANKS - (1 << XA_SP_DITHER_BITS)) + (int32_t)dither;
}

// How many proposals a round may accept: enough to meet its target, and for splits no more than
// there are unused labels.
XA_INLINE int32_t xa_sp_quota(const xa_sp_state* s, const xa_sp_round* round, int32_t regions,
                              int32_t slots)
{
    return xa_max(round->splits ? xa_min(round->target - regions, s->capacity - slots)
                                : regions - round->target,
                  0);
}

XA_INLINE int32_t xa_sp_target_of(const xa_sp_state* s, int32_t label)
{
    return label == XA_SP_NONE ? XA_SP_NONE : s->targets[label];
}

// Merges. Each region gets an offer from every neighbour and keeps the least. An offer packs the
// pair's rank above the neighbour's label, so the least names the best neighbour.

XA_INLINE uint64_t xa_sp_offer(int32_t rank, int32_t label)
{
    return (uint64_t)rank << 32 | (uint32_t)label;
}

XA_INLINE int32_t xa_sp_offered(uint64_t offer)
{
    return (int32_t)(uint32_t)offer;
}

XA_INLINE int32_t xa_sp_merge_rank(const xa_sp_state* s, int32_t a, int32_t b)
{
    const uint32_t hash = (uint32_t)xa_min(a, b) * 0x85ebca6bu + (uint32_t)xa_max(a, b);
    const int32_t handicap = s->reluctance && s->origins[a] != s->origins[b] ? s->reluctance : 0;
    return xa_sp_rank(s, &s->models[a], &s->models[b], xa_sp_difference(s, a, b), handicap, hash);
}

// Makes two regions that touch an offer of each other. Threads may call it at the same time.
XA_INLINE void xa_sp_exchange_offers(const xa_sp_state* s, int32_t a, int32_t b)
{
    const int32_t rank = xa_sp_merge_rank(s, a, b);
    xa_atomic_lower64(&s->offers[a], xa_sp_offer(rank, b));
    xa_atomic_lower64(&s->offers[b], xa_sp_offer(rank, a));
}

// Whether the first of two that join takes the other's name (a label, or a root in repair.h). The
// smaller in area does, or on a tie the one with the higher name.
XA_INLINE bool xa_sp_yields(int32_t name, int32_t area, int32_t other_name, int32_t other_area)
{
    return area < other_area || (area == other_area && name > other_name);
}

// A part that has just split off yields to a region of the previous frame, whose id thus lasts.
XA_INLINE int32_t xa_sp_standing(const xa_sp_state* s, int32_t label)
{
    const int32_t area = s->models[label].area;
    return s->reluctance && label >= s->tally->elders ? 0 : area;
}

// The rank of the merge in which `label` would vanish, or XA_SP_NO_PROPOSAL.
XA_INLINE int32_t xa_sp_merge_proposal(const xa_sp_state* s, int32_t label)
{
    const uint64_t offer = s->offers[label];
    const int32_t other = offer == XA_SP_NO_OFFER ? label : xa_sp_offered(offer);
    const bool is_mutual = xa_sp_offered(s->offers[other]) == label;
    const bool yields =
        xa_sp_yields(label, xa_sp_standing(s, label), other, xa_sp_standing(s, other));
    return is_mutual && yields ? (int32_t)(offer >> 32) : XA_SP_NO_PROPOSAL;
}

// A round of merges ends with two passes. The one over the cells relabels them.
XA_INLINE void xa_sp_relabel_merged(const xa_sp_state* s, int32_t x, int32_t y)
{
    int32_t* label = &s->labels[y * s->width + x];
    const int32_t target = xa_sp_target_of(s, *label);
    if (target != XA_SP_NONE)
        *label = target;
}

// The one over the labels clears the offers. A label that was merged away adds its sums and prior
// area to its target's, and refits that.
XA_INLINE void xa_sp_finish_merge(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    const int32_t target = s->targets[label];
    s->offers[label] = XA_SP_NO_OFFER;
    if (target == XA_SP_NONE)
        return;
    xa_sp_sums sums = s->sums[target];
    for (int i = 0; i < XA_SP_SUMS; i++)
        sums.of[i] += s->sums[label].of[i];
    s->prior_areas[target] =
        xa_min(s->prior_areas[target] + s->prior_areas[label], XA_SP_MAX_PRIOR_AREA);
    s->sums[target] = sums;
    xa_sp_fit_region(s, target);
    xa_sp_clear_sums(s, label);
    s->models[label].area = 0;
}

// Splits. A set of cells in a region's window is a 32-bit word for each row, with a bit for each
// column. The region's cells are sorted into a near side and a far side, each perhaps in several
// pieces. To make two connected parts of them, set aside one far piece. Of what remains, the piece
// that holds the first near cell stays, and all else leaves to form the new region.
//
// A *cut* goes straight through the centroid, round which the region must fit the window. The near
// side is the left or the top, and the piece set aside is the first in raster order.
//
// From a *seed*, which is in the window's middle, the far side is what is nearer to its colour than
// to the mean, and the piece is the seed's. A region of any size can split so, as only its piece in
// the window counts. It may go on past the window's rim, so its cells there are near, the first of
// them stays, and there is no split unless they all do.

typedef struct xa_sp_window {
    int32_t left, top;
    int32_t seed; // its cell, or XA_SP_NONE for a cut
} xa_sp_window;

enum { XA_SP_MIDDLE = XA_SP_WINDOW / 2 - 1 }; // the row and the column of the centroid or the seed

// Returns whether the region can split at all.
XA_INLINE bool xa_sp_find_window(const xa_sp_state* s, const xa_sp_round* round, int32_t label,
                                 xa_sp_window* window)
{
    const xa_sp_model* model = &s->models[label];
    const int32_t seed = round->from_seeds ? xa_sp_offered(s->offers[label]) : XA_SP_NONE;
    window->left = (seed == XA_SP_NONE ? model->x >> 2 : seed % s->width) - XA_SP_MIDDLE;
    window->top = (seed == XA_SP_NONE ? model->y >> 2 : seed / s->width) - XA_SP_MIDDLE;
    window->seed = seed;
    return model->area > 1 && (!round->from_seeds || seed != XA_SP_NONE);
}

// The cells of a row of the window that are on the far side of the cut, and those on the rim.

XA_INLINE uint32_t xa_sp_far_side(const xa_sp_model* model, int32_t row)
{
    return xa_sp_is_wide(model) ? ~0u << XA_SP_WINDOW / 2 : row >= XA_SP_WINDOW / 2 ? ~0u : 0;
}

XA_INLINE uint32_t xa_sp_rim(int32_t row)
{
    return row == 0 || row == XA_SP_WINDOW - 1 ? ~0u : 1u | 1u << (XA_SP_WINDOW - 1);
}

XA_INLINE bool xa_sp_is_like_seed(const xa_sp_state* s, int32_t cell, int32_t seed, int32_t label)
{
    return xa_sp_contrast(s, cell, seed) < xa_sp_misfit(s, cell, label);
}

// One step of a 4-connected flood fill, for one row: grows the set by a cell, inside `within`.
XA_INLINE uint32_t xa_sp_spread(uint32_t above, uint32_t row, uint32_t below, uint32_t within)
{
    return (above | row << 1 | row | row >> 1 | below) & within;
}

XA_INLINE bool xa_sp_leaves_two_parts(const xa_sp_state* s, int32_t label, int64_t leaving)
{
    return leaving > 0 && leaving < s->sums[label].of[XA_SP_N];
}

// The stored rank of the split in which the cells summed in `leaving` leave region `label`. Only
// the sums up to XA_SP_Y are read. `squares` is the total of xa_sp_squares_between_parts.
XA_INLINE int32_t xa_sp_split_proposal(const xa_sp_state* s, int32_t label,
                                       const xa_sp_sums* leaving, uint64_t squares)
{
    xa_sp_sums staying = s->sums[label];
    for (int i = 0; i <= XA_SP_Y; i++)
        staying.of[i] -= leaving->of[i];
    const xa_sp_model p = xa_sp_means(&staying), q = xa_sp_means(leaving);
    const int32_t difference =
        xa_sp_colour_distance(p.gaussians.colour, q.gaussians.colour) + xa_sp_distance_of(squares);
    return XA_SP_RANKS - 1 - xa_sp_rank(s, &p, &q, difference, 0, (uint32_t)label * 0x85ebca6bu);
}

// Whether a cell goes to its region's target, once the proposals are in `spare`.
XA_INLINE bool xa_sp_is_leaving(const xa_sp_state* s, int32_t cell)
{
    return s->spare[cell] & 1;
}

// Accepts the proposal of `label`. A split gives its leaving part the label `fresh`.
XA_INLINE void xa_sp_accept(const xa_sp_state* s, const xa_sp_round* round, int32_t label,
                            int32_t fresh)
{
    s->targets[label] = round->splits ? fresh : xa_sp_offered(s->offers[label]);
    if (!round->splits)
        return;
    // A video's regions have no prior areas to share: each frame starts them all alike.
    if (!round->from_seeds)
        s->prior_areas[fresh] = s->prior_areas[label] = (s->prior_areas[label] + 1) / 2;
    s->origins[fresh] = s->origins[label];
}

XA_INLINE void xa_sp_close_round(const xa_sp_state* s, const xa_sp_round* round, int32_t regions,
                                 int32_t accepted)
{
    s->tally->slots += round->splits ? accepted : 0;
    s->tally->regions = regions + (round->splits ? accepted : -accepted);
    s->tally->queued = 0;
}

#endif
