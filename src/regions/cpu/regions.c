// The CPU's table of steps, and its search for faults in the data.
#include "platform/atomics.h"
#include "regions/cpu/crew.h"
#include "regions/cpu/runs.h"
#include "regions/cpu/steps.h"
#include "regions/maths/levels.h"

// While the bands search, an item's status holds its worst fault so far, negated.
static void note(const xa_report_job* job, int32_t item, xa_fault fault)
{
    xa_atomic_lower32(&xa_count_of(&job->count, item)->status, -(int32_t)fault);
}

// Whole words of pixels are ORed together, and then the pixels within a word.
XA_INLINE bool has_negative(const xa_image* ids, xa_voxel at)
{
    const char* row = xa_row_of(ids, at);
    const int32_t size = xa_id_size(ids->type), per_word = (int32_t)sizeof(uint64_t) / size;
    uint64_t any = 0;
    for (ptrdiff_t i = 0; i < ids->width / per_word; i++) {
        uint64_t word;
        memcpy(&word, row + i * sizeof word, sizeof word);
        any |= word;
    }
    for (int bits = 32; bits >= 8 * size; bits /= 2)
        any |= any >> bits;
    for (int32_t x = ids->width / per_word * per_word; x < ids->width; x++)
        any |= xa_id_in_row(row, x, size);
    return any & xa_sign_bit(ids->type);
}

XA_INLINE bool has_nan(const xa_image* heights, const xa_image* mask, xa_voxel at)
{
    const uint32_t* row = (const uint32_t*)xa_row_of(heights, at);
    uint32_t any = 0;
    for (int32_t x = 0; x < heights->width; x++)
        any |= xa_is_nan(row[x]);
    for (; any && at.x < heights->width; at.x++)
        if (xa_is_nan(row[at.x]) && (!mask->data || xa_id_at(mask, at)))
            return true;
    return false;
}

static XA_VECTORISED(void, search_labels, (const void* work, xa_band band), (work, band))
{
    const xa_report_job* job = work;
    XA_FOR_EACH_ROW (at, &job->labels, band)
        if (has_negative(&job->labels, at))
            note(job, at.item, XA_NEGATIVE_ID);
}

static XA_VECTORISED(void, search_heights, (const void* work, xa_band band), (work, band))
{
    const xa_report_job* job = work;
    XA_FOR_EACH_ROW (at, &job->heights, band)
        if (has_nan(&job->heights, &job->mask, at))
            note(job, at.item, XA_NAN_HEIGHT);
}

static xa_status report(xa_engine* engine, const xa_report_job* job)
{
    xa_fault of_all = XA_NO_FAULT;
    for (int32_t row = 0; row < job->old_ids.height; row++)
        if (has_negative(&job->old_ids, xa_list_place(0, row)))
            of_all = XA_NEGATIVE_OLD_ID;
    for (int32_t item = 0; item < job->count.height; item++)
        xa_count_of(&job->count, item)->status = -(int32_t)of_all;
    if (xa_sign_bit(job->labels.type))
        xa_run_bands(engine, &job->labels, search_labels, job);
    if (job->heights.type == XA_F32)
        xa_run_bands(engine, &job->heights, search_heights, job);
    for (int32_t item = 0; item < job->count.height; item++)
        xa_report(job, item, (xa_fault)-xa_count_of(&job->count, item)->status);
    return XA_OK;
}

const xa_regions_steps xa_cpu_regions = {
    .renumber = xa_cpu_renumber,
    .relabel = xa_cpu_relabel,
    .measure = xa_cpu_measure,
    .clean = xa_cpu_clean,
    .expand = xa_cpu_expand,
    .watershed = xa_cpu_watershed,
    .peaks = xa_cpu_peaks,
    .report = report,
};
