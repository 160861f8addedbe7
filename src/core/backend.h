// The table of functions behind which each back end computes, and an opened back end: an engine.
#ifndef XA_CORE_BACKEND_H
#define XA_CORE_BACKEND_H

#include "core/image.h"
#include "core/status.h"
#include "platform/memory.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum xa_operation {
    XA_OPERATION_LABEL,
    XA_OPERATION_DISTANCE,
    XA_OPERATION_SUPERPIXELS,
    XA_OPERATION_STEREO,
    XA_OPERATION_MINMAX,
    XA_OPERATION_COUNT
} xa_operation;

#define XA_EVERY_OPERATION ((1u << XA_OPERATION_COUNT) - 1)

// A job is a call whose arguments have been checked. Its views are absent (null data) or in the
// back end's memory, aligned to their type, with a positive stride and, OpenCL aside, no offset.
struct xa_label_job;
struct xa_distance_job;
struct xa_superpixels_job;
struct xa_sp_survey;
struct xa_stereo_job;
struct xa_minmax_job;

typedef struct xa_engine xa_engine;

typedef struct xa_backend {
    xa_device device;
    xa_memory memory;
    unsigned operations; // a bit for each xa_operation whose entry below is set

    // Leaves the device's model in `text` as its message, or fails with why there is none.
    xa_status (*describe)(int32_t index, xa_error* text);
    // Optional. `close` also follows an `open` that failed.
    xa_status (*open)(xa_engine* engine);
    void (*close)(xa_engine* engine);
    // Optional. They bracket every use, to make the device current and restore the caller's.
    xa_status (*enter)(xa_engine* engine);
    void (*leave)(xa_engine* engine);

    xa_status (*allocate)(xa_engine* engine, size_t size, void** data);
    void (*release)(xa_engine* engine, void* data);
    // Optional. Refuses a view that is not in this device's memory, or not open to that use.
    xa_status (*check_view)(xa_engine* engine, const char* name, const xa_image* view,
                            bool is_output);
    // Enqueues a copy between views of one shape, at least one in the back end's memory.
    xa_status (*copy)(xa_engine* engine, const xa_image* to, const xa_image* from);
    xa_status (*wait)(xa_engine* engine);

    xa_status (*label)(xa_engine* engine, const struct xa_label_job* job);
    xa_status (*distance)(xa_engine* engine, const struct xa_distance_job* job);
    xa_status (*superpixels)(xa_engine* engine, const struct xa_superpixels_job* job);
    xa_status (*superpixels_measure)(xa_engine* engine, struct xa_sp_survey* survey);
    xa_status (*stereo)(xa_engine* engine, const struct xa_stereo_job* job);
    xa_status (*minmax)(xa_engine* engine, const struct xa_minmax_job* job);
} xa_backend;

extern const xa_backend xa_reference_backend, xa_cpu_backend, xa_cuda_backend, xa_opencl_backend;

typedef struct xa_buffer {
    void* data;
    size_t size;
    bool is_in_graph; // a captured call uses it, so it must last as long as the context
} xa_buffer;

// What an operation keeps between calls, such as compiled programs.
typedef struct xa_kept {
    void* state;
    void (*release)(void* state);
} xa_kept;

enum { XA_MAILBOX_SIZE = 1024 };

struct xa_engine {
    const xa_backend* backend; // null until opened
    const xa_context_options* options;
    xa_error* error;
    void* state; // the back end's own
    // Optional host memory that kernels can write to, which saves small results a copy.
    void* mailbox;
    bool is_capturing; // the stream records this call in a CUDA graph; set by `enter`
    xa_buffer scratch, staging;
    struct xa_retired* retired; // outgrown buffers that graphs still use
    xa_kept kept[XA_OPERATION_COUNT];
};

// The library's only source of host memory. It goes back by xa_free_aligned.
xa_status xa_allocate_host(xa_error* error, size_t size, void** data);
// The same, filled with zeros.
xa_status xa_allocate_state(xa_error* error, size_t size, void** data);

// Refuses to go on while the stream is capturing, when CUDA allows no allocation.
xa_status xa_may_allocate(xa_engine* engine);

// Makes `buffer` hold at least `size` bytes. Growing it loses its contents.
xa_status xa_reserve(xa_engine* engine, xa_buffer* buffer, size_t size);

// Gives back the scratch and the staging, unless a graph uses them.
void xa_release_unused_buffers(xa_engine* engine);
void xa_release_all_buffers(xa_engine* engine);

// Carves scratch into pieces. One layout function is run twice, to measure and then to carve:
//     xa_arena arena = {0};
//     lay_out(&arena, job);
//     XA_TRY(xa_reserve_scratch(engine, &arena));
//     const pieces scratch = lay_out(&arena, job);
// Scratch holds whatever the last call left in it.
typedef struct xa_arena {
    char* base;
    size_t used;
} xa_arena;

void* xa_take(xa_arena* arena, size_t size);

#define XA_TAKE(arena, type, count) ((type*)xa_take(arena, sizeof(type) * (size_t)(count)))

xa_status xa_reserve_scratch(xa_engine* engine, xa_arena* arena);

#ifdef __cplusplus
}
#endif
#endif
