// Moves a call's arguments to where its back end can use them, and the results back.
#include "call.h"

#include <string.h>

enum { ROW_ALIGNMENT = 16, RECORD_ALIGNMENT = 8 };

static xa_status check_disjoint(xa_call* call)
{
    const xa_argument* end = call->arguments + call->argument_count;
    for (const xa_argument* a = call->arguments; a < end; a++)
        for (const xa_argument* b = a + 1; b < end; b++)
            if ((a->is_output || b->is_output) && a->given.data && b->given.data)
                XA_REQUIRE(call, !xa_overlap(&a->given, &b->given), "%s and %s must not overlap",
                           a->name, b->name);
    return XA_OK;
}

static bool is_wanted_on_host(const xa_argument* argument)
{
    return argument->is_output && argument->given.data && argument->given.memory == XA_MEMORY_HOST;
}

// A call that waits anyway also brings back the count, so that it can report a fault in the data.
static void want_count_if_waiting(xa_call* call)
{
    if (!call->count_argument || call->count_argument->given.data)
        return;
    bool waits = call->engine->backend->memory == XA_MEMORY_HOST;
    for (int i = 0; i < call->argument_count; i++)
        waits |= is_wanted_on_host(&call->arguments[i]);
    if (waits)
        call->count_argument->view->data = call->count_argument->given.data = &call->count;
}

static bool is_usable_in_place(const xa_argument* argument, xa_memory memory)
{
    xa_image view = argument->given;
    if (argument->is_record)
        view.stride = RECORD_ALIGNMENT;
    const size_t alignment = argument->is_record ? RECORD_ALIGNMENT : xa_type_size(view.type);
    return view.data && view.memory == memory && view.stride > 0 && xa_is_aligned(&view, alignment);
}

// Gives each argument that needs it an offset in the mailbox or in staging. Returns staging's size.
static size_t plan_staging(xa_call* call)
{
    const xa_engine* engine = call->engine;
    size_t staged = 0, mailed = 0;
    for (int i = 0; i < call->argument_count; i++) {
        xa_argument* argument = &call->arguments[i];
        xa_image* view = argument->view;
        if (is_usable_in_place(argument, engine->backend->memory))
            continue;
        const size_t row = xa_align_up(xa_row_bytes(view), ROW_ALIGNMENT);
        argument->is_staged = true;
        argument->in_mailbox = engine->mailbox && argument->is_record &&
                               is_wanted_on_host(argument) && mailed + row <= XA_MAILBOX_SIZE;
        view->memory = engine->backend->memory;
        view->stride = (ptrdiff_t)(argument->row_per_label ? xa_row_bytes(view) : row);
        view->offset = argument->in_mailbox ? mailed : staged;
        if (argument->in_mailbox)
            mailed += row;
        else
            staged += xa_align_up((size_t)view->stride * (size_t)view->height, XA_ALIGNMENT);
    }
    return staged;
}

// No device copies rows that run upwards in one piece.
static xa_status copy(xa_engine* engine, const xa_image* to, const xa_image* from, int32_t rows)
{
    const int32_t step = to->stride < 0 || from->stride < 0 ? 1 : rows;
    for (int32_t y = 0; y < rows; y += step) {
        xa_image to_rows = xa_rows_of(to, y, step), from_rows = xa_rows_of(from, y, step);
        if (step == 1)
            to_rows.stride = from_rows.stride = (ptrdiff_t)xa_row_bytes(to);
        XA_TRY(engine->backend->copy(engine, &to_rows, &from_rows));
    }
    return XA_OK;
}

static xa_status stage(xa_call* call)
{
    xa_engine* engine = call->engine;
    for (int i = 0; engine->backend->check_view && i < call->argument_count; i++) {
        const xa_argument* argument = &call->arguments[i];
        if (argument->given.memory != XA_MEMORY_HOST)
            XA_TRY(engine->backend->check_view(engine, argument->name, &argument->given));
    }
    want_count_if_waiting(call);
    XA_TRY(xa_reserve(engine, &engine->staging, plan_staging(call)));
    for (int i = 0; i < call->argument_count; i++) {
        const xa_argument* argument = &call->arguments[i];
        xa_image* view = argument->view;
        if (!argument->is_staged)
            continue;
        view->data = argument->in_mailbox ? engine->mailbox : engine->staging.data;
        if (view->memory != XA_MEMORY_OPENCL) {
            view->data = (char*)view->data + view->offset;
            view->offset = 0;
        }
        if (!argument->is_output)
            XA_TRY(copy(engine, view, &argument->given, view->height));
    }
    return XA_OK;
}

xa_status xa_call_start(xa_call* call, double cpu_seconds)
{
    XA_TRY(check_disjoint(call));
    XA_TRY(xa_choose_engine(call, cpu_seconds));
    XA_TRY(xa_enter(call->engine));
    call->context->last_device = call->engine->backend->device;
    const xa_status status = stage(call);
    if (status != XA_OK)
        xa_leave(call->engine);
    return status;
}

// Copies back the staged tables, up to `label_rows` rows of each, or else all other outputs.
static xa_status deliver(xa_call* call, bool tables, int64_t label_rows)
{
    xa_engine* engine = call->engine;
    bool must_wait = false;
    for (int i = 0; i < call->argument_count; i++) {
        const xa_argument* argument = &call->arguments[i];
        const xa_image* given = &argument->given;
        if (!argument->is_staged || !argument->is_output || !given->data ||
            argument->row_per_label != tables)
            continue;
        must_wait |= is_wanted_on_host(argument);
        const int64_t rows = tables && label_rows < given->height ? label_rows : given->height;
        if (!argument->in_mailbox)
            XA_TRY(copy(engine, given, argument->view, (int32_t)rows));
    }
    return must_wait ? engine->backend->wait(engine) : XA_OK;
}

static xa_status bring_back(xa_call* call)
{
    XA_TRY(deliver(call, false, 0));
    for (int i = 0; i < call->argument_count; i++) {
        const xa_argument* argument = &call->arguments[i];
        if (argument->in_mailbox)
            memcpy(argument->given.data, argument->view->data, xa_row_bytes(argument->view));
    }
    if (!call->count_argument || !is_wanted_on_host(call->count_argument))
        return deliver(call, true, INT32_MAX);
    memmove(&call->count, call->count_argument->given.data, sizeof call->count);
    if (call->count.status != XA_OK)
        return XA_FAIL(call->error, XA_ERROR_DATA, "%s", call->data_fault);
    return deliver(call, true, (int64_t)call->count.count + 1);
}

xa_status xa_call_finish(xa_call* call, xa_status status)
{
    if (status == XA_OK)
        status = bring_back(call);
    xa_leave(call->engine);
    return status;
}
