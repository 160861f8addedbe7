// Splits regions, as superpixels/maths/proposals.h defines. A warp takes a region, and each lane
// holds one row of the region's 32 × 32 window, with a bit for each cell.
#include "cuda/superpixels/ledger.cuh"

namespace xa::superpixels {
namespace {

static_assert(XA_SP_WINDOW == warp_size);
constexpr int warps = 4;

// The 4-connected piece of `within` that holds the first cell of `seeds` in raster order.
__device__ __forceinline__ unsigned flood(unsigned within, unsigned seeds, int lane)
{
    const int first_row = __ffs(__ballot_sync(all_lanes, seeds != 0)) - 1;
    unsigned piece = lane == first_row ? seeds & -seeds : 0, before = 0;
    while (__any_sync(all_lanes, piece != before)) {
        before = piece;
        piece = xa_sp_spread(__shfl_up_sync(all_lanes, piece, 1), piece,
                             __shfl_down_sync(all_lanes, piece, 1), within);
    }
    return piece;
}

// This lane's row of the window's cells for which `holds(x, y)`. Each lane tests a column, so that
// loads coalesce, and ballots turn the columns into rows.
template <typename Test>
__device__ __forceinline__ unsigned find_cells(xa_sp_window window, int lane, Test holds)
{
    unsigned column = 0, cells = 0;
#pragma unroll
    for (int row = 0; row < XA_SP_WINDOW; row++)
        column |= unsigned{holds(window.left + lane, window.top + row)} << row;
#pragma unroll
    for (int row = 0; row < XA_SP_WINDOW; row++) {
        const unsigned votes = __ballot_sync(all_lanes, column >> row & 1);
        cells = lane == row ? votes : cells;
    }
    return cells;
}

// These two give the cells that leave.

__device__ __forceinline__ unsigned cut_through_centroid(const xa_sp_model& model, unsigned members,
                                                         int lane)
{
    if (static_cast<int>(sum_in_warp(__popc(members))) != model.area)
        return 0;
    const unsigned far = members & xa_sp_far_side(&model, lane);
    return members & ~flood(members & ~flood(far, far, lane), members & ~far, lane);
}

__device__ __forceinline__ unsigned grow_from_seed(const xa_sp_state& s, int32_t label,
                                                   xa_sp_window window, unsigned members, int lane)
{
    const unsigned seed = lane == XA_SP_MIDDLE ? 1u << XA_SP_MIDDLE : 0;
    const unsigned piece = flood(members, seed, lane), rim = piece & xa_sp_rim(lane);
    const unsigned far =
        piece & ~rim & find_cells(window, lane, [&](int x, int y) {
            const int cell = xa_clamp(y, 0, s.height - 1) * s.width + xa_clamp(x, 0, s.width - 1);
            return xa_sp_is_like_seed(&s, cell, window.seed, label);
        });
    const unsigned first_to_stay = __any_sync(all_lanes, rim) ? rim : piece & ~far;
    const unsigned staying = flood(piece & ~flood(far, seed, lane), first_to_stay, lane);
    return __any_sync(all_lanes, rim & ~staying) ? 0 : piece & ~staying;
}

// `Raw` false promises that the colours are packed.
template <bool FromSeeds, bool Raw>
__global__ void __launch_bounds__(warps* warp_size)
    propose_splits(XA_SP_BATCH_STATE batch, const xa_sp_round round)
{
    xa_sp_state s = own_item(batch);
    s.quads = Raw ? s.quads : 0;
    if (!has_work(s))
        return;
    const int lane = threadIdx.x, label = blockIdx.x * warps + threadIdx.y;
    if (label >= s.capacity)
        return;
    xa_sp_window window;
    const bool can_split = xa_sp_find_window(&s, &round, label, &window);
    __syncwarp();
    if (lane == 0) {
        s.ranks[label] = XA_SP_NO_PROPOSAL;
        s.offers[label] = XA_SP_NO_OFFER;
    }
    if (!can_split)
        return;

    const unsigned members =
        find_cells(window, lane, [&](int x, int y) { return xa_sp_label_at(&s, x, y) == label; });
    const unsigned leaving = FromSeeds ? grow_from_seed(s, label, window, members, lane)
                                       : cut_through_centroid(s.models[label], members, lane);
    const int first = (window.top + lane) * s.width + window.left;
    TileSums row = {};
    for (unsigned rest = FromSeeds ? leaving : members; rest; rest &= rest - 1) {
        const int column = __ffs(rest) - 1, leaves = leaving >> column & 1;
        row.add(s.colours[first + column], column, lane, leaves);
        s.spare[first + column] = leaves;
    }
    xa_sp_sums sums = {};
    for (int i = 0; i <= XA_SP_Y; i++)
        sums.of[i] = sum_in_warp(row.of[i]);
    sums.of[XA_SP_X] += sums.of[XA_SP_N] * window.left;
    sums.of[XA_SP_Y] += sums.of[XA_SP_N] * window.top;
    if (!xa_sp_leaves_two_parts(&s, label, sums.of[XA_SP_N]))
        return;
    uint64_t squares = 0;
    for (int quad = 0; quad < s.quads; quad++) {
        int32_t channels[4] = {};
        xa_sp_add_quads(&s, first, leaving, quad, channels);
        for (int32_t& sum : channels)
            sum = static_cast<int32_t>(sum_in_warp(sum));
        squares += xa_sp_squares_between_parts(&s, label, quad, sums.of[XA_SP_N], channels);
    }
    if (lane == 0)
        s.ranks[label] = xa_sp_split_proposal(&s, label, &sums, squares);
}

__global__ void apply_splits(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto [x, y] = cell_of_thread();
    const int32_t label = xa_sp_label_at(&s, x, y), target = xa_sp_target_of(&s, label);
    if (target == XA_SP_NONE)
        return;
    const int cell = y * s.width + x;
    const int32_t colour = s.colours[cell];
    if (!xa_sp_is_leaving(&s, cell))
        return;
    s.labels[cell] = target;
    TileSums::of_cell(colour, 0, 0, -1).post(&s.sums[label], x, y);
    TileSums::of_cell(colour, 0, 0, 1).post(&s.sums[target], x, y);
}

} // namespace

xa_status carry_out_splits(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    XA_TRY(choose(engine, s, round));
    return launch_on(engine, s, apply_splits, over_cells(s->width, s->height, block_rows));
}

xa_status split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    const auto from_seeds = s->quads ? propose_splits<true, true> : propose_splits<true, false>;
    const auto by_cuts = s->quads ? propose_splits<false, true> : propose_splits<false, false>;
    XA_TRY(launch_on(engine, s, round->from_seeds ? from_seeds : by_cuts,
                     {blocks_for(s->capacity, warps), {warp_size, warps}}, *round));
    return carry_out_splits(engine, s, round);
}

} // namespace xa::superpixels
