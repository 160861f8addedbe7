// minMaxLoc on CUDA: its scratch, and the stages in order.
#include "cuda/minmax/stages.cuh"

using namespace xa;

xa_status xa_cuda_minmax(xa_engine* engine, const xa_minmax_job* job)
{
    const xa_image& image = job->image;
    const xa_runs runs =
        xa_cut_into_runs(image.width, image.height * xa_slices(&image),
                         XA_GPU_RUN_LENGTH(xa_type_size(image.type), image.channels));
    if (xa_plane_count(&image) > 1)
        return minmax::search_stack(engine, *job, runs);
    // The size is the same for every single image, so none after the first has to grow the scratch.
    // That could not be done while a CUDA graph is being captured.
    const int most_blocks = device_of(engine).multiprocessors * minmax::blocks_per_multiprocessor;
    XA_TRY(xa_reserve(engine, &engine->scratch,
                      sizeof(xa_extremes) * XA_MINMAX_CHANNELS * most_blocks));
    const minmax::Partials partials = {
        static_cast<xa_candidate*>(engine->scratch.data),
        xa_min(most_blocks, xa_divide_up(static_cast<int32_t>(runs.count), minmax::block_size))};
    XA_TRY(minmax::scan(engine, *job, runs, partials));
    return minmax::finish(engine, *job, runs, partials);
}
