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
    if (waits && call->items == 1)
        call->count_argument->given.data = &call->count;
}

static bool is_usable_in_place(const xa_argument* argument, xa_memory memory)
{
    xa_image view = argument->given;
    if (argument->is_record)
        view.stride = view.slice_stride = view.item_stride = RECORD_ALIGNMENT;
    const size_t alignment = argument->is_record ? RECORD_ALIGNMENT : xa_type_size(view.type);
    const bool runs_forwards = view.stride > 0 && view.slice_stride > 0 && view.item_stride > 0;
    return view.data && view.memory == memory && runs_forwards && xa_is_aligned(&view, alignment);
}

// Gives each argument that needs it an offset in the mailbox or in staging. Returns staging's size.
static size_t plan_staging(xa_call* call)
{
    const xa_engine* engine = call->engine;
    size_t staged = 0, mailed = 0;
    XA_FOR_EACH_ARGUMENT (argument, call) {
        xa_image* view = argument->view;
        *view = argument->given;
        argument->is_staged = !is_usable_in_place(argument, engine->backend->memory);
        argument->in_mailbox = false;
        if (!argument->is_staged)
            continue;
        const size_t row = xa_row_bytes(view);
        view->memory = engine->backend->memory;
        view->stride = (ptrdiff_t)(row < MIN_PADDED_ROW ? row : xa_align_up(row, ROW_ALIGNMENT));
        view->slice_stride = view->stride * view->height;
        view->item_stride = view->slice_stride * xa_slices(view);
        const size_t size = xa_align_up((size_t)view->item_stride * xa_items(view), ROW_ALIGNMENT);
        argument->in_mailbox = engine->mailbox && argument->is_record &&
                               is_wanted_on_host(argument) && mailed + size <= XA_MAILBOX_SIZE;
        view->offset = argument->in_mailbox ? mailed : staged;
        if (argument->in_mailbox)
            mailed += size;
        else
            staged += xa_align_up(size, XA_ALIGNMENT);
    }
    return staged;
}

// Whether a back end can copy all rows in one call. None can with a negative stride, or one of 2
// GiB or more.
static bool has_plain_stride(const xa_image* view)
{
    return view->stride > 0 && view->stride <= INT32_MAX;
}

static xa_status copy_rows(xa_engine* engine, const xa_image* to, const xa_image* from,
                           int32_t rows)
{
    const int32_t step = has_plain_stride(to) && has_plain_stride(from) ? rows : 1;
    for (int32_t y = 0; y < rows; y += step) {
        const xa_image to_rows = xa_rows_of(to, y, step), from_rows = xa_rows_of(from, y, step);
        XA_TRY(engine->backend->copy(engine, &to_rows, &from_rows));
    }
    return XA_OK;
}

// The planes of a view as one image, if they can be: with their rows, or else with each plane,
// which must then be packed, as a row. Otherwise an absent image.
static xa_image as_one_image(const xa_image* view, bool by_rows)
{
    const int64_t planes = xa_plane_count(view), plane_width = (int64_t)view->width * view->height;
    const ptrdiff_t plane_stride = xa_slices(view) > 1 ? view->slice_stride : view->item_stride;
    const bool planes_are_even = view->item_stride == plane_stride * xa_slices(view);
    xa_image image = xa_plane_of(view, 0, 0);
    if (by_rows && xa_rows_are_even(view) && planes * view->height <= INT32_MAX) {
        image.stride = view->stride;
        image.height *= (int32_t)planes;
    } else if (!by_rows && planes_are_even && xa_is_packed(view) && planes <= INT32_MAX &&
               plane_width <= INT32_MAX) {
        image.width = (int32_t)plane_width;
        image.height = (int32_t)planes;
        image.stride = plane_stride;
    } else {
        image.data = NULL;
    }
    return image;
}

// Copies the first `rows` of an image, or all of a volume or a batch, in as few pieces as it can.
static xa_status copy(xa_engine* engine, const xa_image* to, const xa_image* from, int32_t rows)
{
    if (xa_plane_count(to) == 1)
        return copy_rows(engine, to, from, rows);
    for (int by_rows = 1; by_rows >= 0; by_rows--) {
        const xa_image whole_to = as_one_image(to, by_rows),
                       whole_from = as_one_image(from, by_rows);
        if (whole_to.data && whole_from.data)
            return copy_rows(engine, &whole_to, &whole_from, whole_to.height);
    }
    for (int32_t item = 0; item < xa_items(to); item++)
        for (int32_t z = 0; z < xa_slices(to); z++) {
            const xa_image to_plane = xa_plane_of(to, item, z),
                           from_plane = xa_plane_of(from, item, z);
            XA_TRY(copy_rows(engine, &to_plane, &from_plane, to->height));
        }
    return XA_OK;
}

// Whether all the rows of a table are copied back, and not only those that its count covers.
static bool goes_back_whole(const xa_call* call)
{
    return !knows_count(call) || call->items > 1;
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
        // A table that goes back whole starts from the caller's contents, or its unwritten rows
        // would return an earlier call's data.
        if (!argument->is_output || (argument->written != XA_ALL_ROWS && goes_back_whole(call)))
            XA_TRY(copy(engine, view, &argument->given, view->height));
    }
    return XA_OK;
}

static int32_t written_rows(const xa_call* call, const xa_argument* argument)
{
    const int32_t all = argument->given.height;
    if (argument->written == XA_ALL_ROWS || goes_back_whole(call) || call->count.count >= all)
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
            memcpy(argument->given.data, argument->view->data, (size_t)argument->view->item_stride);
    for (int32_t item = knows_count(call) ? call->items : 0; item-- > 0;) {
        memmove(&call->count, XA_ROW(char, call->count_argument->given, item), sizeof call->count);
        if (call->count.status != XA_OK)
            return XA_FAIL(call->error, XA_ERROR_DATA, "%s", call->data_fault);
    }
    return deliver(call, true);
}
