// Measures the window of each pair of 16-bit images, as stereo/maths/samples.h defines. A thread
// block takes one pair, and finds both ends of its window bit by bit.
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

constexpr int threads = 256, warps = threads / warp_size;
constexpr int probes_per_thread = XA_STEREO_PROBES / threads;

// Every thread gets the block's sum.
__device__ unsigned sum_in_block(unsigned value)
{
    __shared__ unsigned sums[warps];
    const unsigned lane = threadIdx.x % warp_size;
    value = sum_in_warp(value);
    __syncthreads(); // the last call's sums have been read
    if (lane == 0)
        sums[threadIdx.x / warp_size] = value;
    __syncthreads();
    return sum_in_warp(lane < warps ? sums[lane] : 0);
}

constexpr unsigned absent = UINT32_MAX; // also what a masked probe's −1 becomes

// The span of the block's samples without one in `trim` at either end.
__device__ xa_stereo_window span_of(const unsigned (&samples)[probes_per_thread], int trim)
{
    unsigned own_count = 0;
#pragma unroll
    for (const unsigned sample : samples)
        own_count += sample != absent;
    const int count = static_cast<int>(sum_in_block(own_count)), trimmed = count / trim;
    unsigned low = 0, high = 0;
    for (unsigned bit = 1 << 15; bit > 0; bit >>= 1) {
        unsigned below = 0; // the counts for both ends, in its two halves
#pragma unroll
        for (const unsigned sample : samples)
            below += (sample < low + bit) + ((sample < high + bit) << 16);
        below = sum_in_block(below);
        low += static_cast<int>(below & UINT16_MAX) <= trimmed ? bit : 0;
        high += static_cast<int>(below >> 16) <= count - 1 - trimmed ? bit : 0;
    }
    return xa_stereo_window_from(static_cast<int>(low), static_cast<int>(high));
}

__global__ void __launch_bounds__(threads) find_window(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const int item = static_cast<int>(blockIdx.x), thread = static_cast<int>(threadIdx.x);
    unsigned samples[probes_per_thread];
#pragma unroll
    for (int i = 0; i < probes_per_thread; i++)
        samples[i] = xa_stereo_probe(&matcher.job, item, i * threads + thread);
    const xa_stereo_window bulk = span_of(samples, XA_STEREO_BULK_TRIM);
#pragma unroll
    for (unsigned& sample : samples)
        sample = xa_stereo_is_near(bulk, static_cast<int>(sample)) ? sample : absent;
    const xa_stereo_window window = span_of(samples, XA_STEREO_WINDOW_TRIM);
    if (thread == 0)
        matcher.windows[item] = window;
}

} // namespace

xa_status find_windows(xa_engine* engine, const Matcher& matcher)
{
    return launch(engine, find_window, {static_cast<unsigned>(matcher.job.items), threads},
                  matcher);
}

} // namespace xa::stereo
