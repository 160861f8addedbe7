// How labelling on CUDA divides an image, and what it keeps for each part.
#ifndef XA_CUDA_LABEL_TILES_CUH
#define XA_CUDA_LABEL_TILES_CUH

#include "cuda/runtime/launch.cuh"
#include "label/maths/intensity.h"

namespace xa::labelling {

constexpr int cells_across = 8, strips_per_tile = 32;
constexpr int tile_threads = cells_across * strips_per_tile;
constexpr int tile_width = cells_across * 32;
constexpr int words_per_chunk = 1024; // of root bits, ranked by one block

// A stored run holds the run that is its root, or else these flags and the component's first pixel
// in the tile, y * tile_width + x.
constexpr unsigned run_is_root = 0x8000, run_meets_seam = 0x4000, run_position = 0x3fff;

struct alignas(16) Cell {
    unsigned top, bottom; // the foreground of the strip's rows
    unsigned starts;      // the columns where a run begins
    int last_run;         // the last that began before this cell, or -1

    // The last run that begins at or before `column`, and the last that begins before it.
    __device__ int run_at(int column) const { return last_run + __popc(starts << (31 - column)); }
    __device__ int run_before(int column) const
    {
        return last_run + __popc(starts & ((1u << column) - 1));
    }

    // Calls visit(run, columns) for each run that has columns in this cell.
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

struct alignas(8) SeamPixel {
    unsigned node;  // the first pixel of its component within its tile, or no_node
    unsigned value; // 0 in a mask
};

struct Tiles {
    int width, height;
    int strip_rows;
    int words, strips; // cells in a strip, and strips in the image
    int across, down;
    int max_runs; // in one tile

    Cell* cells;
    uint16_t* runs;
    int* run_counts;
    // Both sides of each seam between rows of tiles, and between columns of tiles.
    SeamPixel *row_seams, *column_seams;
    // By pixel, but set only at first pixels: of the components at seams or, to filter, of all.
    unsigned* parent;
    // The first pixels of whole components, `words` to a row; null if nothing is counted.
    unsigned* root_bits;
    uint16_t* roots_before_word; // within its chunk
    unsigned* roots_before_chunk;
    int* count;
    xa_shape_sums* shapes;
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
    int column, row;
    int x, y, width, height;
    int cell_x, cell_y; // within the tile
    bool has_cell;
    size_t cell;
    uint16_t* runs;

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

    __device__ unsigned pixel_of(const Tiles& tiles, unsigned run) const
    {
        const unsigned position = run & run_position;
        return (y + position / tile_width) * tiles.width + x + position % tile_width;
    }
};

} // namespace xa::labelling

#endif
