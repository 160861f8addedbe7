// Connected components: the definition.
//
// Two foreground pixels join if they are neighbours and, by value, equal. Neighbours differ by
// 1 in one coordinate (4 or 6 of them), in up to two (8 or 18), or in up to three (26). This is
// serial union-find, the `gold` of Oliveira and Lotufo, "A study on connected components labeling
// algorithms using GPUs" (2010): the smaller root always wins, so that a component's root is its
// first pixel in raster order.
#include "label/job.h"

#include "label/maths/tables.h"

typedef struct scratch {
    int32_t* parent; // by pixel; -1 for the background
    int32_t* number; // by root: first its area, then its label
    xa_shape_sums* shapes;
    xa_depth_sums* depths;
    xa_intensity_sums* intensities;
} scratch;

static scratch lay_out(xa_arena* arena, const xa_label_job* job)
{
    scratch s;
    s.parent = XA_TAKE(arena, int32_t, xa_pixel_count(&job->image));
    s.number = XA_TAKE(arena, int32_t, xa_pixel_count(&job->image));
    s.shapes = XA_TAKE(arena, xa_shape_sums, job->tables.rows);
    s.depths = XA_TAKE(arena, xa_depth_sums, job->tables.rows);
    s.intensities = XA_TAKE(arena, xa_intensity_sums, job->values.data ? job->tables.rows : 0);
    return s;
}

static uint32_t pixel_at(const xa_image* image, xa_voxel at)
{
    return (uint32_t)xa_integer_at(image, at) & UINT32_MAX >> (32 - 8 * xa_type_size(image->type));
}

static int32_t find(int32_t* parent, int32_t pixel)
{
    while (parent[pixel] != pixel)
        pixel = parent[pixel] = parent[parent[pixel]];
    return pixel;
}

static void join_earlier_neighbours(const xa_label_job* job, int32_t* parent, xa_voxel at)
{
    // Of the 3×3×3 pixels round `at`, 13 come before it: 9 in the slice before, and 4 in its own.
    const xa_image* image = &job->image;
    for (int i = at.z ? 0 : 9; i < 13; i++) {
        const int32_t dx = i % 3 - 1, dy = i / 3 % 3 - 1, dz = i / 9 - 1;
        const xa_voxel near = {at.x + dx, at.y + dy, at.z + dz, at.item};
        if (dx * dx + dy * dy + dz * dz > (job->corners    ? 3
                                           : job->diagonal ? 2
                                                           : 1) ||
            near.x < 0 || near.x >= image->width || near.y < 0 || near.y >= image->height ||
            parent[xa_index_of(image, near)] < 0)
            continue;
        if (job->by_value && pixel_at(image, near) != pixel_at(image, at))
            continue;
        const int32_t a = find(parent, xa_index_of(image, at)),
                      b = find(parent, xa_index_of(image, near));
        parent[xa_max(a, b)] = xa_min(a, b);
    }
}

static void find_components(const xa_label_job* job, scratch s, int32_t item)
{
    xa_voxel at = {.item = item};
    for (int32_t pixel = 0; at.z < xa_slices(&job->image);
         pixel++, at = xa_next_voxel(&job->image, at)) {
        const uint32_t bits = pixel_at(&job->image, at) & xa_telling_bits(job);
        const bool background = job->has_background && bits == job->background;
        s.parent[pixel] = background ? -1 : pixel;
        if (!background)
            join_earlier_neighbours(job, s.parent, at);
    }
}

static int32_t number_components(const xa_label_job* job, scratch s)
{
    const int32_t pixels = (int32_t)xa_pixel_count(&job->image);
    memset(s.number, 0, sizeof *s.number * (size_t)pixels);
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        if (s.parent[pixel] >= 0)
            s.number[find(s.parent, pixel)]++;
    int32_t count = 0;
    for (int32_t root = 0; root < pixels; root++) {
        if (s.parent[root] != root)
            continue;
        const bool kept = s.number[root] >= job->min_area && s.number[root] <= job->max_area;
        count += kept;
        s.number[root] = !kept              ? 0
                         : job->consecutive ? count
                                            : root + (int32_t)job->first_pixel_base;
    }
    return count;
}

static void write_labels(const xa_label_job* job, scratch s, int32_t item, int32_t rows)
{
    xa_voxel at = {.item = item};
    for (int32_t pixel = 0; at.z < xa_slices(&job->image);
         pixel++, at = xa_next_voxel(&job->image, at)) {
        const int32_t label = s.parent[pixel] < 0 ? 0 : s.number[find(s.parent, pixel)];
        if (job->labels.type == XA_U16)
            XA_PIXEL(uint16_t, job->labels, at) = (uint16_t)label;
        else
            XA_PIXEL(int32_t, job->labels, at) = label;
        if (label >= rows)
            continue;
        const uint64_t x = (uint64_t)at.x, y = (uint64_t)at.y;
        const xa_shape_sums shape = {at.x, at.y, at.x, at.y, 1, x, y, x * x, x * y, y * y};
        const xa_depth_sums depth = xa_depth_in_slice(&shape, at.z);
        xa_merge_shapes(&s.shapes[label], &shape);
        xa_merge_depths(&s.depths[label], &depth);
        if (job->values.data)
            xa_add_intensity(&s.intensities[label], &job->values, at);
    }
}

static void label_item(const xa_label_job* job, scratch s, int32_t item)
{
    find_components(job, s, item);
    const int32_t count = number_components(job, s);
    *XA_ROW(xa_count, job->count, item) = xa_label_count(count, job->labels.type);

    const int32_t rows = xa_rows_to_describe(&job->tables, count);
    for (int32_t label = 0; label < rows; label++) {
        s.shapes[label] = xa_no_shape();
        s.depths[label] = xa_no_depth();
        if (job->values.data)
            s.intensities[label] = xa_no_intensity();
    }
    write_labels(job, s, item, rows);
    for (int32_t label = 0; label < rows; label++) {
        xa_describe_shape(&job->tables, item, label, &s.shapes[label], &s.depths[label]);
        if (job->values.data)
            xa_describe_intensity(&job->tables, item, label, &s.intensities[label],
                                  s.shapes[label].area, job->values.type);
    }
}

xa_status xa_reference_label(xa_engine* engine, const xa_label_job* job)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const scratch s = lay_out(&arena, job);
    for (int32_t item = 0; item < xa_items(&job->image); item++)
        label_item(job, s, item);
    return XA_OK;
}
