// Belief propagation on one level: a launch for each iteration of messages, then one to rank each
// node's candidates. stereo/maths/energy.h has the formulae.
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/trust.h"

namespace xa::stereo {
namespace {

// |a − b| + c, which is one instruction.
__device__ int add_distance(int a, int b, int c)
{
#ifdef __CUDA_ARCH__
    return static_cast<int>(__sad(a, b, c));
#else
    return xa_abs(a - b) + c;
#endif
}

template <int Slots>
struct Beliefs {
    typename Nodes<Slots>::Numbers labels;
    typename Nodes<Slots>::Message messages[XA_STEREO_SIDES];
    int sums[Slots];

    __device__ Beliefs(const Nodes<Slots>& nodes, int node) : labels(nodes.labels[node])
    {
        const auto costs = nodes.costs[node];
#pragma unroll
        for (int side = 0; side < XA_STEREO_SIDES; side++)
            messages[side] = nodes.messages[side][node];
#pragma unroll
        for (int a = 0; a < Slots; a++)
            sums[a] = costs[a] + messages[0][a] + messages[1][a] + messages[2][a] + messages[3][a];
    }
};

template <int Slots>
__device__ auto message(const xa_stereo_level& level, const Beliefs<Slots>& from, int side,
                        typename Nodes<Slots>::Numbers to, int weight)
{
    int h[Slots], least = INT32_MAX;
#pragma unroll
    for (int a = 0; a < Slots; a++) {
        h[a] = from.sums[a] - from.messages[side][a];
        least = min(least, h[a]);
    }
    typename Nodes<Slots>::Message result = {};
#pragma unroll
    for (int b = 0; b < Slots; b++) {
        int cheapest = least + level.max_jump;
#pragma unroll
        for (int a = 0; a < Slots; a++) {
            const int own = level.jump * from.labels[a], theirs = level.jump * to[b];
            const int rise = xa_stereo_step_y(side) * (theirs - own);
            cheapest = min(cheapest, side < XA_STEREO_NORTH
                                         ? add_distance(own, theirs, h[a])
                                         : h[a] + xa_stereo_rise_cost(rise, level.ground_rebate));
        }
        result.set(b, xa_stereo_weigh(weight, cheapest - least));
    }
    return result;
}

template <int Slots>
__global__ void __launch_bounds__(block_threads)
    send_messages(xa_stereo_level level, Nodes<Slots> nodes, int iteration)
{
    await_previous_kernel();
    const auto [pair, y] = cell_of_thread();
    const int x = 2 * pair + ((y + iteration) & 1);
    if (!xa_stereo_contains(&level, x, y))
        return;
    const int node = node_index(level, x, y);
    const Beliefs<Slots> beliefs(nodes, node);
    const auto weights = nodes.weights[node];
    int neighbours[XA_STEREO_SIDES];
    typename Nodes<Slots>::Numbers their_labels[XA_STEREO_SIDES];
#pragma unroll
    for (int side = 0; side < XA_STEREO_SIDES; side++) {
        neighbours[side] =
            node_index(level, xa_clamp(x + xa_stereo_step_x(side), 0, level.width - 1),
                       xa_clamp(y + xa_stereo_step_y(side), 0, level.height - 1));
        their_labels[side] = nodes.labels[neighbours[side]];
    }
#pragma unroll
    for (int side = 0; side < XA_STEREO_SIDES; side++) {
        const auto sent = message(level, beliefs, side, their_labels[side], weights[side]);
        if (weights[side] != 0)
            nodes.messages[side ^ 1][neighbours[side]] = sent;
    }
}

template <int Slots>
__global__ void __launch_bounds__(block_threads)
    rank_candidates(const __grid_constant__ Matcher matcher, Pass pass, Nodes<Slots> nodes)
{
    await_previous_kernel();
    const xa_stereo_level& level = matcher.job.levels[pass.level];
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&level, x, y))
        return;
    const Beliefs<Slots> beliefs(nodes, node_index(level, x, y));
    int first = INT32_MAX, second = INT32_MAX;
#pragma unroll
    for (int a = 0; a < Slots; a++)
        xa_stereo_admit(&first, &second, xa_stereo_key(beliefs.sums[a], beliefs.labels[a]));
    const Layer layer = pass.layer();
    const int node = matcher.first_node(layer, pass.level) + y * level.width + x;
    matcher.pyramid.rankings[layer.view][pass.level][node] = xa_stereo_rank(first, second);
    if (!xa_stereo_needs_leads(&matcher.job, layer.view, pass.level))
        return;
    int gap = XA_STEREO_VOID_COST;
#pragma unroll
    for (int a = 0; a < Slots; a++)
        gap = min(gap, xa_stereo_gap(first, beliefs.sums[a], beliefs.labels[a]));
    matcher.pyramid.leads[node] = xa_stereo_lead(&level, gap);
}

template <int Slots>
xa_status propagate_in(xa_engine* engine, const Matcher& matcher, Pass pass,
                       const Nodes<Slots>& nodes)
{
    const xa_stereo_level& level = matcher.job.levels[pass.level];
    for (int iteration = 0; iteration < level.iterations; iteration++)
        XA_TRY(launch(engine, send_messages<Slots>, over_nodes(matcher.job, pass, 2), level, nodes,
                      iteration));
    return launch(engine, rank_candidates<Slots>, over_nodes(matcher.job, pass), matcher, pass,
                  nodes);
}

} // namespace

xa_status propagate(xa_engine* engine, const Matcher& matcher, Pass pass)
{
    return with_nodes(matcher, pass,
                      [&](auto nodes) { return propagate_in(engine, matcher, pass, nodes); });
}

} // namespace xa::stereo
