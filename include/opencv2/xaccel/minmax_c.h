/** @file
minMaxLoc for a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_MINMAX_C_H
#define OPENCV_XACCEL_MINMAX_C_H
#ifndef OPENCV_BINDING_PARSER

#include "device_c.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

struct CvPoint; /* two ints, x and y */

/** Takes the place of `cvMinMaxLoc`, under the rules of xa_minmax().

@param image any depth; one channel, or several of which the COI picks one.
@param min_val null, or receives the minimum; 0 if nothing is selected.
@param max_val likewise for the maximum.
@param min_loc null, or receives the minimum's first place in the ROI; (−1, −1) if nothing is
selected.
@param max_loc likewise for the maximum.
@param mask null, or of the same size, 8-bit, and not 0 where a pixel counts.
*/
XA_API xa_status xaMinMaxLoc(const CvArr* image, double* min_val, double* max_val,
                             struct CvPoint* min_loc, struct CvPoint* max_loc, const CvArr* mask);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
