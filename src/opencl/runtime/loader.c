// Loads OpenCL's functions at run time, and finds devices.
#include "opencl/runtime/loader.h"

#include "platform/library.h"

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

xa_status xa_opencl_load(const char* library, xa_opencl_api* cl, xa_error* error)
{
    void* loader = xa_open_library(library);
    if (!loader)
        return XA_FAIL(error, XA_ERROR_NO_DEVICE, "no OpenCL loader: %s", xa_library_fault());
    const char* missing = NULL;
#define LOAD(name)                                                                                 \
    cl->name = (__typeof__(cl->name))xa_find_function(loader, "cl" #name);                         \
    missing = cl->name ? missing : "cl" #name;
    XA_OPENCL_FUNCTIONS(LOAD)
#undef LOAD
    xa_close_library(loader);
    if (missing)
        return XA_FAIL(error, XA_ERROR_NO_DEVICE, "no OpenCL loader: %s lacks %s", library,
                       missing);
    return XA_OK;
}

// A platform that fails counts as one without devices.
static cl_uint list_devices(const xa_opencl_api* cl, cl_device_type type,
                            cl_device_id devices[MAX_DEVICES])
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0, count = 0;
    if (cl->GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS && count < MAX_DEVICES; i++) {
        cl_uint found = 0;
        if (cl->GetDeviceIDs(platforms[i], type, MAX_DEVICES - count, devices + count, &found) ==
            CL_SUCCESS)
            count += found;
    }
    return count < MAX_DEVICES ? count : MAX_DEVICES;
}

xa_status xa_opencl_find_device(const xa_opencl_api* cl, int32_t index, xa_error* error,
                                cl_device_id* device)
{
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = index < 0 ? list_devices(cl, CL_DEVICE_TYPE_GPU, devices) : 0;
    if (!count)
        count = list_devices(cl, CL_DEVICE_TYPE_ALL, devices);
    if (!count)
        return XA_FAIL(error, XA_ERROR_NO_DEVICE,
                       "no OpenCL device: the loader finds no driver that has one");
    if (index >= (int32_t)count)
        return XA_FAIL(error, XA_ERROR_NO_DEVICE, "no OpenCL device %d: there are %u", index,
                       count);
    *device = devices[index < 0 ? 0 : index];
    return XA_OK;
}
