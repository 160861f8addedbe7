// Comparing blocks of descriptors on the CPU.
#ifndef XA_STEREO_CPU_BLOCKS_H
#define XA_STEREO_CPU_BLOCKS_H

#include "stereo/cpu/stages.h"

// The descriptors that a row of nodes compares. `own` and `other` point to its first sampled row in
// the pass's view and in the other one, and `row_step` leads to the next sampled row.
typedef struct xa_stereo_blocks {
    const uint32_t *own, *other;
    ptrdiff_t row_step;
} xa_stereo_blocks;

XA_INLINE xa_stereo_blocks xa_stereo_blocks_of(const xa_stereo_pass* pass, int32_t y)
{
    const ptrdiff_t width = pass->matcher->job->levels[0].width;
    const ptrdiff_t first = xa_stereo_sampled_row(pass->level, y, 0) * width;
    return (xa_stereo_blocks){pass->matcher->pyramid.descriptors[pass->view] + first,
                              pass->matcher->pyramid.descriptors[!pass->view] + first,
                              xa_stereo_sampled_row(pass->level, y, 1) * width - first};
}

#endif
