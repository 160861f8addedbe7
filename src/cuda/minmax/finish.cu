// The second stage for a single image. One block for each extremum of each channel picks the best
// of the runs that scan.cu's blocks found, searches that run for the pixel, and writes the result.
#include "cuda/minmax/stages.cuh"

namespace xa::minmax {
namespace {

// The best of `count` candidates. The whole block calls this, but only its first warp gets the
// result.
__device__ xa_candidate best_run(const xa_candidate* candidates, int count)
{
    constexpr int warps = block_size / warp_size;
    __shared__ xa_candidate of_warps[warps];
    xa_candidate best = xa_no_extremes().min;
    for (int i = threadIdx.x; i < count; i += block_size)
        best = xa_better(best, candidates[i]);
    best = best_of_team(best);
    if (threadIdx.x % warp_size == 0)
        of_warps[threadIdx.x / warp_size] = best;
    __syncthreads();
    return threadIdx.x < warp_size ? best_of_team(of_warps[threadIdx.x % warps]) : best;
}

__global__ void __launch_bounds__(block_size)
    search_best_runs(xa_minmax_job job, xa_format format, xa_runs runs, Partials partials)
{
    static_assert(XA_GPU_RUN_LENGTH(1, 1) <= warp_size, "each lane looks at one pixel of the run");
    const int searched = static_cast<int>(blockIdx.x), channel = job.first_channel + searched;
    const bool is_max = blockIdx.y;
    await_previous_kernel();
    const xa_candidate winner = best_run(partials.of(channel, is_max), partials.shares);
    if (threadIdx.x >= warp_size)
        return;
    xa_extremes own = xa_no_extremes();
    if (winner.place != XA_NOWHERE) {
        const xa_run run = xa_run_at(runs, winner.place);
        const xa_voxel at = {static_cast<int32_t>(run.x + threadIdx.x), static_cast<int32_t>(run.y),
                             0, 0};
        if (threadIdx.x < run.length)
            own = xa_admit_pixel(own, &job, format, at, channel);
    }
    const xa_candidate pixel = best_of_team(is_max ? own.max : own.min);
    if (threadIdx.x == 0)
        write_extremum(XA_ROW(xa_minmax_record, job.results, 0)[searched], pixel, is_max, format,
                       job.size);
}

} // namespace

xa_status finish(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials)
{
    return launch(engine, search_best_runs, {dim3(job.channel_count, 2), dim3(block_size)}, job,
                  xa_format_of(job.image.type), runs, partials);
}

} // namespace xa::minmax
