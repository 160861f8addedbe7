/** @file
Stereo matching of two CvMats or IplImages.
*/
#ifndef OPENCV_XACCEL_STEREO_C_H
#define OPENCV_XACCEL_STEREO_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/xa_stereo.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** @brief xa_stereo() for arrays. `options` and `confidence` may be null.

@param left, right, options as for xa_stereo().
@param disparity, confidence as in #xa_stereo_outputs.
*/
XA_API xa_status xaStereo(const CvArr* left, const CvArr* right, const xa_stereo_options* options,
                          CvArr* disparity, CvArr* confidence);

/** @brief xa_stereo_masked() for arrays. Either mask may be null too.

@param left, right, mask, right_mask, options as for xa_stereo_masked().
@param disparity, confidence as in #xa_stereo_outputs.
*/
XA_API xa_status xaStereoMasked(const CvArr* left, const CvArr* right, const CvArr* mask,
                                const CvArr* right_mask, const xa_stereo_options* options,
                                CvArr* disparity, CvArr* confidence);

/** Takes the place of `CvStereoBMState`. */
typedef struct XaStereoBPState {
    xa_stereo_options options; /**< the caller may change them between calls */
} XaStereoBPState;

/** @brief Takes the place of `cvCreateStereoBMState`.

@param numberOfDisparities how many are searched; 0 keeps the default, as the other options do.
@return null only if memory ran out.
*/
XA_API XaStereoBPState* xaCreateStereoBPState(int numberOfDisparities);

/** @brief Frees `*state` and sets it to null. Null is allowed for either. */
XA_API void xaReleaseStereoBPState(XaStereoBPState** state);

/** @brief Takes the place of `cvFindStereoCorrespondenceBM`.

@param left grey, BGR or BGRA, of 8 or 16 bits.
@param right of the same size and type.
@param disparity 16-bit signed, for sixteenths of a pixel, or 32-bit float, for pixels.
@param state the options.
*/
XA_API xa_status xaFindStereoCorrespondenceBP(const CvArr* left, const CvArr* right,
                                              CvArr* disparity, const XaStereoBPState* state);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
