// Starts a level below the top: each node chooses its candidates from its parent's pool of labels
// (xa_stereo_pool), and gets their data costs and first messages. A thread takes one node.
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

constexpr int pool_size = XA_STEREO_SLOTS;

// The data cost of each label in the pool, or the void cost for a repeat. `Size` is the number of
// sampled rows, and the node's descriptors are read `Size` columns at a time.
template <int Size>
__device__ void find_costs(const Matcher& matcher, int view, int index, int x, int y,
                           const int (&pool)[pool_size], int (&costs)[pool_size])
{
    const xa_stereo_job& job = matcher.job;
    const int side = Size == 2 ? 2 : 1 << index, left = xa_stereo_block_start(&job, x, side),
              width = job.levels[0].width;
    const int first_row = xa_stereo_sampled_row(index, y, 0) * width,
              row_step = side / Size * width;
    int sums[pool_size] = {};
    for (int column = 0; column < side; column += Size) {
        const uint32_t* square = matcher.pyramid.descriptors[view] + (first_row + left + column);
        uint32_t own[Size][Size];
#pragma unroll
        for (int j = 0; j < Size; j++)
#pragma unroll
            for (int i = 0; i < Size; i++)
                own[j][i] = square[j * row_step + i];
#pragma unroll
        for (int slot = 0; slot < pool_size; slot++) {
            const int match = xa_stereo_match(&job, view, left, pool[slot]);
            if (xa_stereo_is_repeat(pool, slot) || !xa_stereo_spans(&job, match, side))
                continue;
            const uint32_t* other =
                matcher.pyramid.descriptors[!view] + (first_row + match + column);
#pragma unroll
            for (int j = 0; j < Size; j++)
#pragma unroll
                for (int i = 0; i < Size; i++)
                    sums[slot] =
                        xa_stereo_add_difference(sums[slot], own[j][i], other[j * row_step + i]);
        }
    }
    const xa_stereo_level& level = job.levels[index];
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

template <int Size, int Slots>
__global__ void __launch_bounds__(block_threads)
    inherit_candidates(const __grid_constant__ Matcher matcher, Pass pass, Nodes<Slots> nodes)
{
    await_previous_kernel();
    const xa_stereo_level level = matcher.job.levels[pass.level];
    const xa_stereo_level& above = matcher.job.levels[pass.level + 1];
    const int view = pass.first_view + static_cast<int>(blockIdx.z);
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&level, x, y))
        return;

    const xa_stereo_ranking* rankings = matcher.pyramid.rankings[view][pass.level + 1];
    const xa_stereo_ranking parent = rankings[(y >> 1) * above.width + (x >> 1)];
    Surroundings around;
    int beside[XA_STEREO_SIDES], pool[pool_size], keys[pool_size];
#pragma unroll
    for (int side = 0; side < XA_STEREO_SIDES; side++) {
        beside[side] = rankings[xa_stereo_nearest(&above, (x >> 1) + xa_stereo_step_x(side),
                                                  (y >> 1) + xa_stereo_step_y(side))]
                           .winner;
        around.winners[side] = xa_stereo_leaves_parent(side, x, y) ? beside[side] : parent.winner;
        around.weights[side] =
            edge_weight(level, matcher.pyramid.colours[view][pass.level], x, y, side);
    }
    xa_stereo_pool(parent, beside, matcher.job.options.disparities, pool);
    find_costs<Size>(matcher, view, pass.level, x, y, pool, keys);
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
    const xa_stereo_level& level = matcher.job.levels[pass.level];
    return launch(
        engine, pass.level == 1 ? inherit_candidates<2, Slots> : inherit_candidates<4, Slots>,
        over_cells(level.width, level.height, block_rows, pass.views), matcher, pass, nodes);
}

} // namespace

xa_status inherit(xa_engine* engine, const Matcher& matcher, Pass pass)
{
    return with_nodes(matcher, pass,
                      [&](auto nodes) { return inherit_into(engine, matcher, pass, nodes); });
}

} // namespace xa::stereo
