// The watershed and peaks: the sources' costs before `relax`, and the results after it.
#include "cuda/regions/flood.cuh"
#include "cuda/regions/witness.cuh"
#include "regions/maths/levels.h"

namespace xa::regions {
namespace {

// In the end `levels` becomes a forest, in which each pixel holds its parent's place. A root holds
// this bit and its marker's place instead, or `no_marker`.
constexpr unsigned root_flag = 1u << 31, no_marker = ~0u;

// Calls visit(row, its pixel's place) for each row of a strip.
template <typename Visit>
__device__ __forceinline__ void for_each_row(const Flood& flood, const Strip& strip, Visit visit)
{
    unsigned place = place_of(flood.job.heights, strip.top);
#pragma unroll
    for (int row = 0; row < strip_rows; row++, place += flood.job.heights.width)
        if (row < strip.rows)
            visit(row, place);
}

// An island whose markers have one id, or none, needs no flood, however long its paths are. Without
// a mask, each item is an island.
struct Islands {
    unsigned per_item;
    Witness* markers;

    __device__ Witness& of(int item, unsigned label) const
    {
        return markers[item * per_item + label];
    }
};

__global__ void __launch_bounds__(strip_threads)
    note_markers(const xa_flood_job job, const Islands islands)
{
    const Strip strip(job.heights);
    await_previous_kernel();
    strip.for_each_start(
        job.markers, job.mask, job.islands.diagonal, [&](xa_voxel at, uint64_t id) {
            const unsigned label = job.mask.data ? XA_PIXEL(unsigned, job.islands.labels, at) : 0;
            islands.of(at.item, label).note(job.markers, at, id);
        });
}

// A wall has no use for its level, and so becomes a root at once.
__global__ void __launch_bounds__(strip_threads)
    start_at_markers(const Flood flood, const Islands islands)
{
    const xa_flood_job& job = flood.job;
    const Strip strip(job.heights);
    await_previous_kernel();
    if (!strip.rows)
        return;
    const Words heights = Words::load(job.heights, strip.top).with_sign_of(job.heights.type);
    const Words labels = job.mask.data ? Words::load(job.islands.labels, strip.top) : Words{};
    const unsigned unmarked = Ids::load(job.markers, strip.top).rows_with(0);
    Witness markers[strip_rows];
#pragma unroll
    for (int row = 0; row < strip_rows; row++)
        markers[row] = islands.of(strip.top.item, labels.of[row]); // outside a mask there are none
    for_each_row(flood, strip, [&](int row, unsigned place) {
        const uint32_t level = xa_level_of(&job, heights.of[row]);
        const bool is_contested = markers[row].state == Witness::mixed;
        flood.costs[place] = !is_contested         ? wall
                             : unmarked >> row & 1 ? unreached
                                                   : least_cost_at(level);
        flood.levels[place] = is_contested ? level : root_flag | markers[row].place();
    });
}

template <typename Near>
__global__ void __launch_bounds__(strip_threads) find_parents(const Flood flood)
{
    const xa_image& size = flood.job.heights;
    const Strip strip(size);
    await_previous_kernel();
    if (!strip.rows)
        return;
    unsigned flooded = 0;
    for_each_row(flood, strip, [&](int row, unsigned place) {
        flooded |= unsigned{flood.costs[place] != wall} << row;
    });
    if (!flooded)
        return;
    const unsigned unmarked = Ids::load(flood.job.markers, strip.top).rows_with(0);
    for (; flooded; flooded &= flooded - 1) {
        const int row = static_cast<int>(xa_lowest_bit(flooded));
        const unsigned place = place_of(size, strip.at(row));
        unsigned parent = root_flag | place;
        Cost least = unmarked >> row & 1 ? unreached : 0;
#pragma unroll
        for (int which = 0; which < XA_NEIGHBOURHOOD; which++) {
            if (!Near::include(which) || !xa_is_inside(&size, xa_neighbour(strip.at(row), which)))
                continue;
            const unsigned near = place + xa_index_of(&size, xa_neighbour({}, which));
            const Cost cost = flood.costs[near] - 1; // so that a wall is the dearest
            parent = cost < least ? near : parent;
            least = min(cost, least);
        }
        flood.levels[place] = parent;
    }
}

__global__ void __launch_bounds__(strip_threads) follow_parents(const Flood flood)
{
    const xa_flood_job& job = flood.job;
    const Strip strip(job.heights);
    await_previous_kernel();
    if (!strip.rows)
        return;
    // The rows climb together, so that their loads overlap. Each leaves how far it has come for
    // those behind it: a race, but any ancestor is right.
    unsigned above[strip_rows];
#pragma unroll
    for (unsigned& node : above)
        node = no_marker;
    volatile unsigned* parents = flood.levels;
    for_each_row(flood, strip, [&](int row, unsigned place) { above[row] = parents[place]; });
    for (;;) {
        unsigned climbing = 0;
#pragma unroll
        for (int row = 0; row < strip_rows; row++)
            if (above[row] < root_flag) {
                climbing |= 1u << row;
                above[row] = parents[above[row]];
            }
        if (!climbing)
            break;
        for_each_row(flood, strip, [&](int row, unsigned place) {
            if (climbing >> row & 1)
                parents[place] = above[row];
        });
    }
    Ids ids;
#pragma unroll
    for (int row = 0; row < strip_rows; row++)
        ids.of[row] = row && above[row] == above[row - 1] ? ids.of[row - 1]
                      : above[row] == no_marker           ? 0
                                                : id_at_place(job.markers, above[row] - root_flag);
    ids.store(job.result, strip.top);
}

// For peaks, steps are free. A pixel starts at the cost (its foot's level, 2), and a step up to a
// pixel's own level costs (that level, 1). Such a step enters a plateau of the reconstruction
// exactly if the plateau has a neighbour nearer to a summit, and its 1 then spreads over all of it.
// So the peaks are the pixels that keep a 2.
__global__ void __launch_bounds__(strip_threads) start_at_feet(const Flood flood)
{
    const xa_flood_job& job = flood.job;
    const Strip strip(job.heights);
    await_previous_kernel();
    if (!strip.rows)
        return;
    const Words heights = Words::load(job.heights, strip.top).with_sign_of(job.heights.type);
    const unsigned outside = job.mask.data ? Words::load(job.mask, strip.top).rows_with(0) : 0;
    for_each_row(flood, strip, [&](int row, unsigned place) {
        const uint32_t level = xa_level_of(&job, heights.of[row]);
        flood.levels[place] = level;
        flood.costs[place] =
            outside >> row & 1 ? wall : least_cost_at(xa_foot_of_summit(&job, level)) + 1;
    });
}

__global__ void __launch_bounds__(strip_threads) mark_peaks(const Flood flood)
{
    const Strip strip(flood.job.heights);
    await_previous_kernel();
    Words marks = {};
    for_each_row(flood, strip, [&](int row, unsigned place) {
        marks.of[row] = static_cast<uint32_t>(flood.costs[place]) > least_cost_at(0);
    });
    if (strip.rows)
        marks.store(flood.job.result, strip.top);
}

// All but the costs and the levels are cleared.
xa_status prepare(xa_engine* engine, Flood& flood, Islands& islands)
{
    const xa_image& size = flood.job.heights;
    XA_TRY(carve_scratch(engine, [&](xa_arena* arena) {
        take_queue(arena, flood);
        islands.markers = XA_TAKE(arena, Witness, size_t{islands.per_item} * xa_items(&size));
        flood.costs = XA_TAKE(arena, Cost, xa_pixels_in_all(&size));
        flood.levels = XA_TAKE(arena, uint32_t, xa_pixels_in_all(&size));
    }));
    return clear(engine, flood.queue.counters, flood.costs);
}

} // namespace

xa_status watershed(xa_engine* engine, const xa_flood_job* job)
{
    Islands islands = {1, nullptr};
    if (job->mask.data) {
        XA_TRY(xa_cuda_label(engine, &job->islands));
        islands.per_item += static_cast<unsigned>((xa_pixel_count(&job->mask) + 1) / 2);
    }
    Flood flood = {*job, nullptr, nullptr, 1, {}, {}};
    XA_TRY(prepare(engine, flood, islands));
    const Grid strips = over_strips(job->heights);
    XA_TRY(launch(engine, note_markers, strips, *job, islands));
    XA_TRY(launch(engine, start_at_markers, strips, flood, islands));
    XA_TRY(relax(engine, flood));
    XA_TRY(with_neighbours(*job, [&](auto near) {
        return launch(engine, find_parents<decltype(near)>, strips, flood);
    }));
    return launch(engine, follow_parents, strips, flood);
}

xa_status peaks(xa_engine* engine, const xa_flood_job* job)
{
    Flood flood = {*job, nullptr, nullptr, 0, {}, {}};
    Islands none = {};
    XA_TRY(prepare(engine, flood, none));
    XA_TRY(launch(engine, start_at_feet, over_strips(job->heights), flood));
    XA_TRY(relax(engine, flood));
    return launch(engine, mark_peaks, over_strips(job->heights), flood);
}

} // namespace xa::regions
