// The lookups that end cleaning and expanding, on the CPU.
#include "regions/cpu/crew.h"
#include "regions/cpu/runs.h"
#include "regions/cpu/steps.h"
#include "regions/maths/neighbours.h"
#include "regions/maths/verdict.h"

typedef struct cleaning {
    const xa_clean_job* job;
    xa_component* components; // `room` for each team
    int64_t room;
} cleaning;

static xa_component* components_of(const xa_shift* shift)
{
    const cleaning* all = shift->work;
    return all->components + shift->team * all->room;
}

// Writing only a flag that is not yet set keeps its cache line shared among the threads.
XA_INLINE void raise_flag(int32_t* flag)
{
    if (!xa_atomic_peek32(flag))
        xa_atomic_store(flag, true);
}

// For a run of the background that misses the border, so that all its neighbours exist.
static void note_neighbours(const xa_image* image, xa_component* hole, xa_voxel at, int32_t end)
{
    const int32_t size = xa_id_size(image->type);
    const char* row = xa_row_of(image, at);
    xa_note_value(hole, xa_id_in_row(row, at.x - 1, size));
    xa_note_value(hole, xa_id_in_row(row, end, size));
    const ptrdiff_t steps[] = {-image->stride, image->stride, -image->slice_stride,
                               image->slice_stride};
    for (int i = 0; i < (image->depth ? 4 : 2); i++)
        for (int32_t x = at.x; x < end; x++)
            if (xa_id_in_row(row + steps[i], x, size))
                xa_note_value(hole, xa_id_in_row(row + steps[i], x, size));
}

XA_INLINE void survey_run(const xa_clean_job* job, xa_component* component, xa_voxel at,
                          int32_t end)
{
    const uint64_t own = xa_id_at(&job->image, at);
    if (own)
        xa_note_value(component, own);
    else
        raise_flag(&component->is_background);
    if (xa_touches_border(&job->image, at, (xa_voxel){end - 1, at.y, at.z, at.item}))
        raise_flag(&component->is_open);

    const bool may_be_hole = !own && !xa_atomic_peek32(&component->is_open);
    if (may_be_hole)
        note_neighbours(&job->image, component, at, end);
    const bool needs_area =
        job->kind == XA_KEEP_LARGEST || may_be_hole ||
        (job->kind == XA_REMOVE_SMALL && xa_atomic_peek32(&component->area) < job->limit);
    if (needs_area)
        xa_atomic_add32(&component->area, end - at.x);
}

static XA_VECTORISED(void, survey_band, (void* shared, int index), (shared, index))
{
    const xa_shift* shift = shared;
    const xa_clean_job* job = ((const cleaning*)shift->work)->job;
    xa_component* components = components_of(shift);
    xa_band band = xa_shift_band(shift, index);
    XA_FOR_EACH_ROW (at, &job->image, band)
        for (xa_run run = xa_runs_of(&job->components, at); xa_next_run(&run);)
            if (run.id)
                survey_run(job, &components[run.id], (xa_voxel){run.first, at.y, at.z, at.item},
                           run.end);
}

static XA_VECTORISED(void, paint_band, (void* shared, int index), (shared, index))
{
    const xa_shift* shift = shared;
    const xa_clean_job* job = ((const cleaning*)shift->work)->job;
    const xa_component* components = components_of(shift);
    const int32_t size = xa_id_size(job->result.type);
    xa_band band = xa_shift_band(shift, index);
    XA_FOR_EACH_ROW (at, &job->image, band) {
        char* row = xa_row_of(&job->result, at);
        for (xa_run run = xa_runs_of(&job->components, at); xa_next_run(&run);)
            xa_fill_run(row, size, &run, components[run.id].value);
    }
}

static void clean_item(xa_shift* shift)
{
    const xa_clean_job* job = ((const cleaning*)shift->work)->job;
    const int32_t count = xa_count_of(&job->count, shift->item)->count;
    xa_component* components = components_of(shift);
    memset(components, 0, sizeof *components * ((size_t)count + 1));
    xa_run_shift_bands(shift, survey_band);
    xa_judge_components(job, components, count, components + count + 1);
    xa_run_shift_bands(shift, paint_band);
}

xa_status xa_cpu_clean(xa_engine* engine, const xa_clean_job* job)
{
    int64_t most = 0;
    for (int32_t item = 0; item < xa_items(&job->image); item++)
        most = xa_max((int32_t)most, xa_count_of(&job->count, item)->count);
    const int64_t room = 1 + most * (job->kind == XA_KEEP_LARGEST ? 2 : 1);
    const xa_crew crew = xa_plan_crew(engine, &job->image);
    XA_TRY(
        xa_reserve(engine, &engine->scratch, sizeof(xa_component) * (size_t)(room * crew.teams)));
    xa_run_shifts(&crew, &job->image, clean_item, &(cleaning){job, engine->scratch.data, room});
    return XA_OK;
}

XA_INLINE void expand_row(const xa_expand_job* job, xa_voxel at, int32_t size)
{
    const xa_image* labels = &job->labels;
    const int32_t* nearest = (const int32_t*)xa_row_of(&job->nearest, at);
    char* result = xa_row_of(&job->result, at);
    // Without gaps, an index needs no division to become an address.
    const bool is_flat =
        xa_is_packed(labels) && labels->slice_stride == labels->stride * labels->height;
    const char* item = xa_row_of(labels, (xa_voxel){.item = at.item});
    for (int32_t x = 0; x < labels->width; x++) {
        uint64_t id = 0;
        if (is_flat) {
            id = xa_id_in_row(item, xa_max(nearest[x], 0), size) & -(uint64_t)(nearest[x] >= 0);
        } else if (nearest[x] >= 0) {
            xa_voxel site = xa_voxel_at(labels, (uint32_t)nearest[x]);
            site.item = at.item;
            id = xa_id_in_row(xa_row_of(labels, site), site.x, size);
        }
        xa_set_id_in_row(result, x, size, id);
    }
}

static void expand_band(const void* work, xa_band band)
{
    const xa_expand_job job = *(const xa_expand_job*)work;
    XA_FOR_EACH_ROW (at, &job.labels, band)
        XA_WITH_SIZE(xa_id_size(job.labels.type), expand_row, &job, at);
}

xa_status xa_cpu_expand(xa_engine* engine, const xa_expand_job* job)
{
    xa_run_bands(engine, &job->labels, expand_band, job);
    return XA_OK;
}
