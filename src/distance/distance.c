// Checks a distance transform's arguments, and runs its steps.
#include "core/call.h"
#include "distance/maths/cost.h"
#include "distance/options.h"
#include "label/job.h"

static const int32_t max_side = 1 << 30;
static const int64_t max_brute_force_pixels = 1 << 22;
static const double max_spacing_ratio = 4096;
static const double cpu_seconds_per_pixel = 2.5e-9;

xa_distance_options xa_distance_defaults(void)
{
    return (xa_distance_options){XA_DISTANCE_OPTIONS(XA_OPTION_DEFAULT)};
}

static bool has_unit_spacing(const xa_distance_options* options)
{
    return options->spacing_x == 1 && options->spacing_y == 1;
}

static xa_status check_spacing(xa_call* call, const xa_distance_options* options)
{
    const double x = options->spacing_x, y = options->spacing_y;
    XA_REQUIRE(call, fmax(x, y) <= max_spacing_ratio * fmin(x, y),
               "spacing_x and spacing_y must be within a factor of %g, not %g and %g",
               max_spacing_ratio, x, y);
    XA_REQUIRE(call, has_unit_spacing(options) || options->metric == XA_METRIC_EUCLIDEAN,
               "a spacing other than 1 needs the Euclidean metric");
    return XA_OK;
}

static xa_status check_options(xa_call* call, const xa_distance_options* options)
{
    XA_DISTANCE_OPTIONS(XA_CHECK_OPTION);
    XA_REQUIRE(call, !options->is_signed || options->naming == XA_SITE_INDEX,
               "signed distances need the naming XA_SITE_INDEX");
    XA_TRY(check_spacing(call, options));
    return XA_CALL_RESERVED(call, "options", options);
}

static xa_status check_inputs(xa_call* call, const xa_image* image,
                              const xa_distance_options* options, xa_distance_job* job)
{
    XA_TRY(xa_call_input(call, "image", image, &job->image,
                         (xa_rule){.types = XA_INTEGERS_TO_32_BITS}));
    XA_TRY(xa_call_limit_size(call, "image", image, INT32_MAX, max_side));
    if (options->method == XA_DISTANCE_BRUTE_FORCE)
        XA_TRY(xa_call_limit_size(call, "the image for brute force", image, max_brute_force_pixels,
                                  max_side));
    job->pixel_bytes = xa_type_size(image->type);
    return xa_make_measure(call->error, options, image->width, image->height, &job->measure);
}

static bool fits_32_bits(const xa_distance_job* job)
{
    const xa_measure* measure = &job->measure;
    const uint64_t diagonal = xa_cost(measure, job->image.width - 1, job->image.height - 1);
    return (diagonal < measure->limit ? diagonal : measure->limit) >> measure->shift < INT32_MAX;
}

static xa_status check_outputs(xa_call* call, const xa_distance_outputs* outputs,
                               const xa_distance_options* options, xa_distance_job* job)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    const int32_t width = job->image.width, height = job->image.height;
    const unsigned types = XA_BIT(XA_F32) | XA_BIT(XA_I32) | XA_BIT(XA_I64) | XA_BIT(XA_U8);
    XA_TRY(xa_call_output(call, "distance", &outputs->distance, &job->distance,
                          xa_required(types, width, height)));
    XA_TRY(xa_call_output(call, "nearest", &outputs->nearest, &job->nearest,
                          xa_optional(XA_BIT(XA_I32), width, height)));

    const xa_type type = job->distance.type;
    XA_REQUIRE(call, type == XA_F32 || has_unit_spacing(options),
               "a spacing other than 1 needs distance of type XA_F32, not %s", xa_type_name(type));
    XA_REQUIRE(call, type != XA_U8 || !options->is_signed,
               "signed distances need distance of a signed type, not XA_U8");
    if (type == XA_I32 && !fits_32_bits(job))
        return XA_FAIL(
            call->error, XA_ERROR_LIMIT,
            "squared distances in %dx%d can pass 32 bits; use 64-bit integers, floats or "
            "a max_distance below 46340",
            width, height);
    return XA_OK;
}

// Leaves each site's name at its place in `nearest`. Until it is written, `distance` holds the
// marks.
static xa_status name_sites(xa_engine* engine, xa_distance_job job, xa_image count)
{
    job.step = XA_STEP_MARK_SITES;
    job.distance.type = XA_U8;
    XA_TRY(engine->backend->distance(engine, &job));

    const xa_label_job labelling = {.image = job.distance,
                                    .labels = job.nearest,
                                    .count = count,
                                    .diagonal = job.naming == XA_SITE_COMPONENT,
                                    .by_value = job.naming == XA_SITE_RANK,
                                    .has_background = true,
                                    .consecutive = true,
                                    .first_pixel_base = 1,
                                    .max_area = INT32_MAX};
    return engine->backend->label(engine, &labelling);
}

typedef struct transform {
    xa_distance_job job;
    bool is_signed;
    xa_image count; // of the sites' names
} transform;

static xa_status run(xa_engine* engine, void* checked)
{
    const transform* whole = checked;
    xa_distance_job job = whole->job;
    if (job.naming != XA_SITE_INDEX)
        XA_TRY(name_sites(engine, job, whole->count));
    XA_TRY(engine->backend->distance(engine, &job));
    if (!whole->is_signed)
        return XA_OK;
    job.step = XA_STEP_MEASURE_INSIDE;
    job.sites_are_zero = !job.sites_are_zero;
    return engine->backend->distance(engine, &job);
}

static double cpu_seconds(const xa_distance_job* job)
{
    const double pixels = (double)xa_pixel_count(&job->image);
    return cpu_seconds_per_pixel * pixels * (job->method == XA_DISTANCE_BRUTE_FORCE ? pixels : 1);
}

xa_status xa_distance(xa_context* context, const xa_image* image,
                      const xa_distance_options* options, const xa_distance_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_DISTANCE, __func__));
    const xa_distance_options defaults = xa_distance_defaults();
    options = options ? options : &defaults;
    XA_TRY(check_options(&call, options));
    transform whole = {
        .job = {.sites_are_zero = options->to == XA_SITES_ZERO, .method = options->method},
        .is_signed = options->is_signed};
    xa_distance_job* job = &whole.job;
    XA_TRY(check_inputs(&call, image, options, job));
    XA_TRY(check_outputs(&call, outputs, options, job));

    job->naming = job->nearest.data ? options->naming : XA_SITE_INDEX;
    if (job->naming != XA_SITE_INDEX)
        XA_TRY(xa_call_count(&call, "count", xa_on_host(NULL), &whole.count,
                             "the sites could not be labelled"));
    return xa_call_run(&call, cpu_seconds(job), run, &whole);
}
