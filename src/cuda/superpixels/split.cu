// Splits regions, as superpixels/maths/proposals.h defines. A warp takes a region, and each lane
// holds one row of the region's 32 × 32 window, with a bit for each cell.
#include "cuda/superpixels/ledger.cuh"

#include <cub/warp/warp_reduce.cuh>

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

// The cells of `label` in this lane's row of the window. Each lane reads a column, so that loads
// coalesce, and ballots turn the columns into rows.
__device__ __forceinline__ unsigned find_members(const xa_sp_state& s, int32_t label, int left,
                                                 int top, int lane)
{
    int32_t column[XA_SP_WINDOW];
#pragma unroll
    for (int row = 0; row < XA_SP_WINDOW; row++)
        column[row] = xa_sp_label_at(&s, left + lane, top + row);
    unsigned members = 0;
#pragma unroll
    for (int row = 0; row < XA_SP_WINDOW; row++) {
        const unsigned votes = __ballot_sync(all_lanes, column[row] == label);
        members = lane == row ? votes : members;
    }
    return members;
}

__global__ void __launch_bounds__(warps* warp_size) propose_splits(const xa_sp_state s)
{
    using Reduce = cub::WarpReduce<int>;
    __shared__ Reduce::TempStorage storage[warps];
    await_previous_kernel();
    const int lane = threadIdx.x, label = blockIdx.x * warps + threadIdx.y;
    if (label >= s.capacity)
        return;
    const xa_sp_model model = s.models[label];
    if (lane == 0)
        s.ranks[label] = XA_SP_NO_PROPOSAL;
    if (model.area < 2)
        return;

    const int left = xa_sp_window_start(model.x), top = xa_sp_window_start(model.y);
    const unsigned members = find_members(s, label, left, top, lane);
    const unsigned far = members & xa_sp_far_side(&model, lane);
    const unsigned staying = flood(members & ~flood(far, far, lane), members & ~far, lane);

    TileSums row = {};
    for (unsigned rest = members; rest; rest &= rest - 1) {
        const int column = __ffs(rest) - 1, cell = (top + lane) * s.width + left + column;
        const int leaves = ~staying >> column & 1;
        row.add(s.colours[cell], column, lane, leaves);
        s.spare[cell] = leaves;
    }
    const auto sum_of_lanes = [&](int value) {
        __syncwarp();
        return Reduce(storage[threadIdx.y]).Sum(value);
    };
    xa_sp_sums leaving = {};
    for (int i = 0; i <= XA_SP_Y; i++)
        leaving.of[i] = sum_of_lanes(row.of[i]);
    leaving.of[XA_SP_X] += leaving.of[XA_SP_N] * left;
    leaving.of[XA_SP_Y] += leaving.of[XA_SP_N] * top;
    if (sum_of_lanes(__popc(members)) == model.area && lane == 0)
        s.ranks[label] = xa_sp_split_proposal(&s, label, &leaving);
}

__global__ void apply_splits(const xa_sp_state s)
{
    await_previous_kernel();
    const auto [x, y] = cell_of_thread();
    const int32_t label = xa_sp_label_at(&s, x, y), target = xa_sp_target_of(&s, label);
    if (target == XA_SP_NONE)
        return;
    const int cell = y * s.width + x;
    const int32_t colour = s.colours[cell];
    if (!s.spare[cell])
        return;
    s.labels[cell] = target;
    TileSums::of_cell(colour, 0, 0, -1).post(&s.sums[label], x, y);
    TileSums::of_cell(colour, 0, 0, 1).post(&s.sums[target], x, y);
}

} // namespace

xa_status split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    XA_TRY(
        launch(engine, propose_splits, {blocks_for(s->capacity, warps), {warp_size, warps}}, *s));
    XA_TRY(choose(engine, s, round));
    return launch(engine, apply_splits, over_cells(s->width, s->height, block_rows), *s);
}

} // namespace xa::superpixels
