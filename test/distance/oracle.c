#include "distance/oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

distance_maps new_distance_maps(fixture* f, const xa_image* image, xa_type type)
{
    return (distance_maps){new_image(f, image->width, image->height, type, 1),
                           new_image(f, image->width, image->height, XA_I32, 1)};
}

static double length(const xa_distance_options* options, double dx, double dy)
{
    dx = fabs(dx) * options->spacing_x;
    dy = fabs(dy) * options->spacing_y;
    return options->metric == XA_METRIC_EUCLIDEAN ? sqrt(dx * dx + dy * dy)
           : options->metric == XA_METRIC_L1      ? dx + dy
                                                  : fmax(dx, dy);
}

// Lowers `best` wherever the site is nearer. Sites must come in raster order.
static void try_site(const xa_image* mask, const xa_distance_options* options, int32_t u, int32_t v,
                     const distance_maps* best)
{
    for (int32_t y = 0; y < mask->height; y++)
        for (int32_t x = 0; x < mask->width; x++) {
            if (options->is_signed && AT(uint8_t, *mask, x, y) == AT(uint8_t, *mask, u, v))
                continue;
            const double tried = length(options, x - u, y - v);
            double* distance = &AT(double, best->distance, x, y);
            int32_t* site = &AT(int32_t, best->nearest, x, y);
            const bool wins_tie = tried == *distance && options->metric == XA_METRIC_CHESSBOARD &&
                                  abs(x - u) + abs(y - v) <
                                      abs(x - *site % mask->width) + abs(y - *site / mask->width);
            if ((tried < *distance || wins_tie) && (float)tried <= (float)options->max_distance) {
                *distance = tried;
                *site = v * mask->width + u;
            }
        }
}

distance_maps distance_by_definition(fixture* f, const xa_image* mask,
                                     const xa_distance_options* options)
{
    const int32_t pixels = mask->width * mask->height;
    const uint8_t* is_site = mask->data;
    const distance_maps best = new_distance_maps(f, mask, XA_F64);
    double* exact = best.distance.data;
    memset(best.nearest.data, -1, pixels * sizeof(int32_t));
    for (int32_t i = 0; i < pixels; i++)
        exact[i] = INFINITY;
    for (int32_t i = 0; i < pixels; i++)
        if (is_site[i] || options->is_signed)
            try_site(mask, options, i % mask->width, i / mask->width, &best);

    const xa_image rounded = new_image(f, mask->width, mask->height, XA_F32, 1);
    for (int32_t i = 0; i < pixels; i++)
        ((float*)rounded.data)[i] =
            (float)(options->is_signed && is_site[i] ? -exact[i] : exact[i]);
    return (distance_maps){rounded, best.nearest};
}
