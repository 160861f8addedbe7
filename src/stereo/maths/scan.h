// How a scanned level chooses a node's candidates from all the labels.
//
// Slant. The ground comes nearer from row to row: for a car's cameras, by a third of a label. So
// from the main level up, a block's four sampled rows, its *strips*, may also be matched under a
// *shear*, which moves the upper ones to smaller labels and the lower ones to larger. D_p is that
// of the best shear.
//
// Order. A block alone often has many equally good matches, and the right one must be among its few
// candidates. So the labels are ordered with help from the blocks beside it, whose disparity is the
// same on upright things and on the ground alike, and from its parent, if it has one.
//
// Hints. A thin object is outvoted in every block of the main level, and its label would be lost.
// So that scan also finds the best label of each quarter of a block, without shear, as a *hint* for
// the child there.
//
// The fast back ends number a block's matches from left to right, and call them *places*. In the
// left view that runs against the labels, which turns every shear round unless the strips are taken
// from the bottom up.
#ifndef XA_STEREO_MATHS_SCAN_H
#define XA_STEREO_MATHS_SCAN_H

#include "stereo/maths/energy.h"

enum {
    XA_STEREO_STRIPS = XA_STEREO_MAX_SAMPLED_ROWS,
    XA_STEREO_MAX_SHEAR = 3,        // in labels, at the outer strips: one a row on the main level
    XA_STEREO_NOT_MINIMUM = 1 << 15 // more than any score
};

// The label at a place. The same rule gives the place of a label.
XA_INLINE int32_t xa_stereo_label_at(const xa_stereo_job* job, int view, int32_t place)
{
    return view == XA_STEREO_LEFT ? job->options.disparities - 1 - place : place;
}

// Which of `count` strips or halves of a block, from the top, comes `index`-th with places.
XA_INLINE int xa_stereo_from_top(int view, int count, int index)
{
    return view == XA_STEREO_LEFT ? count - 1 - index : index;
}

// A quarter's hint is the label of its least key.
XA_INLINE int32_t xa_stereo_hint_key(int32_t difference, int32_t label, bool is_inside)
{
    return xa_stereo_key(is_inside ? difference : XA_STEREO_NOT_MINIMUM, label);
}

// The largest shear of a block of `level` that matches at column `match`, inside the image.
XA_INLINE int32_t xa_stereo_room_to_shear(const xa_stereo_job* job, int level, int32_t match)
{
    const int32_t room = xa_min(match, xa_stereo_last_start(job, 1 << level) - match);
    return level >= XA_STEREO_MAIN_LEVEL ? room : 0;
}

// A block's difference under the best shear up to `room`. Each pointer is to a strip's difference
// at the block's label, among those at the labels round it. A shear of k moves the outer strips by
// ∓k, and the inner ones by a third of that.
XA_INLINE int32_t xa_stereo_best_shear(const int32_t* top, const int32_t* upper,
                                       const int32_t* lower, const int32_t* bottom, int32_t room)
{
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a block has all strips
    int32_t best = top[0] + upper[0] + lower[0] + bottom[0];
    XA_UNROLL
    for (int outer = 1; outer <= XA_STEREO_MAX_SHEAR; outer++) {
        const int inner = (outer + 1) / 3;
        const int32_t sheared = top[-outer] + upper[-inner] + lower[inner] + bottom[outer];
        best = xa_min(best, outer <= room ? sheared : INT32_MAX);
    }
    return best;
}

// What a node's order depends on, besides data costs.
typedef struct xa_stereo_advice {
    int32_t west_weight, east_weight; // w_pq
    int32_t parent_winner;
    int32_t max_jump; // the level's, or 0 without a parent
} xa_stereo_advice;

// A label's score: D_p, half the weighted data costs beside it, and V from the parent's winner.
XA_INLINE int32_t xa_stereo_score(const xa_stereo_level* level, xa_stereo_advice advice,
                                  int32_t label, int32_t west, int32_t cost, int32_t east)
{
    const int32_t beside = advice.west_weight * west + advice.east_weight * east;
    return cost + (beside >> (XA_STEREO_WEIGHT_BITS + 1)) +
           xa_min(level->jump * xa_abs(label - advice.parent_winner), advice.max_jump);
}

XA_INLINE xa_stereo_advice xa_stereo_advise(const xa_stereo_job* job,
                                            const xa_stereo_pyramid* pyramid, int view, int index,
                                            xa_voxel node, int32_t west_weight, int32_t east_weight)
{
    const xa_stereo_level* level = &job->levels[index];
    xa_stereo_advice advice = {west_weight, east_weight, 0, 0};
    if (index < job->top) {
        const int32_t row = (node.item * level->height + node.y) >> 1;
        advice.parent_winner =
            pyramid->rankings[view][index + 1][row * (level->width >> 1) + (node.x >> 1)].winner;
        advice.max_jump = level->max_jump;
    }
    return advice;
}

// The energy by which labels are ordered, from the scores of a label and of those before and after
// it. If local minima are preferred, any other label sorts after them all. Past the ends of the
// range, pass XA_STEREO_NOT_MINIMUM.
XA_INLINE int32_t xa_stereo_scan_order(bool local_minima, int32_t before, int32_t score,
                                       int32_t after)
{
    return local_minima && score > xa_min(before, after) ? score + XA_STEREO_NOT_MINIMUM : score;
}

#endif
