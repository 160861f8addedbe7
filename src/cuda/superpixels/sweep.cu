// Fits the models, and moves cells between regions (superpixels/maths/move.h).
//
// A thread block runs all phases of both sweeps on a patch of labels in shared memory. It does not
// see the moves outside the patch, so labels at the rim may go wrong, and along each axis the error
// creeps inwards by one cell whenever the phase changes parity on that axis. Patches therefore
// overlap by margins of that width. A block writes only the tile inside its margins, to `spare`,
// and that tile is as if every phase had covered the whole image.
#include "cuda/superpixels/ledger.cuh"

#include <utility>

namespace xa::superpixels {
namespace {

static_assert(XA_SP_SWEEPS_PER_FIT == 2, "the margins are those of two sweeps");
constexpr int margin_left = 4, margin_right = 4, margin_top = 2, margin_bottom = 4;

// Each thread has a square of four cells, one in each phase.
template <int Columns, int Rows>
struct Patch {
    static_assert(warp_size % Columns == 0, "a row belongs to one warp");
    static constexpr int columns = Columns, rows = Rows, threads = Columns * Rows;
    static constexpr int tile_width = 2 * Columns - margin_left - margin_right;
    static constexpr int tile_height = 2 * Rows - margin_top - margin_bottom;
    // In shared memory the patch has a border of one cell, which is only read.
    static constexpr int stride = 2 * Columns + 2, cells = stride * (2 * Rows + 2);
};

// A wide patch spends less on margins. On an H100 the small one is a third faster for levels that
// would leave half of the multiprocessors idle.
using WidePatch = Patch<32, 16>;
using SmallPatch = Patch<16, 8>;

constexpr int fit_threads = 64; // a fit is long and serial; small blocks use more multiprocessors

__global__ void __launch_bounds__(fit_threads) fit_regions(const xa_sp_state s)
{
    await_previous_kernel();
    if (const int index = index_of_thread(); index < s.capacity)
        xa_sp_fit_region(&s, index);
}

template <typename P>
__device__ __forceinline__ void load_patch(const xa_sp_state& s, int32_t (&patch)[P::cells],
                                           int rank, int left, int top)
{
    constexpr int loads = (P::cells + P::threads - 1) / P::threads;
    int32_t labels[loads];
#pragma unroll
    for (int i = 0; i < loads; i++) {
        const int cell = rank + i * P::threads;
        labels[i] = xa_sp_label_at(&s, left - 1 + cell % P::stride, top - 1 + cell / P::stride);
    }
#pragma unroll
    for (int i = 0; i < loads; i++)
        if (rank + i * P::threads < P::cells)
            patch[rank + i * P::threads] = labels[i];
}

template <typename P>
__global__ void __launch_bounds__(P::threads, 1024 / P::threads) sweep_tiles(const xa_sp_state s)
{
    __shared__ int32_t patch[P::cells];
    __shared__ Ledger ledger;
    const int rank = threadIdx.y * P::columns + threadIdx.x;
    const int left = blockIdx.x * P::tile_width - margin_left,
              top = blockIdx.y * P::tile_height - margin_top;
    const int own_x = 2 * threadIdx.x, own_y = 2 * threadIdx.y;
    int32_t* square = &patch[(own_y + 1) * P::stride + own_x + 1];
    ledger.open(rank);
    await_previous_kernel();

    int32_t colours[XA_SP_PHASES], before[XA_SP_PHASES];
    xa_sp_choice choices[XA_SP_PHASES];
#pragma unroll
    for (int phase = 0; phase < XA_SP_PHASES; phase++) {
        const int x = left + own_x + xa_sp_phase_x(phase), y = top + own_y + xa_sp_phase_y(phase);
        colours[phase] =
            s.colours[xa_clamp(y, 0, s.height - 1) * s.width + xa_clamp(x, 0, s.width - 1)];
        before[phase] = xa_sp_label_at(&s, x, y);
    }
    load_patch<P>(s, patch, rank, left, top);
    // Each cell's cost in its own region. Finding all four now also brings the patch's models into
    // the cache at once.
#pragma unroll
    for (int phase = 0; phase < XA_SP_PHASES; phase++) {
        const int x = left + own_x + xa_sp_phase_x(phase), y = top + own_y + xa_sp_phase_y(phase);
        choices[phase] = {before[phase], xa_sp_cost(s.models[max(before[phase], 0)].gaussians,
                                                    colours[phase], x, y)};
    }
    __syncthreads();

#pragma unroll 1
    for (int repeat = 0; repeat < XA_SP_SWEEPS_PER_FIT; repeat++)
#pragma unroll
        for (int phase = 0; phase < XA_SP_PHASES; phase++) {
            const int dx = xa_sp_phase_x(phase), dy = xa_sp_phase_y(phase);
            int32_t* at = &square[dy * P::stride + dx];
            choices[phase] = xa_sp_choose(s.models, at, P::stride, choices[phase], colours[phase],
                                          left + own_x + dx, top + own_y + dy, s.potts);
            *at = choices[phase].label;
            // After an even phase the next one changes the same rows, and a row belongs to one
            // warp, so only that warp need wait.
            if (phase % 2 == 0)
                __syncwarp();
            else
                __syncthreads();
        }

    const bool is_in_tile = own_x >= margin_left && own_x < margin_left + P::tile_width &&
                            own_y >= margin_top && own_y < margin_top + P::tile_height;
#pragma unroll
    for (int phase = 0; phase < XA_SP_PHASES; phase++) {
        const int x = own_x + xa_sp_phase_x(phase), y = own_y + xa_sp_phase_y(phase);
        if (!is_in_tile || left + x >= s.width || top + y >= s.height)
            continue;
        s.spare[(top + y) * s.width + left + x] = choices[phase].label;
        if (choices[phase].label != before[phase]) {
            ledger.add(s.sums, before[phase], TileSums::of_cell(colours[phase], x, y, -1), left,
                       top);
            ledger.add(s.sums, choices[phase].label, TileSums::of_cell(colours[phase], x, y, 1),
                       left, top);
        }
    }
    __syncthreads();
    ledger.close(s.sums, rank, left, top);
}

template <typename P>
dim3 tiles_of(const xa_sp_state& s)
{
    return {blocks_for(s.width, P::tile_width), blocks_for(s.height, P::tile_height)};
}

template <typename P>
xa_status sweep_with(xa_engine* engine, const xa_sp_state& s)
{
    return launch(engine, sweep_tiles<P>, {tiles_of<P>(s), {P::columns, P::rows}}, s);
}

} // namespace

xa_status fit(xa_engine* engine, const xa_sp_state* s)
{
    return launch(engine, fit_regions, over_indices(s->capacity, fit_threads), *s);
}

xa_status sweep(xa_engine* engine, xa_sp_state* s)
{
    const dim3 tiles = tiles_of<WidePatch>(*s);
    const bool fills_device =
        2 * static_cast<int>(tiles.x * tiles.y) >= device_of(engine).multiprocessors;
    XA_TRY(fills_device ? sweep_with<WidePatch>(engine, *s) : sweep_with<SmallPatch>(engine, *s));
    std::swap(s->labels, s->spare);
    return XA_OK;
}

} // namespace xa::superpixels
