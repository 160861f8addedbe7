// Finds out, in one word, whether many pixels of an image all have one id.
#ifndef XA_CUDA_REGIONS_WITNESS_CUH
#define XA_CUDA_REGIONS_WITNESS_CUH

#include "cuda/regions/columns.cuh"

namespace xa::regions {

// Starts as zero.
struct Witness {
    static constexpr unsigned none = 0, mixed = ~0u;
    unsigned state; // one of those, or 1 + the place of a pixel that has the id

    __device__ bool has_one_id() const { return state != none && state != mixed; }
    __device__ unsigned place() const { return state - 1; }

    __device__ void note(const xa_image& image, xa_voxel at, uint64_t id)
    {
        volatile unsigned& shared = state;
        Witness seen = {shared};
        if (seen.state == none)
            seen.state = atomicCAS(&state, none, place_of(image, at) + 1);
        if (seen.has_one_id() && id_at_place(image, seen.place()) != id)
            shared = mixed;
    }
};

} // namespace xa::regions

#endif
