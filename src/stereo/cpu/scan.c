// The top level's search of every label.
#include "stereo/cpu/blocks.h"

// The data cost of every label for the block at column `left` of level `index`. Where `index` is a
// constant, the compiler unrolls the loops over the block.
XA_INLINE void cost_labels(const xa_stereo_pass* pass, int index, xa_stereo_blocks row,
                           int32_t left, int32_t* restrict costs)
{
    const xa_stereo_job* job = pass->matcher->job;
    const xa_stereo_level level = job->levels[index];
    const int32_t side = 1 << index, labels = job->options.disparities;
    const int32_t first = xa_stereo_match(job, pass->view, left, 0);
    const int32_t step = xa_stereo_match(job, pass->view, left, 1) - first;
    const int32_t last_inside = xa_stereo_last_start(job, side);
    const int32_t begin = xa_clamp(step > 0 ? -first : first - last_inside, 0, labels);
    const int32_t end = xa_clamp((step > 0 ? last_inside - first : first) + 1, begin, labels);
    for (int32_t label = begin; label < end; label++)
        costs[label] = xa_block_difference(row.own + left, row.other + (first + step * label), side,
                                           xa_stereo_sampled_rows(index), row.row_step);
    for (int32_t label = begin; label < end; label++)
        costs[label] = xa_stereo_data_cost(&level, costs[label]);
    for (int32_t label = 0; label < begin; label++)
        costs[label] = level.outside_cost;
    for (int32_t label = end; label < labels; label++)
        costs[label] = level.outside_cost;
}

// Stores the best labels by xa_stereo_scan_order as the node's candidates, and voids its other
// slots. `costs` is indexed by label, and needs a spare element at either end.
XA_INLINE void keep_cheapest(const xa_stereo_options* options, const xa_stereo_level* level,
                             int32_t* costs, xa_stereo_half_row node)
{
    const int32_t labels = options->disparities;
    const bool local_minima = options->local_minima;
    uint32_t keys[XA_STEREO_MAX_LABELS];
    costs[-1] = costs[labels] = XA_STEREO_VOID_COST;
    for (int32_t i = 0; i < labels; i++)
        keys[i] = (uint32_t)xa_stereo_key(
            xa_stereo_scan_order(local_minima, costs[i - 1], costs[i], costs[i + 1]), i);

    int slot = 0;
    for (uint32_t floor = 0; slot < xa_min(level->candidates, labels); slot++) {
        uint32_t least = UINT32_MAX; // keys below the floor wrap round to the largest numbers
        for (int32_t i = 0; i < labels; i++)
            least = keys[i] - floor < least ? keys[i] - floor : least;
        const int32_t label = xa_stereo_key_label((int32_t)(floor + least));
        node.labels[slot * node.pitch] = (int16_t)label;
        node.costs[slot * node.pitch] = (int16_t)costs[label];
        floor += least + 1;
    }
    for (; slot < xa_stereo_slots(level); slot++)
        node.costs[slot * node.pitch] = XA_STEREO_VOID_COST;
}

XA_VECTORISED(void, xa_cpu_stereo_scan, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    enum { USUAL_TOP = 3 };
    const xa_stereo_job* job = pass->matcher->job;
    const xa_stereo_level* level = &job->levels[pass->level];
    const xa_stereo_blocks row = xa_stereo_blocks_of(pass, y);
    int32_t costs[1 + XA_STEREO_MAX_LABELS + 1] = {0};
    xa_cpu_stereo_prepare(pass, y);
    for (int32_t x = 0; x < level->width; x++) {
        const int32_t left = xa_stereo_block_start(job, x, 1 << pass->level);
        if (pass->level == USUAL_TOP)
            cost_labels(pass, USUAL_TOP, row, left, costs + 1);
        else
            cost_labels(pass, pass->level, row, left, costs + 1);
        keep_cheapest(&job->options, level, costs + 1, xa_stereo_nodes(pass, y, x & 1, x / 2));
    }
}
