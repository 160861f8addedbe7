// Unites components across the seams between flat tiles, in the forest Tiles::parent. A
// thread takes one step along a seam: a pair of pixels that face each other across it.
#include "cuda/label/stages.cuh"

namespace xa::labelling {
namespace {

constexpr int threads = 256;

// The 2×2 pixels at this step and the one before. `near` is above or left of the seam, and `far`
// below or right of it.
struct Window {
    SeamPixel near, far, near_before, far_before;
};

__device__ Window window_at(const SeamPixel* seams, unsigned length, unsigned index)
{
    const unsigned seam = index / length, step = index - seam * length;
    const SeamPixel* near = seams + size_t{2} * seam * length + step;
    const SeamPixel* far = near + length;
    const SeamPixel none = {no_node, 0};
    return {*near, *far, step ? near[-1] : none, step ? far[-1] : none};
}

__device__ bool touch(const SeamPixel& a, const SeamPixel& b)
{
    return a.node != no_node && b.node != no_node && a.value == b.value;
}

__global__ void __launch_bounds__(threads)
    join_seam(const Tiles tiles, unsigned row_steps, unsigned steps, bool diagonal)
{
    // Without numbering the tiles of write.cu come next, and would crowd as after rank_roots.
    await_previous_kernel(tiles.root_bits ? NextKernel::starts_early : NextKernel::starts_after);
    const unsigned index = index_of_thread();
    if (index >= steps)
        return;
    const Window w = index < row_steps
                         ? window_at(tiles.row_seams, tiles.size.x, index)
                         : window_at(tiles.column_seams, tiles.size.y, index - row_steps);

    // A straight link is new only if the component on either side has changed since the step
    // before. A diagonal link (`back` or `forth`) is new only if both have: otherwise it joins the
    // same two components as a straight one.
    const bool near_changes = w.near.node != w.near_before.node;
    const bool far_changes = w.far.node != w.far_before.node;
    const bool corners = diagonal && near_changes && far_changes;
    const bool straight = touch(w.near, w.far) && (near_changes || far_changes);
    const bool back = corners && !straight && touch(w.near, w.far_before);
    const bool forth = corners && !straight && touch(w.near_before, w.far);

    // Two large components meet many times along a seam. So of the lanes that hold the same pair
    // (a, b), only the lowest unites it. `present` is the lanes that did not return above.
    const unsigned a = straight || back ? w.near.node : forth ? w.near_before.node : no_node;
    const unsigned b = back ? w.far_before.node : straight || forth ? w.far.node : no_node;
    const unsigned lane = threadIdx.x % warp_size;
    const unsigned present =
        all_lanes >> (warp_size - min(steps - (index - lane), unsigned{warp_size}));
    const unsigned alike = __match_any_sync(present, static_cast<unsigned long long>(a) << 32 | b);
    if (a != no_node && alike % (1u << lane) == 0)
        unite_components(tiles, a, b);
    if (back && forth)
        unite_components(tiles, w.near_before.node, w.far.node);
}

} // namespace

xa_status join_seams(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const int row_steps = (tiles.grid.y - 1) * tiles.size.x;
    const int steps = row_steps + (tiles.grid.x - 1) * tiles.size.y;
    if (steps == 0)
        return XA_OK;
    return launch(engine, join_seam, over_indices(steps, threads), tiles, row_steps, steps,
                  job.diagonal);
}

} // namespace xa::labelling
