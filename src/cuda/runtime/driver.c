// Calls NVIDIA's driver, if the process has loaded it.
#include "cuda/runtime/driver.h"

#include "platform/library.h"

#include <stddef.h>

// From cuda.h, whose values are fixed.
enum { CUDA_SUCCESS = 0, TYPE_DEVICE = 2 };
enum { MEMORY_TYPE = 2, BUFFER_ID = 7, IS_MANAGED = 8, DEVICE_ORDINAL = 9 };

#ifndef XA_CUDA_EMULATED // the emulator has its own
void* xa_find_in_driver(const char* name)
{
    void* driver = xa_open_loaded_library(XA_CUDA_DRIVER_LIBRARY);
    if (!driver)
        return NULL;
    void* function = xa_find_function(driver, name);
    xa_close_library(driver);
    return function;
}
#endif

xa_pointer_query xa_find_pointer_query(void)
{
    return (xa_pointer_query)xa_find_in_driver("cuPointerGetAttributes");
}

xa_driver xa_find_driver(void)
{
    return (xa_driver){
        .query_pointer = xa_find_pointer_query(),
        .get_device = (int (*)(int*, int))xa_find_in_driver("cuDeviceGet"),
        .get_context = (int (*)(void**))xa_find_in_driver("cuCtxGetCurrent"),
        .get_context_device = (int (*)(int*))xa_find_in_driver("cuCtxGetDevice"),
        .set_context = (int (*)(void*))xa_find_in_driver("cuCtxSetCurrent"),
        .get_primary_state =
            (int (*)(int, unsigned*, int*))xa_find_in_driver("cuDevicePrimaryCtxGetState"),
        .retain_primary_context =
            (int (*)(void**, int))xa_find_in_driver("cuDevicePrimaryCtxRetain"),
        .release_primary_context = (int (*)(int))xa_find_in_driver("cuDevicePrimaryCtxRelease_v2"),
    };
}

// If the process has not initialised the driver, the query fails, and does not initialise it.
static xa_allocation inspect(xa_pointer_query query, const void* data)
{
    const int attributes[] = {MEMORY_TYPE, IS_MANAGED, DEVICE_ORDINAL, BUFFER_ID};
    unsigned type = 0, is_managed = 0;
    xa_allocation found = {0};
    void* values[] = {&type, &is_managed, &found.device, &found.id};
    if (!query || query(4, attributes, values, (uintptr_t)data) != CUDA_SUCCESS || !type)
        return (xa_allocation){.device = -1};
    found.is_only_on_gpu = type == TYPE_DEVICE && !is_managed;
    return found;
}

bool xa_is_only_on_gpu(xa_pointer_query query, const void* data)
{
    return inspect(query, data).is_only_on_gpu;
}

xa_allocation xa_find_allocation(const xa_driver* driver, const void* data)
{
    return inspect(driver->query_pointer, data);
}

static int handle_of(const xa_driver* driver, int index)
{
    int handle = -1; // which the driver refuses
    driver->get_device(&handle, index);
    return handle;
}

bool xa_is_current_device(const xa_driver* driver, int index, void** context)
{
    int handle = -1;
    *context = NULL;
    return driver->get_context(context) == CUDA_SUCCESS && *context &&
           driver->get_context_device(&handle) == CUDA_SUCCESS &&
           handle == handle_of(driver, index);
}

bool xa_has_cuda_started(int32_t index)
{
    const xa_driver driver = xa_find_driver();
    void* context = NULL;
    unsigned flags = 0;
    int is_active = 0;
    if (!driver.get_context || !driver.get_device || !driver.get_primary_state ||
        driver.get_context(&context) != CUDA_SUCCESS)
        return false;
    if (index < 0 && context)
        return true;
    const int handle = handle_of(&driver, index < 0 ? 0 : index);
    return driver.get_primary_state(handle, &flags, &is_active) == CUDA_SUCCESS && is_active;
}

int xa_enter_device(const xa_driver* driver, int index)
{
    void* primary = NULL;
    const int result = driver->retain_primary_context(&primary, handle_of(driver, index));
    return result == CUDA_SUCCESS ? driver->set_context(primary) : result;
}

void xa_leave_device(const xa_driver* driver, int index, void* earlier_context)
{
    driver->set_context(earlier_context);
    driver->release_primary_context(handle_of(driver, index));
}

void xa_keep_device_started(const xa_driver* driver, int index)
{
    void* primary = NULL;
    driver->retain_primary_context(&primary, handle_of(driver, index));
}
