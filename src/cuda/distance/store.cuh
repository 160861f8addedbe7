// Stores a thread's results along an axis, with a quick loop for each of the usual kinds of output.
#ifndef XA_CUDA_DISTANCE_STORE_CUH
#define XA_CUDA_DISTANCE_STORE_CUH

#include "cuda/distance/stages.cuh"

namespace xa::distance {

// sqrtf for a whole number: the hardware's reciprocal root, and one Newton step. sqrtf itself
// branches to a slow routine for zero, which dense sites would take all the time.
__device__ __forceinline__ float root_of_integer(float square)
{
#ifdef __CUDA_ARCH__
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmaxf(square, 1)));
    const float root = square * inverse;
    return fmaf(fmaf(-root, root, square), inverse / 2, root);
#else
    return sqrtf(square);
#endif
}

// xa_float_distance for the Euclidean metric, likewise without the branch for zero.
template <typename Cost>
__device__ __forceinline__ float scaled_root(const xa_measure& measure, Cost cost)
{
    const auto distance = float(sqrt(double(max(cost, Cost(1)))) * measure.unit);
    return cost > measure.limit ? INFINITY : cost ? distance : 0;
}

// Stores the distances or offers of pixels that lie `step` bytes apart, from `first` on, if a quick
// loop can. No cost is above `bound`, and for_each(store) calls store(cost) for each in turn.
// Otherwise it returns false, and xa_store_match has to do it.
template <typename Cost, typename ForEach>
__device__ __forceinline__ bool store_quickly(const xa_distance_job& job, xa_voxel first,
                                              ptrdiff_t step, Cost bound, ForEach for_each)
{
    char* pixel = reinterpret_cast<char*>(&XA_PIXEL(float, job.distance, first));
    const auto put = [&](auto value) {
        *reinterpret_cast<decltype(value)*>(pixel) = value;
        pixel += step;
    };
    const bool is_root = job.distance.type == XA_F32 && job.step == XA_STEP_MEASURE &&
                         !job.measure.linear && !job.border;
    // A unit that is a power of two rounds nothing, so floats do as well as for xa_is_plain.
    if (is_root && job.measure.unit_is_binary &&
        bound < min(uint64_t{XA_EXACT_IN_FLOAT}, job.measure.limit))
        for_each([&, unit = float(job.measure.unit)](Cost cost) {
            put(root_of_integer(uint32_t(cost)) * unit);
        });
    else if (is_root)
        for_each([&](Cost cost) { put(scaled_root(job.measure, cost)); });
    else if (job.step == XA_STEP_OFFER_COSTS)
        for_each([&](Cost cost) { put(xa_offer_of(&job, {cost, 0})); });
    else
        return false;
    return true;
}

} // namespace xa::distance

#endif
