// The parts of the reference that are in files of their own, or that the tuned CPU code shares.
#ifndef XA_SUPERPIXELS_REFERENCE_STAGES_H
#define XA_SUPERPIXELS_REFERENCE_STAGES_H

#include "superpixels/job.h"

// For BASS: the label that a pixel takes in its phase of a sweep, and whether it gets a turn.
int32_t xa_sp_reference_bass_move(const xa_sp_state* s, int32_t x, int32_t y);
bool xa_sp_reference_is_boundary(const xa_sp_state* s, int32_t x, int32_t y);

// Each returns the rank of a region's split, or XA_SP_NO_PROPOSAL. If there is one,
// xa_sp_is_leaving tells which of its cells would leave.
typedef int32_t xa_sp_proposer(const xa_sp_state* s, const xa_sp_round* round, int32_t label);
xa_sp_proposer xa_sp_reference_propose_split, xa_sp_reference_propose_bass_split;

// Accepts a round's best proposals, from `ranks` for splits or `offers` for merges. Fills
// `targets`, and brings the tally up to date.
void xa_sp_reference_choose(const xa_sp_state* s, const xa_sp_round* round);

// Puts the final labels in `targets`, and writes the count and the origins.
void xa_sp_reference_number_regions(const xa_sp_state* s);

xa_sp_round_stage xa_sp_reference_split, xa_sp_reference_bass_split, xa_sp_reference_merge;
xa_sp_stage xa_sp_reference_number, xa_sp_reference_number_pieces, xa_sp_reference_identify;
xa_status xa_sp_reference_bass_sweep(xa_engine* engine, xa_sp_state* s);

// The labels of a cell and its neighbours, in three rows of three.
XA_INLINE void xa_sp_reference_look_round(const xa_sp_state* s, int32_t x, int32_t y,
                                          int32_t around[9])
{
    XA_UNROLL
    for (int i = 0; i < 9; i++)
        around[i] = xa_sp_label_at(s, x + i % 3 - 1, y + i / 3 - 1);
}

// The label that a cell takes in its phase of a sweep.
XA_INLINE int32_t xa_sp_move_of(const xa_sp_state* s, int32_t x, int32_t y)
{
    int32_t around[9];
    xa_sp_reference_look_round(s, x, y, around);
    const int32_t label = around[4], index = y * s->width + x;
    if (label == XA_SP_NONE)
        return label;
    const xa_sp_cell cell = {x, y, s->colours[index], s->quads ? xa_sp_spectrum(s, index) : NULL};
    return xa_sp_choose(s, &around[4], 3, xa_sp_price(s, cell, label), cell, xa_sp_inertia(s))
        .label;
}

static inline void xa_sp_reference_relabel(const xa_sp_state* s, int32_t x, int32_t y,
                                           int32_t label)
{
    const int32_t cell = y * s->width + x;
    xa_sp_add_cell(&s->sums[s->labels[cell]], s->colours[cell], x, y, -1);
    xa_sp_add_cell(&s->sums[label], s->colours[cell], x, y, 1);
    s->labels[cell] = label;
}

#endif
