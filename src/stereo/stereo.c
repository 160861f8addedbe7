// Checks the arguments of stereo matching.
#include "stereo/job.h"

#include "core/call.h"
#include "stereo/maths/energy.h"
#include "stereo/options.h"

enum {
    MAX_SIDE = 1 << 17,
    MAX_PIXELS = 1 << 29,
    MAX_DESPECKLED_PIXELS = MAX_PIXELS - 1, // labelling takes four cells for each
    MAX_IN_SIXTEENTHS = INT16_MAX / XA_STEREO_SUBPIXELS
};

// A back end gets the pairs of a batch in parts, which bounds its scratch. So many pixels keep any
// GPU busy, and both views of so many pairs fit in CUDA's grid.
enum { PIXELS_AT_ONCE = 1 << 24, PAIRS_AT_ONCE = INT16_MAX };

static const double cpu_seconds_per_pixel = 60e-9;

xa_stereo_options xa_stereo_defaults(void)
{
    return (xa_stereo_options){XA_STEREO_OPTIONS(XA_OPTION_DEFAULT)};
}

xa_stereo_options xa_stereo_recommended(int32_t width, int32_t height)
{
    enum { WIDTH_PER_DISPARITY = 6, RANGE_STEP = 16, MIN_BLOCKS_ALONG = 64 };
    xa_stereo_options options = xa_stereo_defaults();
    const int32_t steps = xa_divide_up(xa_max(width, 1), WIDTH_PER_DISPARITY * RANGE_STEP);
    options.disparities = xa_min(steps * RANGE_STEP, XA_STEREO_MAX_LABELS);
    const int32_t side = xa_max(width, height);
    while (options.levels < XA_STEREO_MAX_LEVELS && side >> options.levels >= MIN_BLOCKS_ALONG)
        options.levels++;
    return options;
}

static xa_status check_options(xa_call* call, const xa_stereo_options* options)
{
    XA_STEREO_OPTIONS(XA_CHECK_OPTION);
    XA_REQUIRE(call, options->speckle_size == 0 || options->check == XA_STEREO_CHECK_MARK,
               "speckle_size needs the check that marks");
    return XA_CALL_RESERVED(call, "options", options);
}

static xa_status check_pair(xa_call* call, const xa_image* left, const xa_image* right,
                            xa_stereo_job* job)
{
    xa_rule rule = {
        .types = XA_BIT(XA_U8) | XA_BIT(XA_U16), .channels = XA_GREY_OR_COLOUR, .count = XA_ANY};
    XA_TRY(xa_call_input(call, "left", left, &job->images[XA_STEREO_LEFT], rule));
    XA_TRY(xa_call_limit_size(call, "left", left,
                              job->options.speckle_size ? MAX_DESPECKLED_PIXELS : MAX_PIXELS,
                              MAX_SIDE));
    job->width = left->width;
    job->height = left->height;
    job->items = xa_items(left);
    rule = xa_required_like(XA_BIT(left->type), left);
    rule.channels = XA_BIT(left->channels);
    return xa_call_input(call, "right", right, &job->images[XA_STEREO_RIGHT], rule);
}

static xa_status check_masks(xa_call* call, const xa_image* mask, const xa_image* right_mask,
                             xa_stereo_job* job)
{
    const xa_rule rule = xa_optional_like(XA_BIT(XA_U8) | XA_BIT(XA_I8), job->images);
    XA_TRY(xa_call_input(call, "mask", mask, &job->masks[XA_STEREO_LEFT], rule));
    return xa_call_input(call, "right_mask", right_mask, &job->masks[XA_STEREO_RIGHT], rule);
}

static xa_status check_outputs(xa_call* call, const xa_stereo_outputs* outputs, xa_stereo_job* job)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    XA_TRY(xa_call_output(call, "disparity", &outputs->disparity, &job->disparity,
                          xa_required_like(XA_BIT(XA_I16) | XA_BIT(XA_F32), job->images)));
    const int32_t first = job->options.min_disparity, last = first + job->options.disparities - 1;
    XA_REQUIRE(call,
               job->disparity.type == XA_F32 ||
                   (first >= -MAX_IN_SIXTEENTHS && last <= MAX_IN_SIXTEENTHS),
               "disparity must be of floats for the range %d to %d, as 16 bits hold %d to %d",
               first, last, -MAX_IN_SIXTEENTHS, MAX_IN_SIXTEENTHS);
    return xa_call_output(call, "confidence", &outputs->confidence, &job->confidence,
                          xa_optional_like(XA_BIT(XA_U8), job->images));
}

static xa_status run(xa_engine* engine, void* checked)
{
    const xa_stereo_job* job = checked;
    const int32_t at_once =
        xa_clamp(PIXELS_AT_ONCE / xa_stereo_node_count(job, 0), 1, PAIRS_AT_ONCE);
    for (int32_t first = 0; first < job->items; first += at_once) {
        const xa_stereo_job part = xa_stereo_part(job, first, xa_min(at_once, job->items - first));
        XA_TRY(engine->backend->stereo(engine, &part));
    }
    return XA_OK;
}

xa_status xa_stereo_masked(xa_context* context, const xa_image* left, const xa_image* right,
                           const xa_image* mask, const xa_image* right_mask,
                           const xa_stereo_options* options, const xa_stereo_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_STEREO, "xa_stereo"));
    xa_stereo_job job = {.options = options ? *options : xa_stereo_defaults()};
    XA_TRY(check_options(&call, &job.options));
    XA_TRY(check_pair(&call, left, right, &job));
    XA_TRY(check_masks(&call, mask, right_mask, &job));
    XA_TRY(check_outputs(&call, outputs, &job));
    xa_stereo_plan_levels(&job);
    return xa_call_run(&call, cpu_seconds_per_pixel * (double)xa_pixels_in_all(left), run, &job);
}

xa_status xa_stereo(xa_context* context, const xa_image* left, const xa_image* right,
                    const xa_stereo_options* options, const xa_stereo_outputs* outputs)
{
    return xa_stereo_masked(context, left, right, NULL, NULL, options, outputs);
}
