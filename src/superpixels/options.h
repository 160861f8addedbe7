// The options of superpixels. core/options.h explains the rows.
#ifndef XA_SUPERPIXELS_OPTIONS_H
#define XA_SUPERPIXELS_OPTIONS_H

#include "core/options.h"

#include <opencv2/xaccel/xa_superpixels.h>

// clang-format off
#define XA_SUPERPIXELS_OPTIONS(OPTION)                                                             \
    OPTION(size, size, 15, XA_NUMBER(2, 65535),                                                    \
           "The side of a typical region")                                                         \
    OPTION(count, count, 0, XA_OPTIONAL_NUMBER(1, INT32_MAX),                                      \
           "The number of regions wanted")                                                         \
    OPTION(min_area, minArea, 0, XA_NUMBER(0, INT32_MAX),                                          \
           "Smaller regions join a neighbour")                                                     \
    OPTION(iterations, iterations, 1, XA_NUMBER(1, 100),                                           \
           "Pairs of sweeps at each step")                                                         \
    OPTION(compactness, compactness, 1, XA_NUMBER(0, 1000),                                        \
           "More gives rounder regions")                                                           \
    OPTION(color_deviation, colorDeviation, 2, XA_NUMBER(0.25, 50),                                \
           "The spread of colour within a region, in CIELAB units")                                \
    OPTION(beta, beta, 0.75, XA_NUMBER(0, 100),                                                    \
           "More gives smoother borders")                                                          \
    OPTION(alpha, alpha, 1, XA_NUMBER(0.01, 100),                                                  \
           "More gives more regions")                                                              \
    OPTION(split_and_merge, splitAndMerge, true, XA_FLAG,                                          \
           "Adapt the regions' sizes to the detail")                                               \
    OPTION(order, order, XA_ORDER_BGR, XA_CHOICE("bgr", "rgb"),                                    \
           "The order of the colour channels")                                                     \
    OPTION(method, method, XA_SUPERPIXELS_ADAPTIVE, XA_CHOICE("adaptive", "bass"),                 \
           "xaccel's own method, or BASS as published")                                            \
    OPTION(color, color, XA_SUPERPIXELS_SRGB, XA_CHOICE("srgb", "raw"),                            \
           "raw takes up to 256 channels of any range as they are")                                \
    OPTION(sigma, sigma, 0, XA_OPTIONAL_NUMBER(1e-30, 1e30),                                       \
           "The spread within a region for raw colour, in its units; or BASS's sigma")

// Each is an xa_saved_change, the oldest first.
#define XA_SUPERPIXELS_SAVED_CHANGES                                                               \
    {2, "colorDeviation", "colourDeviation"},                                                      \
    {2, "order", "rgb"},                                                                           \
    {2, "videoMode", "video"},                                                                     \
    {3, "method", NULL},                                                                           \
    {3, "color", NULL},                                                                            \
    {3, "sigma", NULL}
// clang-format on

#endif
