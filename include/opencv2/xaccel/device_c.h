/** @file
The device and the last error of the CvArr wrappers, which each thread has for itself.
*/
#ifndef OPENCV_XACCEL_DEVICE_C_H
#define OPENCV_XACCEL_DEVICE_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/xa_core.h"

/* C++ may leave out the same arguments as in OpenCV's C functions. */
#ifdef __cplusplus
#define XA_DEFAULT(value) = value
extern "C" {
#else
#define XA_DEFAULT(value)
#endif

/** @addtogroup xaccel_c
@{ */

/** A `CvMat` or an `IplImage`. */
typedef void CvArr;

/** @brief Chooses the device for this thread's later calls, as cv::xaccel::setDevice does.

If it is missing, they return #XA_ERROR_NO_DEVICE. */
XA_API xa_status xaSetDevice(xa_device device);

/** @brief The choice made by xaSetDevice() on this thread; #XA_DEVICE_AUTO at first. */
XA_API xa_device xaGetDevice(void);

/** @brief The device that ran this thread's last operation. */
XA_API xa_device xaGetLastDevice(void);

/** @brief Why this thread's last call failed, or "" if it did not. */
XA_API const char* xaGetErrorMessage(void);

/** @brief Frees the contexts, and so the scratch, that this thread keeps. */
XA_API void xaReleaseContexts(void);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
