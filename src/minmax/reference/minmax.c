// The reference minMaxLoc: offers every pixel as a candidate; see minmax/maths/extremes.h.
#include "minmax/job.h"

xa_status xa_reference_minmax(xa_engine* engine, const xa_minmax_job* job)
{
    (void)engine;
    const xa_image* image = &job->image;
    const xa_format format = xa_format_of(image->type);
    for (int32_t item = 0; item < xa_items(image); item++)
        for (int32_t c = 0; c < job->channel_count; c++) {
            xa_extremes best = xa_no_extremes();
            for (xa_voxel at = {.item = item}; at.z < xa_slices(image);
                 at = xa_next_voxel(image, at))
                best = xa_admit_pixel(best, job, format, at, job->first_channel + c);
            XA_ROW(xa_minmax_record, job->results, item)
            [c] = xa_record_extremes(best, format, job->size);
        }
    return XA_OK;
}
