/** @file
Connected components, with statistics.
*/
#ifndef OPENCV_XACCEL_XA_LABEL_H
#define OPENCV_XACCEL_XA_LABEL_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

typedef enum xa_numbering {
    /** 1 … count, in the raster order of the components' first pixels. The background is 0. */
    XA_NUMBERING_CONSECUTIVE,
    /** The component's smallest `y * width + x`. With a background, which is 0, that plus 1. */
    XA_NUMBERING_FIRST_PIXEL
} xa_numbering;

/** The named methods are those of Oliveira and Lotufo (2010), for comparison. They need their
convention (by value, no background, 4-connected, first-pixel labels), give only labels and the
count, and may wait for the device. On the CPU each of them is `gold`. */
typedef enum xa_label_method {
    XA_LABEL_AUTO, /**< the fast one */
    XA_LABEL_GOLD,
    XA_LABEL_UF,
    XA_LABEL_UF_HYBRID,
    XA_LABEL_LEQUIV,
    XA_LABEL_NAIVE_PROP
} xa_label_method;

typedef struct xa_label_options {
    int32_t connectivity; /**< 8 (default) or 4 */
    bool by_value;        /**< neighbours join only if equal; by default any two foreground do */
    bool has_background;  /**< default true; can be false only by value */
    int64_t background;   /**< the value of pixels that belong to no component; default 0 */
    xa_numbering numbering;
    /** Components with an area outside this range become background, and are neither numbered nor
    counted. Needs consecutive numbering. The defaults, 0 and `INT32_MAX`, keep all. */
    int32_t min_area, max_area;
    xa_label_method method;
    uint64_t reserved[8];
} xa_label_options;

/** The columns of xa_label_outputs::stats, which are OpenCV's `CC_STAT_*`. */
enum { XA_STAT_LEFT, XA_STAT_TOP, XA_STAT_WIDTH, XA_STAT_HEIGHT, XA_STAT_AREA, XA_STAT_COLUMNS };

/** What to compute; all but `labels` may be absent.

Row i of a table describes label i, so row 0 is the background. Tables need consecutive numbering
and have one height, which is their capacity: labels past it are counted but not described, and rows
past the count are unspecified. Where the background is empty, its integers are 0 and its floats
NaN.
*/
typedef struct xa_label_outputs {
    /** #XA_I32 or #XA_U16, of the image's size. More than 65,535 components in 16 bits are
    #XA_ERROR_DATA. First-pixel labels need 32 bits. */
    xa_image labels;
    xa_place count;       /**< an #xa_count: the components, without the background */
    xa_image stats;       /**< #XA_I32, 5 wide: left, top, width, height, area */
    xa_image centroids;   /**< #XA_F64, 2 wide: the mean of x and of y */
    xa_image covariances; /**< #XA_F64, 3 wide: the variance of x, the covariance, that of y */
    xa_image intensity;   /**< #XA_F64, 3 wide: the minimum, maximum and mean of `values` */
    uint64_t reserved[48];
} xa_label_outputs;

XA_API xa_label_options xa_label_defaults(void);

/** Labels the connected components of an image.

@param context the context.
@param image one channel of 8-, 16- or 32-bit integers; at most 2³¹ − 1 pixels.
@param values null, or what xa_label_outputs::intensity measures: one channel of 8-, 16- or 32-bit
integers or of #XA_F32, of the image's size. A component that holds a NaN gets three NaNs.
@param options null for the defaults.
@param outputs where the results go.
*/
XA_API xa_status xa_label(xa_context* context, const xa_image* image, const xa_image* values,
                          const xa_label_options* options, const xa_label_outputs* outputs);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
