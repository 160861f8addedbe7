// The stages of the transform by tiles (distance/maths/plan.h) on the CPU.
#ifndef XA_DISTANCE_CPU_STAGES_H
#define XA_DISTANCE_CPU_STAGES_H

#include "distance/maths/plan.h"
#include "platform/threads.h"
#include "platform/vectors.h"

// Transforms each plane of the job by itself, unless the arena is only measuring. Returns how much
// of the arena is needed.
size_t xa_distance_run_tiles(const xa_context_options* options, xa_arena arena,
                             const xa_distance_job* job);

// One plane.
typedef struct xa_distance_work {
    const xa_distance_job* job;
    xa_plan plan;
} xa_distance_work;

// A task for a *band*, one row of tiles: packs it (stage 1), and carries along its rows (stage 2).
void xa_distance_pack_band(void* argument, int band);

void xa_distance_carry_columns(const xa_distance_work* work, uint32_t first, uint32_t count);
void xa_distance_solve_line(const xa_distance_work* work, uint32_t line);

// Tasks that solve one row of tiles, with costs of 32 or 64 bits.
void xa_distance_solve_band_32(void* work, int band);
void xa_distance_solve_band_64(void* work, int band);

#endif
