// Checks the arguments of the segmentation into superpixels.
#include "superpixels/job.h"

#include "core/call.h"
#include "superpixels/options.h"

static const double cpu_seconds_per_pixel = 60e-9;

xa_superpixels_options xa_superpixels_defaults(void)
{
    return (xa_superpixels_options){XA_SUPERPIXELS_OPTIONS(XA_OPTION_DEFAULT)};
}

static xa_status check_options(xa_call* call, const xa_superpixels_options* options)
{
    XA_SUPERPIXELS_OPTIONS(XA_CHECK_OPTION);
    return XA_CALL_RESERVED(call, "options", options);
}

static xa_status check_inputs(xa_call* call, const xa_image* image, const xa_image* mask,
                              const xa_image* previous, xa_superpixels_job* job)
{
    XA_TRY(xa_call_input(call, "image", image, &job->image,
                         (xa_rule){.types = XA_SP_IMAGE_TYPES, .channels = XA_GREY_OR_COLOUR}));
    XA_TRY(xa_call_limit_size(call, "image", image, XA_SP_MAX_PIXELS, XA_SP_MAX_SIDE));
    XA_TRY(xa_call_input(call, "mask", mask, &job->mask,
                         xa_optional(XA_BIT(XA_U8) | XA_BIT(XA_I8), image->width, image->height)));
    return xa_call_input(call, "previous", previous, &job->previous,
                         xa_optional(XA_BIT(XA_I32), image->width, image->height));
}

static xa_status check_outputs(xa_call* call, const xa_superpixels_outputs* outputs,
                               xa_superpixels_job* job)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    XA_TRY(xa_call_output(call, "labels", &outputs->labels, &job->labels,
                          xa_required(XA_BIT(XA_I32), job->image.width, job->image.height)));
    xa_rule origins = xa_optional(XA_BIT(XA_I32), 1, 0);
    origins.written = XA_ROWS_BELOW_COUNT;
    XA_TRY(xa_call_output(call, "origins", &outputs->origins, &job->origins, origins));
    return xa_call_count(call, "count", outputs->count, &job->count,
                         "image holds a NaN or a value far from the range of floats, 0 to 1");
}

static xa_status run(xa_engine* engine, void* job)
{
    return engine->backend->superpixels(engine, job);
}

xa_status xa_superpixels(xa_context* context, const xa_image* image, const xa_image* mask,
                         const xa_image* previous, const xa_superpixels_options* options,
                         const xa_superpixels_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_SUPERPIXELS, __func__));
    xa_superpixels_job job = {.options = options ? *options : xa_superpixels_defaults()};
    XA_TRY(check_options(&call, &job.options));
    XA_TRY(check_inputs(&call, image, mask, previous, &job));
    XA_TRY(check_outputs(&call, outputs, &job));
    return xa_call_run(&call, cpu_seconds_per_pixel * (double)xa_pixel_count(image), run, &job);
}
