// The library finds OpenCL's functions by name, so dlsym hands it these.
#include "support/ledger.h"

#include "opencl/runtime/loader.h"

#include <dlfcn.h>
#include <string.h>

static struct {
    xa_opencl_api cl;
    cl_mem(CL_API_CALL* CreateBufferNV)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*,
                                        cl_int*);
} real;

// Each macro defines watched_NAME, given the parameters and the call that passes them on.
#define CREATES(type, name, parameters, call)                                                      \
    static type CL_API_CALL watched_##name parameters                                              \
    {                                                                                              \
        cl_int unread = CL_SUCCESS;                                                                \
        result = result ? result : &unread;                                                        \
        *result = CL_OUT_OF_HOST_MEMORY;                                                           \
        type created = attempt_fails() ? NULL : (call);                                            \
        add_live(created != NULL);                                                                 \
        return created;                                                                            \
    }
#define MAY_FAIL(name, change, parameters, call)                                                   \
    static cl_int CL_API_CALL watched_##name parameters                                            \
    {                                                                                              \
        const cl_int result = attempt_fails() ? CL_OUT_OF_HOST_MEMORY : (call);                    \
        add_live(result == CL_SUCCESS ? (change) : 0);                                             \
        return result;                                                                             \
    }
#define RELEASES(name, type)                                                                       \
    static cl_int CL_API_CALL watched_##name(type object)                                          \
    {                                                                                              \
        add_live(-1);                                                                              \
        return real.cl.name(object);                                                               \
    }

// clang-format off
CREATES(cl_context, CreateContext,
        (const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
         void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*), void* data,
         cl_int* result),
        real.cl.CreateContext(properties, count, devices, notify, data, result))
CREATES(cl_command_queue, CreateCommandQueue,
        (cl_context context, cl_device_id device, cl_command_queue_properties flags,
         cl_int* result),
        real.cl.CreateCommandQueue(context, device, flags, result))
CREATES(cl_mem, CreateBuffer,
        (cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* result),
        real.cl.CreateBuffer(context, flags, size, host, result))
CREATES(cl_mem, CreateBufferNV,
        (cl_context context, cl_mem_flags flags, cl_bitfield location, size_t size, void* host,
         cl_int* result),
        real.CreateBufferNV(context, flags, location, size, host, result))
CREATES(cl_program, CreateProgramWithSource,
        (cl_context context, cl_uint count, const char** texts, const size_t* lengths,
         cl_int* result),
        real.cl.CreateProgramWithSource(context, count, texts, lengths, result))
CREATES(cl_kernel, CreateKernel, (cl_program program, const char* name, cl_int* result),
        real.cl.CreateKernel(program, name, result))

MAY_FAIL(RetainContext, 1, (cl_context context), real.cl.RetainContext(context))
MAY_FAIL(RetainCommandQueue, 1, (cl_command_queue queue), real.cl.RetainCommandQueue(queue))
MAY_FAIL(BuildProgram, 0,
         (cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
          void(CL_CALLBACK* notify)(cl_program, void*), void* data),
         real.cl.BuildProgram(program, count, devices, options, notify, data))
// A driver may put off allocating a buffer until a kernel uses it.
MAY_FAIL(EnqueueNDRangeKernel, 0,
         (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
          const size_t* items, const size_t* group, cl_uint count, const cl_event* awaited,
          cl_event* event),
         real.cl.EnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, count,
                                      awaited, event))

RELEASES(ReleaseContext, cl_context)
RELEASES(ReleaseCommandQueue, cl_command_queue)
RELEASES(ReleaseMemObject, cl_mem)
RELEASES(ReleaseProgram, cl_program)
RELEASES(ReleaseKernel, cl_kernel)

#define WATCHED(X)                                                                                 \
    X(CreateContext) X(CreateCommandQueue) X(CreateBuffer) X(CreateProgramWithSource)              \
    X(CreateKernel) X(RetainContext) X(RetainCommandQueue) X(BuildProgram) X(EnqueueNDRangeKernel) \
    X(ReleaseContext) X(ReleaseCommandQueue) X(ReleaseMemObject) X(ReleaseProgram)                 \
    X(ReleaseKernel) X(GetExtensionFunctionAddressForPlatform)
// clang-format on

static void* CL_API_CALL watched_GetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                                        const char* name)
{
    void* address = real.cl.GetExtensionFunctionAddressForPlatform(platform, name);
    if (!address || strcmp(name, "clCreateBufferNV") != 0)
        return address;
    real.CreateBufferNV = address;
    return watched_CreateBufferNV;
}

DECLARE_WRAPPED(dlsym);
void* WRAPPER(dlsym)(void* library, const char* symbol)
{
    void* address = REAL(dlsym)(library, symbol);
#define EXCHANGE(name)                                                                             \
    if (address && strcmp(symbol, "cl" #name) == 0) {                                              \
        real.cl.name = address;                                                                    \
        return watched_##name;                                                                     \
    }
    WATCHED(EXCHANGE)
    return address;
}
