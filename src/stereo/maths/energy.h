// The energy that stereo matching minimises on each level, and the rules of its search. With a_p
// the label of node p, and (p, q) the pairs of 4-neighbours,
//
//     E = Σ_p D_p(a_p) + Σ_(p,q) w_pq V(a_p, a_q),    V(a, b) = min(jump · |a − b|, max_jump)
//
// The data cost D_p is the truncated difference between the descriptors of p's block and of its
// match, over at most four evenly spaced rows. The edge weight w_pq ≤ 1 falls with the contrast
// between p and q, and is 0 towards the outside. Between a node and the one below it, V is lower
// for a slope like the ground's: see xa_stereo_rise_cost. In iteration t, the nodes with x + y + t
// even send each neighbour q the message
//
//     m_pq(b) = w_pq · (min_a [h(a) + V(a, b)] − min_a h(a))
//
// for each candidate b of q, where a runs over p's candidates and h is D_p plus the messages from
// p's other neighbours. Min-sum belief propagation would weight V alone; weighting the whole
// message also damps it. A candidate's belief is D_p plus all four messages: lower is better.
//
// A node stores its candidates in slots. An unused slot has the void cost, so that it never wins.
// Messages fit in a byte, and all sums in 15 bits: the largest is a void cost, three messages and a
// step across the whole range, 12,288 + 3 · 255 + 16 · 1,023.
#ifndef XA_STEREO_MATHS_ENERGY_H
#define XA_STEREO_MATHS_ENERGY_H

#include "stereo/maths/features.h"

enum {
    XA_STEREO_SUBPIXELS = 16, // fractional disparities are in sixteenths of a pixel
    XA_STEREO_SLOTS = 8,      // the most candidates of a node; also the size of xa_stereo_pool
    XA_STEREO_MAX_SAMPLED_ROWS = 4,
    XA_STEREO_MAX_COST = 8191, // the bound on D_p
    XA_STEREO_MAX_JUMP = 16,
    XA_STEREO_MAX_MESSAGE = 255,
    XA_STEREO_VOID_COST = 12288, // of a slot without a candidate: more than any belief
    XA_STEREO_WEIGHT_BITS = 4    // edge weights are in sixteenths
};

// The sides of a node. The opposite of a side is side ^ 1.
enum { XA_STEREO_WEST, XA_STEREO_EAST, XA_STEREO_NORTH, XA_STEREO_SOUTH, XA_STEREO_SIDES };

XA_INLINE int32_t xa_stereo_step_x(int side)
{
    return (side == XA_STEREO_EAST) - (side == XA_STEREO_WEST);
}

XA_INLINE int32_t xa_stereo_step_y(int side)
{
    return (side == XA_STEREO_SOUTH) - (side == XA_STEREO_NORTH);
}

XA_INLINE bool xa_stereo_contains(const xa_stereo_level* level, int32_t x, int32_t y)
{
    return (uint32_t)x < (uint32_t)level->width && (uint32_t)y < (uint32_t)level->height;
}

// The index of the node nearest to (x, y).
XA_INLINE int32_t xa_stereo_nearest(const xa_stereo_level* level, int32_t x, int32_t y)
{
    return xa_clamp(y, 0, level->height - 1) * level->width + xa_clamp(x, 0, level->width - 1);
}

// A key packs an energy above a label, so that keys order candidates by energy, then by label.
XA_INLINE int32_t xa_stereo_key(int32_t energy, int32_t label)
{
    return energy * XA_STEREO_MAX_LABELS + label;
}

XA_INLINE int32_t xa_stereo_key_label(int32_t key)
{
    return key & (XA_STEREO_MAX_LABELS - 1);
}

XA_INLINE int32_t xa_stereo_key_energy(int32_t key)
{
    return key >> XA_STEREO_LABEL_BITS;
}

XA_INLINE int32_t xa_stereo_sampled_rows(int level)
{
    return xa_min(1 << level, XA_STEREO_MAX_SAMPLED_ROWS);
}

// The descriptors that a row of nodes compares. `own` and `other` point to its first sampled row in
// its own view and in the other one, and `row_step` leads to the next sampled row.
typedef struct xa_stereo_blocks {
    const uint32_t *own, *other;
    int32_t row_step;
} xa_stereo_blocks;

// For row y of `level`, counted on through the pairs.
XA_INLINE xa_stereo_blocks xa_stereo_blocks_of(const xa_stereo_job* job,
                                               const xa_stereo_pyramid* pyramid, int view,
                                               int level, int32_t y)
{
    const bool is_coarse = level >= XA_STEREO_MAIN_LEVEL;
    uint32_t* const* planes = is_coarse ? pyramid->coarse_descriptors : pyramid->descriptors;
    const int32_t rows = 1 << (level - is_coarse), width = job->levels[0].width;
    const int32_t spacing = xa_max(rows / XA_STEREO_MAX_SAMPLED_ROWS, 1);
    const int32_t first = (y * rows + spacing / 2) * width;
    const xa_stereo_blocks blocks = {planes[view] + first, planes[!view] + first, spacing * width};
    return blocks;
}

// The column of the other view that `column` of `view` matches at `label`.
XA_INLINE int32_t xa_stereo_match(const xa_stereo_job* job, int view, int32_t column, int32_t label)
{
    const int32_t disparity = job->options.min_disparity + label;
    return view == XA_STEREO_LEFT ? column - disparity : column + disparity;
}

// The last column at which a block of `side` pixels can start.
XA_INLINE int32_t xa_stereo_last_start(const xa_stereo_job* job, int32_t side)
{
    return xa_max(job->width - side, 0);
}

// The first column of pixels that node x compares. A block that would overhang the image's right
// edge is moved left.
XA_INLINE int32_t xa_stereo_block_start(const xa_stereo_job* job, int32_t x, int32_t side)
{
    return xa_min(x * side, xa_stereo_last_start(job, side));
}

// Whether a block of `side` pixels can start at column `first`: whether it lies inside the image.
XA_INLINE bool xa_stereo_spans(const xa_stereo_job* job, int32_t first, int32_t side)
{
    return (uint32_t)first <= (uint32_t)xa_stereo_last_start(job, side);
}

// D_p, from the difference between descriptors summed over the block's sampled rows.
XA_INLINE int32_t xa_stereo_data_cost(const xa_stereo_level* level, int32_t difference)
{
    return xa_min(difference, level->max_difference) * level->gain >> 16;
}

// V(a, b).
XA_INLINE int32_t xa_stereo_jump_cost(const xa_stereo_level* level, int32_t a, int32_t b)
{
    return xa_min(level->jump * xa_abs(a - b), level->max_jump);
}

// Replaces jump · |a − b| between a node and the one below it. `rise` is jump times the lower one's
// label less the upper one's. The ground makes that positive, so up to a slope of a quarter of a
// label a row it costs a quarter as much.
//
// The shorter max(−rise, rise / 4, rise − ground_rebate) must not be used: for sm_90, CUDA 13.0's
// assembler drops a negation when it fuses two maxima into one instruction.
XA_INLINE int32_t xa_stereo_rise_cost(int32_t rise, int32_t ground_rebate)
{
    return xa_abs(rise) - xa_clamp(rise - (rise >> 2), 0, ground_rebate);
}

// w_pq in sixteenths, from the contrast between p and q: 16 for equal colours, and at least 3.
XA_INLINE int32_t xa_stereo_edge_weight(int32_t contrast)
{
    return xa_max((1 << XA_STEREO_WEIGHT_BITS) - (contrast >> 2), 3);
}

// w_pq from node (x, y) to its neighbour on `side`.
XA_INLINE int32_t xa_stereo_weight_towards(const xa_stereo_level* level, const uint32_t* colours,
                                           int32_t x, int32_t y, int side)
{
    const int32_t to_x = x + xa_stereo_step_x(side), to_y = y + xa_stereo_step_y(side);
    if (!xa_stereo_contains(level, to_x, to_y))
        return 0;
    return xa_stereo_edge_weight(
        xa_stereo_difference(colours[y * level->width + x], colours[to_y * level->width + to_x]));
}

XA_INLINE int32_t xa_stereo_weigh(int32_t weight, int32_t energy)
{
    return weight * energy >> XA_STEREO_WEIGHT_BITS;
}

// Only level 2 has hints (scan.h). Each is kept as its node's `runner_up` until that level is
// ranked. `y` counts on through the pairs.
enum { XA_STEREO_HINTED_LEVEL = XA_STEREO_MAIN_LEVEL - 1 };

XA_INLINE int16_t* xa_stereo_hint(const xa_stereo_job* job, const xa_stereo_pyramid* pyramid,
                                  int view, int32_t x, int32_t y)
{
    const int32_t width = job->levels[XA_STEREO_HINTED_LEVEL].width;
    return &pyramid->rankings[view][XA_STEREO_HINTED_LEVEL][y * width + x].runner_up;
}

// Fills `pool` with the labels that a node chooses its candidates from: its parent's winner, the
// runner-up or the hint, that winner ± 1, and the winners of the parent's four neighbours
// (`beside`). All but the first can bring back a label that the parent had dropped. Labels may
// repeat.
XA_INLINE void xa_stereo_pool(xa_stereo_ranking parent, const int32_t beside[XA_STEREO_SIDES],
                              int32_t labels, int32_t pool[XA_STEREO_SLOTS])
{
    pool[0] = parent.winner;
    pool[1] = parent.runner_up;
    pool[2] = xa_max(parent.winner - 1, 0);
    pool[3] = xa_min(parent.winner + 1, labels - 1);
    XA_UNROLL
    for (int side = 0; side < XA_STEREO_SIDES; side++)
        pool[4 + side] = beside[side];
}

XA_INLINE bool xa_stereo_is_repeat(const int32_t pool[XA_STEREO_SLOTS], int slot)
{
    bool repeats = false;
    XA_UNROLL
    for (int earlier = 0; earlier < XA_STEREO_SLOTS; earlier++)
        repeats |= earlier < slot && pool[earlier] == pool[slot];
    return repeats;
}

// Whether the neighbour on `side` of node (x, y) has a different parent from that node.
XA_INLINE bool xa_stereo_leaves_parent(int side, int32_t x, int32_t y)
{
    return (side & 1) == ((side < XA_STEREO_NORTH ? x : y) & 1);
}

// Messages are not carried down the levels. The first one from a neighbour is what it would send if
// it were sure of `winner`, its own parent's winner: w_pq V(winner, label).
XA_INLINE int32_t xa_stereo_first_message(const xa_stereo_level* level, int32_t weight,
                                          int32_t winner, int32_t label)
{
    return xa_stereo_weigh(weight, xa_stereo_jump_cost(level, winner, label));
}

XA_INLINE void xa_stereo_order_pair(int32_t* low, int32_t* high)
{
    const int32_t least = xa_min(*low, *high);
    *high = xa_max(*low, *high);
    *low = least;
}

// Sorts 8 keys, least first, by Batcher's network of 19 comparisons.
XA_INLINE void xa_stereo_sort(int32_t keys[XA_STEREO_SLOTS])
{
    const int pairs[19][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6},
                              {5, 7}, {1, 2}, {5, 6}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
                              {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
    XA_UNROLL
    for (int i = 0; i < 19; i++)
        xa_stereo_order_pair(&keys[pairs[i][0]], &keys[pairs[i][1]]);
}

// Updates the least and the second least key so far with `key`. Both start at INT32_MAX.
XA_INLINE void xa_stereo_admit(int32_t* first, int32_t* second, int32_t key)
{
    *second = xa_min(*second, xa_max(*first, key));
    *first = xa_min(*first, key);
}

// A node's ranking, from its two least keys. If the second is void, the winner stands in for it.
XA_INLINE xa_stereo_ranking xa_stereo_rank(int32_t first, int32_t second)
{
    const bool has_second = xa_stereo_key_energy(second) < XA_STEREO_VOID_COST;
    const xa_stereo_ranking ranking = {(int16_t)xa_stereo_key_label(first),
                                       (int16_t)xa_stereo_key_label(has_second ? second : first)};
    return ranking;
}

#endif
