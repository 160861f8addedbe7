// The options of the distance transform. core/options.h explains the rows.
#ifndef XA_DISTANCE_OPTIONS_H
#define XA_DISTANCE_OPTIONS_H

#include "core/options.h"

#include <opencv2/xaccel/xa_distance.h>

// clang-format off
// Within the range of spacings, every distance is a normal float.
#define XA_DISTANCE_OPTIONS(OPTION)                                                                \
    OPTION(to, to, XA_SITES_ZERO, XA_CHOICE("zero", "nonzero", "other"),                           \
           "Which pixels are the sites")                                                           \
    OPTION(metric, metric, XA_METRIC_EUCLIDEAN, XA_CHOICE("euclidean", "l1", "chessboard"),        \
           "How distance is measured")                                                             \
    OPTION(spacing_x, spacingX, 1, XA_NUMBER(1e-20, 1e20),                                         \
           "The width of a pixel")                                                                 \
    OPTION(spacing_y, spacingY, 1, XA_NUMBER(1e-20, 1e20),                                         \
           "The height of a pixel")                                                                \
    OPTION(max_distance, maxDistance, INFINITY, XA_NUMBER(0, INFINITY),                            \
           "Ignore sites farther than this")                                                       \
    OPTION(is_signed, isSigned, false, XA_FLAG,                                                    \
           "Give sites minus their distance to the nearest other pixel")                           \
    OPTION(naming, naming, XA_SITE_INDEX, XA_CHOICE("index", "rank", "component"),                 \
           "How the nearest site is named")                                                        \
    OPTION(method, method, XA_DISTANCE_AUTO, XA_CHOICE("auto", "brute_force"),                     \
           "The algorithm")                                                                        \
    OPTION(spacing_z, spacingZ, 1, XA_NUMBER(1e-20, 1e20),                                         \
           "The distance between the slices of a volume")                                          \
    OPTION(border, border, false, XA_FLAG,                                                         \
           "Count all that lies outside the image as sites")
// clang-format on

#endif
