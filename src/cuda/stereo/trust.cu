// The merits and the trusts of the main level's nodes, as stereo/maths/trust.h defines.
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/trust.h"

namespace xa::stereo {
namespace {

__global__ void find_merits(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&job.levels[job.main], x, y))
        return;
    const int node =
        matcher.first_node(left_layer(), job.main) + y * job.levels[job.main].width + x;
    matcher.pyramid.merits[node] = xa_stereo_merit(&job, matcher.row_of(matcher.planes.filled, 0),
                                                   matcher.pyramid.leads[node], x, y);
}

__global__ void find_trusts(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const xa_stereo_level& level = matcher.job.levels[matcher.job.main];
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&level, x, y))
        return;
    const int first = matcher.first_node(left_layer(), matcher.job.main);
    matcher.pyramid.trusts[first + y * level.width + x] =
        xa_stereo_trust(&level, matcher.pyramid.merits + first, x, y);
}

} // namespace

xa_status trust(xa_engine* engine, const Matcher& matcher)
{
    const Grid nodes = over_nodes(matcher.job, {matcher.job.main, XA_STEREO_LEFT, 1});
    XA_TRY(launch(engine, find_merits, nodes, matcher));
    return launch(engine, find_trusts, nodes, matcher);
}

} // namespace xa::stereo
