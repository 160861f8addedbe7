// OpenCL buffers, and copies to and from them.
#include "opencl/runtime.h"

#include <string.h>

xa_status xa_opencl_allocate(xa_engine* engine, size_t size, void** data)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    cl_int result = CL_SUCCESS;
    *data = opencl->cl.CreateBuffer(opencl->context, CL_MEM_READ_WRITE, size, NULL, &result);
    return xa_opencl_check(engine, result, "allocating a buffer");
}

// OpenCL keeps a buffer until the commands that use it are complete.
void xa_opencl_release(xa_engine* engine, void* data)
{
    xa_opencl_of(engine)->cl.ReleaseMemObject(data);
}

typedef struct buffer_facts {
    cl_mem_object_type type;
    cl_mem_flags flags;
    cl_context context;
    size_t size;
} buffer_facts;

static bool inspect(const xa_opencl* opencl, cl_mem buffer, buffer_facts* facts)
{
    // By cl_khr_icd an object begins with its driver's table of functions, which the loader follows
    // unchecked. So anything but an object of our driver must be turned away first.
    if (memcmp(buffer, opencl->report, sizeof(void*)) != 0)
        return false;
#define ASK(property, member)                                                                      \
    (opencl->cl.GetMemObjectInfo(buffer, property, sizeof(__typeof__(member)), &(member), NULL) == \
     CL_SUCCESS)
    return ASK(CL_MEM_TYPE, facts->type) && ASK(CL_MEM_FLAGS, facts->flags) &&
           ASK(CL_MEM_CONTEXT, facts->context) && ASK(CL_MEM_SIZE, facts->size);
#undef ASK
}

xa_status xa_opencl_check_view(xa_engine* engine, const char* name, const xa_image* view,
                               bool is_output)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    buffer_facts buffer = {0};
    if (!inspect(opencl, view->data, &buffer) || buffer.type != CL_MEM_OBJECT_BUFFER)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "%s is said to be in OpenCL memory, but is no buffer of the device's driver",
                       name);
    if (buffer.context != opencl->context)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "%s must belong to the OpenCL context of opencl_queue", name);
    if (buffer.flags & (is_output ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT, "%s must be a buffer that kernels may %s",
                       name, is_output ? "write" : "read");

    const int64_t first_row = (int64_t)view->offset;
    const int64_t last_row = first_row + (view->height - 1) * (int64_t)view->stride;
    if (last_row < 0 ||
        (size_t)(last_row > first_row ? last_row : first_row) + xa_row_bytes(view) > buffer.size)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "%s must lie within its buffer of %zu bytes", name, buffer.size);
    return XA_OK;
}

// Copies with the host block, since the caller may free its memory as soon as the call returns.
static xa_status copy_rectangle(xa_engine* engine, const xa_image* to, const xa_image* from)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    const size_t region[] = {xa_row_bytes(to), (size_t)to->height, 1};
    const size_t to_origin[] = {to->offset, 0, 0}, from_origin[] = {from->offset, 0, 0};
    const size_t to_stride = (size_t)to->stride, from_stride = (size_t)from->stride;
    cl_int result;
    if (to->memory == XA_MEMORY_HOST)
        result = opencl->cl.EnqueueReadBufferRect(opencl->queue, from->data, CL_TRUE, from_origin,
                                                  to_origin, region, from_stride, 0, to_stride, 0,
                                                  to->data, 0, NULL, NULL);
    else if (from->memory == XA_MEMORY_HOST)
        result = opencl->cl.EnqueueWriteBufferRect(opencl->queue, to->data, CL_TRUE, to_origin,
                                                   from_origin, region, to_stride, 0, from_stride,
                                                   0, from->data, 0, NULL, NULL);
    else
        result = opencl->cl.EnqueueCopyBufferRect(opencl->queue, from->data, to->data, from_origin,
                                                  to_origin, region, from_stride, 0, to_stride, 0,
                                                  0, NULL, NULL);
    return xa_opencl_check(engine, result, "copying an image");
}

// NVIDIA's driver wants a whole stride of room for the last row too, which a caller's view need
// not have. So that row is copied on its own.
xa_status xa_opencl_copy(xa_engine* engine, const xa_image* to, const xa_image* from)
{
    if (from->memory == XA_MEMORY_HOST || (size_t)from->stride == xa_row_bytes(from))
        return copy_rectangle(engine, to, from);
    const int32_t last = to->height - 1;
    const xa_image to_rest = xa_rows_of(to, 0, last), from_rest = xa_rows_of(from, 0, last);
    if (last > 0)
        XA_TRY(copy_rectangle(engine, &to_rest, &from_rest));
    const xa_image to_last = xa_rows_of(to, last, 1), from_last = xa_rows_of(from, last, 1);
    return copy_rectangle(engine, &to_last, &from_last);
}
