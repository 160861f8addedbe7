// A labelling job: the checked arguments of xa_label, as the back ends get them.
#ifndef XA_LABEL_JOB_H
#define XA_LABEL_JOB_H

#include "core/backend.h"

#include <opencv2/xaccel/xa_label.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xa_label_tables {
    xa_image stats, centroids, covariances, intensity;
    int32_t rows;   // the most rows to fill, counting the background's; 0 without tables
    bool of_volume; // whether they have the columns for z
} xa_label_tables;

typedef struct xa_label_job {
    xa_image image, values, labels; // with fewer than 2^31 pixels in all their items together
    xa_image count;                 // a row for each item
    xa_label_tables tables;
    xa_label_method method;
    bool diagonal; // pixels that differ in two coordinates are neighbours: 8, 18 or 26 of them
    bool corners;  // so are those that differ in all three: 26
    bool by_value, has_background, consecutive;
    uint32_t background;        // its bits, as an unsigned pixel of the image's size
    uint32_t first_pixel_base;  // added to a first pixel's index to make its label: 0 or 1
    int32_t min_area, max_area; // of the components to keep
    bool filters;               // whether that range can drop any
    bool wants_count;           // otherwise a back end may report 0 for first-pixel labels
} xa_label_job;

// The bits of a 32-bit pixel that tell it from the background: of a float, all but the sign.
XA_INLINE uint32_t xa_telling_bits(const xa_label_job* job)
{
    return job->image.type == XA_F32 ? INT32_MAX : UINT32_MAX;
}

// Sets which pixels of the job's image are neighbours, or refuses that number of them.
struct xa_call;
xa_status xa_label_connect(struct xa_call* call, int32_t neighbours, xa_label_job* job);

xa_status xa_reference_label(xa_engine* engine, const xa_label_job* job);
xa_status xa_cpu_label(xa_engine* engine, const xa_label_job* job);
xa_status xa_cuda_label(xa_engine* engine, const xa_label_job* job);

#ifdef __cplusplus
}
#endif
#endif
