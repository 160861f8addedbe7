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
    return options->spacing_x == 1 && options->spacing_y == 1 && options->spacing_z == 1;
}

static xa_status check_spacing(xa_call* call, const xa_distance_options* options, bool is_volume)
{
    const double x = options->spacing_x, y = options->spacing_y;
    const double z = is_volume ? options->spacing_z : x;
    XA_REQUIRE(call, is_volume || options->spacing_z == 1, "spacing_z needs a volume");
    XA_REQUIRE(call, fmax(fmax(x, y), z) <= max_spacing_ratio * fmin(fmin(x, y), z),
               "the spacings must be within a factor of %g, not from %g to %g", max_spacing_ratio,
               fmin(fmin(x, y), z), fmax(fmax(x, y), z));
    XA_REQUIRE(call, has_unit_spacing(options) || options->metric == XA_METRIC_EUCLIDEAN,
               "a spacing other than 1 needs the Euclidean metric");
    return XA_OK;
}

static xa_status check_options(xa_call* call, const xa_distance_options* options)
{
    XA_DISTANCE_OPTIONS(XA_CHECK_OPTION);
    XA_REQUIRE(call, !options->is_signed || options->naming == XA_SITE_INDEX,
               "signed distances need the naming XA_SITE_INDEX");
    XA_REQUIRE(call, options->to != XA_SITES_OTHER || !options->is_signed,
               "distances to other values have no sign");
    XA_REQUIRE(call, options->to != XA_SITES_OTHER || options->naming == XA_SITE_INDEX,
               "distances to other values need the naming XA_SITE_INDEX");
    return XA_CALL_RESERVED(call, "options", options);
}

xa_status xa_distance_prepare(xa_call* call, const xa_distance_options* options,
                              xa_distance_job* job)
{
    const xa_image* image = &job->image;
    XA_TRY(xa_call_limit_size(call, "image", image, INT32_MAX, max_side));
    if (options->method == XA_DISTANCE_BRUTE_FORCE)
        XA_TRY(xa_call_limit_size(call, "the image for brute force", image, max_brute_force_pixels,
                                  max_side));
    XA_TRY(check_spacing(call, options, image->depth > 0));
    job->pixel_bytes = xa_type_size(image->type);
    job->row_span = (uint32_t)image->width;
    job->has_depth = xa_has_depth(image, options->border);
    // Between the passes, a site's x and y share 31 bits. Slices of a thicker volume always fit.
    if (job->has_depth && (int64_t)image->width * image->height > max_side)
        return XA_FAIL(call->error, XA_ERROR_LIMIT,
                       "with a border, a slice of image is past the limit of %d pixels", max_side);
    return xa_make_measure(call->error, options, image, &job->measure);
}

static bool fits_32_bits(const xa_distance_job* job)
{
    const xa_measure* measure = &job->measure;
    const xa_voxel last = {job->image.width - 1, job->image.height - 1, xa_slices(&job->image) - 1,
                           0};
    const uint64_t diagonal = xa_cost_between(measure, (xa_voxel){0}, last);
    return (diagonal < measure->limit ? diagonal : measure->limit) >> measure->shift < INT32_MAX;
}

static xa_status check_outputs(xa_call* call, const xa_distance_outputs* outputs,
                               const xa_distance_options* options, xa_distance_job* job)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    const unsigned types = XA_BIT(XA_F32) | XA_BIT(XA_I32) | XA_BIT(XA_I64) | XA_BIT(XA_U8);
    XA_TRY(xa_call_output(call, "distance", &outputs->distance, &job->distance,
                          xa_required_like(types, &job->image)));
    XA_TRY(xa_call_output(call, "nearest", &outputs->nearest, &job->nearest,
                          xa_optional_like(XA_BIT(XA_I32), &job->image)));

    const xa_type type = job->distance.type;
    XA_REQUIRE(call, type == XA_F32 || has_unit_spacing(options),
               "a spacing other than 1 needs distance of type XA_F32, not %s", xa_type_name(type));
    XA_REQUIRE(call, type != XA_U8 || !options->is_signed,
               "signed distances need distance of a signed type, not XA_U8");
    if (type == XA_I32 && !fits_32_bits(job))
        return XA_FAIL(
            call->error, XA_ERROR_LIMIT,
            "squared distances in this image can pass 32 bits; use 64-bit integers, floats or "
            "a max_distance below 46340");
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
                                    .corners = job.naming == XA_SITE_COMPONENT,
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

static xa_status run_part(xa_engine* engine, const transform* whole, int32_t first, int32_t items)
{
    xa_distance_job job = whole->job;
    job.image = xa_items_of(&job.image, first, items);
    job.distance = xa_items_of(&job.distance, first, items);
    job.nearest = xa_items_of(&job.nearest, first, items);
    if (job.naming != XA_SITE_INDEX)
        XA_TRY(name_sites(engine, job, xa_rows_of(&whole->count, first, items)));
    XA_TRY(engine->backend->distance(engine, &job));
    if (!whole->is_signed)
        return XA_OK;
    job.step = XA_STEP_MEASURE_INSIDE;
    job.sites_are_zero = !job.sites_are_zero;
    job.border = false; // the outside is among the sites, which this step measures from
    return engine->backend->distance(engine, &job);
}

static xa_status run(xa_engine* engine, void* checked)
{
    const transform* whole = checked;
    XA_FOR_EACH_PART (batch, &whole->job.image)
        XA_TRY(run_part(engine, whole, batch.first, batch.items));
    return XA_OK;
}

static double cpu_seconds(const xa_distance_job* job)
{
    const double pixels = (double)xa_pixel_count(&job->image);
    return cpu_seconds_per_pixel * pixels * xa_items(&job->image) *
           (job->method == XA_DISTANCE_BRUTE_FORCE ? pixels : 1);
}

xa_status xa_distance(xa_context* context, const xa_image* image,
                      const xa_distance_options* options, const xa_distance_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_DISTANCE, __func__));
    xa_distance_options chosen = options ? *options : xa_distance_defaults();
    // Programs from before there were volumes leave this word zero.
    chosen.spacing_z = chosen.spacing_z == 0 && !(image && image->depth) ? 1 : chosen.spacing_z;
    options = &chosen;
    XA_TRY(check_options(&call, options));
    transform whole = {.job = {.sites_are_zero = options->to != XA_SITES_NONZERO,
                               .to_other = options->to == XA_SITES_OTHER,
                               .border = options->border,
                               .method = options->method},
                       .is_signed = options->is_signed};
    xa_distance_job* job = &whole.job;
    XA_TRY(xa_call_input(&call, "image", image, &job->image, xa_any_stack(XA_INTEGERS_TO_32_BITS)));
    XA_TRY(xa_distance_prepare(&call, options, job));
    XA_TRY(check_outputs(&call, outputs, options, job));

    job->naming = job->nearest.data ? options->naming : XA_SITE_INDEX;
    if (job->naming != XA_SITE_INDEX)
        XA_TRY(xa_call_count(&call, "count", xa_on_host(NULL), &whole.count,
                             "the sites could not be labelled"));
    return xa_call_run(&call, cpu_seconds(job), run, &whole);
}
