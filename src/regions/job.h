// The steps that the functions on regions are composed of, beside labelling and distance, and the
// job that a back end gets for each. In every job the images have fewer than 2^31 pixels in all
// their items together, and `count` has an xa_count for each item.
#ifndef XA_REGIONS_JOB_H
#define XA_REGIONS_JOB_H

#include "label/job.h"

#include <opencv2/xaccel/xa_regions.h>

#ifdef __cplusplus
extern "C" {
#endif

// Counts the ids of `labels`, whose bits are read as unsigned, and sorts them.
typedef struct xa_renumber_job {
    xa_image labels, count;
    xa_image ids;     // optional: the lowest of them
    xa_image numbers; // optional, XA_I32: each pixel's place in that order, from 1
} xa_renumber_job;

typedef struct xa_relabel_job {
    xa_image labels, result;
    xa_image old_ids, new_ids; // both absent, or columns that all items share
} xa_relabel_job;

enum { XA_EARLIER_NEIGHBOURS = 13 }; // see maths/outline.h

// Describes the regions whose ids are listed in ascending order in `ids` and `count`, as by a
// renumbering. The list has every id of `labels` up to its last. One without pixels gets the area
// 0.
typedef struct xa_measure_job {
    xa_image labels, values, ids, count, table;
    const xa_column* columns;
    int32_t column_count;
    unsigned traits; // of all those columns together
    double spacing[3];
    double crofton_weights[XA_EARLIER_NEIGHBOURS];
} xa_measure_job;

// A job for these columns, with spacings of 1 and without its views.
xa_measure_job xa_measuring(const xa_column* columns, int32_t count);

typedef enum xa_cleaning {
    XA_KEEP_LARGEST,
    XA_REMOVE_SMALL,
    XA_CLEAR_BORDER,
    XA_FILL_HOLES
} xa_cleaning;

// Decides what each component of `image` becomes, and paints it so. Labelling by value has left
// them in `components` and `count`; to fill holes, the background's too.
typedef struct xa_clean_job {
    xa_image image, components, count, result;
    xa_cleaning kind;
    int32_t limit; // n, min_area or max_area
} xa_clean_job;

// Gives each pixel the id at the index that `nearest` holds for it, or 0 for −1.
typedef struct xa_expand_job {
    xa_image labels, nearest, result;
} xa_expand_job;

// A watershed, or the search for peaks.
typedef struct xa_flood_job {
    xa_image heights, mask;
    xa_image markers; // absent for peaks
    xa_image result;  // for peaks, XA_U8: 1 in a peak, and 0 elsewhere
    // With a mask, the back end may label its islands by this job, whose image is that mask. Those
    // labels may lie in `result`, and are of no interest afterwards. Its neighbours are the
    // flood's.
    xa_label_job islands;
    bool descends; // the greatest heights are flooded first, as for peaks
    double prominence;
} xa_flood_job;

// A fault in the data. While an xa_count's status is XA_ERROR_DATA, its count is the last of these
// that the item has.
typedef enum xa_fault { XA_NO_FAULT, XA_NEGATIVE_ID, XA_NEGATIVE_OLD_ID, XA_NAN_HEIGHT } xa_fault;

// The last step of a function: looks for faults in the views that are present, and reports.
typedef struct xa_report_job {
    xa_image labels, old_ids, heights, mask, count;
    xa_image found; // optional: the counts for the items that are sound, which otherwise get 0
} xa_report_job;

typedef struct xa_regions_steps {
    xa_status (*renumber)(xa_engine* engine, const xa_renumber_job* job);
    xa_status (*relabel)(xa_engine* engine, const xa_relabel_job* job);
    xa_status (*measure)(xa_engine* engine, const xa_measure_job* job);
    xa_status (*clean)(xa_engine* engine, const xa_clean_job* job);
    xa_status (*expand)(xa_engine* engine, const xa_expand_job* job);
    xa_status (*watershed)(xa_engine* engine, const xa_flood_job* job);
    xa_status (*peaks)(xa_engine* engine, const xa_flood_job* job);
    xa_status (*report)(xa_engine* engine, const xa_report_job* job);
} xa_regions_steps;

extern const xa_regions_steps xa_reference_regions, xa_cpu_regions, xa_cuda_regions;

#ifdef __cplusplus
}
#endif
#endif
