// How a sweep runs on the device.
//
// A thread block runs all phases of both sweeps on a patch of labels in shared memory. It does not
// see the moves outside the patch, so labels at the rim may go wrong, and along each axis the error
// creeps inwards by one cell whenever the phase changes parity on that axis. Patches therefore
// overlap by margins of that width. A block writes only the tile inside its margins, to `spare`,
// and that tile is as if every phase had covered the whole image.
#ifndef XA_CUDA_SUPERPIXELS_PATCH_CUH
#define XA_CUDA_SUPERPIXELS_PATCH_CUH

#include "cuda/superpixels/ledger.cuh"

#include <utility>

namespace xa::superpixels {

static_assert(XA_SP_SWEEPS_PER_FIT == 2, "the margins are those of two sweeps");

// Each thread has a *square* of four cells, one in each phase. `Order` has the phases' parities,
// and the margins at the top and the bottom that follow from them.
template <typename Order, int Columns, int Rows>
struct Patch {
    static constexpr int columns = Columns, rows = Rows, threads = Columns * Rows, side_margin = 4;
    static constexpr int tile_width = 2 * (Columns - side_margin);
    static constexpr int tile_height = 2 * Rows - Order::top_margin - Order::bottom_margin;
    // In shared memory the patch has a border of one cell, which is only read.
    static constexpr int stride = 2 * Columns + 2, cells = stride * (2 * Rows + 2);

    struct Shared {
        int32_t labels[cells];
        Ledger ledger;
    };

    Shared& shared;
    int rank, left, top;
    int32_t colours[XA_SP_PHASES], before[XA_SP_PHASES];

    __device__ explicit Patch(Shared& memory)
        : shared(memory), rank(threadIdx.y * Columns + threadIdx.x),
          left(blockIdx.x * tile_width - side_margin),
          top(blockIdx.y * tile_height - Order::top_margin)
    {
        shared.ledger.open(rank);
    }

    // Where this thread's cell of a phase is, in the patch.
    __device__ static int column(int phase) { return 2 * threadIdx.x + Order::x(phase); }
    __device__ static int row(int phase) { return 2 * threadIdx.y + Order::y(phase); }

    __device__ int32_t* label(int phase) const
    {
        return &shared.labels[(row(phase) + 1) * stride + column(phase) + 1];
    }

    // The index of that cell in the level, or of the nearest there.
    __device__ int index(const xa_sp_state& s, int phase) const
    {
        return xa_clamp(top + row(phase), 0, s.height - 1) * s.width +
               xa_clamp(left + column(phase), 0, s.width - 1);
    }

    __device__ xa_sp_cell cell(int phase) const
    {
        return {left + column(phase), top + row(phase), colours[phase], nullptr};
    }

    // A barrier must follow.
    __device__ __forceinline__ void load(const xa_sp_state& s)
    {
#pragma unroll
        for (int phase = 0; phase < XA_SP_PHASES; phase++) {
            colours[phase] = s.colours[index(s, phase)];
            before[phase] = xa_sp_label_at(&s, left + column(phase), top + row(phase));
        }
        constexpr int loads = (cells + threads - 1) / threads;
        int32_t labels[loads];
#pragma unroll
        for (int i = 0; i < loads; i++) {
            const int at = rank + i * threads;
            labels[i] = xa_sp_label_at(&s, left - 1 + at % stride, top - 1 + at / stride);
        }
#pragma unroll
        for (int i = 0; i < loads; i++)
            if (rank + i * threads < cells)
                shared.labels[rank + i * threads] = labels[i];
    }

    // Writes the tile, and brings the regions' sums up to date.
    __device__ __forceinline__ void store(const xa_sp_state& s) const
    {
        const bool is_in_tile = column(0) >= side_margin && column(0) < side_margin + tile_width &&
                                row(0) >= Order::top_margin &&
                                row(0) < Order::top_margin + tile_height;
#pragma unroll
        for (int phase = 0; phase < XA_SP_PHASES; phase++) {
            const int x = column(phase), y = row(phase), after = *label(phase);
            if (!is_in_tile || left + x >= s.width || top + y >= s.height)
                continue;
            s.spare[(top + y) * s.width + left + x] = after;
            if (after == before[phase])
                continue;
            shared.ledger.add(s.sums, before[phase], TileSums::of_cell(colours[phase], x, y, -1),
                              left, top);
            shared.ledger.add(s.sums, after, TileSums::of_cell(colours[phase], x, y, 1), left, top);
        }
        __syncthreads();
        shared.ledger.close(s.sums, rank, left, top);
    }

    static dim3 tiles_of(const xa_sp_state& s)
    {
        return {blocks_for(s.width, tile_width), blocks_for(s.height, tile_height)};
    }

    static xa_status sweep(xa_engine* engine, xa_sp_state* s, void (*kernel)(xa_sp_state))
    {
        XA_TRY(launch_on(engine, s, kernel, {tiles_of(*s), {Columns, Rows}}));
        std::swap(s->labels, s->spare);
        return XA_OK;
    }
};

} // namespace xa::superpixels

#endif
