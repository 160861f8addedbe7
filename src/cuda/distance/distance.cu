// The distance transform on CUDA: the stages of distance/maths/plan.h, in order.
#include "cuda/distance/stages.cuh"
#include "cuda/runtime/grid.cuh"

using namespace xa;

namespace {

__global__ void do_pixels(const xa_distance_job job)
{
    await_previous_kernel();
    const uint32_t index = index_of_thread(), width = job.image.width;
    if (index / width < uint32_t(job.image.height))
        xa_do_pixel(&job, int32_t(index % width), int32_t(index / width));
}

} // namespace

xa_status xa_cuda_distance(xa_engine* engine, const xa_distance_job* job)
{
    if (xa_is_pixelwise(job))
        return launch(engine, do_pixels, over_indices(xa_pixel_count(&job->image)), *job);
    xa_arena arena = {};
    xa_lay_out_plan(&arena, &job->image);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const xa_plan plan = xa_lay_out_plan(&arena, &job->image);

    XA_TRY(distance::pack(engine, *job, plan));
    XA_TRY(distance::carry(engine, plan));
    XA_TRY(distance::solve_lines(engine, *job, plan));
    return distance::solve_tiles(engine, *job, plan);
}
