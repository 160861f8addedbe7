// What only NVIDIA's driver can do without starting CUDA on a device that nobody asked for: tell
// where a pointer's memory is, and change the thread's device and back.
#ifndef XA_CUDA_RUNTIME_DRIVER_H
#define XA_CUDA_RUNTIME_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The driver's cuPointerGetAttributes.
typedef int (*xa_pointer_query)(unsigned count, const int* attributes, void** values,
                                unsigned long long pointer);

// Null unless the process has already loaded NVIDIA's driver.
xa_pointer_query xa_find_pointer_query(void);

// Whether the process has a context on that device, or for -1 on the thread's. Asking makes none.
bool xa_has_cuda_started(int32_t index);

// Whether the host cannot reach `data`. It can reach pinned and managed memory.
bool xa_is_only_on_gpu(xa_pointer_query query, const void* data);

// The driver's functions. Each returns 0 or an error.
typedef struct xa_driver {
    xa_pointer_query query_pointer;
    int (*get_device)(int* handle, int index);
    int (*get_context)(void** context);
    int (*get_context_device)(int* handle);
    int (*set_context)(void* context);
    int (*get_primary_state)(int handle, unsigned* flags, int* is_active);
    int (*retain_primary_context)(void** context, int handle);
    int (*release_primary_context)(int handle);
} xa_driver;

// All null unless the process has already loaded the driver.
xa_driver xa_find_driver(void);

// One of the driver's functions by its name, likewise.
void* xa_find_in_driver(const char* name);

typedef struct xa_allocation {
    int32_t device; // -1 if CUDA does not know the memory
    uint64_t id;    // never used twice in a process; 0 if CUDA does not know the memory
    bool is_only_on_gpu;
} xa_allocation;

xa_allocation xa_find_allocation(const xa_driver* driver, const void* data);

// Whether the thread has a context on this device. Gives its context in either case, or null.
bool xa_is_current_device(const xa_driver* driver, int index, void** context);

// Makes a device's primary context current, as the runtime would. Returns 0 or the driver's error.
int xa_enter_device(const xa_driver* driver, int index);
void xa_leave_device(const xa_driver* driver, int index, void* earlier_context);

// Keeps a device's primary context for the life of the process, as the runtime does.
void xa_keep_device_started(const xa_driver* driver, int index);

#ifdef __cplusplus
}
#endif
#endif
