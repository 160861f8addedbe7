/** @file
The least and the greatest value of a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_MINMAX_C_H
#define OPENCV_XACCEL_MINMAX_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/xa_minmax.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

struct CvPoint; /* two ints, x and y */

/** @brief xa_minmax() for arrays. `mask` and `options` may be null.

@param image, mask, options as for xa_minmax(). With a COI the image counts as that one channel.
@param results receives one result for each channel searched.
*/
XA_API xa_status xaMinmax(const CvArr* image, const CvArr* mask, const xa_minmax_options* options,
                          xa_minmax_result* results);

/** @brief Takes the place of `cvMinMaxLoc`, under the rules of xa_minmax().

If nothing is selected, the values are 0 and the places (−1, −1).

@param image any depth; one channel, or several of which the COI picks one.
@param min_val, max_val null, or each receives its value.
@param min_loc, max_loc null, or each receives its value's first place in the ROI.
@param mask null, or of the same size, 8-bit, and not 0 where a pixel counts.
*/
XA_API xa_status xaMinMaxLoc(const CvArr* image, double* min_val, double* max_val,
                             struct CvPoint* min_loc XA_DEFAULT(NULL),
                             struct CvPoint* max_loc XA_DEFAULT(NULL),
                             const CvArr* mask XA_DEFAULT(NULL));

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
