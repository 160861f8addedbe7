// The lookups that end cleaning and expanding, one pixel at a time.
#include "regions/maths/verdict.h"
#include "regions/reference/steps.h"

#include <string.h>

static void survey(const xa_clean_job* job, xa_component* component, xa_voxel at)
{
    const xa_image* image = &job->image;
    const uint64_t own = xa_id_at(image, at);
    component->area++;
    component->is_open |= xa_touches_border(image, at, at);
    component->is_background = !own;
    if (own)
        xa_note_value(component, own);
    for (int i = 0; i < XA_NEIGHBOURHOOD && !own; i++) {
        const xa_voxel near = xa_neighbour(at, i);
        if (xa_axes_apart(i) == 1 && xa_is_inside(image, near) && xa_id_at(image, near))
            xa_note_value(component, xa_id_at(image, near));
    }
}

xa_status xa_reference_clean(xa_engine* engine, const xa_clean_job* job)
{
    const xa_image* image = &job->image;
    for (int32_t item = 0; item < xa_items(image); item++) {
        const int32_t count = xa_count_of(&job->count, item)->count;
        const size_t size = sizeof(xa_component) * ((size_t)count + 1);
        XA_TRY(xa_reserve(engine, &engine->scratch, 2 * size));
        xa_component* components = memset(engine->scratch.data, 0, size);
        XA_FOR_EACH_VOXEL (at, image, item)
            if (xa_id_at(&job->components, at))
                survey(job, &components[xa_id_at(&job->components, at)], at);
        xa_judge_components(job, components, count, components + count + 1);
        XA_FOR_EACH_VOXEL (at, image, item)
            xa_set_id(&job->result, at, components[xa_id_at(&job->components, at)].value);
    }
    return XA_OK;
}

xa_status xa_reference_expand(xa_engine* engine, const xa_expand_job* job)
{
    (void)engine;
    for (int32_t item = 0; item < xa_items(&job->labels); item++) {
        const xa_image labels = xa_items_of(&job->labels, item, 1);
        XA_FOR_EACH_VOXEL (at, &labels, item) {
            const int32_t nearest = XA_PIXEL(int32_t, job->nearest, at);
            xa_set_id(&job->result, at,
                      nearest < 0 ? 0 : xa_id_at(&labels, xa_voxel_at(&labels, (uint32_t)nearest)));
        }
    }
    return XA_OK;
}
