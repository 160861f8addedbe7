// The stages of superpixels on CUDA; see xa_sp_stages.
#ifndef XA_CUDA_SUPERPIXELS_STAGES_CUH
#define XA_CUDA_SUPERPIXELS_STAGES_CUH

#include "cuda/runtime/grid.cuh"
#include "superpixels/job.h"

#include <cub/block/block_scan.cuh>

#include <type_traits>

namespace xa::superpixels {

xa_status run_pass(xa_engine* engine, const xa_sp_state* s, xa_sp_pass pass);
xa_sp_stage convert, halve, start, inherit, fit, number, number_pieces, identify;
xa_status sweep(xa_engine* engine, xa_sp_state* s);
xa_status bass_sweep(xa_engine* engine, xa_sp_state* s);
xa_sp_round_stage split, bass_split, merge;

// Accepts a round's best proposals, from `ranks` for splits or `offers` for merges. Fills
// `targets`, and brings the tally up to date.
xa_sp_round_stage choose;
// The same for splits, whose leaving cells it then moves.
xa_sp_round_stage carry_out_splits;

// A kernel's first parameter: the state of a batch.
#define XA_SP_BATCH_STATE const __grid_constant__ xa_sp_state

// Launches a grid for each item, with the state and then these arguments.
template <typename Kernel, typename... Arguments>
xa_status launch_on(xa_engine* engine, const xa_sp_state* s, Kernel kernel, Grid grid,
                    const Arguments&... arguments)
{
    grid.blocks.z = xa_items(&s->views.image);
    return launch(engine, kernel, grid, *s, arguments...);
}

// The state of this block's item. The compiler keeps only what the kernel uses.
__device__ __forceinline__ xa_sp_state own_item(const xa_sp_state& batch)
{
    xa_sp_state s = batch;
    const auto move = [](ptrdiff_t stride, auto*&... pointers) {
        ((pointers = reinterpret_cast<std::remove_reference_t<decltype(pointers)>>(
              reinterpret_cast<char*>(pointers) + blockIdx.z * stride)),
         ...);
    };
    const auto move_views = [&](auto&... views) { (move(views.item_stride, views.data), ...); };
    move(static_cast<ptrdiff_t>(s.item_bytes), s.colours, s.coarser_colours, s.labels, s.spare,
         s.sums, s.models, s.prior_areas, s.origins, s.offers, s.ranks, s.targets, s.tally,
         s.piece_offers, s.row_starts, s.pieces, s.pairs, s.spectra, s.coarser_spectra,
         s.mean_spectra, s.spectrum_sums, s.scale, s.bass_models, s.squares, s.queue);
    xa_sp_views& v = s.views;
    move_views(v.image, v.mask, v.previous, v.previous_ids, v.labels, v.origins, v.ids);
    move(v.count.stride, v.count.data);
    return s;
}

// Begins every kernel, in place of await_previous_kernel. The block returns at once if it is false.
__device__ __forceinline__ bool has_work(const xa_sp_state& s)
{
    await_previous_kernel();
    return xa_sp_applies(&s);
}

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
