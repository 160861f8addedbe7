// The move of a cell from one region to another, at the costs of model.h. A sweep gives every cell
// one turn to move.
//
// A cell moves to the cheapest region among its four edge neighbours, if its own stays 4-connected
// and not empty. Ties go to its own region, then north, east, south, west. In a video it must gain
// more than the *inertia*, so that noise does not shake the borders.
#ifndef XA_SUPERPIXELS_MATHS_MOVE_H
#define XA_SUPERPIXELS_MATHS_MOVE_H

#include "superpixels/maths/spectra.h"

// A ring: a bit for each of a cell's 8 neighbours that has `label`. Bit 0 is north, and the rest
// follow clockwise. The pointers are to the cell's column in three rows of labels.
XA_INLINE int32_t xa_sp_ring(const int32_t* above, const int32_t* at, const int32_t* below,
                             int32_t label)
{
    return (above[0] == label) | (above[1] == label) << 1 | (at[1] == label) << 2 |
           (below[1] == label) << 3 | (below[0] == label) << 4 | (below[-1] == label) << 5 |
           (at[-1] == label) << 6 | (above[-1] == label) << 7;
}

enum { XA_SP_EDGE_NEIGHBOURS = 0x55 }; // the bits of north, east, south and west in a ring

// Whether a cell may leave its region, given the ring of its own label. The edge neighbours in the
// region must not be all four, and must form exactly one chain, linked through the corners between
// them. A chain ends at an edge neighbour unless the next two cells clockwise are in the ring too.
XA_INLINE bool xa_sp_may_leave(int32_t ring)
{
    const int32_t twice = ring | ring << 8, edges = ring & XA_SP_EDGE_NEIGHBOURS;
    const int32_t chain_ends = edges & ~(twice >> 1 & twice >> 2);
    return (edges != XA_SP_EDGE_NEIGHBOURS) & (chain_ends != 0) &
           ((chain_ends & (chain_ends - 1)) == 0);
}

// The first edge neighbour among the bits of a ring, as a step in rows of `stride`.
XA_INLINE int32_t xa_sp_first_neighbour(int32_t ring, int32_t stride)
{
    return ring & 1 ? -stride : ring & 4 ? 1 : ring & 16 ? stride : -1;
}

// A cell whose turn it is. `spectrum` is null unless the colour is raw.
typedef struct xa_sp_cell {
    int32_t x, y, colour;
    const xa_sp_quad* spectrum;
} xa_sp_cell;

// A label for a cell, and the cell's cost in that region without the Potts term.
typedef struct xa_sp_choice {
    int32_t label, cost;
} xa_sp_choice;

XA_INLINE xa_sp_choice xa_sp_price(const xa_sp_state* s, xa_sp_cell cell, int32_t label)
{
    const int32_t region = xa_max(label, 0);
    xa_sp_choice choice = {label,
                           xa_sp_cost(s->models[region].gaussians, cell.colour, cell.x, cell.y)};
    if (cell.spectrum)
        choice.cost += xa_sp_spectral_distance(s, cell.spectrum, xa_sp_mean_spectrum(s, region));
    return choice;
}

XA_INLINE int32_t xa_sp_inertia(const xa_sp_state* s)
{
    return s->inertia && s->tally->start != XA_SP_FRESH ? s->inertia : 0;
}

// The label that a cell takes, with its cost. `best` comes in as its present label and cost. `at`
// points to its label in rows of `stride`, where all 8 neighbours must be readable. The Potts term
// enters as -potts for each neighbour in the region, which differs from beta d(k) only by a
// constant.
XA_INLINE xa_sp_choice xa_sp_choose(const xa_sp_state* s, const int32_t* at, int32_t stride,
                                    xa_sp_choice best, xa_sp_cell cell, int32_t inertia)
{
    int32_t ring = xa_sp_ring(at - stride, at, at + stride, best.label);
    if (best.label == XA_SP_NONE || !xa_sp_may_leave(ring))
        return best;
    int32_t lowest = best.cost - inertia - s->potts * (int32_t)xa_count_bits((uint32_t)ring);
    for (int32_t untried = XA_SP_EDGE_NEIGHBOURS & ~ring; untried; untried &= ~ring) {
        const xa_sp_choice other = xa_sp_price(s, cell, at[xa_sp_first_neighbour(untried, stride)]);
        ring = xa_sp_ring(at - stride, at, at + stride, other.label);
        const int32_t total = other.cost - s->potts * (int32_t)xa_count_bits((uint32_t)ring);
        if (total < lowest && other.label != XA_SP_NONE) {
            best = other;
            lowest = total;
        }
    }
    return best;
}

// A sweep updates the cells in four phases by the parities of x and y: (0, 0), (1, 0), (1, 1),
// (0, 1). Cells of one phase are not neighbours, so their order does not matter.
enum { XA_SP_PHASES = 4, XA_SP_SWEEPS_PER_FIT = 2 };

XA_INLINE int xa_sp_phase_x(int phase)
{
    return (phase ^ phase >> 1) & 1;
}

XA_INLINE int xa_sp_phase_y(int phase)
{
    return phase >> 1 & 1;
}

#endif
