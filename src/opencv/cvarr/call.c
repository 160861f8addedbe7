// Views the arrays of a CvArr function, and copies out the channel of an input that has a COI.
#include "opencv/cvarr/call.h"

#include <stdlib.h>
#include <string.h>

static void extract_channel(const xa_image* source, int32_t channel, char* to)
{
    const size_t size = xa_type_size(source->type), pixel_size = size * (size_t)source->channels;
    for (int32_t y = 0; y < source->height; y++) {
        const char* row = (const char*)source->data + y * source->stride + (size_t)channel * size;
        for (int32_t x = 0; x < source->width; x++, to += size)
            memcpy(to, row + (size_t)x * pixel_size, size);
    }
}

static xa_status read_input(xa_cvarr_call* call, const char* name, const CvArr* array,
                            xa_image* view)
{
    xa_cvarr read;
    XA_TRY(xa_read_cvarr(name, array, &read));
    *view = read.view;
    if (!read.coi)
        return XA_OK;
    *view = xa_packed_image(NULL, view->width, view->height, view->type, 1, XA_MEMORY_HOST);
    view->data = malloc((size_t)view->stride * (size_t)view->height);
    if (!view->data) {
        xa_thread_explain("no host memory for the COI of %s", name);
        return XA_ERROR_MEMORY;
    }
    call->copies[call->copy_count++] = (xa_coi_copy){name, read.view, view->data};
    extract_channel(&read.view, read.coi - 1, view->data);
    return XA_OK;
}

static uintptr_t end_of(const xa_image* view)
{
    const size_t row = (size_t)view->width * (size_t)view->channels * xa_type_size(view->type);
    return (uintptr_t)view->data + (size_t)view->stride * (size_t)(view->height - 1) + row;
}

// Refuses an output that overlaps an input with a COI. The core checks every other pair, but cannot
// check this one, since it sees only the copy of the channel.
static xa_status check_apart(const xa_coi_copy* copy, const char* name, const xa_image* output)
{
    if (output->data && (uintptr_t)output->data < end_of(&copy->source) &&
        (uintptr_t)copy->source.data < end_of(output))
        return XA_REFUSE("%s and %s must not overlap", copy->name, name);
    return XA_OK;
}

static xa_status read_output(const xa_cvarr_call* call, const char* name, const CvArr* array,
                             xa_image* view)
{
    xa_cvarr read;
    XA_TRY(xa_read_cvarr(name, array, &read));
    if (read.coi)
        return XA_REFUSE("%s must have no COI", name);
    for (int i = 0; i < call->copy_count; i++)
        XA_TRY(check_apart(&call->copies[i], name, &read.view));
    *view = read.view;
    return XA_OK;
}

xa_image xa_cvarr_input(xa_cvarr_call* call, const char* name, const CvArr* array)
{
    xa_image view = {0};
    if (call->status == XA_OK)
        call->status = read_input(call, name, array, &view);
    return view;
}

xa_image xa_cvarr_output(xa_cvarr_call* call, const char* name, CvArr* array)
{
    xa_image view = {0};
    if (call->status == XA_OK)
        call->status = read_output(call, name, array, &view);
    return view;
}

bool xa_cvarr_start(xa_cvarr_call* call)
{
    if (call->status == XA_OK)
        call->context = xa_thread_context(NULL, NULL, NULL);
    return call->status == XA_OK;
}

xa_status xa_cvarr_finish(xa_cvarr_call* call, xa_status status)
{
    for (int i = 0; i < call->copy_count; i++)
        free(call->copies[i].pixels);
    return call->status == XA_OK ? xa_thread_report(call->context, status) : call->status;
}
