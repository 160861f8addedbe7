#include "superpixels/isolation.h"

#include "superpixels/run.h"

static struct {
    const xa_sp_stages* whole;
    lone_step step;
    xa_superpixels_options options;
} lone;

static xa_status sweep_once(xa_engine* engine, xa_sp_state* s)
{
    if (lone.step != TWO_SWEEPS)
        return XA_OK;
    lone.step = NO_STEP;
    const bool is_bass = lone.options.method == XA_SUPERPIXELS_BASS;
    return (is_bass ? lone.whole->bass_sweep : lone.whole->sweep)(engine, s);
}

static xa_status split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    xa_sp_round changed = *round;
    changed.from_seeds = lone.step == SPLITS;
    changed.target = lone.options.count;
    return lone.step == SPLITS || lone.step == CUTS ? lone.whole->split(engine, s, &changed)
                                                    : XA_OK;
}

static xa_status bass_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    return lone.step == SPLITS ? lone.whole->bass_split(engine, s, round) : XA_OK;
}

static xa_status merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    return lone.step == MERGES ? lone.whole->merge(engine, s, round) : XA_OK;
}

// Without witnesses, a frame counts as still.
static xa_status run_pass(xa_engine* engine, const xa_sp_state* s, xa_sp_pass pass)
{
    const bool is_left_out = pass.name == xa_sp_witness_pass ||
                             (pass.name == xa_bass_propose_merge_pass && lone.step != MERGES);
    return is_left_out ? XA_OK : lone.whole->pass(engine, s, pass);
}

static xa_status start(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_stages stages = *lone.whole;
    stages.pass = run_pass;
    xa_sp_run r = {engine, &stages, &lone.options, .state = *s, .starts = XA_SP_FRESH};
    // BASS by itself takes no previous labels.
    if (s->views.previous.data && lone.options.method == XA_SUPERPIXELS_BASS) {
        XA_TRY(xa_sp_choose_start(&r));
        r.state.grid.pattern = XA_SP_PIECES;
    }
    return lone.whole->start(engine, &r.state);
}

static xa_status run(xa_engine* engine, const xa_superpixels_job* checked)
{
    xa_superpixels_job job = *checked;
    job.options = lone.options;
    job.waits = true;
    xa_sp_stages stages = *lone.whole;
    stages.pass = run_pass;
    stages.start = start;
    stages.sweep = stages.bass_sweep = sweep_once;
    stages.split = split;
    stages.bass_split = bass_split;
    stages.merge = merge;
    return xa_sp_segment(engine, &job, &stages);
}

// The regions come in as the previous frame.
segmentation run_alone(fixture* f, lone_step step, xa_image image, xa_image regions,
                       xa_superpixels_options options)
{
    lone.whole = f->device == XA_DEVICE_CPU ? &xa_sp_cpu_stages : &xa_sp_reference_stages;
#ifdef XA_HAVE_CUDA
    lone.whole = f->device == XA_DEVICE_CUDA ? &xa_sp_cuda_stages : lone.whole;
#endif
    lone.step = step;
    lone.options = options;

    static xa_backend patched;
    const xa_backend* whole = f->engine->backend;
    patched = *whole;
    patched.superpixels = run;
    f->engine->backend = &patched;
    const segmentation result =
        segment(f, (superpixel_inputs){.image = image, .previous = regions}, with_size(15));
    f->engine->backend = whole;
    return result;
}
