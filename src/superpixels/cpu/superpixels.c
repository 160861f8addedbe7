// Superpixels on the CPU. superpixels/schedule.c runs these stages.
#include "superpixels/cpu/stages.h"

const xa_sp_stages xa_sp_cpu_stages = {
    .convert = xa_sp_cpu_convert,
    .halve = xa_sp_cpu_halve,
    .start = xa_sp_cpu_start,
    .inherit = xa_sp_cpu_inherit,
    .fit = xa_sp_cpu_fit,
    .sweep = xa_sp_cpu_sweep,
    .split = xa_sp_cpu_split,
    .merge = xa_sp_cpu_merge,
    .number = xa_sp_cpu_number,
    .repair = xa_sp_cpu_repair,
};

xa_status xa_cpu_superpixels(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &xa_sp_cpu_stages);
}
