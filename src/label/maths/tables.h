// The rows of labelling's tables, made from a component's sums.
#ifndef XA_LABEL_MATHS_TABLES_H
#define XA_LABEL_MATHS_TABLES_H

#include "core/intensity_sums.h"
#include "core/shape_sums.h"
#include "label/job.h"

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

XA_INLINE void xa_describe_intensity(const xa_label_tables* tables, int32_t item, int32_t label,
                                     const xa_intensity_sums* sums, uint64_t area, xa_type type)
{
    xa_summarise_intensity(sums, area, type, XA_TABLE_ROW(double, tables->intensity, item, label));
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
