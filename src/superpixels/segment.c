// What every segmentation does round its method: lays out the scratch, shares out a batch, converts
// the colours, and in the end repairs and numbers the regions.
#include "platform/threads.h"
#include "superpixels/run.h"

// A device takes so much of a batch at once, which fills it and bounds the scratch.
enum { PIXELS_AT_ONCE = 1 << 24, ITEMS_AT_ONCE = 4096 };

static bool is_bass(const xa_sp_run* r)
{
    return r->options->method == XA_SUPERPIXELS_BASS;
}

static const xa_sp_method* method_of(const xa_sp_run* r)
{
    return is_bass(r) ? &xa_sp_bass : &xa_sp_adaptive;
}

// The starts after which regions may be in pieces, or too small.
static int32_t starts_to_repair(const xa_sp_run* r)
{
    const xa_sp_views* views = &r->state.views;
    return views->mask.data || r->options->min_area > 1 ? XA_SP_ANY_START
           : views->previous.data                       ? XA_SP_MOVING
                                                        : 0;
}

static int repair_rounds(const xa_sp_run* r)
{
    const xa_sp_views* views = &r->state.views;
    int rounds =
        views->mask.data || views->previous.data ? 2 : 0; // strays may join each other first
    while (INT64_C(1) << rounds < r->options->min_area)
        rounds++;
    return rounds;
}

static int32_t cells_across(int32_t pixels, int level)
{
    return xa_divide_up(pixels, 1 << level);
}

void xa_sp_enter_level(xa_sp_run* r, int level)
{
    xa_sp_state* s = &r->state;
    s->level = level;
    s->width = cells_across(s->views.image.width, level);
    s->height = cells_across(s->views.image.height, level);
    s->colours = r->colours[level];
    s->coarser_colours = r->colours[level + 1];
    s->spectra = r->spectra[level];
    s->coarser_spectra = r->spectra[level + 1];
    r->is_fitted = false;
}

// For one item. What a job does not need is empty.
static void lay_out(xa_arena* arena, xa_sp_run* r)
{
    xa_sp_state* s = &r->state;
    const int32_t width = s->views.image.width, height = s->views.image.height;
    const int64_t pixels = (int64_t)width * height, labels = s->capacity;
    for (int level = 0; level <= r->plan.coarsest + 1; level++) {
        const int64_t cells = (int64_t)cells_across(width, level) * cells_across(height, level) *
                              (level <= r->plan.coarsest);
        r->colours[level] = XA_TAKE(arena, int32_t, cells);
        r->spectra[level] = XA_TAKE(arena, xa_sp_quad, cells * s->quads);
    }
    s->labels = XA_TAKE(arena, int32_t, pixels);
    s->spare = XA_TAKE(arena, int32_t, pixels);
    s->sums = XA_TAKE(arena, xa_sp_sums, labels);
    s->models = XA_TAKE(arena, xa_sp_model, labels);
    s->prior_areas = XA_TAKE(arena, int32_t, labels);
    s->origins = XA_TAKE(arena, int32_t, labels);
    s->offers = XA_TAKE(arena, uint64_t, labels);
    s->ranks = XA_TAKE(arena, int32_t, labels);
    s->targets = XA_TAKE(arena, int32_t, labels);
    s->piece_offers = XA_TAKE(arena, uint64_t, repair_rounds(r) ? pixels : 0);
    s->row_starts = XA_TAKE(arena, int32_t, repair_rounds(r) ? height : 0);
    s->mean_spectra = XA_TAKE(arena, xa_sp_quad, labels * s->quads);
    s->spectrum_sums = XA_TAKE(arena, int64_t, labels * s->quads * 4);
    s->scale = XA_TAKE(arena, xa_sp_scale, s->quads > 0);
    s->bass_models = XA_TAKE(arena, xa_bass_model, is_bass(r) ? labels : 0);
    s->squares = XA_TAKE(arena, int64_t, is_bass(r) ? 3 * labels : 0);
    s->queue = XA_TAKE(arena, int32_t, is_bass(r) ? pixels : 0);
    s->pieces = XA_TAKE(arena, xa_count, s->views.previous.data != NULL);
    s->pairs = XA_TAKE(arena, xa_sp_pair_count, s->views.previous.data ? XA_SP_PAIR_COUNTS : 0);
    s->tally = XA_TAKE(arena, xa_sp_tally, 1);
}

static xa_status convert(xa_sp_run* r)
{
    const xa_sp_state* s = &r->state;
    xa_sp_enter_level(r, 0);
    XA_TRY(XA_SP_OVER_LABELS(r, xa_sp_reset));
    if (!s->quads)
        return XA_SP_RUN_STAGE(r, convert, s);
    XA_TRY(XA_SP_RUN_PASS(r, xa_sp_gauge, XA_SP_PROBES, XA_SP_GAUGES));
    XA_TRY(XA_SP_RUN_PASS(r, xa_sp_find_quantiles, XA_SP_PROBES, XA_SP_GAUGES));
    return XA_SP_RUN_PASS(r, xa_sp_make_spectra, s->width * s->quads, s->height);
}

static xa_status repair(xa_sp_run* r)
{
    xa_sp_state* s = &r->state;
    XA_TRY(method_of(r)->fit(r));
    XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_plant_runs));
    XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_link_runs));
    XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_measure_pieces));
    XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_find_largest_pieces));
    for (s->turn = 0; s->turn < repair_rounds(r); s->turn++) {
        XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_offer_pieces));
        if (xa_sp_is_on_host(r) && !xa_sp_has_repairs(s, s->turn + 1))
            break;
        XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_join_pieces));
        XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_settle_pieces));
    }
    XA_TRY(XA_SP_RUN_STAGE(r, number_pieces, s));
    return XA_SP_OVER_CELLS(r, xa_sp_write_piece);
}

// Segments the items of the run's views, in the scratch from `base` on.
static xa_status segment(xa_sp_run r, char* base)
{
    lay_out(&(xa_arena){.base = base}, &r);
    XA_TRY(convert(&r));
    XA_TRY(method_of(&r)->run(&r));
    r.state.starts = starts_to_repair(&r);
    XA_TRY(repair(&r));
    r.state.starts ^= XA_SP_ANY_START;
    XA_TRY(XA_SP_RUN_STAGE(&r, number, &r.state));
    r.state.starts = XA_SP_ANY_START;
    return r.state.views.ids.data ? XA_SP_RUN_STAGE(&r, identify, &r.state) : XA_OK;
}

static xa_sp_run part_of(xa_sp_run r, int32_t first, int32_t items)
{
    xa_sp_views* v = &r.state.views;
    xa_image* const stacks[] = {&v->image,  &v->mask,    &v->previous, &v->previous_ids,
                                &v->labels, &v->origins, &v->ids,      NULL};
    for (int i = 0; stacks[i]; i++)
        if (stacks[i]->data)
            *stacks[i] = xa_items_of(stacks[i], first, items);
    v->count = xa_rows_of(&v->count, first, items);
    return r;
}

// On the host, each of `workers` threads takes whole items. No stage fails there.
typedef struct crew {
    const xa_sp_run* run;
    int workers;
} crew;

static void work_through_items(void* shared, int worker)
{
    const crew* c = shared;
    xa_engine engine = *c->run->engine;
    xa_context_options options = *engine.options;
    options.threads = 1;
    engine.options = &options;
    for (int32_t item = worker; item < xa_items(&c->run->state.views.image); item += c->workers) {
        xa_sp_run r = part_of(*c->run, item, 1);
        r.engine = &engine;
        (void)segment(r, (char*)engine.scratch.data + r.state.item_bytes * (size_t)worker);
    }
}

// With few items, all threads share one at a time. So they do in a video, whose labelling is the
// engine's.
static int count_workers(const xa_sp_run* r, int32_t items)
{
    const int threads = xa_thread_count(r->engine->options);
    const bool is_tuned = r->engine->backend->device == XA_DEVICE_CPU;
    return is_tuned && !r->state.views.previous.data && 2 * items > threads ? xa_min(threads, items)
                                                                            : 1;
}

static xa_status segment_part(xa_sp_run r)
{
    const int32_t items = xa_items(&r.state.views.image);
    crew c = {&r, xa_sp_is_on_host(&r) ? count_workers(&r, items) : items};
    // A video's frame needs the scratch to label the previous one's pieces.
    xa_buffer* room = r.state.views.previous.data ? &r.engine->intermediates : &r.engine->scratch;
    XA_TRY(xa_reserve(r.engine, room, r.state.item_bytes * (size_t)c.workers));
    if (!xa_sp_is_on_host(&r))
        return segment(r, room->data);
    if (c.workers > 1)
        xa_run_tasks(r.engine->options, c.workers, work_through_items, &c);
    for (int32_t item = 0; c.workers == 1 && item < items; item++)
        XA_TRY(segment(part_of(r, item, 1), room->data));
    return XA_OK;
}

xa_status xa_sp_segment(xa_engine* engine, const xa_superpixels_job* job,
                        const xa_sp_stages* stages)
{
    const xa_superpixels_options* options = &job->options;
    const xa_image* image = &job->views.image;
    xa_sp_run r = {.engine = engine,
                   .stages = stages,
                   .options = options,
                   .may_wait = job->waits,
                   .starts = XA_SP_FRESH};
    r.plan = method_of(&r)->plan(job);
    r.state = (xa_sp_state){
        .views = job->views,
        .order = options->order,
        .chroma_knee = is_bass(&r) ? 0 : XA_SP_CHROMA_KNEE,
        .grid = r.plan.grid,
        .starts = XA_SP_ANY_START,
        .min_area = options->min_area,
        .capacity = r.plan.capacity,
        .quads = options->color == XA_SUPERPIXELS_RAW ? xa_divide_up(image->channels, 4) : 0,
        .sigma = options->sigma};
    xa_arena arena = {0};
    lay_out(&arena, &r);
    r.state.item_bytes = arena.used;

    // The host's scratch does not grow with the items, but labelling takes fewer than 2^31 pixels.
    const int64_t room =
        xa_sp_is_on_host(&r) ? XA_SP_MAX_PIXELS : PIXELS_AT_ONCE / (1 + r.state.quads / 2);
    const int32_t at_once = xa_clamp((int32_t)(room / xa_pixel_count(image)), 1, ITEMS_AT_ONCE);
    for (int32_t first = 0; first < xa_items(image); first += at_once)
        XA_TRY(segment_part(part_of(r, first, xa_min(at_once, xa_items(image) - first))));
    return XA_OK;
}
