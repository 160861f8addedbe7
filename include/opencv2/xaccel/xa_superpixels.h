/** @file
Superpixels that adapt their size to the detail, and what can be measured on them.
*/
#ifndef OPENCV_XACCEL_XA_SUPERPIXELS_H
#define OPENCV_XACCEL_XA_SUPERPIXELS_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

typedef struct xa_superpixels_options {
    /** The side of a typical region, 2 … 65535; default 15. The detail decides how many there are.
     */
    int32_t size;
    /** If not 0 (the default), the number of regions wanted. It replaces `size` and `alpha`. */
    int32_t count;
    /** Smaller regions join a neighbour, if they have one. In pixels; default 0. */
    int32_t min_area;
    /** The sweeps over the borders at each step of the schedule, in pairs, 1 … 100; default 1. */
    int32_t iterations;
    double compactness;     /**< the weight of position, 0 … 1000; default 1 */
    double color_deviation; /**< σ of a region's colour in CIELAB units, 0.25 … 50; default 2 */
    double beta;            /**< the Potts weight, 0 … 100: more is smoother; default 0.75 */
    double alpha; /**< the concentration, 0.01 … 100: more gives more regions; default 1 */
    bool split_and_merge;   /**< default true; without it the regions stay alike in size */
    xa_channel_order order; /**< default BGR */
    uint64_t reserved[8];
} xa_superpixels_options;

/** What to compute; all but `labels` may be absent. */
typedef struct xa_superpixels_outputs {
    xa_image labels; /**< #XA_I32, of the image's size: 0 … count − 1, each one 4-connected piece */
    xa_place count; /**< an #xa_count */
    /** #XA_I32, 1 wide. Row i is the label in `previous` that region i comes from, or −1. Regions
    past the table's height are left out, and rows past the count are unspecified. */
    xa_image origins;
    uint64_t reserved[32];
} xa_superpixels_outputs;

XA_API xa_superpixels_options xa_superpixels_defaults(void);

/** Divides an image into superpixels.

@param context the context.
@param image sRGB or grey: 1, 3 or 4 channels of #XA_U8, #XA_U16 or #XA_F32; at most 2³⁰ pixels, and
65,535 a side. Alpha is ignored. Floats are clamped to 0 … 1; a NaN or one beyond −1 … 2 is
#XA_ERROR_DATA.
@param mask null, or #XA_U8 or #XA_I8 of the image's size. Where it is 0 the label is −1.
@param previous null, or #XA_I32 of the image's size: the previous frame's labels, to start from.
Pass null for the first frame and after a cut, as very large regions do not split.
@param options null for the defaults.
@param outputs where the results go.
*/
XA_API xa_status xa_superpixels(xa_context* context, const xa_image* image, const xa_image* mask,
                                const xa_image* previous, const xa_superpixels_options* options,
                                const xa_superpixels_outputs* outputs);

/** What to measure; any may be absent.

Row i of a table describes label i. A label without pixels has area 0, and NaN for the rest.
*/
typedef struct xa_superpixels_measures {
    xa_image areas;       /**< #XA_I32, 1 wide */
    xa_image colors;      /**< #XA_F64, as wide as the image has channels: their means */
    xa_image centroids;   /**< #XA_F64, 2 wide: the mean of x and of y */
    xa_image covariances; /**< #XA_F64, 3 wide: the variance of x, the covariance, that of y */
    /** #XA_I32, 3 wide: two labels a < b that touch, and how many pixel sides they share; sorted by
    a, then b. Three rows for each region are enough for connected regions; too few are
    #XA_ERROR_DATA. Rows past `edge_count` are unspecified. */
    xa_image edges;
    xa_place edge_count; /**< an #xa_count: the rows of `edges`, or 0 without that table */
    /** #XA_U8: 255 where the pixel to the right or the one below has another label, else 0. */
    xa_image contours;
    xa_image thick_contours; /**< #XA_U8: the same for any of the four neighbours */
    xa_image mean_image;     /**< like the image: each pixel's region's mean, or 0 outside all */
    uint64_t reserved[48];
} xa_superpixels_measures;

/** Measures the regions that xa_superpixels() found.

@param context the context.
@param labels #XA_I32, within the limits of xa_superpixels(). Negative labels belong to no region.
@param image null, or an image of the labels' size as for xa_superpixels(). `colors` and
`mean_image` need it. Floats are clamped in the same way and averaged in steps of 2⁻²⁴.
@param regions the height of the tables, `edges` aside: the count, or any number above it where
the count stays on the device. A label that reaches it is #XA_ERROR_DATA.
@param outputs where the results go.
*/
XA_API xa_status xa_superpixels_measure(xa_context* context, const xa_image* labels,
                                        const xa_image* image, int32_t regions,
                                        const xa_superpixels_measures* outputs);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
