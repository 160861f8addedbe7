// The OpenCL back end's table of functions. Its only operation is minMaxLoc.
#include "minmax/job.h"
#include "opencl/runtime/runtime.h"

const xa_backend xa_opencl_backend = {
    .device = XA_DEVICE_OPENCL,
    .memory = XA_MEMORY_OPENCL,
    .operations = 1u << XA_OPERATION_MINMAX,
    .describe = xa_opencl_describe,
    .open = xa_opencl_open,
    .close = xa_opencl_close,
    .allocate = xa_opencl_allocate,
    .release = xa_opencl_release,
    .check_view = xa_opencl_check_view,
    .copy = xa_opencl_copy,
    .wait = xa_opencl_wait,
    .minmax = xa_opencl_minmax,
};
