// The entry points of cleaning. Each is labelling or distance, followed by a lookup.
#include "regions/call.h"

static const double cpu_seconds_per_pixel = 3e-9;

// Checks the input and the result, and gives the type in which the first step will see the input.
static xa_status check_images(xa_regions_call* call, const char* name, const xa_image* image,
                              const xa_regions_outputs* outputs, xa_type* narrow)
{
    XA_TRY(xa_regions_first_input(call, name, image, XA_INTEGERS));
    const bool is_wide = xa_type_size(image->type) > sizeof(int32_t);
    *narrow = is_wide ? XA_I32 : image->type;
    if (is_wide)
        xa_regions_intermediate(call, XA_NUMBERS, XA_I32);
    return xa_regions_result(call, outputs, XA_BIT(image->type));
}

// Gives an image of at most 32 bits with the same zeros and the same equal pixels as the input.
static xa_status narrow(xa_engine* engine, const xa_regions_views* views, xa_image* image)
{
    const xa_renumber_job job = {
        .labels = views->of[XA_IMAGE], .count = views->found, .numbers = views->of[XA_NUMBERS]};
    *image = job.numbers.data ? job.numbers : job.labels;
    return job.numbers.data ? engine->backend->regions->renumber(engine, &job) : XA_OK;
}

static xa_status clean(xa_engine* engine, const xa_regions_call* call,
                       const xa_regions_views* views)
{
    const xa_regions_steps* steps = engine->backend->regions;
    xa_image image;
    XA_TRY(narrow(engine, views, &image));
    xa_clean_job job = call->clean;
    job.image = views->of[XA_IMAGE];
    job.components = views->of[XA_COMPONENTS];
    job.count = views->found;
    job.result = views->of[XA_RESULT];
    const xa_label_job labelling = xa_regions_labelling(call, image, job.components, job.count);
    XA_TRY(engine->backend->label(engine, &labelling));
    XA_TRY(steps->clean(engine, &job));
    return steps->report(engine, &(xa_report_job){.count = views->count});
}

static xa_status clean_as(xa_cleaning kind, const char* function, xa_context* context,
                          const xa_image* image, const xa_regions_options* options,
                          const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    xa_type narrow_type;
    XA_TRY(xa_regions_begin(&call, context, function, options));
    XA_TRY(check_images(&call, "image", image, outputs, &narrow_type));
    options = &call.options;
    const bool fills = kind == XA_FILL_HOLES;
    XA_TRY(xa_regions_connect(&call, fills ? 0 : options->connectivity, !fills));
    call.labelling.by_value = true;
    call.labelling.has_background = !fills;
    call.labelling.first_pixel_base = !fills;
    const int32_t limits[] = {[XA_KEEP_LARGEST] = options->n,
                              [XA_REMOVE_SMALL] = options->min_area,
                              [XA_FILL_HOLES] = options->max_area};
    call.clean = (xa_clean_job){.kind = kind, .limit = limits[kind]};
    xa_regions_intermediate(&call, XA_COMPONENTS, XA_I32);
    return xa_regions_run(&call, clean, cpu_seconds_per_pixel, "image");
}

xa_status xa_keep_largest(xa_context* context, const xa_image* image,
                          const xa_regions_options* options, const xa_regions_outputs* outputs)
{
    return clean_as(XA_KEEP_LARGEST, __func__, context, image, options, outputs);
}

xa_status xa_remove_small(xa_context* context, const xa_image* image,
                          const xa_regions_options* options, const xa_regions_outputs* outputs)
{
    return clean_as(XA_REMOVE_SMALL, __func__, context, image, options, outputs);
}

xa_status xa_clear_border(xa_context* context, const xa_image* image,
                          const xa_regions_options* options, const xa_regions_outputs* outputs)
{
    return clean_as(XA_CLEAR_BORDER, __func__, context, image, options, outputs);
}

xa_status xa_fill_holes(xa_context* context, const xa_image* image,
                        const xa_regions_options* options, const xa_regions_outputs* outputs)
{
    return clean_as(XA_FILL_HOLES, __func__, context, image, options, outputs);
}

static xa_status expand(xa_engine* engine, const xa_regions_call* call,
                        const xa_regions_views* views)
{
    const xa_regions_steps* steps = engine->backend->regions;
    xa_distance_job transform = call->transform;
    XA_TRY(narrow(engine, views, &transform.image));
    transform.distance = views->of[XA_DISTANCES];
    transform.nearest = views->of[XA_NEAREST];
    XA_TRY(engine->backend->distance(engine, &transform));
    XA_TRY(steps->expand(engine, &(xa_expand_job){.labels = views->of[XA_IMAGE],
                                                  .nearest = transform.nearest,
                                                  .result = views->of[XA_RESULT]}));
    return steps->report(engine, &(xa_report_job){.count = views->count});
}

xa_status xa_expand(xa_context* context, const xa_image* labels, const xa_regions_options* options,
                    const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    xa_type narrow_type;
    XA_TRY(xa_regions_begin(&call, context, __func__, options));
    XA_TRY(check_images(&call, "labels", labels, outputs, &narrow_type));
    XA_TRY(
        xa_regions_prepare_distance(&call, narrow_type, XA_SITES_NONZERO, call.options.distance));
    xa_regions_intermediate(&call, XA_DISTANCES, XA_F32);
    xa_regions_intermediate(&call, XA_NEAREST, XA_I32);
    return xa_regions_run(&call, expand, 2 * cpu_seconds_per_pixel, "labels");
}
