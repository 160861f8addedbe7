// The transform one axis after another: what passes between the axes, and how each uses it.
//
// After the pass along x, each pixel knows its nearest site in its row; after y, in its slice;
// after z, in its volume. What it knows is its *offer* to the next pass, in 32 bits: the cost, or,
// if that could be wider or the site itself is wanted, the site's index. In the next pass a pixel
// takes the best of the offers on its line, each combined with how far along the line it lies. The
// tiles of plan.h can stand in for the first two passes.
//
// Going along a line, the position of the best offer never goes back. So two solved pixels bound
// the search for all that lie between them.
//
// To other values, an offer is the pixel's own cost to another value, and one more site joins in:
// the nearest pixel on the line that differs. No search need stop where the value changes. An offer
// from beyond the change costs more than the change itself, unless it is that very pixel.
#ifndef XA_DISTANCE_MATHS_OFFERS_H
#define XA_DISTANCE_MATHS_OFFERS_H

#include "distance/maths/store.h"
#include "platform/bits.h"

// The job for a pass within slices, which writes its `offers`, of XA_U32, for a later one. A site's
// index then keeps y above the bits of x, so that it can be taken apart without a division.
static inline xa_distance_job xa_job_to_offer(const xa_distance_job* job, xa_image offers)
{
    xa_distance_job pass = *job;
    const bool of_sites = xa_needs_sites(job) || job->measure.is_wide;
    pass.step = of_sites ? XA_STEP_OFFER_SITES : XA_STEP_OFFER_COSTS;
    pass.distance = offers;
    pass.nearest.data = NULL;
    pass.border = pass.has_depth = false;
    pass.row_span = job->image.width > 1 ? 2u << xa_highest_bit(job->image.width - 1) : 1;
    const uint64_t limit = job->measure.limit / job->measure.weight_plane;
    pass.measure.highest = job->measure.highest_in_slice;
    pass.measure.limit = limit < pass.measure.highest ? limit : pass.measure.highest;
    pass.measure.weight_plane = 1;
    return pass;
}

#endif
