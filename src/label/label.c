// Checks the arguments of labelling.
#include "label/job.h"

#include "core/call.h"
#include "core/shape_sums.h"
#include "label/options.h"

#include <inttypes.h>

static const double cpu_seconds_per_pixel = 0.8e-9;

xa_label_options xa_label_defaults(void)
{
    return (xa_label_options){XA_LABEL_OPTIONS(XA_OPTION_DEFAULT)};
}

static xa_status check_background(xa_call* call, const xa_label_options* options, xa_label_job* job)
{
    XA_REQUIRE(call, options->has_background || options->by_value,
               "a mask needs a background: set has_background or by_value");
    XA_REQUIRE(call, job->image.type != XA_F32 || (!options->by_value && !options->background),
               "an image of type XA_F32 must be a mask, whose background is 0");
    job->has_background = options->has_background;
    job->first_pixel_base = options->has_background;
    if (!options->has_background)
        return XA_OK;
    const xa_type type = job->image.type;
    const int64_t values = INT64_C(1) << 8 * xa_type_size(type);
    const int64_t lowest = type == XA_I8 || type == XA_I16 || type == XA_I32 ? -values / 2 : 0;
    XA_REQUIRE(call, options->background >= lowest && options->background < lowest + values,
               "background must be a value of the image's type %s, not %" PRId64,
               xa_type_name(type), options->background);
    job->background = (uint32_t)(options->background & (values - 1));
    return XA_OK;
}

xa_status xa_label_connect(xa_call* call, int32_t neighbours, xa_label_job* job)
{
    if (job->image.depth)
        XA_REQUIRE(call, neighbours == 6 || neighbours == 18 || neighbours == 26 || neighbours == 8,
                   "connectivity must be 6, 18 or 26 in a volume, not %d", neighbours);
    else
        XA_REQUIRE(call, neighbours == 4 || neighbours == 8,
                   "connectivity must be 4 or 8 in an image, not %d", neighbours);
    job->diagonal = neighbours > 6;
    job->corners = neighbours == 8 || neighbours == 26;
    return XA_OK;
}

static xa_status check_options(xa_call* call, const xa_label_options* options, xa_label_job* job)
{
    XA_TRY(XA_CALL_RESERVED(call, "options", options));
    XA_TRY(xa_label_connect(call, options->connectivity, job));
    XA_LABEL_OPTIONS(XA_CHECK_OPTION);
    XA_REQUIRE(call, options->min_area <= options->max_area,
               "min_area must be from 0 to max_area (%d), not %d", options->max_area,
               options->min_area);
    job->method = options->method;
    job->by_value = options->by_value;
    job->consecutive = options->numbering == XA_NUMBERING_CONSECUTIVE;
    job->min_area = options->min_area;
    job->max_area = options->max_area;
    job->filters = options->min_area > 1 || options->max_area < INT32_MAX;
    XA_REQUIRE(call, job->consecutive || !job->filters,
               "min_area and max_area need consecutive numbering");
    XA_REQUIRE(
        call,
        job->method == XA_LABEL_AUTO ||
            (!job->diagonal && job->by_value && !options->has_background && !job->consecutive),
        "a named method needs connectivity 4, by value, no background and first-pixel numbering");
    XA_REQUIRE(call, job->method == XA_LABEL_AUTO || (!job->image.depth && job->image.count <= 1),
               "a named method needs a single image, not a volume or a batch");
    return check_background(call, options, job);
}

static xa_status check_inputs(xa_call* call, const xa_image* image, const xa_image* values,
                              xa_label_job* job)
{
    const unsigned types = XA_INTEGERS_TO_32_BITS | XA_BIT(XA_F32);
    XA_TRY(xa_call_input(call, "image", image, &job->image, xa_any_stack(types)));
    XA_TRY(xa_call_limit_size(call, "image", image, INT32_MAX, INT32_MAX));
    return xa_call_input(call, "values", values, &job->values, xa_optional_like(types, image));
}

static xa_status check_table(xa_call* call, const char* name, const xa_image* given, xa_image* view,
                             xa_type type, int32_t columns, xa_label_job* job)
{
    const xa_rule rule = {.types = XA_BIT(type),
                          .width = columns,
                          .height = job->tables.rows,
                          .count = job->image.count,
                          .optional = true,
                          .written = XA_ROWS_THROUGH_COUNT};
    XA_TRY(xa_call_output(call, name, given, view, rule));
    if (view->data) {
        XA_REQUIRE(call, job->consecutive, "%s needs consecutive numbering", name);
        job->tables.rows = view->height;
    }
    return XA_OK;
}

static xa_status check_tables(xa_call* call, const xa_label_outputs* outputs, xa_label_job* job)
{
    xa_label_tables* tables = &job->tables;
    tables->of_volume = job->image.depth > 0;
    const int32_t axes = tables->of_volume ? 3 : 2;
    const int32_t stats = tables->of_volume ? (int32_t)XA_VOLUME_STAT_COLUMNS : XA_STAT_COLUMNS;
    XA_TRY(check_table(call, "stats", &outputs->stats, &tables->stats, XA_I32, stats, job));
    XA_TRY(
        check_table(call, "centroids", &outputs->centroids, &tables->centroids, XA_F64, axes, job));
    XA_TRY(check_table(call, "covariances", &outputs->covariances, &tables->covariances, XA_F64,
                       axes * (axes + 1) / 2, job));
    XA_TRY(check_table(call, "intensity", &outputs->intensity, &tables->intensity, XA_F64, 3, job));
    XA_REQUIRE(call, !tables->intensity.data == !job->values.data,
               "values and intensity must be given together");

    if (tables->covariances.data && !xa_covariances_fit(&job->image))
        return XA_FAIL(call->error, XA_ERROR_LIMIT,
                       "for covariances, image is past " XA_COVARIANCE_LIMIT);
    const int64_t pixels = xa_pixel_count(&job->image);
    if (tables->rows > pixels)
        tables->rows = (int32_t)(pixels + 1);
    return XA_OK;
}

static xa_status check_outputs(xa_call* call, const xa_label_outputs* outputs, xa_label_job* job)
{
    XA_TRY(XA_CALL_OUTPUTS(call, outputs));
    XA_TRY(xa_call_output(call, "labels", &outputs->labels, &job->labels,
                          xa_required_like(XA_BIT(XA_I32) | XA_BIT(XA_U16), &job->image)));
    XA_REQUIRE(call, job->consecutive || job->labels.type == XA_I32,
               "labels must be of type XA_I32 for first-pixel numbering");
    XA_TRY(check_tables(call, outputs, job));
    job->wants_count = outputs->count.data;
    XA_REQUIRE(call, job->wants_count || job->labels.type == XA_I32 || job->image.count <= 1,
               "16-bit labels of a batch need count, which reports an overflow");
    return xa_call_count(call, "count", outputs->count, &job->count,
                         "more than 65535 components do not fit in 16-bit labels");
}

static xa_label_job part_of(const xa_label_job* job, int32_t first, int32_t items)
{
    xa_label_job part = *job;
    xa_label_tables* tables = &part.tables;
    xa_image* batches[] = {&part.image,       &part.values,       &part.labels,
                           &tables->stats,    &tables->centroids, &tables->covariances,
                           &tables->intensity};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers
    for (size_t i = 0; i < sizeof batches / sizeof *batches; i++)
        *batches[i] = xa_items_of(batches[i], first, items);
    part.count = xa_rows_of(&job->count, first, items);
    return part;
}

static xa_status run(xa_engine* engine, void* checked)
{
    const xa_label_job* job = checked;
    XA_FOR_EACH_PART (batch, &job->image) {
        const xa_label_job part = part_of(job, batch.first, batch.items);
        XA_TRY(engine->backend->label(engine, &part));
    }
    return XA_OK;
}

xa_status xa_label(xa_context* context, const xa_image* image, const xa_image* values,
                   const xa_label_options* options, const xa_label_outputs* outputs)
{
    xa_call call;
    XA_TRY(xa_call_begin(&call, context, XA_OPERATION_LABEL, __func__));
    const xa_label_options defaults = xa_label_defaults();
    xa_label_job job = {0};
    XA_TRY(check_inputs(&call, image, values, &job));
    XA_TRY(check_options(&call, options ? options : &defaults, &job));
    XA_TRY(check_outputs(&call, outputs, &job));
    return xa_call_run(&call, cpu_seconds_per_pixel * (double)xa_pixels_in_all(image), run, &job);
}
