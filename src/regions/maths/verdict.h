// What cleaning needs to know of each component, and what it makes of that.
#ifndef XA_REGIONS_MATHS_VERDICT_H
#define XA_REGIONS_MATHS_VERDICT_H

#include "platform/atomics.h"
#include "regions/maths/ids.h"

// All zeros before the survey, which may visit its pixels in any order and many at once.
typedef struct xa_component {
    // Its own, or for a part of the background that of the first neighbour met. After the verdict,
    // what it becomes.
    uint64_t value;
    int32_t area;
    int32_t is_open;       // it touches the border or, as a part of the background, a second value
    int32_t is_background; // set only if holes are filled
    int32_t label;         // set only while components are sorted
} xa_component;

// Notes a value that is not 0: a component's own, or one beside a part of the background.
XA_INLINE void xa_note_value(xa_component* component, uint64_t value)
{
    uint64_t known = xa_atomic_peek64(&component->value);
    if (!known)
        known = xa_atomic_replace64(&component->value, 0, value);
    if (known && known != value)
        xa_atomic_store(&component->is_open, true);
}

XA_INLINE bool xa_becomes_background(const xa_clean_job* job, const xa_component* component)
{
    if (job->kind == XA_FILL_HOLES)
        return component->is_background && (component->is_open || component->area > job->limit);
    return job->kind == XA_CLEAR_BORDER ? component->is_open : component->area < job->limit;
}

// Gives the verdict on components 1 … count, on the host. Keeping the largest needs `spare`, with
// room for as many.
void xa_judge_components(const xa_clean_job* job, xa_component* components, int32_t count,
                         xa_component* spare);

#endif
