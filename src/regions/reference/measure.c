// Measuring, one pixel at a time.
#include "regions/maths/table.h"
#include "regions/reference/steps.h"

#include <stdlib.h>

typedef struct scratch {
    uint64_t* ids;
    xa_region_sums sums;
    xa_point *hull, *second_hull;
    int32_t room; // of each
} scratch;

static scratch lay_out(xa_arena* arena, const xa_measure_job* job)
{
    const int64_t pixels = xa_pixel_count(&job->labels);
    const int64_t regions = job->ids.height;
    scratch s;
    s.ids = XA_TAKE(arena, uint64_t, regions);
    s.sums = xa_take_sums_and_spans(arena, job, regions, pixels);
    s.room = xa_hull_room(job->labels.width, job->labels.height);
    s.hull = XA_TAKE(arena, xa_point, s.room);
    s.second_hull = XA_TAKE(arena, xa_point, s.room);
    return s;
}

static bool has_id(const xa_image* labels, xa_voxel at, uint64_t id)
{
    return xa_is_inside(labels, at) && xa_id_at(labels, at) == id;
}

// The neighbours in an image: four beside a pixel, and four diagonal ones.
static const int beside[] = {10, 12, 14, 16}, diagonal[] = {9, 11, 15, 17};

static bool is_on_rim(const xa_image* labels, xa_voxel at, uint64_t id)
{
    for (int i = 0; i < 4 && has_id(labels, at, id); i++)
        if (!has_id(labels, xa_neighbour(at, beside[i]), id))
            return true;
    return false;
}

static void add_rim(xa_outline_sums* sums, const xa_image* labels, xa_voxel at, uint64_t id)
{
    if (!is_on_rim(labels, at, id))
        return;
    uint64_t rim_beside[4], rim_diagonal[4], steps[XA_STEP_KINDS];
    for (int i = 0; i < 4; i++) {
        rim_beside[i] = is_on_rim(labels, xa_neighbour(at, beside[i]), id);
        rim_diagonal[i] = is_on_rim(labels, xa_neighbour(at, diagonal[i]), id);
    }
    xa_classify_rim(1, rim_beside, rim_diagonal, steps);
    for (int kind = 0; kind < XA_STEP_KINDS; kind++)
        sums->steps[kind] += (int32_t)steps[kind];
}

static void add_outline(xa_outline_sums* sums, const xa_image* labels, xa_voxel at, uint64_t id)
{
    uint64_t differs[XA_EARLIER_NEIGHBOURS];
    for (int i = 0; i < XA_EARLIER_NEIGHBOURS; i++)
        differs[i] = !has_id(labels, xa_neighbour(at, i), id);
    xa_add_outline(sums, differs, 1, labels->depth);
}

static void add_values(const xa_region_sums* sums, int64_t region, const xa_image* values,
                       xa_voxel at)
{
    const size_t size = xa_type_size(values->type);
    for (int64_t c = 0, index = region * values->channels; c < values->channels; c++, index++) {
        const xa_image sample = {.data = xa_row_of(values, at) +
                                         size * (size_t)((int64_t)at.x * values->channels + c),
                                 .type = values->type};
        xa_add_intensity(&sums->intensities[index], &sample, (xa_voxel){0});
        if (!sums->squares)
            continue;
        uint64_t* squares = &sums->squares[index * xa_square_digits(values->type)];
        const int64_t value = xa_integer_at(&sample, (xa_voxel){0});
        if (values->type == XA_F32)
            xa_add_float_square(squares, (uint32_t)value);
        else
            xa_add_integer_square(squares, value);
    }
}

static void sum_item(const xa_measure_job* job, scratch* s, int32_t item, int32_t regions)
{
    const xa_image* labels = &job->labels;
    XA_FOR_EACH_VOXEL (at, labels, item) {
        const uint64_t id = xa_id_at(labels, at);
        const uint64_t* found = bsearch(&id, s->ids, (size_t)regions, sizeof id, xa_compare_ids);
        if (!found)
            continue;
        const int32_t region = (int32_t)(found - s->ids);
        xa_add_positions(&s->sums, region, at, 1);
        if (job->traits & XA_NEEDS_OUTLINE)
            add_outline(&s->sums.outlines[region], labels, at, id);
        if (job->traits & XA_NEEDS_RIM)
            add_rim(&s->sums.outlines[region], labels, at, id);
        if (job->traits & XA_NEEDS_VALUES)
            add_values(&s->sums, region, &job->values, at);
    }
}

static void measure_item(const xa_measure_job* job, scratch s, int32_t item)
{
    const int32_t regions = xa_regions_listed(job, item);
    for (int32_t region = 0; region < regions; region++) {
        s.ids[region] = xa_id_at(&job->ids, xa_list_place(item, region));
        xa_clear_region(job, &s.sums, region);
    }
    sum_item(job, &s, item, regions);
    for (int32_t region = 0; region < regions; region++) {
        xa_hull_measures measures = {0};
        if (job->traits & XA_NEEDS_HULL) {
            xa_hull hull = xa_empty_hull(s.hull, s.room);
            xa_add_spans_to_hull(&hull, &s.sums, region);
            measures = xa_measure_hull(&hull, xa_empty_hull(s.second_hull, s.room), job->spacing);
        }
        xa_describe_region(job, &s.sums, region, measures, xa_list_place(item, region));
    }
}

xa_status xa_reference_measure(xa_engine* engine, const xa_measure_job* job)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const scratch s = lay_out(&arena, job);
    for (int32_t item = 0; item < xa_items(&job->labels); item++)
        measure_item(job, s, item);
    return XA_OK;
}
