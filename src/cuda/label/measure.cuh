// Adds a tile's pixels to the shape sums (box, area and moments) of their labels.
//
// Atomics on one label's row of the global table would be a bottleneck, so sums are pooled in three
// steps first. A thread sums whole bit masks of its cell; a warp adds up a label that many of its
// lanes share; and the block collects the results in a cache, a hash table in shared memory. Until
// they leave the cache, coordinates are relative to the tile, so 32-bit sums are enough.
#ifndef XA_CUDA_LABEL_MEASURE_CUH
#define XA_CUDA_LABEL_MEASURE_CUH

#include "cuda/label/stages.cuh"
#include "cuda/runtime/sums.cuh"

namespace xa::labelling {

template <typename Tile, bool with_moments, bool with_depth>
class TileMeasure {
    static constexpr int axes = with_depth ? 3 : 2;
    // After the area come the sums of the coordinates, and then those of their products.
    enum { area, sum_x, sum_y, sum_z, sum_xx = 1 + axes, sum_xy, sum_yy, sum_xz, sum_yz, sum_zz };
    static constexpr int sum_count = 1 + axes + (with_moments ? axes * (axes + 1) / 2 : 0);
    static constexpr int no_row = -1;
    static constexpr int slots = (with_depth ? 1 : 2) * tile_threads, probes = 4;

    // The bounding box is held as the minima of x, -x, y, -y, z and -z, so that one operation
    // updates it.
    struct Sums {
        int box[2 * axes];
        unsigned sums[sum_count];
    };

    // A label's row of the global sums names it in every item.
    struct Slot : Sums {
        int row;
    };

public:
    struct Shared {
        Slot cache[slots];
    };

    __device__ TileMeasure(Shared& shared, const Tiles& tiles, const Tile& tile, const Cell& cell)
        : shared_(shared), tiles_(tiles), tile_(tile), cell_(cell)
    {
    }

    // Empties the cache. A __syncthreads() must come between this and `add`.
    __device__ void clear()
    {
        for (int i = threadIdx.x; i < slots; i += tile_threads)
            shared_.cache[i] = {nothing(), no_row};
    }

    // Adds the tile to the global sums, given each run's label. The whole block must call it.
    __device__ void add(const int* run_labels)
    {
        // Guess the cell's main label from the run at its middle. That label's columns are pooled
        // across the warp, as is the background; other runs go straight to the cache.
        const unsigned occupied = cell_.top | cell_.bottom;
        const int main_label =
            occupied ? run_labels[cell_.run_at(max(16, __ffs(occupied) - 1))] : 0;
        unsigned main_columns = 0, labelled = 0;
        cell_.for_each_run([&](int run, unsigned columns) {
            const int label = run_labels[run];
            if (label == 0)
                return;
            labelled |= columns;
            if (label == main_label)
                main_columns |= columns;
            else if (label < tiles_.table_rows)
                add_to_cache(row_of(label), sums_of(cell_.top & columns, cell_.bottom & columns));
        });
        add_from_warp(main_label, cell_.top & main_columns, cell_.bottom & main_columns);
        const unsigned second_row = tile_.row_shift ? tile_.columns_inside(1) : 0;
        add_from_warp(0, tile_.columns_inside(0) & ~(cell_.top & labelled),
                      second_row & ~(cell_.bottom & labelled));
        __syncthreads();

        for (int i = threadIdx.x; i < slots; i += tile_threads)
            empty(shared_.cache[i]);
    }

private:
    __device__ static Sums nothing()
    {
        Sums none = {};
#pragma unroll
        for (int& side : none.box)
            side = INT32_MAX;
        return none;
    }

    __device__ int row_of(int label) const
    {
        return (tile_.origin.item + tile_.at.item) * tiles_.table_rows + label;
    }

    __device__ void add_row(Sums& to, unsigned bits, int y) const
    {
        const unsigned count = __popc(bits), in_cell = sum_of_set_bits(bits);
        const unsigned left = tile_.at.x, x = in_cell + count * left;
        to.sums[area] += count;
        to.sums[sum_x] += x;
        to.sums[sum_y] += count * y;
        if constexpr (with_moments) {
            to.sums[sum_xx] += sum_of_squared_set_bits(bits) + (in_cell + x) * left;
            to.sums[sum_xy] += x * y;
            to.sums[sum_yy] += count * y * y;
        }
    }

    // Of some pixels of the cell; at least one.
    __device__ Sums sums_of(unsigned top, unsigned bottom) const
    {
        const int x = tile_.at.x, y = tile_.at.y;
        Sums result = {{x + __ffs(top | bottom) - 1, -(x + 31 - __clz(top | bottom)), y + !top,
                        -(y + !!bottom)},
                       {}};
        add_row(result, top, y);
        if constexpr (with_depth) {
            const int z = tile_.at.z;
            unsigned* sums = result.sums;
            result.box[4] = z;
            result.box[5] = -z;
            sums[sum_z] = sums[area] * z;
            if constexpr (with_moments) {
                sums[sum_xz] = sums[sum_x] * z;
                sums[sum_yz] = sums[sum_y] * z;
                sums[sum_zz] = sums[sum_z] * z;
            }
        } else if (tile_.row_shift) {
            add_row(result, bottom, y + 1);
        }
        return result;
    }

    // Adds each lane's pixels to its label. If more than a quarter of the lanes share a label, they
    // add theirs together first, and update the cache once. Only one label is pooled so.
    __device__ void add_from_warp(int label, unsigned top, unsigned bottom)
    {
        const int row = top | bottom && label < tiles_.table_rows ? row_of(label) : no_row;
        if (__all_sync(all_lanes, row == no_row))
            return;
        const unsigned alike = __match_any_sync(all_lanes, row);
        const unsigned crowd =
            __ballot_sync(all_lanes, row != no_row && __popc(alike) > warp_size / 4);
        const int leader = __ffs(crowd) - 1;
        const bool is_pooled = crowd && row == __shfl_sync(all_lanes, row, leader);
        Sums own = sums_of(top, bottom);
        if (crowd) {
            const bool leads = threadIdx.x % warp_size == unsigned(leader);
#pragma unroll
            for (int& side : own.box) {
                const int least = least_in_warp(is_pooled ? side : INT32_MAX);
                side = leads ? least : side;
            }
#pragma unroll
            for (unsigned& sum : own.sums) {
                const unsigned total = sum_in_warp(is_pooled ? sum : 0);
                sum = leads ? total : sum;
            }
            if (is_pooled && !leads)
                return;
        }
        if (row != no_row)
            add_to_cache(row, own);
    }

    // Finds or claims a label's slot; null if other labels hold all that it may use. Slots are
    // never freed, so a label's sums go either all to one slot, or all straight to the global
    // table.
    __device__ Slot* slot_for(int row)
    {
        // The rows of neighbouring items can be a multiple of `slots` apart.
        const unsigned first = Tile::is_stacked ? row * 0x9e3779b1u >> 16 : row;
        for (unsigned probe = 0; probe < probes; probe++) {
            Slot& slot = shared_.cache[(first + probe * (slots / probes + 1)) % slots];
            const int owner = atomicCAS(&slot.row, no_row, row);
            if (owner == no_row || owner == row)
                return &slot;
        }
        return nullptr;
    }

    __device__ void add_to_cache(int row, const Sums& more)
    {
        Slot* slot = slot_for(row);
        if (!slot)
            return add_to_table(row, more);
#pragma unroll
        for (int i = 0; i < 2 * axes; i++)
            atomicMin(&slot->box[i], more.box[i]);
#pragma unroll
        for (int i = 0; i < sum_count; i++)
            atomicAdd(&slot->sums[i], more.sums[i]);
    }

    // Whether a box keeps clear of the tile's two seams along an axis.
    __device__ static bool is_clear(const int* sides, int size, int place, int tiles)
    {
        return (sides[0] > 0 || place == 0) && (-sides[1] < size - 1 || place + 1 == tiles);
    }

    // Moves a slot's sums to the global table. A component that touches no seam lies wholly in this
    // tile, so no other block writes its row, and a plain store will do.
    __device__ void empty(const Slot& slot) const
    {
        if (slot.row == no_row)
            return;
        const xa_voxel &size = tile_.size, &place = tile_.place, &grid = tiles_.grid;
        const bool is_component = Tile::is_stacked ? slot.row % tiles_.table_rows : slot.row;
        bool is_whole = is_component && is_clear(slot.box, size.x, place.x, grid.x) &&
                        is_clear(slot.box + 2, size.y, place.y, grid.y);
        if constexpr (with_depth)
            is_whole = is_whole && is_clear(slot.box + 4, size.z, place.z, grid.z);
        if (!is_whole)
            return add_to_table(slot.row, slot);
        tiles_.shapes[slot.row] = shape_in_input(slot);
        if constexpr (with_depth)
            tiles_.depths[slot.row] = depth_in_input(slot);
    }

    // These two convert sums from the tile's coordinates to the item's.
    __device__ xa_shape_sums shape_in_input(const Sums& of) const
    {
        const int* box = of.box;
        xa_shape_sums shape = {box[0],         box[2],         -box[1], -box[3], of.sums[area],
                               of.sums[sum_x], of.sums[sum_y], 0,       0,       0};
        if constexpr (with_moments) {
            shape.xx = of.sums[sum_xx];
            shape.xy = of.sums[sum_xy];
            shape.yy = of.sums[sum_yy];
        }
        xa_move_shape(&shape, tile_.origin.x, tile_.origin.y);
        return shape;
    }

    // Σ(x + x0)(z + z0) = Σxz + x0 Σz + z0 Σ(x + x0), and likewise for y and z.
    __device__ xa_depth_sums depth_in_input(const Sums& of) const
    {
        const uint64_t x0 = tile_.origin.x, y0 = tile_.origin.y, z0 = tile_.origin.z;
        const uint64_t n = of.sums[area], z = of.sums[sum_z];
        xa_depth_sums depth = {
            of.box[4] + tile_.origin.z, tile_.origin.z - of.box[5], z + n * z0, 0, 0, 0};
        if constexpr (with_moments) {
            depth.xz = of.sums[sum_xz] + x0 * z + z0 * (of.sums[sum_x] + n * x0);
            depth.yz = of.sums[sum_yz] + y0 * z + z0 * (of.sums[sum_y] + n * y0);
            depth.zz = of.sums[sum_zz] + z0 * (z + depth.z);
        }
        return depth;
    }

    __device__ void add_to_table(int row, const Sums& sums) const
    {
        add_shape(tiles_.shapes[row], shape_in_input(sums), with_moments);
        if constexpr (with_depth)
            add_depth(tiles_.depths[row], depth_in_input(sums), with_moments);
    }

    Shared& shared_;
    const Tiles& tiles_;
    const Tile& tile_;
    const Cell& cell_;
};

} // namespace xa::labelling

#endif
