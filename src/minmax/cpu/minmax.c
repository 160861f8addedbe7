// minMaxLoc on the CPU; minmax/maths/extremes.h has the method and its terms.
//
// An item is cut into *bands*, each a part of a long row or several short rows of one slice, which
// play the part of runs. The two bands that win are then searched for their pixels. Tasks share out
// the items of a batch or, if those are few and large, the bands of one item at a time.
#include "minmax/cpu/bands.h"
#include "platform/threads.h"

// Tuned on Sapphire Rapids and Zen 3. With one channel a band is large, so that each of range.c's
// streams spans several pages of memory. With more, a band is read once for each channel, so it
// must stay in the first-level cache.
enum {
    MAX_BAND_PIXELS = 64000,
    MIN_BANDS = 16, // the two winners are read again, so they should be a small share
    INTERLEAVED_BAND_BYTES = 16 << 10,
    MIN_BAND_PIXELS = 2048,
    WHOLE_VECTORS = 64,            // a number of pixels that fills whole vectors of any type
    MIN_ITEMS_PER_TASK = 4,        // with fewer, one item more or less unbalances the tasks
    MIN_BYTES_PER_TASK = 512 << 10 // a smaller share takes less time than waking a thread
};

typedef struct scan {
    const xa_minmax_job* job;
    int32_t band_rows, bands_down; // the rows in a band, and the bands that they make in a slice
    xa_runs bands;                 // as runs of an image in which one row stands for `band_rows`
    int tasks;
    int32_t item;          // when tasks share out bands: whose they are
    xa_extremes* partials; // and the best that they found, by task, then by channel searched
} scan;

static scan plan_scan(const xa_minmax_job* job)
{
    const xa_image* image = &job->image;
    const size_t pixel_size = xa_type_size(image->type) * (size_t)image->channels;
    const size_t interleaved = xa_align_up(INTERLEAVED_BAND_BYTES / pixel_size, WHOLE_VECTORS);
    const size_t share =
        xa_align_up((size_t)xa_pixel_count(image) / MIN_BANDS + 1, MIN_BAND_PIXELS);
    const int32_t pixels =
        xa_min((int32_t)share, image->channels == 1 ? MAX_BAND_PIXELS : (int32_t)interleaved);
    const int32_t rows = xa_max(1, pixels / image->width), down = xa_divide_up(image->height, rows);
    return (scan){.job = job,
                  .band_rows = rows,
                  .bands_down = down,
                  .bands = xa_cut_into_runs(image->width, down * xa_slices(image), pixels)};
}

static xa_band band_at(const scan* shared, int32_t item, uint32_t index)
{
    const xa_run run = xa_run_at(shared->bands, index);
    const int32_t z = (int32_t)run.y / shared->bands_down;
    const int32_t y = (int32_t)run.y % shared->bands_down * shared->band_rows;
    return (xa_band){.corner = {(int32_t)run.x, y, z, item},
                     .width = (int32_t)run.length,
                     .rows = xa_min(shared->band_rows, shared->job->image.height - y)};
}

// Finds the best of an item's bands from `begin` to `end`, for each channel searched.
static void scan_bands(const scan* shared, int32_t item, uint32_t begin, uint32_t end,
                       xa_extremes* found)
{
    const xa_minmax_job* job = shared->job;
    xa_extremes best[XA_MINMAX_CHANNELS]; // apart from `found`, whose cache line tasks may share
    for (int32_t c = 0; c < job->channel_count; c++)
        best[c] = xa_no_extremes();

    for (uint32_t index = begin; index < end; index++) {
        const xa_band band = band_at(shared, item, index);
        for (int32_t c = 0; c < job->channel_count; c++) {
            const xa_key_range keys = xa_range_of_band(job, band, job->first_channel + c);
            best[c] = xa_admit_range(best[c], keys.low, keys.high, index);
        }
    }
    for (int32_t c = 0; c < job->channel_count; c++)
        found[c] = best[c];
}

// Turns the winning band into the winning pixel.
static xa_candidate search_band(const scan* shared, int32_t item, int32_t channel,
                                xa_candidate winner, bool is_max)
{
    if (winner.place == XA_NOWHERE)
        return winner;
    const xa_minmax_job* job = shared->job;
    const xa_voxel at = xa_find_in_band(job, band_at(shared, item, winner.place), channel,
                                        xa_rank(winner.rank, is_max));
    const xa_extremes pixel =
        xa_admit_pixel(xa_no_extremes(), job, xa_format_of(job->image.type), at, channel);
    return is_max ? pixel.max : pixel.min;
}

// Writes an item's results, from its best bands in each channel searched.
static void finish_item(const scan* shared, int32_t item, const xa_extremes* bands)
{
    const xa_minmax_job* job = shared->job;
    xa_minmax_record* records = XA_ROW(xa_minmax_record, job->results, item);
    for (int32_t c = 0; c < job->channel_count; c++) {
        const int32_t channel = job->first_channel + c;
        const xa_extremes pixels = {search_band(shared, item, channel, bands[c].min, false),
                                    search_band(shared, item, channel, bands[c].max, true)};
        records[c] = xa_record_extremes(pixels, xa_format_of(job->image.type), job->size);
    }
}

static void search_share_of_items(void* work, int task)
{
    const scan* shared = work;
    const int32_t items = xa_items(&shared->job->image);
    const int32_t end = xa_part_begin(items, shared->tasks, task + 1);
    for (int32_t item = xa_part_begin(items, shared->tasks, task); item < end; item++) {
        xa_extremes bands[XA_MINMAX_CHANNELS];
        scan_bands(shared, item, 0, shared->bands.count, bands);
        finish_item(shared, item, bands);
    }
}

static void scan_share_of_bands(void* work, int task)
{
    const scan* shared = work;
    const int32_t bands = (int32_t)shared->bands.count;
    scan_bands(shared, shared->item, xa_part_begin(bands, shared->tasks, task),
               xa_part_begin(bands, shared->tasks, task + 1),
               &shared->partials[(size_t)task * shared->job->channel_count]);
}

static xa_status search_item_by_item(xa_engine* engine, scan* shared)
{
    const int32_t channels = shared->job->channel_count;
    XA_TRY(xa_reserve(engine, &engine->scratch, sizeof(xa_extremes) * shared->tasks * channels));
    xa_extremes* bands = shared->partials = engine->scratch.data;
    for (shared->item = 0; shared->item < xa_items(&shared->job->image); shared->item++) {
        xa_run_tasks(engine->options, shared->tasks, scan_share_of_bands, shared);
        for (int i = channels; i < shared->tasks * channels; i++)
            bands[i % channels] = xa_merge_extremes(bands[i % channels], bands[i]);
        finish_item(shared, shared->item, bands);
    }
    return XA_OK;
}

static int tasks_for(const xa_engine* engine, const xa_image* image, int32_t items)
{
    const size_t bytes = xa_row_bytes(image) * (size_t)image->height * xa_slices(image) * items;
    return xa_clamp((int32_t)(bytes / MIN_BYTES_PER_TASK), 1, xa_thread_count(engine->options));
}

xa_status xa_cpu_minmax(xa_engine* engine, const xa_minmax_job* job)
{
    const int32_t items = xa_items(&job->image);
    const int within_item = tasks_for(engine, &job->image, 1);
    const int across_items = xa_min(items, tasks_for(engine, &job->image, items));
    scan shared = plan_scan(job);
    shared.tasks = xa_max(within_item, across_items);
    if (within_item >= across_items && items < MIN_ITEMS_PER_TASK * within_item)
        return search_item_by_item(engine, &shared);
    xa_run_tasks(engine->options, shared.tasks, search_share_of_items, &shared);
    return XA_OK;
}
