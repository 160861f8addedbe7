// The verdict of verdict.h on all the components of an item.
#include "regions/maths/verdict.h"

#include <stdlib.h>

// By value, then from the largest, and then in raster order.
static int compare_components(const void* first, const void* second)
{
    const xa_component *a = first, *b = second;
    if (a->value != b->value)
        return xa_compare_ids(a, b);
    return a->area != b->area ? b->area - a->area : a->label - b->label;
}

static void keep_largest(xa_component* components, int32_t count, xa_component* sorted, int32_t n)
{
    for (int32_t i = 0; i < count; i++) {
        sorted[i] = components[i + 1];
        sorted[i].label = i + 1;
    }
    qsort(sorted, (size_t)count, sizeof *sorted, compare_components);
    for (int32_t i = n; i < count; i++)
        if (sorted[i].value == sorted[i - n].value)
            components[sorted[i].label].value = 0;
}

void xa_judge_components(const xa_clean_job* job, xa_component* components, int32_t count,
                         xa_component* spare)
{
    if (job->kind == XA_KEEP_LARGEST)
        keep_largest(components, count, spare, job->limit);
    else
        for (int32_t i = 0; i < count; i++)
            if (xa_becomes_background(job, &components[i + 1]))
                components[i + 1].value = 0;
}
