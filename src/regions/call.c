// The checks that the functions on regions share, and the running of their recipes.
#include "regions/call.h"

#include "regions/options.h"

xa_regions_options xa_regions_defaults(void)
{
    return (xa_regions_options){XA_REGIONS_OPTIONS(XA_OPTION_DEFAULT)};
}

static xa_status check_options(xa_call* call, const xa_regions_options* options)
{
    XA_REGIONS_OPTIONS(XA_CHECK_OPTION);
    return XA_CALL_RESERVED(call, "options", options);
}

xa_status xa_regions_begin(xa_regions_call* call, xa_context* context, const char* function,
                           const xa_regions_options* options)
{
    *call = (xa_regions_call){.options = options ? *options : xa_regions_defaults()};
    XA_TRY(xa_call_begin(&call->base, context, XA_OPERATION_REGIONS, function));
    return check_options(&call->base, &call->options);
}

xa_status xa_regions_first_input(xa_regions_call* call, const char* name, const xa_image* given,
                                 unsigned types)
{
    xa_image* image = &call->views.of[XA_IMAGE];
    XA_TRY(xa_call_input(&call->base, name, given, image, xa_any_stack(types)));
    XA_REQUIRE(&call->base, image->depth || call->options.spacing_z == 1,
               "spacing_z needs a volume");
    return xa_call_limit_size(&call->base, name, image, INT32_MAX, INT32_MAX);
}

xa_status xa_regions_ids(xa_regions_call* call, const xa_image* given, bool optional)
{
    const xa_image* labels = &call->views.of[XA_IMAGE];
    const xa_rule rule = {.types = XA_BIT(labels->type),
                          .width = 1,
                          .count = labels->count,
                          .optional = optional,
                          .written = XA_ROWS_BELOW_COUNT};
    return xa_call_output(&call->base, "ids", given, &call->views.of[XA_IDS], rule);
}

xa_status xa_regions_count(xa_regions_call* call, xa_place given)
{
    XA_REQUIRE(&call->base, given.data || call->views.of[XA_IMAGE].count <= 1,
               "a batch needs count, which reports a fault in the data");
    return xa_call_count(&call->base, "count", given, &call->views.count, "");
}

xa_status xa_regions_result(xa_regions_call* call, const xa_regions_outputs* outputs,
                            unsigned types)
{
    xa_image* views = call->views.of;
    XA_TRY(XA_CALL_OUTPUTS(&call->base, outputs));
    XA_REQUIRE(&call->base, !outputs->ids.data || views[XA_IDS].data, "only xa_renumber gives ids");
    XA_TRY(xa_call_output(&call->base, "result", &outputs->result, &views[XA_RESULT],
                          xa_required_like(types, &views[XA_IMAGE])));
    return xa_regions_count(call, outputs->count);
}

void xa_regions_intermediate(xa_regions_call* call, xa_role role, xa_type type)
{
    call->views.of[role] = xa_packed_like(NULL, &call->views.of[XA_IMAGE], type);
}

xa_status xa_regions_connect(xa_regions_call* call, int32_t neighbours, bool has_all_by_default)
{
    const xa_image* image = &call->views.of[XA_IMAGE];
    call->labelling = (xa_label_job){.image = *image,
                                     .has_background = true,
                                     .consecutive = true,
                                     .first_pixel_base = 1,
                                     .max_area = INT32_MAX,
                                     .wants_count = true};
    const int32_t usual = has_all_by_default ? 8 : image->depth ? 6 : 4;
    return xa_label_connect(&call->base, neighbours ? neighbours : usual, &call->labelling);
}

xa_status xa_regions_prepare_distance(xa_regions_call* call, xa_type type, xa_sites to,
                                      double max_distance)
{
    xa_distance_options options = xa_distance_defaults();
    options.spacing_x = call->options.spacing_x;
    options.spacing_y = call->options.spacing_y;
    options.spacing_z = call->options.spacing_z;
    options.max_distance = max_distance;
    call->transform =
        (xa_distance_job){.image = xa_packed_like(NULL, &call->views.of[XA_IMAGE], type),
                          .sites_are_zero = to == XA_SITES_ZERO};
    return xa_distance_prepare(&call->base, &options, &call->transform);
}

static xa_regions_views part_of(xa_arena* intermediates, const xa_regions_views* whole,
                                int32_t first, int32_t items)
{
    xa_regions_views part = {.count = xa_rows_of(&whole->count, first, items)};
    part.found = xa_packed_image(XA_TAKE(intermediates, xa_count, items), sizeof(xa_count), items,
                                 XA_U8, 1, part.count.memory);
    for (int role = 0; role < XA_ROLES; role++) {
        const xa_image* view = &whole->of[role];
        if (view->data) {
            part.of[role] = xa_items_of(view, first, items);
        } else if (view->width) {
            void* pixels = xa_take(intermediates, (size_t)view->item_stride * (size_t)items);
            part.of[role] = xa_packed_like(pixels, &part.of[XA_IMAGE], view->type);
        }
    }
    return part;
}

static xa_status run(xa_engine* engine, void* checked)
{
    const xa_regions_call* call = checked;
    const xa_image* image = &call->views.of[XA_IMAGE];
    xa_arena arena = {0};
    part_of(&arena, &call->views, 0, xa_items_at_once(image));
    XA_TRY(xa_reserve(engine, &engine->intermediates, arena.used));
    XA_FOR_EACH_PART (batch, image) {
        arena = (xa_arena){.base = engine->intermediates.data};
        const xa_regions_views part = part_of(&arena, &call->views, batch.first, batch.items);
        XA_TRY(call->recipe(engine, call, &part));
    }
    return XA_OK;
}

xa_status xa_regions_run(xa_regions_call* call, xa_recipe recipe, double cpu_seconds_per_pixel,
                         const char* ids)
{
    call->recipe = recipe;
    const double pixels = (double)xa_pixels_in_all(&call->views.of[XA_IMAGE]);
    const xa_status status = xa_call_run(&call->base, cpu_seconds_per_pixel * pixels, run, call);
    if (status != XA_ERROR_DATA)
        return status;
    const xa_fault fault = (xa_fault)call->base.count.count;
    if (fault == XA_NAN_HEIGHT)
        return XA_FAIL(call->base.error, status, "image must not hold a NaN%s",
                       call->views.of[XA_MASK].data ? " inside the mask" : "");
    return XA_FAIL(call->base.error, status, "%s must not hold a negative id",
                   fault == XA_NEGATIVE_OLD_ID ? "old_ids" : ids);
}
