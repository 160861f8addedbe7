// What the tasks of the CPU's distance transform share.
#ifndef XA_CPU_DISTANCE_WORK_H
#define XA_CPU_DISTANCE_WORK_H

#include "maths/distance_plan.h"

typedef struct xa_distance_work {
    const xa_distance_job* job;
    xa_plan plan;
} xa_distance_work;

// Tasks that solve one row of tiles, with costs of 32 or 64 bits.
void xa_solve_narrow_band(void* work, int band);
void xa_solve_wide_band(void* work, int band);

#endif
