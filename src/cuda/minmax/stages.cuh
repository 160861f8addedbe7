// The two stages of minMaxLoc on CUDA; see minmax/maths/extremes.h. The first finds the best runs
// of each *share* of an item. The second picks the best of those, and searches them for the pixels.
#ifndef XA_CUDA_MINMAX_STAGES_CUH
#define XA_CUDA_MINMAX_STAGES_CUH

#include "cuda/runtime/launch.cuh"
#include "minmax/job.h"

namespace xa::minmax {

// Tuned on an H100, from 1920×1080 to 8192×8192.
constexpr int block_size = 256;
constexpr int blocks_per_multiprocessor = 4;

// What the first stage leaves for the second: for each channel and extremum, each share's best run.
// In a batch, the channels are counted on through the items.
struct Partials {
    xa_candidate* best_runs;
    int shares;

    __device__ xa_candidate* of(int channel, bool is_max) const
    {
        return best_runs + (2 * channel + is_max) * shares;
    }
};

// The stages for a single image, of which each block takes a share.
xa_status scan(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials);
xa_status finish(xa_engine* engine, const xa_minmax_job& job, xa_runs runs, Partials partials);

// Both stages for a batch, or for a volume that has gaps between both its rows and its slices.
xa_status search_stack(xa_engine* engine, const xa_minmax_job& job, xa_runs runs);

// A *team* is a warp, or an aligned part of one whose number of lanes is a power of two. The whole
// warp calls this, and each lane gets the best of its team's candidates. The loop is not unrolled:
// it runs only once, so more code would just be more instructions to fetch from memory.
__device__ __forceinline__ xa_candidate best_of_team(xa_candidate own, int lanes = warp_size)
{
#pragma unroll 1
    for (int distance = lanes / 2; distance; distance /= 2)
        own = xa_better(own, {__shfl_xor_sync(all_lanes, own.rank, distance),
                              __shfl_xor_sync(all_lanes, own.place, distance)});
    return own;
}

// Different threads write the two extrema of a record. That of the minimum also writes the rest.
__device__ __forceinline__ void write_extremum(xa_minmax_record& record, xa_candidate pixel,
                                               bool is_max, xa_format format, xa_item_size size)
{
    (is_max ? record.max : record.min) = xa_record_extremum(pixel, is_max, format, size);
    (is_max ? record.max_z : record.min_z) = xa_record_slice(pixel, size);
    if (is_max)
        return;
    record.found = pixel.place != XA_NOWHERE;
    record.reserved = 0;
}

} // namespace xa::minmax

#endif
