// The memory that an engine keeps between calls.
#include "core/backend.h"

#include <string.h>

typedef struct xa_retired {
    struct xa_retired* next;
    void* data;
} xa_retired;

xa_status xa_allocate_host(xa_error* error, size_t size, void** data)
{
    *data = xa_allocate_aligned(size);
    return *data ? XA_OK : XA_FAIL(error, XA_ERROR_MEMORY, "no host memory for %zu bytes", size);
}

xa_status xa_allocate_state(xa_error* error, size_t size, void** data)
{
    XA_TRY(xa_allocate_host(error, size, data));
    memset(*data, 0, size);
    return XA_OK;
}

static void release(xa_engine* engine, xa_buffer* buffer)
{
    if (buffer->data)
        engine->backend->release(engine, buffer->data);
    *buffer = (xa_buffer){0};
}

// Sets an outgrown buffer aside until the engine closes, because a captured graph still uses it.
static xa_status retire(xa_engine* engine, xa_buffer* buffer)
{
    void* entry = NULL;
    XA_TRY(xa_allocate_host(engine->error, sizeof(xa_retired), &entry));
    *(xa_retired*)entry = (xa_retired){engine->retired, buffer->data};
    engine->retired = entry;
    *buffer = (xa_buffer){0};
    return XA_OK;
}

static bool lends_to_graph(const xa_engine* engine)
{
    return engine->is_capturing && !engine->is_borrowing;
}

static xa_status grow(xa_engine* engine, xa_buffer* buffer, size_t size)
{
    // Freeing waits for the device, which a thread should not do while it captures.
    if (buffer->is_in_graph || (buffer->data && lends_to_graph(engine)))
        XA_TRY(retire(engine, buffer));
    release(engine, buffer);
    void* data = NULL;
    XA_TRY(engine->backend->allocate(engine, size, &data));
    *buffer = (xa_buffer){.data = data, .size = size};
    return XA_OK;
}

xa_status xa_reserve(xa_engine* engine, xa_buffer* buffer, size_t size)
{
    if (size > buffer->size)
        XA_TRY(grow(engine, buffer, size));
    buffer->is_in_graph |= lends_to_graph(engine) && size > 0;
    return XA_OK;
}

void xa_release_unused_buffers(xa_engine* engine)
{
    if (!engine->scratch.is_in_graph)
        release(engine, &engine->scratch);
    if (!engine->staging.is_in_graph)
        release(engine, &engine->staging);
    if (!engine->intermediates.is_in_graph)
        release(engine, &engine->intermediates);
}

void xa_release_all_buffers(xa_engine* engine)
{
    release(engine, &engine->scratch);
    release(engine, &engine->staging);
    release(engine, &engine->intermediates);
    while (engine->retired) {
        xa_retired* entry = engine->retired;
        engine->retired = entry->next;
        engine->backend->release(engine, entry->data);
        xa_free_aligned(entry);
    }
}

void* xa_take(xa_arena* arena, size_t size)
{
    void* piece = arena->base ? arena->base + arena->used : NULL;
    arena->used += xa_align_up(size, XA_ALIGNMENT);
    return piece;
}

xa_status xa_reserve_scratch(xa_engine* engine, xa_arena* arena)
{
    XA_TRY(xa_reserve(engine, &engine->scratch, arena->used));
    *arena = (xa_arena){.base = engine->scratch.data};
    return XA_OK;
}
