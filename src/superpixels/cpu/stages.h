// The stages of superpixels on the CPU; see xa_sp_stages.
#ifndef XA_SUPERPIXELS_CPU_STAGES_H
#define XA_SUPERPIXELS_CPU_STAGES_H

#include "superpixels/cpu/bands.h"

xa_status xa_sp_cpu_convert(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                            const xa_superpixels_job* job);
xa_status xa_sp_cpu_halve(xa_engine* engine, const xa_sp_state* s, int32_t* coarse);
xa_status xa_sp_cpu_start(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                          const xa_image* previous);
xa_status xa_sp_cpu_inherit(xa_engine* engine, const xa_sp_state* s);
xa_status xa_sp_cpu_fit(xa_engine* engine, const xa_sp_state* s);
xa_status xa_sp_cpu_sweep(xa_engine* engine, xa_sp_state* s);
xa_status xa_sp_cpu_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
xa_status xa_sp_cpu_merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
xa_status xa_sp_cpu_number(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job);
xa_status xa_sp_cpu_repair(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job,
                           int rounds);

#endif
