// Splits and merges.
//
// Keeping regions P and Q apart, not as one, gains the log marginal likelihood
//     G = n_P n_Q / (n_P + n_Q) (|mu_P - mu_Q|^2 + w' |m_P - m_Q|^2) / sigma^2,
// counted here per typical area. A split has the log Hastings ratio G - tau + log alpha, and a
// merge its negative. Both are compared by rank, the logarithm of G in 11 bits.
//
// A region proposes one split, across its longer axis, and a pair of neighbours proposes to merge
// if each is the other's lowest in rank. A round accepts the proposals whose ratio passes, best
// first and the lowest label on ties, until the count of regions meets its target.
#ifndef XA_SUPERPIXELS_MATHS_PROPOSALS_H
#define XA_SUPERPIXELS_MATHS_PROPOSALS_H

#include "platform/atomics.h"
#include "superpixels/maths/state.h"

enum {
    XA_SP_RANKS = 2048,
    XA_SP_NO_PROPOSAL = XA_SP_RANKS,
    // Ranks are dithered, or an even image would merge few pairs in a round, and all at its top.
    XA_SP_DITHER_BITS = 2,
    XA_SP_WINDOW = 32 // a region can split if it lies in so many cells round its centroid
};

typedef struct xa_sp_round {
    bool splits;
    int32_t target;
    int32_t rank_limit; // proposals below it pass; splits count their ranks down from the top
} xa_sp_round;

XA_INLINE int32_t xa_sp_rank(const xa_sp_state* s, const xa_sp_model* p, const xa_sp_model* q,
                             uint32_t seed)
{
    const int64_t dx = p->x - q->x, dy = p->y - q->y;
    const int64_t distance =
        ((int64_t)xa_sp_colour_distance(p->gaussians.colour, q->gaussians.colour)
         << XA_SP_CLOSENESS_BITS) +
        s->closeness * (dx * dx + dy * dy);
    const int32_t gain = xa_sp_log2((uint64_t)distance + 1) +
                         xa_sp_log2((uint64_t)p->area * (uint64_t)q->area) -
                         xa_sp_log2((uint64_t)p->area + (uint64_t)q->area);
    // Pairs with a part that is too small come first to merge, and last to split.
    const bool is_small = (int64_t)xa_min(p->area, q->area) << 2 * s->level < s->min_area;
    const int32_t rank = gain + s->rank_offset - (is_small ? XA_SP_RANKS / 2 : 0);
    const uint32_t dither = (seed ^ seed >> 15) * 0x9e3779b1u >> (32 - XA_SP_DITHER_BITS);
    return xa_clamp(rank, 0, XA_SP_RANKS - (1 << XA_SP_DITHER_BITS)) + (int32_t)dither;
}

// How many proposals a round may accept.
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

// Merges. An offer is a rank above a label, so that the least offer names the best neighbour.

XA_INLINE uint64_t xa_sp_offer(int32_t rank, int32_t label)
{
    return (uint64_t)rank << 32 | (uint32_t)label;
}

XA_INLINE int32_t xa_sp_offered(uint64_t offer)
{
    return (int32_t)(uint32_t)offer;
}

// For two regions that touch.
XA_INLINE void xa_sp_exchange_offers(const xa_sp_state* s, int32_t a, int32_t b)
{
    const uint32_t seed = (uint32_t)xa_min(a, b) * 0x85ebca6bu + (uint32_t)xa_max(a, b);
    const int32_t rank = xa_sp_rank(s, &s->models[a], &s->models[b], seed);
    xa_atomic_lower64(&s->offers[a], xa_sp_offer(rank, b));
    xa_atomic_lower64(&s->offers[b], xa_sp_offer(rank, a));
}

// Of two that join, the smaller yields its name to the other; on a tie, the later.
XA_INLINE bool xa_sp_yields(int32_t name, int32_t area, int32_t other_name, int32_t other_area)
{
    return area < other_area || (area == other_area && name > other_name);
}

// The rank of the merge in which `label` would vanish, or XA_SP_NO_PROPOSAL.
XA_INLINE int32_t xa_sp_merge_proposal(const xa_sp_state* s, int32_t label)
{
    const uint64_t offer = s->offers[label];
    const int32_t other = offer == XA_SP_NO_OFFER ? label : xa_sp_offered(offer);
    const bool is_mutual = xa_sp_offered(s->offers[other]) == label;
    const bool yields = xa_sp_yields(label, s->models[label].area, other, s->models[other].area);
    return is_mutual && yields ? (int32_t)(offer >> 32) : XA_SP_NO_PROPOSAL;
}

XA_INLINE int32_t xa_sp_merged_label(const xa_sp_state* s, int32_t label)
{
    const int32_t target = xa_sp_target_of(s, label);
    return target == XA_SP_NONE ? label : target;
}

// Ends a round of merges for one label, and leaves the models fitted.
XA_INLINE void xa_sp_finish_merge(const xa_sp_state* s, int32_t label)
{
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

// Splits. Sets of cells in the window are words, one for each row. The cut through the centroid
// leaves a near and a far side, each perhaps in pieces. The first far piece is taken away; of what
// remains, the piece with the first near cell stays and all else leaves. Both parts are connected.

XA_INLINE int32_t xa_sp_window_start(int32_t centre)
{
    return (centre >> 2) - XA_SP_WINDOW / 2 + 1;
}

XA_INLINE uint32_t xa_sp_far_side(const xa_sp_model* model, int32_t row)
{
    return xa_sp_is_wide(model) ? ~0u << XA_SP_WINDOW / 2 : row >= XA_SP_WINDOW / 2 ? ~0u : 0;
}

// One step of a flood, for one row.
XA_INLINE uint32_t xa_sp_spread(uint32_t above, uint32_t row, uint32_t below, uint32_t within)
{
    return (above | row << 1 | row | row >> 1 | below) & within;
}

// `leaving` needs its sums up to XA_SP_Y.
XA_INLINE int32_t xa_sp_split_proposal(const xa_sp_state* s, int32_t label,
                                       const xa_sp_sums* leaving)
{
    xa_sp_sums staying = s->sums[label];
    for (int i = 0; i <= XA_SP_Y; i++)
        staying.of[i] -= leaving->of[i];
    if (leaving->of[XA_SP_N] == 0 || staying.of[XA_SP_N] == 0)
        return XA_SP_NO_PROPOSAL;
    const xa_sp_model p = xa_sp_means(&staying), q = xa_sp_means(leaving);
    return XA_SP_RANKS - 1 - xa_sp_rank(s, &p, &q, (uint32_t)label * 0x85ebca6bu);
}

// Accepts the proposal of `label`. A split gives its leaving part the label `fresh`.
XA_INLINE void xa_sp_accept(const xa_sp_state* s, const xa_sp_round* round, int32_t label,
                            int32_t fresh)
{
    s->targets[label] = round->splits ? fresh : xa_sp_offered(s->offers[label]);
    if (round->splits) {
        s->prior_areas[fresh] = s->prior_areas[label] = (s->prior_areas[label] + 1) / 2;
        s->origins[fresh] = s->origins[label];
    }
}

XA_INLINE void xa_sp_close_round(const xa_sp_state* s, const xa_sp_round* round, int32_t regions,
                                 int32_t accepted)
{
    s->tally->slots += round->splits ? accepted : 0;
    s->tally->regions = regions + (round->splits ? accepted : -accepted);
}

#endif
