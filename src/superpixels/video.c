// Decides how a video's frame starts (maths/video.h), and prepares the previous frame's regions.
#include "label/job.h"
#include "superpixels/run.h"

enum { LONGEST_STEP = 16 }; // the search reaches nearly twice as far

static xa_status try_shifts(xa_sp_run* r, int32_t step)
{
    r->state.step = step;
    XA_TRY(XA_SP_RUN_PASS(r, xa_sp_witness, XA_SP_WITNESSES, 1));
    XA_TRY(XA_SP_RUN_PASS(r, xa_sp_judge, 1, 1));
    r->state.turn++;
    return XA_OK;
}

// Numbers them into the output.
static xa_status find_pieces(xa_sp_run* r)
{
    const xa_sp_state* s = &r->state;
    const xa_memory memory = r->engine->backend->memory;
    xa_label_job job = {.image = s->views.labels,
                        .labels = s->views.labels,
                        .count = xa_packed_image(s->pieces, sizeof(xa_count),
                                                 xa_items(&s->views.image), XA_U8, 1, memory),
                        .by_value = true,
                        .has_background = true,
                        .background = (uint32_t)XA_SP_OUTSIDE,
                        .consecutive = true,
                        .wants_count = true,
                        .max_area = INT32_MAX};
    job.image.data = s->spare;
    job.image.stride = (ptrdiff_t)sizeof *s->spare * s->width;
    job.image.slice_stride = job.image.stride * s->height;
    job.image.item_stride = job.count.stride = (ptrdiff_t)s->item_bytes;
    XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_shift_previous));
    return r->engine->backend->label(r->engine, &job);
}

// Fetching a device's verdict spares it some 60 empty launches, but needs a caller who waits.
static xa_status learn_start(xa_sp_run* r)
{
    xa_engine* engine = r->engine;
    const xa_sp_state* s = &r->state;
    r->starts = xa_sp_is_on_host(r) ? s->tally->start : XA_SP_ANY_START;
    if (xa_sp_is_on_host(r) || !r->may_wait || engine->is_capturing || s->views.image.count > 1)
        return XA_OK;
    const xa_image to =
        xa_with_strides(xa_packed_image(&r->starts, 1, 1, XA_I32, 1, XA_MEMORY_HOST));
    const xa_image from = xa_with_strides(
        xa_packed_image(&s->tally->start, 1, 1, XA_I32, 1, engine->backend->memory));
    XA_TRY(engine->backend->copy(engine, &to, &from));
    return engine->backend->wait(engine);
}

xa_status xa_sp_choose_start(xa_sp_run* r)
{
    xa_sp_state* s = &r->state;
    s->reach = xa_sp_rounded(sqrt(r->plan.area) / 2, 2, XA_SP_MAX_SIDE);
    // A small mask, or a least area, may leave far fewer regions than the count.
    if (r->options->count && !r->options->min_area)
        s->fewest_pieces = r->plan.grid.count / (s->views.mask.data ? 32 : 2);
    XA_TRY(try_shifts(r, 1));
    for (int32_t step = LONGEST_STEP; step > 0; step /= 2)
        if (step <= s->reach)
            XA_TRY(try_shifts(r, step));
    s->turn = 0;
    // A fresh frame has no use for the pieces, but only the host knows the verdict yet.
    if (!xa_sp_is_on_host(r) || s->tally->start != XA_SP_FRESH) {
        XA_TRY(find_pieces(r));
        XA_TRY(XA_SP_RUN_PASS(r, xa_sp_admit_pieces, 1, 1));
    }
    return learn_start(r);
}
