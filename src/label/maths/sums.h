// The integer sums behind a component's statistics, and the table rows made from them.
//
// Integer sums do not depend on their order, so any split of the work gives the same bits. With
// fewer than 2^31 pixels, Σx and Σy stay below 2^62. The size limit that label.c checks for
// covariances keeps Σx², Σxy and Σy² below 2^64.
#ifndef XA_LABEL_MATHS_SUMS_H
#define XA_LABEL_MATHS_SUMS_H

#include "core/moments.h"
#include "label/job.h"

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

// What a component of a volume has beyond its xa_shape_sums. Only volumes of several slices need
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

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be parenthesised
#define XA_TABLE_ROW(type, table, item, label)                                                     \
    ((type*)(XA_ROW(char, table, label) + (item) * (table).item_stride))

XA_INLINE void xa_describe_depth(const xa_label_tables* tables, int32_t item, int32_t label,
                                 const xa_shape_sums* shape, xa_depth_sums sums)
{
    const uint64_t n = shape->area;
    if (tables->stats.data) {
        int32_t* row = XA_TABLE_ROW(int32_t, tables->stats, item, label);
        row[XA_STAT_FRONT] = n ? sums.front : 0;
        row[XA_STAT_DEPTH] = n ? sums.back - sums.front + 1 : 0;
    }
    if (tables->centroids.data)
        XA_TABLE_ROW(double, tables->centroids, item, label)[2] = xa_mean((double)sums.z, n);
    if (tables->covariances.data) {
        double* row = XA_TABLE_ROW(double, tables->covariances, item, label);
        row[3] = xa_covariance(n, shape->x, sums.z, sums.xz);
        row[4] = xa_covariance(n, shape->y, sums.z, sums.yz);
        row[5] = xa_covariance(n, sums.z, sums.z, sums.zz);
    }
}

// Fills a label's row of each table but the intensity. `depth` may be null if there is one slice.
XA_INLINE void xa_describe_shape(const xa_label_tables* tables, int32_t item, int32_t label,
                                 const xa_shape_sums* sums, const xa_depth_sums* depth)
{
    const uint64_t n = sums->area;
    if (tables->stats.data) {
        int32_t* row = XA_TABLE_ROW(int32_t, tables->stats, item, label);
        row[XA_STAT_LEFT] = n ? sums->left : 0;
        row[XA_STAT_TOP] = n ? sums->top : 0;
        row[XA_STAT_WIDTH] = n ? sums->right - sums->left + 1 : 0;
        row[XA_STAT_HEIGHT] = n ? sums->bottom - sums->top + 1 : 0;
        row[XA_STAT_AREA] = (int32_t)n;
    }
    if (tables->centroids.data) {
        double* row = XA_TABLE_ROW(double, tables->centroids, item, label);
        row[0] = xa_mean((double)sums->x, n);
        row[1] = xa_mean((double)sums->y, n);
    }
    if (tables->covariances.data) {
        double* row = XA_TABLE_ROW(double, tables->covariances, item, label);
        row[0] = xa_covariance(n, sums->x, sums->x, sums->xx);
        row[1] = xa_covariance(n, sums->x, sums->y, sums->xy);
        row[2] = xa_covariance(n, sums->y, sums->y, sums->yy);
    }
    if (tables->of_volume)
        xa_describe_depth(tables, item, label, sums, depth ? *depth : xa_depth_in_slice(sums, 0));
}

// The rows of the tables that a result with `count` components fills.
XA_INLINE int32_t xa_rows_to_describe(const xa_label_tables* tables, int32_t count)
{
    return count < tables->rows ? count + 1 : tables->rows;
}

XA_INLINE xa_count xa_label_count(int32_t count, xa_type label_type)
{
    const xa_count result = {count,
                             label_type == XA_U16 && count > UINT16_MAX ? XA_ERROR_DATA : XA_OK};
    return result;
}

#endif
