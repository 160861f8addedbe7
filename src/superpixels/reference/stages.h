// The parts of the reference that are in files of their own, or that the tuned CPU code shares.
#ifndef XA_SUPERPIXELS_REFERENCE_STAGES_H
#define XA_SUPERPIXELS_REFERENCE_STAGES_H

#include "superpixels/job.h"

// The label that a cell takes in its phase of a sweep.
int32_t xa_sp_reference_move(const xa_sp_state* s, int32_t x, int32_t y);

// Returns the rank of a region's split, or XA_SP_NO_PROPOSAL. If there is one, `spare` holds 1 at
// the region's cells that would leave, and 0 at its others.
int32_t xa_sp_reference_propose_split(const xa_sp_state* s, int32_t label);

// Accepts a round's best proposals, from `ranks` for splits or `offers` for merges. Fills
// `targets`, and brings the tally up to date.
void xa_sp_reference_choose(const xa_sp_state* s, const xa_sp_round* round);

// Each gives out the final labels, and writes the count and the origins. The first puts them in
// `targets`, by label; the second, after repairs, in `colours` at each piece's root.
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
