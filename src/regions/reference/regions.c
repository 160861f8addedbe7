// The reference's table of steps, and its search for faults in the data.
#include "regions/maths/levels.h"
#include "regions/reference/steps.h"

static bool has_negative(const xa_image* ids, int32_t item)
{
    if (ids->data)
        XA_FOR_EACH_VOXEL (at, ids, item)
            if (xa_id_at(ids, at) & xa_sign_bit(ids->type))
                return true;
    return false;
}

static bool has_nan(const xa_image* heights, const xa_image* mask, int32_t item)
{
    if (heights->type == XA_F32)
        XA_FOR_EACH_VOXEL (at, heights, item)
            if (xa_is_nan((uint32_t)xa_id_at(heights, at)) && (!mask->data || xa_id_at(mask, at)))
                return true;
    return false;
}

static xa_status report(xa_engine* engine, const xa_report_job* job)
{
    (void)engine;
    const bool has_negative_old_id = has_negative(&job->old_ids, 0);
    for (int32_t item = 0; item < job->count.height; item++)
        xa_report(job, item,
                  has_nan(&job->heights, &job->mask, item) ? XA_NAN_HEIGHT
                  : has_negative_old_id                    ? XA_NEGATIVE_OLD_ID
                  : has_negative(&job->labels, item)       ? XA_NEGATIVE_ID
                                                           : XA_NO_FAULT);
    return XA_OK;
}

const xa_regions_steps xa_reference_regions = {
    .renumber = xa_reference_renumber,
    .relabel = xa_reference_relabel,
    .measure = xa_reference_measure,
    .clean = xa_reference_clean,
    .expand = xa_reference_expand,
    .watershed = xa_reference_watershed,
    .peaks = xa_reference_peaks,
    .report = report,
};
