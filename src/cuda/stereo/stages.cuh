// The stages of stereo matching on the device, and how its nodes are stored.
#ifndef XA_CUDA_STEREO_STAGES_CUH
#define XA_CUDA_STEREO_STAGES_CUH

#include "cuda/runtime/grid.cuh"
#include "cuda/runtime/packed.cuh"
#include "stereo/maths/energy.h"

namespace xa::stereo {

constexpr int block_rows = 4, block_threads = warp_size * block_rows;

// The view and the pair that a thread block works on.
struct Layer {
    int view, item;
};

// What a launch works on: one level of 1 or 2 views of every pair. blockIdx.z counts through the
// views first.
struct Pass {
    int level, first_view, views;

    __device__ Layer layer() const
    {
        const int z = static_cast<int>(blockIdx.z);
        return {first_view + (z & (views - 1)), z >> (views - 1)};
    }
};

// In a launch over the pixels of the left view, blockIdx.z is the pair.
__device__ inline Layer left_layer()
{
    return {XA_STEREO_LEFT, static_cast<int>(blockIdx.z)};
}

__device__ inline xa_voxel pixel_of_thread()
{
    const auto [x, y] = cell_of_thread();
    return {x, y, 0, left_layer().item};
}

inline Grid over_nodes(const xa_stereo_job& job, Pass pass, int nodes_per_thread = 1)
{
    const xa_stereo_level& level = job.levels[pass.level];
    return over_cells(level.width / nodes_per_thread, level.height, block_rows,
                      pass.views * job.items);
}

struct Matcher {
    xa_stereo_job job;
    xa_stereo_window* windows; // of each pair, if xa_stereo_measures_window
    xa_stereo_pyramid pyramid;
    xa_stereo_planes planes;

    __device__ int first_node(Layer layer, int level) const
    {
        return layer.item * xa_stereo_node_count(&job, level);
    }
    __device__ uint32_t* colours(Layer layer, int level) const
    {
        return pyramid.colours[layer.view][level] + first_node(layer, level);
    }
    __device__ xa_stereo_ranking* rankings(Layer layer, int level) const
    {
        return pyramid.rankings[layer.view][level] + first_node(layer, level);
    }
    // Of one of the planes of pixels, in a launch over pixels.
    __device__ int16_t* row_of(int16_t* plane, int y) const
    {
        return plane + (left_layer().item * job.height + y) * job.width;
    }
};

// The nodes of all a pass's layers.
inline size_t node_count(const xa_stereo_job& job, Pass pass)
{
    return static_cast<size_t>(xa_stereo_node_count(&job, pass.level)) * pass.views * job.items;
}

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
        const size_t count = node_count(matcher.job, pass);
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

xa_status find_windows(xa_engine* engine, const Matcher& matcher);
xa_status describe(xa_engine* engine, const Matcher& matcher);
xa_status scan(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status inherit(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status propagate(xa_engine* engine, const Matcher& matcher, Pass pass);
xa_status decide_and_check(xa_engine* engine, const Matcher& matcher);
xa_status fill(xa_engine* engine, const Matcher& matcher);
xa_status trust(xa_engine* engine, const Matcher& matcher);
xa_status filter(xa_engine* engine, const Matcher& matcher);

// It must come last, since its labelling overwrites the matcher's scratch.
xa_status despeckle(xa_engine* engine, const xa_stereo_job& job);

} // namespace xa::stereo

#endif
