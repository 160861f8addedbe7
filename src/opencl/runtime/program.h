// Building and launching OpenCL kernels.
#ifndef XA_OPENCL_RUNTIME_PROGRAM_H
#define XA_OPENCL_RUNTIME_PROGRAM_H

#include "opencl/runtime/runtime.h"

// A build that fails leaves the compiler's log as the message.
xa_status xa_opencl_build(xa_engine* engine, const char** sources, cl_uint count,
                          const char* options, cl_program* program);

typedef struct xa_opencl_kernel {
    cl_kernel handle;
    size_t max_group_size;
} xa_opencl_kernel;

// Leaves `kernel` alone if it fails.
xa_status xa_opencl_create_kernel(xa_engine* engine, cl_program program, const char* name,
                                  xa_opencl_kernel* kernel);

typedef struct xa_opencl_argument {
    size_t size;
    const void* value; // null for local memory
} xa_opencl_argument;

// An argument that the kernel declares as `type`, which must be a scalar or a cl_mem.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be parenthesised
#define XA_OPENCL_ARGUMENT(type, value) ((xa_opencl_argument){sizeof(type), &(type){value}})

xa_status xa_opencl_launch(xa_engine* engine, cl_kernel kernel, size_t groups, size_t group_size,
                           const xa_opencl_argument* arguments, cl_uint count);

#endif
