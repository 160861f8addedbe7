// The entry points of the watershed, of peaks, and of splitting, which is distance and then both.
#include "regions/call.h"

static const double cpu_seconds_per_pixel = 12e-9;
static const unsigned height_types = XA_INTEGERS_TO_32_BITS | XA_BIT(XA_F32);

static xa_status check_mask(xa_regions_call* call, const xa_image* mask)
{
    xa_image* views = call->views.of;
    return xa_call_input(&call->base, "mask", mask, &views[XA_MASK],
                         xa_optional_like(XA_INTEGERS_TO_32_BITS, &views[XA_IMAGE]));
}

// Until it is written, a result of at least 32 bits has room for the labels of the mask's islands.
static xa_flood_job flood_of(const xa_regions_call* call, const xa_regions_views* views,
                             xa_image heights, xa_image mask)
{
    xa_image islands = views->of[XA_RESULT];
    if (xa_type_size(islands.type) < sizeof(int32_t))
        islands = views->of[XA_COMPONENTS];
    islands.type = XA_I32;
    return (xa_flood_job){.heights = heights,
                          .mask = mask,
                          .result = views->of[XA_RESULT],
                          .islands = xa_regions_labelling(call, mask, islands, views->found),
                          .prominence = call->options.prominence};
}

static xa_status watershed(xa_engine* engine, const xa_regions_call* call,
                           const xa_regions_views* views)
{
    const xa_regions_steps* steps = engine->backend->regions;
    xa_flood_job job = flood_of(call, views, views->of[XA_IMAGE], views->of[XA_MASK]);
    job.markers = views->of[XA_MARKERS];
    XA_TRY(steps->watershed(engine, &job));
    return steps->report(engine, &(xa_report_job){.labels = job.markers,
                                                  .heights = job.heights,
                                                  .mask = job.mask,
                                                  .count = views->count});
}

xa_status xa_watershed(xa_context* context, const xa_image* image, const xa_image* markers,
                       const xa_image* mask, const xa_regions_options* options,
                       const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    XA_TRY(xa_regions_begin(&call, context, __func__, options));
    XA_TRY(xa_regions_first_input(&call, "image", image, height_types));
    XA_TRY(xa_call_input(&call.base, "markers", markers, &call.views.of[XA_MARKERS],
                         xa_required_like(XA_INTEGERS, image)));
    XA_TRY(check_mask(&call, mask));
    XA_TRY(xa_regions_connect(&call, call.options.connectivity, false));
    XA_TRY(xa_regions_result(&call, outputs, XA_BIT(markers->type)));
    if (call.views.of[XA_MASK].data && xa_type_size(markers->type) < sizeof(int32_t))
        xa_regions_intermediate(&call, XA_COMPONENTS, XA_I32);
    return xa_regions_run(&call, watershed, cpu_seconds_per_pixel, "markers");
}

// Two peaks never touch, so each is one component of all the summits.
static xa_status label_peaks(xa_engine* engine, const xa_regions_call* call,
                             const xa_regions_views* views, xa_flood_job job, xa_image labels,
                             xa_image count)
{
    job.result = views->of[XA_SUMMITS];
    job.descends = true;
    XA_TRY(engine->backend->regions->peaks(engine, &job));
    const xa_label_job labelling = xa_regions_labelling(call, job.result, labels, count);
    return engine->backend->label(engine, &labelling);
}

static xa_status peaks(xa_engine* engine, const xa_regions_call* call,
                       const xa_regions_views* views)
{
    const xa_flood_job job = flood_of(call, views, views->of[XA_IMAGE], views->of[XA_MASK]);
    XA_TRY(label_peaks(engine, call, views, job, job.result, views->found));
    const xa_report_job report = {
        .heights = job.heights, .mask = job.mask, .count = views->count, .found = views->found};
    return engine->backend->regions->report(engine, &report);
}

xa_status xa_peaks(xa_context* context, const xa_image* image, const xa_image* mask,
                   const xa_regions_options* options, const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    XA_TRY(xa_regions_begin(&call, context, __func__, options));
    XA_TRY(xa_regions_first_input(&call, "image", image, height_types));
    XA_TRY(check_mask(&call, mask));
    XA_TRY(xa_regions_connect(&call, 0, true));
    XA_TRY(xa_regions_result(&call, outputs, XA_BIT(XA_I32)));
    xa_regions_intermediate(&call, XA_SUMMITS, XA_U8);
    return xa_regions_run(&call, peaks, cpu_seconds_per_pixel / 2, "image");
}

static xa_status split(xa_engine* engine, const xa_regions_call* call,
                       const xa_regions_views* views)
{
    xa_distance_job transform = call->transform;
    transform.image = views->of[XA_IMAGE];
    transform.distance = views->of[XA_DISTANCES];
    XA_TRY(engine->backend->distance(engine, &transform));

    xa_flood_job job = flood_of(call, views, transform.distance, transform.image);
    XA_TRY(label_peaks(engine, call, views, job, views->of[XA_COMPONENTS], views->count));
    job.markers = views->of[XA_COMPONENTS];
    job.descends = true;
    return engine->backend->regions->watershed(engine, &job);
}

xa_status xa_split(xa_context* context, const xa_image* mask, const xa_regions_options* options,
                   const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    XA_TRY(xa_regions_begin(&call, context, __func__, options));
    XA_TRY(xa_regions_first_input(&call, "mask", mask, XA_INTEGERS_TO_32_BITS));
    XA_TRY(xa_regions_prepare_distance(&call, mask->type, XA_SITES_ZERO, INFINITY));
    XA_TRY(xa_regions_connect(&call, 0, true));
    XA_TRY(xa_regions_result(&call, outputs, XA_BIT(XA_I32)));
    xa_regions_intermediate(&call, XA_DISTANCES, XA_F32);
    xa_regions_intermediate(&call, XA_SUMMITS, XA_U8);
    xa_regions_intermediate(&call, XA_COMPONENTS, XA_I32);
    return xa_regions_run(&call, split, 2 * cpu_seconds_per_pixel, "mask");
}
