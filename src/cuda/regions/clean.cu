// The lookups that end cleaning and expanding.
#include "cuda/regions/patches.cuh"
#include "cuda/regions/sort.cuh"
#include "cuda/regions/witness.cuh"
#include "regions/maths/verdict.h"

namespace xa::regions {
namespace {

// An xa_component in fewer bytes, since there is room for one at every pixel. Arrays that the kind
// of cleaning does not need are null.
struct Components {
    unsigned per_item; // the pixels, and one for the label 0
    int32_t* areas;
    // Mixed if it is open. Otherwise of a hole's neighbours, or of a component's own pixels.
    Witness* values;
    unsigned *listed, *list; // all the components, to be sorted

    __device__ unsigned index_of(int item, uint64_t label) const
    {
        return item * per_item + static_cast<unsigned>(label);
    }

    __device__ Witness& value_at(const xa_clean_job& job, xa_voxel at) const
    {
        return values[index_of(at.item, XA_PIXEL(uint32_t, job.components, at))];
    }
};

__global__ void __launch_bounds__(strip_threads)
    clear_components(const xa_clean_job job, const Components all)
{
    await_previous_kernel();
    const auto count_of = [&](int item) { return xa_count_of(&job.count, item)->count + 1u; };
    for_each_row_of_items(xa_items(&job.image), count_of, [&](int item, int label) {
        const unsigned index = all.index_of(item, label);
        if (all.areas)
            all.areas[index] = 0;
        if (all.values)
            all.values[index] = {};
        if (all.list && label)
            all.list[atomicAdd(all.listed, 1)] = index;
    });
}

struct Area {
    int32_t pixels;
    unsigned place; // of any one of them

    __device__ void merge(const Area& more) { pixels += more.pixels; }
};

__global__ void __launch_bounds__(patch_threads)
    add_areas(const xa_clean_job job, const Components all, const Patches patches)
{
    await_previous_kernel();
    auto held = hold<uint32_t, Area>([&](const Owner<uint32_t>& owner, const Area& more) {
        const unsigned index = all.index_of(owner.item, owner.id);
        if (atomicAdd(&all.areas[index], more.pixels) == 0 && all.list)
            all.values[index] = {more.place + 1};
    });
    patches.for_each<uint32_t>(job.components, [&](const Patch<uint32_t>& patch) {
        const unsigned top = place_of(job.image, patch.top), width = job.image.width;
        patch.for_each_id([&](uint32_t label, unsigned rows) {
            const unsigned place = rows ? top + xa_lowest_bit(rows) * width : UINT32_MAX;
            const auto pixels = static_cast<int32_t>(sum_in_warp(__popc(rows)));
            held.add({label, patch.top.item, 0}, {pixels, least_in_warp(place)});
        });
    });
}

__global__ void __launch_bounds__(strip_threads)
    open_at_border(const xa_clean_job job, const Components all)
{
    const Strip strip(job.image);
    await_previous_kernel();
    if (!strip.rows || !xa_touches_border(&job.image, strip.top, strip.at(strip.rows - 1)))
        return;
    const Words labels = Words::load(job.components, strip.top);
#pragma unroll
    for (int i = 0; i < strip_rows; i++)
        if (i < strip.rows && xa_touches_border(&job.image, strip.at(i), strip.at(i)))
            if (Witness& value = all.values[all.index_of(strip.top.item, labels.of[i])];
                value.state != Witness::mixed)
                value.state = Witness::mixed;
}

// Most of the background is open already, and needs no look at its neighbours.
__global__ void __launch_bounds__(strip_threads)
    look_round_holes(const xa_clean_job job, const Components all)
{
    const Strip strip(job.image);
    await_previous_kernel();
    if (!strip.rows)
        return;
    const Ids ids = Ids::load(job.image, strip.top);
    const Words labels = Words::load(job.components, strip.top);
    unsigned closed = 0;
#pragma unroll
    for (int i = 0; i < strip_rows; i++)
        if (i < strip.rows && !ids.of[i] &&
            all.values[all.index_of(strip.top.item, labels.of[i])].state != Witness::mixed)
            closed |= 1u << i;

    for (int which = 0; closed && which < XA_NEIGHBOURHOOD; which++) {
        if (xa_axes_apart(which) != 1)
            continue;
        const Ids others = Ids::load(job.image, xa_neighbour(strip.top, which));
        for (unsigned rest = closed & ~others.rows_with(0); rest; rest &= rest - 1) {
            const xa_voxel at = strip.at(xa_lowest_bit(rest)), near = xa_neighbour(at, which);
            all.value_at(job, at).note(job.image, near, xa_id_at(&job.image, near));
        }
    }
}

// Gives the area 0 to each component that has n of its value before it, from the largest.
__global__ void __launch_bounds__(together_threads)
    drop_all_but_largest(const xa_clean_job job, const Components all)
{
    await_previous_kernel();
    const auto value_of = [&](unsigned index) {
        Key key = KeyOfPixel{job.image}(all.values[index].place());
        key.index = index;
        return key;
    };
    sort(all.list, *all.listed, [&](unsigned index) {
        Key key = value_of(index);
        key.rank = ~all.areas[index];
        return key;
    });
    const unsigned n = job.limit;
    for_each_index(*all.listed, [&](unsigned i) {
        if (i >= n && value_of(all.list[i]).has_id_of(value_of(all.list[i - n])))
            all.areas[all.list[i]] = 0;
    });
}

__global__ void __launch_bounds__(strip_threads) paint(const xa_clean_job job, const Components all)
{
    const Strip strip(job.image);
    await_previous_kernel();
    if (!strip.rows)
        return;
    Ids ids = Ids::load(job.image, strip.top);
    const Words labels = Words::load(job.components, strip.top);
    int32_t areas[strip_rows];
    Witness values[strip_rows];
#pragma unroll
    for (int i = 0; i < strip_rows; i++) {
        const unsigned index = all.index_of(strip.top.item, labels.of[i]);
        areas[i] = all.areas ? all.areas[index] : 0;
        values[i] = all.values ? all.values[index] : Witness{};
    }
#pragma unroll
    for (int i = 0; i < strip_rows; i++) {
        const xa_component component = {0, areas[i], values[i].state == Witness::mixed, !ids.of[i],
                                        0};
        if (xa_becomes_background(&job, &component))
            ids.of[i] = 0;
        else if (component.is_background && values[i].has_one_id())
            ids.of[i] = id_at_place(job.image, values[i].place());
    }
    ids.store(job.result, strip.top);
}

__global__ void __launch_bounds__(strip_threads) take_nearest_ids(const xa_expand_job job)
{
    const Strip strip(job.labels);
    await_previous_kernel();
    if (!strip.rows)
        return;
    Ids ids = Ids::load(job.labels, strip.top);
    const Words nearest = Words::load(job.nearest, strip.top);
    const unsigned first = place_of(job.labels, {0, 0, 0, strip.top.item});
#pragma unroll
    for (int i = 0; i < strip_rows; i++)
        if (!ids.of[i] && nearest.of[i] != UINT32_MAX)
            ids.of[i] = id_at_place(job.labels, first + nearest.of[i]);
    ids.store(job.result, strip.top);
}

Components lay_out(xa_arena* arena, const xa_clean_job& job)
{
    Components all = {};
    all.per_item = static_cast<unsigned>(xa_pixel_count(&job.image)) + 1;
    const size_t count = size_t{all.per_item} * xa_items(&job.image);
    const bool fills_any = job.kind == XA_FILL_HOLES && job.limit == INT32_MAX;
    if (job.kind != XA_CLEAR_BORDER && !fills_any)
        all.areas = XA_TAKE(arena, int32_t, count);
    if (job.kind != XA_REMOVE_SMALL)
        all.values = XA_TAKE(arena, Witness, count);
    if (job.kind == XA_KEEP_LARGEST) {
        all.listed = XA_TAKE(arena, unsigned, 1);
        all.list = XA_TAKE(arena, unsigned, count);
    }
    return all;
}

} // namespace

xa_status clean(xa_engine* engine, const xa_clean_job* given)
{
    xa_clean_job job = *given;
    Components all;
    XA_TRY(carve_scratch(engine, [&](xa_arena* arena) { all = lay_out(arena, job); }));
    const Grid strips = over_strips(job.image);
    const Patches patches(engine, job.components);
    if (all.list)
        XA_TRY(clear(engine, all.listed, all.list));
    XA_TRY(launch(engine, clear_components,
                  over_rows_of_items(engine, xa_items(&job.image), all.per_item, strip_threads, 2),
                  job, all));
    if (all.areas)
        XA_TRY(launch(engine, add_areas, patches.grid(), job, all, patches));
    if (job.kind == XA_CLEAR_BORDER || job.kind == XA_FILL_HOLES)
        XA_TRY(launch(engine, open_at_border, strips, job, all));
    if (job.kind == XA_FILL_HOLES)
        XA_TRY(launch(engine, look_round_holes, strips, job, all));
    if (job.kind == XA_KEEP_LARGEST) {
        XA_TRY(launch(engine, drop_all_but_largest, together(engine, sort_shared_bytes), job, all));
        job.kind = XA_REMOVE_SMALL;
        job.limit = 1;
    }
    return launch(engine, paint, strips, job, all);
}

xa_status expand(xa_engine* engine, const xa_expand_job* job)
{
    return launch(engine, take_nearest_ids, over_strips(job->labels), *job);
}

} // namespace xa::regions
