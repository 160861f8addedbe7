// Checks the arguments of the search for extrema.
#include "minmax/job.h"

#include "core/call.h"
#include "minmax/options.h"

_Static_assert(sizeof(xa_minmax_record) == sizeof(xa_minmax_result) &&
                   offsetof(xa_minmax_record, max_z) == offsetof(xa_minmax_result, max_z),
               "back ends write results as records");

xa_minmax_options xa_minmax_defaults(void)
{
    return (xa_minmax_options){XA_MINMAX_OPTIONS(XA_OPTION_DEFAULT)};
}

static xa_status check_inputs(xa_call* call, const xa_image* image, const xa_image* mask,
                              xa_minmax_job* job)
{
    xa_rule any_image = xa_any_stack(XA_BIT(XA_F64 + 1) - 1);
    any_image.channels = XA_BIT(XA_MINMAX_CHANNELS + 1) - XA_BIT(1);
    XA_TRY(xa_call_input(call, "image", image, &job->image, any_image));
    XA_TRY(xa_call_limit_size(call, "image", image, INT32_MAX, INT32_MAX));
    job->size = (xa_item_size){image->width, image->height, image->depth};
    return xa_call_input(call, "mask", mask, &job->mask,
                         xa_optional_like(XA_BIT(XA_U8) | XA_BIT(XA_I8), image));
}

static xa_status check_options(xa_call* call, const xa_minmax_options* options, xa_minmax_job* job)
{
    const int32_t channel = options->channel, channels = job->image.channels;
    XA_REQUIRE(call, channel >= XA_EVERY_CHANNEL && channel < channels,
               "channel must be from 0 to %d, or -1 for every channel, not %d", channels - 1,
               channel);
    XA_MINMAX_OPTIONS(XA_CHECK_OPTION);
    job->first_channel = channel == XA_EVERY_CHANNEL ? 0 : channel;
    job->channel_count = channel == XA_EVERY_CHANNEL ? channels : 1;
    return XA_CALL_RESERVED(call, "options", options);
}

static xa_status check_outputs(xa_call* call, const xa_minmax_outputs* outputs, xa_minmax_job* job)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    return xa_call_record(call, "results", outputs->results, &job->results,
                          (size_t)job->channel_count * sizeof(xa_minmax_result));
}

// Makes each slice one row, and so the slices the rows of an image.
static bool join_rows(xa_image* view)
{
    const bool has_no_gaps = xa_is_packed(view) || view->height == 1;
    view->width *= view->height;
    view->height = xa_slices(view);
    view->stride = view->slice_stride;
    view->slice_stride *= view->height;
    view->depth = 0;
    return has_no_gaps;
}

// Makes the rows of all slices the rows of one image.
static bool join_slices(xa_image* view)
{
    const bool has_no_gaps = view->slice_stride == view->stride * view->height;
    view->height *= xa_slices(view);
    view->slice_stride *= xa_slices(view);
    view->depth = 0;
    return has_no_gaps;
}

// Keeps what `join` makes of the image and the mask, if it says that neither has gaps in the way.
static void try_to_join(xa_minmax_job* job, bool (*join)(xa_image*))
{
    xa_image image = job->image, mask = job->mask;
    if (join(&image) && (!mask.data || join(&mask))) {
        job->image = image;
        job->mask = mask;
    }
}

static xa_status run(xa_engine* engine, void* checked)
{
    xa_minmax_job job = *(const xa_minmax_job*)checked;
    // In long rows the runs are whole and aligned, however narrow or odd the width.
    try_to_join(&job, join_slices);
    try_to_join(&job, join_rows);

    XA_FOR_EACH_PART (batch, &job.image) {
        xa_minmax_job part = job;
        part.image = xa_items_of(&job.image, batch.first, batch.items);
        part.mask = xa_items_of(&job.mask, batch.first, batch.items);
        part.results = xa_rows_of(&job.results, batch.first, batch.items);
        XA_TRY(engine->backend->minmax(engine, &part));
    }
    return XA_OK;
}

xa_status xa_minmax(xa_context* context, const xa_image* image, const xa_image* mask,
                    const xa_minmax_options* options, const xa_minmax_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_MINMAX, __func__));
    const xa_minmax_options defaults = xa_minmax_defaults();
    xa_minmax_job job = {0};
    XA_TRY(check_inputs(&call, image, mask, &job));
    XA_TRY(check_options(&call, options ? options : &defaults, &job));
    XA_TRY(check_outputs(&call, outputs, &job));

    // The CPU reads an image in less time than it takes to send it anywhere.
    return xa_call_run(&call, 0, run, &job);
}
