// The transform within planes on the CPU: the stages of distance/maths/plan.h, in order. Each stage
// runs on all the job's planes at once.
#include "distance/cpu/stages.h"

enum { CARRIED_TOGETHER = 256 }; // columns in a task

// The first tasks each solve a line (stage 3), and the rest carry along columns (stage 2). Lines
// need only the rows' carries, so the two kinds can run in one round.
static void solve_line_or_carry_columns(void* argument, int task)
{
    const xa_distance_work* work = argument;
    const xa_packing* columns = &work->plan.columns;
    const int lines = (int)work->plan.tiles_x + 1;
    if (task < lines) {
        xa_distance_solve_line(work, task);
    } else {
        const uint32_t first = (task - lines) * CARRIED_TOGETHER;
        xa_distance_carry_columns(work, first, xa_umin(columns->pitch - first, CARRIED_TOGETHER));
    }
}

typedef struct stage {
    const xa_distance_job* job;
    char* plans;
    size_t plan_size;
    xa_task task;
    int tasks_per_plane;
} stage;

static void run_on_plane(void* argument, int task)
{
    const stage* s = argument;
    const int32_t plane = task / s->tasks_per_plane, slices = xa_slices(&s->job->image);
    xa_distance_job job = *s->job;
    if (plane > 0) { // the stages work on the first plane of their views
        job.image = xa_plane_of(&job.image, plane / slices, plane % slices);
        job.distance = xa_plane_of(&job.distance, plane / slices, plane % slices);
        job.nearest = xa_plane_of(&job.nearest, plane / slices, plane % slices);
    }
    xa_arena arena = {.base = s->plans + plane * s->plan_size};
    xa_distance_work work = {&job, xa_lay_out_plan(&arena, &job.image)};
    s->task(&work, task % s->tasks_per_plane);
}

static void run_stage(const xa_context_options* options, stage s, xa_task task, int tasks_per_plane)
{
    s.task = task;
    s.tasks_per_plane = tasks_per_plane;
    xa_run_tasks(options, (int)xa_plane_count(&s.job->image) * tasks_per_plane, run_on_plane, &s);
}

size_t xa_distance_run_tiles(const xa_context_options* options, xa_arena arena,
                             const xa_distance_job* job)
{
    xa_arena one = {0};
    const xa_plan plan = xa_lay_out_plan(&one, &job->image);
    const stage s = {.job = job,
                     .plans = xa_take(&arena, one.used * xa_plane_count(&job->image)),
                     .plan_size = one.used};
    if (!arena.base)
        return arena.used;
    const int carries = xa_divide_up(job->image.width, CARRIED_TOGETHER);
    run_stage(options, s, xa_distance_pack_band, plan.tiles_y);
    run_stage(options, s, solve_line_or_carry_columns, plan.tiles_x + 1 + carries);
    run_stage(options, s,
              job->measure.is_wide ? xa_distance_solve_band_64 : xa_distance_solve_band_32,
              plan.tiles_y);
    return arena.used;
}
