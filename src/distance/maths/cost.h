// The distance transform's definition.
//
// A site at the offset (dx, dy) from a pixel has an integer cost:
//     Euclidean    weight_x dx² + weight_y dy²     (the weights are 1 for square pixels)
//     L1           |dx| + |dy|
//     chessboard   max(|dx|, |dy|) << shift | min(|dx|, |dy|)
// The nearest site is the one of least cost, and among those the first in raster order. Costs are
// below 2^62, and only the last step, from a cost to a float, rounds.
//
// Each cost grows strictly with |dx| and with |dy|. So of all the sites in one column, only the
// vertically nearest can win, and likewise in one row.
#ifndef XA_DISTANCE_MATHS_COST_H
#define XA_DISTANCE_MATHS_COST_H

#include "distance/job.h"
#include "platform/portable.h"

#include <math.h>

// The coordinate of a missing site. With unsigned wrap-around, both at - XA_NO_SITE and
// XA_NO_SITE - at exceed any real distance, so a missing site loses without a special case.
#define XA_NO_SITE UINT32_C(0x80000000)

// A float holds every integer below this exactly.
#define XA_EXACT_IN_FLOAT (UINT32_C(1) << 24)

typedef struct xa_match {
    uint64_t cost;
    int32_t index; // the site's y * width + x
} xa_match;

XA_INLINE xa_match xa_no_match(void)
{
    const xa_match none = {UINT64_MAX, -1};
    return none;
}

XA_INLINE xa_match xa_better_match(xa_match best, uint64_t cost, int32_t index)
{
    const xa_match other = {cost, index};
    return cost < best.cost || (cost == best.cost && index < best.index) ? other : best;
}

// |a - b|.
XA_INLINE uint32_t xa_apart(uint32_t a, uint32_t b)
{
    const int32_t difference = (int32_t)(a - b);
    return difference < 0 ? b - a : a - b;
}

// Of the coordinates of the sites on the two sides of `at`, the nearer; `before` on a tie. Either
// may be XA_NO_SITE.
XA_INLINE uint32_t xa_nearer(uint32_t before, uint32_t after, uint32_t at)
{
    return at - before <= after - at ? before : after;
}

XA_INLINE uint64_t xa_cost_x(const xa_measure* measure, uint32_t dx)
{
    return dx * ((uint64_t)measure->weight_x * dx + measure->linear);
}

XA_INLINE uint64_t xa_cost_y(const xa_measure* measure, uint32_t dy)
{
    return dy * ((uint64_t)measure->weight_y * dy + measure->linear);
}

XA_INLINE uint64_t xa_chessboard_cost(const xa_measure* measure, uint32_t dx, uint32_t dy)
{
    return (uint64_t)xa_umax(dx, dy) << measure->shift | xa_umin(dx, dy);
}

XA_INLINE uint64_t xa_cost(const xa_measure* measure, uint32_t dx, uint32_t dy)
{
    return measure->shift ? xa_chessboard_cost(measure, dx, dy)
                          : xa_cost_x(measure, dx) + xa_cost_y(measure, dy);
}

XA_INLINE float xa_float_distance(const xa_measure* measure, uint64_t cost)
{
    if (measure->linear)
        return (float)(int64_t)(cost >> measure->shift);
    return (float)(sqrt((double)(int64_t)cost) * measure->unit);
}

// Whether costs up to `bound` can bypass xa_store_distance, and be stored as the float sqrtf(cost)
// if Euclidean, or else cost >> shift. For costs that a float holds exactly, sqrtf gives the same
// bits as a root in double precision that is rounded to a float.
XA_INLINE bool xa_is_plain(const xa_distance_job* job, uint64_t bound)
{
    return job->distance.type == XA_F32 && job->step == XA_STEP_MEASURE && job->measure.unit == 1 &&
           bound >> job->measure.shift < XA_EXACT_IN_FLOAT && bound < job->measure.limit;
}

XA_INLINE void xa_store_distance(const xa_distance_job* job, int32_t x, int32_t y, uint64_t cost)
{
    const bool inside = job->step == XA_STEP_MEASURE_INSIDE, found = cost <= job->measure.limit;
    if (inside && cost == 0)
        return;
    if (job->distance.type == XA_F32) {
        const float distance = found ? xa_float_distance(&job->measure, cost) : INFINITY;
        XA_ROW(float, job->distance, y)[x] = inside ? -distance : distance;
        return;
    }
    const int64_t whole = found ? (int64_t)(cost >> job->measure.shift) : INT64_MAX;
    const int32_t narrow = found ? (int32_t)whole : INT32_MAX;
    if (job->distance.type == XA_I64)
        XA_ROW(int64_t, job->distance, y)[x] = inside ? -whole : whole;
    else if (job->distance.type == XA_I32)
        XA_ROW(int32_t, job->distance, y)[x] = inside ? -narrow : narrow;
    else
        XA_ROW(uint8_t, job->distance, y)[x] = (uint8_t)(whole < UINT8_MAX ? whole : UINT8_MAX);
}

// Stores the nearest site of (x, y), given its index, or -1 for none. If sites are named by rank or
// component, `nearest` already holds each site's name at the site's own pixel, and it is copied
// from there. Those pixels are never written, so threads do not race.
XA_INLINE void xa_store_nearest(const xa_distance_job* job, int32_t x, int32_t y, int32_t index)
{
    const int32_t width = job->image.width;
    int32_t* nearest = XA_ROW(int32_t, job->nearest, y) + x;
    const bool is_site = index == y * width + x;
    if (job->naming == XA_SITE_INDEX && !(is_site && job->step == XA_STEP_MEASURE_INSIDE))
        *nearest = index;
    else if (!is_site)
        *nearest = index < 0 ? 0 : XA_ROW(int32_t, job->nearest, index / width)[index % width];
}

XA_INLINE void xa_store_match(const xa_distance_job* job, int32_t x, int32_t y, xa_match match)
{
    xa_store_distance(job, x, y, match.cost);
    if (job->nearest.data)
        xa_store_nearest(job, x, y, match.cost <= job->measure.limit ? match.index : -1);
}

XA_INLINE bool xa_is_nonzero(const void* row, uint32_t pixel_bytes, int32_t x)
{
    return pixel_bytes == 1   ? ((const uint8_t*)row)[x] != 0
           : pixel_bytes == 2 ? ((const uint16_t*)row)[x] != 0
                              : ((const uint32_t*)row)[x] != 0;
}

XA_INLINE bool xa_is_site(const xa_distance_job* job, int32_t x, int32_t y)
{
    return xa_is_nonzero(XA_ROW(char, job->image, y), job->pixel_bytes, x) != job->sites_are_zero;
}

// A pixel of the image that is labelled to name the sites: 0 unless it is a site. For ranks, sites
// get 1 or 2 like a chessboard's squares, so that labelling by value, 4-connected, makes each one a
// component of its own.
XA_INLINE uint8_t xa_site_mark(const xa_distance_job* job, int32_t x, int32_t y)
{
    if (!xa_is_site(job, x, y))
        return 0;
    return job->naming == XA_SITE_RANK ? 1 + ((x ^ y) & 1) : 1;
}

XA_INLINE xa_match xa_search_everywhere(const xa_distance_job* job, int32_t x, int32_t y)
{
    xa_match best = xa_no_match();
    for (int32_t v = 0; v < job->image.height; v++)
        for (int32_t u = 0; u < job->image.width; u++)
            if (xa_is_site(job, u, v))
                best = xa_better_match(best, xa_cost(&job->measure, xa_apart(u, x), xa_apart(v, y)),
                                       v * job->image.width + u);
    return best;
}

// Whether the job is done by xa_do_pixel, with no work shared between pixels.
XA_INLINE bool xa_is_pixelwise(const xa_distance_job* job)
{
    return job->step == XA_STEP_MARK_SITES || job->method == XA_DISTANCE_BRUTE_FORCE;
}

XA_INLINE void xa_do_pixel(const xa_distance_job* job, int32_t x, int32_t y)
{
    if (job->step == XA_STEP_MARK_SITES)
        XA_ROW(uint8_t, job->distance, y)[x] = xa_site_mark(job, x, y);
    else
        xa_store_match(job, x, y, xa_search_everywhere(job, x, y));
}

#endif
