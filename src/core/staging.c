// Moves a call's arguments to where its back end can use them, and the results back.
//
// An argument that the back end cannot use in place is *staged*: the job gets a stand-in for it in
// the engine's staging buffer or, for a small result that is wanted on the host, in its mailbox. A
// *record* is such a small result, and a *table* is an output of which the count decides how many
// rows are written.
#include "core/call.h"

#include <string.h>

// In bytes. Staged rows are padded to ROW_ALIGNMENT unless they are shorter than MIN_PADDED_ROW,
// where padding could multiply their size.
enum { ROW_ALIGNMENT = 16, MIN_PADDED_ROW = 256, RECORD_ALIGNMENT = 8 };

static bool is_wanted_on_host(const xa_argument* argument)
{
    return argument->is_output && argument->given.data && argument->given.memory == XA_MEMORY_HOST;
}

static bool knows_count(const xa_call* call)
{
    return call->count_argument && is_wanted_on_host(call->count_argument);
}

// If the caller does not want the count but the call will wait for the device anyway, fetches it
// all the same: its status is how a back end reports a fault in the data.
static void want_count_if_waiting(xa_call* call)
{
    if (!call->count_argument || call->count_argument->given.data)
        return;
    bool waits = call->engine->backend->memory == XA_MEMORY_HOST;
    XA_FOR_EACH_ARGUMENT (argument, call)
        waits |= is_wanted_on_host(argument);
    if (waits)
        call->count_argument->given.data = &call->count;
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
    XA_FOR_EACH_ARGUMENT (argument, call) {
        xa_image* view = argument->view;
        *view = argument->given;
        const size_t row = xa_row_bytes(view), padded = xa_align_up(row, ROW_ALIGNMENT);
        argument->is_staged = !is_usable_in_place(argument, engine->backend->memory);
        argument->in_mailbox = argument->is_staged && engine->mailbox && argument->is_record &&
                               is_wanted_on_host(argument) && mailed + padded <= XA_MAILBOX_SIZE;
        if (!argument->is_staged)
            continue;
        view->memory = engine->backend->memory;
        view->stride = (ptrdiff_t)(row < MIN_PADDED_ROW ? row : padded);
        view->offset = argument->in_mailbox ? mailed : staged;
        if (argument->in_mailbox)
            mailed += padded;
        else
            staged += xa_align_up((size_t)view->stride * (size_t)view->height, XA_ALIGNMENT);
    }
    return staged;
}

// Whether a back end can copy all rows in one call. None can with a negative stride, or one of 2
// GiB or more.
static bool has_plain_stride(const xa_image* view)
{
    return view->stride > 0 && view->stride <= INT32_MAX;
}

static xa_status copy(xa_engine* engine, const xa_image* to, const xa_image* from, int32_t rows)
{
    const int32_t step = has_plain_stride(to) && has_plain_stride(from) ? rows : 1;
    for (int32_t y = 0; y < rows; y += step) {
        const xa_image to_rows = xa_rows_of(to, y, step), from_rows = xa_rows_of(from, y, step);
        XA_TRY(engine->backend->copy(engine, &to_rows, &from_rows));
    }
    return XA_OK;
}

xa_status xa_stage(xa_call* call)
{
    xa_engine* engine = call->engine;
    want_count_if_waiting(call);
    XA_TRY(xa_reserve(engine, &engine->staging, plan_staging(call)));
    XA_FOR_EACH_ARGUMENT (argument, call) {
        xa_image* view = argument->view;
        if (!argument->is_staged)
            continue;
        view->data = argument->in_mailbox ? engine->mailbox : engine->staging.data;
        if (view->memory != XA_MEMORY_OPENCL) {
            view->data = (char*)view->data + view->offset;
            view->offset = 0;
        }
        // If the host will not learn the count, every row of a table is copied back. So start from
        // the caller's contents, or the unwritten rows would return an earlier call's data.
        const bool goes_back_whole = argument->written != XA_ALL_ROWS && !knows_count(call);
        if (!argument->is_output || goes_back_whole)
            XA_TRY(copy(engine, view, &argument->given, view->height));
    }
    return XA_OK;
}

static int32_t written_rows(const xa_call* call, const xa_argument* argument)
{
    const int32_t all = argument->given.height;
    if (argument->written == XA_ALL_ROWS || !knows_count(call) || call->count.count >= all)
        return all;
    return call->count.count + (argument->written == XA_ROWS_THROUGH_COUNT);
}

// Copies back either the staged tables or all the other staged outputs. The tables go second, since
// the count has to arrive first to say how many rows they have.
static xa_status deliver(xa_call* call, bool tables)
{
    xa_engine* engine = call->engine;
    bool must_wait = false;
    XA_FOR_EACH_ARGUMENT (argument, call) {
        if (!argument->is_staged || !argument->is_output || !argument->given.data ||
            (argument->written != XA_ALL_ROWS) != tables)
            continue;
        must_wait |= is_wanted_on_host(argument);
        if (!argument->in_mailbox)
            XA_TRY(copy(engine, &argument->given, argument->view, written_rows(call, argument)));
    }
    return must_wait ? engine->backend->wait(engine) : XA_OK;
}

xa_status xa_bring_back(xa_call* call)
{
    XA_TRY(deliver(call, false));
    XA_FOR_EACH_ARGUMENT (argument, call)
        if (argument->in_mailbox)
            memcpy(argument->given.data, argument->view->data, xa_row_bytes(argument->view));
    if (knows_count(call)) {
        memmove(&call->count, call->count_argument->given.data, sizeof call->count);
        if (call->count.status != XA_OK)
            return XA_FAIL(call->error, XA_ERROR_DATA, "%s", call->data_fault);
    }
    return deliver(call, true);
}
