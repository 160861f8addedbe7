// Labels the cells of a new level, and sums up its regions.
#include "cuda/superpixels/ledger.cuh"

namespace xa::superpixels {
namespace {

// A thread takes two columns of `rows` cells. It sums consecutive cells of one label in registers,
// and adds them to the ledger at once.
constexpr int columns = 2;

template <xa_sp_pattern Pattern>
struct FromPattern {
    // More would leave too few threads at the coarsest level.
    static constexpr int rows = Pattern == XA_SP_PIECES ? 4 : 1;

    __device__ static int32_t label_at(const xa_sp_state& s, int x, int y)
    {
        return xa_sp_first_label(&s, Pattern, x, y);
    }
};

struct FromAbove {
    static constexpr int rows = 4;

    __device__ static int32_t label_at(const xa_sp_state& s, int x, int y)
    {
        return xa_sp_inherited_label(&s, x, y);
    }
};

template <typename Source>
__global__ void __launch_bounds__(block_threads) place_cells(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    constexpr int cells = columns * Source::rows;
    __shared__ Ledger ledger;
    const int rank = threadIdx.y * warp_size + threadIdx.x;
    const int left = blockIdx.x * warp_size * columns, top = blockIdx.y * block_rows * Source::rows;
    const int own_x = threadIdx.x * columns, own_y = threadIdx.y * Source::rows;
    ledger.open(rank);
    if (!has_work(s))
        return;

    int32_t colours[cells], labels[cells];
#pragma unroll
    for (int i = 0; i < cells; i++) {
        const int x = min(left + own_x + i % columns, s.width - 1),
                  y = min(top + own_y + i / columns, s.height - 1);
        colours[i] = s.colours[y * s.width + x];
        labels[i] = Source::label_at(s, x, y);
    }
#pragma unroll
    for (int i = 0; i < cells; i++) {
        const int x = left + own_x + i % columns, y = top + own_y + i / columns;
        const bool is_inside = x < s.width && y < s.height;
        labels[i] = is_inside && colours[i] != XA_SP_MASKED ? labels[i] : XA_SP_NONE;
        if (is_inside)
            s.labels[y * s.width + x] = labels[i];
    }
    __syncthreads();

    TileSums run = {};
#pragma unroll
    for (int i = 0; i < cells; i++) {
        run.add(colours[i], own_x + i % columns, own_y + i / columns, 1);
        if (i + 1 < cells && labels[(i + 1) % cells] == labels[i])
            continue;
        if (labels[i] != XA_SP_NONE)
            ledger.add(s.sums, labels[i], run, left, top);
        run = {};
    }
    __syncthreads();
    ledger.close(s.sums, rank, left, top);
}

__global__ void clear_sums(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    if (const int index = index_of_thread(); index < s.capacity)
        xa_sp_clear_sums(&s, index);
}

template <typename Source>
xa_status place(xa_engine* engine, const xa_sp_state* s)
{
    const Grid grid = over_cells(xa_divide_up(s->width, columns),
                                 xa_divide_up(s->height, Source::rows), block_rows);
    return launch_on(engine, s, place_cells<Source>, grid);
}

} // namespace

xa_status start(xa_engine* engine, const xa_sp_state* s)
{
    const xa_sp_pattern pattern = s->grid.pattern;
    if (pattern == XA_SP_PIECES)
        XA_TRY(run_pass(engine, s, {xa_sp_note_origin_pass, 0, 0, s->width, s->height}));
    return (pattern == XA_SP_RECTANGLES  ? place<FromPattern<XA_SP_RECTANGLES>>
            : pattern == XA_SP_HONEYCOMB ? place<FromPattern<XA_SP_HONEYCOMB>>
                                         : place<FromPattern<XA_SP_PIECES>>)(engine, s);
}

xa_status inherit(xa_engine* engine, const xa_sp_state* s)
{
    XA_TRY(launch_on(engine, s, clear_sums, over_indices(s->capacity)));
    return place<FromAbove>(engine, s);
}

} // namespace xa::superpixels
