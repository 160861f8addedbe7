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
    // Of a slice's cost and of dz² in the cost across slices. An image has 1 and 0.
    uint64_t weight_plane, weight_z;
    double unit;      // the Euclidean distance of a cost of 1
    uint64_t limit;   // a site of a higher cost counts as absent
    uint64_t highest; // that any pixel can cost, or one up to XA_OVERHANG past the image
    uint64_t highest_in_slice;
    bool unit_is_binary; // a power of two
    bool is_wide;        // whether costs within a slice need more than 32 bits
} xa_measure;

// Whether dz can matter: there are several slices, or the outside of a volume is a site.
static inline bool xa_has_depth(const xa_image* image, bool border)
{
    return image->depth > (border ? 0 : 1);
}

// For options that have been checked. Fails if costs would not fit in 62 bits.
xa_status xa_make_measure(xa_error* error, const xa_distance_options* options,
                          const xa_image* image, xa_measure* measure);

// What one run of a back end does. A call of xa_distance may take several runs.
typedef enum xa_distance_step {
    XA_STEP_MEASURE, // the ordinary transform
    // The second half of a signed transform, with sites and other pixels swapped. It writes negated
    // distances, and leaves the results of the first half at the pixels that are now sites.
    XA_STEP_MEASURE_INSIDE,
    // Only writes xa_site_mark as one byte a pixel to `distance`, for labelling to read.
    XA_STEP_MARK_SITES,
    // What a back end makes of a job for a pass that another one follows. `distance` is then
    // XA_U32, and gets each pixel's *offer*: its least cost so far, or that site's index. See
    // maths/offers.h.
    XA_STEP_OFFER_COSTS,
    XA_STEP_OFFER_SITES
} xa_distance_step;

typedef struct xa_distance_job {
    xa_image image, distance; // with fewer than 2^31 pixels in all their items together
    xa_image nearest;         // unless sites are named by index, it already holds each site's name
    xa_measure measure;
    uint32_t pixel_bytes; // of `image`
    uint32_t row_span;    // a site's index within its slice is y * row_span + x
    bool sites_are_zero;
    bool to_other;  // besides, a pixel that is not zero takes every other value for a site
    bool border;    // the outside is a site
    bool has_depth; // by xa_has_depth
    xa_site_naming naming;
    xa_distance_method method;
    xa_distance_step step;
} xa_distance_job;

// Fills in what follows from the job's image and the options, or refuses them.
struct xa_call;
xa_status xa_distance_prepare(struct xa_call* call, const xa_distance_options* options,
                              xa_distance_job* job);

xa_status xa_reference_distance(xa_engine* engine, const xa_distance_job* job);
xa_status xa_cpu_distance(xa_engine* engine, const xa_distance_job* job);
xa_status xa_cuda_distance(xa_engine* engine, const xa_distance_job* job);

#ifdef __cplusplus
}
#endif
#endif
