/** @file
The least and the greatest value of an image or a volume, and their places.
*/
#ifndef OPENCV_XACCEL_XA_MINMAX_H
#define OPENCV_XACCEL_XA_MINMAX_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

enum { XA_EVERY_CHANNEL = -1 };

typedef struct xa_minmax_options {
    int32_t channel; /**< the one to search, from 0, or #XA_EVERY_CHANNEL (default) */
    uint64_t reserved[8];
} xa_minmax_options;

/** The first pixel, in raster order, that holds an extreme value. */
typedef struct xa_extremum {
    double value; /**< exact, except that an integer past 2⁵³ is rounded to the nearest double */
    union {
        int64_t as_signed;
        uint64_t as_unsigned;
    } integer; /**< the exact value in an image of integers; 0 in one of floats */
    int32_t x, y;
} xa_extremum;

typedef struct xa_minmax_result {
    xa_extremum min, max;
    int32_t found; /**< 1, or 0 if nothing is selected: then values are 0 and places (−1, −1) */
    int32_t min_z, max_z; /**< the slices of `min` and `max`, or −1 if not found; 0 in an image */
    uint32_t reserved[1];
} xa_minmax_result;

typedef struct xa_minmax_outputs {
    xa_place results; /**< one #xa_minmax_result for each item, and in it each channel searched */
    uint64_t reserved[32];
} xa_minmax_outputs;

XA_API xa_minmax_options xa_minmax_defaults(void);

/** Finds the least and the greatest value of an image, a volume or each item of a batch, and where
each first occurs.

A type's limits and the infinities are ordinary values, −0 equals +0, and NaN is skipped.

@param context the context.
@param image one to four channels of any type; at most 2³¹ − 1 pixels in an item.
@param mask null, or one channel of #XA_U8 or #XA_I8 of the image's size, depth and count, not 0
where a pixel counts.
@param options null for the defaults.
@param outputs where the results go.
*/
XA_API xa_status xa_minmax(xa_context* context, const xa_image* image, const xa_image* mask,
                           const xa_minmax_options* options, const xa_minmax_outputs* outputs);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
