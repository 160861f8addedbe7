// Stereo matching on the CPU: its scratch, the order of its stages and their threads.
#include "stereo/cpu/stages.h"

#include "stereo/maths/speckles.h"

enum { TASKS_PER_THREAD = 4 };

typedef void (*stage)(const xa_stereo_pass* pass, int32_t row);

typedef struct work {
    stage run;
    xa_stereo_pass pass;
    int32_t rows;
    int tasks;
} work;

static void run_task(void* argument, int index)
{
    const work* w = argument;
    const int32_t end = xa_part_begin(w->rows, w->tasks, index + 1);
    for (int32_t row = xa_part_begin(w->rows, w->tasks, index); row < end; row++)
        w->run(&w->pass, row);
}

static void run_stage(const xa_context_options* threads, stage run, xa_stereo_pass pass,
                      int32_t rows)
{
    work w = {run, pass, rows, xa_min(rows, TASKS_PER_THREAD * xa_thread_count(threads))};
    xa_run_tasks(threads, w.tasks, run_task, &w);
}

static xa_cpu_matcher lay_out(xa_arena* arena, const xa_stereo_job* job)
{
    size_t node_bytes = 0;
    for (const xa_stereo_level* level = job->levels + 1; level <= job->levels + job->top; level++) {
        const size_t bytes = 2 * xa_stereo_half_row_bytes(level) * level->height;
        node_bytes = bytes > node_bytes ? bytes : node_bytes;
    }
    xa_cpu_matcher matcher = {.job = job, .pyramid = xa_stereo_take_pyramid(arena, job)};
    matcher.planes = xa_stereo_take_planes(arena, job, node_bytes);
    return matcher;
}

static void solve(const xa_context_options* threads, const xa_cpu_matcher* matcher, int view)
{
    const xa_stereo_job* job = matcher->job;
    for (int level = 1; level <= job->top; level++)
        run_stage(threads, xa_cpu_stereo_shrink, (xa_stereo_pass){matcher, view, level, 0},
                  job->levels[level].height);
    for (int level = job->top; level >= 1; level--) {
        const int32_t rows = job->levels[level].height;
        xa_stereo_pass pass = {matcher, view, level, 0};
        run_stage(threads, level >= job->last_scanned ? xa_cpu_stereo_scan : xa_cpu_stereo_inherit,
                  pass, rows);
        for (; pass.iteration < job->levels[level].iterations; pass.iteration++)
            run_stage(threads, xa_cpu_stereo_send, pass, rows);
        run_stage(threads, xa_cpu_stereo_rank, pass, rows);
    }
}

static void match_pair(const xa_context_options* threads, xa_arena arena, const xa_stereo_job* job)
{
    xa_cpu_matcher matcher = lay_out(&arena, job);
    matcher.window = xa_stereo_find_window(job, 0);
    for (int view = 0; view < XA_STEREO_VIEWS; view++)
        run_stage(threads, xa_cpu_stereo_describe,
                  (xa_stereo_pass){.matcher = &matcher, .view = view},
                  xa_divide_up(job->levels[0].height, XA_STEREO_BAND));
    for (int view = 0; view < job->solved_views; view++)
        solve(threads, &matcher, view);
    const xa_stereo_pass left = {.matcher = &matcher};
    run_stage(threads, xa_cpu_stereo_decide_and_check, left, job->height);
    run_stage(threads, xa_cpu_stereo_fill, left, job->height);
    if (job->confidence.data) {
        run_stage(threads, xa_cpu_stereo_merits, left, job->levels[job->main].height);
        run_stage(threads, xa_cpu_stereo_trusts, left, job->levels[job->main].height);
    }
    run_stage(threads, xa_cpu_stereo_filter, left, xa_divide_up(job->height, XA_STEREO_BAND));
}

// Workers share out the pairs, and each has scratch for one. If there are enough pairs, every
// thread is a worker. Otherwise one worker uses all the threads.
typedef struct batch {
    const xa_stereo_job* job;
    xa_context_options threads; // of each worker
    int workers;
    char* scratch;
    size_t scratch_each;
} batch;

static void match_share(void* argument, int worker)
{
    const batch* b = argument;
    for (int32_t item = worker; item < b->job->items; item += b->workers) {
        const xa_stereo_job pair = xa_stereo_part(b->job, item, 1);
        match_pair(&b->threads, (xa_arena){.base = b->scratch + worker * b->scratch_each}, &pair);
    }
}

xa_status xa_cpu_stereo(xa_engine* engine, const xa_stereo_job* job)
{
    const int threads = xa_thread_count(engine->options);
    batch b = {.job = job, .threads = *engine->options, .workers = 1};
    if (job->items >= TASKS_PER_THREAD * threads)
        b = (batch){.job = job, .threads = {.threads = 1}, .workers = threads};
    const xa_stereo_job pair = xa_stereo_part(job, 0, 1);
    xa_arena arena = {0};
    lay_out(&arena, &pair);
    b.scratch_each = arena.used;
    XA_TRY(xa_reserve(engine, &engine->scratch, b.workers * b.scratch_each));
    b.scratch = engine->scratch.data;
    xa_run_tasks(engine->options, b.workers, match_share, &b);
    return xa_stereo_despeckle_on_host(engine, job);
}
