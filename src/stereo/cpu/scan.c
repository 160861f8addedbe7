// A scanned level's search of every label, as stereo/maths/scan.h defines.
#include "stereo/cpu/stages.h"

#include "stereo/maths/scan.h"

enum { SPARE = XA_STEREO_MAX_SHEAR, MAX_LABELS = XA_STEREO_MAX_LABELS };

// A node's differences in each strip, by place, with spare elements for shears past either end.
typedef struct strips {
    int32_t of[XA_STEREO_STRIPS][SPARE + MAX_LABELS + SPARE];
} strips;

// Where a node's block starts, and where it matches at place 0.
typedef struct block {
    int32_t side, left, first_match;
} block;

XA_INLINE block block_of(const xa_stereo_job* job, int view, int index, int32_t x)
{
    const int32_t left = xa_stereo_block_start(job, x, 1 << index);
    return (block){1 << index, left,
                   xa_stereo_match(job, view, left, xa_stereo_label_at(job, view, 0))};
}

// Compares the block's first `width` columns at the places inside the image. Strips that the block
// lacks stay as they are.
XA_INLINE void compare(const xa_stereo_job* job, int view, xa_stereo_blocks row, block b,
                       int32_t width, strips* restrict s)
{
    const int32_t begin = xa_max(-b.first_match, -SPARE);
    const int32_t end = xa_min(xa_stereo_last_start(job, b.side) - b.first_match + 1,
                               job->options.disparities + SPARE);
    for (int strip = 0; begin < end && strip < xa_min(b.side, XA_STEREO_STRIPS); strip++)
        xa_sliding_differences(
            &row.own[strip * row.row_step + b.left],
            &row.other[strip * row.row_step + b.first_match + begin], width, end - begin,
            &s->of[xa_stereo_from_top(view, XA_STEREO_STRIPS, strip)][SPARE + begin]);
}

// The hints of the children of node (x, y), from the differences of its strips and of their left
// halves.
XA_INLINE void give_hints(const xa_stereo_pass* pass, const xa_stereo_job* job, block b, int32_t x,
                          int32_t y, const strips* wholes, const strips* lefts)
{
    const int view = pass->view;
    for (int half = 0; half < 2; half++) {
        int32_t left_key = INT32_MAX, right_key = INT32_MAX;
        for (int32_t place = 0, at = SPARE; place < job->options.disparities; place++, at++) {
            const int32_t label = xa_stereo_label_at(job, view, place);
            const bool is_inside = xa_stereo_spans(job, b.first_match + place, b.side);
            const int32_t left = lefts->of[2 * half][at] + lefts->of[2 * half + 1][at];
            const int32_t whole = wholes->of[2 * half][at] + wholes->of[2 * half + 1][at];
            left_key = xa_min(left_key, xa_stereo_hint_key(left, label, is_inside));
            right_key = xa_min(right_key, xa_stereo_hint_key(whole - left, label, is_inside));
        }
        const int32_t row = 2 * y + xa_stereo_from_top(view, 2, half);
        const xa_stereo_pyramid* pyramid = &pass->matcher->pyramid;
        *xa_stereo_hint(job, pyramid, view, 2 * x, row) = (int16_t)xa_stereo_key_label(left_key);
        *xa_stereo_hint(job, pyramid, view, 2 * x + 1, row) =
            (int16_t)xa_stereo_key_label(right_key);
    }
}

// The data cost of every place for node (x, y) of level `index`. Where `index` is a constant, the
// compiler unrolls the loops over the block.
XA_INLINE void find_costs(const xa_stereo_pass* pass, int index, int32_t x, int32_t y,
                          strips* restrict wholes, strips* restrict lefts, int32_t* restrict costs)
{
    const xa_stereo_job job = *pass->matcher->job;
    const xa_stereo_level level = job.levels[index];
    const xa_stereo_blocks row =
        xa_stereo_blocks_of(&job, &pass->matcher->pyramid, pass->view, index, y);
    const block b = block_of(&job, pass->view, index, x);
    compare(&job, pass->view, row, b, b.side, wholes);
    for (int32_t place = 0, at = SPARE; place < job.options.disparities; place++, at++) {
        const int32_t match = b.first_match + place;
        const int32_t cost = xa_stereo_data_cost(
            &level,
            xa_stereo_best_shear(&wholes->of[0][at], &wholes->of[1][at], &wholes->of[2][at],
                                 &wholes->of[3][at], xa_stereo_room_to_shear(&job, index, match)));
        costs[place] = xa_stereo_spans(&job, match, b.side) ? cost : level.outside_cost;
    }
    if (index == XA_STEREO_MAIN_LEVEL) {
        compare(&job, pass->view, row, b, b.side / 2, lefts);
        give_hints(pass, &job, b, x, y, wholes, lefts);
    }
}

// Stores the best labels by xa_stereo_scan_order as the candidates of node (x, y), and voids its
// other slots.
XA_INLINE void choose(const xa_stereo_pass* pass, int32_t x, int32_t y, const int32_t* west,
                      const int32_t* costs, const int32_t* east)
{
    const xa_stereo_job* job = pass->matcher->job;
    const xa_stereo_level level = job->levels[pass->level];
    const int view = pass->view;
    const int32_t labels = job->options.disparities;
    const bool local_minima = job->options.local_minima;
    const xa_stereo_half_row node = xa_stereo_nodes(pass, y, x & 1, x / 2);
    const xa_stereo_advice advice = xa_stereo_advise(
        job, &pass->matcher->pyramid, pass->view, pass->level, (xa_voxel){.x = x, .y = y},
        node.weights[XA_STEREO_WEST * node.pitch], node.weights[XA_STEREO_EAST * node.pitch]);
    int32_t scores[1 + MAX_LABELS + 1];
    uint32_t keys[MAX_LABELS];
    scores[0] = scores[1 + labels] = XA_STEREO_NOT_MINIMUM;
    for (int32_t i = 0; i < labels; i++)
        scores[1 + i] = xa_stereo_score(&level, advice, xa_stereo_label_at(job, view, i), west[i],
                                        costs[i], east[i]);
    for (int32_t i = 0; i < labels; i++)
        keys[i] = (uint32_t)xa_stereo_key(
            xa_stereo_scan_order(local_minima, scores[i], scores[i + 1], scores[i + 2]),
            xa_stereo_label_at(job, view, i));

    int slot = 0;
    for (uint32_t floor = 0; slot < xa_min(level.candidates, labels); slot++) {
        uint32_t least = UINT32_MAX; // keys below the floor wrap round to the largest numbers
        for (int32_t i = 0; i < labels; i++)
            least = keys[i] - floor < least ? keys[i] - floor : least;
        const int32_t label = xa_stereo_key_label((int32_t)(floor + least));
        node.labels[slot * node.pitch] = (int16_t)label;
        node.costs[slot * node.pitch] = (int16_t)costs[xa_stereo_label_at(job, view, label)];
        floor += least + 1;
    }
    for (; slot < xa_stereo_slots(&level); slot++)
        node.costs[slot * node.pitch] = XA_STEREO_VOID_COST;
}

XA_VECTORISED(void, xa_cpu_stereo_scan, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    const int32_t width = pass->matcher->job->levels[pass->level].width;
    strips wholes = {0}, lefts = {0};
    int32_t costs[3][MAX_LABELS] = {0}; // of node x in row x % 3
    xa_cpu_stereo_prepare(pass, y);
    for (int32_t x = 0; x <= width; x++) {
        if (x < width && pass->level == XA_STEREO_MAIN_LEVEL)
            find_costs(pass, XA_STEREO_MAIN_LEVEL, x, y, &wholes, &lefts, costs[x % 3]);
        else if (x < width)
            find_costs(pass, pass->level, x, y, &wholes, &lefts, costs[x % 3]);
        if (x > 0)
            choose(pass, x - 1, y, costs[(x + 1) % 3], costs[(x + 2) % 3], costs[x % 3]);
    }
}
