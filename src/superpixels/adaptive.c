// The schedule of the default method, which is the same on every back end.
//
// The work goes from coarse cells to pixels, as in Yao, Boben, Fidler and Urtasun, "Real-Time
// Coarse-to-fine Topologically Preserving Segmentation", CVPR 2015. Regions first split to about
// twice their final number, and then merge back as finer cells show which borders matter. The
// schedules and constants were tuned on 20 photographs of BSDS500, at 650 regions. maths/model.h
// and maths/proposals.h define the symbols.
#include "superpixels/run.h"

// The last four are each for one kind of start (maths/video.h), and otherwise do nothing.
typedef enum action {
    END,
    SWEEP,
    SETTLE, // sweeps on without a fit
    MERGE,
    TRIM,      // merges only if a count is not met yet
    DESCEND,   // one level, if there is one
    TO_PIXELS, // descends the rest, and sweeps at each level that it leaves
    SPLIT,     // fresh: by cuts
    RESUME,    // moving: begins here, from the previous frame's regions
    RENEW,     // moving: splits by cuts
    SPROUT     // still: splits from seeds
} action;

typedef struct step {
    action action;
    int percent; // of the final count, that a split or merge aims for
} step;

// A schedule has a way to the pixels, which a still frame leaves out, and steps on them. A round
// can merge away only about a quarter of the regions, so the count falls in steps.
// clang-format off
static const step from_grid[] = {
    {SWEEP, 0}, {SWEEP, 0}, {SPLIT, 150}, {SWEEP, 0}, {SPLIT, 240}, {SWEEP, 0},
    {DESCEND, 0}, {RESUME, 0}, {SWEEP, 0}, {MERGE, 190}, {SWEEP, 0}, {RENEW, 115}, {MERGE, 150},
    {SWEEP, 0}, {DESCEND, 0}, {SWEEP, 0}, {MERGE, 115},
    {TO_PIXELS, 0}, {SWEEP, 0}, {MERGE, 100}, {SWEEP, 0}, {END, 0}};

// The grid ignores the mask, so the regions inside may have to double several times to meet a count.
static const step to_count_in_mask[] = {
    {SWEEP, 0}, {SWEEP, 0}, {SPLIT, 150}, {SWEEP, 0}, {SPLIT, 180},
    {DESCEND, 0}, {RESUME, 0}, {SWEEP, 0}, {SPLIT, 180}, {SWEEP, 0}, {SPLIT, 180}, {SWEEP, 0},
    {SPLIT, 180}, {RENEW, 115},
    {DESCEND, 0}, {SWEEP, 0}, {SPLIT, 180}, {SWEEP, 0}, {MERGE, 145}, {SWEEP, 0}, {MERGE, 115},
    {TO_PIXELS, 0}, {SWEEP, 0}, {MERGE, 100}, {SWEEP, 0}, {END, 0}};

static const step on_pixels[] = {{SPROUT, 105}, {MERGE, 100}, {SWEEP, 0}, {END, 0}};

// The borders of small regions have little way to go, so fewer fits do as well. Settling wears away
// the thin regions that coarse cells leave across a sharp edge.
static const step to_small_regions[] = {
    {SWEEP, 0}, {SWEEP, 0}, {SPLIT, 150}, {SWEEP, 0}, {SPLIT, 240},
    {DESCEND, 0}, {RESUME, 0}, {SWEEP, 0}, {MERGE, 190}, {SWEEP, 0}, {RENEW, 115}, {MERGE, 150},
    {MERGE, 112}, {TO_PIXELS, 0}, {END, 0}};

static const step on_small_regions[] = {
    {SWEEP, 0}, {SETTLE, 0}, {SPROUT, 105}, {MERGE, 100}, {TRIM, 100},
    {SWEEP, 0}, {SETTLE, 0}, {END, 0}};
// clang-format on

enum {
    PEAK_PERCENT = 240, // the highest target in the schedules
    SMALL_AREA = 12 * 12,
    LARGE_AREA = 24 * 24 // from which a video looks for seeds at fewer places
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

// In a video: what a pixel must gain to move, in sigma^2, and the factor by which a new region must
// gain more than two old ones lose by merging.
static const double inertia = 4, reluctance = 3;

static xa_sp_grid plan_grid(const xa_superpixels_job* job, double regions)
{
    const xa_image* image = &job->views.image;
    const double width = image->width, height = image->height, pixels = width * height;
    const double side = sqrt(pixels / regions);
    xa_sp_grid grid = {.pattern = XA_SP_RECTANGLES,
                       .rows = xa_sp_rounded(height / side, 1, height)};
    grid.count =
        job->options.count ? (int32_t)regions : grid.rows * xa_sp_rounded(width / side, 1, width);
    grid.rows = xa_clamp(grid.rows, xa_divide_up(grid.count, image->width), grid.count);
    grid.prior_area = xa_sp_rounded(pixels / grid.count, 1, XA_SP_MAX_PRIOR_AREA);
    return grid;
}

// The side in pixels that a typical region needs for the work to start at `level`: 3 cells. For
// levels 1 and 2, which a schedule's own DESCEND steps cover, 2.5 will do: each of them saves a
// third of the time, and costs no quality.
static double min_side_for_level(int level)
{
    return ldexp(level <= 2 ? 2.5 : 3, level);
}

static xa_sp_plan plan(const xa_superpixels_job* job)
{
    const xa_superpixels_options* options = &job->options;
    const double pixels = (double)xa_pixel_count(&job->views.image);
    xa_sp_plan p = {.regions = options->count ? fmin(options->count, pixels)
                                              : pixels / options->size / options->size};
    p.area = pixels / fmax(p.regions, 1);
    p.grid = plan_grid(job, p.regions);
    while (min_side_for_level(p.coarsest + 1) <= sqrt(p.area))
        p.coarsest++;
    const int32_t peak = xa_sp_rounded(p.regions * PEAK_PERCENT / 100, p.grid.count,
                                       fmin(pixels, fmax(p.grid.count, XA_SP_MAX_LABELS)));
    // Labels that the mask leaves empty are not given out again.
    p.capacity = job->views.mask.data ? p.grid.count + xa_min(peak, XA_SP_MAX_LABELS) : peak;
    return p;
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
static void enter_level(xa_sp_run* r, int level)
{
    const xa_superpixels_options* options = r->options;
    xa_sp_state* s = &r->state;
    const double deviation =
        s->quads ? XA_SP_RAW_DEVIATION : options->color_deviation * XA_SP_COLOUR_UNIT;
    const double variance = deviation * deviation, cells = ldexp(r->plan.area, -2 * level);
    const double potts = level == 0 ? 1 : level == r->plan.coarsest ? coarsest_potts : coarse_potts;
    xa_sp_enter_level(r, level);
    s->spatial_weight =
        xa_sp_rounded(16 * spatial_weight * options->compactness * variance, 1, (1 << 26) - 1);
    s->potts = xa_sp_rounded(options->beta * variance * potts, 0, 1 << 24);
    s->closeness =
        xa_sp_rounded(ldexp(merge_closeness * options->compactness * variance / (16 * cells),
                            XA_SP_CLOSENESS_BITS),
                      1, 1 << 25);
    s->rank_offset =
        XA_SP_RANKS / 2 - log2_units(ldexp(gain_unit * variance * cells, XA_SP_CLOSENESS_BITS));
    if (s->views.previous.data) {
        s->inertia = xa_sp_rounded(inertia * variance, 1, 1 << 24);
        s->reluctance = log2_units(reluctance);
    }
}

static xa_status fit(xa_sp_run* r)
{
    const xa_sp_state* s = &r->state;
    if (r->is_fitted)
        return XA_OK;
    r->is_fitted = true;
    if (s->quads) {
        XA_TRY(XA_SP_RUN_PASS(r, xa_sp_clear_spectra, s->capacity, s->quads));
        XA_TRY(XA_SP_RUN_PASS(r, xa_sp_sum_spectra,
                              xa_divide_up(s->width, XA_SP_STRETCH) * s->quads, s->height));
        XA_TRY(XA_SP_RUN_PASS(r, xa_sp_average_spectra, s->capacity, s->quads));
    }
    return XA_SP_RUN_STAGE(r, fit, s);
}

static xa_status sweep(xa_sp_run* r)
{
    for (int i = 0; i < r->options->iterations; i++) {
        XA_TRY(fit(r));
        XA_TRY(XA_SP_RUN_STAGE(r, sweep, &r->state));
        r->is_fitted = false;
    }
    return XA_OK;
}

// More sweeps with the last one's models. They cost the CPU little, as few cells still move.
static xa_status settle(xa_sp_run* r)
{
    r->state.turn = 1;
    XA_TRY(XA_SP_RUN_STAGE(r, sweep, &r->state));
    r->state.turn = 0;
    return XA_OK;
}

// A round's target and threshold. With a count, every proposal passes and the target alone decides.
// Without one the threshold decides, and the target only caps the splits.
static xa_sp_round plan_round(const xa_sp_run* r, step next)
{
    const xa_superpixels_options* options = r->options;
    xa_sp_round round = {.splits = next.action != MERGE && next.action != TRIM,
                         .from_seeds = next.action == SPROUT,
                         .rank_limit = XA_SP_RANKS};
    const double target = r->plan.regions * next.percent / 100;
    round.target = (int32_t)fmin(round.from_seeds ? ceil(target) : target, r->plan.capacity);
    if (options->count)
        return round;
    const double log_alpha = log2_units(options->alpha) * ln2 / XA_SP_LOG_UNIT;
    const double threshold =
        (tau - log_alpha) / (round.splits && !round.from_seeds ? split_leniency : 1);
    const int32_t rank = XA_SP_RANKS / 2 + log2_units(threshold);
    round.rank_limit = round.splits ? XA_SP_RANKS - rank : rank;
    round.target = round.from_seeds ? r->plan.capacity : round.splits ? round.target : 1;
    return round;
}

static xa_status merge(xa_sp_run* r, step next)
{
    const xa_sp_round round = plan_round(r, next);
    XA_TRY(fit(r));
    r->is_fitted = !r->state.quads;
    return XA_SP_RUN_STAGE(r, merge, &r->state, &round);
}

static xa_status split(xa_sp_run* r, step next, int32_t start)
{
    xa_sp_state* s = &r->state;
    const int32_t starts = s->starts;
    if (!(r->starts & starts & start))
        return XA_OK;
    const xa_sp_round round = plan_round(r, next);
    XA_TRY(fit(r));
    r->is_fitted = false;
    s->starts = r->starts == start ? starts : start;
    s->step = r->plan.area < LARGE_AREA ? 2 : XA_SP_WIDEST_BLOCK;
    if (round.from_seeds)
        XA_TRY(XA_SP_RUN_PASS(r, xa_sp_find_seeds, xa_divide_up(s->width, s->step),
                              xa_divide_up(s->height, s->step)));
    XA_TRY(XA_SP_RUN_STAGE(r, split, s, &round));
    s->starts = starts;
    return XA_OK;
}

// A frame with this start takes the previous one's regions, and joins the steps that follow.
static xa_status resume(xa_sp_run* r, int32_t start)
{
    xa_sp_state* s = &r->state;
    const int32_t starts = s->starts;
    s->starts = start;
    s->grid.pattern = XA_SP_PIECES;
    XA_TRY(XA_SP_RUN_STAGE(r, start, s));
    if (start == XA_SP_STILL) {
        XA_TRY(XA_SP_OVER_LABELS(r, xa_sp_claim_origin));
        XA_TRY(XA_SP_OVER_LABELS(r, xa_sp_disown));
    }
    s->starts = starts | start;
    r->is_fitted = false;
    return XA_OK;
}

static xa_status descend(xa_sp_run* r)
{
    xa_sp_state* s = &r->state;
    if (s->level == 0)
        return XA_OK;
    int32_t* coarse = s->labels;
    s->labels = s->spare;
    s->spare = coarse;
    enter_level(r, s->level - 1);
    return XA_SP_RUN_STAGE(r, inherit, s);
}

static xa_status take_step(xa_sp_run* r, step next)
{
    const bool adapts = r->options->split_and_merge;
    switch (next.action) {
    case SWEEP:
        return sweep(r);
    case SETTLE:
        return settle(r);
    case SPLIT:
        return adapts ? split(r, next, XA_SP_FRESH) : XA_OK;
    case RENEW:
        return adapts ? split(r, next, XA_SP_MOVING) : XA_OK;
    case SPROUT:
        return adapts ? split(r, next, XA_SP_STILL) : XA_OK;
    case MERGE:
        return adapts ? merge(r, next) : XA_OK;
    case TRIM:
        return adapts && r->options->count ? merge(r, next) : XA_OK;
    case RESUME:
        return resume(r, XA_SP_MOVING);
    case DESCEND:
        return descend(r);
    default:
        while (r->state.level > 0) {
            XA_TRY(sweep(r));
            XA_TRY(descend(r));
        }
        return XA_OK;
    }
}

static xa_status take_steps(xa_sp_run* r, const step* steps)
{
    for (; steps->action != END; steps++)
        XA_TRY(take_step(r, *steps));
    return XA_OK;
}

static xa_status build_pyramid(xa_sp_run* r)
{
    const xa_sp_state* s = &r->state;
    for (int level = 1; level <= r->plan.coarsest; level++) {
        XA_TRY(XA_SP_RUN_STAGE(r, halve, s));
        if (s->quads)
            XA_TRY(XA_SP_RUN_PASS(r, xa_sp_halve_spectra, xa_divide_up(s->width, 2) * s->quads,
                                  xa_divide_up(s->height, 2)));
        enter_level(r, level);
    }
    return XA_OK;
}

static xa_status run(xa_sp_run* r)
{
    xa_sp_state* s = &r->state;
    enter_level(r, 0);
    if (s->views.previous.data) {
        XA_TRY(xa_sp_choose_start(r));
        s->starts = XA_SP_FRESH | XA_SP_MOVING;
    }
    XA_TRY(build_pyramid(r));
    if (s->views.previous.data)
        s->starts = XA_SP_FRESH;
    XA_TRY(XA_SP_RUN_STAGE(r, start, s));
    const bool counts_in_mask = r->options->count && s->views.mask.data;
    const bool is_small = !counts_in_mask && r->plan.area < SMALL_AREA;
    XA_TRY(take_steps(r, counts_in_mask ? to_count_in_mask
                         : is_small     ? to_small_regions
                                        : from_grid));
    XA_TRY(resume(r, XA_SP_STILL));
    return take_steps(r, is_small ? on_small_regions : on_pixels);
}

const xa_sp_method xa_sp_adaptive = {plan, run, fit};
