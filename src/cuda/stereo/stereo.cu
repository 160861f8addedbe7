// Stereo matching on the device: its scratch and the order of its stages.
#include "cuda/runtime/scratch.cuh"
#include "cuda/stereo/stages.cuh"

#include <algorithm>

namespace xa::stereo {
namespace {

// Level 1 solves one view at a time, which halves its nodes, the largest piece of scratch.
int views_per_pass(const xa_stereo_job& job, int level)
{
    return level == 1 ? 1 : job.solved_views;
}

size_t node_bytes(const xa_stereo_job& job, int level)
{
    const size_t each = job.levels[level].candidates <= XA_STEREO_SLOTS / 2
                            ? Nodes<XA_STEREO_SLOTS / 2>::bytes_each
                            : Nodes<XA_STEREO_SLOTS>::bytes_each;
    return each * node_count(job, {level, 0, views_per_pass(job, level)});
}

Matcher lay_out(xa_arena* arena, const xa_stereo_job& job)
{
    size_t most_node_bytes = 0;
    for (int level = 1; level <= job.top; level++)
        most_node_bytes = std::max(most_node_bytes, node_bytes(job, level));
    return {job, XA_TAKE(arena, xa_stereo_window, job.items), xa_stereo_take_pyramid(arena, &job),
            xa_stereo_take_planes(arena, &job, most_node_bytes)};
}

xa_status match(xa_engine* engine, const Matcher& matcher)
{
    const xa_stereo_job& job = matcher.job;
    if (xa_stereo_measures_window(&job))
        XA_TRY(find_windows(engine, matcher));
    XA_TRY(describe(engine, matcher));
    for (int level = job.top; level >= 1; level--)
        for (Pass pass = {level, 0, views_per_pass(job, level)}; pass.first_view < job.solved_views;
             pass.first_view += pass.views) {
            XA_TRY((level >= job.last_scanned ? scan : inherit)(engine, matcher, pass));
            XA_TRY(propagate(engine, matcher, pass));
        }
    XA_TRY(decide_and_check(engine, matcher));
    XA_TRY(fill(engine, matcher));
    if (job.confidence.data)
        XA_TRY(trust(engine, matcher));
    XA_TRY(filter(engine, matcher));
    return job.options.speckle_size ? despeckle(engine, job) : XA_OK;
}

} // namespace
} // namespace xa::stereo

xa_status xa_cuda_stereo(xa_engine* engine, const xa_stereo_job* job)
{
    using namespace xa::stereo;
    Matcher matcher;
    XA_TRY(xa::carve_scratch(engine, [&](xa_arena* arena) { matcher = lay_out(arena, *job); }));
    return match(engine, matcher);
}
