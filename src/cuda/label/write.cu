// Gives each run of a tile its final label, and expands the runs into pixels.
#include "cuda/label/measure.cuh"

namespace xa::labelling {
namespace {

enum class Measure { nothing, shapes, moments };

// The final label of a root in the tile's forest, or 0 if its component was dropped for its area.
// number.cu gives the formula.
__device__ int label_of_root(const xa_label_job& job, const Tiles& tiles, const Tile& tile,
                             unsigned entry)
{
    unsigned pixel = tile.pixel_of(tiles, entry);
    if (entry & run_meets_seam)
        pixel = find_root(tiles.parent, pixel);
    if (!job.consecutive)
        return static_cast<int>(pixel + job.first_pixel_base);
    const Tiles::Bit bit = tiles.root_bit(pixel);
    const unsigned roots = tiles.root_bits[bit.word];
    const unsigned before =
        tiles.roots_before_chunk[bit.word / words_per_chunk] + tiles.roots_before_word[bit.word];
    return roots & bit.mask ? static_cast<int>(before) + __popc(roots & (bit.mask - 1)) + 1 : 0;
}

// Fills `labels` with the label of each run: the roots first, and then the others from their roots.
// A thread notes which of its runs are roots, in a bit mask, before it looks any up. That way the
// lanes of a warp all follow their chains through global memory at the same time.
__device__ void label_runs(const xa_label_job& job, const Tiles& tiles, const Tile& tile,
                           int* labels)
{
    const int run_count = tiles.run_counts[blockIdx.x];
    unsigned roots = 0;
#pragma unroll 8
    for (int run = threadIdx.x, turn = 0; run < run_count; run += tile_threads, turn++) {
        const unsigned entry = labels[run] = tile.runs[run];
        roots |= entry / run_is_root << turn;
    }
    for (unsigned rest = roots; rest; rest &= rest - 1) {
        int& label = labels[threadIdx.x + (__ffs(rest) - 1) * tile_threads];
        label = label_of_root(job, tiles, tile, label);
    }
    __syncthreads();
    for (int run = threadIdx.x; run < run_count; run += tile_threads, roots >>= 1)
        if (!(roots & 1))
            labels[run] = labels[labels[run]];
}

// Writes the label of every pixel of the tile. Each thread stores `count` neighbours as one vector.
template <typename Label, int count>
__device__ void expand(const xa_image& out, int strip_rows, const Tile& tile, const Cell* cells,
                       const int* labels)
{
    struct alignas(count * sizeof(Label)) Vector {
        Label values[count];
    };
    constexpr int threads_across = tile_width / count;
    const int x = threadIdx.x % threads_across * count, column = x % 32;
    if (x >= tile.width)
        return;
    for (int strip = threadIdx.x / threads_across; strip * strip_rows < tile.height;
         strip += count) {
        const Cell cell = cells[strip * cells_across + x / 32];
        const unsigned starts = cell.starts >> column, top = cell.top >> column,
                       bottom = cell.bottom >> column;
        Vector upper, lower;
        int run = cell.run_before(column);
#pragma unroll
        for (int i = 0; i < count; i++) {
            run += starts >> i & 1;
            const int label = (top | bottom) >> i & 1 ? labels[run] : 0;
            upper.values[i] = static_cast<Label>(top >> i & 1 ? label : 0);
            lower.values[i] = static_cast<Label>(bottom >> i & 1 ? label : 0);
        }
        const int y = strip * strip_rows;
        *reinterpret_cast<Vector*>(XA_ROW(Label, out, tile.y + y) + tile.x + x) = upper;
        if (strip_rows == 2 && y + 1 < tile.height)
            *reinterpret_cast<Vector*>(XA_ROW(Label, out, tile.y + y + 1) + tile.x + x) = lower;
    }
}

template <typename Label>
__device__ void expand_tile(const xa_image& out, int strip_rows, const Tile& tile,
                            const Cell* cells, const int* labels)
{
    const uintptr_t layout =
        reinterpret_cast<uintptr_t>(out.data) | out.stride | tile.width * sizeof(Label);
    if (layout % (4 * sizeof(Label)) == 0)
        expand<Label, 4>(out, strip_rows, tile, cells, labels);
    else
        expand<Label, 1>(out, strip_rows, tile, cells, labels);
}

template <Measure measure>
__global__ void __launch_bounds__(tile_threads)
    write_tile(const xa_label_job job, const Tiles tiles)
{
    __shared__ Cell cells[tile_threads];
    int* labels = dynamic_shared<int>();
    const Tile tile(tiles);
    await_previous_kernel();
    const Cell cell = tile.has_cell ? tiles.cells[tile.cell] : Cell{};
    label_runs(job, tiles, tile, labels);
    cells[threadIdx.x] = cell;
    __syncthreads();
    if (job.labels.type == XA_U16)
        expand_tile<uint16_t>(job.labels, tiles.strip_rows, tile, cells, labels);
    else
        expand_tile<int32_t>(job.labels, tiles.strip_rows, tile, cells, labels);
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *static_cast<xa_count*>(job.count.data) =
            xa_label_count(tiles.root_bits ? *tiles.count : 0, job.labels.type);

    if constexpr (measure != Measure::nothing) {
        using Measurer = TileMeasure<measure == Measure::moments>;
        __shared__ typename Measurer::Shared shared;
        Measurer measurer(shared, tiles, tile, cell, job.tables.rows);
        measurer.clear();
        __syncthreads();
        measurer.add(labels);
    }
}

} // namespace

xa_status write_labels(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const auto kernel = job.tables.covariances.data ? write_tile<Measure::moments>
                        : job.tables.rows           ? write_tile<Measure::shapes>
                                                    : write_tile<Measure::nothing>;
    return launch(engine, kernel, {tiles.tile_count(), tile_threads, tiles.max_runs * sizeof(int)},
                  job, tiles);
}

} // namespace xa::labelling
