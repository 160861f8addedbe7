// Builds the index of index.cuh.
#include "cuda/regions/index.cuh"

#include <cub/block/block_scan.cuh>

#include <algorithm>

namespace xa::regions {
namespace {

using Scan = cub::BlockScan<unsigned, together_threads, cub::BLOCK_SCAN_WARP_SCANS>;

__global__ void __launch_bounds__(strip_threads) mark_dense_ids(const Index index)
{
    const Strip strip(index.image);
    await_previous_kernel();
    strip.for_each_start(index.image, {}, true, [&](xa_voxel at, uint64_t id) {
        const bool fits = id < index.range;
        unsigned* word =
            fits ? &index.bits[at.item * (index.range / 32) + id / 32] : &index.state->is_sparse;
        const unsigned bit = fits ? 1u << id % 32 : 1;
        if (!(*word & bit)) // a stale word only costs a needless atomic
            atomicOr(word, bit);
    });
}

// Lists at least one pixel of each id. To drop most repeats, each pixel takes the slot of its id's
// hash, and stays out of the list if one of the same id was there before it.
__device__ void list_pixels(const Index& index, unsigned* slots)
{
    const auto strips = static_cast<unsigned>(strip_count(index.image));
    for_each_index((strips + warp_size - 1) / warp_size * warp_size, [&](unsigned number) {
        const Strip strip(index.image, number);
        strip.for_each_start(index.image, {}, true, [&](xa_voxel at, uint64_t id) {
            constexpr uint64_t golden = 0x9e3779b97f4a7c15;
            const uint64_t hash = (id ^ id >> 32 ^ at.item * golden) * golden >> 32;
            unsigned* slot = &slots[hash * index.words >> 32];
            const auto is_alike = [&](unsigned held) {
                return held && KeyOfPixel{index.image}(held - 1).has_id_of({at.item, id, 0, 0});
            };
            const unsigned place = place_of(index.image, at);
            if (!is_alike(*slot) && !is_alike(atomicExch(slot, place + 1)))
                index.list[atomicAdd(&index.state->listed, 1)] = place;
        });
    });
}

__device__ void mark_sparse_ids(const Index& index)
{
    unsigned* slots = index.bits_before_word; // not in use yet
    for_each_index(index.words, [&](unsigned word) { index.bits[word] = slots[word] = 0; });
    await_all_blocks();
    list_pixels(index, slots);
    await_all_blocks();
    const KeyOfPixel key_of = {index.image};
    sort(index.list, index.state->listed, key_of);
    for_each_index(index.state->listed, [&](unsigned i) {
        if (i == 0 || !key_of(index.list[i]).has_id_of(key_of(index.list[i - 1])))
            atomicOr(&index.bits[i / 32], 1u << i % 32);
    });
    await_all_blocks();
}

// Each block counts the bits of its share of the words, and then goes on from the blocks before it.
__global__ void __launch_bounds__(together_threads) rank_ids(const Index index)
{
    __shared__ Scan::TempStorage storage;
    await_previous_kernel();
    if (index.state->is_sparse)
        mark_sparse_ids(index);
    const auto sum_in_block = [&](unsigned value, unsigned& before) {
        unsigned total = 0;
        Scan(storage).ExclusiveSum(value, before, total);
        __syncthreads();
        return total;
    };

    const unsigned share = (index.words - 1) / gridDim.x + 1, first = blockIdx.x * share;
    const unsigned end = min(first + share, index.words);
    unsigned own = 0, before = 0;
    for (unsigned word = first + threadIdx.x; word < end; word += together_threads)
        own += __popc(index.bits[word]);
    const unsigned of_block = sum_in_block(own, before);
    if (threadIdx.x == 0)
        index.bits_of_block[blockIdx.x] = of_block;
    await_all_blocks();

    own = 0;
    for (unsigned block = threadIdx.x; block < blockIdx.x; block += together_threads)
        own += index.bits_of_block[block];
    unsigned sum = sum_in_block(own, before);
    for (unsigned start = first; start < end; start += together_threads) {
        const unsigned word = start + threadIdx.x;
        const unsigned more = sum_in_block(word < end ? __popc(index.bits[word]) : 0, before);
        if (word < end)
            index.bits_before_word[word] = sum + before;
        sum += more;
    }
}

} // namespace

Index take_index(xa_arena* arena, const xa_engine* engine, const xa_image& image,
                 int64_t least_range)
{
    const int64_t values = int64_t{1} << std::min(8 * xa_id_size(image.type), 62);
    const int64_t range = std::min(std::max(xa_pixel_count(&image) + 1, least_range), values);
    Index index = {};
    index.image = image;
    index.range = static_cast<unsigned>(xa_align_up(range, 32));
    index.words = index.range / 32 * xa_items(&image) + 1; // so that the end has a word too
    index.state = XA_TAKE(arena, Index::State, 1);
    index.bits = XA_TAKE(arena, unsigned, index.words);
    index.bits_before_word = XA_TAKE(arena, unsigned, index.words);
    index.bits_of_block = XA_TAKE(arena, unsigned, together(engine).blocks.x);
    index.list = XA_TAKE(arena, unsigned, range < values ? xa_pixels_in_all(&image) : 0);
    return index;
}

xa_status build_index(xa_engine* engine, const Index& index)
{
    XA_TRY(clear(engine, index.state, index.bits_before_word));
    XA_TRY(launch(engine, mark_dense_ids, over_strips(index.image), index));
    return launch(engine, rank_ids, together(engine, sort_shared_bytes), index);
}

} // namespace xa::regions
