// Connected components on the CPU: the layout of the scratch, and the stages in order.
#include "label/cpu/stages.h"

enum {
    BANDS_PER_THREAD = 2, // more would balance the load better, but each seam is serial work
    MIN_BAND_ROWS = 32,
    MIN_BAND_PIXELS = 1 << 15,
    MAX_SCRATCH_PER_PIXEL = 8,
    NEGLIGIBLE_SCRATCH = 1 << 16,
    VECTOR_LABELS = 8, // how far a vector load may reach past the last run's label
};

static int32_t count_bands(const xa_engine* engine, const xa_image* image)
{
    const int threads = xa_thread_count(engine->options);
    const int32_t most =
        xa_min(image->height / MIN_BAND_ROWS, (int32_t)(xa_pixel_count(image) / MIN_BAND_PIXELS));
    return threads == 1 ? 1 : xa_clamp(most, 1, BANDS_PER_THREAD * threads);
}

static xa_label_work plan(const xa_engine* engine, const xa_label_job* job)
{
    const int32_t width = job->image.width;
    // With two rows to a strip, a root must hold its first pixel, since the order of the nodes is
    // no longer raster order. Filtering needs that space for the area, so it uses single rows.
    const int32_t strip_height = job->diagonal && !job->by_value && !job->filters ? 2 : 1;
    return (xa_label_work){.job = job,
                           .strip_height = strip_height,
                           .strip_count = xa_divide_up(job->image.height, strip_height),
                           .words = xa_divide_up(width, XA_WORD_BITS),
                           .max_runs = job->by_value ? width : xa_divide_up(width, 2),
                           .band_count = count_bands(engine, &job->image)};
}

static void lay_out_runs(xa_arena* arena, xa_label_work* work)
{
    const size_t strips = (size_t)work->strip_count, words = (size_t)work->words;
    const size_t max_runs = (size_t)work->max_runs;
    work->foreground = XA_TAKE(arena, uint64_t, strips * work->strip_height * words);
    work->starts = XA_TAKE(arena, uint64_t, strips * words);
    work->strip_nodes = XA_TAKE(arena, xa_node_range, strips);
    work->entries = XA_TAKE(arena, uint32_t, strips * max_runs);
    work->merged_roots = XA_TAKE(arena, uint32_t, 2 * max_runs * (work->band_count - 1));
    work->bands = XA_TAKE(arena, xa_label_band, work->band_count);
    for (int i = 0; i < work->band_count; i++) {
        const xa_label_band band = {
            .first_strip = xa_part_begin(work->strip_count, work->band_count, i),
            .end_strip = xa_part_begin(work->strip_count, work->band_count, i + 1),
            .run_labels = XA_TAKE(arena, uint32_t, 1 + max_runs + VECTOR_LABELS),
            .row_labels = XA_TAKE(arena, uint32_t, words * XA_WORD_BITS)};
        if (work->bands)
            work->bands[i] = band;
    }
}

static void lay_out_sums(xa_arena* arena, xa_label_work* work)
{
    const int32_t rows = work->job->tables.rows;
    const bool has_values = work->job->values.data;
    work->shapes = XA_TAKE(arena, xa_shape_sums, rows);
    work->intensities = XA_TAKE(arena, xa_intensity_sums, has_values ? rows : 0);
    for (int i = 0; rows && i < work->band_count; i++) {
        // Guests are the background and the components that earlier bands own. Each of the latter
        // has a run in this band's first strip, which bounds their number.
        const int32_t most = i ? xa_min(rows - 1, work->max_runs) + 1 : 1;
        const xa_guest_sums guests = {.slots = XA_TAKE(arena, int32_t, xa_guest_slots(most)),
                                      .labels = XA_TAKE(arena, int32_t, most),
                                      .shapes = XA_TAKE(arena, xa_shape_sums, most),
                                      .intensities =
                                          XA_TAKE(arena, xa_intensity_sums, has_values ? most : 0)};
        if (work->bands)
            work->bands[i].guests = guests;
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

xa_status xa_cpu_label(xa_engine* engine, const xa_label_job* job)
{
    xa_label_work work = plan(engine, job);
    xa_arena arena = {0};
    lay_out_runs(&arena, &work);
    // In an image a few pixels wide or high, rounding rows up to whole words and the bands' row
    // buffers would pass the limit on scratch. The reference stays within it.
    const bool is_thin = arena.used > MAX_SCRATCH_PER_PIXEL * (size_t)xa_pixel_count(&job->image) +
                                          NEGLIGIBLE_SCRATCH;
    if (is_thin || job->image.depth || job->image.count > 1 || job->method != XA_LABEL_AUTO)
        return xa_reference_label(engine, job);
    lay_out_sums(&arena, &work);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    lay_out_runs(&arena, &work);
    lay_out_sums(&arena, &work);

    xa_run_tasks(engine->options, work.band_count, xa_label_scan_band, &work);
    xa_label_join_bands(&work);
    xa_run_tasks(engine->options, work.band_count, xa_label_count_band, &work);
    const int32_t count = share_out_labels(&work);
    *(xa_count*)job->count.data = xa_label_count(count, job->labels.type);
    work.table_rows = xa_rows_to_describe(&job->tables, count);
    xa_run_tasks(engine->options, work.band_count, xa_label_number_band, &work);
    xa_run_tasks(engine->options, work.band_count, xa_label_write_band, &work);
    if (work.table_rows) {
        xa_label_gather_guests(&work);
        xa_run_tasks(engine->options, work.band_count, xa_label_describe_band, &work);
    }
    return XA_OK;
}
