// The entry points that give regions other ids.
#include "regions/call.h"

static const double cpu_seconds_per_pixel = 1e-9;
static const unsigned any_type = XA_INTEGERS | XA_BIT(XA_F16) | XA_BIT(XA_F32) | XA_BIT(XA_F64);

static xa_status relabel(xa_engine* engine, const xa_regions_call* call,
                         const xa_regions_views* views)
{
    const xa_regions_steps* steps = engine->backend->regions;
    xa_relabel_job job = call->relabel;
    job.labels = views->of[XA_IMAGE];
    job.result = views->of[XA_RESULT];
    XA_TRY(steps->relabel(engine, &job));
    return steps->report(
        engine,
        &(xa_report_job){.labels = job.labels, .old_ids = job.old_ids, .count = views->count});
}

xa_status xa_relabel(xa_context* context, const xa_image* labels, const xa_image* old_ids,
                     const xa_image* new_ids, const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    XA_TRY(xa_regions_begin(&call, context, __func__, NULL));
    // The lists come first, since a call takes its number of items from its last image.
    xa_relabel_job* job = &call.relabel;
    XA_TRY(xa_call_input(&call.base, "old_ids", old_ids, &job->old_ids,
                         xa_optional(XA_INTEGERS, 1, 0)));
    XA_TRY(xa_call_input(&call.base, "new_ids", new_ids, &job->new_ids,
                         xa_optional(any_type, 1, job->old_ids.height)));
    XA_REQUIRE(&call.base, !job->old_ids.data == !job->new_ids.data,
               "old_ids and new_ids must be given together");
    XA_TRY(xa_regions_first_input(&call, "labels", labels, XA_INTEGERS));
    XA_TRY(xa_regions_result(&call, outputs,
                             job->new_ids.data ? XA_BIT(job->new_ids.type) : any_type));
    return xa_regions_run(&call, relabel, cpu_seconds_per_pixel, "labels");
}

static xa_status renumber(xa_engine* engine, const xa_regions_call* call,
                          const xa_regions_views* views)
{
    (void)call;
    const xa_regions_steps* steps = engine->backend->regions;
    const xa_renumber_job job = {.labels = views->of[XA_IMAGE],
                                 .count = views->found,
                                 .ids = views->of[XA_IDS],
                                 .numbers = views->of[XA_RESULT]};
    XA_TRY(steps->renumber(engine, &job));
    return steps->report(
        engine, &(xa_report_job){.labels = job.labels, .count = views->count, .found = job.count});
}

xa_status xa_renumber(xa_context* context, const xa_image* labels,
                      const xa_regions_outputs* outputs)
{
    xa_regions_call call;
    XA_TRY(xa_regions_begin(&call, context, __func__, NULL));
    XA_TRY(xa_regions_first_input(&call, "labels", labels, XA_INTEGERS));
    XA_TRY(xa_regions_ids(&call, outputs ? &outputs->ids : NULL, true));
    XA_TRY(xa_regions_result(&call, outputs, XA_BIT(XA_I32)));
    return xa_regions_run(&call, renumber, 2 * cpu_seconds_per_pixel, "labels");
}
