#include "distance/oracle.h"

#include "label/oracle.h"
#include "minmax/oracle.h"

#include <math.h>
#include <stdlib.h>

distance_maps new_distance_maps(fixture* f, const xa_image* image, xa_type type)
{
    return (distance_maps){new_stack(f, *image, type, 1), new_stack(f, *image, XA_I32, 1)};
}

typedef struct pixel {
    int32_t x, y, z, index;
    int64_t value;
} pixel;

// A way from a pixel to a site.
typedef struct way {
    double length; // squared, if Euclidean
    int32_t steps; // which break the ties of the chessboard metric
    int32_t index; // -1 for the outside, or for no site
    int32_t dx, dy, dz;
} way;

static const way no_way = {.length = INFINITY, .index = -1};

static way way_of(const xa_distance_options* options, int32_t dx, int32_t dy, int32_t dz,
                  int32_t index)
{
    const double x = abs(dx) * options->spacing_x, y = abs(dy) * options->spacing_y;
    const double z = abs(dz) * options->spacing_z;
    const bool is_chessboard = options->metric == XA_METRIC_CHESSBOARD;
    const double length = is_chessboard                     ? fmax(fmax(x, y), z)
                          : options->metric == XA_METRIC_L1 ? x + y + z
                                                            : x * x + y * y + z * z;
    return (way){length, is_chessboard ? abs(dx) + abs(dy) + abs(dz) : 0, index, dx, dy, dz};
}

// `first` wins a tie.
static way shorter(way first, way second)
{
    const bool is_tied = second.length == first.length;
    return (is_tied ? second.steps < first.steps : second.length < first.length) ? second : first;
}

static bool is_site(const xa_distance_options* options, int64_t value)
{
    return options->to == XA_SITES_NONZERO ? value != 0 : value == 0;
}

// Whether the distance of a pixel whose value is `own` can be to one of `value`.
static bool is_sought(const xa_distance_options* options, int64_t own, int64_t value)
{
    if (options->is_signed)
        return is_site(options, value) != is_site(options, own);
    return is_site(options, value) || (options->to == XA_SITES_OTHER && own && value != own);
}

// The candidates are in raster order. Each slice puts forward its own nearest, which matters only
// for the ties of the chessboard metric.
static way nearest_site(const xa_distance_options* options, pixel from, const pixel* candidates,
                        int32_t count)
{
    way best = no_way, in_slice = no_way;
    for (const pixel* to = candidates; to < candidates + count; to++) {
        if (is_sought(options, from.value, to->value))
            in_slice =
                shorter(in_slice, way_of(options, to->x - from.x, to->y - from.y, 0, to->index));
        const bool ends_slice = to + 1 == candidates + count || to[1].z != to->z;
        if (!ends_slice || in_slice.index < 0)
            continue;
        best = shorter(best,
                       way_of(options, in_slice.dx, in_slice.dy, to->z - from.z, in_slice.index));
        in_slice = no_way;
    }
    return best;
}

static way or_outside(const xa_distance_options* options, const xa_image* image, pixel from,
                      way best)
{
    best = shorter(best, way_of(options, xa_min(from.x + 1, image->width - from.x), 0, 0, -1));
    best = shorter(best, way_of(options, 0, xa_min(from.y + 1, image->height - from.y), 0, -1));
    if (!image->depth)
        return best;
    return shorter(best, way_of(options, 0, 0, xa_min(from.z + 1, image->depth - from.z), -1));
}

static pixel pixel_at(const xa_image* image, int32_t index)
{
    const int32_t row = index / image->width;
    return (pixel){index % image->width, row % image->height, row / image->height, index,
                   (int64_t)value_at(image, index)};
}

// Each site's rank or component, by its index.
static const int32_t* name_sites(fixture* f, const xa_image* image,
                                 const xa_distance_options* options)
{
    const xa_image ranks = new_stack(f, *image, XA_I32, 1);
    for (int32_t i = 0, rank = 0; i < xa_pixel_count(image); i++)
        if (is_site(options, pixel_at(image, i).value))
            AT(int32_t, ranks, i, 0) = ++rank;
    const xa_label_options all_neighbours = xa_label_defaults();
    return options->naming == XA_SITE_RANK ? ranks.data
                                           : flood_fill(f, &ranks, 0, &all_neighbours).labels;
}

static float distance_of(const xa_distance_options* options, way to)
{
    return (float)(options->metric == XA_METRIC_EUCLIDEAN ? sqrt(to.length) : to.length);
}

static void store(const xa_image* distances, const xa_distance_options* options, int32_t index,
                  way to, int sign)
{
    const xa_type type = distances->type;
    const int64_t most = (int64_t)highest_bits(type);
    if (type == XA_F32)
        AT(float, *distances, index, 0) = (float)sign * distance_of(options, to);
    else
        set_bits(distances, index, sign * (to.length < (double)most ? (int64_t)to.length : most));
}

static void transform_item(fixture* f, const xa_image* image, const xa_distance_options* options,
                           distance_maps out)
{
    const int32_t pixels = (int32_t)xa_pixel_count(image);
    const int32_t* names = options->naming == XA_SITE_INDEX ? NULL : name_sites(f, image, options);
    pixel* candidates = malloc(sizeof *candidates * pixels); // mostly untouched, if sites are few
    int32_t count = 0;
    for (int32_t i = 0; i < pixels; i++) {
        candidates[count] = pixel_at(image, i);
        count += options->is_signed || options->to == XA_SITES_OTHER ||
                 is_site(options, candidates[count].value);
    }
    for (int32_t i = 0; i < pixels; i++) {
        const pixel from = pixel_at(image, i);
        const bool is_inside = options->is_signed && is_site(options, from.value);
        way best = nearest_site(options, from, candidates, count);
        if (options->border && !is_inside)
            best = or_outside(options, image, from, best);
        if (distance_of(options, best) > (float)options->max_distance)
            best = no_way;
        store(&out.distance, options, i, best, is_inside ? -1 : 1);
        AT(int32_t, out.nearest, i, 0) = !names           ? best.index
                                         : best.index < 0 ? 0
                                                          : names[best.index];
    }
    free(candidates);
}

distance_maps typed_distance_by_definition(fixture* f, const xa_image* image,
                                           const xa_distance_options* options, xa_type type)
{
    const distance_maps all = new_distance_maps(f, image, type);
    for (int32_t i = 0; i < xa_items(image); i++) {
        const xa_image item = xa_items_of(image, i, 1);
        transform_item(
            f, &item, options,
            (distance_maps){xa_items_of(&all.distance, i, 1), xa_items_of(&all.nearest, i, 1)});
    }
    return all;
}

distance_maps distance_by_definition(fixture* f, const xa_image* image,
                                     const xa_distance_options* options)
{
    return typed_distance_by_definition(f, image, options, XA_F32);
}
