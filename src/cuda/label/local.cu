// The first stage of labelling: finds the components of each tile on its own, in shared memory.
// stages.cuh defines strips, cells, runs and tiles.
//
// A block numbers its tile's runs, and finds the *links*: pairs of runs in neighbouring strips that
// touch. It unites them in a union-find forest with one node for each run. Then it stores the
// forest, the first pixel of each component, and the pixels on the tile's edges, for the later
// stages.
//
// As in Komura (2015), a run's first link to the strip above is simply stored as its parent. Only
// the remaining links need an atomic union, and they wait until the trees have been flattened.
#include "cuda/label/pixels.cuh"
#include "cuda/label/stages.cuh"

#include <cub/block/block_scan.cuh>

namespace xa::labelling {
namespace {

// A mask with 4- or 8-connectivity, or labelling by value with either. Only mask8 has strips of two
// rows.
enum class Mode { mask4, mask8, by_value };

// A root's entry until place_roots gives it a first pixel. Its position is the largest possible, so
// that atomicMin replaces it.
constexpr unsigned unplaced_root = root_flag | run_position;

// The links from a cell to the cell above it, with one bit for each column x. "The run at x" is the
// last one that begins at or before x. Only 8-connected labelling by value uses the last two.
//     straight          the lower run at x      with the upper run at x
//     to_upper_left     the lower run at x      with the upper run at x - 1
//     from_lower_left   the lower run at x - 1  with the upper run at x
struct Links {
    unsigned straight, to_upper_left, from_lower_left;
};

template <Mode mode>
struct Shared {
    using Scan = cub::BlockScan<int, tile_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    typename Scan::TempStorage scan;
    Cell cells[tile_threads];
    // The forest, by run. A cell starts at most 32 runs, or 16 in a mask, where gaps part them.
    unsigned parent[tile_threads * (mode == Mode::by_value ? 32 : 16)];
    unsigned root_bits[2 * tile_threads]; // the tile's part of Tiles::root_bits: up to 64 rows
};

// For each bit of `marks`, selects the first bit of `events` at or after it. Adding a mark to
// ~events starts a carry, which ripples up to the next event and sets that bit.
__device__ unsigned first_after(unsigned marks, unsigned events)
{
    return ((~events + (marks & ~events)) | marks) & events;
}

// Shifts a cell's bits one column to the right. Column 0 gets the last column of the cell on the
// left, which the previous lane holds, or 0 at the tile's edge.
__device__ unsigned from_the_left(unsigned bits, const Tile& tile)
{
    const unsigned before = __shfl_up_sync(all_lanes, bits, 1);
    return __funnelshift_l(tile.cell_x ? before : 0, bits, 1);
}

// The 32 pixels of this thread's columns in row y of the tile; zeros outside the tile.
template <typename T>
__device__ Pixels<T> load_row(const xa_image& image, const Tile& tile, int y)
{
    if (tile.cell_x >= tile.width || y < 0 || y >= tile.height)
        return {};
    const int x = tile.x + tile.cell_x;
    return Pixels<T>::load(XA_ROW(const T, image, tile.y + y) + x, image.width - x);
}

// This thread's cell of a mask. A run starts at each occupied column that follows an empty one.
template <typename T, Mode mode>
__device__ Cell read_mask(const xa_label_job& job, const Tile& tile)
{
    const Pixels<T> background = Pixels<T>::all(job.background);
    const Pixels<T> top = load_row<T>(job.image, tile, tile.cell_y);
    Cell cell = {};
    if (mode == Mode::mask8)
        cell.bottom = load_row<T>(job.image, tile, tile.cell_y + 1).unlike(background) &
                      tile.columns_inside(1);
    cell.top = top.unlike(background) & tile.columns_inside(0);
    const unsigned occupied = cell.top | cell.bottom;
    cell.starts = occupied & ~from_the_left(occupied, tile);
    return cell;
}

// This thread's cell when labelling by value, where a run starts at each change of value. `equal`
// gets the pairs of equal pixels between this row and the one above, for needed_links to thin out.
template <typename T>
__device__ Cell read_values(const xa_label_job& job, const Tile& tile, Links& equal)
{
    const Pixels<T> row = load_row<T>(job.image, tile, tile.cell_y);
    const Pixels<T> above = load_row<T>(job.image, tile, tile.cell_y - 1);
    const Pixels<T> left = row.to_the_left();
    const unsigned inside = tile.columns_inside(0), tile_edge = tile.cell_x == 0;
    const unsigned changes = row.unlike(left) | tile_edge;
    Cell cell = {};
    cell.top = job.has_background ? row.unlike(Pixels<T>::all(job.background)) & inside : inside;
    cell.starts = cell.top & changes;
    equal.straight = cell.top & ~row.unlike(above);
    if (job.diagonal) {
        equal.to_upper_left = ~row.unlike(above.to_the_left()) & ~tile_edge;
        equal.from_lower_left = ~left.unlike(above) & changes & inside & ~tile_edge;
    }
    return cell;
}

// The links that have to be united. Two runs may touch in many columns, but one link is enough: so
// a contact is kept only if it is the first since either run began (or, in mask8, since the cell
// did).
template <Mode mode>
__device__ Links needed_links(const Cell& cell, const Cell& above, const Links& equal,
                              const Tile& tile)
{
    const unsigned starts = cell.starts | above.starts;
    if (mode == Mode::mask4)
        return {cell.top & above.top & starts, 0, 0};
    if (mode == Mode::mask8) {
        const unsigned upper = above.bottom, lower = cell.top;
        const unsigned touching =
            (lower & (upper | from_the_left(upper, tile))) | (upper & from_the_left(lower, tile));
        return {first_after(starts | 1, touching), 0, 0};
    }
    if (tile.cell_y == 0)
        return {};
    return {equal.straight & starts, equal.to_upper_left & cell.starts & ~equal.straight,
            equal.from_lower_left & above.starts};
}

template <typename Visit>
__device__ void for_each_bit(unsigned bits, Visit visit)
{
    while (bits) {
        const int bit = 31 - __clz(bits);
        bits ^= 1u << bit;
        visit(bit);
    }
}

// Points every run straight at its root. A thread writes only its own runs' entries, but writes
// each step, which shortens the walks of other threads that pass through them.
__device__ void flatten(volatile unsigned* parent, int run_count)
{
    for (int run = threadIdx.x; run < run_count; run += tile_threads) {
        unsigned above = parent[run];
        if (above < root_flag)
            while ((above = parent[above]) < root_flag)
                parent[run] = above;
    }
    __syncthreads();
}

// Unites the linked runs, and leaves the forest flat. `firsts` is each run's first link in the cell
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
    __syncthreads();
    flatten(parent, run_count);
}

// Writes into each root's entry the position of its component's first pixel in the tile,
// y * tile_width + x. The root is the component's lowest-numbered run, so that pixel is in the
// root's strip. But if strips have two rows, it may be in a later run: one that reaches the top row
// when the root does not. So every run in its root's strip offers its own first pixel to atomicMin.
//
// A thread may read a root's entry while another lowers it. That is harmless, since the reader uses
// only root_flag, which stays set.
template <Mode mode>
__device__ void place_roots(Shared<mode>& shared, const Cell& cell, const Tile& tile)
{
    const unsigned origin = root_flag | (tile.cell_y * tile_width + tile.cell_x);
    const unsigned first_of_strip =
        shared.cells[threadIdx.x / cells_across * cells_across].last_run + 1;
    cell.for_each_run([&](unsigned run, unsigned columns) {
        const unsigned entry = shared.parent[run];
        if (entry < first_of_strip)
            return;
        const unsigned upper = columns & cell.top;
        const unsigned first = upper ? __ffs(upper) - 1 : tile_width + __ffs(columns) - 1;
        atomicMin(&shared.parent[entry < root_flag ? entry : run], origin + first);
    });
    __syncthreads();
}

// Describes the pixel at (x, y) on the tile's edge, and marks its root with run_meets_seam. Several
// threads may mark one root at once, but all write the same value.
template <typename T, Mode mode>
__device__ SeamPixel seam_pixel(Shared<mode>& shared, const xa_label_job& job, const Tiles& tiles,
                                const Tile& tile, int x, int y)
{
    const int strip = mode == Mode::mask8 ? y / 2 : y;
    const Cell cell = shared.cells[strip * cells_across + x / 32];
    if (!((mode == Mode::mask8 && y % 2 ? cell.bottom : cell.top) >> x % 32 & 1))
        return {no_node, 0};
    unsigned* entry = &shared.parent[cell.run_at(x % 32)];
    if (*entry < root_flag)
        entry = &shared.parent[*entry];
    const unsigned value =
        mode == Mode::by_value ? XA_ROW(const T, job.image, tile.y + y)[tile.x + x] : 0;
    return {tile.pixel_of(tiles, *entry |= run_meets_seam), value};
}

// Stores the pixels of each edge that faces another tile, for seams.cu.
template <typename T, Mode mode>
__device__ void store_seams(Shared<mode>& shared, const xa_label_job& job, const Tiles& tiles,
                            const Tile& tile)
{
    const auto at = [&](int x, int y) { return seam_pixel<T>(shared, job, tiles, tile, x, y); };
    // The two sides of seam s are lines 2s and 2s + 1 of its array. So the tile in row (or column)
    // t writes its near edge to line 2t - 1, and its far edge to line 2t.
    const int x = threadIdx.x;
    const size_t width = tiles.width, height = tiles.height;
    if (x < tile.width && tile.row > 0)
        tiles.row_seams[(2 * tile.row - 1) * width + tile.x + x] = at(x, 0);
    if (x < tile.width && tile.row + 1 < tiles.down)
        tiles.row_seams[2 * tile.row * width + tile.x + x] = at(x, tile.height - 1);

    const int y = threadIdx.x % (tile_threads / 2), is_right = threadIdx.x / (tile_threads / 2);
    const int line = 2 * tile.column - 1 + is_right;
    if (y < tile.height && line >= 0 && line < 2 * (tiles.across - 1))
        tiles.column_seams[line * height + tile.y + y] = at(is_right * (tile_width - 1), y);
    __syncthreads();
}

// Stores the flat forest in 16 bits a run: entry >> 16 moves root_flag to run_is_root. Each
// component sets its bit in root_bits, and becomes a root of the image-wide forest if a later stage
// will look it up there: to cross a seam, or to add up its area.
template <Mode mode>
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
    for (int i = threadIdx.x; i < tile.height * cells_across && tile.cell_x < tile.width;
         i += tile_threads) {
        const size_t y = tile.y + i / cells_across;
        tiles.root_bits[y * tiles.words + (tile.x + tile.cell_x) / 32] = shared.root_bits[i];
    }
}

template <typename T, Mode mode>
__global__ void __launch_bounds__(tile_threads)
    label_tile(const xa_label_job job, const Tiles tiles)
{
    __shared__ Shared<mode> shared;
    const Tile tile(tiles);
    shared.root_bits[threadIdx.x] = shared.root_bits[tile_threads + threadIdx.x] = 0;
    await_previous_kernel();

    Links equal = {};
    Cell cell =
        mode == Mode::by_value ? read_values<T>(job, tile, equal) : read_mask<T, mode>(job, tile);
    int run_count = 0;
    typename Shared<mode>::Scan(shared.scan)
        .ExclusiveSum(__popc(cell.starts), cell.last_run, run_count);
    cell.last_run--;
    shared.cells[threadIdx.x] = cell;
    if (tile.has_cell)
        tiles.cells[tile.cell] = cell;
    if (threadIdx.x == 0)
        tiles.run_counts[blockIdx.x] = run_count;
    for (int run = threadIdx.x; run < run_count; run += tile_threads)
        shared.parent[run] = unplaced_root;
    __syncthreads();

    const Cell above = tile.cell_y ? shared.cells[threadIdx.x - cells_across] : Cell{};
    unite_runs(shared.parent, run_count, cell, above, needed_links<mode>(cell, above, equal, tile));
    place_roots(shared, cell, tile);
    store_seams<T>(shared, job, tiles, tile);
    store_runs(shared, run_count, job.filters, tiles, tile);
}

template <typename T>
auto kernel_for(const xa_label_job& job)
{
    if (job.by_value)
        return label_tile<T, Mode::by_value>;
    return job.diagonal ? label_tile<T, Mode::mask8> : label_tile<T, Mode::mask4>;
}

} // namespace

xa_status label_tiles(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const size_t size = xa_type_size(job.image.type);
    const auto kernel = size == 1   ? kernel_for<uint8_t>(job)
                        : size == 2 ? kernel_for<uint16_t>(job)
                                    : kernel_for<uint32_t>(job);
    return launch(engine, kernel, {tiles.tile_count(), tile_threads}, job, tiles);
}

} // namespace xa::labelling
