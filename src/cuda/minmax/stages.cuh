// The two stages of minMaxLoc on CUDA; see minmax/maths/extremes.h.
#ifndef XA_CUDA_MINMAX_STAGES_CUH
#define XA_CUDA_MINMAX_STAGES_CUH

#include "cuda/runtime/launch.cuh"
#include "minmax/job.h"

namespace xa::minmax {

// Tuned on an H100, from 1920×1080 to 8192×8192.
constexpr int block_size = 256;
constexpr int blocks_per_multiprocessor = 4;

// What the first stage leaves for the second: for each channel and extremum, each block's best run.
struct Partials {
    xa_candidate* best_runs;
    int blocks;

    __device__ xa_candidate* of(int channel, bool is_max) const
    {
        return best_runs + (2 * channel + is_max) * blocks;
    }
};

// Finds each block's best runs.
xa_status scan(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials);

// Finds the best of those, searches them, and writes the results.
xa_status finish(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials);

// The best of the lanes' candidates, which every lane gets. The loop is not unrolled: it runs only
// once, so more code would just be more instructions to fetch from memory.
__device__ __forceinline__ xa_candidate best_of_warp(xa_candidate own)
{
#pragma unroll 1
    for (int distance = warp_size / 2; distance; distance /= 2)
        own = xa_better(own, {__shfl_xor_sync(all_lanes, own.rank, distance),
                              __shfl_xor_sync(all_lanes, own.place, distance)});
    return own;
}

} // namespace xa::minmax

#endif
