// Turns a metric, a pixel spacing and a maximum distance into integers.
#include "distance/maths/plan.h"

// The relative error allowed in the squared ratio of the spacings. It is a quarter of a float's
// precision (2^-24) in the squared distance, and so an eighth in the distance.
static const double ratio_tolerance = 0x1p-26;
static const double max_cost = 0x1p62;

typedef struct fraction {
    uint64_t top, bottom;
} fraction;

// `ratio` as a fraction: the first convergent of its continued fraction that is within tolerance.
// Simple ratios stay exact, and for 1 <= ratio <= 2^24 both parts stay below 2^28.
static fraction approximate(double ratio)
{
    fraction previous = {0, 1}, current = {1, 0};
    for (double rest = ratio;; rest = 1 / (rest - floor(rest))) {
        const uint64_t term = (uint64_t)rest;
        const fraction next = {term * current.top + previous.top,
                               term * current.bottom + previous.bottom};
        const double top = (double)next.top;
        if (fabs(top - ratio * (double)next.bottom) <= ratio_tolerance * top)
            return next;
        previous = current;
        current = next;
    }
}

// Integers for which first a² + second b², times unit², is (a·one)² + (b·other)².
typedef struct weights {
    uint64_t first, second;
    double unit;
} weights;

static weights weigh(double one, double other)
{
    const double smaller = fmin(one, other), ratio = fmax(one, other) / smaller;
    const fraction square = approximate(ratio * ratio);
    return (weights){one > other ? square.top : square.bottom,
                     one > other ? square.bottom : square.top,
                     smaller / sqrt((double)square.bottom)};
}

// The slices are weighed as images, and then their unit against the spacing between them. In a
// volume, an axis along which no site can lie takes its neighbour's spacing. So a volume that is
// one voxel thick gets the very weights of the image that it is.
static xa_measure euclidean(const xa_distance_options* options, const xa_image* image)
{
    const bool across_slices = xa_has_depth(image, options->border);
    const bool may_drop_axis = across_slices && !options->border;
    const double x = may_drop_axis && image->width == 1 ? options->spacing_y : options->spacing_x;
    const weights plane = weigh(x, may_drop_axis && image->height == 1 ? x : options->spacing_y);
    const weights stack =
        across_slices ? weigh(plane.unit, options->spacing_z) : (weights){1, 0, plane.unit};
    return (xa_measure){.weight_x = (uint32_t)plane.first,
                        .weight_y = (uint32_t)plane.second,
                        .weight_plane = stack.first,
                        .weight_z = stack.second,
                        .unit = stack.unit};
}

// The highest cost up to `high` whose distance, as it would be stored, is at most `distance`.
static uint64_t highest_cost_within(const xa_measure* measure, uint64_t high, double distance)
{
    uint64_t low = 0;
    while (low < high) {
        const uint64_t middle = high - (high - low) / 2;
        if (xa_float_distance(measure, middle) <= (float)distance)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

xa_status xa_make_measure(xa_error* error, const xa_distance_options* options,
                          const xa_image* image, xa_measure* measure)
{
    const uint32_t dx = (uint32_t)image->width + XA_OVERHANG;
    const uint32_t dy = (uint32_t)image->height + XA_OVERHANG;
    const uint32_t dz =
        xa_has_depth(image, options->border) ? (uint32_t)image->depth + XA_OVERHANG : 0;
    if (options->metric == XA_METRIC_EUCLIDEAN)
        *measure = euclidean(options, image);
    else
        *measure = (xa_measure){.linear = 1, .weight_plane = 1, .unit = 1};
    if (options->metric == XA_METRIC_CHESSBOARD)
        measure->shift = xa_highest_bit(dx + dy + dz - xa_umax(xa_umax(dx, dy), dz)) + 1;

    const double in_plane =
        (double)measure->weight_x * dx * dx + (double)measure->weight_y * dy * dy;
    if ((double)measure->weight_plane * in_plane + (double)measure->weight_z * dz * dz > max_cost)
        return XA_FAIL(error, XA_ERROR_LIMIT,
                       "image is too large for exact distances at a spacing of %g by %g by %g; use "
                       "spacings with simpler ratios",
                       options->spacing_x, options->spacing_y, options->spacing_z);
    measure->unit_is_binary = frexp(measure->unit, &(int){0}) == 0.5;
    measure->highest_in_slice = xa_cost(measure, dx, dy);
    measure->is_wide = measure->highest_in_slice >= UINT32_MAX;
    measure->highest = xa_cost_with_depth(measure, measure->highest_in_slice, dz);
    measure->limit = isinf(options->max_distance)
                         ? measure->highest
                         : highest_cost_within(measure, measure->highest, options->max_distance);
    return XA_OK;
}
