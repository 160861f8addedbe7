// The reference minMaxLoc: offers every pixel as a candidate; see minmax/maths/extremes.h.
#include "minmax/job.h"

xa_status xa_reference_minmax(xa_engine* engine, const xa_minmax_job* job)
{
    (void)engine;
    const xa_format format = xa_format_of(job->image.type);
    xa_minmax_record* records = job->results.data;
    for (int32_t c = 0; c < job->channel_count; c++) {
        xa_extremes best = xa_no_extremes();
        for (int32_t y = 0; y < job->image.height; y++)
            for (int32_t x = 0; x < job->image.width; x++)
                best = xa_admit_pixel(best, job, format, x, y, job->first_channel + c);
        records[c] = xa_record_extremes(best, format, job->width);
    }
    return XA_OK;
}
