// The CPU's steps, for its table of them.
#ifndef XA_REGIONS_CPU_STEPS_H
#define XA_REGIONS_CPU_STEPS_H

#include "regions/job.h"

xa_status xa_cpu_renumber(xa_engine* engine, const xa_renumber_job* job);
xa_status xa_cpu_relabel(xa_engine* engine, const xa_relabel_job* job);
xa_status xa_cpu_measure(xa_engine* engine, const xa_measure_job* job);
xa_status xa_cpu_clean(xa_engine* engine, const xa_clean_job* job);
xa_status xa_cpu_expand(xa_engine* engine, const xa_expand_job* job);
xa_status xa_cpu_watershed(xa_engine* engine, const xa_flood_job* job);
xa_status xa_cpu_peaks(xa_engine* engine, const xa_flood_job* job);

#endif
