// What each xa_column is called, where it applies and what it takes to compute. The core checks
// calls against this table, and Python and the command name their columns from it.
#ifndef XA_REGIONS_COLUMNS_H
#define XA_REGIONS_COLUMNS_H

#include <opencv2/xaccel/xa_regions.h>

enum { XA_COLUMN_KINDS = XA_COLUMN_INTENSITY_SUM + 1, XA_MAX_COLUMNS = 256 };

// A column's traits are a set of these.
enum {
    // The sums that it needs, beyond those of the shape.
    XA_NEEDS_SQUARED_POSITIONS = 1 << 0,
    XA_NEEDS_OUTLINE = 1 << 1,
    XA_NEEDS_RIM = 1 << 2,
    XA_NEEDS_HULL = 1 << 3,
    XA_NEEDS_VALUES = 1 << 4,
    XA_NEEDS_SQUARED_VALUES = 1 << 5,
    XA_NEEDS_EXTREME_VALUES = 1 << 6,

    XA_ONLY_IN_IMAGES = 1 << 7,
    XA_ONLY_IN_VOLUMES = 1 << 8,
    XA_USUAL = 1 << 9,  // labelling's statistics have it, so it is given if none is named
    XA_WHOLE = 1 << 10, // always an integer
    XA_AREA = 1 << 11,  // an integer unless there are spacings
    XA_TRUTH = 1 << 12  // 1 or 0
};

typedef struct xa_column_kind {
    const char* name;
    unsigned traits;
} xa_column_kind;

// In the order of xa_column.
static const xa_column_kind xa_column_kinds[XA_COLUMN_KINDS] = {
    {"left", XA_USUAL | XA_WHOLE},
    {"top", XA_USUAL | XA_WHOLE},
    {"width", XA_USUAL | XA_WHOLE},
    {"height", XA_USUAL | XA_WHOLE},
    {"area", XA_USUAL | XA_AREA},
    {"front", XA_USUAL | XA_WHOLE | XA_ONLY_IN_VOLUMES},
    {"depth", XA_USUAL | XA_WHOLE | XA_ONLY_IN_VOLUMES},
    {"centroid_x", XA_USUAL},
    {"centroid_y", XA_USUAL},
    {"centroid_z", XA_USUAL | XA_ONLY_IN_VOLUMES},
    {"covariance_xx", XA_USUAL | XA_NEEDS_SQUARED_POSITIONS},
    {"covariance_xy", XA_USUAL | XA_NEEDS_SQUARED_POSITIONS},
    {"covariance_yy", XA_USUAL | XA_NEEDS_SQUARED_POSITIONS},
    {"covariance_xz", XA_USUAL | XA_NEEDS_SQUARED_POSITIONS | XA_ONLY_IN_VOLUMES},
    {"covariance_yz", XA_USUAL | XA_NEEDS_SQUARED_POSITIONS | XA_ONLY_IN_VOLUMES},
    {"covariance_zz", XA_USUAL | XA_NEEDS_SQUARED_POSITIONS | XA_ONLY_IN_VOLUMES},
    {"axis_major_length", XA_NEEDS_SQUARED_POSITIONS},
    {"axis_minor_length", XA_NEEDS_SQUARED_POSITIONS},
    {"orientation", XA_NEEDS_SQUARED_POSITIONS | XA_ONLY_IN_IMAGES},
    {"eccentricity", XA_NEEDS_SQUARED_POSITIONS | XA_ONLY_IN_IMAGES},
    {"perimeter", XA_NEEDS_RIM | XA_ONLY_IN_IMAGES},
    {"perimeter_crofton", XA_NEEDS_OUTLINE | XA_ONLY_IN_IMAGES},
    {"surface_area", XA_NEEDS_OUTLINE | XA_ONLY_IN_VOLUMES},
    {"euler_number", XA_NEEDS_OUTLINE | XA_WHOLE},
    {"touches_border", XA_TRUTH},
    {"area_convex", XA_NEEDS_HULL | XA_AREA | XA_ONLY_IN_IMAGES},
    {"solidity", XA_NEEDS_HULL | XA_ONLY_IN_IMAGES},
    {"feret_diameter_max", XA_NEEDS_HULL | XA_ONLY_IN_IMAGES},
    {"intensity_min", XA_USUAL | XA_NEEDS_VALUES | XA_NEEDS_EXTREME_VALUES},
    {"intensity_max", XA_USUAL | XA_NEEDS_VALUES | XA_NEEDS_EXTREME_VALUES},
    {"intensity_mean", XA_USUAL | XA_NEEDS_VALUES},
    {"intensity_std", XA_NEEDS_VALUES | XA_NEEDS_SQUARED_VALUES},
    {"intensity_sum", XA_NEEDS_VALUES},
};

// What a column lacks, in words that follow "needs", or null if it can be measured.
static inline const char* xa_column_lack(int column, bool of_volume, bool has_values)
{
    const unsigned traits = xa_column_kinds[column].traits;
    if (traits & (of_volume ? XA_ONLY_IN_IMAGES : XA_ONLY_IN_VOLUMES))
        return of_volume ? "an image, not a volume" : "a volume";
    return traits & XA_NEEDS_VALUES && !has_values ? "values" : NULL;
}

// How many of the table's columns it takes.
static inline int32_t xa_column_width(int column, int32_t channels)
{
    return xa_column_kinds[column].traits & XA_NEEDS_VALUES ? channels : 1;
}

#endif
