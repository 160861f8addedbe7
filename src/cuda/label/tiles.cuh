// How labelling on CUDA divides an image, and what it keeps for each part. stages.cuh defines
// strips, cells, runs, tiles and seams.
#ifndef XA_CUDA_LABEL_TILES_CUH
#define XA_CUDA_LABEL_TILES_CUH

#include "cuda/runtime/launch.cuh"
#include "label/maths/intensity.h"

namespace xa::labelling {

constexpr int cells_across = 8, strips_per_tile = 32;
constexpr int tile_threads = cells_across * strips_per_tile;
constexpr int tile_width = cells_across * 32;
constexpr int words_per_chunk = 1024; // a chunk: the words of root_bits that one block ranks

// An entry of Tiles::runs is the number of the run's root within the tile. A root's own entry is
// instead run_is_root, plus run_meets_seam if its component touches a seam, plus the position of
// the component's first pixel in the tile, y * tile_width + x.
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

// A pixel beside a seam.
struct alignas(8) SeamPixel {
    unsigned node;  // index of its component's first pixel within its tile; background: no_node
    unsigned value; // the pixel's value when labelling by value, else 0
};

// The division of the image, and the scratch that passes from stage to stage.
struct Tiles {
    int width, height;
    int strip_rows;    // 1 or 2
    int words, strips; // cells in a strip, and strips in the image
    int across, down;  // the number of tiles each way
    int max_runs;      // in one tile

    Cell* cells;     // by strip, `words` to each
    uint16_t* runs;  // each tile's flat forest, with room for an entry for each of its pixels
    int* run_counts; // by tile
    // Both sides of each seam between rows of tiles, and between columns of tiles.
    SeamPixel *row_seams, *column_seams;
    // The image-wide forest, whose nodes are pixel indices. Only the first pixels of the tiles'
    // components are set: of those that touch a seam or, when filtering by area, of all.
    unsigned* parent;
    // A bit for each pixel, `words` to a row, set at the first pixel of each component. Null if
    // neither consecutive labels nor the count are wanted.
    unsigned* root_bits;
    uint16_t* roots_before_word;  // set bits in the earlier words of the same chunk
    unsigned* roots_before_chunk; // set bits in all earlier chunks
    int* count;
    xa_shape_sums* shapes; // by label, as is the next
    xa_intensity_sums* intensities;

    __host__ __device__ unsigned tile_count() const { return across * down; }
    __host__ __device__ size_t root_words() const { return static_cast<size_t>(words) * height; }
    __host__ __device__ unsigned chunks() const
    {
        return (root_words() + words_per_chunk - 1) / words_per_chunk;
    }

    struct Bit {
        unsigned word, mask;
    };

    __device__ Bit root_bit(unsigned pixel) const
    {
        const unsigned y = pixel / width, x = pixel - y * width;
        return {y * words + x / 32, 1u << x % 32};
    }
};

// The place of this block's tile, and of this thread's cell.
struct Tile {
    int column, row;         // counted in tiles
    int x, y, width, height; // in pixels, clipped to the image
    int cell_x, cell_y;      // in pixels, within the tile
    bool has_cell;           // whether the cell begins inside the image
    size_t cell;             // its index in Tiles::cells
    uint16_t* runs;          // this tile's part of Tiles::runs

    __device__ explicit Tile(const Tiles& tiles)
    {
        const int rows = strips_per_tile * tiles.strip_rows;
        row = blockIdx.x / tiles.across;
        column = blockIdx.x - row * tiles.across;
        x = column * tile_width;
        y = row * rows;
        width = min(tile_width, tiles.width - x);
        height = min(rows, tiles.height - y);
        cell_x = threadIdx.x % cells_across * 32;
        cell_y = threadIdx.x / cells_across * tiles.strip_rows;
        has_cell = cell_x < width && cell_y < height;
        cell =
            static_cast<size_t>(row * strips_per_tile + threadIdx.x / cells_across) * tiles.words +
            x / 32 + cell_x / 32;
        runs = tiles.runs + static_cast<size_t>(y) * tiles.width + static_cast<size_t>(x) * height;
    }

    // The columns of the cell that lie in the image, in its strip's row 0 or 1.
    __device__ unsigned columns_inside(int strip_row) const
    {
        const bool inside = cell_x < width && cell_y + strip_row < height;
        return inside ? all_lanes >> max(0, cell_x + 32 - width) : 0;
    }

    // The index in the image of the first pixel that a root's entry holds.
    __device__ unsigned pixel_of(const Tiles& tiles, unsigned run) const
    {
        const unsigned position = run & run_position;
        return (y + position / tile_width) * tiles.width + x + position % tile_width;
    }
};

} // namespace xa::labelling

#endif
