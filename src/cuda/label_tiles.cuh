// Connected components on CUDA: union-find over runs, first inside tiles and then between them.
//
// A thread owns a *cell*, 32 columns of a *strip*, as bit masks. A strip is one row, or two for an
// 8-connected mask: there any pixels in neighbouring columns touch, so a run of occupied columns is
// connected. A block owns a tile of 8×32 cells. Its runs are numbered in order, so the run at a
// column is found by counting start bits, and runs that span cells need no union.
//
//     label_local    unites the runs of each tile in shared memory
//     label_seams    unites the tiles' components, each named by its first pixel; the smaller wins
//     label_number   drops components by area, and ranks the first pixels that remain
//     label_write    expands runs into labels, and adds up the statistics
//     label_tables   turns those sums into the caller's tables
//
// Between the image and the labels, only a few bits a pixel pass through memory.
#ifndef XA_CUDA_LABEL_TILES_CUH
#define XA_CUDA_LABEL_TILES_CUH

#include "cuda/launch.cuh"
#include "maths/label_intensity.h"

namespace xa::labelling {

constexpr int cells_across = 8, strips_per_tile = 32;
constexpr int tile_threads = cells_across * strips_per_tile;
constexpr int tile_width = cells_across * 32;
constexpr int words_per_chunk = 1024; // of root bits, ranked by one block

// A node of a union-find forest holds its parent, which is smaller, or this bit and some payload.
constexpr unsigned root_flag = 1u << 31;

// A stored run holds the run that is its root, or else these flags and the component's first pixel
// in the tile, y * tile_width + x.
constexpr unsigned run_is_root = 0x8000, run_meets_seam = 0x4000, run_position = 0x3fff;

constexpr unsigned no_node = ~0u;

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

// A walk towards a root, which shortens the path as it goes. That races with other threads,
// harmlessly: only nodes that are no longer roots are written, and always with an ancestor.
struct Climb {
    volatile unsigned* parent;
    unsigned node, above = parent[node];

    __device__ bool at_root() const { return above >= root_flag; }
    __device__ unsigned look_ahead() const { return at_root() ? above : parent[above]; }

    __device__ void step(unsigned ahead)
    {
        if (ahead < root_flag)
            parent[node] = ahead;
        node = at_root() ? node : above;
        above = ahead;
    }
};

__device__ __forceinline__ unsigned find_root(unsigned* parent, unsigned node)
{
    Climb climb = {parent, node};
    while (!climb.at_root())
        climb.step(climb.look_ahead());
    return climb.node;
}

// Every root must hold `root_value`. Returns the root that this call hung under another, if any.
// The two sides climb together, so that their loads overlap.
__device__ __forceinline__ unsigned unite(unsigned* parent, unsigned a, unsigned b,
                                          unsigned root_value)
{
    for (;;) {
        Climb one = {parent, a}, other = {parent, b};
        while (!one.at_root() || !other.at_root()) {
            if (one.above == other.above)
                return no_node;
            const unsigned one_ahead = one.look_ahead(), other_ahead = other.look_ahead();
            one.step(one_ahead);
            other.step(other_ahead);
        }
        if (one.node == other.node)
            return no_node;
        const unsigned loser = max(one.node, other.node);
        a = min(one.node, other.node);
        b = atomicCAS(&parent[loser], root_value, a);
        if (b == root_value)
            return loser;
    }
}

xa_status label_tiles(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status join_seams(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status number_components(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status clear_sums(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status write_labels(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status fill_tables(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);

} // namespace xa::labelling

#endif
