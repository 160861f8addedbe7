/** @file
Stereo matching for a CvArr, in the shape of `cvCreateStereoBMState`.
*/
#ifndef OPENCV_XACCEL_STEREO_C_H
#define OPENCV_XACCEL_STEREO_C_H
#ifndef OPENCV_BINDING_PARSER

#include "device_c.h"
#include "xa_stereo.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** The caller may change its members between calls. */
typedef struct XaStereoBPState {
    xa_stereo_options options;
    CvArr* confidence; /**< null, or the caller's 8-bit array for xa_stereo_outputs::confidence */
} XaStereoBPState;

/** The default options with that many disparities; 0 keeps their default too. Returns null only if
memory ran out. */
XA_API XaStereoBPState* xaCreateStereoBPState(int numberOfDisparities);

/** Frees `*state` and sets it to null. Null is allowed for either. */
XA_API void xaReleaseStereoBPState(XaStereoBPState** state);

/** Matches a rectified pair, as xa_stereo() does.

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
