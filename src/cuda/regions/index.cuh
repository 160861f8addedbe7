// The ids that an image holds, ranked in ascending order within each item.
//
// Each id that is present sets one bit, and its rank is the number of bits before it. Usually ids
// are *dense*: all are below `range`, and the bit is item · range + id. If one is not, a pixel or
// more of each id is listed, the list is sorted, and the bit is the id's first place there.
#ifndef XA_CUDA_REGIONS_INDEX_CUH
#define XA_CUDA_REGIONS_INDEX_CUH

#include "cuda/regions/sort.cuh"

namespace xa::regions {

struct Index {
    struct State {
        unsigned is_sparse, listed;
    };

    xa_image image;
    unsigned range, words; // a multiple of 32, and the length of `bits`
    State* state;
    unsigned *bits, *bits_before_word, *bits_of_block, *list;

    __device__ unsigned bits_before(uint64_t bit) const
    {
        return bits_before_word[bit / 32] + __popc(bits[bit / 32] & ((1u << bit % 32) - 1));
    }

    // How many ids the items before this one have.
    __device__ unsigned ids_before(int item) const
    {
        if (item == 0)
            return 0;
        return bits_before(state->is_sparse ? start_in_list(image, list, state->listed, item, 0)
                                            : uint64_t{range} * item);
    }

    // An id's rank among those of all items, from 1, or 0 if it is not present.
    __device__ unsigned rank_of(int item, uint64_t id) const
    {
        if (state->is_sparse) {
            const unsigned bit = start_in_list(image, list, state->listed, item, id);
            const bool is_there =
                bit < state->listed && KeyOfPixel{image}(list[bit]).has_id_of({item, id, 0, 0});
            return is_there ? bits_before(bit) + 1 : 0;
        }
        const uint64_t bit = uint64_t{range} * item + id;
        return id < range && bits[bit / 32] >> bit % 32 & 1 ? bits_before(bit) + 1 : 0;
    }

    // The id in `item` that has `before` ids of all items before it.
    __device__ uint64_t id_after(unsigned before, int item) const
    {
        const unsigned word =
            first_not(words, [&](unsigned i) { return bits_before_word[i] <= before; }) - 1;
        unsigned rest = bits[word];
        for (unsigned i = bits_before_word[word]; i < before; i++)
            rest &= rest - 1;
        const uint64_t bit = uint64_t{word} * 32 + xa_lowest_bit(rest);
        return state->is_sparse ? id_at_place(image, list[bit]) : bit - uint64_t{range} * item;
    }
};

// Ids count as dense up to the image's own pixels, and to `least_range`.
Index take_index(xa_arena* arena, const xa_engine* engine, const xa_image& image,
                 int64_t least_range);

xa_status build_index(xa_engine* engine, const Index& index);

} // namespace xa::regions

#endif
