// What a back end must provide, as a table of functions; and the *engine*, which is a back end
// opened for one context, with the memory that it keeps between calls.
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
    XA_OPERATION_REGIONS,
    XA_OPERATION_COUNT
} xa_operation;

#define XA_EVERY_OPERATION ((1u << XA_OPERATION_COUNT) - 1)

// A *job* is a call whose arguments have been checked. Each of its views (xa_image) is either
// absent, with null data, or in the back end's memory, aligned to its type, with positive strides
// and, except in OpenCL, an offset of 0.
struct xa_label_job;
struct xa_distance_job;
struct xa_superpixels_job;
struct xa_sp_survey;
struct xa_stereo_job;
struct xa_minmax_job;
struct xa_regions_steps;

typedef struct xa_engine xa_engine;

typedef struct xa_backend {
    xa_device device;
    xa_memory memory;
    unsigned operations; // a bit for each xa_operation whose entry below is set

    // Writes the device's model as the message of `text`, or fails with the reason that there is no
    // such device.
    xa_status (*describe)(int32_t index, xa_error* text);
    // CUDA's alone. Whether the process has started that device; asking does not.
    bool (*has_started)(int32_t index);
    // Optional. `close` is called even after an `open` that failed, and must free what that left.
    xa_status (*open)(xa_engine* engine);
    void (*close)(xa_engine* engine);
    // Optional. Comes before the release of the engine's buffers, which comes before `close`.
    void (*begin_closing)(xa_engine* engine);
    // Optional. Whether the engine has to be opened anew for a call with this data on a device,
    // which is null if all its arguments are on the host.
    bool (*is_stale)(const xa_engine* engine, const void* data);
    // Optional. They bracket every use, to make the device current and restore the caller's.
    xa_status (*enter)(xa_engine* engine);
    void (*leave)(xa_engine* engine);
    // Optional. They bracket a call's work, within those. `end_call` follows even a failure.
    xa_status (*begin_call)(xa_engine* engine);
    void (*end_call)(xa_engine* engine);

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
    const struct xa_regions_steps* regions;
} xa_backend;

// Null stands for a back end that is not in this build.
static inline bool xa_offers(const xa_backend* backend, xa_operation operation)
{
    return backend && backend->operations >> operation & 1;
}

extern const xa_backend xa_reference_backend, xa_cpu_backend, xa_cuda_backend, xa_opencl_backend;

typedef struct xa_buffer {
    void* data;
    size_t size;
    bool is_in_graph; // a captured CUDA graph uses it, so it must last as long as the context
} xa_buffer;

// What an operation keeps between calls, such as compiled programs.
typedef struct xa_kept {
    void* state;
    void (*release)(void* state);
} xa_kept;

enum { XA_MAILBOX_SIZE = 16 << 10 }; // the counts of 2,048 items

struct xa_engine {
    const xa_backend* backend; // null until opened
    const xa_context_options* options;
    xa_error* error;
    void* state; // the back end's own
    // Optional: XA_MAILBOX_SIZE bytes of host memory that the back end can write directly. Small
    // results, such as a count, go there to spare a copy from the device.
    void* mailbox;
    const void* first_data; // for `open`: like the argument of `is_stale`
    bool is_for_host;       // a call is running, and all its arguments are on the host
    bool may_be_busy;       // some call had data on the device, and so may not have waited
    bool is_capturing;      // the stream records this call in a CUDA graph; set by `enter`
    bool is_borrowing; // the buffers are this captured call's alone, and the allocator keeps them
    xa_buffer scratch, staging; // an operation's working memory, and copies of its arguments
    xa_buffer intermediates;    // what one step of a call leaves for the next
    struct xa_retired* retired; // outgrown buffers that graphs still use
    xa_kept kept[XA_OPERATION_COUNT];
};

// The only source of host memory for the core and the back ends. Free it with xa_free_aligned.
xa_status xa_allocate_host(xa_error* error, size_t size, void** data);
// The same, filled with zeros.
xa_status xa_allocate_state(xa_error* error, size_t size, void** data);

// Fails if the stream is capturing a CUDA graph, which a wait would spoil.
xa_status xa_may_wait(xa_engine* engine);

// Makes `buffer` hold at least `size` bytes. Growing it loses its contents.
xa_status xa_reserve(xa_engine* engine, xa_buffer* buffer, size_t size);

// Gives back the buffers that no graph uses.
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

// The next piece, aligned to XA_ALIGNMENT. Null while the arena is only measuring.
void* xa_take(xa_arena* arena, size_t size);

#define XA_TAKE(arena, type, count) ((type*)xa_take(arena, sizeof(type) * (size_t)(count)))

// Makes the engine's scratch as large as the arena has measured, and resets the arena to carve it.
xa_status xa_reserve_scratch(xa_engine* engine, xa_arena* arena);

#ifdef __cplusplus
}
#endif
#endif
