// The OpenCL loader, opened at run time so that a machine without one runs everything else.
#ifndef XA_OPENCL_RUNTIME_LOADER_H
#define XA_OPENCL_RUNTIME_LOADER_H

#include "core/status.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// clang-format off
#define XA_OPENCL_FUNCTIONS(X)                                                                     \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(GetExtensionFunctionAddressForPlatform)   \
    X(CreateContext) X(RetainContext) X(ReleaseContext)                                            \
    X(CreateCommandQueue) X(GetCommandQueueInfo) X(RetainCommandQueue) X(ReleaseCommandQueue)      \
    X(CreateBuffer) X(GetMemObjectInfo) X(ReleaseMemObject)                                        \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram)            \
    X(CreateKernel) X(GetKernelWorkGroupInfo) X(SetKernelArg) X(ReleaseKernel)                     \
    X(EnqueueNDRangeKernel) X(EnqueueMapBuffer) X(EnqueueUnmapMemObject)                           \
    X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer)                                \
    X(EnqueueReadBufferRect) X(EnqueueWriteBufferRect) X(EnqueueCopyBufferRect) X(Finish)
// clang-format on

// Pointers to OpenCL's functions, named without the prefix "cl".
typedef struct xa_opencl_api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name
#define XA_DECLARE(name) __typeof__(cl##name)* name;
    XA_OPENCL_FUNCTIONS(XA_DECLARE)
#undef XA_DECLARE
} xa_opencl_api;

xa_status xa_opencl_load(const char* library, xa_opencl_api* cl, xa_error* error);

// The `index`-th device, counting through all platforms. For -1, the first GPU or else any device.
xa_status xa_opencl_find_device(const xa_opencl_api* cl, int32_t index, xa_error* error,
                                cl_device_id* device);

#endif
