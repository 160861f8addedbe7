/** @file
Superpixels of a CvMat or an IplImage.

The measures take the `labels` and the `count` that xaSuperpixels() gave, and fill arrays as
#xa_superpixels_measures describes them.
*/
#ifndef OPENCV_XACCEL_SUPERPIXELS_C_H
#define OPENCV_XACCEL_SUPERPIXELS_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/xa_superpixels.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** @brief xa_superpixels() for arrays. All but `image` and `labels` may be null.

@param image, mask, previous, options as for xa_superpixels().
@param labels, origins as in #xa_superpixels_outputs.
@param count receives the number of regions.
*/
XA_API xa_status xaSuperpixels(const CvArr* image, const CvArr* mask, const CvArr* previous,
                               const xa_superpixels_options* options, CvArr* labels, CvArr* origins,
                               int* count);

/** @brief Fills the tables that are not null. Each has `count` rows. */
XA_API xa_status xaSuperpixelsShapes(const CvArr* labels, int count, CvArr* areas, CvArr* centroids,
                                     CvArr* covariances);

/** @brief Averages `image` over each region, into a table of `count` rows, an image, or both. */
XA_API xa_status xaSuperpixelsMeanColors(const CvArr* labels, int count, const CvArr* image,
                                         CvArr* colors, CvArr* mean_image);

/** @brief Lists the labels that touch in the first `*edge_count` rows of `edges`.

3 × `count` rows are enough. */
XA_API xa_status xaSuperpixelsAdjacency(const CvArr* labels, int count, CvArr* edges,
                                        int* edge_count);

/** @brief Marks the borders between labels with 255: on both sides if `thick`, else on one. */
XA_API xa_status xaSuperpixelsContours(const CvArr* labels, int count, int thick, CvArr* contours);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
