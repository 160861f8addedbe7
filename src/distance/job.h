// A distance job: the checked arguments of xa_distance, as the back ends get them.
#ifndef XA_DISTANCE_JOB_H
#define XA_DISTANCE_JOB_H

#include "core/backend.h"

#include <opencv2/xaccel/xa_distance.h>

#ifdef __cplusplus
extern "C" {
#endif

// The metric in integers. distance/maths/cost.h says how a cost is made of these.
typedef struct xa_measure {
    uint32_t weight_x, weight_y; // of dx² and dy²; 0 unless Euclidean
    uint32_t linear;             // the weight of |dx| and |dy|; 0 if Euclidean, else 1
    uint32_t shift;              // the low bits of a cost that only break ties; 0 unless chessboard
    double unit;                 // the Euclidean distance of a cost of 1
    uint64_t limit;              // a site of a higher cost counts as absent
    bool is_wide;                // whether costs need more than 32 bits
} xa_measure;

// For options that have been checked. Fails if costs would not fit in 62 bits.
xa_status xa_make_measure(xa_error* error, const xa_distance_options* options, int32_t width,
                          int32_t height, xa_measure* measure);

// What one run of a back end does. A call of xa_distance may take several runs.
typedef enum xa_distance_step {
    XA_STEP_MEASURE, // the ordinary transform
    // The second half of a signed transform, with sites and other pixels swapped. It writes negated
    // distances, and leaves the results of the first half at the pixels that are now sites.
    XA_STEP_MEASURE_INSIDE,
    // Only writes xa_site_mark as one byte a pixel to `distance`, for labelling to read.
    XA_STEP_MARK_SITES
} xa_distance_step;

typedef struct xa_distance_job {
    xa_image image, distance;
    xa_image nearest; // unless sites are named by index, it already holds each site's name
    xa_measure measure;
    uint32_t pixel_bytes; // of `image`
    bool sites_are_zero;
    xa_site_naming naming;
    xa_distance_method method;
    xa_distance_step step;
} xa_distance_job;

xa_status xa_reference_distance(xa_engine* engine, const xa_distance_job* job);
xa_status xa_cpu_distance(xa_engine* engine, const xa_distance_job* job);
xa_status xa_cuda_distance(xa_engine* engine, const xa_distance_job* job);

#ifdef __cplusplus
}
#endif
#endif
