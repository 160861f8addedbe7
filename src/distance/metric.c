// Turns a metric, a pixel spacing and a maximum distance into integers.
#include "distance/maths/plan.h"

// The relative error allowed in the squared ratio of the spacings. It is a quarter of a float's
// precision (2^-24) in the squared distance, and so an eighth in the distance.
static const double ratio_tolerance = 0x1p-26;
static const double max_cost = 0x1p62;

typedef struct fraction {
    uint32_t top, bottom;
} fraction;

// `ratio` as a fraction: the first convergent of its continued fraction that is within tolerance.
// Simple ratios stay exact, and for 1 <= ratio <= 2^24 both parts stay below 2^28.
static fraction approximate(double ratio)
{
    fraction previous = {0, 1}, current = {1, 0};
    for (double rest = ratio;; rest = 1 / (rest - floor(rest))) {
        const uint32_t term = (uint32_t)rest;
        const fraction next = {term * current.top + previous.top,
                               term * current.bottom + previous.bottom};
        if (fabs(next.top - ratio * next.bottom) <= ratio_tolerance * next.top)
            return next;
        previous = current;
        current = next;
    }
}

static xa_measure euclidean(double spacing_x, double spacing_y)
{
    const double smaller = fmin(spacing_x, spacing_y), ratio = fmax(spacing_x, spacing_y) / smaller;
    const fraction weights = approximate(ratio * ratio);
    return (xa_measure){.weight_x = spacing_x > spacing_y ? weights.top : weights.bottom,
                        .weight_y = spacing_x > spacing_y ? weights.bottom : weights.top,
                        .unit = smaller / sqrt(weights.bottom)};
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

xa_status xa_make_measure(xa_error* error, const xa_distance_options* options, int32_t width,
                          int32_t height, xa_measure* measure)
{
    const uint32_t dx = (uint32_t)width + XA_OVERHANG, dy = (uint32_t)height + XA_OVERHANG;
    if (options->metric == XA_METRIC_EUCLIDEAN)
        *measure = euclidean(options->spacing_x, options->spacing_y);
    else
        *measure = (xa_measure){.linear = 1, .unit = 1};
    if (options->metric == XA_METRIC_CHESSBOARD)
        measure->shift = xa_highest_bit(xa_umin(dx, dy)) + 1;

    if ((double)measure->weight_x * dx * dx + (double)measure->weight_y * dy * dy > max_cost)
        return XA_FAIL(error, XA_ERROR_LIMIT,
                       "image is %dx%d, too large for exact distances at a spacing of %g by %g; "
                       "use a spacing with a simpler ratio",
                       width, height, options->spacing_x, options->spacing_y);
    const uint64_t highest = xa_cost(measure, dx, dy);
    measure->is_wide = highest >= UINT32_MAX;
    measure->limit = isinf(options->max_distance)
                         ? highest
                         : highest_cost_within(measure, highest, options->max_distance);
    return XA_OK;
}
