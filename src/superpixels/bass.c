// The schedule of BASS (maths/bass.h). It works on pixels, for as many iterations as the size. Each
// fits the models and makes four sweeps. The third begins with merges, the fifth with splits, and
// so on by turns.
#include "superpixels/run.h"

enum {
    SWEEPS = 4,
    CYCLE = 4,       // iterations from one round of splits to the next
    MOST_GROWTH = 45 // the labels for each hexagon, as in the authors' code
};

static const double usual_sigma = 0.018;

static xa_sp_plan plan(const xa_superpixels_job* job)
{
    const int32_t size = job->options.size;
    const int32_t width = job->views.image.width, height = job->views.image.height;
    const int64_t pixels = (int64_t)width * height;
    xa_sp_grid grid = {.pattern = XA_SP_HONEYCOMB, .side = size / sqrt(1.5 * XA_SP_ROOT_3)};
    grid.rows = (int32_t)((height - 1) / (1.5 * grid.side)) + 2;
    grid.count = grid.rows * ((int32_t)(width / (XA_SP_ROOT_3 * grid.side)) + 1);

    // The authors number the hexagons from 1, and divide by one more than the highest in use.
    int32_t highest = 0;
    for (int32_t x = xa_max(width - 3 * size, 0); x < width; x++)
        highest = xa_max(highest, xa_sp_hexagon_at(&grid, x, height - 1));
    grid.prior_area = xa_max((int32_t)(pixels / (highest + 2)), 1) * XA_BASS_AREA_UNIT;

    const double growth = fmin(ldexp(1, (size - 1) / CYCLE), MOST_GROWTH);
    const double most = fmax(fmin((double)pixels, XA_SP_MAX_LABELS), grid.count);
    return (xa_sp_plan){.grid = grid, .capacity = (int32_t)fmin(grid.count * growth, most)};
}

static xa_status fit(xa_sp_run* r)
{
    return XA_SP_OVER_LABELS(r, xa_bass_fit_region);
}

static xa_status merge(xa_sp_run* r)
{
    const xa_sp_state* s = &r->state;
    XA_TRY(XA_SP_OVER_LABELS(r, xa_bass_begin_merges));
    XA_TRY(XA_SP_RUN_PASS(r, xa_bass_survey, s->width, xa_divide_up(s->height, XA_BASS_STRIP)));
    XA_TRY(XA_SP_OVER_LABELS(r, xa_bass_propose_merge));
    XA_TRY(XA_SP_OVER_LABELS(r, xa_bass_accept_merge));
    XA_TRY(XA_SP_OVER_CELLS(r, xa_sp_relabel_merged));
    return XA_SP_OVER_LABELS(r, xa_sp_finish_merge);
}

static xa_status split(xa_sp_run* r)
{
    const xa_sp_round all = {.splits = true, .target = INT32_MAX, .rank_limit = XA_SP_RANKS};
    XA_TRY(fit(r));
    XA_TRY(XA_SP_OVER_CELLS(r, xa_bass_begin_splits));
    return XA_SP_RUN_STAGE(r, bass_split, &r->state, &all);
}

static xa_status run(xa_sp_run* r)
{
    xa_sp_state* s = &r->state;
    s->sigma = s->sigma > 0 ? s->sigma : usual_sigma;
    const double deviation = s->sigma / 2 * XA_BASS_COLOUR_UNIT;
    s->colour_weight = (float)(1 / (deviation * deviation));
    s->beta = (float)r->options->beta;
    s->log_alpha = xa_bass_log(r->options->alpha);

    XA_TRY(XA_SP_RUN_STAGE(r, start, s));
    for (int32_t t = 0; t < r->options->size; t++) {
        if (r->options->split_and_merge && t > 0 && t % (CYCLE / 2) == 0) {
            s->turn = (t - 1) / CYCLE;
            XA_TRY(t % CYCLE ? merge(r) : split(r));
        }
        XA_TRY(fit(r));
        for (int i = 0; i < SWEEPS / XA_SP_SWEEPS_PER_FIT; i++)
            XA_TRY(XA_SP_RUN_STAGE(r, bass_sweep, s));
    }
    return XA_OK;
}

const xa_sp_method xa_sp_bass = {plan, run, fit};
