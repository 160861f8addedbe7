// Tells a GPU's pointers from the host's without starting CUDA, so that the CPU can refuse them.
#ifndef XA_CUDA_RUNTIME_DRIVER_H
#define XA_CUDA_RUNTIME_DRIVER_H

#include <stdbool.h>

// The driver's cuPointerGetAttributes.
typedef int (*xa_pointer_query)(unsigned count, const int* attributes, void** values,
                                unsigned long long pointer);

// Null unless the process has already loaded NVIDIA's driver.
xa_pointer_query xa_find_pointer_query(void);

// Whether anything in the process has initialised the driver. Asking does not.
bool xa_has_cuda_started(void);

// Whether the host cannot reach `data`. It can reach pinned and managed memory.
bool xa_is_only_on_gpu(xa_pointer_query query, const void* data);

#endif
