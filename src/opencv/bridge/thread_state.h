// What each thread keeps for the functions that take no context. Nothing here throws.
#ifndef XA_OPENCV_BRIDGE_THREAD_STATE_H
#define XA_OPENCV_BRIDGE_THREAD_STATE_H

#include "platform/portable.h"

#include <opencv2/xaccel/device_c.h>

#ifdef __cplusplus
extern "C" {
#endif

// The context for the chosen device and this stream or queue, with OpenCV's threads. Null if memory
// ran out. `cuda_data` is null or a pointer that tells which GPU the call is for.
xa_context* xa_thread_context(void* cuda_stream, void* opencl_queue, const void* cuda_data);

// Records how a core call on that context ended, for xaGetErrorMessage and xaGetLastDevice.
xa_status xa_thread_report(const xa_context* context, xa_status status);

// Leaves a message for xaGetErrorMessage.
XA_FORMATS(1, 2) void xa_thread_explain(const char* format, ...);

// Leaves a message and evaluates to the status of a bad argument.
#define XA_REFUSE(...) (xa_thread_explain(__VA_ARGS__), XA_ERROR_ARGUMENT)

#ifdef __cplusplus
}
#endif
#endif
