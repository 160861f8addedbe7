// A context, and the engines that it opens.
#include "core/context.h"

static void close_engine(xa_engine* engine)
{
    if (engine->backend->begin_closing)
        engine->backend->begin_closing(engine);
    for (int i = 0; i < XA_OPERATION_COUNT; i++)
        if (engine->kept[i].state)
            engine->kept[i].release(engine->kept[i].state);
    xa_release_all_buffers(engine);
    if (engine->backend->close)
        engine->backend->close(engine);
    *engine = (xa_engine){0};
}

xa_status xa_open_engine_for(xa_context* context, xa_device device, const void* data,
                             xa_engine** engine)
{
    const xa_backend* backend = xa_backend_of(device);
    if (!backend)
        return xa_refuse_unbuilt(&context->error, device);
    xa_engine* slot = &context->engines[device];
    if (slot->backend && backend->is_stale && backend->is_stale(slot, data))
        close_engine(slot);
    if (!slot->backend) {
        *slot = (xa_engine){.backend = backend,
                            .options = &context->options,
                            .error = &context->error,
                            .first_data = data};
        const xa_status status = backend->open ? backend->open(slot) : XA_OK;
        if (status != XA_OK) {
            close_engine(slot);
            return status;
        }
        context->pointer_query = xa_find_pointer_query();
    }
    *engine = slot;
    return XA_OK;
}

xa_context_options xa_context_defaults(void)
{
    return (xa_context_options){.device = XA_DEVICE_AUTO, .device_index = -1};
}

xa_context* xa_context_create(const xa_context_options* options)
{
    xa_error unread = {0};
    void* memory = NULL;
    if (xa_allocate_state(&unread, sizeof(xa_context), &memory) != XA_OK)
        return NULL;
    xa_context* context = memory;
    context->options = options ? *options : xa_context_defaults();
    return context;
}

void xa_context_destroy(xa_context* context)
{
    if (!context)
        return;
    for (int i = 0; i < XA_DEVICE_COUNT; i++)
        if (context->engines[i].backend)
            close_engine(&context->engines[i]);
    xa_free_aligned(context);
}

void xa_context_set_threads(xa_context* context, int32_t threads)
{
    if (context)
        context->options.threads = threads;
}

xa_status xa_context_wait(xa_context* context)
{
    if (!context)
        return XA_ERROR_ARGUMENT;
    context->error.function = "xa_context_wait";
    context->error.message[0] = '\0';
    for (int i = 0; i < XA_DEVICE_COUNT; i++) {
        xa_engine* engine = &context->engines[i];
        if (!engine->may_be_busy)
            continue;
        XA_TRY(xa_enter(engine));
        const xa_status status = engine->backend->wait(engine);
        xa_leave(engine);
        XA_TRY(status);
    }
    return XA_OK;
}

const char* xa_context_message(const xa_context* context)
{
    return context ? context->error.message : "context is null";
}

xa_device xa_context_last_device(const xa_context* context)
{
    return context ? context->last_device : XA_DEVICE_AUTO;
}

size_t xa_context_scratch_size(const xa_context* context)
{
    size_t size = 0;
    for (int i = 0; context && i < XA_DEVICE_COUNT; i++)
        size += context->engines[i].scratch.size + context->engines[i].intermediates.size;
    return size;
}
