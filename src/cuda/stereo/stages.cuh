// The stages of stereo matching on the device, and how its nodes are stored.
#ifndef XA_CUDA_STEREO_STAGES_CUH
#define XA_CUDA_STEREO_STAGES_CUH

#include "cuda/runtime/grid.cuh"
#include "cuda/runtime/packed.cuh"
#include "stereo/maths/energy.h"

namespace xa::stereo {

struct Matcher {
    xa_stereo_job job;
    uint32_t* all_samples; // the bitwise OR of the images' samples, if xa_stereo_measures_bits
    xa_stereo_pyramid pyramid;
    xa_stereo_planes planes;
};

// What a launch works on: one level of `views` views. A block's view is first_view + blockIdx.z.
struct Pass {
    int level, first_view, views;
};

// The nodes of a pass, with a plane for each field. A row holds its nodes of even x before those of
// odd x, so that the half which sends in one iteration is contiguous.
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
        labels = reinterpret_cast<Numbers*>(matcher.planes.nodes);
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

// Calls `run` with the nodes of a pass: Nodes<4> if that holds their candidates, else Nodes<8>.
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

xa_status describe(xa_engine* engine, const Matcher& matcher);
xa_status scan(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status inherit(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status propagate(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status decide_and_check(xa_engine* engine, const Matcher& matcher);
xa_status fill(xa_engine* engine, const Matcher& matcher);
xa_status filter(xa_engine* engine, const Matcher& matcher);

} // namespace xa::stereo

#endif
