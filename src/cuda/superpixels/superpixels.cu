// Superpixels on CUDA. superpixels/schedule.c runs these stages.
#include "cuda/superpixels/stages.cuh"

namespace sp = xa::superpixels;

const xa_sp_stages xa_sp_cuda_stages = {sp::convert, sp::halve, sp::start, sp::inherit, sp::fit,
                                        sp::sweep,   sp::split, sp::merge, sp::number,  sp::repair};

xa_status xa_cuda_superpixels(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &xa_sp_cuda_stages);
}
