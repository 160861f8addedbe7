// The distance transform's definition.
//
// A site at the offset (dx, dy) from a pixel has an integer cost:
//     Euclidean    weight_x dx² + weight_y dy²     (the weights are 1 for square pixels)
//     L1           |dx| + |dy|
//     chessboard   max(|dx|, |dy|) << shift | min(|dx|, |dy|)
// In a volume, that cost c within the site's slice and the offset dz make:
//     Euclidean    weight_plane c + weight_z dz²
//     L1           c + |dz|
//     chessboard   the largest of the three offsets << shift | the sum of the other two
// The nearest site is the one of least cost, and among those the first in raster order. Costs are
// below 2^62, and only the last step, from a cost to a float, rounds.
//
// Each cost grows strictly with each offset. So of all the sites in one column, only the vertically
// nearest can win, and likewise in one row. Of a slice, only its own nearest site takes part. That
// too loses nothing, except in how the chessboard metric breaks ties.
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
    int32_t index; // the site's place in the raster order of its item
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

// Under the chessboard metric, a cost along some axes with the offset along one more.
XA_INLINE uint64_t xa_chessboard_with(const xa_measure* measure, uint64_t cost, uint32_t offset)
{
    const uint64_t largest = cost >> measure->shift;
    return offset <= largest ? cost + offset
                             : cost + ((offset - largest) << measure->shift) + largest;
}

XA_INLINE uint64_t xa_cost_with_depth(const xa_measure* measure, uint64_t in_slice, uint32_t dz)
{
    if (measure->shift)
        return xa_chessboard_with(measure, in_slice, dz);
    return measure->weight_plane * in_slice + dz * (measure->weight_z * dz + measure->linear);
}

XA_INLINE uint64_t xa_cost_between(const xa_measure* measure, xa_voxel a, xa_voxel b)
{
    const uint64_t in_slice = xa_cost(measure, xa_apart(a.x, b.x), xa_apart(a.y, b.y));
    return xa_cost_with_depth(measure, in_slice, xa_apart(a.z, b.z));
}

// The cost of the nearest pixel outside the image or volume.
XA_INLINE uint64_t xa_cost_of_outside(const xa_distance_job* job, xa_voxel at)
{
    const xa_measure* measure = &job->measure;
    const uint64_t x = xa_cost(measure, xa_min(at.x + 1, job->image.width - at.x), 0);
    const uint64_t y = xa_cost(measure, 0, xa_min(at.y + 1, job->image.height - at.y));
    const uint64_t in_slice = xa_cost_with_depth(measure, x < y ? x : y, 0);
    if (!job->has_depth)
        return in_slice;
    const uint64_t z = xa_cost_with_depth(measure, 0, xa_min(at.z + 1, job->image.depth - at.z));
    return z < in_slice ? z : in_slice;
}

XA_INLINE float xa_float_distance(const xa_measure* measure, uint64_t cost)
{
    if (measure->linear)
        return (float)(int64_t)(cost >> measure->shift);
    return (float)(sqrt((double)(int64_t)cost) * measure->unit);
}

XA_INLINE uint32_t xa_value_in_row(const void* row, uint32_t pixel_bytes, int32_t x)
{
    return pixel_bytes == 1   ? ((const uint8_t*)row)[x]
           : pixel_bytes == 2 ? ((const uint16_t*)row)[x]
                              : ((const uint32_t*)row)[x];
}

XA_INLINE bool xa_is_nonzero(const void* row, uint32_t pixel_bytes, int32_t x)
{
    return pixel_bytes == 1   ? ((const uint8_t*)row)[x] != 0
           : pixel_bytes == 2 ? ((const uint16_t*)row)[x] != 0
                              : ((const uint32_t*)row)[x] != 0;
}

XA_INLINE uint32_t xa_value_at(const xa_distance_job* job, xa_voxel at)
{
    return xa_value_in_row(xa_row_of(&job->image, at), job->pixel_bytes, at.x);
}

// Whether a pixel of `value` is a site for one whose value is `own`.
XA_INLINE bool xa_is_site_for(const xa_distance_job* job, uint32_t value, uint32_t own)
{
    return (value == 0) == job->sites_are_zero || (job->to_other && value != own);
}

#endif
