// Connected components: the definition.
//
// Two foreground pixels join if they are neighbours (across an edge or, 8-connected, a corner) and,
// by value, equal. This is serial union-find, the `gold` of Oliveira and Lotufo, "A study on
// connected components labeling algorithms using GPUs" (2010): the smaller root always wins, so
// that a component's root is its first pixel in raster order.
#include "label/job.h"

#include "label/maths/intensity.h"

typedef struct scratch {
    int32_t* parent; // by pixel; -1 for the background
    int32_t* number; // by root: first its area, then its label
    xa_shape_sums* shapes;
    xa_intensity_sums* intensities;
} scratch;

static scratch lay_out(xa_arena* arena, const xa_label_job* job)
{
    scratch s;
    s.parent = XA_TAKE(arena, int32_t, xa_pixel_count(&job->image));
    s.number = XA_TAKE(arena, int32_t, xa_pixel_count(&job->image));
    s.shapes = XA_TAKE(arena, xa_shape_sums, job->tables.rows);
    s.intensities = XA_TAKE(arena, xa_intensity_sums, job->values.data ? job->tables.rows : 0);
    return s;
}

static uint32_t pixel_at(const xa_image* image, int32_t x, int32_t y)
{
    return (uint32_t)xa_integer_at(image, x, y) &
           UINT32_MAX >> (32 - 8 * xa_type_size(image->type));
}

static int32_t find(int32_t* parent, int32_t pixel)
{
    while (parent[pixel] != pixel)
        pixel = parent[pixel] = parent[parent[pixel]];
    return pixel;
}

static void join_earlier_neighbours(const xa_label_job* job, int32_t* parent, int32_t x, int32_t y)
{
    static const int8_t steps[4][2] = {{-1, 0}, {0, -1}, {-1, -1}, {1, -1}};
    const xa_image* image = &job->image;
    for (int i = 0; i < (job->diagonal ? 4 : 2); i++) {
        const int32_t nx = x + steps[i][0], ny = y + steps[i][1];
        if (nx < 0 || nx >= image->width || ny < 0 || parent[ny * image->width + nx] < 0)
            continue;
        if (job->by_value && pixel_at(image, nx, ny) != pixel_at(image, x, y))
            continue;
        const int32_t a = find(parent, y * image->width + x),
                      b = find(parent, ny * image->width + nx);
        parent[xa_max(a, b)] = xa_min(a, b);
    }
}

static void find_components(const xa_label_job* job, scratch s)
{
    for (int32_t y = 0, pixel = 0; y < job->image.height; y++)
        for (int32_t x = 0; x < job->image.width; x++, pixel++) {
            const bool background =
                job->has_background && pixel_at(&job->image, x, y) == job->background;
            s.parent[pixel] = background ? -1 : pixel;
            if (!background)
                join_earlier_neighbours(job, s.parent, x, y);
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

static void write_labels(const xa_label_job* job, scratch s, int32_t rows)
{
    for (int32_t y = 0, pixel = 0; y < job->image.height; y++)
        for (int32_t x = 0; x < job->image.width; x++, pixel++) {
            const int32_t label = s.parent[pixel] < 0 ? 0 : s.number[find(s.parent, pixel)];
            if (job->labels.type == XA_U16)
                XA_ROW(uint16_t, job->labels, y)[x] = (uint16_t)label;
            else
                XA_ROW(int32_t, job->labels, y)[x] = label;
            if (label >= rows)
                continue;
            const uint64_t u = (uint64_t)x, v = (uint64_t)y;
            xa_merge_shapes(&s.shapes[label],
                            &(xa_shape_sums){x, y, x, y, 1, u, v, u * u, u * v, v * v});
            if (job->values.data)
                xa_add_intensity(&s.intensities[label], &job->values, x, y);
        }
}

xa_status xa_reference_label(xa_engine* engine, const xa_label_job* job)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const scratch s = lay_out(&arena, job);

    find_components(job, s);
    const int32_t count = number_components(job, s);
    *(xa_count*)job->count.data = xa_label_count(count, job->labels.type);

    const int32_t rows = xa_rows_to_describe(&job->tables, count);
    for (int32_t label = 0; label < rows; label++) {
        s.shapes[label] = xa_no_shape();
        if (job->values.data)
            s.intensities[label] = xa_no_intensity();
    }
    write_labels(job, s, rows);
    for (int32_t label = 0; label < rows; label++) {
        xa_describe_shape(&job->tables, label, &s.shapes[label]);
        if (job->values.data)
            xa_describe_intensity(&job->tables, label, &s.intensities[label], s.shapes[label].area,
                                  job->values.type);
    }
    return XA_OK;
}
