// CUDA's table of steps, and its search for faults in the data.
#include "cuda/regions/columns.cuh"
#include "regions/maths/levels.h"

namespace xa::regions {
namespace {

// `faults` has the worst so far of each item.
__device__ void note(int32_t* faults, int item, xa_fault fault)
{
    if (faults[item] < fault)
        atomicMax(&faults[item], fault);
}

__global__ void __launch_bounds__(strip_threads)
    find_negative_ids(const xa_image ids, int32_t* faults, xa_fault fault)
{
    const Strip strip(ids);
    await_previous_kernel();
    if (!strip.rows)
        return;
    const Ids column = Ids::load(ids, strip.top);
    uint64_t any = 0;
#pragma unroll
    for (const uint64_t id : column.of)
        any |= id;
    if (any & xa_sign_bit(ids.type))
        note(faults, strip.top.item, fault);
}

__global__ void __launch_bounds__(strip_threads) find_nans(const xa_report_job job, int32_t* faults)
{
    const Strip strip(job.heights);
    await_previous_kernel();
    if (!strip.rows)
        return;
    const Words heights = Words::load(job.heights, strip.top);
#pragma unroll
    for (int row = 0; row < strip_rows; row++)
        if (xa_is_nan(heights.of[row]) && (!job.mask.data || xa_id_at(&job.mask, strip.at(row))))
            note(faults, strip.top.item, XA_NAN_HEIGHT);
}

// After the items' own faults comes one that all share.
__global__ void __launch_bounds__(strip_threads)
    write_counts(const xa_report_job job, const int32_t* faults)
{
    await_previous_kernel();
    const int item = static_cast<int>(index_of_thread()), items = job.count.height;
    if (item < items)
        xa_report(&job, item, static_cast<xa_fault>(faults ? max(faults[item], faults[items]) : 0));
}

xa_status report(xa_engine* engine, const xa_report_job* job)
{
    const int items = job->count.height;
    const bool in_labels = xa_sign_bit(job->labels.type), in_list = xa_sign_bit(job->old_ids.type);
    const bool in_heights = job->heights.type == XA_F32;
    int32_t* faults = nullptr;
    if (in_labels || in_list || in_heights) {
        XA_TRY(carve_scratch(
            engine, [&](xa_arena* arena) { faults = XA_TAKE(arena, int32_t, items + 1); }));
        XA_TRY(clear(engine, faults, faults + items + 1));
    }
    if (in_labels)
        XA_TRY(launch(engine, find_negative_ids, over_strips(job->labels), job->labels, faults,
                      XA_NEGATIVE_ID));
    if (in_list)
        XA_TRY(launch(engine, find_negative_ids, over_strips(job->old_ids), job->old_ids,
                      faults + items, XA_NEGATIVE_OLD_ID));
    if (in_heights)
        XA_TRY(launch(engine, find_nans, over_strips(job->heights), *job, faults));
    return launch(engine, write_counts, over_indices(items, strip_threads), *job, faults);
}

} // namespace

} // namespace xa::regions

using namespace xa::regions;

const xa_regions_steps xa_cuda_regions = {renumber, relabel,   measure, clean,
                                          expand,   watershed, peaks,   report};
