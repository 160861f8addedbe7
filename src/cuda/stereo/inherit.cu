// Starts a level that is not scanned: each node chooses its candidates from its parent's pool of
// labels (xa_stereo_pool), and gets their data costs and first messages. A thread takes one node.
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

constexpr int pool_size = XA_STEREO_SLOTS;

// The data cost of each label in the pool, or the void cost for a repeat. `y` counts on through the
// pairs.
template <int Level>
__device__ void find_costs(const Matcher& matcher, int view, int x, int y,
                           const int (&pool)[pool_size], int (&costs)[pool_size])
{
    constexpr int side = 1 << Level;
    const xa_stereo_job& job = matcher.job;
    const int left = xa_stereo_block_start(&job, x, side);
    const xa_stereo_blocks row = xa_stereo_blocks_of(&job, &matcher.pyramid, view, Level, y);
    uint32_t own[side][side];
#pragma unroll
    for (int j = 0; j < side; j++)
#pragma unroll
        for (int i = 0; i < side; i++)
            own[j][i] = (row.own + left)[j * row.row_step + i];
    int sums[pool_size] = {};
#pragma unroll
    for (int slot = 0; slot < pool_size; slot++) {
        const int match = xa_stereo_match(&job, view, left, pool[slot]);
        if (xa_stereo_is_repeat(pool, slot) || !xa_stereo_spans(&job, match, side))
            continue;
#pragma unroll
        for (int j = 0; j < side; j++)
#pragma unroll
            for (int i = 0; i < side; i++)
                sums[slot] = xa_stereo_add_difference(sums[slot], own[j][i],
                                                      (row.other + match)[j * row.row_step + i]);
    }
    const xa_stereo_level& level = job.levels[Level];
#pragma unroll
    for (int slot = 0; slot < pool_size; slot++) {
        const bool inside =
            xa_stereo_spans(&job, xa_stereo_match(&job, view, left, pool[slot]), side);
        const int cost = inside ? xa_stereo_data_cost(&level, sums[slot]) : level.outside_cost;
        costs[slot] = xa_stereo_is_repeat(pool, slot) ? XA_STEREO_VOID_COST : cost;
    }
}

// What a node's first messages depend on.
struct Surroundings {
    int weights[XA_STEREO_SIDES], winners[XA_STEREO_SIDES];

    __device__ int message(const xa_stereo_level& level, int side, int label) const
    {
        return xa_stereo_first_message(&level, weights[side], winners[side], label);
    }

    __device__ int all_messages(const xa_stereo_level& level, int label) const
    {
        return message(level, 0, label) + message(level, 1, label) + message(level, 2, label) +
               message(level, 3, label);
    }
};

// Stores a node from its sorted keys. A key holds a belief, so taking the first messages off it
// again gives the data cost.
template <int Slots>
__device__ void store(const Nodes<Slots>& nodes, const xa_stereo_level& level, int node,
                      const Surroundings& around, const int (&keys)[pool_size])
{
    typename Nodes<Slots>::Numbers labels = {}, costs = {};
    typename Nodes<Slots>::Message messages[XA_STEREO_SIDES] = {};
    typename Nodes<Slots>::Weights weights = {};
#pragma unroll
    for (int slot = 0; slot < Slots; slot++) {
        const int label = xa_stereo_key_label(keys[slot]);
        const int cost = xa_stereo_key_energy(keys[slot]) - around.all_messages(level, label);
        labels.set(slot, label);
        costs.set(slot, slot < level.candidates ? cost : XA_STEREO_VOID_COST);
#pragma unroll
        for (int side = 0; side < XA_STEREO_SIDES; side++)
            messages[side].set(slot, around.message(level, side, label));
    }
#pragma unroll
    for (int side = 0; side < XA_STEREO_SIDES; side++) {
        weights.set(side, around.weights[side]);
        nodes.messages[side][node] = messages[side];
    }
    nodes.labels[node] = labels;
    nodes.costs[node] = costs;
    nodes.weights[node] = weights;
}

template <int Level, int Slots>
__global__ void __launch_bounds__(block_threads)
    inherit_candidates(const __grid_constant__ Matcher matcher, Pass pass, Nodes<Slots> nodes)
{
    await_previous_kernel();
    const xa_stereo_level level = matcher.job.levels[Level];
    const xa_stereo_level& above = matcher.job.levels[Level + 1];
    const Layer layer = pass.layer();
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&level, x, y))
        return;

    const xa_stereo_ranking* rankings = matcher.rankings(layer, Level + 1);
    const int row = layer.item * level.height + y;
    xa_stereo_ranking parent = rankings[(y >> 1) * above.width + (x >> 1)];
    if (Level == XA_STEREO_HINTED_LEVEL)
        parent.runner_up = *xa_stereo_hint(&matcher.job, &matcher.pyramid, layer.view, x, row);
    Surroundings around;
    int beside[XA_STEREO_SIDES], pool[pool_size], keys[pool_size];
#pragma unroll
    for (int side = 0; side < XA_STEREO_SIDES; side++) {
        beside[side] = rankings[xa_stereo_nearest(&above, (x >> 1) + xa_stereo_step_x(side),
                                                  (y >> 1) + xa_stereo_step_y(side))]
                           .winner;
        around.winners[side] = xa_stereo_leaves_parent(side, x, y) ? beside[side] : parent.winner;
        around.weights[side] =
            xa_stereo_weight_towards(&level, matcher.colours(layer, Level), x, y, side);
    }
    xa_stereo_pool(parent, beside, matcher.job.options.disparities, pool);
    find_costs<Level>(matcher, layer.view, x, row, pool, keys);
#pragma unroll
    for (int slot = 0; slot < pool_size; slot++)
        keys[slot] = xa_stereo_key(keys[slot] + around.all_messages(level, pool[slot]), pool[slot]);
    xa_stereo_sort(keys);
    store(nodes, level, node_index(level, x, y), around, keys);
}

template <int Slots>
xa_status inherit_into(xa_engine* engine, const Matcher& matcher, Pass pass,
                       const Nodes<Slots>& nodes)
{
    return launch(engine,
                  pass.level == 1 ? inherit_candidates<1, Slots> : inherit_candidates<2, Slots>,
                  over_nodes(matcher.job, pass), matcher, pass, nodes);
}

} // namespace

xa_status inherit(xa_engine* engine, const Matcher& matcher, Pass pass)
{
    return with_nodes(matcher, pass,
                      [&](auto nodes) { return inherit_into(engine, matcher, pass, nodes); });
}

} // namespace xa::stereo
