// Checks the arguments of the segmentation into superpixels.
#include "superpixels/job.h"

#include "core/call.h"
#include "superpixels/options.h"

#define TRY_RAW "; color \"raw\" takes any numbers"

enum { MAX_BASS_SIZE = 1000 }; // its time grows with the size

static const double cpu_seconds_per_pixel = 60e-9;

xa_superpixels_options xa_superpixels_defaults(void)
{
    return (xa_superpixels_options){XA_SUPERPIXELS_OPTIONS(XA_OPTION_DEFAULT)};
}

xa_superpixels_options xa_superpixels_bass_defaults(void)
{
    xa_superpixels_options options = xa_superpixels_defaults();
    options.method = XA_SUPERPIXELS_BASS;
    options.beta = options.alpha = 0.5;
    return options;
}

static bool is_raw(const xa_superpixels_job* job)
{
    return job->options.color == XA_SUPERPIXELS_RAW;
}

static xa_status check_bass(xa_call* call, const xa_superpixels_job* job)
{
    const xa_superpixels_options *options = &job->options, usual = xa_superpixels_defaults();
    const char* foreign = is_raw(job)                                 ? "raw color"
                          : options->count                            ? "count"
                          : options->iterations != usual.iterations   ? "iterations"
                          : options->compactness != usual.compactness ? "compactness"
                          : job->views.previous.data                  ? "previous frame"
                                                                      : NULL;
    XA_REQUIRE(call, !foreign, "the method bass takes no %s", foreign);
    XA_TRY(xa_call_between(call, "size for bass", options->size, 2, MAX_BASS_SIZE));
    return options->sigma == 0 ? XA_OK
                               : xa_call_between(call, "sigma for bass", options->sigma, 0.001, 1);
}

static xa_status check_options(xa_call* call, const xa_superpixels_job* job)
{
    const xa_superpixels_options* options = &job->options;
    XA_SUPERPIXELS_OPTIONS(XA_CHECK_OPTION);
    if (is_raw(job) || options->method == XA_SUPERPIXELS_BASS)
        XA_REQUIRE(call, options->color_deviation == xa_superpixels_defaults().color_deviation,
                   "raw color and the method bass take sigma, not color_deviation");
    else
        XA_REQUIRE(call, options->sigma == 0,
                   "sigma needs raw color or the method bass; else set color_deviation");
    return XA_CALL_RESERVED(call, "options", options);
}

static xa_status check_image(xa_call* call, const xa_image* image, xa_superpixels_job* job)
{
    xa_rule rule = {.types = XA_SP_IMAGE_TYPES, .channels = XA_GREY_OR_COLOUR, .count = XA_ANY};
    if (is_raw(job)) {
        rule.types = XA_INTEGERS_TO_32_BITS | XA_BIT(XA_F32) | XA_BIT(XA_F64);
        rule.channels = XA_ANY_CHANNELS;
    } else if (image && image->data) {
        XA_REQUIRE(call, image->channels < 5 && image->channels != 2,
                   "image must have 1, 3 or 4 channels for sRGB, not %d" TRY_RAW, image->channels);
        XA_REQUIRE(call, (unsigned)image->type > XA_F64 || XA_BIT(image->type) & rule.types,
                   "image must be of type XA_U8, XA_U16 or XA_F32 for sRGB, not %s" TRY_RAW,
                   xa_type_name(image->type));
    }
    XA_TRY(xa_call_input(call, "image", image, &job->views.image, rule));
    XA_TRY(xa_call_between(call, "the channels of image", job->views.image.channels, 1,
                           XA_SP_MAX_RAW_CHANNELS));
    return xa_call_limit_size(call, "image", image, XA_SP_MAX_PIXELS, XA_SP_MAX_SIDE);
}

// An optional table of one column for each item.
static xa_rule column_of(xa_type type, const xa_image* image, xa_rows written)
{
    xa_rule rule = xa_optional(XA_BIT(type), 1, 0);
    rule.count = image->count;
    rule.written = written;
    return rule;
}

static xa_status check_inputs(xa_call* call, const xa_image* mask, const xa_image* previous,
                              const xa_image* previous_ids, xa_sp_views* views)
{
    XA_TRY(xa_call_input(call, "mask", mask, &views->mask,
                         xa_optional_like(XA_BIT(XA_U8) | XA_BIT(XA_I8), &views->image)));
    XA_TRY(xa_call_input(call, "previous", previous, &views->previous,
                         xa_optional_like(XA_BIT(XA_I32), &views->image)));
    return xa_call_input(call, "previous_ids", previous_ids, &views->previous_ids,
                         column_of(XA_I64, &views->image, XA_ALL_ROWS));
}

static xa_status check_outputs(xa_call* call, const xa_superpixels_outputs* outputs,
                               xa_superpixels_job* job)
{
    xa_sp_views* views = &job->views;
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    job->waits = outputs->labels.memory == XA_MEMORY_HOST ||
                 (outputs->count.data && outputs->count.memory == XA_MEMORY_HOST);
    XA_TRY(xa_call_output(call, "labels", &outputs->labels, &views->labels,
                          xa_required_like(XA_BIT(XA_I32), &views->image)));
    XA_TRY(xa_call_output(call, "origins", &outputs->origins, &views->origins,
                          column_of(XA_I32, &views->image, XA_ROWS_BELOW_COUNT)));
    XA_TRY(xa_call_output(call, "ids", &outputs->ids, &views->ids,
                          column_of(XA_I64, &views->image, XA_ROWS_THROUGH_COUNT)));
    return xa_call_count(call, "count", outputs->count, &views->count,
                         is_raw(job) ? "image holds a NaN or an infinity"
                                     : "image holds a NaN or a value far from the range of floats, "
                                       "0 to 1" TRY_RAW);
}

static xa_status run(xa_engine* engine, void* job)
{
    return engine->backend->superpixels(engine, job);
}

xa_status xa_superpixels_follow(xa_context* context, const xa_image* image, const xa_image* mask,
                                const xa_image* previous, const xa_image* previous_ids,
                                const xa_superpixels_options* options,
                                const xa_superpixels_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_SUPERPIXELS, "xa_superpixels"));
    xa_superpixels_job job = {.options = options ? *options : xa_superpixels_defaults()};
    XA_TRY(check_options(&call, &job));
    XA_TRY(check_image(&call, image, &job));
    XA_TRY(check_inputs(&call, mask, previous, previous_ids, &job.views));
    const bool is_bass = job.options.method == XA_SUPERPIXELS_BASS;
    if (is_bass)
        XA_TRY(check_bass(&call, &job));
    XA_TRY(check_outputs(&call, outputs, &job));
    const double effort = is_bass ? job.options.size : is_raw(&job) ? 3 + image->channels / 8.0 : 1;
    return xa_call_run(&call, cpu_seconds_per_pixel * effort * (double)xa_pixels_in_all(image), run,
                       &job);
}

xa_status xa_superpixels(xa_context* context, const xa_image* image, const xa_image* mask,
                         const xa_image* previous, const xa_superpixels_options* options,
                         const xa_superpixels_outputs* outputs)
{
    return xa_superpixels_follow(context, image, mask, previous, NULL, options, outputs);
}
