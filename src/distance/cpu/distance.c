// The distance transform on the CPU: the stages of distance/maths/plan.h, in order.
#include "distance/cpu/stages.h"
#include "distance/maths/pixelwise.h"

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

XA_VECTORISED static void do_pixels(void* argument, int y)
{
    const xa_distance_job job = *((const xa_distance_work*)argument)->job;
    for (int32_t x = 0; x < job.image.width; x++)
        xa_do_pixel(&job, (xa_voxel){x, y, 0, 0});
}

xa_status xa_cpu_distance(xa_engine* engine, const xa_distance_job* job)
{
    if (job->image.depth || job->image.count > 1 || job->to_other || job->border)
        return xa_reference_distance(engine, job);
    xa_distance_work work = {.job = job};
    if (xa_is_pixelwise(job)) {
        xa_run_tasks(engine->options, job->image.height, do_pixels, &work);
        return XA_OK;
    }
    xa_arena arena = {0};
    xa_lay_out_plan(&arena, &job->image);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    work.plan = xa_lay_out_plan(&arena, &job->image);

    const int carries = xa_divide_up(job->image.width, CARRIED_TOGETHER);
    xa_run_tasks(engine->options, work.plan.tiles_y, xa_distance_pack_band, &work);
    xa_run_tasks(engine->options, work.plan.tiles_x + 1 + carries, solve_line_or_carry_columns,
                 &work);
    xa_run_tasks(engine->options, work.plan.tiles_y,
                 job->measure.is_wide ? xa_distance_solve_wide_band : xa_distance_solve_narrow_band,
                 &work);
    return XA_OK;
}
