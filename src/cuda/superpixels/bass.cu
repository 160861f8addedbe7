// BASS's sweeps and splits, which bass.h and bass_tests.h in superpixels/maths define.
#include "cuda/superpixels/patch.cuh"

namespace xa::superpixels {
namespace {

struct Order {
    static constexpr int top_margin = 8, bottom_margin = 8;
    __device__ static int x(int phase) { return xa_bass_phase_x(phase); }
    __device__ static int y(int phase) { return xa_bass_phase_y(phase); }
};

using BassPatch = Patch<Order, 32, 32>;

__global__ void __launch_bounds__(BassPatch::threads) sweep_tiles(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    __shared__ BassPatch::Shared shared;
    BassPatch patch(shared);
    if (!has_work(s))
        return;
    patch.load(s);
    __syncthreads();
#pragma unroll 1
    for (int repeat = 0; repeat < XA_SP_SWEEPS_PER_FIT; repeat++) {
        bool is_marked[XA_SP_PHASES];
#pragma unroll
        for (int phase = 0; phase < XA_SP_PHASES; phase++)
            is_marked[phase] = xa_bass_is_boundary(patch.label(phase), BassPatch::stride);
        __syncthreads();
#pragma unroll
        for (int phase = 0; phase < XA_SP_PHASES; phase++) {
            int32_t* at = patch.label(phase);
            if (is_marked[phase])
                *at = xa_bass_choose(&s, at, BassPatch::stride, patch.cell(phase));
            __syncthreads();
        }
    }
    patch.store(s);
}

constexpr int warps = 4;

// A warp searches a region, one distance at a time. Of the keys that reach a pixel the least stays,
// and the first to arrive queues it.
__global__ void __launch_bounds__(warps* warp_size) propose_splits(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const int lane = threadIdx.x, label = blockIdx.x * warps + threadIdx.y;
    if (label >= s.capacity)
        return;
    int32_t seeds[2];
    if (!xa_bass_find_seeds(&s, label, seeds)) {
        s.ranks[label] = XA_SP_NO_PROPOSAL;
        return;
    }
    const int start =
        lane == 0 ? static_cast<int>(xa_bass_plant_seeds(&s, label, seeds) - s.queue) : 0;
    int32_t* queue = s.queue + __shfl_sync(all_lanes, start, 0);
    xa_bass_sums parts[2] = {};
    for (int next = 0, end = 2, further = 2; next < end;) {
        __syncwarp();
        const bool has_pixel = next + lane < further;
        const int32_t pixel = xa_atomic_load(&queue[has_pixel ? next + lane : next]);
        const int32_t key = xa_atomic_load(&s.spare[pixel]), colour = s.colours[pixel];
        int32_t reached[4];
#pragma unroll
        for (int side = 0; side < 4; side++) {
            const int32_t other = has_pixel ? xa_bass_step(&s, label, pixel, side) : XA_SP_NONE;
            const bool is_new =
                other != XA_SP_NONE && atomicMin(&s.spare[other], key + 2) == XA_BASS_UNREACHED;
            reached[side] = is_new ? other : XA_SP_NONE;
        }
#pragma unroll
        for (const int32_t other : reached) {
            const unsigned lanes = __ballot_sync(all_lanes, other != XA_SP_NONE);
            if (other != XA_SP_NONE)
                xa_atomic_store(&queue[end + __popc(lanes & ((1u << lane) - 1))], other);
            end += __popc(lanes);
        }
        for (int part = 0; part < 2; part++)
            xa_bass_add_colour(&parts[part], colour, has_pixel && (key & 1) == part);
        next = min(next + warp_size, further);
        further = next == further ? end : further;
    }
    for (xa_bass_sums& part : parts)
        for (int64_t& sum : part.of)
            sum = reduce_in_warp(sum, [](int64_t a, int64_t b) { return a + b; });
    if (lane == 0)
        s.ranks[label] = xa_bass_split_proposal(&s, parts);
}

} // namespace

xa_status bass_sweep(xa_engine* engine, xa_sp_state* s)
{
    return BassPatch::sweep(engine, s, sweep_tiles);
}

xa_status bass_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    XA_TRY(
        launch_on(engine, s, propose_splits, {blocks_for(s->capacity, warps), {warp_size, warps}}));
    return carry_out_splits(engine, s, round);
}

} // namespace xa::superpixels
