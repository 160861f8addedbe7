// The stages of superpixels on the CPU; see xa_sp_stages.
#ifndef XA_SUPERPIXELS_CPU_STAGES_H
#define XA_SUPERPIXELS_CPU_STAGES_H

#include "superpixels/cpu/bands.h"

xa_sp_stage xa_sp_cpu_convert, xa_sp_cpu_halve, xa_sp_cpu_start, xa_sp_cpu_inherit, xa_sp_cpu_fit;
xa_status xa_sp_cpu_sweep(xa_engine* engine, xa_sp_state* s);
xa_status xa_sp_cpu_bass_sweep(xa_engine* engine, xa_sp_state* s);
xa_sp_round_stage xa_sp_cpu_split, xa_sp_cpu_bass_split, xa_sp_cpu_merge;
xa_sp_stage xa_sp_cpu_number;

// Each does what xa_sp_run_pass does for one pass.
typedef void xa_sp_loop(const xa_sp_state* s, xa_sp_pass pass);
xa_sp_loop xa_sp_cpu_witnesses, xa_sp_cpu_shift_previous, xa_sp_cpu_find_seeds;

#endif
