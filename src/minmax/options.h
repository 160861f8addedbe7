// The options of the search for extrema. core/options.h explains the rows.
#ifndef XA_MINMAX_OPTIONS_H
#define XA_MINMAX_OPTIONS_H

#include "core/options.h"

#include <opencv2/xaccel/xa_minmax.h>

// clang-format off
#define XA_MINMAX_OPTIONS(OPTION)                                                                  \
    OPTION(channel, channel, XA_EVERY_CHANNEL, XA_NUMBER(-1, 3),                                   \
           "The one channel to search, or -1 for all")
// clang-format on

#endif
