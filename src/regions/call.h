// What the entry points of regions share. Each takes these steps:
//     xa_regions_begin        check the options
//     xa_regions_first_input  and further inputs by xa_call_input
//     xa_regions_result       or other outputs, and then xa_regions_count
//     xa_regions_intermediate for each image that one step leaves for the next
//     xa_regions_run          with a *recipe*: the function that runs the steps in order
#ifndef XA_REGIONS_CALL_H
#define XA_REGIONS_CALL_H

#include "core/call.h"
#include "distance/job.h"
#include "regions/job.h"

// What a view is for. A function leaves those absent that it does not have.
typedef enum xa_role {
    XA_IMAGE, // the first input
    XA_VALUES,
    XA_MARKERS,
    XA_MASK,
    XA_RESULT,
    XA_IDS,
    XA_TABLE,
    // The intermediates, of the first input's size.
    XA_NUMBERS, // 64-bit ids, renumbered so that labelling and distance can read them
    XA_COMPONENTS,
    XA_DISTANCES,
    XA_NEAREST,
    XA_SUMMITS,
    XA_ROLES
} xa_role;

// The views of as many items as a back end takes at once.
typedef struct xa_regions_views {
    xa_image of[XA_ROLES];
    xa_image count;
    xa_image found; // an intermediate like it, since `count` may lie where a device reads slowly
} xa_regions_views;

typedef struct xa_regions_call xa_regions_call;
typedef xa_status (*xa_recipe)(xa_engine* engine, const xa_regions_call* call,
                               const xa_regions_views* views);

struct xa_regions_call {
    xa_call base;
    xa_regions_options options;
    xa_regions_views views;
    xa_recipe recipe;
    // The parts of the steps' jobs that are known before their views are.
    xa_label_job labelling;
    xa_distance_job transform;
    xa_measure_job measure;
    xa_clean_job clean;
    xa_relabel_job relabel;
};

xa_status xa_regions_begin(xa_regions_call* call, xa_context* context, const char* function,
                           const xa_regions_options* options);
xa_status xa_regions_first_input(xa_regions_call* call, const char* name, const xa_image* given,
                                 unsigned types);

// Checks all of `outputs` but `ids`, which must be absent unless the function has checked it.
xa_status xa_regions_result(xa_regions_call* call, const xa_regions_outputs* outputs,
                            unsigned types);
xa_status xa_regions_ids(xa_regions_call* call, const xa_image* given, bool optional);
xa_status xa_regions_count(xa_regions_call* call, xa_place given);

void xa_regions_intermediate(xa_regions_call* call, xa_role role, xa_type type);

// Prepares `labelling` for a mask. 0 `neighbours` means all if `has_all_by_default`, and otherwise
// the fewest.
xa_status xa_regions_connect(xa_regions_call* call, int32_t neighbours, bool has_all_by_default);

// Prepares `transform`, for an image of this type.
xa_status xa_regions_prepare_distance(xa_regions_call* call, xa_type type, xa_sites to,
                                      double max_distance);

// `ids` is what a message calls the input that may hold a negative id.
xa_status xa_regions_run(xa_regions_call* call, xa_recipe recipe, double cpu_seconds_per_pixel,
                         const char* ids);

// For recipes: the prepared labelling, with its views.
static inline xa_label_job xa_regions_labelling(const xa_regions_call* call, xa_image image,
                                                xa_image labels, xa_image count)
{
    xa_label_job job = call->labelling;
    job.image = image;
    job.labels = labels;
    job.count = count;
    return job;
}

#endif
