/** @file
What the CvArr wrappers share.

A `CvArr*` is a `CvMat*` or an `IplImage*`, whose ROI is honoured and whose COI picks a channel of
an input. The wrappers read those structs by their layout, so they need none of OpenCV's C headers,
which OpenCV 5 dropped. They return a status and never throw. Outputs are allocated by the caller.
*/
#ifndef OPENCV_XACCEL_DEVICE_C_H
#define OPENCV_XACCEL_DEVICE_C_H
#ifndef OPENCV_BINDING_PARSER

#include "xa_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

typedef void CvArr;

/** Chooses the device for this thread's later calls, as cv::xaccel::setDevice does. If it is
missing, they return #XA_ERROR_NO_DEVICE. */
XA_API xa_status xaSetDevice(xa_device device);

/** The device that ran this thread's last operation. */
XA_API xa_device xaGetLastDevice(void);

/** Why this thread's last call failed, or "" if it did not. */
XA_API const char* xaGetErrorMessage(void);

/** Frees the contexts, and so the scratch, that this thread keeps. */
XA_API void xaReleaseContexts(void);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
