// The stages of superpixels on CUDA; see xa_sp_stages.
#ifndef XA_CUDA_SUPERPIXELS_STAGES_CUH
#define XA_CUDA_SUPERPIXELS_STAGES_CUH

#include "cuda/runtime/grid.cuh"
#include "superpixels/job.h"

#include <cub/block/block_scan.cuh>

namespace xa::superpixels {

xa_status convert(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                  const xa_superpixels_job* job);
xa_status halve(xa_engine* engine, const xa_sp_state* s, int32_t* coarse);
xa_status start(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                const xa_image* previous);
xa_status inherit(xa_engine* engine, const xa_sp_state* s);
xa_status fit(xa_engine* engine, const xa_sp_state* s);
xa_status sweep(xa_engine* engine, xa_sp_state* s);
xa_status split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
xa_status merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
xa_status number(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job);
xa_status repair(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job,
                 int rounds);

// Accepts a round's best proposals, from `ranks` for splits or `offers` for merges. Fills
// `targets`, and brings the tally up to date.
xa_status choose(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);

constexpr int block_rows = 8, block_threads = warp_size * block_rows;
constexpr int scan_threads = 1024;

// For one block of scan_threads: calls use(i, the sum of value(j) over j < i) for each i < count,
// and returns the whole sum.
template <typename Value, typename Use>
__device__ __forceinline__ int scan_in_block(int count, Value value, Use use)
{
    using Scan = cub::BlockScan<int, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage storage;
    int total = 0;
    for (int first = 0; first < count; first += scan_threads) {
        const int i = first + threadIdx.x;
        int before = 0, sum = 0;
        Scan(storage).ExclusiveSum(i < count ? value(i) : 0, before, sum);
        if (i < count)
            use(i, total + before);
        total += sum;
        __syncthreads();
    }
    return total;
}

} // namespace xa::superpixels

#endif
