// Connected components on the CPU: the sharing of the work, the layout of the scratch, and the
// stages in order.
#include "label/cpu/stages.h"

enum {
    TASKS_PER_THREAD = 2, // more would balance the load better, but each block adds a seam
    MIN_TASK_PIXELS = 1 << 15,
    // A seam of this many pixels repays a task of its own. Smaller ones are serial work, so their
    // blocks must be thicker.
    LARGE_SEAM = 1 << 13,
    MIN_THICKNESS_AT_LARGE_SEAMS = 4,
    MIN_THICKNESS = 32,
};

static const xa_context_options one_thread = {.threads = 1};

// Items that are shared out whole: each task has scratch for one, and takes some in turn.
typedef struct batch {
    const xa_context_options* options;
    xa_label_work* works;
    int tasks;
} batch;

static xa_label_grid grid_of(const xa_image* view, int32_t item)
{
    if (!view->data)
        return (xa_label_grid){0};
    xa_label_grid grid = {xa_row_of(view, (xa_voxel){.item = item}),
                          (ptrdiff_t)xa_type_size(view->type), view->stride, view->slice_stride};
    if (view->height == 1)
        grid.stride = grid.slice_stride;
    if (view->width == 1)
        grid = (xa_label_grid){grid.data, grid.stride, grid.slice_stride, 0};
    return grid;
}

// For a single block.
static xa_label_work plan(const xa_label_job* job)
{
    int32_t sides[] = {1, 1, 1}, kept = 0;
    const int32_t given[] = {job->image.width, job->image.height, job->image.depth};
    for (int axis = 0; axis < 3; axis++)
        if (given[axis] > 1)
            sides[kept++] = given[axis];
    xa_label_work work = {
        .job = job, .width = sides[0], .height = sides[1], .depth = sides[2], .block_count = 1};
    // With two rows to a strip, a root must hold its first pixel, since the order of the nodes is
    // no longer raster order. Filtering needs that space for the area, so it uses single rows.
    work.strip_height = job->diagonal && !job->by_value && !job->filters && kept > 1 ? 2 : 1;
    work.slice_strips = xa_divide_up(work.height, work.strip_height);
    work.strip_count = work.slice_strips * work.depth;
    work.words = xa_divide_up(work.width, XA_WORD_BITS);
    work.max_runs = job->by_value ? work.width : xa_divide_up(work.width, 2);
    work.cuts_along_z = work.depth >= work.height && work.depth > 1;
    return work;
}

static bool has_large_seams(const xa_label_work* work)
{
    return work->width * xa_min(work->height, work->depth) >= LARGE_SEAM;
}

// How many tasks `pixels` are worth, if they can be cut into at most `parts`.
static int count_tasks(int64_t pixels, int32_t parts, int threads)
{
    const int32_t most = xa_min(parts, (int32_t)(pixels / MIN_TASK_PIXELS));
    return threads == 1 ? 1 : xa_clamp(most, 1, TASKS_PER_THREAD * threads);
}

static int count_blocks(const xa_label_work* work, int threads)
{
    const int32_t thickness = has_large_seams(work) ? MIN_THICKNESS_AT_LARGE_SEAMS : MIN_THICKNESS;
    return count_tasks(xa_pixel_count(&work->job->image),
                       xa_max(work->height, work->depth) / thickness, threads);
}

// The threads that equal tasks keep busy on average.
static double busy_threads(int32_t tasks, int threads)
{
    return (double)tasks / xa_divide_up(tasks, threads);
}

static batch lay_out(xa_arena* arena, xa_label_work work, int tasks)
{
    const size_t strips = (size_t)work.strip_count;
    const size_t row_bytes = xa_is_narrow(&work) ? 1 : sizeof(uint64_t) * (size_t)work.words;
    const batch all = {.works = XA_TAKE(arena, xa_label_work, tasks), .tasks = tasks};
    for (int i = 0; i < tasks; i++) {
        work.bits = xa_take(arena, strips * (1 + work.strip_height) * row_bytes);
        work.strip_nodes = XA_TAKE(arena, xa_node_range, xa_is_narrow(&work) ? 0 : strips);
        work.entries = XA_TAKE(arena, uint32_t, strips * work.max_runs);
        work.bands = XA_TAKE(arena, xa_label_band, work.block_count);
        xa_label_lay_out_sums(arena, &work);
        if (all.works)
            all.works[i] = work;
    }
    return all;
}

// Joins blocks in pairs, then those groups in pairs, and so on.
static void join_blocks(const xa_context_options* options, xa_label_work* work)
{
    for (int32_t spacing = 1; spacing < work->block_count; spacing *= 2) {
        const int seams = xa_divide_up(work->block_count, spacing) / 2;
        work->seam_spacing = spacing;
        xa_run_tasks(has_large_seams(work) ? options : &one_thread, seams, xa_label_join_blocks,
                     work);
    }
}

static void cut_bands(xa_label_work* work)
{
    work->band_count = work->block_count;
    for (int i = 0; i < work->band_count; i++) {
        work->bands[i].first_strip = xa_part_begin(work->strip_count, work->band_count, i);
        work->bands[i].end_strip = xa_part_begin(work->strip_count, work->band_count, i + 1);
    }
}

// Gives each band its range of labels, and returns the number of components.
static int32_t share_out_labels(const xa_label_work* work)
{
    int32_t count = 0;
    for (int i = 0; i < work->band_count; i++) {
        work->bands[i].first_label = count + 1;
        count += work->bands[i].label_count;
    }
    return count;
}

static void label_item(const xa_context_options* options, xa_label_work* work, int32_t item)
{
    const xa_label_job* job = work->job;
    work->item = item;
    work->image = grid_of(&job->image, item);
    work->values = grid_of(&job->values, item);
    work->labels = grid_of(&job->labels, item);
    xa_run_tasks(options, work->block_count, xa_label_scan_block, work);
    join_blocks(options, work);

    cut_bands(work);
    xa_run_tasks(options, work->band_count, xa_label_count_band, work);
    const int32_t count = share_out_labels(work);
    *XA_ROW(xa_count, job->count, item) = xa_label_count(count, job->labels.type);
    xa_run_tasks(options, work->band_count, xa_label_number_band, work);

    work->table_rows = xa_rows_to_describe(&job->tables, count);
    if (work->table_rows)
        xa_label_house_guests(work);
    xa_run_tasks(options, work->band_count, xa_label_write_band, work);
    if (work->table_rows) {
        xa_label_gather_guests(work);
        xa_run_tasks(options, work->band_count, xa_label_describe_band, work);
    }
}

static void label_items(void* shared, int index)
{
    const batch* all = shared;
    xa_label_work work = all->works[index];
    const int32_t items = xa_items(&work.job->image);
    const int32_t end = xa_part_begin(items, all->tasks, index + 1);
    for (int32_t item = xa_part_begin(items, all->tasks, index); item < end; item++)
        label_item(all->options, &work, item);
}

xa_status xa_cpu_label(xa_engine* engine, const xa_label_job* job)
{
    if (job->method != XA_LABEL_AUTO)
        return xa_reference_label(engine, job);
    // Threads take either whole items, or the blocks of one item after another. Items have no seams
    // and fewer waits, so they win a tie.
    const int threads = xa_thread_count(engine->options);
    const int32_t items = xa_items(&job->image);
    xa_label_work work = plan(job);
    const int blocks = count_blocks(&work, threads);
    int tasks = count_tasks(xa_pixels_in_all(&job->image), items, threads);
    if (busy_threads(blocks, threads) > busy_threads(tasks, threads)) {
        work.block_count = blocks;
        tasks = 1;
    }

    xa_arena arena = {0};
    lay_out(&arena, work, tasks);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    batch all = lay_out(&arena, work, tasks);
    all.options = tasks == 1 ? engine->options : &one_thread;
    xa_run_tasks(engine->options, tasks, label_items, &all);
    return XA_OK;
}
