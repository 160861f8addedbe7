// The move of a cell from one region to another, at the costs of superpixels/maths/model.h.
//
// A cell moves to the cheapest region among its edge neighbours, if its own stays 4-connected and
// not empty. Ties go to its own region, then north, east, south, west.
#ifndef XA_SUPERPIXELS_MATHS_MOVE_H
#define XA_SUPERPIXELS_MATHS_MOVE_H

#include "superpixels/maths/model.h"

// Which of the 8 neighbours have `label`: bit 0 is north, and the rest follow clockwise.
XA_INLINE int32_t xa_sp_ring(const int32_t* above, const int32_t* at, const int32_t* below,
                             int32_t label)
{
    return (above[0] == label) | (above[1] == label) << 1 | (at[1] == label) << 2 |
           (below[1] == label) << 3 | (below[0] == label) << 4 | (below[-1] == label) << 5 |
           (at[-1] == label) << 6 | (above[-1] == label) << 7;
}

enum { XA_SP_EDGE_NEIGHBOURS = 0x55 };

// Whether a cell with this ring of its own label may leave: the edge neighbours that share its
// label are not all four, and form exactly one chain round the ring.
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

// A cell's label, and what xa_sp_cost asks for it.
typedef struct xa_sp_choice {
    int32_t label, cost;
} xa_sp_choice;

// What cell (x, y) chooses. `at` points to its label in rows of `stride`, with all 8 neighbours.
XA_INLINE xa_sp_choice xa_sp_choose(const xa_sp_model* models, const int32_t* at, int32_t stride,
                                    xa_sp_choice best, int32_t colour, int32_t x, int32_t y,
                                    int32_t potts)
{
    int32_t ring = xa_sp_ring(at - stride, at, at + stride, best.label);
    if (best.label == XA_SP_NONE || !xa_sp_may_leave(ring))
        return best;
    int32_t lowest = best.cost - potts * (int32_t)xa_count_bits((uint32_t)ring);
    for (int32_t untried = XA_SP_EDGE_NEIGHBOURS & ~ring; untried; untried &= ~ring) {
        const int32_t label = at[xa_sp_first_neighbour(untried, stride)];
        const xa_sp_choice other = {label,
                                    xa_sp_cost(models[xa_max(label, 0)].gaussians, colour, x, y)};
        ring = xa_sp_ring(at - stride, at, at + stride, label);
        const int32_t total = other.cost - potts * (int32_t)xa_count_bits((uint32_t)ring);
        if (total < lowest && label != XA_SP_NONE) {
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
