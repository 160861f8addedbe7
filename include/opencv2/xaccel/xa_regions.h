/** @file
What comes after labelling: measuring regions, cleaning them, and splitting those that touch.

A *label image* has one channel of integers of any size. They are *ids*, in any order and with gaps;
0 is the background, and an id need not be connected. Every function takes an image, a volume or a
batch, of at most 2³¹ − 1 pixels in an item. OpenCL returns #XA_ERROR_UNSUPPORTED.
*/
#ifndef OPENCV_XACCEL_XA_REGIONS_H
#define OPENCV_XACCEL_XA_REGIONS_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

/** Each function heeds the options that it names. */
typedef struct xa_regions_options {
    /** 4 or 8. In a volume 6, 18 or 26, where 8 also stands for all neighbours. Default 0, which is
    the fewest for xa_watershed(), and otherwise all. */
    int32_t connectivity;
    /** The deepest dip that does not separate two peaks, for xa_split() in the units of the
    spacings; default 0.5. */
    double prominence;
    int32_t n;        /**< how many components of each value to keep; default 1 */
    int32_t min_area; /**< of a component to keep, in pixels; default 0 */
    int32_t max_area; /**< of a hole to fill, in pixels; by default any */
    double distance;  /**< how far to expand; default 1 */
    /** The size of a pixel; default 1. Where distances are needed, they may differ by a factor of
    up to 4096. */
    double spacing_x, spacing_y, spacing_z;
    uint64_t reserved[8];
} xa_regions_options;

/** What xa_regions_measure() can tell of a region. Those that scikit-image's `regionprops` has are
defined as there. All but the box are in the units of the spacings. */
typedef enum xa_column {
    XA_COLUMN_LEFT,
    XA_COLUMN_TOP,
    XA_COLUMN_WIDTH,
    XA_COLUMN_HEIGHT,
    XA_COLUMN_AREA,
    XA_COLUMN_FRONT, /**< of a volume */
    XA_COLUMN_DEPTH, /**< of a volume */
    XA_COLUMN_CENTROID_X,
    XA_COLUMN_CENTROID_Y,
    XA_COLUMN_CENTROID_Z, /**< of a volume */
    XA_COLUMN_COVARIANCE_XX,
    XA_COLUMN_COVARIANCE_XY,
    XA_COLUMN_COVARIANCE_YY,
    XA_COLUMN_COVARIANCE_XZ,     /**< of a volume */
    XA_COLUMN_COVARIANCE_YZ,     /**< of a volume */
    XA_COLUMN_COVARIANCE_ZZ,     /**< of a volume */
    XA_COLUMN_AXIS_MAJOR_LENGTH, /**< of the ellipse or ellipsoid that has those covariances */
    XA_COLUMN_AXIS_MINOR_LENGTH,
    XA_COLUMN_ORIENTATION,        /**< of an image: from y to the major axis, in radians */
    XA_COLUMN_ECCENTRICITY,       /**< of an image */
    XA_COLUMN_PERIMETER,          /**< of an image whose spacings are equal */
    XA_COLUMN_PERIMETER_CROFTON,  /**< of an image, by Crofton's formula in 4 directions */
    XA_COLUMN_SURFACE_AREA,       /**< of a volume, by Crofton's formula in 13 directions */
    XA_COLUMN_EULER_NUMBER,       /**< with all neighbours connected */
    XA_COLUMN_TOUCHES_BORDER,     /**< 1 or 0 */
    XA_COLUMN_AREA_CONVEX,        /**< of an image */
    XA_COLUMN_SOLIDITY,           /**< of an image */
    XA_COLUMN_FERET_DIAMETER_MAX, /**< of an image */
    /** The five intensities measure `values`, and take a column for each of its channels. A
    region that holds a NaN gets NaN. */
    XA_COLUMN_INTENSITY_MIN,
    XA_COLUMN_INTENSITY_MAX,
    XA_COLUMN_INTENSITY_MEAN,
    XA_COLUMN_INTENSITY_STD,
    XA_COLUMN_INTENSITY_SUM
} xa_column;

/** A row for each id that is present, in ascending order.

`ids` and `table` have one height, which is their capacity: ids past it are counted but not
described, and rows past the count are unspecified. A batch has a batch of each.
*/
typedef struct xa_regions_measures {
    xa_image ids;   /**< 1 wide, of the labels' type */
    xa_image table; /**< #XA_F64, with the columns that were asked for; absent without any */
    xa_place count; /**< an #xa_count for each item: the ids present. A batch needs it. */
    uint64_t reserved[32];
} xa_regions_measures;

/** The results of the functions that make an image. */
typedef struct xa_regions_outputs {
    xa_image result; /**< of the input's size, and of the type that the function names */
    /** An #xa_count for each item, whose count is 0 unless the function names it. A batch needs it,
    since its status reports a NaN or a negative id. The count is then unspecified. */
    xa_place count;
    /** Optional, and only for xa_renumber(): 1 wide, of the input's type. Row i gets the id that
    became i + 1, as far as there are rows. */
    xa_image ids;
    uint64_t reserved[32];
} xa_regions_outputs;

XA_API xa_regions_options xa_regions_defaults(void);

/** Measures each region of a label image. Only the columns asked for are computed.

@param context the context.
@param labels a label image. A negative id is #XA_ERROR_DATA.
@param values null, or what the intensities measure: up to 4,096 channels of 8-, 16- or 32-bit
integers or of #XA_F32, of the labels' size.
@param columns, column_count the table's columns, in order; at most 256.
@param options null for the defaults; heeds the spacings.
@param outputs where the results go.
*/
XA_API xa_status xa_regions_measure(xa_context* context, const xa_image* labels,
                                    const xa_image* values, const xa_column* columns,
                                    int32_t column_count, const xa_regions_options* options,
                                    const xa_regions_measures* outputs);

/** Replaces each id in `old_ids` by its counterpart in `new_ids`, and every other by 0.

@param context the context.
@param labels a label image. A negative id is #XA_ERROR_DATA.
@param old_ids one column of integers, for all items of a batch. Of repeated ones the last holds.
Null, like `new_ids`, if there are none.
@param new_ids as many of any type, floats too.
@param outputs `result` has the type of `new_ids`.
*/
XA_API xa_status xa_relabel(xa_context* context, const xa_image* labels, const xa_image* old_ids,
                            const xa_image* new_ids, const xa_regions_outputs* outputs);

/** Numbers the ids of a label image 1 … count in ascending order, as #XA_I32. A negative one is
#XA_ERROR_DATA. */
XA_API xa_status xa_renumber(xa_context* context, const xa_image* labels,
                             const xa_regions_outputs* outputs);

/** Of each value but 0, keeps the `n` largest components. Ties go to the first in raster order.

Here and in the three functions below, `image` has one channel of integers of any size, and the
result has its type. A *component* is a connected set of equal pixels. Heeds `connectivity`.
*/
XA_API xa_status xa_keep_largest(xa_context* context, const xa_image* image,
                                 const xa_regions_options* options,
                                 const xa_regions_outputs* outputs);

/** Makes the components of fewer than `min_area` pixels 0. Heeds `connectivity`. */
XA_API xa_status xa_remove_small(xa_context* context, const xa_image* image,
                                 const xa_regions_options* options,
                                 const xa_regions_outputs* outputs);

/** Makes the components that touch the border 0. Heeds `connectivity`. */
XA_API xa_status xa_clear_border(xa_context* context, const xa_image* image,
                                 const xa_regions_options* options,
                                 const xa_regions_outputs* outputs);

/** Gives each hole of at most `max_area` pixels the value round it. A *hole* is a 4- or 6-connected
part of the background that misses the border, and whose 4 or 6 neighbours have only one value. */
XA_API xa_status xa_fill_holes(xa_context* context, const xa_image* image,
                               const xa_regions_options* options,
                               const xa_regions_outputs* outputs);

/** Gives the background within `distance` of a region the id of its nearest pixel, of equally near
ones the first in raster order. The result has the labels' type. Heeds the spacings. */
XA_API xa_status xa_expand(xa_context* context, const xa_image* labels,
                           const xa_regions_options* options, const xa_regions_outputs* outputs);

/** Floods an image from markers.

A path from a marker costs (the greatest height on it, its steps since it first reached that
height), compared in that order. A pixel costs the least of all paths within the mask, and takes the
id of its neighbour with the least (cost, index in raster order). Markers keep their own.

@param context the context.
@param image the heights: one channel of 8-, 16- or 32-bit integers or of #XA_F32. A NaN inside the
mask is #XA_ERROR_DATA.
@param markers a label image. A negative id is #XA_ERROR_DATA.
@param mask null, or 8-, 16- or 32-bit integers that are 0 where nothing is flooded.
@param options null for the defaults; heeds `connectivity`.
@param outputs `result` has the markers' type, and is 0 where no path leads.
*/
XA_API xa_status xa_watershed(xa_context* context, const xa_image* image, const xa_image* markers,
                              const xa_image* mask, const xa_regions_options* options,
                              const xa_regions_outputs* outputs);

/** Labels the peaks of an image: the regional maxima of `image` − `prominence`, reconstructed by
dilation under `image`. All neighbours are connected, and each island of the mask has a peak.

@param context the context.
@param image, mask as for xa_watershed().
@param options null for the defaults; heeds `prominence`.
@param outputs `result` is #XA_I32, with the peaks numbered 1 … count in raster order.
*/
XA_API xa_status xa_peaks(xa_context* context, const xa_image* image, const xa_image* mask,
                          const xa_regions_options* options, const xa_regions_outputs* outputs);

/** Splits objects that touch: floods the negated distance to the mask's outside from that
distance's peaks, with all neighbours connected. Every pixel of the mask gets a label.

@param context the context.
@param mask one channel of 8-, 16- or 32-bit integers.
@param options null for the defaults; heeds `prominence` and the spacings.
@param outputs `result` is #XA_I32, with the objects numbered 1 … count as their peaks are.
*/
XA_API xa_status xa_split(xa_context* context, const xa_image* mask,
                          const xa_regions_options* options, const xa_regions_outputs* outputs);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
