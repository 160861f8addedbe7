// The integer sums behind the area, box, centroid and covariances of a set of pixels.
//
// Integer sums do not depend on their order, so any split of the work gives the same bits. With
// fewer than 2^31 pixels, Σx and Σy stay below 2^62. Where xa_covariances_fit, Σx², Σxy and Σy²
// stay below 2^64.
#ifndef XA_CORE_SHAPE_SUMS_H
#define XA_CORE_SHAPE_SUMS_H

#include "core/image.h"
#include "core/moments.h"

static inline bool xa_covariances_fit(const xa_image* image)
{
    const double side = xa_max(xa_max(image->width, image->height), image->depth);
    return side * side * (double)xa_pixel_count(image) <= 0x1p64;
}

#define XA_COVARIANCE_LIMIT "the limit of 2^64 for pixels * longer side^2"

typedef struct XA_ALIGNED(16) xa_shape_sums {
    int32_t left, top, right, bottom; // the bounding box, inclusive
    uint64_t area, x, y, xx, xy, yy;  // the number of pixels, Σx, Σy, Σx², Σxy and Σy²
} xa_shape_sums;

XA_INLINE xa_shape_sums xa_no_shape(void)
{
    const xa_shape_sums sums = {INT32_MAX, INT32_MAX, -1, -1, 0, 0, 0, 0, 0, 0};
    return sums;
}

XA_INLINE void xa_merge_shapes(xa_shape_sums* sums, const xa_shape_sums* more)
{
    sums->left = xa_min(sums->left, more->left);
    sums->top = xa_min(sums->top, more->top);
    sums->right = xa_max(sums->right, more->right);
    sums->bottom = xa_max(sums->bottom, more->bottom);
    sums->area += more->area;
    sums->x += more->x;
    sums->y += more->y;
    sums->xx += more->xx;
    sums->xy += more->xy;
    sums->yy += more->yy;
}

// Moves a shape that is not empty by (dx, dy): Σ(x + dx)² = Σx² + 2 dx Σx + n dx².
XA_INLINE void xa_move_shape(xa_shape_sums* sums, int32_t dx, int32_t dy)
{
    const uint64_t x = sums->x, y = sums->y;
    sums->left += dx;
    sums->right += dx;
    sums->top += dy;
    sums->bottom += dy;
    sums->x += sums->area * (uint64_t)dx;
    sums->y += sums->area * (uint64_t)dy;
    sums->xx += (x + sums->x) * (uint64_t)dx;
    sums->yy += (y + sums->y) * (uint64_t)dy;
    sums->xy += x * (uint64_t)dy + sums->y * (uint64_t)dx;
}

// What a shape in a volume has beyond its xa_shape_sums. Only volumes of several slices need
// it.
typedef struct xa_depth_sums {
    int32_t front, back;    // its first and last slice
    uint64_t z, xz, yz, zz; // Σz, Σxz, Σyz and Σz²
} xa_depth_sums;

XA_INLINE xa_depth_sums xa_no_depth(void)
{
    const xa_depth_sums sums = {INT32_MAX, -1, 0, 0, 0, 0};
    return sums;
}

// Of a shape that is not empty and lies in slice z.
XA_INLINE xa_depth_sums xa_depth_in_slice(const xa_shape_sums* shape, int32_t z)
{
    const uint64_t w = (uint64_t)z;
    const xa_depth_sums sums = {
        z, z, shape->area * w, shape->x * w, shape->y * w, shape->area * w * w};
    return sums;
}

XA_INLINE void xa_merge_depths(xa_depth_sums* sums, const xa_depth_sums* more)
{
    sums->front = xa_min(sums->front, more->front);
    sums->back = xa_max(sums->back, more->back);
    sums->z += more->z;
    sums->xz += more->xz;
    sums->yz += more->yz;
    sums->zz += more->zz;
}

#endif
