// minMaxLoc on the CPU; minmax/maths/extremes.h has the method and its terms.
//
// The image is cut into *bands*, each a part of a long row or several short rows, which play the
// part of runs. Each task finds the best bands of its share. The two that win overall are then
// searched for their pixels.
#include "minmax/cpu/range.h"
#include "platform/threads.h"

// Tuned on Sapphire Rapids and Zen 3. With one channel a band is large, so that each of range.c's
// streams spans several pages of memory. With more, a band is read once for each channel, so it
// must stay in the first-level cache.
enum {
    MAX_BAND_PIXELS = 64000,
    MIN_BANDS = 16, // the two winners are read again, so they should be a small share
    INTERLEAVED_BAND_BYTES = 16 << 10,
    LONG_PIECE = 2048, // a winning row is searched in pieces of this many pixels, then the next
    SHORT_PIECE = 64,
    MIN_BYTES_PER_TASK = 512 << 10 // a smaller share takes less time than waking a thread
};

typedef struct scan {
    const xa_minmax_job* job;
    int32_t band_rows;
    xa_runs bands; // as runs of an image in which one row stands for `band_rows`
    int tasks;
    xa_extremes* partials; // by task, then by channel searched
} scan;

static scan plan_scan(const xa_minmax_job* job, int threads)
{
    const xa_image* image = &job->image;
    const size_t pixel_size = xa_type_size(image->type) * (size_t)image->channels;
    const size_t interleaved = xa_align_up(INTERLEAVED_BAND_BYTES / pixel_size, SHORT_PIECE);
    const size_t share = xa_align_up((size_t)xa_pixel_count(image) / MIN_BANDS + 1, LONG_PIECE);
    const int32_t pixels =
        xa_min((int32_t)share, image->channels == 1 ? MAX_BAND_PIXELS : (int32_t)interleaved);
    const int32_t rows = xa_max(1, pixels / image->width);
    const size_t bytes = xa_row_bytes(image) * (size_t)image->height;
    return (scan){.job = job,
                  .band_rows = rows,
                  .bands =
                      xa_cut_into_runs(image->width, xa_divide_up(image->height, rows), pixels),
                  .tasks = xa_clamp((int32_t)(bytes / MIN_BYTES_PER_TASK), 1, threads)};
}

static xa_run top_of_band(const scan* shared, uint32_t index)
{
    xa_run run = xa_run_at(shared->bands, index);
    run.y *= shared->band_rows;
    return run;
}

static int32_t rows_of_band(const scan* shared, xa_run top)
{
    return xa_min(shared->band_rows, shared->job->image.height - (int32_t)top.y);
}

static void scan_share(void* work, int task)
{
    const scan* shared = work;
    const xa_minmax_job* job = shared->job;
    const uint32_t begin = xa_part_begin((int32_t)shared->bands.count, shared->tasks, task);
    const uint32_t end = xa_part_begin((int32_t)shared->bands.count, shared->tasks, task + 1);
    xa_extremes best[XA_MINMAX_CHANNELS];
    for (int32_t c = 0; c < job->channel_count; c++)
        best[c] = xa_no_extremes();

    for (uint32_t index = begin; index < end; index++) {
        const xa_run top = top_of_band(shared, index);
        const int32_t rows = rows_of_band(shared, top);
        for (int32_t c = 0; c < job->channel_count; c++) {
            const xa_key_range keys = xa_range_of_band(job, top, rows, job->first_channel + c);
            best[c] = xa_admit_range(best[c], keys.low, keys.high, index);
        }
    }
    for (int32_t c = 0; c < job->channel_count; c++)
        shared->partials[task * job->channel_count + c] = best[c];
}

// Whether a run has a pixel with this key. The key is the image's least or greatest, so it can lie
// within the run's range only by being one of its ends.
static bool holds(const xa_minmax_job* job, int32_t channel, uint64_t key, xa_run run)
{
    const xa_key_range keys = xa_range_of_band(job, run, 1, channel);
    return keys.low <= key && key <= keys.high;
}

static xa_run first_piece_with(const xa_minmax_job* job, int32_t channel, uint64_t key, xa_run run,
                               uint32_t length)
{
    for (; run.length > length; run.x += length, run.length -= length) {
        const xa_run piece = {run.x, run.y, length};
        if (holds(job, channel, key, piece))
            return piece;
    }
    return run;
}

// Finds the first pixel with the winning key in the winning band. It narrows the search to a row, a
// long piece and a short piece with the vectorised range, and only then looks at single pixels.
static xa_candidate search_band(const scan* shared, int32_t channel, xa_candidate winner,
                                bool is_max)
{
    if (winner.place == XA_NOWHERE)
        return winner;
    const xa_minmax_job* job = shared->job;
    const xa_format format = xa_format_of(job->image.type);
    const uint64_t key = xa_rank(winner.rank, is_max);
    xa_run run = top_of_band(shared, winner.place);
    const uint32_t last_row = run.y + rows_of_band(shared, run) - 1;
    while (run.y < last_row && !holds(job, channel, key, run))
        run.y++;
    run = first_piece_with(job, channel, key, run, LONG_PIECE);
    run = first_piece_with(job, channel, key, run, SHORT_PIECE);
    xa_extremes best = xa_no_extremes();
    for (uint32_t i = 0; i < run.length; i++)
        best = xa_admit_pixel(best, job, format, run.x + i, run.y, channel);
    return is_max ? best.max : best.min;
}

xa_status xa_cpu_minmax(xa_engine* engine, const xa_minmax_job* job)
{
    scan shared = plan_scan(job, xa_thread_count(engine->options));
    XA_TRY(xa_reserve(engine, &engine->scratch,
                      sizeof(xa_extremes) * shared.tasks * job->channel_count));
    shared.partials = engine->scratch.data;
    xa_run_tasks(engine->options, shared.tasks, scan_share, &shared);

    xa_minmax_record* records = job->results.data;
    for (int32_t c = 0; c < job->channel_count; c++) {
        xa_extremes bands = xa_no_extremes();
        for (int task = 0; task < shared.tasks; task++)
            bands = xa_merge_extremes(bands, shared.partials[task * job->channel_count + c]);
        const xa_extremes pixels = {search_band(&shared, job->first_channel + c, bands.min, false),
                                    search_band(&shared, job->first_channel + c, bands.max, true)};
        records[c] = xa_record_extremes(pixels, xa_format_of(job->image.type), job->width);
    }
    return XA_OK;
}
