// How labelling on CUDA divides its input, and what it keeps for each part. stages.cuh defines
// strips, cells, runs, tiles and seams.
#ifndef XA_CUDA_LABEL_TILES_CUH
#define XA_CUDA_LABEL_TILES_CUH

#include "cuda/runtime/launch.cuh"
#include "label/maths/tables.h"

namespace xa::labelling {

constexpr int tile_shift = 8, tile_threads = 1 << tile_shift;
constexpr int flat_shift_x = 3, flat_shift_y = tile_shift - flat_shift_x; // 8×32 cells
constexpr int words_per_chunk = 1024; // a chunk: the words of root_bits that one block ranks

// An entry of Tiles::runs is the number of the run's root within the tile. A root's own entry is
// instead run_is_root, plus run_meets_seam if its component touches a seam, plus the *position* of
// the component's first pixel: its place in the raster order of a whole tile.
constexpr unsigned run_is_root = 0x8000, run_meets_seam = 0x4000, run_position = 0x3fff;

struct alignas(16) Cell {
    unsigned top, bottom; // foreground bits of the strip's rows; bottom is 0 with one row
    unsigned starts;      // the columns where a run begins
    int last_run;         // the number of the last run that began before this cell, or -1

    // The last run that begins at or before `column`, and the last that begins before it.
    __device__ int run_at(int column) const { return last_run + __popc(starts << (31 - column)); }
    __device__ int run_before(int column) const
    {
        return last_run + __popc(starts & ((1u << column) - 1));
    }

    // Calls visit(run, columns) for each run that has columns in this cell, including one that
    // continues from the cell on the left. `columns` is a bit mask.
    template <typename Visit>
    __device__ void for_each_run(Visit visit) const
    {
        const unsigned occupied = top | bottom, continued = occupied & ~starts & 1;
        int run = last_run + 1 - static_cast<int>(continued);
        for (unsigned heads = starts | continued; heads; run++) {
            const unsigned head = heads & -heads;
            heads ^= head;
            visit(run, ((heads & -heads) - head) & occupied);
        }
    }
};

// A pixel beside a seam between flat tiles.
struct alignas(8) SeamPixel {
    unsigned node;  // index of its component's first pixel within its tile; background: no_node
    unsigned value; // the pixel's value when labelling by value, else 0
};

// The division of the input, and the scratch that passes from stage to stage. Here a pixel's index,
// and a row's, counts on through all the items.
struct Tiles {
    xa_voxel size;     // in pixels, and the number of items
    int strip_rows;    // 1 or 2
    int words, strips; // cells in a strip, and strips in a plane
    bool is_stacked;
    xa_voxel shifts; // log2 of a tile's cells along each axis; they add up to tile_shift
    xa_voxel grid;   // the number of tiles along each axis
    int max_runs;    // in one tile
    int table_rows;  // for each item

    Cell* cells;     // by strip, `words` to each
    uint16_t* runs;  // each tile's flat forest, with room for an entry for each of its pixels
    int* run_counts; // by tile
    // For flat tiles: both sides of each seam between their rows, and between their columns.
    SeamPixel *row_seams, *column_seams;
    // The forest over all tiles, whose nodes are pixel indices. Only the first pixels of the tiles'
    // components are set: of those that touch a seam or, when filtering by area, of all.
    unsigned* parent;
    // A bit for each pixel, `words` to a row, set at the first pixel of each component. Null if
    // neither consecutive labels nor the count are wanted.
    unsigned* root_bits;
    uint16_t* roots_before_word;  // set bits in the earlier words of the same chunk
    unsigned* roots_before_chunk; // set bits in all earlier chunks
    int* count;                   // in all items together
    xa_shape_sums* shapes;        // at item * table_rows + label, as are the next two
    xa_depth_sums* depths;        // null for a single slice
    xa_intensity_sums* intensities;

    __host__ __device__ unsigned tile_count() const { return grid.x * grid.y * grid.z * grid.item; }
    __host__ __device__ unsigned item_pixels() const { return size.x * size.y * size.z; }
    __host__ __device__ unsigned item_words() const { return words * size.y * size.z; }
    __host__ __device__ unsigned root_words() const { return item_words() * size.item; }
    __host__ __device__ unsigned chunks() const
    {
        return (root_words() + words_per_chunk - 1) / words_per_chunk;
    }

    struct Bit {
        unsigned word, mask;
    };

    __device__ Bit root_bit(unsigned pixel) const
    {
        const unsigned row = pixel / size.x, x = pixel - row * size.x;
        return {row * words + x / 32, 1u << x % 32};
    }

    __device__ unsigned roots_before(unsigned word) const
    {
        return roots_before_chunk[word / words_per_chunk] + roots_before_word[word];
    }

    // The components of one item.
    __device__ int count_of(int item) const
    {
        const unsigned end =
            item + 1 < size.item ? roots_before((item + 1) * item_words()) : *count;
        return static_cast<int>(end - (item ? roots_before(item * item_words()) : 0));
    }
};

// The place of a tile, and of one of its cells. A tile's cells are numbered in raster order, and
// each thread of a block owns the cell of its own number, its *slot*.
//
// A *flat* tile lies in a single image, and has a shape that the compiler knows. A *stacked* one
// has any shape, and may span several slices and items.
template <bool stacked>
struct Tile {
    static constexpr bool is_stacked = stacked;

    xa_voxel shifts;
    int row_shift;         // log2 of the rows in a strip
    xa_voxel place;        // counted in tiles
    xa_voxel origin, size; // in pixels, clipped to the input
    uint16_t* runs;        // this tile's part of Tiles::runs
    xa_voxel at;           // of the cell's first pixel, within the tile

    // This block's tile, and this thread's cell.
    __device__ explicit Tile(const Tiles& tiles) : Tile(tiles, place_of_block(tiles))
    {
        at = cell_in_slot(threadIdx.x);
    }

    // The tile and the cell that hold a pixel.
    __device__ static Tile holding(const Tiles& tiles, xa_voxel pixel)
    {
        const xa_voxel& by = tiles.shifts;
        Tile tile(tiles, {pixel.x >> (by.x + 5), pixel.y >> (by.y + tiles.strip_rows - 1),
                          pixel.z >> by.z, pixel.item >> by.item});
        tile.at = {(pixel.x - tile.origin.x) & -32, (pixel.y - tile.origin.y) & -tiles.strip_rows,
                   pixel.z - tile.origin.z, pixel.item - tile.origin.item};
        return tile;
    }

    __device__ int cells_across() const { return 1 << shifts.x; }
    __device__ int cells_in_plane() const { return 1 << (shifts.x + shifts.y); }
    __device__ int full_width() const { return 32 << shifts.x; }

    // The pixel within the tile at `x` in its `row`-th row, counting through its planes.
    __device__ xa_voxel in_row(int x, int row) const
    {
        if (!stacked)
            return {x, row, 0, 0};
        const int plane = row >> (shifts.y + row_shift);
        return {x, row - (plane << (shifts.y + row_shift)), plane & ((1 << shifts.z) - 1),
                plane >> shifts.z};
    }

    __device__ xa_voxel cell_in_slot(int slot) const
    {
        return in_row((slot & (cells_across() - 1)) * 32, slot >> shifts.x << row_shift);
    }

    // The position of the first pixel of a slot's cell.
    __device__ unsigned position_of_slot(int slot) const
    {
        return (slot >> shifts.x << row_shift) * full_width() + (slot & (cells_across() - 1)) * 32;
    }

    __device__ bool holds(xa_voxel pixel) const
    {
        return pixel.x < size.x && pixel.y < size.y && pixel.z < size.z && pixel.item < size.item;
    }

    __device__ bool has_cell() const { return holds(at); }

    __device__ xa_voxel in_input(xa_voxel pixel) const
    {
        return {origin.x + pixel.x, origin.y + pixel.y, origin.z + pixel.z,
                origin.item + pixel.item};
    }

    __device__ unsigned plane_of(const Tiles& tiles, xa_voxel pixel) const
    {
        return (origin.item + pixel.item) * tiles.size.z + origin.z + pixel.z;
    }

    // The cell's index in Tiles::cells, and in Tiles::root_bits that of its first row.
    __device__ unsigned cell_index(const Tiles& tiles) const
    {
        const unsigned strip =
            plane_of(tiles, at) * tiles.strips + ((origin.y + at.y) >> row_shift);
        return strip * tiles.words + (origin.x + at.x) / 32;
    }

    __device__ unsigned word_index(const Tiles& tiles) const
    {
        const unsigned row = plane_of(tiles, at) * tiles.size.y + origin.y + at.y;
        return row * tiles.words + (origin.x + at.x) / 32;
    }

    __device__ Cell load_cell(const Tiles& tiles) const
    {
        return has_cell() ? tiles.cells[cell_index(tiles)] : Cell{};
    }

    // The columns of the cell that lie in the input, in its strip's row 0 or 1.
    __device__ unsigned columns_inside(int strip_row) const
    {
        const bool inside = has_cell() && at.y + strip_row < size.y;
        return inside ? all_lanes >> max(0, at.x + 32 - size.x) : 0;
    }

    // The pixel within the tile whose position a root's entry holds, and that pixel's index.
    __device__ xa_voxel first_pixel(unsigned entry) const
    {
        const int position = static_cast<int>(entry & run_position);
        return in_row(position & (full_width() - 1), position >> (shifts.x + 5));
    }

    __device__ unsigned pixel_of(const Tiles& tiles, unsigned entry) const
    {
        const xa_voxel pixel = first_pixel(entry);
        const unsigned row = plane_of(tiles, pixel) * tiles.size.y + origin.y + pixel.y;
        return row * tiles.size.x + origin.x + pixel.x;
    }

private:
    __device__ static xa_voxel place_of_block(const Tiles& tiles)
    {
        const unsigned row = blockIdx.x / tiles.grid.x, plane = stacked ? row / tiles.grid.y : 0;
        const unsigned item = stacked ? plane / tiles.grid.z : 0;
        return {int(blockIdx.x - row * tiles.grid.x), int(row - plane * tiles.grid.y),
                int(plane - item * tiles.grid.z), int(item)};
    }

    __device__ Tile(const Tiles& tiles, xa_voxel tile_place)
        : shifts(stacked ? tiles.shifts : xa_voxel{flat_shift_x, flat_shift_y, 0, 0}),
          row_shift(tiles.strip_rows - 1), place(tile_place), at()
    {
        const xa_voxel full = {full_width(), tiles.strip_rows << shifts.y, 1 << shifts.z,
                               1 << shifts.item};
        origin = {place.x * full.x, place.y * full.y, place.z * full.z, place.item * full.item};
        size = {min(full.x, tiles.size.x - origin.x), min(full.y, tiles.size.y - origin.y),
                stacked ? min(full.z, tiles.size.z - origin.z) : 1,
                stacked ? min(full.item, tiles.size.item - origin.item) : 1};
        // The pixels of all the tiles before this one.
        const unsigned in_slab = origin.y * tiles.size.x + origin.x * size.y;
        const unsigned in_items = origin.z * tiles.size.y * tiles.size.x + size.z * in_slab;
        runs = tiles.runs + (origin.item * tiles.item_pixels() + size.item * in_items);
    }
};

using FlatTile = Tile<false>;
using StackedTile = Tile<true>;

} // namespace xa::labelling

#endif
