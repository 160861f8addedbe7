// Checks the arguments of measuring superpixels, and lays out its scratch.
#include "core/call.h"
#include "regions/job.h"
#include "superpixels/job.h"

enum { MAX_EDGES = 1 << 28 };

static const double cpu_seconds_per_pixel = 5e-9;

static xa_status check_inputs(xa_call* call, const xa_image* labels, const xa_image* image,
                              xa_sp_survey* survey)
{
    XA_TRY(xa_call_between(call, "regions", survey->regions, 1, XA_SP_MAX_PIXELS));
    XA_TRY(
        xa_call_input(call, "labels", labels, &survey->labels, (xa_rule){.types = XA_BIT(XA_I32)}));
    XA_TRY(xa_call_limit_size(call, "labels", labels, XA_SP_MAX_PIXELS, XA_SP_MAX_SIDE));
    xa_rule like_labels = xa_optional(XA_SP_IMAGE_TYPES, labels->width, labels->height);
    like_labels.channels = XA_GREY_OR_COLOUR;
    return xa_call_input(call, "image", image, &survey->image, like_labels);
}

// The message for XA_ERROR_DATA. A back end reports only that the data has a fault, so this lists
// every fault that the call's arguments allow.
static const char* data_faults(const xa_sp_survey* survey)
{
#define LABEL "a label is not below regions"
#define EDGES "edges has too few rows, or "
#define FLOATS "image holds a NaN or a value far from the range of floats, 0 to 1, or "
    if (survey->image.type == XA_F32)
        return survey->edges.data ? FLOATS EDGES LABEL : FLOATS LABEL;
    return survey->edges.data ? EDGES LABEL : LABEL;
}

static xa_status check_tables(xa_call* call, const xa_superpixels_measures* outputs,
                              xa_sp_survey* survey)
{
    const int32_t rows = survey->regions, channels = survey->image.channels;
    XA_TRY(xa_call_output(call, "areas", &outputs->areas, &survey->areas,
                          xa_optional(XA_BIT(XA_I32), 1, rows)));
    XA_TRY(xa_call_output(call, "colors", &outputs->colors, &survey->colors,
                          xa_optional(XA_BIT(XA_F64), channels, rows)));
    XA_TRY(xa_call_output(call, "centroids", &outputs->centroids, &survey->centroids,
                          xa_optional(XA_BIT(XA_F64), 2, rows)));
    XA_TRY(xa_call_output(call, "covariances", &outputs->covariances, &survey->covariances,
                          xa_optional(XA_BIT(XA_F64), 3, rows)));
    xa_rule edges = xa_optional(XA_BIT(XA_I32), 3, 0);
    edges.written = XA_ROWS_BELOW_COUNT;
    XA_TRY(xa_call_output(call, "edges", &outputs->edges, &survey->edges, edges));
    if (survey->edges.height > MAX_EDGES)
        return XA_FAIL(call->error, XA_ERROR_LIMIT, "edges is past the limit of %d rows",
                       MAX_EDGES);
    return xa_call_count(call, "edge_count", outputs->edge_count, &survey->edge_count,
                         data_faults(survey));
}

static xa_status check_pictures(xa_call* call, const xa_superpixels_measures* outputs,
                                xa_sp_survey* survey)
{
    const int32_t width = survey->labels.width, height = survey->labels.height;
    const xa_rule contours = xa_optional(XA_BIT(XA_U8), width, height);
    XA_TRY(xa_call_output(call, "contours", &outputs->contours, &survey->contours, contours));
    XA_TRY(xa_call_output(call, "thick_contours", &outputs->thick_contours, &survey->thick_contours,
                          contours));
    xa_rule like_image = xa_optional(XA_BIT(survey->image.type), width, height);
    like_image.channels = XA_BIT(survey->image.channels);
    return xa_call_output(call, "mean_image", &outputs->mean_image, &survey->mean_image,
                          like_image);
}

static xa_status check_outputs(xa_call* call, const xa_superpixels_measures* outputs,
                               xa_sp_survey* survey)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    XA_REQUIRE(call, survey->image.data || !(outputs->colors.data || outputs->mean_image.data),
               "colors and mean_image need an image");
    XA_TRY(check_tables(call, outputs, survey));
    return check_pictures(call, outputs, survey);
}

static xa_status run(xa_engine* engine, void* survey)
{
    return engine->backend->superpixels_measure(engine, survey);
}

xa_status xa_superpixels_measure(xa_context* context, const xa_image* labels, const xa_image* image,
                                 int32_t regions, const xa_superpixels_measures* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_SUPERPIXELS, __func__));
    xa_sp_survey survey = {.regions = regions};
    XA_TRY(check_inputs(&call, labels, image, &survey));
    XA_TRY(check_outputs(&call, outputs, &survey));
    return xa_call_run(&call, cpu_seconds_per_pixel * (double)xa_pixel_count(labels), run, &survey);
}

static xa_image take_image(xa_arena* arena, int32_t width, int32_t height, xa_type type,
                           int32_t channels)
{
    xa_image image =
        xa_with_strides(xa_packed_image(NULL, width, height, type, channels, XA_MEMORY_HOST));
    image.data = xa_take(arena, (size_t)image.item_stride);
    return image;
}

static bool needs_colours(const xa_sp_survey* survey)
{
    return survey->colors.data || survey->mean_image.data;
}

// Each label has a row, unless there are more labels than pixels. Then only those present do.
static void lay_out_table(xa_arena* arena, xa_sp_survey* survey)
{
    const int32_t width = survey->labels.width, height = survey->labels.height;
    const int32_t channels = survey->image.channels;
    survey->numbers = take_image(arena, width, height, XA_I32, 1);
    if (survey->image.type == XA_F32 && needs_colours(survey))
        survey->samples = take_image(arena, width, height, XA_I32, channels);
    const int32_t rows = xa_min(survey->regions, width * height);
    survey->ids = take_image(arena, 1, rows, XA_I32, 1);
    survey->table = take_image(arena, XA_SP_CHANNEL_SUMS + channels, rows, XA_F64, 1);
    survey->means = XA_TAKE(arena, int32_t, (int64_t)survey->regions * survey->mean_image.channels);
}

// Measuring has the engine's scratch to itself, so all this lies among the intermediates.
static void lay_out_survey(xa_arena* arena, xa_sp_survey* survey)
{
    if (xa_sp_needs_table(survey))
        lay_out_table(arena, survey);
    survey->id_count = take_image(arena, sizeof(xa_count), 1, XA_U8, 1);
    survey->degrees = XA_TAKE(arena, int32_t, survey->regions);
    survey->cursors = XA_TAKE(arena, int32_t, survey->regions);
    survey->pairs = XA_TAKE(arena, uint64_t, survey->buckets);
    survey->lengths = XA_TAKE(arena, int32_t, survey->buckets);
    survey->neighbours = XA_TAKE(arena, int32_t, survey->edges.height);
    survey->found = XA_TAKE(arena, xa_count, 1);
}

xa_status xa_sp_reserve_survey(xa_engine* engine, xa_sp_survey* survey)
{
    while (survey->buckets < 2 * survey->edges.height)
        survey->buckets = xa_max(2 * survey->buckets, 1);
    xa_arena arena = {0};
    lay_out_survey(&arena, survey);
    XA_TRY(xa_reserve(engine, &engine->intermediates, arena.used));
    lay_out_survey(&(xa_arena){.base = engine->intermediates.data}, survey);
    return XA_OK;
}

xa_status xa_sp_fill_table(xa_engine* engine, const xa_sp_survey* survey)
{
    static const xa_column columns[XA_SP_CHANNEL_SUMS + 1] = {
        XA_COLUMN_AREA,          XA_COLUMN_CENTROID_X,    XA_COLUMN_CENTROID_Y,
        XA_COLUMN_COVARIANCE_XX, XA_COLUMN_COVARIANCE_XY, XA_COLUMN_COVARIANCE_YY,
        XA_COLUMN_INTENSITY_SUM};
    const xa_regions_steps* steps = engine->backend->regions;
    const xa_renumber_job listing = {
        .labels = survey->numbers, .count = survey->id_count, .ids = survey->ids};
    if (survey->ids.height < survey->regions)
        XA_TRY(steps->renumber(engine, &listing));

    const bool has_colours = needs_colours(survey);
    xa_measure_job job = xa_measuring(columns, XA_SP_CHANNEL_SUMS + has_colours);
    job.labels = survey->numbers;
    if (has_colours)
        job.values = survey->samples.data ? survey->samples : survey->image;
    job.ids = survey->ids;
    job.count = survey->id_count;
    job.table = survey->table;
    return steps->measure(engine, &job);
}
