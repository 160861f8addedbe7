/** @file
The distance transform of a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_DISTANCE_C_H
#define OPENCV_XACCEL_DISTANCE_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/xa_distance.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** @brief xa_distance() for arrays. `options` and `nearest` may be null.

@param image, options as for xa_distance().
@param distance, nearest as in #xa_distance_outputs.
*/
XA_API xa_status xaDistance(const CvArr* image, const xa_distance_options* options, CvArr* distance,
                            CvArr* nearest);

/** @brief Takes the place of `cvDistTransform`.

@param src 8-, 16- or 32-bit integers.
@param dst each pixel's distance to the nearest zero pixel: 32-bit floats; or with `CV_DIST_L1`,
bytes, which saturate.
@param distance_type `CV_DIST_L2`, which is 2; `CV_DIST_L1` or `CV_DIST_C`.
@param mask_size 3, 5 or 0; the distance is exact with each.
@param mask must be null.
@param labels null, or 32-bit integers: the label of the nearest zero pixel.
@param label_type `CV_DIST_LABEL_CCOMP`, which is 0, or `CV_DIST_LABEL_PIXEL`.
*/
XA_API xa_status xaDistTransform(const CvArr* src, CvArr* dst, int distance_type XA_DEFAULT(2),
                                 int mask_size XA_DEFAULT(3), const float* mask XA_DEFAULT(NULL),
                                 CvArr* labels XA_DEFAULT(NULL), int label_type XA_DEFAULT(0));

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
