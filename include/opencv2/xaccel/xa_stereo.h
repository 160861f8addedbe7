/** @file
Stereo matching by constant-space belief propagation.
*/
#ifndef OPENCV_XACCEL_XA_STEREO_H
#define OPENCV_XACCEL_XA_STEREO_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

/** How the difference δ between two pixels is measured. */
typedef enum xa_stereo_cost {
    /** By the brightness gradients round them, which bears a change of exposure. δ is up to 48. */
    XA_STEREO_COST_GRADIENT,
    /** As |ΔI|, or as 0.114 |ΔB| + 0.587 |ΔG| + 0.299 |ΔR|. */
    XA_STEREO_COST_ABSOLUTE_DIFFERENCE
} xa_stereo_cost;

/** What becomes of a pixel on which the left and the right view disagree. */
typedef enum xa_stereo_check {
    XA_STEREO_CHECK_FILL, /**< it takes a disparity from the pixels round it */
    XA_STEREO_CHECK_MARK, /**< it gets the disparity `min_disparity - 1` */
    XA_STEREO_CHECK_NONE  /**< the right view is not solved, which is faster and less accurate */
} xa_stereo_check;

/** A pixel costs `data_weight * min(δ, max_data_term)`, and two neighbours whose disparities differ
by Δ cost `min(disc_single_jump * Δ, max_disc_term)`. Each of these four is from 0 to 10⁶. */
typedef struct xa_stereo_options {
    int32_t min_disparity; /**< from -32,768 to 32,767; default 0 */
    int32_t disparities;   /**< how many are searched, from 1 to 1,024; default 128 */
    int32_t iterations;    /**< from 1 to 1,000; default 6. Blocks of 2×2 pixels do a third. */
    /** From 1 to 8; default 4. Every disparity is tried on blocks of 2^(levels − 1) pixels a side,
    but of at least 2, and on all sizes from there to 8. Sizes that are too large for the image
    are left out. */
    int32_t levels;
    /** The disparities that a block of 2×2 pixels keeps, from 1 to 1,024; default 4. Each coarser
    level keeps twice as many, and none more than 8. */
    int32_t candidates;
    /** The bits in use in 16-bit images, from 8 to 16: the top 8 of them are matched, and larger
    samples saturate. With 0, the default, each pair's own range is spread over 8 bits, apart from a
    few outliers. */
    int32_t bits;
    double max_data_term;    /**< default 20 */
    double data_weight;      /**< default 1 */
    double max_disc_term;    /**< default 24 */
    double disc_single_jump; /**< default 4 */
    xa_stereo_cost cost;     /**< default #XA_STEREO_COST_GRADIENT */
    xa_stereo_check check;   /**< default #XA_STEREO_CHECK_FILL */
    xa_channel_order order;  /**< default BGR; only the absolute difference depends on it */
    bool local_minima;       /**< the search prefers the cost's local minima; default true */
    bool subpixel;           /**< default true */
    /** Patches of at most so many pixels are marked, as by `cv::filterSpeckles`. Default 0, for
    none. It needs #XA_STEREO_CHECK_MARK. */
    int32_t speckle_size;
    /** Neighbours are of one patch if their disparities differ by at most so many pixels, from 0 to
    1,024; default 1. */
    int32_t speckle_range;
    uint64_t reserved[7];
} xa_stereo_options;

/** What to compute, at the size of the images. */
typedef struct xa_stereo_outputs {
    /** Of the left image: #XA_I16 in sixteenths of a pixel, or #XA_F32 in pixels. Sixteenths need a
    range within -2,047 … 2,047. */
    xa_image disparity;
    /** Optional, #XA_U8: from 0 to 255. It is high where the match is distinct, the views agree and
    the surface is smooth, and 0 for a marked pixel. Without the check, the views count as
    agreeing. */
    xa_image confidence;
    uint64_t reserved[32];
} xa_stereo_outputs;

XA_API xa_stereo_options xa_stereo_defaults(void);

/** The defaults, with a range and levels that suit images of the given size. Always valid. */
XA_API xa_stereo_options xa_stereo_recommended(int32_t width, int32_t height);

/** Finds, for each pixel (x, y) of the left image, the disparity d at which it matches the pixel
(x − d, y) of the right one.

@param context the context.
@param left 1, 3 or 4 channels of #XA_U8 or #XA_U16; at most 2²⁹ pixels, and 131,072 a side. Alpha
is ignored. It may be a batch, and all the other views then have as many items.
@param right rectified with `left`, and of its size, type and channels.
@param options null for the defaults.
@param outputs where the results go.
*/
XA_API xa_status xa_stereo(xa_context* context, const xa_image* left, const xa_image* right,
                           const xa_stereo_options* options, const xa_stereo_outputs* outputs);

/** xa_stereo() for images in which only some pixels show the scene, as after rectification. The
others are matched with nothing, and those of the left image are marked, whatever the check.

@param context, left, right, options, outputs as for xa_stereo().
@param mask, right_mask one channel of bytes, of the images' size: 0 leaves a pixel of the left or
of the right image out. Either may be null.
*/
XA_API xa_status xa_stereo_masked(xa_context* context, const xa_image* left, const xa_image* right,
                                  const xa_image* mask, const xa_image* right_mask,
                                  const xa_stereo_options* options,
                                  const xa_stereo_outputs* outputs);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
