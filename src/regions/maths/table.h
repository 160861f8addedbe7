// A region's row of the table, made from its sums.
#ifndef XA_REGIONS_MATHS_TABLE_H
#define XA_REGIONS_MATHS_TABLE_H

#include "regions/maths/ellipse.h"
#include "regions/maths/ids.h"
#include "regions/maths/sums.h"

// How many of an item's regions have a row.
XA_INLINE int32_t xa_regions_listed(const xa_measure_job* job, int32_t item)
{
    return xa_min(xa_count_of(&job->count, item)->count, job->ids.height);
}

XA_INLINE xa_covariances xa_covariances_of(const xa_shape_sums* shape, const xa_depth_sums* depth,
                                           const double spacing[3])
{
    const uint64_t sums[] = {shape->x, shape->y, depth->z};
    const uint64_t products[3][3] = {
        {shape->xx, shape->xy, depth->xz}, {0, shape->yy, depth->yz}, {0, 0, depth->zz}};
    xa_covariances c;
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            c.of[i][j] = c.of[j][i] = spacing[i] * spacing[j] *
                                      xa_covariance(shape->area, sums[i], sums[j], products[i][j]);
    return c;
}

// Each of these fills some of `cells`, which are by xa_column.
XA_INLINE void xa_describe_place(const xa_measure_job* job, const xa_shape_sums* shape,
                                 const xa_depth_sums* depth, double* cells)
{
    const xa_voxel first = {shape->left, shape->top, depth->front, 0};
    const xa_voxel last = {shape->right, shape->bottom, depth->back, 0};
    const double* spacing = job->spacing;
    cells[XA_COLUMN_LEFT] = first.x;
    cells[XA_COLUMN_TOP] = first.y;
    cells[XA_COLUMN_FRONT] = first.z;
    cells[XA_COLUMN_WIDTH] = last.x - first.x + 1;
    cells[XA_COLUMN_HEIGHT] = last.y - first.y + 1;
    cells[XA_COLUMN_DEPTH] = last.z - first.z + 1;
    cells[XA_COLUMN_TOUCHES_BORDER] = xa_touches_border(&job->labels, first, last);
    cells[XA_COLUMN_AREA] = (double)shape->area * (spacing[0] * spacing[1] * spacing[2]);
    cells[XA_COLUMN_CENTROID_X] = xa_mean((double)shape->x, shape->area) * spacing[0];
    cells[XA_COLUMN_CENTROID_Y] = xa_mean((double)shape->y, shape->area) * spacing[1];
    cells[XA_COLUMN_CENTROID_Z] = xa_mean((double)depth->z, shape->area) * spacing[2];
}

XA_INLINE void xa_describe_ellipse(xa_covariances c, bool of_volume, double* cells)
{
    cells[XA_COLUMN_COVARIANCE_XX] = c.of[0][0];
    cells[XA_COLUMN_COVARIANCE_XY] = c.of[0][1];
    cells[XA_COLUMN_COVARIANCE_YY] = c.of[1][1];
    cells[XA_COLUMN_COVARIANCE_XZ] = c.of[0][2];
    cells[XA_COLUMN_COVARIANCE_YZ] = c.of[1][2];
    cells[XA_COLUMN_COVARIANCE_ZZ] = c.of[2][2];
    const xa_spread spread = xa_spread_of(c, of_volume);
    cells[XA_COLUMN_AXIS_MAJOR_LENGTH] = xa_axis_length(spread.major, of_volume);
    cells[XA_COLUMN_AXIS_MINOR_LENGTH] = xa_axis_length(spread.minor, of_volume);
    cells[XA_COLUMN_ECCENTRICITY] = xa_eccentricity(spread);
    cells[XA_COLUMN_ORIENTATION] = xa_orientation(&c);
}

XA_INLINE void xa_describe_outline(const xa_measure_job* job, const xa_outline_sums* outline,
                                   double* cells)
{
    double size = 0;
    for (int i = 0; i < XA_EARLIER_NEIGHBOURS; i++)
        size += job->crofton_weights[i] * outline->entries[i];
    cells[XA_COLUMN_PERIMETER_CROFTON] = cells[XA_COLUMN_SURFACE_AREA] = size;
    cells[XA_COLUMN_EULER_NUMBER] = (int32_t)outline->euler;
    const double halves = outline->steps[XA_BENT] / 2.0;
    cells[XA_COLUMN_PERIMETER] =
        (outline->steps[XA_STRAIGHT] + halves + (outline->steps[XA_SLANTED] + halves) * sqrt(2.0)) *
        job->spacing[0];
}

XA_INLINE double xa_intensity_cell(const xa_measure_job* job, const xa_region_sums* sums,
                                   int64_t region, int32_t channel, xa_column column)
{
    const int64_t index = region * job->values.channels + channel;
    const xa_intensity_sums* intensity = &sums->intensities[index];
    const uint64_t area = sums->shapes[region].area;
    const xa_type type = job->values.type;
    double summary[3];
    xa_summarise_intensity(intensity, area, type, summary);
    const bool is_finite = isfinite(summary[2]);
    if (column == XA_COLUMN_INTENSITY_SUM)
        return is_finite ? xa_total_of_digits(intensity->digits) : summary[2];
    if (column != XA_COLUMN_INTENSITY_STD)
        return summary[column - XA_COLUMN_INTENSITY_MIN];
    return is_finite
               ? xa_deviation(intensity, &sums->squares[index * xa_square_digits(type)], area, type)
               : xa_nan();
}

// Fills the row of the table at `place`. `hull` is read only if the job needs it.
XA_INLINE void xa_describe_region(const xa_measure_job* job, const xa_region_sums* sums,
                                  int64_t region, xa_hull_measures hull, xa_voxel place)
{
    const xa_shape_sums* shape = &sums->shapes[region];
    const xa_depth_sums depth = sums->depths ? sums->depths[region] : xa_depth_in_slice(shape, 0);
    double cells[XA_COLUMN_KINDS] = {0};
    xa_describe_place(job, shape, &depth, cells);
    if (job->traits & XA_NEEDS_SQUARED_POSITIONS)
        xa_describe_ellipse(xa_covariances_of(shape, &depth, job->spacing), sums->depths, cells);
    if (sums->outlines)
        xa_describe_outline(job, &sums->outlines[region], cells);
    if (job->traits & XA_NEEDS_HULL) {
        cells[XA_COLUMN_AREA_CONVEX] = (double)hull.area * (job->spacing[0] * job->spacing[1]);
        cells[XA_COLUMN_SOLIDITY] = (double)shape->area / (double)hull.area;
        cells[XA_COLUMN_FERET_DIAMETER_MAX] = hull.diameter;
    }

    double* row = (double*)xa_row_of(&job->table, place);
    for (int32_t i = 0; i < job->column_count; i++) {
        const xa_column column = job->columns[i];
        if (column < XA_COLUMN_INTENSITY_MIN || column > XA_COLUMN_INTENSITY_SUM)
            *row++ = cells[column];
        else
            for (int32_t channel = 0; channel < job->values.channels; channel++)
                *row++ = xa_intensity_cell(job, sums, region, channel, column);
    }
}

#endif
