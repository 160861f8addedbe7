/** @file
The distance transform for a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_DISTANCE_C_H
#define OPENCV_XACCEL_DISTANCE_C_H
#ifndef OPENCV_BINDING_PARSER

#include "device_c.h"
#include "xa_distance.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** Finds each pixel's distance to the nearest zero pixel, with the arguments of cvDistTransform.

@param src one channel, or a COI, of 8-, 16- or 32-bit integers.
@param dst 32-bit floats; or with `CV_DIST_L1`, bytes, which saturate.
@param distance_type `CV_DIST_L2`, `CV_DIST_L1` or `CV_DIST_C`.
@param mask_size 3, 5 or 0; the distance is exact with each.
@param mask must be null.
@param labels null, or 32-bit integers: the label of the nearest zero pixel.
@param label_type `CV_DIST_LABEL_CCOMP` or `CV_DIST_LABEL_PIXEL`.
*/
XA_API xa_status xaDistTransform(const CvArr* src, CvArr* dst, int distance_type, int mask_size,
                                 const float* mask, CvArr* labels, int label_type);

/** xa_distance() for arrays. `nearest` and `options` may be null. */
XA_API xa_status xaExactDistance(const CvArr* src, CvArr* dst, CvArr* nearest,
                                 const xa_distance_options* options);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
