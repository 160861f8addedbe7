// The first stage for a single image, and the only pass over it. A thread takes a run at a time, in
// all its channels, and each block leaves its best runs in `partials`.
#include "cuda/minmax/ranges.cuh"
#include "cuda/minmax/stages.cuh"

namespace xa::minmax {
namespace {

// Reduces the threads' extremes to the block's. Each warp takes one extremum of one channel.
template <int Channels>
__device__ void write_best_of_block(const xa_extremes (&own)[Channels], Partials partials)
{
    static_assert(2 * Channels * warp_size <= block_size);
    __shared__ xa_candidate candidates[2 * Channels][block_size];
#pragma unroll
    for (int c = 0; c < Channels; c++) {
        candidates[2 * c][threadIdx.x] = own[c].min;
        candidates[2 * c + 1][threadIdx.x] = own[c].max;
    }
    __syncthreads();
    const unsigned warp = threadIdx.x / warp_size, lane = threadIdx.x % warp_size;
    if (warp >= 2 * Channels)
        return;
    xa_candidate best = candidates[warp][lane];
#pragma unroll
    for (int i = warp_size; i < block_size; i += warp_size)
        best = xa_better(best, candidates[warp][i + lane]);
    best = best_of_team(best);
    if (lane == 0)
        partials.of(warp / 2, warp % 2)[blockIdx.x] = best;
}

template <typename Bits, int FractionBits, bool IsSigned, int Channels>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    scan_runs(xa_image image, xa_image mask, xa_runs runs, Partials partials)
{
    xa_extremes best[Channels];
#pragma unroll
    for (int c = 0; c < Channels; c++)
        best[c] = xa_no_extremes();

    await_previous_kernel();
    for (uint32_t index = blockIdx.x * block_size + threadIdx.x; index < runs.count;
         index += gridDim.x * block_size) {
        const xa_run run = xa_run_at(runs, index);
        const Ranges<Bits, Channels> keys(
            {8 * sizeof(Bits), FractionBits, IsSigned},
            XA_ROW(const Bits, image, run.y) + static_cast<size_t>(run.x) * Channels,
            mask.data ? XA_ROW(const uint8_t, mask, run.y) + run.x : nullptr, run.length);
        keys.offer(best, index);
    }
    write_best_of_block(best, partials);
}

using Kernel = void (*)(xa_image, xa_image, xa_runs, Partials);

template <typename Bits, int FractionBits, bool IsSigned>
Kernel kernel_for(int channels)
{
    const Kernel kernels[XA_MINMAX_CHANNELS] = {
        scan_runs<Bits, FractionBits, IsSigned, 1>, scan_runs<Bits, FractionBits, IsSigned, 2>,
        scan_runs<Bits, FractionBits, IsSigned, 3>, scan_runs<Bits, FractionBits, IsSigned, 4>};
    return kernels[channels - 1];
}

} // namespace

xa_status scan(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials)
{
    static constexpr Kernel (*by_type[])(int) = {
        kernel_for<uint8_t, 0, false>,  kernel_for<uint8_t, 0, true>,
        kernel_for<uint16_t, 0, false>, kernel_for<uint16_t, 0, true>,
        kernel_for<uint32_t, 0, false>, kernel_for<uint32_t, 0, true>,
        kernel_for<uint64_t, 0, false>, kernel_for<uint64_t, 0, true>,
        kernel_for<uint16_t, 10, true>, kernel_for<uint32_t, 23, true>,
        kernel_for<uint64_t, 52, true>};
    return launch(engine, by_type[job.image.type](job.image.channels),
                  {dim3(partials.shares), dim3(block_size)}, job.image, job.mask, runs, partials);
}

} // namespace xa::minmax
