// The OpenCL back end's state: a queue, and what is known of its device.
#ifndef XA_OPENCL_RUNTIME_RUNTIME_H
#define XA_OPENCL_RUNTIME_RUNTIME_H

#include "core/backend.h"
#include "opencl/runtime/loader.h"

enum { XA_OPENCL_REPORT_BYTES = 128 << 10 };

typedef struct xa_opencl {
    xa_opencl_api cl;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_uint compute_units;
    size_t max_group_size;
    cl_ulong local_bytes;
    // A buffer for small results, which kernels write and the host then maps. It lies in host
    // memory if the driver allows.
    cl_mem report;
    // The engine's mailbox (see core/backend.h). OpenCL kernels can write only to buffers, so here
    // it is the host that fills it, from `report`.
    uint64_t mailbox[XA_MAILBOX_SIZE / sizeof(uint64_t)];
} xa_opencl;

static inline xa_opencl* xa_opencl_of(const xa_engine* engine)
{
    return engine->state;
}

// Turns OpenCL's result into a status, with a message that says what was being done.
xa_status xa_opencl_check(xa_engine* engine, cl_int result, const char* action);

xa_status xa_opencl_describe(int32_t index, xa_error* text);
xa_status xa_opencl_open(xa_engine* engine);
void xa_opencl_close(xa_engine* engine);
xa_status xa_opencl_wait(xa_engine* engine);

xa_status xa_opencl_allocate(xa_engine* engine, size_t size, void** data);
void xa_opencl_release(xa_engine* engine, void* data);
xa_status xa_opencl_check_view(xa_engine* engine, const char* name, const xa_image* view,
                               bool is_output);
xa_status xa_opencl_copy(xa_engine* engine, const xa_image* to, const xa_image* from);

#endif
