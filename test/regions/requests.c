#include "regions/requests.h"

#include "minmax/oracle.h"
#include "regions/columns.h"
#include "regions/maths/ids.h"
#include "support/scenes.h"

#include <math.h>

static xa_image random_ids(fixture* f, xa_image size, xa_type type)
{
    if (!one_in(f, 6))
        return random_solids(f, size, type);
    // Nearly every pixel has an id of its own, and their low bits may all be the same.
    const xa_image ids = new_stack(f, size, type, 1);
    const int bits = 8 * xa_id_size(type), shift = random_between(f, 0, 1) * bits / 2;
    const int64_t most =
        is_emulated(f) ? 3000 : INT64_MAX; // a warp's turn for each takes long there
    for (int64_t i = 0; i < xa_pixels_in_all(&size) && i < most; i++)
        xa_set_id_in_row(ids.data, i, bits / 8, random_bits(f) >> (65 - bits) >> shift << shift);
    return ids;
}

// Plateaus, a rough landscape, or any bits but a NaN's.
static xa_image random_heights(fixture* f, xa_image size)
{
    const xa_type type = one_in(f, 3) ? XA_F32 : (xa_type)random_between(f, XA_U8, XA_I32);
    const int kind = random_between(f, 0, 2);
    if (kind == 0)
        return random_solids(f, size, type);
    const xa_image heights =
        as_stack(random_values(f, size.width, rows_in_all(&size), type, 1), size);
    const double roughness = random_between(f, 1, 20);
    for (int64_t i = 0; i < xa_pixels_in_all(&size); i++) {
        const xa_voxel at = xa_voxel_at(&size, (uint32_t)i);
        const double height = 30 * sin(at.x / 7.0 + at.z) * cos(at.y / 5.0) +
                              roughness * random_between(f, 0, 999) / 1000;
        if (type == XA_F32 && (kind == 1 || isnan(AT(float, heights, i, 0))))
            AT(float, heights, i, 0) = (float)height;
        else if (kind == 1)
            xa_set_id_in_row(heights.data, i, xa_id_size(type), (uint64_t)(int64_t)height);
    }
    return heights;
}

static xa_image random_markers(fixture* f, xa_image size)
{
    const xa_image markers = random_ids(f, size, random_between(f, XA_U8, XA_I64));
    const int32_t spacing = 1 << random_between(f, 0, 10);
    for (int64_t i = 0; i < xa_pixels_in_all(&size); i++)
        if (!one_in(f, spacing))
            xa_set_id_in_row(markers.data, i, xa_id_size(markers.type), 0);
    return markers;
}

static xa_regions_options random_options(fixture* f, xa_image size)
{
    static const int32_t neighbours[][4] = {{0, 0, 4, 8}, {0, 6, 18, 26}};
    static const double prominences[] = {0, 0.5, 1, 2.5, 9, 300, 5e9, 1e38};
    xa_regions_options options = xa_regions_defaults();
    options.connectivity = neighbours[size.depth > 0][random_between(f, 0, 3)];
    options.prominence = prominences[random_between(f, 0, one_in(f, 3) ? 7 : 3)];
    options.n = random_between(f, 0, 4);
    options.min_area = random_between(f, 0, 1 << random_between(f, 0, 8));
    options.max_area = one_in(f, 2) ? INT32_MAX : random_between(f, 0, 30);
    options.distance = one_in(f, 8) ? INFINITY : random_between(f, 0, 20) / 2.0;
    if (one_in(f, 3)) {
        options.spacing_x = random_between(f, 1, 8) / 4.0;
        options.spacing_y = one_in(f, 2) ? options.spacing_x : random_between(f, 1, 8) / 4.0;
        options.spacing_z = size.depth ? random_between(f, 1, 8) / 2.0 : 1;
    }
    return options;
}

static xa_image new_ids(fixture* f, const xa_image* labels)
{
    const int32_t most = (int32_t)xa_pixel_count(labels) / (one_in(f, 2) ? 1 : 50) + 3;
    return new_stack(f, stack_size(1, xa_min(random_between(f, 1, most), 3000), 0, labels->count),
                     labels->type, 1);
}

static void draw_measure(fixture* f, request* r, xa_image size)
{
    if (!one_in(f, 3)) {
        const xa_type type = one_in(f, 3) ? XA_F32 : (xa_type)random_between(f, XA_U8, XA_I32);
        const int32_t channels = one_in(f, 2) ? 1 : random_between(f, 2, 6);
        r->values =
            as_stack(random_values(f, size.width, rows_in_all(&size), type, channels), size);
    }
    const bool has_squares = r->options.on_regions.spacing_x == r->options.on_regions.spacing_y;
    const int32_t rarity = random_between(f, 1, 8);
    int32_t width = 0;
    for (int column = XA_COLUMN_KINDS - 1; column >= 0; column--)
        if (one_in(f, rarity) && !xa_column_lack(column, size.depth, r->values.data) &&
            (has_squares || column != XA_COLUMN_PERIMETER)) {
            r->columns[r->column_count++] = (xa_column)column;
            width += xa_column_width(column, r->values.channels);
        }
    xa_regions_measures* out = &r->outputs.table;
    out->count = new_record(f, sizeof(xa_count) * xa_items(&size));
    out->ids = new_ids(f, &r->image);
    if (width)
        out->table = new_stack(f, stack_size(width, out->ids.height, 0, size.count), XA_F64, 1);
}

// Returns the type of the result.
static xa_type draw_lists(fixture* f, request* r)
{
    const xa_type type = random_between(f, XA_U8, XA_F64);
    const int32_t rows = random_between(f, 0, 40);
    if (!rows)
        return type;
    r->old_ids = new_image(f, 1, rows, one_in(f, 2) ? XA_U64 : r->image.type, 1);
    r->new_ids = random_values(f, 1, rows, type, 1);
    for (int32_t row = 0; row < rows; row++) {
        const uint32_t pixel = (uint32_t)(random_bits(f) % (uint64_t)xa_pixels_in_all(&r->image));
        xa_set_id(&r->old_ids, xa_list_place(0, row),
                  xa_id_at(&r->image, xa_voxel_at(&r->image, pixel)));
    }
    return type;
}

void draw_on_regions(fixture* f, request* r, xa_image size)
{
    const function which = r->function;
    const xa_type narrow = random_between(f, XA_U8, XA_I32);
    r->options.on_regions = random_options(f, size);
    if (which == WATERSHED || which == PEAKS) {
        r->image = random_heights(f, size);
        if (!one_in(f, 3))
            r->mask = random_solids(f, size, narrow);
    } else {
        r->image = random_ids(f, size,
                              which == SPLIT ? narrow : (xa_type)random_between(f, XA_U8, XA_I64));
    }
    if (which == MEASURE_REGIONS) {
        draw_measure(f, r, size);
        return;
    }
    if (which == WATERSHED)
        r->markers = random_markers(f, size);
    const bool numbers = which == RENUMBER || which == PEAKS || which == SPLIT;
    const xa_type type = numbers              ? XA_I32
                         : which == RELABEL   ? draw_lists(f, r)
                         : which == WATERSHED ? r->markers.type
                                              : r->image.type;
    xa_regions_outputs* out = &r->outputs.regions;
    out->result = new_stack(f, size, type, 1);
    out->count = new_record(f, sizeof(xa_count) * xa_items(&size));
    if (which == RENUMBER && !one_in(f, 3))
        out->ids = new_ids(f, &r->image);
}
