// What a context holds, and how it opens an engine.
#ifndef XA_CORE_CONTEXT_H
#define XA_CORE_CONTEXT_H

#include "core/backend.h"
#include "core/rivalry.h"
#include "cuda/runtime/driver.h"

enum { XA_DEVICE_COUNT = XA_DEVICE_REFERENCE + 1 };

struct xa_context {
    xa_context_options options;
    xa_error error;
    xa_rivalries rivalries;
    xa_engine engines[XA_DEVICE_COUNT]; // by xa_device, opened on first use
    xa_device last_device;
    bool lacks_cuda;                // so that `auto` looks for a GPU only once
    xa_pointer_query pointer_query; // tells GPU pointers from the host's; may be null
};

// Null for a device that this build lacks.
const xa_backend* xa_backend_of(xa_device device);
xa_status xa_refuse_unbuilt(xa_error* error, xa_device device);

// `data` is one of a call's arguments on the device, or null if there is none.
xa_status xa_open_engine_for(xa_context* context, xa_device device, const void* data,
                             xa_engine** engine);

static inline xa_status xa_open_engine(xa_context* context, xa_device device, xa_engine** engine)
{
    return xa_open_engine_for(context, device, NULL, engine);
}

static inline xa_status xa_enter(xa_engine* engine)
{
    return engine->backend->enter ? engine->backend->enter(engine) : XA_OK;
}

static inline void xa_leave(xa_engine* engine)
{
    if (engine->backend->leave)
        engine->backend->leave(engine);
}

#endif
