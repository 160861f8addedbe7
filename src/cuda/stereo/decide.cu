// Decides each pixel's label. The right view's labels are stored. The left view's are checked and
// refined in the same kernel, which stores only the estimates.
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/check.h"
#include "stereo/maths/decide.h"

namespace xa::stereo {
namespace {

__device__ int decide(const Matcher& matcher, int view, int x, int y)
{
    const xa_stereo_ballot ballot = xa_stereo_poll(&matcher.job, &matcher.pyramid, view, x, y);
    return xa_stereo_elect(&matcher.job.levels[0], &ballot);
}

__device__ int fraction(const Matcher& matcher, int x, int y, int label)
{
    const int first = y * matcher.job.levels[0].width + x - 1;
    const uint32_t* own = matcher.pyramid.descriptors[XA_STEREO_LEFT] + first;
    const uint32_t* other = matcher.pyramid.descriptors[XA_STEREO_RIGHT] +
                            xa_stereo_match(&matcher.job, XA_STEREO_LEFT, first, label);
    int before = 0, here = 0, after = 0;
#pragma unroll
    for (int i = 0; i < XA_STEREO_RUN; i++) {
        before = xa_stereo_add_difference(before, own[i], other[i + 1]);
        here = xa_stereo_add_difference(here, own[i], other[i]);
        after = xa_stereo_add_difference(after, own[i], other[i - 1]);
    }
    return xa_stereo_fraction(before, here, after);
}

__global__ void decide_right(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const auto [x, y] = cell_of_thread();
    if (x < matcher.job.width && y < matcher.job.height)
        matcher.planes.right_labels[y * matcher.job.width + x] =
            static_cast<int16_t>(decide(matcher, XA_STEREO_RIGHT, x, y));
}

__global__ void decide_and_check_left(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const auto [x, y] = cell_of_thread();
    if (x >= job.width || y >= job.height)
        return;
    const int label = decide(matcher, XA_STEREO_LEFT, x, y);
    const int refined = xa_stereo_can_refine(&job, x, label) ? fraction(matcher, x, y, label) : 0;
    const bool kept =
        xa_stereo_passes_check(&job, matcher.planes.right_labels + y * job.width, x, label);
    matcher.planes.checked[y * job.width + x] =
        xa_stereo_estimate(XA_STEREO_SUBPIXELS * label + (kept ? refined : 0), kept);
}

} // namespace

xa_status decide_and_check(xa_engine* engine, const Matcher& matcher)
{
    const Grid pixels = over_cells(matcher.job.width, matcher.job.height, block_rows);
    if (matcher.job.solved_views == XA_STEREO_VIEWS)
        XA_TRY(launch(engine, decide_right, pixels, matcher));
    return launch(engine, decide_and_check_left, pixels, matcher);
}

} // namespace xa::stereo
