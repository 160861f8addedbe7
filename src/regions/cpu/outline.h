// The outline sums of regions on the CPU. Each row is compared with its neighbours into rows of
// bits, and a run then counts the bits that lie over it.
#ifndef XA_REGIONS_CPU_OUTLINE_H
#define XA_REGIONS_CPU_OUTLINE_H

#include "regions/columns.h"
#include "regions/cpu/runs.h"
#include "regions/maths/outline.h"

enum { XA_RIM_ROWS = 4 }; // the steps in row y depend on the rows from y − 1 to y + 2

// For one row of the image, where the neighbours XA_ABOVE_LEFT … XA_LEFT are equal, and the rim.
typedef struct xa_rim_row {
    uint64_t *equal[4], *rim;
} xa_rim_row;

// One band's rows of bits. Those that the job does not need are null.
typedef struct xa_outline_rows {
    int32_t words;
    uint64_t* equal[XA_EARLIER_NEIGHBOURS];
    uint64_t* steps[XA_STEP_KINDS];
    xa_rim_row recent[XA_RIM_ROWS]; // row y is at (y + 1) % XA_RIM_ROWS
} xa_outline_rows;

xa_outline_rows xa_take_outline_rows(xa_arena* arena, const xa_measure_job* job);

// Makes the bits those of the row at `at`. Unless `is_first`, they were those of the row before.
void xa_trace_outlines(const xa_outline_rows* rows, const xa_image* labels, xa_voxel at,
                       bool is_first);

XA_INLINE void xa_add_run_to_outline(xa_outline_sums* sums, const xa_outline_rows* rows,
                                     const xa_run* run, bool of_volume)
{
    for (int32_t word = run->first / XA_WORD_BITS; word <= (run->end - 1) / XA_WORD_BITS; word++) {
        const int32_t x = word * XA_WORD_BITS;
        const uint64_t pixels = xa_low_bits(run->end - x) & ~xa_low_bits(run->first - x);
        if (rows->equal[XA_LEFT]) {
            uint64_t differs[XA_EARLIER_NEIGHBOURS];
            for (int i = of_volume ? 0 : XA_ABOVE_LEFT; i < XA_EARLIER_NEIGHBOURS; i++)
                differs[i] = ~rows->equal[i][word];
            xa_add_outline(sums, differs, pixels, of_volume);
        }
        if (rows->steps[0])
            for (int kind = 0; kind < XA_STEP_KINDS; kind++)
                sums->steps[kind] += (int32_t)xa_count_bits64(rows->steps[kind][word] & pixels);
    }
}

#endif
