// The stages of stereo matching on the device, and how its nodes are stored.
#ifndef XA_CUDA_STEREO_STAGES_CUH
#define XA_CUDA_STEREO_STAGES_CUH

#include "cuda/launch.cuh"
#include "maths/stereo_energy.h"

namespace xa::stereo {

// Labels and estimates have the size of the images.
struct Matcher {
    xa_stereo_job job;
    uint32_t* all_samples; // their bitwise OR, where the job measures it
    xa_stereo_pyramid pyramid;
    char* nodes; // of the pass under way; the planes below reuse this memory
    int16_t *right_labels, *checked, *filled;
};

// One level of one or both views, which blockIdx.z tells apart.
struct Pass {
    int level, first_view, views;
};

// `Count` small numbers that move in one access.
template <typename T, int Count>
struct alignas(sizeof(T) * Count) Packed {
    static constexpr int per_word = 4 / sizeof(T), bits = 8 * sizeof(T);
    uint32_t words[Count / per_word];

    __device__ int operator[](int i) const
    {
        return static_cast<T>(words[i / per_word] >> i % per_word * bits);
    }

    // Each number is set once, starting from zeros.
    __device__ void set(int i, int value)
    {
        words[i / per_word] += static_cast<uint32_t>(value) << i % per_word * bits;
    }
};

// A plane for each field. Rows hold their even nodes before their odd ones, so that the half which
// sends in one iteration is contiguous.
template <int Slots>
struct Nodes {
    using Numbers = Packed<uint16_t, Slots>;
    using Message = Packed<uint8_t, Slots>;
    using Weights = Packed<uint8_t, XA_STEREO_SIDES>;
    static constexpr size_t bytes_each =
        2 * sizeof(Numbers) + XA_STEREO_SIDES * sizeof(Message) + sizeof(Weights);

    Numbers *labels, *costs;
    Message* messages[XA_STEREO_SIDES];
    Weights* weights;

    Nodes(const Matcher& matcher, Pass pass)
    {
        const size_t count = xa_stereo_node_count(&matcher.job, pass.level) * pass.views;
        labels = reinterpret_cast<Numbers*>(matcher.nodes);
        costs = labels + count;
        for (int side = 0; side < XA_STEREO_SIDES; side++)
            messages[side] = reinterpret_cast<Message*>(costs + count) + side * count;
        weights = reinterpret_cast<Weights*>(messages[XA_STEREO_SIDES - 1] + count);
    }
};

__device__ inline int node_index(const xa_stereo_level& level, int x, int y)
{
    return (static_cast<int>(blockIdx.z) * level.height + y) * level.width +
           (x & 1) * (level.width >> 1) + (x >> 1);
}

// Calls `run` with the nodes of a pass, in the smaller size that holds their candidates.
template <typename Run>
auto with_nodes(const Matcher& matcher, Pass pass, Run run)
{
    return matcher.job.levels[pass.level].candidates <= XA_STEREO_SLOTS / 2
               ? run(Nodes<XA_STEREO_SLOTS / 2>(matcher, pass))
               : run(Nodes<XA_STEREO_SLOTS>(matcher, pass));
}

__device__ inline int edge_weight(const xa_stereo_level& level, const uint32_t* colours, int x,
                                  int y, int side)
{
    const int to_x = x + xa_stereo_step_x(side), to_y = y + xa_stereo_step_y(side);
    if (!xa_stereo_contains(&level, to_x, to_y))
        return 0;
    return xa_stereo_edge_weight(
        xa_stereo_difference(colours[y * level.width + x], colours[to_y * level.width + to_x]));
}

constexpr int block_rows = 4, block_threads = warp_size * block_rows;

// A thread for each cell, and a warp for each 32 along a row.
inline Grid grid_over(int width, int height, int views = 1)
{
    return {dim3(xa_divide_up(width, warp_size), xa_divide_up(height, block_rows), views),
            dim3(warp_size, block_rows)};
}

__device__ inline int2 cell_of_thread()
{
    return make_int2(static_cast<int>(blockIdx.x * warp_size + threadIdx.x),
                     static_cast<int>(blockIdx.y * block_rows + threadIdx.y));
}

xa_status describe(xa_engine* engine, const Matcher& matcher);
xa_status scan(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status inherit(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status propagate(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status decide_and_check(xa_engine* engine, const Matcher& matcher);
xa_status fill(xa_engine* engine, const Matcher& matcher);
xa_status filter(xa_engine* engine, const Matcher& matcher);

} // namespace xa::stereo

#endif
