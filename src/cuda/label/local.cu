// The first stage of labelling: finds the components of each tile on its own, in shared memory.
// stages.cuh defines strips, cells, runs and tiles.
//
// A block numbers its tile's runs, and finds the *links*: pairs of runs in neighbouring strips that
// touch. It unites them in a union-find forest with one node for each run. Then it stores the
// forest, the first pixel of each component, and for an image the pixels on the tile's edges, for
// the later stages.
//
// As in Komura (2015), a run's first link to the strip above is simply stored as its parent. Only
// the remaining links need an atomic union, and they wait until the trees have been flattened.
#include "cuda/label/cells.cuh"

#include <cub/block/block_scan.cuh>

namespace xa::labelling {
namespace {

// A root's entry until place_roots gives it a first pixel. Its position is the largest possible, so
// that atomicMin replaces it.
constexpr unsigned unplaced_root = root_flag | run_position;

template <Mode mode>
struct Shared {
    using Scan = cub::BlockScan<int, tile_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    typename Scan::TempStorage scan;
    Cell cells[tile_threads];
    // The forest, by run. A cell starts at most 32 runs, or 16 in a mask, where gaps part them.
    unsigned parent[tile_threads * (mode == Mode::by_value ? 32 : 16)];
    unsigned root_bits[2 * tile_threads]; // the tile's part of Tiles::root_bits, by position
};

template <typename Visit>
__device__ void for_each_bit(unsigned bits, Visit visit)
{
    while (bits) {
        const int bit = 31 - __clz(bits);
        bits ^= 1u << bit;
        visit(bit);
    }
}

// Points every run straight at its root.
__device__ void flatten(unsigned* parent, int run_count)
{
    for (int run = threadIdx.x; run < run_count; run += tile_threads)
        find_root(parent, run);
    __syncthreads();
}

// Unites the runs that are linked to the strip above. `firsts` is each run's first link in the cell
// where it starts. No other thread writes that run's parent yet, so a plain store will do.
__device__ void unite_runs(unsigned* parent, int run_count, const Cell& cell, const Cell& above,
                           const Links& links)
{
    const unsigned firsts = first_after(cell.starts, links.straight);
    for_each_bit(firsts, [&](int x) { parent[cell.run_at(x)] = above.run_at(x); });
    __syncthreads();
    flatten(parent, run_count);
    for_each_bit(links.straight & ~firsts,
                 [&](int x) { unite(parent, cell.run_at(x), above.run_at(x), unplaced_root); });
    for_each_bit(links.to_upper_left,
                 [&](int x) { unite(parent, cell.run_at(x), above.run_before(x), unplaced_root); });
    for_each_bit(links.from_lower_left,
                 [&](int x) { unite(parent, cell.run_before(x), above.run_at(x), unplaced_root); });
}

// Unites this cell's runs with those of the slice before: in the row straight in front and, with
// diagonals, in the rows above and below that one. Most such links follow from others. If a pixel
// and the one in front both join the pixels above them, then that pair has made the link already;
// and a diagonal link is needless where a straight one leads to a neighbour of both ends.
//
// `joins_above` has, for each slot, the pixels that join the one above them within the tile.
template <typename T, Mode mode>
__device__ void unite_slices(Shared<mode>& shared, const unsigned* joins_above,
                             const xa_label_job& job, const StackedTile& tile, const Cell& cell,
                             unsigned equal_in_front)
{
    const int slot = threadIdx.x, across = tile.cells_across(),
              front = slot - tile.cells_in_plane();
    const Row own = {cell.top, from_the_left(cell.top, tile), cell.starts};
    const bool has_front = tile.at.z > 0;
    const unsigned joins_front = mode == Mode::by_value ? equal_in_front
                                 : has_front            ? cell.top & shared.cells[front].top
                                                        : 0;
#pragma unroll 1
    for (int turn = 0; turn < (job.diagonal ? 3 : 1); turn++) {
        const int dy = turn == 2 ? -1 : turn;
        const bool is_there = has_front && unsigned(tile.at.y + dy) < unsigned(tile.size.y);
        const Cell beside = is_there ? shared.cells[front + dy * across] : Cell{};
        const Row other = {beside.top, from_the_left(beside.top, tile), beside.starts};
        if (!is_there)
            continue;
        const unsigned bridged = joins_front | (dy ? joins_above[slot + (dy > 0) * across] : 0);
        const unsigned straight =
            dy ? straight_contacts(own, other, own.pixels & other.pixels, bridged)
               : straight_contacts(own, other, joins_front, joins_above[slot] & joins_above[front]);
        Contacts contacts = (dy ? job.corners : job.diagonal)
                                ? with_diagonals(straight, own, other, bridged)
                                : Contacts{straight, 0, 0};
        const T* own_pixels = row_beside<T>(job.image, tile, 0, 0);
        const T* other_pixels = row_beside<T>(job.image, tile, dy, -1);
        contacts.for_each([&](int x, int own_shift, int other_shift) {
            const bool is_sure = mode != Mode::by_value || !(dy || own_shift || other_shift);
            if (is_sure || own_pixels[x - own_shift] == other_pixels[x - other_shift])
                unite(shared.parent, run_of(cell, x, own_shift), run_of(beside, x, other_shift),
                      unplaced_root);
        });
    }
}

// Writes into each root's entry the position of its component's first pixel. The root is the
// component's lowest-numbered run, so that pixel is in the root's strip. But if strips have two
// rows, it may be in a later run: one that reaches the top row when the root does not. So every run
// in its root's strip offers its own first pixel to atomicMin.
//
// A thread may read a root's entry while another lowers it. That is harmless, since the reader uses
// only root_flag, which stays set.
template <Mode mode, typename Tile>
__device__ void place_roots(Shared<mode>& shared, const Cell& cell, const Tile& tile)
{
    const unsigned origin = root_flag | tile.position_of_slot(threadIdx.x);
    const unsigned first_of_strip = shared.cells[threadIdx.x & -tile.cells_across()].last_run + 1;
    cell.for_each_run([&](unsigned run, unsigned columns) {
        const unsigned entry = shared.parent[run];
        if (entry < first_of_strip)
            return;
        const unsigned upper = columns & cell.top;
        const unsigned first = upper ? __ffs(upper) - 1 : tile.full_width() + __ffs(columns) - 1;
        atomicMin(&shared.parent[entry < root_flag ? entry : run], origin + first);
    });
    __syncthreads();
}

// Marks a run's root with run_meets_seam, and returns the root's entry. Several threads may mark
// one root at once, but all write the same value.
__device__ unsigned mark_seam(unsigned* parent, int run)
{
    unsigned* entry = &parent[run];
    if (*entry < root_flag)
        entry = &parent[*entry];
    return *entry |= run_meets_seam;
}

// Describes the pixel at (x, y) on the tile's edge.
template <typename T, Mode mode>
__device__ SeamPixel seam_pixel(Shared<mode>& shared, const xa_label_job& job, const Tiles& tiles,
                                const FlatTile& tile, int x, int y)
{
    const int strip = mode == Mode::paired_rows ? y / 2 : y;
    const Cell cell = shared.cells[strip * tile.cells_across() + x / 32];
    if (!((mode == Mode::paired_rows && y % 2 ? cell.bottom : cell.top) >> x % 32 & 1))
        return {no_node, 0};
    const unsigned value = mode == Mode::by_value
                               ? XA_ROW(const T, job.image, tile.origin.y + y)[tile.origin.x + x]
                               : 0;
    return {tile.pixel_of(tiles, mark_seam(shared.parent, cell.run_at(x % 32))), value};
}

// Stores the pixels of each edge that faces another tile, for seams.cu.
template <typename T, Mode mode>
__device__ void store_seams(Shared<mode>& shared, const xa_label_job& job, const Tiles& tiles,
                            const FlatTile& tile)
{
    const auto at = [&](int x, int y) { return seam_pixel<T>(shared, job, tiles, tile, x, y); };
    // The two sides of seam s are lines 2s and 2s + 1 of its array. So the tile in row (or column)
    // t writes its near edge to line 2t - 1, and its far edge to line 2t.
    const int x = threadIdx.x, row = tile.place.y;
    const size_t width = tiles.size.x, height = tiles.size.y;
    if (x < tile.size.x && row > 0)
        tiles.row_seams[(2 * row - 1) * width + tile.origin.x + x] = at(x, 0);
    if (x < tile.size.x && row + 1 < tiles.grid.y)
        tiles.row_seams[2 * row * width + tile.origin.x + x] = at(x, tile.size.y - 1);

    const int y = threadIdx.x % (tile_threads / 2), is_right = threadIdx.x / (tile_threads / 2);
    const int line = 2 * tile.place.x - 1 + is_right;
    if (y < tile.size.y && line >= 0 && line < 2 * (tiles.grid.x - 1))
        tiles.column_seams[line * height + tile.origin.y + y] =
            at(is_right * (tile.full_width() - 1), y);
}

// Marks the components on each face that another tile shares, for faces.cu.
__device__ void mark_faces(unsigned* parent, const Cell& cell, const Tiles& tiles,
                           const StackedTile& tile)
{
    const auto is_first = [](int at, int place) { return at == 0 && place > 0; };
    const auto is_last = [](int end, int size, int place, int count) {
        return end == size && place + 1 < count;
    };
    const xa_voxel &at = tile.at, &place = tile.place;
    const bool lies_on_face =
        is_first(at.y, place.y) || is_first(at.z, place.z) ||
        is_last(at.y + tiles.strip_rows, tile.size.y, place.y, tiles.grid.y) ||
        is_last(at.z + 1, tile.size.z, place.z, tiles.grid.z);
    const unsigned exposed =
        lies_on_face ? all_lanes
                     : unsigned(is_first(at.x, place.x)) |
                           unsigned(is_last(at.x + 32, tile.size.x, place.x, tiles.grid.x)) << 31;
    // One column of each run will do.
    for_each_bit((cell.top | cell.bottom) & exposed & (cell.starts | 0x80000001),
                 [&](int x) { mark_seam(parent, cell.run_at(x)); });
}

// Stores the flat forest in 16 bits a run: entry >> 16 moves root_flag to run_is_root. Each
// component sets its bit in root_bits, and becomes a root of the forest over all tiles if a later
// stage will look it up there: to cross a seam, or to add up its area.
template <Mode mode, typename Tile>
__device__ void store_runs(Shared<mode>& shared, int run_count, bool filters, const Tiles& tiles,
                           const Tile& tile)
{
    for (int run = threadIdx.x; run < run_count; run += tile_threads) {
        const unsigned entry = shared.parent[run];
        tile.runs[run] = static_cast<uint16_t>(entry | entry >> 16);
        if (entry < root_flag)
            continue;
        if (filters || entry & run_meets_seam)
            tiles.parent[tile.pixel_of(tiles, entry)] = root_flag;
        if (tiles.root_bits)
            atomicOr(&shared.root_bits[(entry & run_position) / 32], 1u << entry % 32);
    }
    if (!tiles.root_bits)
        return;
    __syncthreads();
    const unsigned* own = shared.root_bits + tile.position_of_slot(threadIdx.x) / 32;
    if (tile.has_cell())
        tiles.root_bits[tile.word_index(tiles)] = own[0];
    if (mode == Mode::paired_rows && tile.columns_inside(1))
        tiles.root_bits[tile.word_index(tiles) + tiles.words] = own[tile.cells_across()];
}

// The blocks that must fit a multiprocessor, or 0 for any. Left to itself, the compiler holds three
// rows of values in registers at once, which leaves room for only two.
template <typename T, Mode mode, typename Tile>
constexpr int least_blocks = !Tile::is_stacked || mode != Mode::by_value ? 0
                             : sizeof(T) == 4                            ? 3
                                                                         : 4;

template <typename T, Mode mode, typename Tile>
__global__ void __launch_bounds__(tile_threads, least_blocks<T, mode, Tile>)
    label_tile(const xa_label_job job, const Tiles tiles)
{
    constexpr bool may_have_slices = Tile::is_stacked && mode != Mode::paired_rows;
    __shared__ Shared<mode> shared;
    __shared__ unsigned joins_above[may_have_slices ? tile_threads : 1];
    const Tile tile(tiles);
    shared.root_bits[threadIdx.x] = shared.root_bits[tile_threads + threadIdx.x] = 0;
    await_previous_kernel();

    Links equal = {};
    unsigned equal_in_front = 0;
    Cell cell = mode == Mode::by_value ? read_values<T>(job, tile, equal, equal_in_front)
                                       : read_mask<T, mode>(job, tile);
    int run_count = 0;
    typename Shared<mode>::Scan(shared.scan)
        .ExclusiveSum(__popc(cell.starts), cell.last_run, run_count);
    cell.last_run--;
    shared.cells[threadIdx.x] = cell;
    if (tile.has_cell())
        tiles.cells[tile.cell_index(tiles)] = cell;
    if (threadIdx.x == 0)
        tiles.run_counts[blockIdx.x] = run_count;
    for (int run = threadIdx.x; run < run_count; run += tile_threads)
        shared.parent[run] = unplaced_root;
    __syncthreads();

    const Cell above = tile.at.y ? shared.cells[threadIdx.x - tile.cells_across()] : Cell{};
    if constexpr (may_have_slices)
        joins_above[threadIdx.x] = above.top & (mode == Mode::by_value ? equal.straight : cell.top);
    unite_runs(shared.parent, run_count, cell, above,
               needed_links<mode>(cell, above, equal, tile, job.diagonal));
    if constexpr (may_have_slices)
        if (tile.size.z > 1)
            unite_slices<T>(shared, joins_above, job, tile, cell, equal_in_front);
    __syncthreads();
    flatten(shared.parent, run_count);
    place_roots(shared, cell, tile);
    if constexpr (Tile::is_stacked)
        mark_faces(shared.parent, cell, tiles, tile);
    else
        store_seams<T>(shared, job, tiles, tile);
    __syncthreads();
    store_runs(shared, run_count, job.filters, tiles, tile);
}

template <typename T, typename Tile>
auto kernel_for(const xa_label_job& job, const Tiles& tiles)
{
    if (job.by_value)
        return label_tile<T, Mode::by_value, Tile>;
    return tiles.strip_rows == 2 ? label_tile<T, Mode::paired_rows, Tile>
                                 : label_tile<T, Mode::mask, Tile>;
}

template <typename Tile>
auto kernel_for(const xa_label_job& job, const Tiles& tiles)
{
    const size_t size = xa_type_size(job.image.type);
    return size == 1   ? kernel_for<uint8_t, Tile>(job, tiles)
           : size == 2 ? kernel_for<uint16_t, Tile>(job, tiles)
                       : kernel_for<uint32_t, Tile>(job, tiles);
}

} // namespace

xa_status label_tiles(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const auto kernel =
        tiles.is_stacked ? kernel_for<StackedTile>(job, tiles) : kernel_for<FlatTile>(job, tiles);
    return launch(engine, kernel, {tiles.tile_count(), tile_threads}, job, tiles);
}

} // namespace xa::labelling
