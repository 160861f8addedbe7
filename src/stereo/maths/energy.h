// The energy that stereo matching minimises on each level, and the rules of its search. With a_p
// the label of node p, and (p, q) the pairs of 4-neighbours,
//
//     E = Σ_p D_p(a_p) + Σ_(p,q) w_pq V(a_p, a_q),    V(a, b) = min(jump · |a − b|, max_jump)
//
// The data cost D_p is the truncated difference between the descriptors of p's block and of its
// match, over at most four evenly spaced rows. The edge weight w_pq ≤ 1 falls with the contrast
// between p and q, and is 0 towards the outside. In iteration t, the nodes with x + y + t even send
// each neighbour q the message
//
//     m_pq(b) = w_pq · min(max_jump, min_a [h(a) + jump · |a − b|] − min_a h(a))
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

// The image row of the `index`-th sampled row of the nodes in row y of `level`.
XA_INLINE int32_t xa_stereo_sampled_row(int level, int32_t y, int index)
{
    const int32_t spacing = xa_max((1 << level) / XA_STEREO_MAX_SAMPLED_ROWS, 1);
    return (y << level) + index * spacing + spacing / 2;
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

// w_pq in sixteenths, from the contrast between p and q: 16 for equal colours, and at least 2.
XA_INLINE int32_t xa_stereo_edge_weight(int32_t contrast)
{
    return xa_max((1 << XA_STEREO_WEIGHT_BITS) - (3 * contrast >> 4), 2);
}

XA_INLINE int32_t xa_stereo_weigh(int32_t weight, int32_t energy)
{
    return weight * energy >> XA_STEREO_WEIGHT_BITS;
}

// The energy by which the top level's scan orders labels, from the data costs of a label and of
// those before and after it. If local minima are preferred, any other label gains MAX_COST + 1 and
// so sorts after them all. Past the ends of the range, pass the void cost.
XA_INLINE int32_t xa_stereo_scan_order(bool local_minima, int32_t before, int32_t cost,
                                       int32_t after)
{
    return local_minima && cost > xa_min(before, after) ? cost + XA_STEREO_MAX_COST + 1 : cost;
}

// The data cost within a result of xa_stereo_scan_order.
XA_INLINE int32_t xa_stereo_scan_cost(int32_t order)
{
    return order & XA_STEREO_MAX_COST;
}

// Fills `pool` with the labels that a node's children choose their candidates from: its winner, its
// runner-up, its winner ± 1, and the winners of its four neighbours (`beside`). The last six can
// bring back a label that the node itself had dropped. Labels may repeat.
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
