// Gives each run of a tile its final label, and expands the runs into pixels.
#include "cuda/label/measure.cuh"

#include <type_traits>

namespace xa::labelling {
namespace {

// The final label of a root in the tile's forest, or 0 if its component was dropped for its area.
// number.cu gives the formula.
template <typename Tile>
__device__ int label_of_root(const xa_label_job& job, const Tiles& tiles, const Tile& tile,
                             unsigned entry)
{
    unsigned pixel = tile.pixel_of(tiles, entry);
    if (entry & run_meets_seam)
        pixel = find_root(tiles.parent, pixel);
    const unsigned item = tile.origin.item + tile.first_pixel(entry).item;
    if (!job.consecutive)
        return static_cast<int>(pixel - item * tiles.item_pixels() + job.first_pixel_base);
    const Tiles::Bit bit = tiles.root_bit(pixel);
    const unsigned roots = tiles.root_bits[bit.word];
    const unsigned before =
        tiles.roots_before(bit.word) - (item ? tiles.roots_before(item * tiles.item_words()) : 0);
    return roots & bit.mask ? static_cast<int>(before) + __popc(roots & (bit.mask - 1)) + 1 : 0;
}

// Fills `labels` with the label of each run: the roots first, and then the others from their roots.
// A thread notes which of its runs are roots, in a bit mask, before it looks any up. That way the
// lanes of a warp all follow their chains through global memory at the same time.
template <typename Tile>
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

template <typename Label>
__device__ ptrdiff_t offset_of(const xa_image& image, xa_voxel at)
{
    return at.x * ptrdiff_t{sizeof(Label)} + xa_row_offset(&image, at);
}

// Stores neighbouring labels as one vector, with 0 for each that has no bit in `foreground`.
template <typename Label, int count>
__device__ void store_labels(char* first, const int (&labels)[count], unsigned foreground)
{
    struct alignas(count * sizeof(Label)) {
        Label values[count];
    } vector;
#pragma unroll
    for (int i = 0; i < count; i++)
        vector.values[i] = static_cast<Label>(foreground & 1u << i ? labels[i] : 0);
    *reinterpret_cast<decltype(vector)*>(first) = vector;
}

// Writes the label of every pixel of the tile, `count` neighbours to a thread. Instructions limit
// this as much as memory does. So a thread finds its place once, and each turn moves the whole
// block by one offset: `own_slot` and `slots` share no bit, so their cells' coordinates add.
template <typename Label, int count, typename Tile>
__device__ void expand(const xa_image& out, const Tile& tile, const Cell* cells, const int* labels)
{
    constexpr int threads_in_cell = 32 / count;
    const int own_slot = threadIdx.x / threads_in_cell;
    const int column = threadIdx.x % threads_in_cell * count;
    xa_voxel own = tile.cell_in_slot(own_slot);
    own.x += column;
    const ptrdiff_t own_offset = offset_of<Label>(out, tile.in_input(own));
#pragma unroll 2
    for (int slots = 0; slots < tile_threads; slots += tile_threads / threads_in_cell) {
        const xa_voxel by = tile.cell_in_slot(slots);
        const xa_voxel at = {own.x + by.x, own.y + by.y, own.z + by.z, own.item + by.item};
        if (!tile.holds(at))
            continue;
        const Cell cell = cells[own_slot + slots];
        const unsigned starts = cell.starts >> column;
        int run = cell.run_before(column), of_columns[count];
#pragma unroll
        for (int i = 0; i < count; i++) {
            run += starts >> i & 1;
            // `run` is -1 before the tile's first. What is read for the background is discarded.
            of_columns[i] = labels[max(run, 0)];
        }
        char* first = static_cast<char*>(out.data) + own_offset + offset_of<Label>(out, by);
        store_labels<Label>(first, of_columns, cell.top >> column);
        if (tile.row_shift && at.y + 1 < tile.size.y)
            store_labels<Label>(first + out.stride, of_columns, cell.bottom >> column);
    }
}

template <typename Label, typename Tile>
__device__ void expand_tile(const xa_image& out, const Tile& tile, const Cell* cells,
                            const int* labels)
{
    const uintptr_t layout = reinterpret_cast<uintptr_t>(out.data) | out.stride |
                             (Tile::is_stacked ? out.slice_stride | out.item_stride : 0) |
                             tile.size.x * sizeof(Label);
    if (layout % (4 * sizeof(Label)) == 0)
        expand<Label, 4>(out, tile, cells, labels);
    else
        expand<Label, 1>(out, tile, cells, labels);
}

// `Measurer` is a TileMeasure, or void if there are no tables.
template <typename Tile, typename Measurer>
__global__ void __launch_bounds__(tile_threads)
    write_tile(const xa_label_job job, const Tiles tiles)
{
    __shared__ Cell cells[tile_threads];
    int* labels = dynamic_shared<int>();
    const Tile tile(tiles);
    await_previous_kernel();
    const Cell cell = tile.load_cell(tiles);
    label_runs(job, tiles, tile, labels);
    cells[threadIdx.x] = cell;
    __syncthreads();
    if (job.labels.type == XA_U16)
        expand_tile<uint16_t>(job.labels, tile, cells, labels);
    else
        expand_tile<int32_t>(job.labels, tile, cells, labels);
    if (const xa_voxel at = tile.in_input(tile.at); tile.has_cell() && !(at.x | at.y | at.z))
        *XA_ROW(xa_count, job.count, at.item) =
            xa_label_count(tiles.root_bits ? tiles.count_of(at.item) : 0, job.labels.type);

    if constexpr (!std::is_void_v<Measurer>) {
        __shared__ typename Measurer::Shared shared;
        Measurer measurer(shared, tiles, tile, cell);
        measurer.clear();
        __syncthreads();
        measurer.add(labels);
    }
}

template <typename Tile, bool with_depth>
auto kernel_for(const xa_label_tables& tables)
{
    return tables.covariances.data ? write_tile<Tile, TileMeasure<Tile, true, with_depth>>
           : tables.rows           ? write_tile<Tile, TileMeasure<Tile, false, with_depth>>
                                   : write_tile<Tile, void>;
}

} // namespace

xa_status write_labels(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const auto kernel = !tiles.is_stacked  ? kernel_for<FlatTile, false>(job.tables)
                        : tiles.size.z > 1 ? kernel_for<StackedTile, true>(job.tables)
                                           : kernel_for<StackedTile, false>(job.tables);
    return launch(engine, kernel, {tiles.tile_count(), tile_threads, tiles.max_runs * sizeof(int)},
                  job, tiles);
}

} // namespace xa::labelling
