// The entry point of measuring.
#include "core/shape_sums.h"
#include "regions/call.h"
#include "regions/columns.h"
#include "regions/maths/crofton.h"

static const double cpu_seconds_per_pixel = 2e-9;

xa_measure_job xa_measuring(const xa_column* columns, int32_t count)
{
    xa_measure_job job = {.columns = columns, .column_count = count, .spacing = {1, 1, 1}};
    for (int32_t i = 0; i < count; i++)
        job.traits |= xa_column_kinds[columns[i]].traits;
    return job;
}

// Gives the table's width.
static xa_status check_columns(xa_regions_call* call, const xa_column* columns, int32_t count,
                               int32_t* width)
{
    const xa_image *labels = &call->views.of[XA_IMAGE], *values = &call->views.of[XA_VALUES];
    XA_TRY(xa_call_between(&call->base, "column_count", count, 0, XA_MAX_COLUMNS));
    XA_REQUIRE(&call->base, columns || !count, "columns must not be null");
    for (int32_t i = 0; i < count; i++) {
        const int column = (int)columns[i];
        XA_REQUIRE(&call->base, column >= 0 && column < XA_COLUMN_KINDS,
                   "columns must be of xa_column, not %d", column);
        const char* lack = xa_column_lack(column, labels->depth, values->data);
        XA_REQUIRE(&call->base, !lack, "the column %s needs %s", xa_column_kinds[column].name,
                   lack);
        *width += xa_column_width(column, values->channels);
    }

    call->measure = xa_measuring(columns, count);
    const unsigned traits = call->measure.traits;
    const xa_regions_options* options = &call->options;
    XA_REQUIRE(&call->base, !(traits & XA_NEEDS_RIM) || options->spacing_x == options->spacing_y,
               "the column perimeter needs equal spacings; perimeter_crofton takes any");
    if (traits & XA_NEEDS_SQUARED_POSITIONS && !xa_covariances_fit(labels))
        return XA_FAIL(call->base.error, XA_ERROR_LIMIT,
                       "for covariances and ellipses, labels is past " XA_COVARIANCE_LIMIT);
    call->measure.spacing[0] = options->spacing_x;
    call->measure.spacing[1] = options->spacing_y;
    call->measure.spacing[2] = options->spacing_z;
    if (traits & XA_NEEDS_OUTLINE)
        xa_crofton_weights(call->measure.spacing, labels->depth, call->measure.crofton_weights);
    return XA_OK;
}

static xa_status check_outputs(xa_regions_call* call, const xa_regions_measures* outputs,
                               int32_t width)
{
    xa_image* views = call->views.of;
    XA_TRY(XA_CALL_OUTPUTS(&call->base, outputs));
    XA_TRY(xa_regions_ids(call, &outputs->ids, false));
    XA_REQUIRE(&call->base, width || !outputs->table.data, "table needs columns");
    const xa_rule rule = {.types = XA_BIT(XA_F64),
                          .width = width,
                          .height = views[XA_IDS].height,
                          .count = views[XA_IMAGE].count,
                          .optional = !width,
                          .written = XA_ROWS_BELOW_COUNT};
    XA_TRY(xa_call_output(&call->base, "table", &outputs->table, &views[XA_TABLE], rule));
    return xa_regions_count(call, outputs->count);
}

static xa_status measure(xa_engine* engine, const xa_regions_call* call,
                         const xa_regions_views* views)
{
    const xa_regions_steps* steps = engine->backend->regions;
    xa_measure_job job = call->measure;
    job.labels = views->of[XA_IMAGE];
    job.values = job.traits & XA_NEEDS_VALUES ? views->of[XA_VALUES] : (xa_image){0};
    job.ids = views->of[XA_IDS];
    job.table = views->of[XA_TABLE];
    job.count = views->found;
    job.ids.height =
        xa_min(job.ids.height, (int32_t)xa_pixel_count(&job.labels)); // no more are used
    XA_TRY(steps->renumber(
        engine, &(xa_renumber_job){.labels = job.labels, .count = job.count, .ids = job.ids}));
    if (job.column_count)
        XA_TRY(steps->measure(engine, &job));
    return steps->report(
        engine, &(xa_report_job){.labels = job.labels, .count = views->count, .found = job.count});
}

xa_status xa_regions_measure(xa_context* context, const xa_image* labels, const xa_image* values,
                             const xa_column* columns, int32_t column_count,
                             const xa_regions_options* options, const xa_regions_measures* outputs)
{
    xa_regions_call call;
    XA_TRY(xa_regions_begin(&call, context, __func__, options));
    XA_TRY(xa_regions_first_input(&call, "labels", labels, XA_INTEGERS));
    xa_rule like_labels = xa_optional_like(XA_INTEGERS_TO_32_BITS | XA_BIT(XA_F32), labels);
    like_labels.channels = XA_ANY_CHANNELS;
    XA_TRY(xa_call_input(&call.base, "values", values, &call.views.of[XA_VALUES], like_labels));
    int32_t width = 0;
    XA_TRY(check_columns(&call, columns, column_count, &width));
    XA_TRY(check_outputs(&call, outputs, width));
    return xa_regions_run(&call, measure, cpu_seconds_per_pixel, "labels");
}
