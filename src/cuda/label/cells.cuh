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

// This thread's cell of a mask. A run starts at each occupied column that follows an empty one.
template <typename T, Mode mode, typename Tile>
__device__ Cell read_mask(const xa_label_job& job, const Tile& tile)
{
    const Pixels<T> background = Pixels<T>::all(job.background);
    const Pixels<T> top = load_row<T>(job.image, tile, 0);
    Cell cell = {};
    if (mode == Mode::paired_rows)
        cell.bottom = load_row<T>(job.image, tile, 1).unlike(background) & tile.columns_inside(1);
    cell.top = top.unlike(background) & tile.columns_inside(0);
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
