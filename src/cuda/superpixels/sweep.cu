// Fits the models, and moves cells between regions (superpixels/maths/move.h).
#include "cuda/superpixels/patch.cuh"

namespace xa::superpixels {
namespace {

struct Order {
    static constexpr int top_margin = 2, bottom_margin = 4;
    __device__ static int x(int phase) { return xa_sp_phase_x(phase); }
    __device__ static int y(int phase) { return xa_sp_phase_y(phase); }
};

// A wide patch spends less on margins. On an H100 the small one is a third faster for levels that
// would leave half of the multiprocessors idle.
using WidePatch = Patch<Order, 32, 16>;
using SmallPatch = Patch<Order, 16, 8>;

constexpr int fit_threads = 64; // a fit is long and serial; small blocks use more multiprocessors

__global__ void __launch_bounds__(fit_threads) fit_regions(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    if (const int index = index_of_thread(); index < s.capacity)
        xa_sp_fit_region(&s, index);
}

template <typename P, bool Raw>
__global__ void __launch_bounds__(P::threads, 1024 / P::threads)
    sweep_tiles(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    static_assert(warp_size % P::columns == 0, "a row belongs to one warp");
    __shared__ typename P::Shared shared;
    P patch(shared);
    if (!has_work(s))
        return;
    const int32_t inertia = xa_sp_inertia(&s);
    patch.load(s);
    const auto cell_of = [&](int phase) {
        xa_sp_cell cell = patch.cell(phase);
        if (Raw)
            cell.spectrum = xa_sp_spectrum(&s, patch.index(s, phase));
        return cell;
    };
    // Each cell's cost in its own region. Finding all four now also brings the patch's models into
    // the cache at once.
    xa_sp_choice choices[XA_SP_PHASES];
#pragma unroll
    for (int phase = 0; phase < XA_SP_PHASES; phase++)
        choices[phase] = xa_sp_price(&s, cell_of(phase), patch.before[phase]);
    __syncthreads();

#pragma unroll 1
    for (int repeat = 0; repeat < XA_SP_SWEEPS_PER_FIT; repeat++)
#pragma unroll
        for (int phase = 0; phase < XA_SP_PHASES; phase++) {
            int32_t* at = patch.label(phase);
            choices[phase] =
                xa_sp_choose(&s, at, P::stride, choices[phase], cell_of(phase), inertia);
            *at = choices[phase].label;
            // After an even phase the next one changes the same rows, and a row belongs to one
            // warp, so only that warp need wait.
            if (phase % 2 == 0)
                __syncwarp();
            else
                __syncthreads();
        }
    patch.store(s);
}

template <typename P>
xa_status sweep_with(xa_engine* engine, xa_sp_state* s)
{
    return P::sweep(engine, s, s->quads ? sweep_tiles<P, true> : sweep_tiles<P, false>);
}

} // namespace

xa_status fit(xa_engine* engine, const xa_sp_state* s)
{
    return launch_on(engine, s, fit_regions, over_indices(s->capacity, fit_threads));
}

xa_status sweep(xa_engine* engine, xa_sp_state* s)
{
    const dim3 tiles = WidePatch::tiles_of(*s);
    const bool fills_device = int64_t{2} * tiles.x * tiles.y * xa_items(&s->views.image) >=
                              device_of(engine).multiprocessors;
    return (fills_device ? sweep_with<WidePatch> : sweep_with<SmallPatch>)(engine, s);
}

} // namespace xa::superpixels
