// The entry points for superpixels, and their checks.
#include "superpixels.h"
#include "call.h"

enum {
    MAX_SIDE = 65535,
    MAX_PIXELS = 1 << 30,
    MAX_EDGES = 1 << 28,
    IMAGE_TYPES = XA_BIT(XA_U8) | XA_BIT(XA_U16) | XA_BIT(XA_F32),
    IMAGE_CHANNELS = XA_BIT(1) | XA_BIT(3) | XA_BIT(4)
};

static const double segment_seconds_per_pixel = 100e-9, measure_seconds_per_pixel = 5e-9;

xa_superpixels_options xa_superpixels_defaults(void)
{
    return (xa_superpixels_options){.size = 15,
                                    .iterations = 1,
                                    .compactness = 1,
                                    .colour_deviation = 2,
                                    .beta = 0.75,
                                    .alpha = 1,
                                    .split_and_merge = true,
                                    .order = XA_ORDER_BGR};
}

static xa_status check_range(xa_call* call, const char* name, double value, double low, double high)
{
    XA_REQUIRE(call, value >= low && value <= high, "%s must be from %.10g to %.10g, not %.10g",
               name, low, high, value);
    return XA_OK;
}

static xa_status check_options(xa_call* call, const xa_superpixels_options* options)
{
    XA_TRY(check_range(call, "size", options->size, 2, MAX_SIDE));
    XA_TRY(check_range(call, "count", options->count, 0, INT32_MAX));
    XA_TRY(check_range(call, "min_area", options->min_area, 0, INT32_MAX));
    XA_TRY(check_range(call, "iterations", options->iterations, 1, 100));
    XA_TRY(check_range(call, "compactness", options->compactness, 0, 1000));
    XA_TRY(check_range(call, "colour_deviation", options->colour_deviation, 0.25, 50));
    XA_TRY(check_range(call, "beta", options->beta, 0, 100));
    XA_TRY(check_range(call, "alpha", options->alpha, 0.01, 100));
    XA_REQUIRE(call, (unsigned)options->order <= XA_ORDER_RGB,
               "order must be an xa_channel_order, not %d", (int)options->order);
    return XA_CALL_RESERVED(call, "options", options);
}

static xa_status check_limits(xa_call* call, const char* name, const xa_image* image)
{
    if (image->width > MAX_SIDE || image->height > MAX_SIDE)
        return XA_FAIL(call->error, XA_ERROR_LIMIT,
                       "%s is %dx%d, past the limit of %d pixels a side", name, image->width,
                       image->height, MAX_SIDE);
    return xa_call_limit_pixels(call, name, image, MAX_PIXELS);
}

static xa_rule optional_view(xa_type type, int32_t width, int32_t height)
{
    return (xa_rule){.types = XA_BIT(type), .width = width, .height = height, .optional = true};
}

static xa_status add_views(xa_call* call, const xa_superpixels_inputs* inputs,
                           const xa_superpixels_outputs* outputs, xa_superpixels_job* job)
{
    XA_REQUIRE(call, inputs, "inputs must not be null");
    XA_REQUIRE(call, outputs, "outputs must not be null");
    XA_TRY(XA_CALL_RESERVED(call, "inputs", inputs));
    XA_TRY(XA_CALL_RESERVED(call, "outputs", outputs));
    XA_TRY(xa_call_input(call, "image", &inputs->image, &job->image,
                         (xa_rule){.types = IMAGE_TYPES, .channels = IMAGE_CHANNELS}));
    XA_TRY(check_limits(call, "image", &job->image));

    const int32_t width = job->image.width, height = job->image.height;
    const xa_rule labels = {.types = XA_BIT(XA_I32), .width = width, .height = height};
    XA_TRY(xa_call_input(call, "mask", &inputs->mask, &job->mask,
                         optional_view(XA_U8, width, height)));
    XA_TRY(xa_call_input(call, "previous", &inputs->previous, &job->previous,
                         optional_view(XA_I32, width, height)));
    XA_TRY(xa_call_output(call, "labels", &outputs->labels, &job->labels, labels));
    xa_rule origins = optional_view(XA_I32, 1, 0);
    origins.row_per_label = true;
    XA_TRY(xa_call_output(call, "origins", &outputs->origins, &job->origins, origins));
    return xa_call_count(call, outputs->count, &job->count,
                         "image holds a NaN or a value far from the range of floats, 0 to 1");
}

xa_status xa_superpixels(xa_context* context, const xa_superpixels_inputs* inputs,
                         const xa_superpixels_options* options,
                         const xa_superpixels_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_SUPERPIXELS, __func__));
    xa_superpixels_job job = {.options = options ? *options : xa_superpixels_defaults()};
    XA_TRY(check_options(&call, &job.options));
    XA_TRY(add_views(&call, inputs, outputs, &job));
    XA_TRY(xa_call_start(&call, segment_seconds_per_pixel * (double)xa_pixel_count(&job.image)));
    return xa_call_finish(&call, call.engine->backend->superpixels(call.engine, &job));
}

static xa_status add_tables(xa_call* call, const xa_regions_outputs* outputs, xa_sp_survey* survey)
{
    const int32_t rows = survey->regions, channels = survey->image.channels;
    XA_TRY(xa_call_output(call, "areas", &outputs->areas, &survey->areas,
                          optional_view(XA_I32, 1, rows)));
    XA_TRY(xa_call_output(call, "colours", &outputs->colours, &survey->colours,
                          optional_view(XA_F64, channels, rows)));
    XA_TRY(xa_call_output(call, "centroids", &outputs->centroids, &survey->centroids,
                          optional_view(XA_F64, 2, rows)));
    XA_TRY(xa_call_output(call, "covariances", &outputs->covariances, &survey->covariances,
                          optional_view(XA_F64, 3, rows)));
    xa_rule edges = optional_view(XA_I32, 3, 0);
    edges.row_per_label = true;
    XA_TRY(xa_call_output(call, "edges", &outputs->edges, &survey->edges, edges));
    if (survey->edges.height > MAX_EDGES)
        return XA_FAIL(call->error, XA_ERROR_LIMIT, "edges is past the limit of %d rows",
                       MAX_EDGES);
    return xa_call_count(call, outputs->edge_count, &survey->edge_count,
                         "a label is not below regions, or edges has too few rows, or image holds "
                         "a NaN or a value far from the range of floats, 0 to 1");
}

static xa_status add_pictures(xa_call* call, const xa_regions_outputs* outputs,
                              xa_sp_survey* survey)
{
    const int32_t width = survey->labels.width, height = survey->labels.height;
    const xa_rule contours = optional_view(XA_U8, width, height);
    XA_TRY(xa_call_output(call, "contours", &outputs->contours, &survey->contours, contours));
    XA_TRY(xa_call_output(call, "thick_contours", &outputs->thick_contours, &survey->thick_contours,
                          contours));
    xa_rule like_image = optional_view(survey->image.type, width, height);
    like_image.channels = XA_BIT(survey->image.channels);
    return xa_call_output(call, "mean_image", &outputs->mean_image, &survey->mean_image,
                          like_image);
}

xa_status xa_superpixels_measure(xa_context* context, const xa_image* labels, const xa_image* image,
                                 int32_t regions, const xa_regions_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_SUPERPIXELS, __func__));
    XA_TRY(check_range(&call, "regions", regions, 1, MAX_PIXELS));
    XA_REQUIRE(&call, outputs, "outputs must not be null");
    XA_TRY(XA_CALL_RESERVED(&call, "outputs", outputs));

    xa_sp_survey survey = {.regions = regions};
    XA_TRY(
        xa_call_input(&call, "labels", labels, &survey.labels, (xa_rule){.types = XA_BIT(XA_I32)}));
    XA_TRY(check_limits(&call, "labels", &survey.labels));
    const xa_rule like_labels = {.types = IMAGE_TYPES,
                                 .channels = IMAGE_CHANNELS,
                                 .width = labels->width,
                                 .height = labels->height,
                                 .optional = true};
    XA_TRY(xa_call_input(&call, "image", image, &survey.image, like_labels));
    XA_REQUIRE(&call, survey.image.data || !(outputs->colours.data || outputs->mean_image.data),
               "colours and mean_image need an image");
    XA_TRY(add_tables(&call, outputs, &survey));
    XA_TRY(add_pictures(&call, outputs, &survey));

    XA_TRY(xa_call_start(&call, measure_seconds_per_pixel * (double)xa_pixel_count(labels)));
    const xa_superpixels_job job = {.survey = &survey};
    return xa_call_finish(&call, call.engine->backend->superpixels(call.engine, &job));
}

static void lay_out_survey(xa_arena* arena, xa_sp_survey* survey)
{
    survey->totals = XA_TAKE(arena, xa_sp_totals, survey->regions);
    survey->degrees = XA_TAKE(arena, int32_t, survey->regions);
    survey->cursors = XA_TAKE(arena, int32_t, survey->regions);
    survey->pairs = XA_TAKE(arena, uint64_t, survey->buckets);
    survey->lengths = XA_TAKE(arena, int32_t, survey->buckets);
    survey->neighbours = XA_TAKE(arena, int32_t, survey->edges.height);
    survey->found = XA_TAKE(arena, xa_count, 1);
}

xa_status xa_sp_measure(xa_engine* engine, const xa_sp_survey* survey, const xa_sp_stages* stages)
{
    xa_sp_survey with_scratch = *survey;
    while (with_scratch.buckets < 2 * survey->edges.height)
        with_scratch.buckets = xa_max(2 * with_scratch.buckets, 1);
    xa_arena arena = {0};
    lay_out_survey(&arena, &with_scratch);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    lay_out_survey(&arena, &with_scratch);
    return stages->measure(engine, &with_scratch);
}
