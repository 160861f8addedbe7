// The steps of the speckle filter (stereo/maths/speckles.h), with a thread for each pixel.
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/speckles.h"

namespace xa::stereo {
namespace {

enum class Step { weave, count, erase };

// Most pixels lie in a few large patches, and would queue at their counts. So a count that is
// already past the limit is left alone, and the first lane of each run adds for all of it. A stale
// reading only costs an addition.
__device__ void count(const xa_speckles& speckles, xa_voxel at)
{
    int32_t* area = at.x < speckles.disparity.width ? xa_speckles_area(&speckles, at) : nullptr;
    const auto address = reinterpret_cast<unsigned long long>(area);
    const bool starts_run = __shfl_up_sync(all_lanes, address, 1) != address || threadIdx.x == 0;
    const unsigned later_starts = __ballot_sync(all_lanes, starts_run) >> threadIdx.x >> 1;
    if (area && starts_run && *static_cast<volatile int32_t*>(area) <= speckles.size)
        atomicAdd(area,
                  later_starts ? __ffs(later_starts) : warp_size - static_cast<int>(threadIdx.x));
}

template <Step Which>
__global__ void __launch_bounds__(block_threads)
    take_step(const __grid_constant__ xa_speckles speckles)
{
    await_previous_kernel();
    const xa_voxel at = pixel_of_thread();
    if (at.y >= speckles.disparity.height)
        return;
    if constexpr (Which == Step::count)
        count(speckles, at);
    else if (at.x < speckles.disparity.width)
        Which == Step::weave ? xa_speckles_weave(&speckles, at) : xa_speckles_erase(&speckles, at);
}

} // namespace

xa_status despeckle(xa_engine* engine, const xa_stereo_job& job)
{
    xa_speckles speckles;
    XA_TRY(xa_stereo_plan_speckles(engine, &job, &speckles));
    const Grid pixels = over_cells(job.width, job.height, block_rows, job.items);
    XA_TRY(launch(engine, take_step<Step::weave>, pixels, speckles));
    XA_TRY(xa_cuda_label(engine, &speckles.net));
    XA_TRY(launch(engine, take_step<Step::count>, pixels, speckles));
    return launch(engine, take_step<Step::erase>, pixels, speckles);
}

} // namespace xa::stereo
