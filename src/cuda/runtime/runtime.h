// The CUDA back end's state, and its use of the runtime.
#ifndef XA_CUDA_RUNTIME_RUNTIME_H
#define XA_CUDA_RUNTIME_RUNTIME_H

#include "core/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { XA_CUDA_COUNTERS = 64 };

typedef struct xa_cuda {
    int device, callers_device; // the context's device, and the one to restore after a call
    int multiprocessors;
    struct xa_relay* relay; // null until a large copy from or to pageable memory
    int max_shared_bytes;   // for one block
    bool has_fast_doubles; // at half the rate of floats, as in data centres, and not a 32nd or less
    bool overlaps_launches; // whether kernels may start early; see await_previous_kernel
    unsigned* counters;     // XA_CUDA_COUNTERS words on the device, which every call leaves at zero
} xa_cuda;

xa_status xa_cuda_describe(int32_t index, xa_error* text);
xa_status xa_cuda_open(xa_engine* engine);
void xa_cuda_close(xa_engine* engine);
xa_status xa_cuda_enter(xa_engine* engine);
void xa_cuda_leave(xa_engine* engine);
xa_status xa_cuda_allocate(xa_engine* engine, size_t size, void** data);
void xa_cuda_release(xa_engine* engine, void* data);
xa_status xa_cuda_check_view(xa_engine* engine, const char* name, const xa_image* view,
                             bool is_output);
xa_status xa_cuda_copy(xa_engine* engine, const xa_image* to, const xa_image* from);
xa_status xa_cuda_wait(xa_engine* engine);

#ifdef __cplusplus
}
#endif
#endif
