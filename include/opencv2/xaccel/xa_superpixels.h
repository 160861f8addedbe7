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

typedef enum xa_superpixels_method {
    XA_SUPERPIXELS_ADAPTIVE, /**< xaccel's own, which is faster and follows edges better */
    /** BASS as published, for sRGB and sizes up to 1,000. It takes no `count`, `iterations`,
    `compactness` or `previous`. Start from xa_superpixels_bass_defaults(). */
    XA_SUPERPIXELS_BASS
} xa_superpixels_method;

/** What an image's channels mean. */
typedef enum xa_superpixels_color {
    XA_SUPERPIXELS_SRGB, /**< sRGB or grey, which is compared in CIELAB */
    XA_SUPERPIXELS_RAW   /**< 1 to 256 numbers of any range, at their Euclidean distance */
} xa_superpixels_color;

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
    bool split_and_merge;         /**< default true; without it the regions stay alike in size */
    xa_channel_order order;       /**< default BGR */
    xa_superpixels_method method; /**< default #XA_SUPERPIXELS_ADAPTIVE */
    xa_superpixels_color color;   /**< default #XA_SUPERPIXELS_SRGB */
    /** Takes the place of `color_deviation` in two cases. For raw colour it is in the image's
    units, and 0, the default, measures it from each image. For BASS it is the authors' σ, up to 1,
    and 0 means their 0.018. */
    double sigma;
    uint64_t reserved[6];
} xa_superpixels_options;

/** What to compute; all but `labels` may be absent. */
typedef struct xa_superpixels_outputs {
    xa_image labels; /**< #XA_I32, of the image's size: 0 … count − 1, each one 4-connected piece */
    xa_place count; /**< an #xa_count for each item */
    /** #XA_I32, 1 wide. Row i is the label in `previous` that region i comes from, or −1. Regions
    past the table's height are left out, and rows past the count are unspecified. */
    xa_image origins;
    /** #XA_I64, 1 wide. Row 1 + i is an id that region i keeps from frame to frame, and that no
    other region ever gets. Row 0 is the next unused id. Further rows are as in `origins`. */
    xa_image ids;
    uint64_t reserved[23];
} xa_superpixels_outputs;

XA_API xa_superpixels_options xa_superpixels_defaults(void);

/** The options of BASS as its authors set them: `beta` and `alpha` are 0.5. */
XA_API xa_superpixels_options xa_superpixels_bass_defaults(void);

/** Divides an image into superpixels.

@param context the context.
@param image sRGB or grey: 1, 3 or 4 channels of #XA_U8, #XA_U16 or #XA_F32; at most 2³⁰ pixels, and
65,535 a side. Alpha is ignored. Floats are clamped to 0 … 1; a NaN or one beyond −1 … 2 is
#XA_ERROR_DATA. Raw colour is of #XA_F32, #XA_F64 or integers up to 32 bits, and must be finite. It
may be a batch, and all the other views then have as many items.
@param mask null, or #XA_U8 or #XA_I8 of the image's size. Where it is 0 the label is −1.
@param previous null, or #XA_I32 of the image's size: the previous frame's labels, to start from.
If they do not fit this frame, as after a cut, or have several times too many or too few regions for
the options, the result is that without them.
@param options null for the defaults.
@param outputs where the results go.
*/
XA_API xa_status xa_superpixels(xa_context* context, const xa_image* image, const xa_image* mask,
                                const xa_image* previous, const xa_superpixels_options* options,
                                const xa_superpixels_outputs* outputs);

/** xa_superpixels() for a video whose regions keep their ids.

@param context, image, mask, previous, options, outputs as for xa_superpixels().
@param previous_ids the `ids` of the frame that gave `previous`, or null for the first frame.
*/
XA_API xa_status xa_superpixels_follow(xa_context* context, const xa_image* image,
                                       const xa_image* mask, const xa_image* previous,
                                       const xa_image* previous_ids,
                                       const xa_superpixels_options* options,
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
@param image null, or sRGB or grey of the labels' size, as for xa_superpixels(). `colors` and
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
