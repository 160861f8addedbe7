#include "backend.h"

xa_status xa_reserve(xa_engine* engine, xa_buffer* buffer, size_t size)
{
    if (size <= buffer->size)
        return XA_OK;
    if (buffer->data)
        engine->backend->release(engine, buffer->data);
    *buffer = (xa_buffer){0};
    void* data = NULL;
    XA_TRY(engine->backend->allocate(engine, size, &data));
    *buffer = (xa_buffer){data, size};
    return XA_OK;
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
