// Starts a level that is not scanned: each node chooses its candidates from its parent's pool of
// labels (xa_stereo_pool), and gets their data costs and first messages.
#include "stereo/cpu/stages.h"

#include <string.h>

enum { LANES = XA_STEREO_LANES, POOL = XA_STEREO_SLOTS };

// The pools of a vector of nodes.
typedef struct pools {
    int32_t labels[POOL][LANES];
    int32_t repeats[POOL][LANES];
    int32_t beside[XA_STEREO_SIDES][LANES];
    int32_t winners[LANES];
} pools;

// For the nodes at x = 2 · (`first` + lane) + `parity` of row y.
XA_INLINE void gather_pools(const xa_stereo_pass* pass, int32_t first, int32_t y, int parity,
                            pools* restrict p)
{
    const xa_stereo_job* job = pass->matcher->job;
    const xa_stereo_level* above = &job->levels[pass->level + 1];
    const xa_stereo_ranking* rankings =
        pass->matcher->pyramid.rankings[pass->view][pass->level + 1];
    xa_stereo_ranking near[3][LANES + 2];
    for (int j = 0; j < 3; j++)
        if (first > 0 && first + LANES < above->width)
            memcpy(near[j], rankings + xa_stereo_nearest(above, first - 1, y / 2 + j - 1),
                   sizeof near[j]);
        else
            for (int i = 0; i < LANES + 2; i++)
                near[j][i] = rankings[xa_stereo_nearest(above, first + i - 1, y / 2 + j - 1)];
    if (pass->level == XA_STEREO_HINTED_LEVEL)
        for (int lane = 0; lane < xa_min(LANES, above->width - first); lane++)
            near[1][lane + 1].runner_up = *xa_stereo_hint(job, &pass->matcher->pyramid, pass->view,
                                                          2 * (first + lane) + parity, y);
    const int32_t labels = job->options.disparities;
    XA_STEREO_EACH_LANE(lane)
    {
        const xa_stereo_ranking parent = {near[1][lane + 1].winner, near[1][lane + 1].runner_up};
        int32_t beside[XA_STEREO_SIDES], pool[POOL];
        XA_UNROLL
        for (int side = 0; side < XA_STEREO_SIDES; side++)
            p->beside[side][lane] = beside[side] =
                near[1 + xa_stereo_step_y(side)][lane + 1 + xa_stereo_step_x(side)].winner;
        xa_stereo_pool(parent, beside, labels, pool);
        p->winners[lane] = parent.winner;
        XA_UNROLL
        for (int slot = 0; slot < POOL; slot++) {
            p->labels[slot][lane] = pool[slot];
            p->repeats[slot][lane] = xa_stereo_is_repeat(pool, slot);
        }
    }
}

// The data costs of the pools' labels for the children at x = 2 · (`first` + lane) + `parity` of
// level `index`. A repeated label is matched too and voided afterwards, which is faster than a
// branch.
XA_INLINE void cost_pools(const xa_stereo_pass* pass, int index, xa_stereo_blocks row,
                          const pools* p, int32_t first, int parity,
                          int32_t (*restrict costs)[LANES])
{
    const xa_stereo_job* job = pass->matcher->job;
    const xa_stereo_level level = job->levels[index];
    const int32_t side = 1 << index, count = xa_min(LANES, level.width / 2 - first);
    const int32_t last_inside = xa_stereo_last_start(job, side);
    const int32_t origin = xa_stereo_match(job, pass->view, 0, 0);
    const int32_t step = xa_stereo_match(job, pass->view, 0, 1) - origin;
    int32_t starts[LANES];
    XA_STEREO_EACH_LANE(lane)
    starts[lane] = xa_stereo_block_start(job, 2 * (first + lane) + parity, side);
    int32_t matches[POOL][LANES], inside[POOL][LANES];
    for (int slot = 0; slot < POOL; slot++)
        XA_STEREO_EACH_LANE(lane)
        {
            matches[slot][lane] = origin + starts[lane] + step * p->labels[slot][lane];
            inside[slot][lane] = xa_clamp(matches[slot][lane], 0, last_inside);
        }
    for (int lane = 0; lane < count; lane++)
        XA_UNROLL
    for (int slot = 0; slot < POOL; slot++)
        costs[slot][lane] =
            xa_block_difference(row.own + starts[lane], row.other + inside[slot][lane], side,
                                xa_stereo_sampled_rows(index), row.row_step);
    for (int slot = 0; slot < POOL; slot++)
        XA_STEREO_EACH_LANE(lane)
        {
            const int32_t matched = xa_stereo_data_cost(&level, costs[slot][lane]);
            const int32_t cost =
                matches[slot][lane] == inside[slot][lane] ? matched : level.outside_cost;
            costs[slot][lane] = p->repeats[slot][lane] ? XA_STEREO_VOID_COST : cost;
        }
}

// What the first messages of a vector of nodes depend on.
typedef struct surroundings {
    int16_t weights[XA_STEREO_SIDES][LANES], winners[XA_STEREO_SIDES][LANES];
} surroundings;

XA_INLINE int16_t first_message(const xa_stereo_level* level, const surroundings* around, int side,
                                int lane, int16_t label)
{
    const int16_t jump = xa_stereo_abs16(around->winners[side][lane] - label) * level->jump;
    return xa_stereo_weigh16(around->weights[side][lane], xa_stereo_min16(jump, level->max_jump));
}

// `keys` comes in holding the pools' data costs. Adds the first messages, makes keys of those
// beliefs, and sorts each lane's keys, least first.
XA_INLINE void sort_pools(const xa_stereo_level* level, const surroundings* around, const pools* p,
                          int32_t (*restrict keys)[LANES])
{
    for (int slot = 0; slot < POOL; slot++)
        XA_STEREO_EACH_LANE(lane)
        {
            int16_t messages = 0;
            XA_UNROLL
            for (int side = 0; side < XA_STEREO_SIDES; side++)
                messages +=
                    first_message(level, around, side, lane, (int16_t)p->labels[slot][lane]);
            keys[slot][lane] = xa_stereo_key(keys[slot][lane] + messages, p->labels[slot][lane]);
        }
    XA_STEREO_EACH_LANE(lane)
    {
        int32_t own[POOL];
        XA_UNROLL
        for (int slot = 0; slot < POOL; slot++)
            own[slot] = keys[slot][lane];
        xa_stereo_sort(own);
        XA_UNROLL
        for (int slot = 0; slot < POOL; slot++)
            keys[slot][lane] = own[slot];
    }
}

// Stores one slot of a vector of nodes. A key holds a belief, so taking the first messages off it
// again gives the data cost.
XA_INLINE void store_slot(const xa_stereo_level* level, const surroundings* around,
                          const int32_t* keys, int slot, xa_stereo_half_row nodes)
{
    int16_t labels[LANES], costs[LANES];
    uint8_t messages[XA_STEREO_SIDES][LANES];
    XA_STEREO_EACH_LANE(lane)
    {
        labels[lane] = (int16_t)xa_stereo_key_label(keys[lane]);
        int16_t cost = (int16_t)xa_stereo_key_energy(keys[lane]);
        XA_UNROLL
        for (int side = 0; side < XA_STEREO_SIDES; side++) {
            const int16_t message = first_message(level, around, side, lane, labels[lane]);
            messages[side][lane] = (uint8_t)message;
            cost -= message;
        }
        costs[lane] = cost;
    }
    if (slot >= level->candidates)
        XA_STEREO_EACH_LANE(lane) costs[lane] = XA_STEREO_VOID_COST;
    memcpy(nodes.labels + slot * nodes.pitch, labels, sizeof labels);
    memcpy(nodes.costs + slot * nodes.pitch, costs, sizeof costs);
    for (int side = 0; side < XA_STEREO_SIDES; side++)
        memcpy(nodes.messages + (side * xa_stereo_slots(level) + slot) * nodes.pitch,
               messages[side], LANES);
}

XA_INLINE void inherit(const xa_stereo_pass* pass, const pools* p, int32_t first, int32_t y,
                       int parity)
{
    const xa_stereo_level level = pass->matcher->job->levels[pass->level];
    const xa_stereo_half_row nodes = xa_stereo_nodes(pass, y, parity, first);
    surroundings around;
    for (int side = 0; side < XA_STEREO_SIDES; side++) {
        const int32_t* winners =
            xa_stereo_leaves_parent(side, parity, y) ? p->beside[side] : p->winners;
        XA_STEREO_EACH_LANE(lane)
        {
            around.weights[side][lane] = nodes.weights[side * nodes.pitch + lane];
            around.winners[side][lane] = (int16_t)winners[lane];
        }
    }
    int32_t keys[POOL][LANES] = {0};
    const xa_stereo_blocks row = xa_stereo_blocks_of(pass->matcher->job, &pass->matcher->pyramid,
                                                     pass->view, pass->level, y);
    if (pass->level == 1)
        cost_pools(pass, 1, row, p, first, parity, keys);
    else
        cost_pools(pass, 2, row, p, first, parity, keys);
    sort_pools(&level, &around, p, keys);
    for (int slot = 0; slot < xa_stereo_slots(&level); slot++)
        store_slot(&level, &around, keys[slot], slot, nodes);
}

XA_VECTORISED(void, xa_cpu_stereo_inherit, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    xa_cpu_stereo_prepare(pass, y);
    for (int32_t first = 0; first < pass->matcher->job->levels[pass->level].width / 2;
         first += LANES) {
        pools p;
        for (int parity = 0; parity < 2; parity++) {
            if (parity == 0 || pass->level == XA_STEREO_HINTED_LEVEL) // or siblings share a pool
                gather_pools(pass, first, y, parity, &p);
            inherit(pass, &p, first, y, parity);
        }
    }
}
