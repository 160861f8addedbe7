// Finds a flood's costs, by relaxing steps in any order until none lowers a cost.
//
// A pixel whose cost has fallen has *news*, and must offer a step to each neighbour. A warp takes a
// *tile* with a rim of one pixel into shared memory, a column for each lane, and passes on news
// until it has none. What it lowered in the rim is news for the tiles there, which go into a queue.
// Costs reach global memory only by atomicMin, so tiles need neither an order nor locks.
//
// One kernel does all. Its warps wait only for those that are at work, and so need not all fit on
// the device at once.
#include "cuda/regions/flood.cuh"

#include <algorithm>

namespace xa::regions {
namespace {

// The *cells* of a lane's column are its rows in each slice, with a bit for each.
template <bool in_volume>
struct TileShape {
    using Cells = std::conditional_t<in_volume, unsigned long long, unsigned>;
    static constexpr int rows = in_volume ? 8 : 32, slices = in_volume ? 8 : 1;
    static constexpr int cells = rows * slices, rim_z = in_volume;
    static constexpr int inner_columns = warp_size - 2, inner_rows = rows - 2;
    static constexpr int inner_slices = slices - 2 * rim_z;

    // The cells that belong to the tile at (dy, dz) from this one.
    __device__ static constexpr Cells cells_of(int dy, int dz)
    {
        Cells mask = 0;
        for (int cell = 0; cell < cells; cell++) {
            const int y = cell % rows, z = cell / rows;
            if ((y == rows - 1) - (y == 0) == dy && (z == slices - 1) - (z == 0) == dz)
                mask |= Cells{1} << cell;
        }
        return mask;
    }
};

template <typename Cells>
__device__ __forceinline__ Cells shifted(Cells cells, int by)
{
    return by < 0 ? cells >> -by : cells << by;
}

template <typename Cells>
__device__ __forceinline__ int lowest_of(Cells cells)
{
    return sizeof cells == 4 ? xa_lowest_bit(cells) : xa_lowest_bit64(cells);
}

template <typename Cells>
__device__ __forceinline__ int highest_of(Cells cells)
{
    return sizeof cells == 4 ? xa_highest_bit(cells) : xa_highest_bit64(cells);
}

template <typename T>
__device__ __forceinline__ T current(const T* value)
{
    return *static_cast<const volatile T*>(value);
}

// A warp draws a numbered *turn*. The first turns are the tiles themselves, in order. After them,
// turn `tiles` + n gets the n-th tile that was added, which lies in slot n % tiles. Each function
// is for one thread.
struct Turns {
    static constexpr unsigned none = ~0u, first_visit = 1u << 31;
    const Queue& queue;
    unsigned tiles;

    // Waits for a tile, which may come with `first_visit`, or for the end of the flood.
    __device__ unsigned take() const
    {
        const unsigned long long turn = atomicAdd(&queue.counters->taken, 1);
        if (turn < tiles)
            return static_cast<unsigned>(turn) | first_visit;
        for (unsigned* slot = &queue.slots[turn % tiles];; __nanosleep(200)) {
            if (const unsigned entry = current(slot) ? atomicExch(slot, 0) : 0)
                return entry - 1;
            if (current(&queue.counters->is_over))
                return none;
        }
    }

    // No tile waits twice, and there are as many slots as tiles. So if a slot is still full, its
    // turn has been drawn, and a running warp is about to empty it.
    __device__ void add(unsigned tile) const
    {
        if (!atomicExch(&queue.is_idle[tile], 0))
            return;
        atomicAdd(&queue.counters->added_less_finished, 1);
        unsigned* slot = &queue.slots[atomicAdd(&queue.counters->added, 1) % tiles];
        __threadfence();
        while (atomicCAS(slot, 0, tile + 1))
            __nanosleep(200);
    }

    // The first visits finish without having been added, so the balance ends at −tiles.
    __device__ void finish() const
    {
        if (atomicSub(&queue.counters->added_less_finished, 1) == 1 - static_cast<int>(tiles))
            atomicExch(&queue.counters->is_over, 1);
    }
};

template <typename Near>
class Tile : TileShape<Near::in_volume> {
    using Shape = TileShape<Near::in_volume>;
    using Cells = typename Shape::Cells;
    using Shape::cells, Shape::rows;

public:
    struct Shared {
        Cost costs[cells][warp_size];
        uint32_t levels[cells][warp_size];
    };

    __device__ Tile(const Flood& flood, Shared& shared, unsigned index)
        : flood_(flood), shared_(shared), index_(index)
    {
        const xa_voxel& tiles = flood.tiles;
        const unsigned row = index / tiles.x, plane = row / tiles.y;
        top_ = {static_cast<int>(index % tiles.x * Shape::inner_columns + lane_ - 1),
                static_cast<int>(row % tiles.y * Shape::inner_rows - 1),
                static_cast<int>(plane % tiles.z * Shape::inner_slices - Shape::rim_z),
                static_cast<int>(plane / tiles.z)};
    }

    // On the first visit, the sources are news too.
    __device__ void visit(const Turns& turns, bool is_first)
    {
        if (lane_ == 0)
            atomicExch(&flood_.queue.is_idle[index_], 1);
        publish();
        const Cells news = atomicExch(&news_of(index_)[lane_], 0);
        if (!is_first && !__any_sync(all_lanes, news != 0))
            return;
        publish();
        const Cells reached = load();
        const Cells lowered = spread(is_first ? reached & inner() : news);
        store(lowered);
        tell_neighbours(turns, lowered & ~inner());
    }

private:
    // Orders what all the lanes have done before what any does next, for the whole device.
    __device__ static void publish()
    {
        __threadfence();
        __syncwarp();
    }

    __device__ Cells* news_of(unsigned tile) const
    {
        return static_cast<Cells*>(flood_.queue.news) + size_t{tile} * warp_size;
    }

    __device__ int side() const { return (lane_ == warp_size - 1) - (lane_ == 0); }

    __device__ Cells inner() const
    {
        constexpr Cells own = Shape::cells_of(0, 0);
        return side() ? 0 : own;
    }

    // Unsigned, so that the rim before the image counts as far beyond it.
    __device__ bool has_cell(unsigned cell) const
    {
        const xa_image& size = flood_.job.heights;
        return unsigned(top_.x) < unsigned(size.width) &&
               top_.y + cell % rows < unsigned(size.height) &&
               top_.z + cell / rows < unsigned(xa_slices(&size));
    }

    __device__ unsigned place_of_cell(int cell) const
    {
        const xa_image& size = flood_.job.heights;
        return place_of(size, top_) +
               (cell / rows * size.height + cell % rows) * unsigned(size.width);
    }

    // Returns the cells that a path has reached.
    __device__ Cells load()
    {
        constexpr int batch = 16; // loads in flight
        Cells reached = 0;
        for (int first = 0; first < cells; first += batch) {
            Cost costs[batch];
            uint32_t levels[batch];
#pragma unroll
            for (int i = 0; i < batch; i++) {
                const int cell = first + i;
                const bool exists = has_cell(cell);
                costs[i] = exists ? current(&flood_.costs[place_of_cell(cell)]) : wall;
                levels[i] = exists ? flood_.levels[place_of_cell(cell)] : 0;
            }
#pragma unroll
            for (int i = 0; i < batch; i++) {
                shared_.costs[first + i][lane_] = costs[i];
                shared_.levels[first + i][lane_] = levels[i];
                reached |= Cells{costs[i] != wall && costs[i] != unreached} << (first + i);
            }
        }
        __syncwarp();
        return reached;
    }

    // Offers a step to a cell's neighbours in the column at dx, and returns those that took it. No
    // two lanes offer to one column at once.
    __device__ __forceinline__ Cells offer(int cell, Cost cost, int dx)
    {
        Cells taken = 0;
#pragma unroll
        for (int which = dx + 1; which < XA_NEIGHBOURHOOD; which += 3) {
            if (!Near::include(which))
                continue;
            const xa_voxel step = xa_neighbour({}, which);
            const int near = cell + step.y + step.z * rows;
            const Cost offered = max(cost, least_cost_at(shared_.levels[near][lane_ + dx]));
            if (offered < shared_.costs[near][lane_ + dx]) {
                shared_.costs[near][lane_ + dx] = offered;
                taken |= Cells{1} << near;
            }
        }
        return taken;
    }

    // Each lane sweeps down and up its column like a lift, so that news travels far in one sweep.
    // Returns the cells that were lowered.
    __device__ Cells spread(Cells news)
    {
        Cells lowered = 0, ahead = ~Cells{0};
        for (bool goes_down = true; __any_sync(all_lanes, news != 0);) {
            const bool turns = !(news & ahead), has_news = news != 0;
            goes_down ^= turns;
            const Cells choice = turns ? news : news & ahead;
            const int cell = !has_news ? 0 : goes_down ? lowest_of(choice) : highest_of(choice);
            const Cells bit = Cells{1} << cell;
            ahead = goes_down ? -bit : 2 * bit - 1;
            news &= ~bit;

            const Cost cost = shared_.costs[cell][lane_] + flood_.step;
            Cells arrived = has_news ? offer(cell, cost, 0) : 0;
#pragma unroll
            for (int dx = -1; dx <= 1; dx += 2) {
                __syncwarp();
                const Cells taken = has_news ? offer(cell, cost, dx) : 0;
                arrived |= __shfl_sync(all_lanes, taken, lane_ - dx);
            }
            __syncwarp();
            lowered |= arrived;
            news |= arrived & inner();
        }
        return lowered;
    }

    __device__ void store(Cells lowered) const
    {
        for (Cells rest = union_in_warp(lowered); rest; rest &= rest - 1)
            if (const int cell = lowest_of(rest); lowered >> cell & 1)
                atomicMin(&flood_.costs[place_of_cell(cell)], shared_.costs[cell][lane_]);
    }

    __device__ unsigned tile_at(xa_voxel step) const
    {
        return index_ + (step.z * flood_.tiles.y + step.y) * flood_.tiles.x + step.x;
    }

    // Gives the cells in the rim to their own tiles as news. Returns a bit for each of those tiles,
    // numbered as a pixel's neighbours are.
    template <int which = 1>
    __device__ __forceinline__ unsigned hand_over(Cells in_rim) const
    {
        if constexpr (which < XA_NEIGHBOURHOOD) {
            constexpr int dy = which / 3 % 3 - 1, dz = which / 9 - 1;
            constexpr Cells theirs = Shape::cells_of(dy, dz);
            const Cells news = in_rim & theirs;
            if (news)
                atomicOr(
                    &news_of(tile_at({side(), dy, dz, 0}))[lane_ - side() * Shape::inner_columns],
                    shifted(news, -dy * Shape::inner_rows - dz * Shape::inner_slices * rows));
            return unsigned{news != 0} << (which + side()) | hand_over<which + 3>(in_rim);
        }
        return 0;
    }

    __device__ void tell_neighbours(const Turns& turns, Cells in_rim) const
    {
        if (!__any_sync(all_lanes, in_rim != 0))
            return;
        publish();
        const unsigned told = union_in_warp(hand_over(in_rim));
        publish();
        if (told >> lane_ & 1)
            turns.add(tile_at(xa_neighbour({}, lane_)));
        __syncwarp(); // each has counted its tile before this one is counted as finished
    }

    const Flood& flood_;
    Shared& shared_;
    const unsigned index_;
    const int lane_ = static_cast<int>(threadIdx.x);
    xa_voxel top_; // of this lane's column
};

template <typename Near>
__global__ void __launch_bounds__(warp_size) relax_tiles(const Flood flood, unsigned tiles)
{
    __shared__ typename Tile<Near>::Shared shared;
    await_previous_kernel(NextKernel::starts_after);
    const Turns turns = {flood.queue, tiles};
    for (;;) {
        const unsigned turn = __shfl_sync(all_lanes, threadIdx.x == 0 ? turns.take() : 0, 0);
        if (turn == Turns::none)
            return;
        Tile<Near>(flood, shared, turn & ~Turns::first_visit)
            .visit(turns, turn & Turns::first_visit);
        if (threadIdx.x == 0)
            turns.finish();
    }
}

unsigned tile_count(const Flood& flood)
{
    return flood.tiles.x * flood.tiles.y * flood.tiles.z * flood.tiles.item;
}

} // namespace

void take_queue(xa_arena* arena, Flood& flood)
{
    with_neighbours(flood.job, [&](auto near) {
        using Shape = TileShape<decltype(near)::in_volume>;
        const xa_image& size = flood.job.heights;
        flood.tiles = {xa_divide_up(size.width, Shape::inner_columns),
                       xa_divide_up(size.height, Shape::inner_rows),
                       xa_divide_up(xa_slices(&size), Shape::inner_slices), xa_items(&size)};
        const size_t tiles = tile_count(flood);
        flood.queue = {XA_TAKE(arena, Queue::Counters, 1), XA_TAKE(arena, unsigned, tiles),
                       XA_TAKE(arena, unsigned, tiles),
                       XA_TAKE(arena, typename Shape::Cells, tiles * warp_size)};
    });
}

xa_status relax(xa_engine* engine, const Flood& flood)
{
    return with_neighbours(flood.job, [&](auto near) {
        using Near = decltype(near);
        const xa_cuda& device = device_of(engine);
        const unsigned at_once =
            device.max_shared_bytes / sizeof(typename Tile<Near>::Shared) * device.multiprocessors;
        return launch(engine, relax_tiles<Near>, {std::min(at_once, tile_count(flood)), warp_size},
                      flood, tile_count(flood));
    });
}

} // namespace xa::regions
