// For local.cu: turns a thread's pixels into its cell, and finds the cell's links to the one above.
#ifndef XA_CUDA_LABEL_CELLS_CUH
#define XA_CUDA_LABEL_CELLS_CUH

#include "cuda/label/contacts.cuh"
#include "cuda/label/stages.cuh"
#include "cuda/runtime/pixels.cuh"

namespace xa::labelling {

// A mask in strips of one row or of two, or labelling by value.
enum class Mode { mask, paired_rows, by_value };

// The links from a cell to the cell above it, with one bit for each column x. "The run at x" is the
// last one that begins at or before x. Only labelling by value, with diagonals, uses the last two.
//     straight          the lower run at x      with the upper run at x
//     to_upper_left     the lower run at x      with the upper run at x - 1
//     from_lower_left   the lower run at x - 1  with the upper run at x
struct Links {
    unsigned straight, to_upper_left, from_lower_left;
};

// Shifts a cell's bits one column to the right. Column 0 gets the last column of the cell on the
// left, which the previous lane holds, or 0 at the tile's edge.
template <typename Tile>
__device__ unsigned from_the_left(unsigned bits, const Tile& tile)
{
    const unsigned before = __shfl_up_sync(all_lanes, bits, 1);
    return __funnelshift_l(tile.at.x ? before : 0, bits, 1);
}

// The first pixel of the row at (dy, dz) from this thread's cell, in its columns.
template <typename T, typename Tile>
__device__ const T* row_beside(const xa_image& image, const Tile& tile, int dy, int dz)
{
    const xa_voxel at = tile.in_input({tile.at.x, tile.at.y + dy, tile.at.z + dz, tile.at.item});
    return &XA_PIXEL(const T, image, at);
}

// The 32 pixels that lie dy rows and dz slices from this thread's; zeros outside the tile.
template <typename T, typename Tile>
__device__ Pixels<T> load_row(const xa_image& image, const Tile& tile, int dy, int dz = 0)
{
    if (!tile.has_cell() || unsigned(tile.at.y + dy) >= unsigned(tile.size.y) || tile.at.z + dz < 0)
        return {};
    return Pixels<T>::load(row_beside<T>(image, tile, dy, dz),
                           image.width - tile.origin.x - tile.at.x);
}

// The foreground of a row of 32-bit pixels, in a flat tile of full width whose rows are aligned.
// A cell is then a whole cache line, and a warp that loaded one for each lane would touch 32 lines
// at once. So the eight lanes of a strip load each of its cells together, four pixels to a lane.
// Lane i then has nibble i of every cell, and the lanes transpose those 8×8 nibbles.
__device__ inline unsigned read_wide_row(const xa_label_job& job, const FlatTile& tile, int dy)
{
    constexpr int cells = 1 << flat_shift_x;
    static_assert(cells == 8);
    const int lane = threadIdx.x % cells, y = tile.origin.y + min(tile.at.y + dy, tile.size.y - 1);
    const auto* row =
        reinterpret_cast<const uint4*>(XA_ROW(const uint32_t, job.image, y) + tile.origin.x);
    const auto is_set = [&](unsigned pixel) {
        return unsigned{(pixel & xa_telling_bits(&job)) != job.background};
    };
    unsigned bits = 0;
#pragma unroll
    for (int cell = 0; cell < cells; cell++) {
        const uint4 four = row[cell * cells + lane];
        bits |= (is_set(four.x) | is_set(four.y) << 1 | is_set(four.z) << 2 | is_set(four.w) << 3)
                << 4 * cell;
    }
#pragma unroll
    for (int apart = cells / 2; apart; apart /= 2) {
        const unsigned low = all_lanes / ((1u << 4 * apart) + 1); // 0x0000ffff, 0x00ff00ff, …
        const unsigned other = __shfl_xor_sync(all_lanes, bits, apart);
        bits = lane & apart ? (bits & ~low) | (other & ~low) >> 4 * apart
                            : (bits & low) | (other & low) << 4 * apart;
    }
    return bits;
}

// The foreground of `rows` rows of a mask from this thread's on, and anything outside the tile.
template <typename T, int rows, typename Tile>
__device__ void read_foreground(const xa_label_job& job, const Tile& tile, unsigned (&bits)[2])
{
    if constexpr (sizeof(T) == 4 && !Tile::is_stacked) {
        const uintptr_t layout = reinterpret_cast<uintptr_t>(job.image.data) | job.image.stride;
        if (tile.size.x == tile.full_width() && layout % sizeof(uint4) == 0) {
#pragma unroll
            for (int dy = 0; dy < rows; dy++)
                bits[dy] = read_wide_row(job, tile, dy);
            return;
        }
    }
#pragma unroll
    for (int dy = 0; dy < rows; dy++) {
        Pixels<T> row = load_row<T>(job.image, tile, dy);
        if constexpr (sizeof(T) == 4) {
#pragma unroll
            for (unsigned& pixel : row.words)
                pixel &= xa_telling_bits(&job);
        }
        bits[dy] = row.unlike(Pixels<T>::all(job.background));
    }
}

// This thread's cell of a mask. A run starts at each occupied column that follows an empty one.
template <typename T, Mode mode, typename Tile>
__device__ Cell read_mask(const xa_label_job& job, const Tile& tile)
{
    unsigned foreground[2] = {};
    read_foreground<T, mode == Mode::paired_rows ? 2 : 1>(job, tile, foreground);
    Cell cell = {};
    cell.top = foreground[0] & tile.columns_inside(0);
    cell.bottom = foreground[1] & tile.columns_inside(1);
    const unsigned occupied = cell.top | cell.bottom;
    cell.starts = occupied & ~from_the_left(occupied, tile);
    return cell;
}

// This thread's cell when labelling by value, where a run starts at each change of value. `equal`
// gets the pairs of equal pixels between this row and the one above, for needed_links to thin out.
// `equal_in_front` gets the pixels that equal those of the slice before.
template <typename T, typename Tile>
__device__ Cell read_values(const xa_label_job& job, const Tile& tile, Links& equal,
                            unsigned& equal_in_front)
{
    const Pixels<T> row = load_row<T>(job.image, tile, 0);
    if (Tile::is_stacked && tile.at.z > 0)
        equal_in_front = ~row.unlike(load_row<T>(job.image, tile, 0, -1));
    const Pixels<T> above = load_row<T>(job.image, tile, -1);
    const Pixels<T> left = row.to_the_left();
    const unsigned inside = tile.columns_inside(0), tile_edge = tile.at.x == 0;
    const unsigned changes = row.unlike(left) | tile_edge;
    Cell cell = {};
    cell.top = job.has_background ? row.unlike(Pixels<T>::all(job.background)) & inside : inside;
    cell.starts = cell.top & changes;
    equal.straight = cell.top & ~row.unlike(above);
    equal_in_front &= cell.top;
    if (job.diagonal) {
        equal.to_upper_left = ~row.unlike(above.to_the_left()) & ~tile_edge;
        equal.from_lower_left = ~left.unlike(above) & changes & inside & ~tile_edge;
    }
    return cell;
}

// The links that have to be united. Two runs may touch in many columns, but one link is enough: so
// a contact is kept only if it is the first since either run began (or, with diagonals in a mask,
// since the cell did).
template <Mode mode, typename Tile>
__device__ Links needed_links(const Cell& cell, const Cell& above, const Links& equal,
                              const Tile& tile, bool diagonal)
{
    const unsigned starts = cell.starts | above.starts;
    if (mode == Mode::mask && !(Tile::is_stacked && diagonal))
        return {cell.top & above.top & starts, 0, 0};
    if (mode != Mode::by_value) {
        const unsigned upper = mode == Mode::mask ? above.top : above.bottom, lower = cell.top;
        const unsigned touching =
            (lower & (upper | from_the_left(upper, tile))) | (upper & from_the_left(lower, tile));
        return {first_after(starts | 1, touching), 0, 0};
    }
    if (tile.at.y == 0)
        return {};
    return {equal.straight & starts, equal.to_upper_left & cell.starts & ~equal.straight,
            equal.from_lower_left & above.starts};
}

} // namespace xa::labelling

#endif
