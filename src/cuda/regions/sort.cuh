// Sorts a list whose length only the device knows, which CUB's sorts of a whole grid cannot.
//
// It is Batcher's bitonic network, in place. Two sorted halves are merged by comparing one with the
// other's mirror image, and then at strides that halve down to 1. Every comparison puts the lesser
// first, so the places past the end can be left out as if they held infinity. Strides within a
// *chunk* are done in shared memory.
#ifndef XA_CUDA_REGIONS_SORT_CUH
#define XA_CUDA_REGIONS_SORT_CUH

#include "cuda/regions/columns.cuh"
#include "cuda/runtime/together.cuh"

namespace xa::regions {

// The list holds indices, each of which stands for a key. Keys sort by their members, in order.
struct Key {
    int32_t item;
    uint64_t id;
    uint32_t rank, index;

    __device__ bool has_id_of(const Key& other) const
    {
        return item == other.item && id == other.id;
    }

    __device__ bool operator<(const Key& other) const
    {
        return item != other.item   ? item < other.item
               : id != other.id     ? id < other.id
               : rank != other.rank ? rank < other.rank
                                    : index < other.index;
    }
};

constexpr unsigned sort_chunk = 2 * together_threads;
constexpr size_t sort_shared_bytes = sort_chunk * sizeof(Key);

// The two places of one comparison, in a step of merging runs of `half`.
__device__ __forceinline__ uint2 places_to_compare(unsigned pair, unsigned stride, unsigned half)
{
    const unsigned low = 2 * pair - (pair & (stride - 1));
    return {low, stride == half ? low ^ (2 * half - 1) : low + stride};
}

// The steps within chunks, of the merges of runs from `first_half` up to `last_half`.
template <typename KeyOf>
__device__ void merge_in_chunks(unsigned* list, unsigned count, KeyOf key_of, unsigned first_half,
                                unsigned last_half)
{
    Key* keys = dynamic_shared<Key>();
    for (unsigned start = blockIdx.x * sort_chunk; start < count; start += gridDim.x * sort_chunk) {
        const unsigned size = min(count - start, sort_chunk);
        for (unsigned i = threadIdx.x; i < size; i += together_threads)
            keys[i] = key_of(list[start + i]);
        __syncthreads();
        for (unsigned half = first_half; half <= last_half; half *= 2)
            for (unsigned stride = min(half, sort_chunk / 2); stride; stride /= 2) {
                const auto [low, high] = places_to_compare(threadIdx.x, stride, half);
                if (high < size && keys[high] < keys[low]) {
                    const Key lesser = keys[high];
                    keys[high] = keys[low];
                    keys[low] = lesser;
                }
                __syncthreads();
            }
        for (unsigned i = threadIdx.x; i < size; i += together_threads)
            list[start + i] = keys[i].index;
    }
}

// For all the threads of a grid that runs `together`, with sort_shared_bytes. Ends with a barrier.
template <typename KeyOf>
__device__ void sort(unsigned* list, unsigned count, KeyOf key_of)
{
    if (count > 1)
        merge_in_chunks(list, count, key_of, 1, min(count - 1, sort_chunk / 2));
    await_all_blocks();
    for (unsigned half = sort_chunk; half < count; half *= 2) {
        for (unsigned stride = half; stride >= sort_chunk; stride /= 2) {
            for_each_index(count, [&](unsigned pair) {
                const auto [low, high] = places_to_compare(pair, stride, half);
                if (high >= count)
                    return;
                const Key first = key_of(list[low]), second = key_of(list[high]);
                if (second < first) {
                    list[low] = second.index;
                    list[high] = first.index;
                }
            });
            await_all_blocks();
        }
        merge_in_chunks(list, count, key_of, half, half);
        await_all_blocks();
    }
}

// The first of `count` places where `is_before` no longer holds.
template <typename IsBefore>
__device__ __forceinline__ unsigned first_not(unsigned count, IsBefore is_before)
{
    unsigned first = 0;
    for (unsigned end = count; first < end;) {
        const unsigned middle = (first + end) / 2;
        if (is_before(middle))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

// The key of the pixel at a place.
struct KeyOfPixel {
    const xa_image& image;

    __device__ Key operator()(unsigned place) const
    {
        const unsigned pixels = static_cast<unsigned>(xa_pixel_count(&image));
        return {image.count > 1 ? static_cast<int>(place / pixels) : 0, id_at_place(image, place),
                0, place};
    }
};

// Where the pixels of an id begin, or would, in a list that is sorted by that key.
__device__ inline unsigned start_in_list(const xa_image& image, const unsigned* list,
                                         unsigned count, int item, uint64_t id)
{
    return first_not(count, [&](unsigned i) {
        return KeyOfPixel{image}(list[i]) < Key{item, id, 0, 0};
    });
}

} // namespace xa::regions

#endif
