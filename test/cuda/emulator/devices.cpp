// Two devices, which start when CUDA's would, and the few functions of the driver that are used.
#include "cuda/runtime/driver.h"
#include "cuda_runtime.h"

#include <atomic>
#include <string_view>
#include <utility>

namespace {

struct Context {
    std::atomic<bool> is_started = false;
};

constexpr int device_count = 2;
Context primary_contexts[device_count];
std::atomic<cudaError_t> sticky_error = cudaSuccess;
thread_local Context* current = nullptr;

int get_device(int* handle, int index)
{
    *handle = index;
    return cudaSuccess;
}

int get_context(void** context)
{
    *context = current;
    return cudaSuccess;
}

int get_context_device(int* handle)
{
    return cudaGetDevice(handle);
}

int set_context(void* context)
{
    current = static_cast<Context*>(context);
    return cudaSuccess;
}

int retain_primary_context(void** context, int handle)
{
    primary_contexts[handle].is_started = true;
    *context = &primary_contexts[handle];
    return cudaSuccess;
}

int release_primary_context(int)
{
    return cudaSuccess;
}

int get_primary_state(int handle, unsigned* flags, int* is_started)
{
    *flags = 0;
    *is_started = primary_contexts[handle].is_started;
    return cudaSuccess;
}

template <typename Function>
std::pair<std::string_view, void*> named(const char* name, Function* function)
{
    return {name, reinterpret_cast<void*>(function)};
}

} // namespace

void* xa_find_in_driver(const char* name)
{
    for (const auto& [known, function] :
         {named("cuPointerGetAttributes", emulator::query_pointer),
          named("cuDeviceGet", get_device), named("cuCtxGetCurrent", get_context),
          named("cuCtxGetDevice", get_context_device), named("cuCtxSetCurrent", set_context),
          named("cuDevicePrimaryCtxRetain", retain_primary_context),
          named("cuDevicePrimaryCtxRelease_v2", release_primary_context),
          named("cuDevicePrimaryCtxGetState", get_primary_state)})
        if (known == name)
            return function;
    return nullptr;
}

cudaError_t emulator::use_device()
{
    if (!current)
        current = &primary_contexts[0];
    current->is_started = true;
    return sticky_error;
}

void emulator_set_sticky_error(cudaError_t error)
{
    sticky_error = error;
}

const char* cudaGetErrorString(cudaError_t error)
{
    if (error >= cudaErrorStreamCaptureUnsupported)
        return "not permitted while capturing";
    if (error == cudaErrorIllegalAddress)
        return "illegal address";
    return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid configuration";
}

cudaError_t cudaGetLastError()
{
    return sticky_error;
}

cudaError_t cudaGetDeviceCount(int* count)
{
    *count = device_count;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device)
{
    *device = current ? static_cast<int>(current - primary_contexts) : 0;
    return cudaSuccess;
}

// As from CUDA 12 on, this starts the device.
cudaError_t cudaSetDevice(int device)
{
    current = &primary_contexts[device];
    return emulator::use_device();
}

cudaError_t cudaDeviceReset()
{
    int device = 0;
    cudaGetDevice(&device);
    emulator::free_all_on(device);
    primary_contexts[device].is_started = false;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int)
{
    *properties = {"emulator", 7, 5};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int)
{
    *value = attribute;
    return cudaSuccess;
}
