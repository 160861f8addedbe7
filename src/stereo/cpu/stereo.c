// Stereo matching on the CPU: its scratch, the order of its stages and their threads.
#include "stereo/cpu/stages.h"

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

static void run_stage(const xa_engine* engine, stage run, xa_stereo_pass pass, int32_t rows)
{
    work w = {run, pass, rows, xa_min(rows, TASKS_PER_THREAD * xa_thread_count(engine->options))};
    xa_run_tasks(engine->options, w.tasks, run_task, &w);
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

static void solve(const xa_engine* engine, const xa_cpu_matcher* matcher, int view)
{
    const xa_stereo_job* job = matcher->job;
    for (int level = 1; level <= job->top; level++)
        run_stage(engine, xa_cpu_stereo_shrink, (xa_stereo_pass){matcher, view, level, 0},
                  job->levels[level].height);
    for (int level = job->top; level >= 1; level--) {
        const int32_t rows = job->levels[level].height;
        xa_stereo_pass pass = {matcher, view, level, 0};
        run_stage(engine, level == job->top ? xa_cpu_stereo_scan : xa_cpu_stereo_inherit, pass,
                  rows);
        for (; pass.iteration < job->levels[level].iterations; pass.iteration++)
            run_stage(engine, xa_cpu_stereo_send, pass, rows);
        run_stage(engine, xa_cpu_stereo_rank, pass, rows);
    }
}

xa_status xa_cpu_stereo(xa_engine* engine, const xa_stereo_job* job)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    xa_cpu_matcher matcher = lay_out(&arena, job);
    matcher.sample_shift = xa_cpu_stereo_sample_shift(job);

    for (int view = 0; view < XA_STEREO_VIEWS; view++)
        run_stage(engine, xa_cpu_stereo_describe,
                  (xa_stereo_pass){.matcher = &matcher, .view = view},
                  xa_divide_up(job->levels[0].height, XA_STEREO_BAND));
    for (int view = 0; view < job->solved_views; view++)
        solve(engine, &matcher, view);
    const xa_stereo_pass pixels = {.matcher = &matcher};
    run_stage(engine, xa_cpu_stereo_decide_and_check, pixels, job->height);
    run_stage(engine, xa_cpu_stereo_fill, pixels, job->height);
    run_stage(engine, xa_cpu_stereo_filter, pixels, xa_divide_up(job->height, XA_STEREO_BAND));
    return XA_OK;
}
