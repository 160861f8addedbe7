/** @file
The exact distance transform.
*/
#ifndef OPENCV_XACCEL_XA_DISTANCE_H
#define OPENCV_XACCEL_XA_DISTANCE_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

/** The pixels that distances are measured to. */
typedef enum xa_sites {
    XA_SITES_ZERO,
    XA_SITES_NONZERO,
    /** For each pixel that is not zero, those of any other value; a zero is its own site. So one
    call serves every object of a segmentation. Needs #XA_SITE_INDEX, and has no sign. */
    XA_SITES_OTHER
} xa_sites;

typedef enum xa_metric {
    XA_METRIC_EUCLIDEAN,
    XA_METRIC_L1,        /**< |dx| + |dy| + |dz| */
    XA_METRIC_CHESSBOARD /**< the largest of |dx|, |dy| and |dz| */
} xa_metric;

/** How xa_distance_outputs::nearest names a site. */
typedef enum xa_site_naming {
    XA_SITE_INDEX,    /**< `(z * height + y) * width + x`; -1 for none */
    XA_SITE_RANK,     /**< its place among the sites in raster order, from 1; 0 for none */
    XA_SITE_COMPONENT /**< the label of its 8- or 26-connected group of sites, from 1; 0 for none */
} xa_site_naming;

typedef enum xa_distance_method {
    XA_DISTANCE_AUTO,       /**< the fast one */
    XA_DISTANCE_BRUTE_FORCE /**< each pixel searches the whole image; at most 2²² pixels */
} xa_distance_method;

typedef struct xa_distance_options {
    xa_sites to;      /**< default #XA_SITES_ZERO, as in OpenCV */
    xa_metric metric; /**< default #XA_METRIC_EUCLIDEAN */
    /** The size of a pixel; default 1. Other values need the Euclidean metric and float distances,
    and may differ by a factor of up to 4096. */
    double spacing_x, spacing_y;
    double max_distance; /**< sites farther than this count as absent; default infinity */
    /** Sites get minus their distance to the nearest pixel that is no site, and that pixel as their
    nearest. Needs #XA_SITE_INDEX. */
    bool is_signed;
    xa_site_naming naming;
    xa_distance_method method;
    double spacing_z; /**< from one slice of a volume to the next, like `spacing_x`; default 1 */
    /** All that lies outside the image or volume is a site too; default false. It has no name, and
    loses a tie. */
    bool border;
    uint64_t reserved[6];
} xa_distance_options;

/** Both have the image's size. */
typedef struct xa_distance_outputs {
    /** #XA_F32 holds the distance, or infinity without a site. #XA_I32, #XA_I64 and #XA_U8 hold an
    exact integer, which for the Euclidean metric is the **squared** distance, or their largest
    value without a site. #XA_U8 saturates; #XA_I32 is refused if the image is so large that it
    could overflow. */
    xa_image distance;
    /** Optional, #XA_I32. Of equally near sites it names the first in raster order; under the
    chessboard metric, the first of those among them that are nearest by L1. In a volume, each
    slice puts forward one site by that rule, and the same rule chooses among those. */
    xa_image nearest;
    uint64_t reserved[32];
} xa_distance_outputs;

XA_API xa_distance_options xa_distance_defaults(void);

/** Finds each pixel's exact distance to the nearest site, in an image or a volume, or in each of a
batch.

@param context the context.
@param image one channel of 8-, 16- or 32-bit integers; at most 2³¹ − 1 pixels in an item, and 2³⁰
a side.
@param options null for the defaults.
@param outputs where the results go.
*/
XA_API xa_status xa_distance(xa_context* context, const xa_image* image,
                             const xa_distance_options* options,
                             const xa_distance_outputs* outputs);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
