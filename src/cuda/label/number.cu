// Numbers the components: drops those outside the area range, and ranks the first pixels of the
// rest in raster order. The ranks are a prefix sum over Tiles::root_bits in two levels, words
// within a chunk and chunks within the image. So the component whose first pixel is bit b of word w
// gets
//     label = 1 + roots_before_chunk[w / words_per_chunk] + roots_before_word[w]
//               + the number of set bits below b in root_bits[w]
// In a batch, the roots before its item's first word are taken off.
#include "cuda/label/stages.cuh"

#include <cub/block/block_scan.cuh>

namespace xa::labelling {
namespace {

constexpr int words_per_thread = 4, threads = words_per_chunk / words_per_thread;

using Scan = cub::BlockScan<unsigned, threads, cub::BLOCK_SCAN_WARP_SCANS>;

// Adds up each component's area in the low 31 bits of its root's entry in Tiles::parent. A block
// sums its tile's part of each component in shared memory first.
template <typename Tile>
__global__ void __launch_bounds__(tile_threads) add_areas(const Tiles tiles)
{
    unsigned* areas = dynamic_shared<unsigned>();
    const Tile tile(tiles);
    await_previous_kernel();
    const int run_count = tiles.run_counts[blockIdx.x];
    for (int run = threadIdx.x; run < run_count; run += tile_threads)
        areas[run] = 0;
    __syncthreads();

    const Cell cell = tile.load_cell(tiles);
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

// Clears the bits of one word of root_bits whose components are outside the area range. Stores and
// returns what is left.
__device__ unsigned keep_by_area(const xa_label_job& job, const Tiles& tiles, unsigned word,
                                 unsigned roots)
{
    const unsigned first_pixel = word / tiles.words * tiles.size.x + word % tiles.words * 32;
    for (unsigned rest = roots; rest; rest &= rest - 1) {
        const int area = static_cast<int>(tiles.parent[first_pixel + __ffs(rest) - 1] - root_flag);
        if (area < job.min_area || area > job.max_area)
            roots ^= rest & -rest;
    }
    return tiles.root_bits[word] = roots;
}

// Replaces the chunks' totals by their exclusive prefix sum, and returns the sum of all. Other
// blocks wrote the totals, so __ldcg reads them past this multiprocessor's L1 cache.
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
    // If the tiles of write.cu started early, they would crowd onto the multiprocessors that this
    // small kernel leaves empty: up to 15% slower on images that do not fill an H100.
    await_previous_kernel(job.tables.rows ? NextKernel::starts_early : NextKernel::starts_after);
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

    // The block that finishes last can see every chunk's total, so it does the second level. Its
    // atomicInc also wraps the counter back to zero, ready for the next call.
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
        XA_TRY(launch(engine, tiles.is_stacked ? add_areas<StackedTile> : add_areas<FlatTile>,
                      {tiles.tile_count(), tile_threads, tiles.max_runs * sizeof(unsigned)},
                      tiles));
    return launch(engine, rank_roots, {tiles.chunks(), threads}, job, tiles,
                  device_of(engine).counters);
}

} // namespace xa::labelling
