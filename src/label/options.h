// The options of labelling. core/options.h explains the rows.
#ifndef XA_LABEL_OPTIONS_H
#define XA_LABEL_OPTIONS_H

#include "core/options.h"

#include <opencv2/xaccel/xa_label.h>

// clang-format off
#define XA_LABEL_OPTIONS(OPTION)                                                                   \
    OPTION(connectivity, connectivity, 8, XA_NUMBER(4, 26),                                        \
           "The neighbours that a pixel joins")                                                    \
    OPTION(by_value, byValue, false, XA_FLAG,                                                      \
           "Join neighbours only if they are equal")                                               \
    OPTION(has_background, hasBackground, true, XA_FLAG,                                           \
           "Whether one value belongs to no component")                                            \
    OPTION(background, background, 0, XA_OPTIONAL_NUMBER(INT64_MIN, INT64_MAX),                    \
           "The value that belongs to no component")                                               \
    OPTION(numbering, numbering, XA_NUMBERING_CONSECUTIVE, XA_CHOICE("consecutive", "first_pixel"),\
           "What a component's label is")                                                          \
    OPTION(min_area, minArea, 0, XA_NUMBER(0, INT32_MAX),                                          \
           "Drop smaller components")                                                              \
    OPTION(max_area, maxArea, INT32_MAX, XA_OPTIONAL_NUMBER(0, INT32_MAX),                         \
           "Drop larger components")                                                               \
    OPTION(method, method, XA_LABEL_AUTO,                                                          \
           XA_CHOICE("auto", "gold", "uf", "uf_hybrid", "lequiv", "naive_prop"),                   \
           "The algorithm: the fast one, or one of Oliveira and Lotufo's")
// clang-format on

#endif
