// The second stage of minMaxLoc on CUDA. One block for each extremum of each channel picks the best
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
    best = best_of_warp(best);
    if (threadIdx.x % warp_size == 0)
        of_warps[threadIdx.x / warp_size] = best;
    __syncthreads();
    return threadIdx.x < warp_size ? best_of_warp(of_warps[threadIdx.x % warps]) : best;
}

// The best pixel of a run. Each lane of a warp looks at one pixel.
__device__ xa_candidate search_run(const xa_minmax_job& job, xa_format format, xa_run run,
                                   int channel, bool is_max)
{
    static_assert(XA_GPU_RUN_LENGTH(1, 1) <= warp_size);
    xa_extremes own = xa_no_extremes();
    if (threadIdx.x < run.length)
        own = xa_admit_pixel(own, &job, format, run.x + threadIdx.x, run.y, channel);
    return best_of_warp(is_max ? own.max : own.min);
}

__global__ void __launch_bounds__(block_size)
    search_best_runs(xa_minmax_job job, xa_format format, xa_runs runs, Partials partials)
{
    const int channel = job.first_channel + static_cast<int>(blockIdx.x);
    const bool is_max = blockIdx.y;
    await_previous_kernel();
    xa_candidate best = best_run(partials.of(channel, is_max), partials.blocks);
    if (threadIdx.x >= warp_size)
        return;
    if (best.place != XA_NOWHERE)
        best = search_run(job, format, xa_run_at(runs, best.place), channel, is_max);
    if (threadIdx.x != 0)
        return;
    xa_minmax_record& record = static_cast<xa_minmax_record*>(job.results.data)[blockIdx.x];
    (is_max ? record.max : record.min) = xa_record_extremum(best, is_max, format, job.width);
    if (is_max)
        return;
    record.found = best.place != XA_NOWHERE;
    for (uint32_t& word : record.reserved)
        word = 0;
}

} // namespace

xa_status finish(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials)
{
    return launch(engine, search_best_runs, {dim3(job.channel_count, 2), dim3(block_size)}, job,
                  xa_format_of(job.image.type), runs, partials);
}

} // namespace xa::minmax
