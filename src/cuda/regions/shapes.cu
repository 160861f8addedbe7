// The sums that come from where a region's pixels are: its box and moments, and its outline.
#include "cuda/regions/measure.cuh"
#include "cuda/runtime/sums.cuh"

namespace xa::regions {
namespace {

template <bool of_volume>
struct Shape {
    xa_shape_sums shape;
    xa_depth_sums depth;

    __device__ void merge(const Shape& more)
    {
        xa_merge_shapes(&shape, &more.shape);
        if constexpr (of_volume)
            xa_merge_depths(&depth, &more.depth);
    }
};

// Of the pixels of a patch, given the rows that each lane has, in the patch's own coordinates.
template <bool with_squares>
__device__ __forceinline__ xa_shape_sums shape_in_patch(unsigned rows)
{
    const unsigned x = lane_of_thread(), count = __popc(rows), y = sum_of_set_bits(rows);
    const unsigned columns = __ballot_sync(all_lanes, rows), all_rows = union_in_warp(rows);
    const unsigned x_and_y = sum_in_warp(count * x << 16 | y); // each is below 2^15
    xa_shape_sums shape = {__ffs(columns) - 1,
                           __ffs(all_rows) - 1,
                           31 - __clz(columns),
                           31 - __clz(all_rows),
                           sum_in_warp(count),
                           x_and_y >> 16,
                           x_and_y & 0xffff,
                           0,
                           0,
                           0};
    if constexpr (with_squares) {
        shape.xx = sum_in_warp(count * x * x);
        shape.xy = sum_in_warp(x * y);
        shape.yy = sum_in_warp(sum_of_squared_set_bits(rows));
    }
    return shape;
}

template <typename Id, bool of_volume, bool with_squares>
__global__ void __launch_bounds__(patch_threads)
    sum_shapes(const Survey survey, const Patches patches)
{
    using Sums = Shape<of_volume>;
    await_previous_kernel();
    auto held = hold<Id, Sums>([&](const Owner<Id>& owner, const Sums& more) {
        const int64_t region = survey.region_of(owner);
        if (region < 0)
            return;
        add_shape(survey.sums.shapes[region], more.shape, with_squares);
        if constexpr (of_volume)
            add_depth(survey.sums.depths[region], more.depth, with_squares);
    });
    patches.for_each<Id>(survey.job.labels, [&](const Patch<Id>& patch) {
        patch.for_each_id([&](Id id, unsigned rows) {
            Sums more = {shape_in_patch<with_squares>(rows), {}};
            xa_move_shape(&more.shape, patch.top.x - lane_of_thread(), patch.top.y);
            more.depth = xa_depth_in_slice(&more.shape, patch.top.z);
            held.add({id, patch.top.item, 0}, more);
        });
    });
}

// Of a mask with a bit for each row of each lane: what the neighbour `which` of each pixel has
// there, within one slice. The result is wrong at the patch's edge.
__device__ __forceinline__ unsigned at_neighbour(unsigned rows, int which)
{
    const xa_voxel step = xa_neighbour({}, which);
    rows = step.x ? __shfl_sync(all_lanes, rows, lane_of_thread() + step.x) : rows;
    return step.y < 0 ? rows << 1 : step.y > 0 ? rows >> 1 : rows;
}

__device__ __forceinline__ void add_rim(xa_outline_sums& sums, unsigned rows, unsigned inner)
{
    const int beside[] = {XA_ABOVE, XA_LEFT, 2 * XA_SELF - XA_LEFT, 2 * XA_SELF - XA_ABOVE};
    const int diagonal[] = {XA_ABOVE_LEFT, XA_ABOVE_RIGHT, 2 * XA_SELF - XA_ABOVE_RIGHT,
                            2 * XA_SELF - XA_ABOVE_LEFT};
    unsigned rim = 0;
    uint64_t rim_beside[4], rim_diagonal[4], steps[XA_STEP_KINDS];
#pragma unroll
    for (const int which : beside)
        rim |= rows & ~at_neighbour(rows, which);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        rim_beside[i] = at_neighbour(rim, beside[i]);
        rim_diagonal[i] = at_neighbour(rim, diagonal[i]);
    }
    xa_classify_rim(rim & inner, rim_beside, rim_diagonal, steps);
#pragma unroll
    for (int kind = 0; kind < XA_STEP_KINDS; kind++)
        sums.steps[kind] = __popc(static_cast<unsigned>(steps[kind]));
}

template <bool of_volume>
struct Outline {
    xa_outline_sums sums;

    __device__ void merge(const Outline& more) { xa_merge_outlines(&sums, &more.sums); }

    // Calls visit(one of these counts, the same of `other`) for each that may not be 0.
    template <typename Visit>
    __device__ __forceinline__ void pair_with(xa_outline_sums& other, Visit visit) const
    {
#pragma unroll
        for (int i = of_volume ? 0 : XA_ABOVE_LEFT; i < XA_EARLIER_NEIGHBOURS; i++)
            visit(sums.entries[i], other.entries[i]);
        visit(sums.euler, other.euler);
#pragma unroll
        for (int kind = 0; kind < (of_volume ? 0 : XA_STEP_KINDS); kind++)
            visit(sums.steps[kind], other.steps[kind]);
    }
};

template <typename Id, bool of_volume>
__global__ void __launch_bounds__(patch_threads)
    sum_outlines(const Survey survey, const Patches patches)
{
    using Sums = Outline<of_volume>;
    await_previous_kernel();
    auto held = hold<Id, Sums>([&](const Owner<Id>& owner, const Sums& more) {
        if (const int64_t region = survey.region_of(owner); region >= 0)
            more.pair_with(survey.sums.outlines[region], [](auto count, auto& sum) {
                if (count)
                    atomicAdd(&sum, count);
            });
    });
    patches.for_each<Id>(survey.job.labels, [&](const Patch<Id>& patch) {
        using Ids = Column<Id, patch_side>;
        const Ids behind =
            of_volume ? Ids::load(patch.labels, xa_neighbour(patch.top, XA_BEHIND)) : Ids{};
        patch.for_each_id([&](Id id, unsigned rows) {
            const unsigned rows_behind = of_volume ? behind.rows_with(id) : 0;
            uint64_t differs[XA_EARLIER_NEIGHBOURS] = {};
#pragma unroll
            for (int i = of_volume ? 0 : XA_ABOVE_LEFT; i < XA_EARLIER_NEIGHBOURS; i++)
                differs[i] = ~at_neighbour(i < XA_ABOVE_LEFT ? rows_behind : rows, i);
            Sums own = {}, more = {};
            xa_add_outline(&own.sums, differs, rows & patch.inner, of_volume);
            if (!of_volume && survey.job.traits & XA_NEEDS_RIM)
                add_rim(own.sums, rows, patch.inner);
            own.pair_with(more.sums, [](auto count, auto& sum) {
                sum = sum_in_warp(static_cast<uint32_t>(count));
            });
            held.add({id, patch.top.item, 0}, more);
        });
    });
}

template <typename Id>
auto shapes_kernel(const xa_measure_job& job)
{
    if (job.traits & XA_NEEDS_SQUARED_POSITIONS)
        return job.labels.depth ? sum_shapes<Id, true, true> : sum_shapes<Id, false, true>;
    return job.labels.depth ? sum_shapes<Id, true, false> : sum_shapes<Id, false, false>;
}

template <typename Id>
auto outlines_kernel(const xa_measure_job& job)
{
    return job.labels.depth ? sum_outlines<Id, true> : sum_outlines<Id, false>;
}

} // namespace

xa_status add_shapes(xa_engine* engine, const Survey& survey)
{
    const Patches patches(engine, survey.job.labels);
    const auto kernel = survey.has_wide_ids() ? shapes_kernel<uint64_t> : shapes_kernel<uint32_t>;
    return launch(engine, kernel(survey.job), patches.grid(), survey, patches);
}

// An outline looks one pixel far, and the rim two.
xa_status add_outlines(xa_engine* engine, const Survey& survey)
{
    const Patches patches(engine, survey.job.labels, survey.job.traits & XA_NEEDS_RIM ? 2 : 1);
    const auto kernel =
        survey.has_wide_ids() ? outlines_kernel<uint64_t> : outlines_kernel<uint32_t>;
    return launch(engine, kernel(survey.job), patches.grid(), survey, patches);
}

} // namespace xa::regions
