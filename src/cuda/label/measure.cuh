// Adds a tile's pixels to the shape sums (box, area and moments) of their labels.
//
// Atomics on one label's row of the global table would be a bottleneck, so sums are pooled in three
// steps first. A thread sums whole bit masks of its cell; a warp adds up a label that many of its
// lanes share; and the block collects the results in a cache, a hash table in shared memory. Until
// they leave the cache, coordinates are relative to the tile, so 32-bit sums are enough.
#ifndef XA_CUDA_LABEL_MEASURE_CUH
#define XA_CUDA_LABEL_MEASURE_CUH

#include "cuda/label/stages.cuh"

#include <cub/warp/warp_reduce.cuh>

namespace xa::labelling {

__device__ inline void add_atomically(uint64_t& sum, uint64_t more)
{
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(more));
}

template <bool with_moments>
class TileMeasure {
    enum { area, sum_x, sum_y, sum_xx, sum_xy, sum_yy };
    static constexpr int sum_count = with_moments ? 6 : 3;
    static constexpr int no_label = -1;
    static constexpr int slots = 2 * tile_threads, probes = 4;

    // The bounding box is held as the minima of x, y, -x and -y, so that one operation updates it.
    struct Sums {
        int box[4] = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
        unsigned sums[sum_count] = {};
    };

    struct Slot {
        int label, box[4];
        unsigned sums[sum_count];
    };

public:
    struct Shared {
        Slot cache[slots];
        typename cub::WarpReduce<int>::TempStorage reduce[tile_threads / warp_size];
    };

    __device__ TileMeasure(Shared& shared, const Tiles& tiles, const Tile& tile, const Cell& cell,
                           int rows)
        : shared_(shared), tiles_(tiles), tile_(tile), cell_(cell), rows_(rows)
    {
    }

    // Empties the cache. A __syncthreads() must come between this and `add`.
    __device__ void clear()
    {
        for (int i = threadIdx.x; i < slots; i += tile_threads)
            shared_.cache[i] = {no_label, {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX}, {}};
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
            else
                add_to_cache(label, sums_of(cell_.top & columns, cell_.bottom & columns));
        });
        add_from_warp(main_columns ? main_label : no_label,
                      sums_of(cell_.top & main_columns, cell_.bottom & main_columns));
        const unsigned second_row = tiles_.strip_rows == 2 ? tile_.columns_inside(1) : 0;
        add_from_warp(0, sums_of(tile_.columns_inside(0) & ~(cell_.top & labelled),
                                 second_row & ~(cell_.bottom & labelled)));
        __syncthreads();

        for (int i = threadIdx.x; i < slots; i += tile_threads)
            empty(shared_.cache[i]);
    }

private:
    // Σx over the set bits x, taking each binary digit of x in turn.
    __device__ static unsigned sum_of_columns(unsigned bits)
    {
        return __popc(bits & 0xaaaaaaaa) + 2 * __popc(bits & 0xcccccccc) +
               4 * __popc(bits & 0xf0f0f0f0) + 8 * __popc(bits & 0xff00ff00) +
               16 * __popc(bits >> 16);
    }

    __device__ void add_row(Sums& to, unsigned bits, int y) const
    {
        const unsigned count = __popc(bits), x = sum_of_columns(bits) + count * tile_.cell_x;
        to.sums[area] += count;
        to.sums[sum_x] += x;
        to.sums[sum_y] += count * y;
        if constexpr (with_moments) {
            to.sums[sum_xy] += x * y;
            to.sums[sum_yy] += count * y * y;
            for (; bits; bits &= bits - 1) {
                const unsigned column = tile_.cell_x + __ffs(bits) - 1;
                to.sums[sum_xx] += column * column;
            }
        }
    }

    __device__ Sums sums_of(unsigned top, unsigned bottom) const
    {
        const int x = tile_.cell_x, y = tile_.cell_y;
        if (!(top | bottom))
            return {};
        Sums result = {{x + __ffs(top | bottom) - 1, y + !top, -(x + 31 - __clz(top | bottom)),
                        -(y + !!bottom)}};
        add_row(result, top, y);
        add_row(result, bottom, y + 1);
        return result;
    }

    template <typename Combine>
    __device__ int reduce(int value, Combine combine)
    {
        __syncwarp();
        return cub::WarpReduce<int>(shared_.reduce[threadIdx.x / warp_size]).Reduce(value, combine);
    }

    // Adds each lane's sums to its label. If more than a quarter of the lanes share a label, they
    // add theirs together first, and update the cache once. Only one label is pooled so.
    __device__ void add_from_warp(int label, Sums own)
    {
        const unsigned alike = __match_any_sync(all_lanes, label);
        const unsigned crowd =
            __ballot_sync(all_lanes, label != no_label && __popc(alike) > warp_size / 4);
        const int common = crowd ? __shfl_sync(all_lanes, label, __ffs(crowd) - 1) : no_label;
        if (label != common) {
            add_to_cache(label, own);
            own = {};
        }
        if (!crowd)
            return;
#pragma unroll
        for (int& side : own.box)
            side = reduce(side, [](int a, int b) { return min(a, b); });
#pragma unroll
        for (unsigned& sum : own.sums)
            sum = reduce(static_cast<int>(sum), [](int a, int b) { return a + b; });
        if (threadIdx.x % warp_size == 0)
            add_to_cache(common, own);
    }

    // Finds or claims a label's slot; null if other labels hold all that it may use. Slots are
    // never freed, so a label's sums go either all to one slot, or all straight to the global
    // table.
    __device__ Slot* slot_for(int label)
    {
        for (unsigned probe = 0; probe < probes; probe++) {
            Slot& slot = shared_.cache[(label + probe * (slots / probes + 1)) % slots];
            const int owner = atomicCAS(&slot.label, no_label, label);
            if (owner == no_label || owner == label)
                return &slot;
        }
        return nullptr;
    }

    __device__ void add_to_cache(int label, const Sums& more)
    {
        if (label >= rows_ || !more.sums[area])
            return;
        Slot* slot = slot_for(label);
        if (!slot)
            return add_to_table(label, in_image(more.box, more.sums));
#pragma unroll
        for (int i = 0; i < 4; i++)
            atomicMin(&slot->box[i], more.box[i]);
#pragma unroll
        for (int i = 0; i < sum_count; i++)
            atomicAdd(&slot->sums[i], more.sums[i]);
    }

    // Moves a slot's sums to the global table. A component that touches none of the tile's edges
    // lies wholly in this tile, so no other block writes its row, and a plain store will do.
    __device__ void empty(const Slot& slot) const
    {
        if (slot.label == no_label)
            return;
        const int* box = slot.box;
        if (slot.label && box[0] > 0 && box[1] > 0 && -box[2] < tile_.width - 1 &&
            -box[3] < tile_.height - 1)
            tiles_.shapes[slot.label] = in_image(box, slot.sums);
        else
            add_to_table(slot.label, in_image(box, slot.sums));
    }

    // Converts sums from the tile's coordinates to the image's.
    __device__ xa_shape_sums in_image(const int* box, const unsigned* sums) const
    {
        xa_shape_sums shape = {box[0],      box[1],      -box[2], -box[3], sums[area],
                               sums[sum_x], sums[sum_y], 0,       0,       0};
        if constexpr (with_moments) {
            shape.xx = sums[sum_xx];
            shape.xy = sums[sum_xy];
            shape.yy = sums[sum_yy];
        }
        xa_move_shape(&shape, tile_.x, tile_.y);
        return shape;
    }

    __device__ void add_to_table(int label, const xa_shape_sums& more) const
    {
        xa_shape_sums& row = tiles_.shapes[label];
        atomicMin(&row.left, more.left);
        atomicMin(&row.top, more.top);
        atomicMax(&row.right, more.right);
        atomicMax(&row.bottom, more.bottom);
        add_atomically(row.area, more.area);
        add_atomically(row.x, more.x);
        add_atomically(row.y, more.y);
        if constexpr (with_moments) {
            add_atomically(row.xx, more.xx);
            add_atomically(row.xy, more.xy);
            add_atomically(row.yy, more.yy);
        }
    }

    Shared& shared_;
    const Tiles& tiles_;
    const Tile& tile_;
    const Cell& cell_;
    int rows_;
};

} // namespace xa::labelling

#endif
