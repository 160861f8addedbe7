// Unites components across the faces of stacked tiles, in the forest Tiles::parent.
//
// A fifth of a volume's voxels lie on a face, too many to describe one by one as seams.cu does for
// flat tiles. So a thread takes a whole cell behind a face, finds its contacts with a cell before
// the face from their bits, and looks the runs up in their tiles' forests.
#include "cuda/label/contacts.cuh"
#include "cuda/label/stages.cuh"
#include "platform/bits.h"

namespace xa::labelling {
namespace {

constexpr int threads = 256;
constexpr int remembered_shift = 9; // a block remembers up to 2^9 pairs that it has united

enum Axis { along_x, along_y, along_z, axes };

// The faces across one axis.
struct Faces {
    unsigned cells;   // behind them all
    unsigned offsets; // the rows that each cell meets: 1, or 3 with the diagonals in y and z
    unsigned blocks() const { return (cells + threads - 1) / threads * offsets; }
};

struct AllFaces {
    Faces across[axes];
    unsigned first_block[axes];
};

// A cell, with the tile that it lies in.
struct Side {
    StackedTile tile;
    Cell cell;
    const char* pixels; // from its first column

    __device__ Side(const xa_label_job& job, const Tiles& tiles, xa_voxel at, int pixel_shift)
        : tile(StackedTile::holding(tiles, at)), cell(tiles.cells[tile.cell_index(tiles)]),
          pixels(xa_row_of(&job.image, at) + (static_cast<size_t>(at.x & -32) << pixel_shift))
    {
    }

    __device__ unsigned value(int x, int pixel_shift) const
    {
        return pixel_shift == 0   ? reinterpret_cast<const uint8_t*>(pixels)[x]
               : pixel_shift == 1 ? reinterpret_cast<const uint16_t*>(pixels)[x]
                                  : reinterpret_cast<const uint32_t*>(pixels)[x];
    }

    __device__ unsigned node(const Tiles& tiles, int run) const
    {
        const unsigned entry = tile.runs[run];
        return tile.pixel_of(tiles, entry & run_is_root ? entry : tile.runs[entry]);
    }

    // In a mask, the stretches of one row of the strip stand in for the runs.
    __device__ Row row(const xa_label_job& job, const Tiles& tiles, bool bottom) const
    {
        const bool needs_left = tile.at.x > 0 && (job.diagonal || tiles.strip_rows == 2);
        const Cell left = needs_left ? tiles.cells[tile.cell_index(tiles) - 1] : Cell{};
        const unsigned own = bottom ? cell.bottom : cell.top;
        const unsigned on_the_left = __funnelshift_l(bottom ? left.bottom : left.top, own, 1);
        return {own, on_the_left, tiles.strip_rows == 2 ? own & ~on_the_left : cell.starts};
    }
};

class Joiner {
public:
    __device__ Joiner(const xa_label_job& job, const Tiles& tiles, int pixel_shift,
                      unsigned long long* remembered)
        : job(job), tiles(tiles), pixel_shift(pixel_shift), remembered(remembered)
    {
    }

    // Joins the cell at `at` with the one of the row at (dy, dz) from it, within their columns.
    __device__ void join_rows(xa_voxel at, int dy, int dz) const
    {
        const xa_voxel beside = {at.x, at.y + dy, at.z + dz, at.item};
        if (!is_inside(beside))
            return;
        const Side own(job, tiles, at, pixel_shift), other(job, tiles, beside, pixel_shift);
        const Row own_row = own.row(job, tiles, false);
        const Row other_row = other.row(job, tiles, tiles.strip_rows == 2);
        const unsigned straight =
            straight_contacts(own_row, other_row, own_row.pixels & other_row.pixels, 0);
        Contacts contacts = reaches(1, dy, dz) ? with_diagonals(straight, own_row, other_row, 0)
                                               : Contacts{straight, 0, 0};
        contacts.for_each([&](int x, int own_shift, int other_shift) {
            if (agree(own, x - own_shift, other, x - other_shift))
                join(own.node(tiles, run_of(own.cell, x, own_shift)),
                     other.node(tiles, run_of(other.cell, x, other_shift)));
        });
    }

    // Joins the first column of the cell at `at` with the pixels on its left. If it joins the one
    // in its own row, that one has the others for neighbours, and they need no link. That does not
    // hold for a strip of two rows, where it may have joined only the further one.
    __device__ void join_columns(xa_voxel at) const
    {
        const Side own(job, tiles, at, pixel_shift);
        if (!((own.cell.top | own.cell.bottom) & 1))
            return;
        const bool has_joined = join_to_the_left(own, at, 0, 0);
        if (!job.diagonal || (has_joined && tiles.strip_rows == 1))
            return;
#pragma unroll 1
        for (int i = 0; i < 9; i++)
            if (const int dy = i % 3 - 1, dz = i / 3 - 1; (dy || dz) && reaches(1, dy, dz))
                join_to_the_left(own, at, dy, dz);
    }

private:
    __device__ bool is_inside(xa_voxel at) const
    {
        return unsigned(at.y) < unsigned(tiles.size.y) && unsigned(at.z) < unsigned(tiles.size.z);
    }

    // Whether pixels that far apart are neighbours.
    __device__ bool reaches(int dx, int dy, int dz) const
    {
        return dx * dx + dy * dy + dz * dz <= (job.corners ? 3 : job.diagonal ? 2 : 1);
    }

    __device__ bool agree(const Side& a, int a_x, const Side& b, int b_x) const
    {
        return !job.by_value || a.value(a_x, pixel_shift) == b.value(b_x, pixel_shift);
    }

    // `dy` counts strips.
    __device__ bool join_to_the_left(const Side& own, xa_voxel at, int dy, int dz) const
    {
        const xa_voxel left = {at.x - 1, at.y + dy * tiles.strip_rows, at.z + dz, at.item};
        if (!is_inside(left))
            return false;
        const Side other(job, tiles, left, pixel_shift);
        // Strips of two rows touch the next one only with the row on that side.
        const auto facing = [&](const Cell& cell, int side) {
            return tiles.strip_rows == 1 || side == 0 ? cell.top | cell.bottom
                   : side < 0                         ? cell.top
                                                      : cell.bottom;
        };
        if (!(facing(own.cell, dy) & facing(other.cell, -dy) >> 31) || !agree(own, 0, other, 31))
            return false;
        join(own.node(tiles, own.cell.run_at(0)), other.node(tiles, other.cell.run_at(31)));
        return true;
    }

    // Two large components meet many times on a face. Whichever thread of the block comes first
    // leaves the pair in a hash table, and the others leave the union to it.
    __device__ void join(unsigned a, unsigned b) const
    {
        const unsigned long long pair = static_cast<unsigned long long>(a) << 32 | b;
        const unsigned slot = (a * 0x9e3779b1u + b * 0x85ebca6bu) >> (32 - remembered_shift);
        if (atomicExch(&remembered[slot], pair) != pair)
            unite_components(tiles, a, b);
    }

    const xa_label_job& job;
    const Tiles& tiles;
    int pixel_shift; // log2 of a pixel's bytes
    unsigned long long* remembered;
};

// Takes the next coordinate off an index in which it varies fastest.
__device__ int take(unsigned& index, int length)
{
    const unsigned rest = index / length;
    const int coordinate = static_cast<int>(index - rest * length);
    index = rest;
    return coordinate;
}

// The first pixel of the `index`-th cell behind the faces across an axis. Neighbouring indices stay
// on one face, where their components are likely to be the same.
__device__ xa_voxel cell_behind(const Tiles& tiles, Axis axis, unsigned index)
{
    int word = axis == along_x ? 0 : take(index, tiles.words);
    int strip = axis == along_y ? 0 : take(index, tiles.strips);
    int z = axis == along_z ? 0 : take(index, tiles.size.z);
    if (axis == along_x)
        word = (take(index, tiles.grid.x - 1) + 1) << tiles.shifts.x;
    else if (axis == along_y)
        strip = (take(index, tiles.grid.y - 1) + 1) << tiles.shifts.y;
    else
        z = (take(index, tiles.grid.z - 1) + 1) << tiles.shifts.z;
    return {word * 32, strip * tiles.strip_rows, z, static_cast<int>(index)};
}

__global__ void __launch_bounds__(threads)
    join_face(const xa_label_job job, const Tiles tiles, const AllFaces all, int pixel_shift)
{
    __shared__ unsigned long long remembered[1 << remembered_shift];
    for (int i = threadIdx.x; i < 1 << remembered_shift; i += threads)
        remembered[i] = ~0ull;
    __syncthreads();
    await_previous_kernel();

    const Axis axis = blockIdx.x >= all.first_block[along_z]   ? along_z
                      : blockIdx.x >= all.first_block[along_y] ? along_y
                                                               : along_x;
    const auto of_axis = [&](const auto& each) {
        return axis == along_z ? each[along_z] : axis == along_y ? each[along_y] : each[along_x];
    };
    const Faces faces = of_axis(all.across);
    unsigned block = blockIdx.x - of_axis(all.first_block);
    const int offset = take(block, faces.offsets) - static_cast<int>(faces.offsets / 2);
    const unsigned index = block * threads + threadIdx.x;
    if (index >= faces.cells)
        return;
    const xa_voxel at = cell_behind(tiles, axis, index);
    const Joiner joiner(job, tiles, pixel_shift, remembered);
    if (axis == along_x)
        joiner.join_columns(at);
    else
        joiner.join_rows(at, axis == along_y ? -1 : offset, axis == along_y ? offset : -1);
}

} // namespace

xa_status join_faces(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const unsigned words = tiles.words, strips = tiles.strips, slices = tiles.size.z;
    const unsigned items = tiles.size.item, offsets = job.diagonal && slices > 1 ? 3 : 1;
    AllFaces all = {{{(tiles.grid.x - 1) * strips * slices * items, 1},
                     {words * (tiles.grid.y - 1) * slices * items, offsets},
                     {words * strips * (tiles.grid.z - 1) * items, offsets}},
                    {}};
    unsigned blocks = 0;
    for (int axis = 0; axis < axes; blocks += all.across[axis++].blocks())
        all.first_block[axis] = blocks;
    if (blocks == 0)
        return XA_OK;
    return launch(engine, join_face, {blocks, threads}, job, tiles, all,
                  static_cast<int>(xa_highest_bit(xa_type_size(job.image.type))));
}

} // namespace xa::labelling
