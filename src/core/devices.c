// The back ends of this build.
#include "core/context.h"

#include <stdio.h>

static const char* const device_names[XA_DEVICE_COUNT] = {"auto", "cpu", "cuda", "opencl",
                                                          "reference"};

const char* xa_device_name(xa_device device)
{
    return (unsigned)device < XA_DEVICE_COUNT ? device_names[device] : "unknown";
}

const xa_backend* xa_backend_of(xa_device device)
{
    static const xa_backend* const backends[XA_DEVICE_COUNT] = {
        [XA_DEVICE_CPU] = &xa_cpu_backend,
        [XA_DEVICE_REFERENCE] = &xa_reference_backend,
#ifdef XA_HAVE_CUDA
        [XA_DEVICE_CUDA] = &xa_cuda_backend,
#endif
#ifdef XA_HAVE_OPENCL
        [XA_DEVICE_OPENCL] = &xa_opencl_backend,
#endif
    };
    return (unsigned)device < XA_DEVICE_COUNT ? backends[device] : NULL;
}

xa_status xa_refuse_unbuilt(xa_error* error, xa_device device)
{
    return XA_FAIL(error, XA_ERROR_NO_DEVICE, "this build of xaccel has no %s back end",
                   xa_device_name(device));
}

xa_status xa_device_describe(xa_device device, int32_t index, char* text, size_t size)
{
    xa_error description = {0};
    const xa_backend* backend = xa_backend_of(device);
    const xa_status status =
        backend ? backend->describe(index, &description) : xa_refuse_unbuilt(&description, device);
    if (text)
        snprintf(text, size, "%s", description.message);
    return status;
}

#ifndef XA_HAVE_CUDA
int32_t xa_cuda_device_of(const void* data)
{
    (void)data;
    return -1;
}

xa_pointer_query xa_find_pointer_query(void)
{
    return NULL;
}

bool xa_is_only_on_gpu(xa_pointer_query query, const void* data)
{
    (void)query, (void)data;
    return false;
}
#endif
