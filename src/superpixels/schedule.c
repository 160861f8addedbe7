// Plans a segmentation and runs its stages, in an order that is the same on every back end.
//
// The work goes from coarse cells to pixels, as in Yao, Boben, Fidler and Urtasun, "Real-Time
// Coarse-to-fine Topologically Preserving Segmentation", CVPR 2015. Regions first split to about
// twice their final number, and then merge back as finer cells show which borders matter. The
// schedules and constants were tuned on 20 photographs of BSDS500, at 650 regions. maths/model.h
// and maths/proposals.h define the symbols.
#include "superpixels/job.h"

#include <math.h>

// DESCEND goes one level down, if there is one. TO_PIXELS goes down the rest, sweeping at each.
typedef enum action { END, SWEEP, SPLIT, MERGE, DESCEND, TO_PIXELS } action;

typedef struct step {
    action action;
    int percent; // of the final count, that a split or merge aims for
} step;

// The usual schedule. A round can merge away only about a quarter of the regions, so the count
// falls in steps. The last merge repeats the target, in case earlier ones fell short.
// clang-format off
static const step from_grid[] = {
    {SWEEP, 0}, {SWEEP, 0}, {SPLIT, 150}, {SWEEP, 0}, {SPLIT, 240}, {SWEEP, 0},
    {DESCEND, 0}, {SWEEP, 0}, {MERGE, 190}, {SWEEP, 0}, {MERGE, 150}, {SWEEP, 0},
    {DESCEND, 0}, {SWEEP, 0}, {MERGE, 115}, {SWEEP, 0},
    {TO_PIXELS, 0}, {MERGE, 100}, {SWEEP, 0}, {MERGE, 100}, {SWEEP, 0}, {END, 0}};

// The grid ignores the mask, so the regions inside may have to double several times to meet a count.
static const step to_count_in_mask[] = {
    {SWEEP, 0}, {SWEEP, 0}, {SPLIT, 150}, {SWEEP, 0}, {SPLIT, 180},
    {DESCEND, 0}, {SWEEP, 0}, {SPLIT, 180}, {SWEEP, 0}, {SPLIT, 180}, {SWEEP, 0}, {SPLIT, 180},
    {DESCEND, 0}, {SWEEP, 0}, {SPLIT, 180}, {SWEEP, 0}, {MERGE, 145}, {SWEEP, 0}, {MERGE, 115},
    {SWEEP, 0}, {TO_PIXELS, 0}, {MERGE, 100}, {SWEEP, 0}, {MERGE, 100}, {SWEEP, 0}, {END, 0}};

// From a previous frame's labels. Starts one level finer and replaces few regions, so that most
// last into the next frame.
static const step from_previous[] = {
    {SWEEP, 0}, {SWEEP, 0}, {SPLIT, 110}, {SWEEP, 0},
    {DESCEND, 0}, {SWEEP, 0},
    {TO_PIXELS, 0}, {MERGE, 100}, {SWEEP, 0}, {MERGE, 100}, {SWEEP, 0}, {END, 0}};
// clang-format on

enum {
    PEAK_PERCENT = 240, // the highest target in the schedules
    MAX_LEVELS = 16,
    MAX_PEAK = 1 << 28 // keeps the labels of a grid, a previous frame and the splits below 2^31
};

static const double spatial_weight = 0.05; // w, at compactness 1
static const double merge_closeness = 0.2; // w' times the typical area, at compactness 1
static const double gain_unit = 0.6;       // U, in typical areas
// Without a count, a merge passes if G < tau - log alpha, and a split if G is at least that over
// split_leniency. Splits are judged leniently because their G grows as the new border settles.
static const double tau = 5, ln2 = 0.693;
static const double split_leniency = 8;

// Factors on beta at the coarsest level, and at the levels between it and the pixels. Smooth first
// borders leak less, and looser ones afterwards find more detail.
static const double coarsest_potts = 4, coarse_potts = 0.5;

typedef struct plan {
    const step* steps;
    xa_sp_grid grid;
    double regions;   // the final count, or what the size suggests
    double area;      // of a typical region, in pixels
    int coarsest;     // the level to start at
    int32_t capacity; // the most labels that can be given out
    int repair_rounds;
} plan;

typedef struct run {
    xa_engine* engine;
    const xa_sp_stages* stages;
    const xa_superpixels_job* job;
    plan plan;
    xa_sp_state state;
    int32_t* pyramid[MAX_LEVELS];
    bool is_fitted;
} run;

static int32_t rounded(double value, double low, double high)
{
    return (int32_t)(fmin(fmax(value, low), high) + 0.5);
}

static xa_sp_grid plan_grid(const xa_superpixels_job* job, double regions)
{
    const xa_superpixels_options* options = &job->options;
    const double width = job->image.width, height = job->image.height, pixels = width * height;
    const double side = sqrt(pixels / regions);
    xa_sp_grid grid = {.rows = rounded(height / side, 1, height)};
    grid.count = options->count ? (int32_t)regions : grid.rows * rounded(width / side, 1, width);
    grid.rows = xa_clamp(grid.rows, xa_divide_up(grid.count, job->image.width), grid.count);
    grid.prior_area = rounded(pixels / grid.count, 1, XA_SP_MAX_PRIOR_AREA);
    return grid;
}

// The side in pixels that a typical region needs for the work to start at `level`: 3 cells. For
// levels 1 and 2, which a schedule's own DESCEND steps cover, 2.5 will do: each of them saves a
// third of the time, and costs no quality.
static double min_side_for_level(int level)
{
    return ldexp(level <= 2 ? 2.5 : 3, level);
}

static plan make_plan(const xa_superpixels_job* job)
{
    const xa_superpixels_options* options = &job->options;
    const double pixels = (double)xa_pixel_count(&job->image);
    plan p = {.steps = options->count && job->mask.data ? to_count_in_mask : from_grid};
    p.regions =
        options->count ? fmin(options->count, pixels) : pixels / options->size / options->size;
    p.area = pixels / fmax(p.regions, 1);
    p.grid = plan_grid(job, p.regions);
    while (min_side_for_level(p.coarsest + 1) <= sqrt(p.area))
        p.coarsest++;

    const int32_t peak = rounded(p.regions * PEAK_PERCENT / 100, p.grid.count,
                                 fmin(pixels, fmax(p.grid.count, MAX_PEAK)));
    if (job->previous.data) {
        p.steps = from_previous;
        p.coarsest = xa_max(p.coarsest - 1, 0);
        p.grid.first_label = xa_min(peak, MAX_PEAK);
    }
    // Labels that the mask or the previous frame leaves empty are not given out again.
    const bool is_cut = job->mask.data || job->previous.data;
    p.capacity = is_cut ? p.grid.first_label + p.grid.count + xa_min(peak, MAX_PEAK) : peak;
    p.repair_rounds = is_cut ? 2 : 0; // stray pieces may join each other first
    while (INT64_C(1) << p.repair_rounds < options->min_area)
        p.repair_rounds++;
    return p;
}

static int32_t cells_across(int32_t pixels, int level)
{
    return xa_divide_up(pixels, 1 << level);
}

static void lay_out(xa_arena* arena, run* r)
{
    const int32_t width = r->job->image.width, height = r->job->image.height;
    xa_sp_state* s = &r->state;
    for (int level = 0; level <= r->plan.coarsest; level++)
        r->pyramid[level] =
            XA_TAKE(arena, int32_t, cells_across(width, level) * cells_across(height, level));
    s->labels = XA_TAKE(arena, int32_t, width * height);
    s->spare = XA_TAKE(arena, int32_t, width * height);
    s->capacity = r->plan.capacity;
    s->sums = XA_TAKE(arena, xa_sp_sums, s->capacity);
    s->models = XA_TAKE(arena, xa_sp_model, s->capacity);
    s->prior_areas = XA_TAKE(arena, int32_t, s->capacity);
    s->origins = XA_TAKE(arena, int32_t, s->capacity);
    s->offers = XA_TAKE(arena, uint64_t, s->capacity);
    s->ranks = XA_TAKE(arena, int32_t, s->capacity);
    s->targets = XA_TAKE(arena, int32_t, s->capacity);
    s->tally = XA_TAKE(arena, xa_sp_tally, 1);
    if (r->plan.repair_rounds) {
        s->piece_offers = XA_TAKE(arena, uint64_t, width * height);
        s->row_starts = XA_TAKE(arena, int32_t, height);
    }
}

// XA_SP_LOG_UNIT times log2 of a positive value. It avoids the C library's logarithm, whose last
// bit differs between systems.
static int32_t log2_units(double value)
{
    int exponent = 0;
    const double mantissa = frexp(value, &exponent);
    return xa_sp_log2((uint64_t)ldexp(mantissa, 32)) + (exponent - 32) * XA_SP_LOG_UNIT;
}

// Points the state at `level`, and converts the options to its fixed-point weights.
static void enter_level(run* r, int level)
{
    const xa_superpixels_options* options = &r->job->options;
    const double deviation = options->color_deviation * XA_SP_COLOUR_UNIT;
    const double variance = deviation * deviation, cells = ldexp(r->plan.area, -2 * level);
    const bool is_coarsest = level == r->plan.coarsest && !r->job->previous.data;
    const double potts = level == 0 ? 1 : is_coarsest ? coarsest_potts : coarse_potts;
    xa_sp_state* s = &r->state;
    s->level = level;
    s->width = cells_across(r->job->image.width, level);
    s->height = cells_across(r->job->image.height, level);
    s->colours = r->pyramid[level];
    s->spatial_weight =
        rounded(16 * spatial_weight * options->compactness * variance, 1, (1 << 26) - 1);
    s->potts = rounded(options->beta * variance * potts, 0, 1 << 24);
    s->closeness = rounded(ldexp(merge_closeness * options->compactness * variance / (16 * cells),
                                 XA_SP_CLOSENESS_BITS),
                           1, 1 << 25);
    s->rank_offset =
        XA_SP_RANKS / 2 - log2_units(ldexp(gain_unit * variance * cells, XA_SP_CLOSENESS_BITS));
    s->min_area = options->min_area;
    r->is_fitted = false;
}

static xa_status fit(run* r)
{
    const bool was_fitted = r->is_fitted;
    r->is_fitted = true;
    return was_fitted ? XA_OK : r->stages->fit(r->engine, &r->state);
}

static xa_status sweep(run* r)
{
    for (int i = 0; i < r->job->options.iterations; i++) {
        XA_TRY(fit(r));
        XA_TRY(r->stages->sweep(r->engine, &r->state));
        r->is_fitted = false;
    }
    return XA_OK;
}

// A round's target and threshold. With a count, every proposal passes and the target alone decides.
// Without one the threshold decides, and the target only caps the splits.
static xa_sp_round plan_round(const run* r, step next)
{
    const xa_superpixels_options* options = &r->job->options;
    xa_sp_round round = {.splits = next.action == SPLIT, .rank_limit = XA_SP_RANKS};
    round.target = (int32_t)fmin(r->plan.regions * next.percent / 100, r->plan.capacity);
    if (options->count)
        return round;
    const double log_alpha = log2_units(options->alpha) * ln2 / XA_SP_LOG_UNIT;
    const double threshold = (tau - log_alpha) / (round.splits ? split_leniency : 1);
    const int32_t rank = XA_SP_RANKS / 2 + log2_units(threshold);
    round.rank_limit = round.splits ? XA_SP_RANKS - rank : rank;
    round.target = round.splits ? round.target : 1;
    return round;
}

static xa_status split_or_merge(run* r, step next)
{
    if (!r->job->options.split_and_merge)
        return XA_OK;
    const xa_sp_round round = plan_round(r, next);
    XA_TRY(fit(r));
    r->is_fitted = !round.splits;
    return (round.splits ? r->stages->split : r->stages->merge)(r->engine, &r->state, &round);
}

static xa_status descend(run* r)
{
    xa_sp_state* s = &r->state;
    if (s->level == 0)
        return XA_OK;
    int32_t* coarse = s->labels;
    s->labels = s->spare;
    s->spare = coarse;
    enter_level(r, s->level - 1);
    return r->stages->inherit(r->engine, s);
}

static xa_status begin(run* r)
{
    enter_level(r, 0);
    XA_TRY(r->stages->convert(r->engine, &r->state, &r->plan.grid, r->job));
    for (int level = 1; level <= r->plan.coarsest; level++) {
        XA_TRY(r->stages->halve(r->engine, &r->state, r->pyramid[level]));
        enter_level(r, level);
    }
    return r->stages->start(r->engine, &r->state, &r->plan.grid, &r->job->previous);
}

static xa_status take_step(run* r, step next)
{
    if (next.action != TO_PIXELS)
        return next.action == SWEEP     ? sweep(r)
               : next.action == DESCEND ? descend(r)
                                        : split_or_merge(r, next);
    while (r->state.level > 0) {
        XA_TRY(descend(r));
        XA_TRY(sweep(r));
    }
    return XA_OK;
}

static xa_status finish(run* r)
{
    if (!r->plan.repair_rounds)
        return r->stages->number(r->engine, &r->state, r->job);
    XA_TRY(fit(r));
    return r->stages->repair(r->engine, &r->state, r->job, r->plan.repair_rounds);
}

xa_status xa_sp_segment(xa_engine* engine, const xa_superpixels_job* job,
                        const xa_sp_stages* stages)
{
    run r = {.engine = engine, .stages = stages, .job = job, .plan = make_plan(job)};
    xa_arena arena = {0};
    lay_out(&arena, &r);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    lay_out(&arena, &r);

    XA_TRY(begin(&r));
    for (const step* next = r.plan.steps; next->action != END; next++)
        XA_TRY(take_step(&r, *next));
    return finish(&r);
}
