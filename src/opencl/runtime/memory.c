// OpenCL buffers: our own, and the checks of the caller's.
#include "opencl/runtime/runtime.h"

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
    // Under cl_khr_icd, every OpenCL object begins with a pointer to its driver's table of
    // functions, which the loader follows unchecked. So compare that pointer with the one in a
    // buffer of our own, before a wrong pointer can crash the loader.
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

    const xa_extent bytes = xa_extent_of(view);
    if (bytes.begin > buffer.size || bytes.size > buffer.size - bytes.begin)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "%s must lie within its buffer of %zu bytes", name, buffer.size);
    return XA_OK;
}
