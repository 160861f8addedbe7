// Decides each pixel's label. The right view's labels are stored. The left view's are checked and
// refined in the same kernel, which stores only the estimates.
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/check.h"
#include "stereo/maths/decide.h"

namespace xa::stereo {
namespace {

// In the left view's descriptors.
__device__ int index_of(const xa_stereo_job& job, xa_voxel at)
{
    return (at.item * job.levels[0].height + at.y) * job.levels[0].width + at.x;
}

__device__ int texture_at(const Matcher& matcher, xa_voxel at)
{
    at.x = xa_stereo_texture_start(&matcher.job, at.x);
    if (at.x < 0)
        return XA_STEREO_MIN_TEXTURE;
    const uint32_t* run = matcher.pyramid.descriptors[XA_STEREO_LEFT] + index_of(matcher.job, at);
    int sum = 0;
#pragma unroll
    for (int i = 0; i < XA_STEREO_RUN; i++)
        sum = xa_stereo_add_difference(sum, run[i], run[i + 1]);
    return sum;
}

__device__ int fraction(const Matcher& matcher, xa_voxel at, int label)
{
    const int first = index_of(matcher.job, at) - 1;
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
    const xa_stereo_job& job = matcher.job;
    const xa_voxel at = pixel_of_thread();
    if (at.x >= job.width || at.y >= job.height)
        return;
    const xa_stereo_ballot ballot = xa_stereo_poll(&job, &matcher.pyramid, XA_STEREO_RIGHT, at);
    const int label = xa_stereo_elect(&job.levels[0], &ballot);
    matcher.row_of(matcher.planes.right_labels, at.y)[at.x] =
        static_cast<int16_t>(xa_stereo_is_masked(ballot.colour) ? XA_STEREO_NO_LABEL : label);
}

__global__ void decide_and_check_left(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const xa_voxel at = pixel_of_thread();
    if (at.x >= job.width || at.y >= job.height)
        return;
    const int texture = texture_at(matcher, at);
    const xa_stereo_ballot ballot = xa_stereo_poll(&job, &matcher.pyramid, XA_STEREO_LEFT, at);
    const int label = xa_stereo_elect(&job.levels[0], &ballot);
    const int refined = xa_stereo_can_refine(&job, at.x, label) ? fraction(matcher, at, label) : 0;
    const int16_t estimate =
        xa_stereo_check_label(&job, matcher.row_of(matcher.planes.right_labels, at.y), at.x, label,
                              ballot.colour, texture);
    matcher.row_of(matcher.planes.checked, at.y)[at.x] =
        xa_stereo_is_agreed(estimate, label)
            ? xa_stereo_estimate(XA_STEREO_SUBPIXELS * label + refined, true)
            : estimate;
}

} // namespace

xa_status decide_and_check(xa_engine* engine, const Matcher& matcher)
{
    const Grid pixels =
        over_cells(matcher.job.width, matcher.job.height, block_rows, matcher.job.items);
    if (matcher.job.solved_views == XA_STEREO_VIEWS)
        XA_TRY(launch(engine, decide_right, pixels, matcher));
    return launch(engine, decide_and_check_left, pixels, matcher);
}

} // namespace xa::stereo
