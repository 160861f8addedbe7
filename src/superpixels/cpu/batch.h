// A batch: cells of one phase of a sweep (superpixels/maths/move.h). Their moves do not affect each
// other, so their costs are computed together, in vectors.
#ifndef XA_SUPERPIXELS_CPU_BATCH_H
#define XA_SUPERPIXELS_CPU_BATCH_H

#include "superpixels/job.h"

enum {
    XA_SP_BATCH = 256, // keeps the work in the L1 cache
    XA_SP_LANES = 8,   // lists are written and read in whole groups of so many
    XA_SP_READ = 4     // labels that one load takes from a row, starting at the left neighbour
};

typedef struct xa_sp_batch {
    int32_t count;
    uint32_t places[XA_SP_BATCH]; // y << 16 | x
    int32_t labels[XA_SP_BATCH];  // in a batch of moves, the new labels
} xa_sp_batch;

XA_INLINE uint32_t xa_sp_place(int32_t x, int32_t y)
{
    return (uint32_t)y << 16 | (uint32_t)x;
}

XA_INLINE int32_t xa_sp_x_of(uint32_t place)
{
    return (int32_t)(place & 0xffff);
}

XA_INLINE int32_t xa_sp_y_of(uint32_t place)
{
    return (int32_t)(place >> 16);
}

// Fills `moves` with those of the `cells` for which xa_sp_choose gives a new label, and empties
// `cells`. Each cell needs a row above and below it, and XA_SP_READ columns from its left neighbour
// on, inside the level.
void xa_sp_choose_batch(const xa_sp_state* s, xa_sp_batch* cells, xa_sp_batch* moves);

#endif
