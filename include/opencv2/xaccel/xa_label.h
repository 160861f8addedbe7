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
    /** The component's smallest `(z * height + y) * width + x`. With a background, which is 0,
    that plus 1. */
    XA_NUMBERING_FIRST_PIXEL
} xa_numbering;

/** The named methods are those of Oliveira and Lotufo (2010), for comparison. They need their
convention (by value, no background, 4-connected, first-pixel labels), give only labels and the
count of a single image, and may wait for the device. On the CPU each of them is `gold`. */
typedef enum xa_label_method {
    XA_LABEL_AUTO, /**< the fast one */
    XA_LABEL_GOLD,
    XA_LABEL_UF,
    XA_LABEL_UF_HYBRID,
    XA_LABEL_LEQUIV,
    XA_LABEL_NAIVE_PROP
} xa_label_method;

typedef struct xa_label_options {
    /** 8 (default) or 4. In a volume 26, 18 or 6, where 8 also stands for all neighbours. */
    int32_t connectivity;
    bool by_value;       /**< neighbours join only if equal; by default any two foreground do */
    bool has_background; /**< default true; can be false only by value */
    int64_t background;  /**< the value of pixels that belong to no component; default 0 */
    xa_numbering numbering;
    /** Components with an area outside this range become background, and are neither numbered nor
    counted. Needs consecutive numbering. The defaults, 0 and `INT32_MAX`, keep all. */
    int32_t min_area, max_area;
    xa_label_method method;
    uint64_t reserved[8];
} xa_label_options;

/** The columns of xa_label_outputs::stats, which are OpenCV's `CC_STAT_*`. */
enum { XA_STAT_LEFT, XA_STAT_TOP, XA_STAT_WIDTH, XA_STAT_HEIGHT, XA_STAT_AREA, XA_STAT_COLUMNS };

/** A volume has two columns more. */
enum { XA_STAT_FRONT = XA_STAT_COLUMNS, XA_STAT_DEPTH, XA_VOLUME_STAT_COLUMNS };

/** What to compute; all but `labels` may be absent.

Row i of a table describes label i, so row 0 is the background. Tables need consecutive numbering
and have one height, which is their capacity: labels past it are counted but not described, and rows
past the count are unspecified. Where the background is empty, its integers are 0 and its floats
NaN. A volume's tables are wider, and a batch has a batch of tables, one for each item.
*/
typedef struct xa_label_outputs {
    /** #XA_I32 or #XA_U16, of the image's size. More than 65,535 components in 16 bits are
    #XA_ERROR_DATA. First-pixel labels need 32 bits. */
    xa_image labels;
    /** An #xa_count for each item: the components, without the background. A batch needs it for
    16-bit labels. */
    xa_place count;
    /** #XA_I32, 5 wide: left, top, width, height, area. Of a volume 7: then front, depth. */
    xa_image stats;
    xa_image centroids; /**< #XA_F64, 2 wide: the mean of x and of y. Of a volume 3, with z. */
    /** #XA_F64, 3 wide: the covariances xx, xy, yy. Of a volume 6: then xz, yz, zz. */
    xa_image covariances;
    xa_image intensity; /**< #XA_F64, 3 wide: the minimum, maximum and mean of `values` */
    uint64_t reserved[48];
} xa_label_outputs;

XA_API xa_label_options xa_label_defaults(void);

/** Labels the connected components of an image or a volume, or of each in a batch.

@param context the context.
@param image one channel of 8-, 16- or 32-bit integers; at most 2³¹ − 1 pixels in an item. A mask
whose background is 0 may also be #XA_F32, where −0 is background too and NaN is not.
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
