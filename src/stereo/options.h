// The options of stereo matching. core/options.h explains the rows.
#ifndef XA_STEREO_OPTIONS_H
#define XA_STEREO_OPTIONS_H

#include "core/options.h"

#include <opencv2/xaccel/xa_stereo.h>

enum {
    XA_STEREO_MAX_LEVELS = 8,
    XA_STEREO_LABEL_BITS = 10, // a label is a disparity less the first one searched
    XA_STEREO_MAX_LABELS = 1 << XA_STEREO_LABEL_BITS
};

// clang-format off
#define XA_STEREO_OPTIONS(OPTION)                                                                  \
    OPTION(min_disparity, minDisparity, 0, XA_NUMBER(INT16_MIN, INT16_MAX),                        \
           "The first disparity searched")                                                         \
    OPTION(disparities, disparities, 128, XA_OPTIONAL_NUMBER(1, XA_STEREO_MAX_LABELS),             \
           "How many disparities are searched")                                                    \
    OPTION(iterations, iterations, 6, XA_NUMBER(1, 1000),                                          \
           "Rounds of belief propagation at each level")                                           \
    OPTION(levels, levels, 4, XA_OPTIONAL_NUMBER(1, XA_STEREO_MAX_LEVELS),                         \
           "Levels of the pyramid")                                                                \
    OPTION(candidates, candidates, 4, XA_NUMBER(1, XA_STEREO_MAX_LABELS),                          \
           "The disparities that a block of 2x2 pixels keeps")                                     \
    OPTION(bits, bits, 0, XA_OPTIONAL_NUMBER(8, 16),                                               \
           "The bits in use in 16-bit images; if not given, they are measured")                    \
    OPTION(max_data_term, maxDataTerm, 20, XA_NUMBER(0, 1e6),                                      \
           "A larger difference between two pixels counts as this")                                \
    OPTION(data_weight, dataWeight, 1, XA_NUMBER(0, 1e6),                                          \
           "The weight of that difference against smoothness")                                     \
    OPTION(max_disc_term, maxDiscTerm, 24, XA_NUMBER(0, 1e6),                                      \
           "The most that a step between neighbours' disparities costs")                           \
    OPTION(disc_single_jump, discSingleJump, 4, XA_NUMBER(0, 1e6),                                 \
           "What a step of one costs")                                                             \
    OPTION(cost, cost, XA_STEREO_COST_GRADIENT, XA_CHOICE("gradient", "absolute_difference"),      \
           "How pixels are compared")                                                              \
    OPTION(check, check, XA_STEREO_CHECK_FILL, XA_CHOICE("fill", "mark", "none"),                  \
           "What to do where the two views disagree")                                              \
    OPTION(order, order, XA_ORDER_BGR, XA_CHOICE("bgr", "rgb"),                                    \
           "The order of the colour channels")                                                     \
    OPTION(local_minima, localMinima, true, XA_FLAG,                                               \
           "Prefer the cost's local minima as candidates")                                         \
    OPTION(subpixel, subpixel, true, XA_FLAG,                                                      \
           "Give disparities a fraction")                                                          \
    OPTION(speckle_size, speckleSize, 0, XA_NUMBER(0, INT32_MAX),                                  \
           "In marked output, also mark patches of at most so many pixels")                        \
    OPTION(speckle_range, speckleRange, 1, XA_NUMBER(0, XA_STEREO_MAX_LABELS),                     \
           "Neighbours whose disparities differ by at most this are of one patch")

// Each is an xa_saved_change, the oldest first.
#define XA_STEREO_SAVED_CHANGES                                                                    \
    {2, "disparities", "numDisparities"},                                                          \
    {2, "iterations", "numIters"},                                                                 \
    {2, "levels", "numLevels"},                                                                    \
    {2, "candidates", "nrPlane"},                                                                  \
    {2, "bits", "inputBits"},                                                                      \
    {2, "cost", "costType"},                                                                       \
    {2, "check", "leftRightCheck"},                                                                \
    {2, "order", NULL},                                                                            \
    {2, "localMinima", "useLocalInitDataCost"},                                                    \
    {2, "dtype", "disparityType"},                                                                 \
    {3, "speckleSize", NULL},                                                                      \
    {3, "speckleRange", NULL}
// clang-format on

#endif
