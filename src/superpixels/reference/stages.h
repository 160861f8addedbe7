// The parts of the reference that are in files of their own, or that the tuned CPU code shares.
#ifndef XA_SUPERPIXELS_REFERENCE_STAGES_H
#define XA_SUPERPIXELS_REFERENCE_STAGES_H

#include "superpixels/job.h"

// The label that a cell takes in its phase of a sweep.
int32_t xa_sp_reference_move(const xa_sp_state* s, int32_t x, int32_t y);

// Returns the rank of a region's split. `spare` gets 1 for the cells that would leave, else 0.
int32_t xa_sp_reference_propose_split(const xa_sp_state* s, int32_t label);

// Fills `targets` from `ranks` or `offers`, and brings the tally up to date.
void xa_sp_reference_choose(const xa_sp_state* s, const xa_sp_round* round);

// Each gives out the final numbers, in `targets` or at the roots, and reports the count and
// origins.
void xa_sp_reference_number_regions(const xa_sp_state* s, const xa_superpixels_job* job);
void xa_sp_reference_number_pieces(const xa_sp_state* s, const xa_superpixels_job* job);

xa_status xa_sp_reference_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
xa_status xa_sp_reference_merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
xa_status xa_sp_reference_number(xa_engine* engine, const xa_sp_state* s,
                                 const xa_superpixels_job* job);
xa_status xa_sp_reference_repair(xa_engine* engine, const xa_sp_state* s,
                                 const xa_superpixels_job* job, int rounds);

static inline void xa_sp_reference_relabel(const xa_sp_state* s, int32_t x, int32_t y,
                                           int32_t label)
{
    const int32_t cell = y * s->width + x;
    xa_sp_add_cell(&s->sums[s->labels[cell]], s->colours[cell], x, y, -1);
    xa_sp_add_cell(&s->sums[label], s->colours[cell], x, y, 1);
    s->labels[cell] = label;
}

#endif
