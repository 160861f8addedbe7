// Asks NVIDIA's driver, if the process has loaded it, where a pointer's memory is.
#include "cuda/runtime/driver.h"

#include "platform/library.h"

#include <stddef.h>
#include <stdint.h>

// From cuda.h, whose values are fixed.
enum { CUDA_SUCCESS = 0, ATTRIBUTE_MEMORY_TYPE = 2, ATTRIBUTE_IS_MANAGED = 8, TYPE_DEVICE = 2 };

xa_pointer_query xa_find_pointer_query(void)
{
    void* driver = xa_open_loaded_library(XA_CUDA_DRIVER_LIBRARY);
    if (!driver)
        return NULL;
    const xa_pointer_query query =
        (xa_pointer_query)xa_find_function(driver, "cuPointerGetAttributes");
    xa_close_library(driver);
    return query;
}

bool xa_has_cuda_started(void)
{
    const xa_pointer_query query = xa_find_pointer_query();
    const int attribute = ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    void* value = &type;
    return query && query(1, &attribute, &value, (uintptr_t)&type) == CUDA_SUCCESS;
}

// If the process has not initialised the driver, the query fails, and does not initialise it.
bool xa_is_only_on_gpu(xa_pointer_query query, const void* data)
{
    const int attributes[] = {ATTRIBUTE_MEMORY_TYPE, ATTRIBUTE_IS_MANAGED};
    unsigned type = 0, is_managed = 0;
    void* values[] = {&type, &is_managed};
    return query && query(2, attributes, values, (uintptr_t)data) == CUDA_SUCCESS &&
           type == TYPE_DEVICE && !is_managed;
}
