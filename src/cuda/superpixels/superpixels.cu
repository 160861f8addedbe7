// Superpixels on CUDA: the table of stages, which superpixels/segment.c runs, and the passes.
#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {
namespace {

// A pass over a table has long and serial threads, and small blocks use more multiprocessors.
constexpr int table_threads = 64;

template <void (*Function)(const xa_sp_state*, int32_t, int32_t)>
__global__ void __launch_bounds__(block_threads)
    visit(XA_SP_BATCH_STATE batch, int32_t width, int32_t height)
{
    const xa_sp_state s = own_item(batch);
    const int x = static_cast<int>(index_of_thread()), y = cell_of_thread().y;
    if (has_work(s) && x < width && y < height)
        Function(&s, x, y);
}

} // namespace

xa_status run_pass(xa_engine* engine, const xa_sp_state* s, xa_sp_pass pass)
{
#define LIST_KERNEL(function) visit<function>,
    constexpr void (*kernels[])(xa_sp_state, int32_t, int32_t) = {XA_SP_PASSES(LIST_KERNEL)};
    Grid grid = over_cells(pass.right, pass.bottom, block_rows);
    if (pass.bottom < block_rows)
        grid = {dim3(blocks_for(pass.right, table_threads), pass.bottom), table_threads};
    return launch_on(engine, s, kernels[pass.name], grid, pass.right, pass.bottom);
}

} // namespace xa::superpixels

namespace sp = xa::superpixels;

const xa_sp_stages xa_sp_cuda_stages = {
    sp::run_pass, sp::convert, sp::halve,         sp::start,   sp::inherit,
    sp::fit,      sp::sweep,   sp::bass_sweep,    sp::split,   sp::bass_split,
    sp::merge,    sp::number,  sp::number_pieces, sp::identify};

xa_status xa_cuda_superpixels(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &xa_sp_cuda_stages);
}
