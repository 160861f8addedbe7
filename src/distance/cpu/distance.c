// The distance transform on the CPU: chooses the passes of distance/maths/offers.h, and how the
// threads share the items and slices.
//
// Each function that takes an arena returns how much of it is needed. If the arena is only
// measuring, it does nothing else.
#include "distance/cpu/passes.h"
#include "distance/cpu/stages.h"
#include "distance/maths/pixelwise.h"
#include "platform/atomics.h"

enum {
    GROUP_PIXELS = 1 << 15, // small planes or items are taken together, up to this many pixels
    GROUPS_PER_THREAD = 4,  // with fewer, the threads share each group, lest some stand idle
    SHARED_PIXELS = 1 << 19 // for each thread, in a group that they share
};

enum {
    THINNEST_FOR_TILES = 12, // where their scratch is the 4 bytes a pixel that passes take
    SMALL_PLANE = 512 * 512
};

typedef size_t (*transform)(const xa_context_options* options, xa_arena arena,
                            const xa_distance_job* job);

// A job that is cut into groups of slices or of items.
typedef struct grouping {
    const xa_distance_job* job;
    xa_axis axis;
    transform solve;
    int32_t size, count; // of the groups
    xa_context_options options;
    char* scratch;
    size_t scratch_size; // for each worker
    int32_t next;        // the first group that no worker has taken
} grouping;

static xa_image view_of_group(const grouping* g, xa_image view, int32_t group)
{
    const int32_t first = group * g->size;
    const int32_t count = xa_min(xa_length_along(&g->job->image, g->axis) - first, g->size);
    if (g->axis == XA_AXIS_ITEMS)
        return xa_items_of(&view, first, count);
    view.data = view.data ? xa_row_of(&view, (xa_voxel){.z = first}) : NULL;
    view.depth = count;
    return view;
}

static size_t solve_group(const grouping* g, xa_arena arena, int32_t group)
{
    xa_distance_job job = *g->job;
    job.image = view_of_group(g, job.image, group);
    job.distance = view_of_group(g, job.distance, group);
    job.nearest = view_of_group(g, job.nearest, group);
    return g->solve(&g->options, arena, &job);
}

static void work_through_groups(void* argument, int worker)
{
    grouping* g = argument;
    const xa_arena arena = {.base = g->scratch + worker * g->scratch_size};
    for (int32_t group; (group = xa_atomic_add32(&g->next, 1)) < g->count;)
        solve_group(g, arena, group);
}

// Solves independent slices or items a few at a time, so that their scratch stays in the cache.
// If there are enough, each thread works alone. Otherwise one worker uses all the threads.
static size_t in_groups(const xa_context_options* options, xa_arena arena,
                        const xa_distance_job* job, xa_axis axis, transform solve)
{
    const int32_t length = xa_length_along(&job->image, axis);
    if (length == 1)
        return solve(options, arena, job);
    const int32_t pixels = xa_line_count(&job->image, axis), threads = xa_thread_count(options);
    grouping g = {job, axis, solve, xa_divide_up(GROUP_PIXELS, pixels), .options = *options};
    const int workers = length / g.size >= GROUPS_PER_THREAD * threads ? threads : 1;
    if (workers == threads)
        g.options.threads = 1;
    else
        g.size = xa_divide_up(SHARED_PIXELS * threads, pixels);
    g.count = xa_divide_up(length, g.size);

    const size_t for_first = solve_group(&g, (xa_arena){0}, 0);
    const size_t for_last = solve_group(&g, (xa_arena){0}, g.count - 1);
    g.scratch_size = for_first > for_last ? for_first : for_last;
    g.scratch = xa_take(&arena, workers * g.scratch_size);
    if (arena.base)
        xa_run_tasks(options, workers, work_through_groups, &g);
    return arena.used;
}

// Scratch for the offers to a pass along `axis`, laid out as that pass needs them.
static xa_image take_offers(xa_arena* arena, const xa_image* image, xa_axis axis)
{
    // An odd number of cache lines between positions spreads a line over the cache's sets.
    const size_t lines = xa_line_count(image, axis);
    const size_t pitch = lines < 16 * XA_LANES ? lines : xa_align_up(lines, XA_LANES) | XA_LANES;
    uint32_t* data = XA_TAKE(arena, uint32_t, pitch * xa_length_along(image, axis) + XA_LANES);
    xa_image offers = xa_packed_like(data, image, XA_U32);
    const ptrdiff_t row = offers.stride;
    if (axis == XA_AXIS_Y) {
        offers.slice_stride = row;
        offers.item_stride = row * xa_slices(image);
        offers.stride = (ptrdiff_t)(pitch * sizeof *data);
    } else {
        offers.item_stride = row * image->height;
        offers.slice_stride = (ptrdiff_t)(pitch * sizeof *data);
    }
    return offers;
}

// Whether the offers to the pass along z can wait in the output, and so need no scratch.
static bool output_can_hold_offers(const xa_distance_job* job)
{
    const xa_image* output = &job->distance;
    return job->step == XA_STEP_MEASURE && !job->nearest.data &&
           xa_type_size(output->type) == sizeof(uint32_t) && xa_is_packed(output) &&
           xa_items(output) == 1 && output->depth <= XA_SHORT_LINE &&
           xa_line_count(output, XA_AXIS_Z) % XA_LANES == 0;
}

// The job that makes the offers for a pass of `job`. Its costs may be narrower.
static xa_distance_job job_before(const xa_distance_job* job, xa_image offers)
{
    const xa_image* image = &job->image;
    offers.type = XA_U32;
    xa_distance_job earlier = xa_job_to_offer(job, offers);
    xa_measure* measure = &earlier.measure;
    measure->highest = xa_cost(measure, image->width + XA_OVERHANG, image->height + XA_OVERHANG);
    measure->limit = measure->limit < measure->highest ? measure->limit : measure->highest;
    return earlier;
}

static size_t sweep_only(const xa_context_options* options, xa_arena arena,
                         const xa_distance_job* job, xa_axis axis)
{
    if (arena.base)
        xa_distance_run_pass(options, job, NULL, axis);
    return arena.used;
}

// Tiles know only two kinds of pixel, and a thin plane would leave them mostly empty. They need
// less scratch than two passes, and are faster on large planes. Stacks of small planes are up
// to 1.7 times faster in passes, on an EPYC with AVX-512.
static bool suits_tiles(const xa_distance_job* job)
{
    const int32_t width = job->image.width, height = job->image.height;
    const bool is_stacked = xa_makes_offers(job) || xa_plane_count(&job->image) > 1;
    return !job->to_other && xa_min(width, height) >= THINNEST_FOR_TILES &&
           (!is_stacked || width * height > SMALL_PLANE);
}

// Transforms each plane by itself.
static size_t transform_planes(const xa_context_options* options, xa_arena arena,
                               const xa_distance_job* job)
{
    const int32_t width = job->image.width, height = job->image.height;
    if (width == 1 || height == 1)
        return sweep_only(options, arena, job, width > 1 ? XA_AXIS_X : XA_AXIS_Y);
    if (suits_tiles(job))
        return xa_distance_run_tiles(options, arena, job);
    const xa_distance_job rows = job_before(job, take_offers(&arena, &job->image, XA_AXIS_Y));
    if (arena.base) {
        xa_distance_run_pass(options, &rows, NULL, XA_AXIS_X);
        xa_distance_run_pass(options, job, &rows, XA_AXIS_Y);
    }
    return arena.used;
}

static size_t transform_volumes(const xa_context_options* options, xa_arena arena,
                                const xa_distance_job* job)
{
    if (job->image.width == 1 && job->image.height == 1)
        return sweep_only(options, arena, job, XA_AXIS_Z);
    const xa_image offers =
        output_can_hold_offers(job) ? job->distance : take_offers(&arena, &job->image, XA_AXIS_Z);
    const xa_distance_job slices = job_before(job, offers);
    const size_t needed = in_groups(options, arena, &slices, XA_AXIS_Z, transform_planes);
    if (arena.base)
        xa_distance_run_pass(options, job, &slices, XA_AXIS_Z);
    return needed;
}

// A tall strip has too few columns to fill the lanes. The order of the axes decides only which of
// equally near sites is named, so without names each column can be a slice of a volume instead.
static xa_image columns_as_slices(xa_image view)
{
    view.depth = view.width;
    view.width = 1;
    view.slice_stride = (ptrdiff_t)xa_type_size(view.type);
    return view;
}

static size_t transform_images(const xa_context_options* options, xa_arena arena,
                               const xa_distance_job* job)
{
    const int32_t width = job->image.width;
    const bool is_tall_strip =
        width > 1 && width < THINNEST_FOR_TILES && job->image.height >= XA_LANES;
    if (!is_tall_strip || job->nearest.data || job->border)
        return transform_planes(options, arena, job);
    xa_distance_job volume = *job;
    volume.image = columns_as_slices(job->image);
    volume.distance = columns_as_slices(job->distance);
    volume.measure.weight_z = job->measure.weight_x;
    volume.has_depth = true;
    return transform_volumes(options, arena, &volume);
}

// Rows are counted through all planes, and a task takes enough for this many pixels.
static int32_t rows_in_task(const xa_image* image)
{
    return xa_divide_up(1024, image->width);
}

static XA_VECTORISED(void, do_pixels, (void* argument, int task), (argument, task))
{
    const xa_distance_job job = *(const xa_distance_job*)argument;
    const int32_t first = task * rows_in_task(&job.image);
    const int32_t left = xa_line_count(&job.image, XA_AXIS_X) - first;
    for (int32_t row = 0; row < xa_min(rows_in_task(&job.image), left); row++)
        for (xa_voxel at = xa_line_starts(&job.image, XA_AXIS_X, first + row, 1).first;
             at.x < job.image.width; at.x++)
            xa_do_pixel(&job, at);
}

xa_status xa_cpu_distance(xa_engine* engine, const xa_distance_job* job)
{
    if (xa_is_pixelwise(job)) {
        const int32_t rows = xa_line_count(&job->image, XA_AXIS_X);
        xa_run_tasks(engine->options, xa_divide_up(rows, rows_in_task(&job->image)), do_pixels,
                     (void*)job);
        return XA_OK;
    }
    // The scratch is measured for one number of threads, so that must not change.
    xa_context_options options = *engine->options;
    options.threads = xa_thread_count(&options);
    const transform solve = job->has_depth ? transform_volumes : transform_images;
    xa_arena arena = {.used = XA_ALIGNMENT}; // never empty, which would look like measuring
    arena.used = in_groups(&options, arena, job, XA_AXIS_ITEMS, solve);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    in_groups(&options, arena, job, XA_AXIS_ITEMS, solve);
    return XA_OK;
}
