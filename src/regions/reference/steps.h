// The reference's steps, for its table of them.
#ifndef XA_REGIONS_REFERENCE_STEPS_H
#define XA_REGIONS_REFERENCE_STEPS_H

#include "regions/maths/ids.h"
#include "regions/maths/neighbours.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a name that is declared cannot be parenthesised
#define XA_FOR_EACH_VOXEL(at, image, of_item)                                                      \
    for (xa_voxel at = {.item = (of_item)}; at.z < xa_slices(image); at = xa_next_voxel(image, at))
// NOLINTEND(bugprone-macro-parentheses)

xa_status xa_reference_renumber(xa_engine* engine, const xa_renumber_job* job);
xa_status xa_reference_relabel(xa_engine* engine, const xa_relabel_job* job);
xa_status xa_reference_measure(xa_engine* engine, const xa_measure_job* job);
xa_status xa_reference_clean(xa_engine* engine, const xa_clean_job* job);
xa_status xa_reference_expand(xa_engine* engine, const xa_expand_job* job);
xa_status xa_reference_watershed(xa_engine* engine, const xa_flood_job* job);
xa_status xa_reference_peaks(xa_engine* engine, const xa_flood_job* job);

#endif
