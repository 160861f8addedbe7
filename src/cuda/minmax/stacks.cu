// Both stages for a stack of items, in two launches whatever their number. The work goes to teams
// (see stages.cuh) rather than to blocks, so that a warp can serve several small items at once, and
// many warps one large item. No team waits for another, and none uses shared memory.
#include "cuda/minmax/ranges.cuh"
#include "cuda/minmax/stages.cuh"
#include "cuda/runtime/grid.cuh"

namespace xa::minmax {
namespace {

// Enough that the merging of a team's candidates costs little beside the reading, and few enough
// that the last blocks do not leave the device idle for long.
constexpr int32_t most_runs_per_thread = 8;

__device__ xa_voxel start_of(const xa_image& image, xa_run run, int32_t item)
{
    const uint32_t z = image.depth > 1 ? run.y / image.height : 0;
    return {static_cast<int32_t>(run.x), static_cast<int32_t>(run.y - z * image.height),
            static_cast<int32_t>(z), item};
}

// A team takes a share of an item. Unlike scan.cu's, this kernel serves all the types of one width,
// which keeps down the time to compile it and the size of the library. With more than two channels
// it needs the registers that one block fewer leaves it.
template <typename Bits, int Channels>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor - (Channels > 2))
    scan_shares(xa_image image, xa_image mask, xa_format format, xa_runs runs, Partials partials,
                int lanes)
{
    // What the compiler can know of the format, it should.
    format.bits = 8 * sizeof(Bits);
    format.fraction_bits = sizeof(Bits) > 1 ? format.fraction_bits : 0;
    const uint32_t threads_per_item = partials.shares * lanes;
    const uint32_t first = index_of_thread() % threads_per_item;
    const auto item = static_cast<int32_t>(index_of_thread() / threads_per_item);
    const bool has_item = item < xa_items(&image);
    xa_extremes best[Channels];
#pragma unroll
    for (int c = 0; c < Channels; c++)
        best[c] = xa_no_extremes();

    await_previous_kernel();
    for (uint32_t index = first; has_item && index < runs.count; index += threads_per_item) {
        const xa_run run = xa_run_at(runs, index);
        const xa_voxel at = start_of(image, run, item);
        const Ranges<Bits, Channels> keys(format,
                                          reinterpret_cast<const Bits*>(xa_row_of(&image, at)) +
                                              static_cast<size_t>(at.x) * Channels,
                                          mask.data ? &XA_PIXEL(const uint8_t, mask, at) : nullptr,
                                          run.length);
        keys.offer(best, index);
    }
#pragma unroll
    for (int i = 0; i < 2 * Channels; i++) {
        const xa_candidate run = best_of_team(i % 2 ? best[i / 2].max : best[i / 2].min, lanes);
        if (has_item && first % lanes == 0)
            partials.of(item * Channels + i / 2, i % 2)[first / lanes] = run;
    }
}

// A team takes one extremum of one channel of an item.
__global__ void __launch_bounds__(block_size)
    search_best_shares(xa_minmax_job job, xa_format format, xa_runs runs, Partials partials,
                       int lanes)
{
    const auto team = static_cast<int32_t>(index_of_thread() / lanes);
    const auto lane = static_cast<int32_t>(index_of_thread() % lanes);
    const int32_t item = team / 2 / job.channel_count, searched = team / 2 % job.channel_count;
    const int32_t channel = job.first_channel + searched;
    const bool is_max = team % 2, has_item = item < xa_items(&job.image);

    await_previous_kernel();
    xa_candidate winner = xa_no_extremes().min;
    if (has_item) {
        const xa_candidate* shares = partials.of(item * job.image.channels + channel, is_max);
#pragma unroll 8
        for (int32_t i = lane; i < partials.shares; i += lanes)
            winner = xa_better(winner, shares[i]);
    }
    winner = best_of_team(winner, lanes);

    xa_extremes own = xa_no_extremes();
    if (winner.place != XA_NOWHERE) {
        const xa_run run = xa_run_at(runs, winner.place);
        const xa_voxel start = start_of(job.image, run, item);
        for (int32_t i = lane; i < static_cast<int32_t>(run.length); i += lanes)
            own = xa_admit_pixel(own, &job, format, {start.x + i, start.y, start.z, item}, channel);
    }
    const xa_candidate pixel = best_of_team(is_max ? own.max : own.min, lanes);
    if (has_item && lane == 0)
        write_extremum(XA_ROW(xa_minmax_record, job.results, item)[searched], pixel, is_max, format,
                       job.size);
}

using Kernel = void (*)(xa_image, xa_image, xa_format, xa_runs, Partials, int);

template <typename Bits>
constexpr Kernel by_channels[XA_MINMAX_CHANNELS] = {scan_shares<Bits, 1>, scan_shares<Bits, 2>,
                                                    scan_shares<Bits, 3>, scan_shares<Bits, 4>};

Kernel kernel_for(xa_format format, int channels)
{
    return (format.bits == 8    ? by_channels<uint8_t>
            : format.bits == 16 ? by_channels<uint16_t>
            : format.bits == 32 ? by_channels<uint32_t>
                                : by_channels<uint64_t>)[channels - 1];
}

// The lanes of the smallest team that has this many threads, or else of a warp.
int lanes_for(int32_t threads)
{
    int lanes = 1;
    while (lanes < xa_min(threads, warp_size))
        lanes *= 2;
    return lanes;
}

} // namespace

xa_status search_stack(xa_engine* engine, const xa_minmax_job& job, xa_runs runs)
{
    const xa_format format = xa_format_of(job.image.type);
    const int32_t items = xa_items(&job.image), item_runs = static_cast<int32_t>(runs.count);
    // The threads that the device runs at once. No item gets more, and a stack that is too small to
    // occupy them all gives each fewer runs.
    const int32_t resident =
        device_of(engine).multiprocessors * blocks_per_multiprocessor * block_size;
    const int32_t runs_per_thread =
        xa_min(xa_divide_up(items * item_runs, resident), most_runs_per_thread);
    const int32_t threads_per_item = xa_min(xa_divide_up(item_runs, runs_per_thread), resident);
    const int lanes = lanes_for(threads_per_item), shares = xa_divide_up(threads_per_item, lanes);

    XA_TRY(xa_reserve(engine, &engine->scratch,
                      sizeof(xa_extremes) * job.image.channels * shares * items));
    const Partials partials = {static_cast<xa_candidate*>(engine->scratch.data), shares};
    XA_TRY(launch(engine, kernel_for(format, job.image.channels),
                  over_indices(items * shares * lanes, block_size), job.image, job.mask, format,
                  runs, partials, lanes));

    const int32_t extrema = 2 * job.channel_count * items;
    const int search_lanes = lanes_for(xa_max(shares, resident / extrema));
    return launch(engine, search_best_shares, over_indices(extrema * search_lanes, block_size), job,
                  format, runs, partials, search_lanes);
}

} // namespace xa::minmax
