// Superpixels on the CPU. superpixels/segment.c runs these stages.
#include "superpixels/cpu/stages.h"

static xa_sp_loop* loop_of(xa_sp_pass_name name)
{
    return name == xa_sp_witness_pass          ? xa_sp_cpu_witnesses
           : name == xa_sp_shift_previous_pass ? xa_sp_cpu_shift_previous
           : name == xa_sp_find_seeds_pass     ? xa_sp_cpu_find_seeds
                                               : xa_sp_run_pass;
}

static void run_band_of_pass(void* work, int band)
{
    const xa_sp_bands* bands = work;
    xa_sp_pass pass = *(const xa_sp_pass*)bands->detail;
    if (pass.bottom < bands->count) {
        const xa_sp_span columns = xa_sp_share(bands, band, pass.right);
        pass.left = columns.begin;
        pass.right = columns.end;
    } else {
        const xa_sp_span rows = xa_sp_share(bands, band, pass.bottom);
        pass.top = rows.begin;
        pass.bottom = rows.end;
    }
    loop_of(pass.name)(&bands->state, pass);
}

static xa_status run_pass(xa_engine* engine, const xa_sp_state* s, xa_sp_pass pass)
{
    xa_sp_run_bands(engine, s, run_band_of_pass, &pass);
    return XA_OK;
}

const xa_sp_stages xa_sp_cpu_stages = {
    .pass = run_pass,
    .convert = xa_sp_cpu_convert,
    .halve = xa_sp_cpu_halve,
    .start = xa_sp_cpu_start,
    .inherit = xa_sp_cpu_inherit,
    .fit = xa_sp_cpu_fit,
    .sweep = xa_sp_cpu_sweep,
    .bass_sweep = xa_sp_cpu_bass_sweep,
    .split = xa_sp_cpu_split,
    .bass_split = xa_sp_cpu_bass_split,
    .merge = xa_sp_cpu_merge,
    .number = xa_sp_cpu_number,
    .number_pieces = xa_sp_reference_number_pieces,
    .identify = xa_sp_reference_identify,
};

xa_status xa_cpu_superpixels(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &xa_sp_cpu_stages);
}
