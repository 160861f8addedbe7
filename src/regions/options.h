// The options of the functions on regions. core/options.h explains the rows.
#ifndef XA_REGIONS_OPTIONS_H
#define XA_REGIONS_OPTIONS_H

#include "core/options.h"

#include <opencv2/xaccel/xa_regions.h>

// clang-format off
#define XA_REGIONS_OPTIONS(OPTION)                                                                 \
    OPTION(connectivity, connectivity, 0, XA_OPTIONAL_NUMBER(0, 26),                               \
           "The neighbours of a pixel")                                                            \
    OPTION(prominence, prominence, 0.5, XA_NUMBER(0, 1e38),                                        \
           "The deepest dip that does not separate two peaks")                                     \
    OPTION(n, n, 1, XA_NUMBER(0, INT32_MAX),                                                       \
           "Keep only this many of the largest components of each value")                          \
    OPTION(min_area, minArea, 0, XA_NUMBER(0, INT32_MAX),                                          \
           "Remove smaller components")                                                            \
    OPTION(max_area, maxArea, INT32_MAX, XA_OPTIONAL_NUMBER(0, INT32_MAX),                         \
           "Leave larger holes open")                                                              \
    OPTION(distance, distance, 1, XA_NUMBER(0, INFINITY),                                          \
           "Expand the regions this far into the background")                                      \
    OPTION(spacing_x, spacingX, 1, XA_NUMBER(1e-20, 1e20),                                         \
           "The width of a pixel")                                                                 \
    OPTION(spacing_y, spacingY, 1, XA_NUMBER(1e-20, 1e20),                                         \
           "The height of a pixel")                                                                \
    OPTION(spacing_z, spacingZ, 1, XA_NUMBER(1e-20, 1e20),                                         \
           "The distance between the slices of a volume")
// clang-format on

#endif
