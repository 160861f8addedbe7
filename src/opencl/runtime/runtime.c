// Opening and closing a queue: the context's own, or the caller's.
#include "opencl/runtime/runtime.h"

#include "platform/library.h"

#include <string.h>

enum { MAX_NAME = 1024, MAX_EXTENSION_LIST = 8192, MAX_DIMENSIONS = 16 };

xa_status xa_opencl_check(xa_engine* engine, cl_int result, const char* action)
{
    if (result == CL_SUCCESS)
        return XA_OK;
    const bool is_memory = result == CL_OUT_OF_HOST_MEMORY || result == CL_INVALID_BUFFER_SIZE ||
                           result == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return XA_FAIL(engine->error, is_memory ? XA_ERROR_MEMORY : XA_ERROR_DEVICE,
                   "OpenCL %s while %s: error %d", is_memory ? "ran out of memory" : "failed",
                   action, result);
}

xa_status xa_opencl_describe(int32_t index, xa_error* text)
{
    xa_opencl_api cl;
    cl_device_id device = NULL;
    XA_TRY(xa_opencl_load(XA_OPENCL_LIBRARY, &cl, text));
    XA_TRY(xa_opencl_find_device(&cl, index, text, &device));
    char name[MAX_NAME], version[MAX_NAME];
    if (cl.GetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) != CL_SUCCESS ||
        cl.GetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL) != CL_SUCCESS)
        return XA_FAIL(text, XA_ERROR_NO_DEVICE, "the OpenCL device does not tell its name");
    xa_explain(text, "%s (%s)", name, version);
    return XA_OK;
}

static xa_status ask_device(xa_engine* engine, cl_device_info property, size_t size, void* value)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    return xa_opencl_check(engine,
                           opencl->cl.GetDeviceInfo(opencl->device, property, size, value, NULL),
                           "reading the device's properties");
}

static xa_status ask_callers_queue(xa_engine* engine, cl_command_queue_info property, size_t size,
                                   void* value)
{
    const xa_opencl_api* cl = &xa_opencl_of(engine)->cl;
    return xa_opencl_check(
        engine, cl->GetCommandQueueInfo(engine->options->opencl_queue, property, size, value, NULL),
        "inspecting opencl_queue");
}

static xa_status adopt_queue(xa_engine* engine)
{
    xa_opencl* opencl = xa_opencl_of(engine);
    cl_command_queue_properties properties = 0;
    XA_TRY(ask_callers_queue(engine, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "the context's opencl_queue must run in order");
    cl_context context = NULL;
    XA_TRY(ask_callers_queue(engine, CL_QUEUE_DEVICE, sizeof(cl_device_id), &opencl->device));
    XA_TRY(ask_callers_queue(engine, CL_QUEUE_CONTEXT, sizeof(cl_context), &context));
    XA_TRY(xa_opencl_check(engine, opencl->cl.RetainContext(context), "retaining a context"));
    opencl->context = context;
    XA_TRY(xa_opencl_check(engine, opencl->cl.RetainCommandQueue(engine->options->opencl_queue),
                           "retaining a queue"));
    opencl->queue = engine->options->opencl_queue;
    return XA_OK;
}

static xa_status create_queue(xa_engine* engine)
{
    xa_opencl* opencl = xa_opencl_of(engine);
    XA_TRY(xa_opencl_find_device(&opencl->cl, engine->options->device_index, engine->error,
                                 &opencl->device));
    cl_platform_id platform = NULL;
    XA_TRY(ask_device(engine, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int result = CL_SUCCESS;
    opencl->context = opencl->cl.CreateContext(properties, 1, &opencl->device, NULL, NULL, &result);
    XA_TRY(xa_opencl_check(engine, result, "creating a context"));
    opencl->queue = opencl->cl.CreateCommandQueue(opencl->context, opencl->device, 0, &result);
    return xa_opencl_check(engine, result, "creating a queue");
}

static xa_status read_limits(xa_engine* engine)
{
    xa_opencl* opencl = xa_opencl_of(engine);
    size_t group_sizes[MAX_DIMENSIONS];
    XA_TRY(ask_device(engine, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof group_sizes, group_sizes));
    opencl->max_group_size = group_sizes[0];
    XA_TRY(ask_device(engine, CL_DEVICE_LOCAL_MEM_SIZE, sizeof opencl->local_bytes,
                      &opencl->local_bytes));
    return ask_device(engine, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof opencl->compute_units,
                      &opencl->compute_units);
}

static bool has_extension(const xa_opencl* opencl, const char* name)
{
    char names[MAX_EXTENSION_LIST];
    return opencl->cl.GetDeviceInfo(opencl->device, CL_DEVICE_EXTENSIONS, sizeof names, names,
                                    NULL) == CL_SUCCESS &&
           strstr(names, name);
}

// Creates the report buffer (see runtime.h) in host memory. NVIDIA's driver moves even a
// CL_MEM_ALLOC_HOST_PTR buffer to the device, and mapping it then takes a copy of 9 µs. Its
// extension cl_nv_create_buffer lets kernels write straight to host memory.
static xa_status create_report(xa_engine* engine)
{
    typedef cl_mem(CL_API_CALL * nv_create_buffer)(cl_context, cl_mem_flags, cl_bitfield, size_t,
                                                   void*, cl_int*);
    const cl_bitfield nv_location_host = 1;

    xa_opencl* opencl = xa_opencl_of(engine);
    cl_platform_id platform = NULL;
    XA_TRY(ask_device(engine, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform));
    const nv_create_buffer create_nv =
        has_extension(opencl, "cl_nv_create_buffer")
            ? (nv_create_buffer)opencl->cl.GetExtensionFunctionAddressForPlatform(
                  platform, "clCreateBufferNV")
            : NULL;
    cl_int result = CL_SUCCESS;
    if (create_nv)
        opencl->report = create_nv(opencl->context, CL_MEM_READ_WRITE, nv_location_host,
                                   XA_OPENCL_REPORT_BYTES, NULL, &result);
    else
        opencl->report = opencl->cl.CreateBuffer(opencl->context, CL_MEM_ALLOC_HOST_PTR,
                                                 XA_OPENCL_REPORT_BYTES, NULL, &result);
    return xa_opencl_check(engine, result, "allocating a buffer on the host");
}

xa_status xa_opencl_open(xa_engine* engine)
{
    XA_TRY(xa_allocate_state(engine->error, sizeof(xa_opencl), &engine->state));
    engine->mailbox = xa_opencl_of(engine)->mailbox;
    XA_TRY(xa_opencl_load(XA_OPENCL_LIBRARY, &xa_opencl_of(engine)->cl, engine->error));
    XA_TRY(engine->options->opencl_queue ? adopt_queue(engine) : create_queue(engine));
    XA_TRY(read_limits(engine));
    return create_report(engine);
}

void xa_opencl_close(xa_engine* engine)
{
    xa_opencl* opencl = xa_opencl_of(engine);
    if (!opencl)
        return;
    const xa_opencl_api* cl = &opencl->cl;
    if (opencl->queue) {
        cl->Finish(opencl->queue);
        cl->ReleaseCommandQueue(opencl->queue);
    }
    if (opencl->report)
        cl->ReleaseMemObject(opencl->report);
    if (opencl->context)
        cl->ReleaseContext(opencl->context);
    xa_free_aligned(opencl);
}

xa_status xa_opencl_wait(xa_engine* engine)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    return xa_opencl_check(engine, opencl->cl.Finish(opencl->queue), "waiting for the queue");
}
