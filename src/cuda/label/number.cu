// Ranks the components' first pixels in raster order, after dropping those outside the area range.
// A component's label is then 1 + roots_before_chunk + roots_before_word + the earlier bits.
#include "cuda/label/stages.cuh"

#include <cub/block/block_scan.cuh>

namespace xa::labelling {
namespace {

constexpr int words_per_thread = 4, threads = words_per_chunk / words_per_thread;

using Scan = cub::BlockScan<unsigned, threads, cub::BLOCK_SCAN_WARP_SCANS>;

// Leaves each component's area as the payload of its root.
__global__ void __launch_bounds__(tile_threads) add_areas(const Tiles tiles)
{
    unsigned* areas = dynamic_shared<unsigned>();
    const Tile tile(tiles);
    await_previous_kernel();
    const int run_count = tiles.run_counts[blockIdx.x];
    for (int run = threadIdx.x; run < run_count; run += tile_threads)
        areas[run] = 0;
    __syncthreads();

    const Cell cell = tile.has_cell ? tiles.cells[tile.cell] : Cell{};
    cell.for_each_run([&](unsigned run, unsigned columns) {
        const unsigned entry = tile.runs[run];
        atomicAdd(&areas[entry & run_is_root ? run : entry],
                  __popc(cell.top & columns) + __popc(cell.bottom & columns));
    });
    __syncthreads();

    for (int run = threadIdx.x; run < run_count; run += tile_threads)
        if (areas[run])
            atomicAdd(&tiles.parent[find_root(tiles.parent, tile.pixel_of(tiles, tile.runs[run]))],
                      areas[run]);
}

__device__ unsigned keep_by_area(const xa_label_job& job, const Tiles& tiles, unsigned word,
                                 unsigned roots)
{
    const unsigned first_pixel = word / tiles.words * tiles.width + word % tiles.words * 32;
    for (unsigned rest = roots; rest; rest &= rest - 1) {
        const int area = static_cast<int>(tiles.parent[first_pixel + __ffs(rest) - 1] - root_flag);
        if (area < job.min_area || area > job.max_area)
            roots ^= rest & -rest;
    }
    return tiles.root_bits[word] = roots;
}

// Turns the chunks' totals into what comes before each, and returns their sum.
__device__ unsigned scan_chunks(unsigned* totals, unsigned chunks, Scan::TempStorage& storage)
{
    constexpr unsigned per_thread = 8;
    unsigned sum = 0;
    for (unsigned pass = 0; pass < chunks; pass += threads * per_thread) {
        const unsigned first = pass + threadIdx.x * per_thread;
        unsigned own[per_thread], before = 0, of_pass = 0;
#pragma unroll
        for (unsigned i = 0; i < per_thread; i++)
            before += own[i] = first + i < chunks ? __ldcg(totals + first + i) : 0;
        Scan(storage).ExclusiveSum(before, before, of_pass);
#pragma unroll
        for (unsigned i = 0; i < per_thread; before += own[i++])
            if (first + i < chunks)
                totals[first + i] = sum + before;
        sum += of_pass;
        __syncthreads();
    }
    return sum;
}

__global__ void __launch_bounds__(threads)
    rank_roots(const xa_label_job job, const Tiles tiles, unsigned* finished)
{
    __shared__ Scan::TempStorage storage;
    await_previous_kernel();
    const unsigned first = blockIdx.x * words_per_chunk + threadIdx.x * words_per_thread;
    unsigned roots[words_per_thread], before = 0, total = 0;
#pragma unroll
    for (int i = 0; i < words_per_thread; i++)
        roots[i] = first + i < tiles.root_words() ? tiles.root_bits[first + i] : 0;
#pragma unroll
    for (int i = 0; i < words_per_thread; i++) {
        if (job.filters && roots[i])
            roots[i] = keep_by_area(job, tiles, first + i, roots[i]);
        before += __popc(roots[i]);
    }
    Scan(storage).ExclusiveSum(before, before, total);
#pragma unroll
    for (int i = 0; i < words_per_thread; before += __popc(roots[i++]))
        if (first + i < tiles.root_words())
            tiles.roots_before_word[first + i] = static_cast<uint16_t>(before);

    // Whichever block finishes last sees every total. Its ticket wraps the counter back to zero.
    bool is_last = false;
    if (threadIdx.x == 0) {
        tiles.roots_before_chunk[blockIdx.x] = total;
        __threadfence();
        is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    }
    if (!__syncthreads_or(is_last))
        return;
    __threadfence();
    const int count = static_cast<int>(scan_chunks(tiles.roots_before_chunk, gridDim.x, storage));
    if (threadIdx.x == 0)
        *tiles.count = count;
}

} // namespace

xa_status number_components(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    if (job.filters)
        XA_TRY(launch(engine, add_areas,
                      {tiles.tile_count(), tile_threads, tiles.max_runs * sizeof(unsigned)},
                      tiles));
    return launch(engine, rank_roots, {tiles.chunks(), threads}, job, tiles,
                  device_of(engine).counters);
}

} // namespace xa::labelling
