// The CUDA back end's state, and its use of the runtime.
#ifndef XA_CUDA_RUNTIME_RUNTIME_H
#define XA_CUDA_RUNTIME_RUNTIME_H

#include "core/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { XA_CUDA_COUNTERS = 64 };

// What the calling thread had before `enter`, and gets back from `leave`.
typedef struct xa_cuda_caller {
    bool is_displaced; // by the primary context of the engine's device
    void* context;     // the driver's; may be null
    int capture_mode;
} xa_cuda_caller;

// The engine's own buffers, while a captured call borrows others.
typedef struct xa_cuda_set_aside {
    xa_buffer scratch, staging, intermediates, counters;
} xa_cuda_set_aside;

typedef struct xa_cuda {
    int device;
    xa_cuda_caller caller;
    // The driver's number for the mailbox, which a reset of the device ends with all other memory.
    uint64_t mailbox_id;
    // While the engine closes: its CUDA resources are gone, and their addresses may be another's.
    bool is_lost;
    int multiprocessors;
    struct xa_relay* relay; // null until a large copy from or to pageable memory
    int max_shared_bytes;   // for one block
    bool has_fast_doubles; // at half the rate of floats, as in data centres, and not a 32nd or less
    bool overlaps_launches; // whether kernels may start early; see await_previous_kernel
    unsigned* counters;     // XA_CUDA_COUNTERS words on the device, which every call leaves at zero
    xa_buffer counter_buffer;
    bool has_cleared_counters;
    xa_cuda_set_aside set_aside;
} xa_cuda;

xa_status xa_cuda_describe(int32_t index, xa_error* text);
xa_status xa_cuda_open(xa_engine* engine);
bool xa_cuda_is_stale(const xa_engine* engine, const void* data);
void xa_cuda_begin_closing(xa_engine* engine);
void xa_cuda_close(xa_engine* engine);
xa_status xa_cuda_enter(xa_engine* engine);
void xa_cuda_leave(xa_engine* engine);
xa_status xa_cuda_begin_call(xa_engine* engine);
void xa_cuda_end_call(xa_engine* engine);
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
