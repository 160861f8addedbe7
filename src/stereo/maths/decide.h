// Gives each pixel a label from the nodes of level 1. Pixels exchange no messages: each takes the
// winner of one of three nearby nodes, its voters.
#ifndef XA_STEREO_MATHS_DECIDE_H
#define XA_STEREO_MATHS_DECIDE_H

#include "stereo/maths/energy.h"

// Voter 0 is the pixel's parent. Voters 1 and 2 are the other nodes of level 1 that touch the
// pixel: the one to its left or right, and the one above or below it.
enum { XA_STEREO_VOTERS = 3 };

// The index in level 1 of a voter of pixel (x, y). The parent stands in for one past the edge.
XA_INLINE int32_t xa_stereo_voter(const xa_stereo_job* job, int32_t x, int32_t y, int voter)
{
    const xa_stereo_level* nodes = &job->levels[1];
    const int32_t column =
        voter == 1 ? xa_clamp((x >> 1) + 2 * (x & 1) - 1, 0, nodes->width - 1) : x >> 1;
    const int32_t row =
        voter == 2 ? xa_clamp((y >> 1) + 2 * (y & 1) - 1, 0, nodes->height - 1) : y >> 1;
    return row * nodes->width + column;
}

// All that a pixel's label depends on.
typedef struct xa_stereo_ballot {
    uint32_t colour, descriptor;
    int32_t winners[XA_STEREO_VOTERS];
    uint32_t voter_colours[XA_STEREO_VOTERS];
    uint32_t matches[XA_STEREO_VOTERS]; // the other view's descriptor at each winner's match
    int32_t outside[XA_STEREO_VOTERS];  // nonzero if that match is outside the image
} xa_stereo_ballot;

XA_INLINE xa_stereo_ballot xa_stereo_poll(const xa_stereo_job* job,
                                          const xa_stereo_pyramid* pyramid, int view, xa_voxel at)
{
    const int32_t x = at.x, row = (at.item * job->levels[0].height + at.y) * job->levels[0].width;
    xa_stereo_ballot ballot;
    ballot.colour = pyramid->colours[view][0][row + x];
    ballot.descriptor = pyramid->descriptors[view][row + x];
    XA_UNROLL
    for (int i = 0; i < XA_STEREO_VOTERS; i++) {
        const int32_t voter =
            at.item * xa_stereo_node_count(job, 1) + xa_stereo_voter(job, x, at.y, i);
        ballot.winners[i] = pyramid->rankings[view][1][voter].winner;
        ballot.voter_colours[i] = pyramid->colours[view][1][voter];
        const int32_t match = xa_stereo_match(job, view, x, ballot.winners[i]);
        const int32_t inside = xa_clamp(match, 0, job->width - 1);
        ballot.matches[i] = pyramid->descriptors[!view][row + inside];
        ballot.outside[i] = match - inside;
    }
    return ballot;
}

// A pixel's label: of its voters' winners, the one of least belief. A belief here is the pixel's
// own data cost plus a first message from each voter, weighted by its contrast with the pixel.
XA_INLINE int32_t xa_stereo_elect(const xa_stereo_level* pixels, const xa_stereo_ballot* ballot)
{
    int32_t best = INT32_MAX;
    XA_UNROLL
    for (int choice = 0; choice < XA_STEREO_VOTERS; choice++) {
        const int32_t label = ballot->winners[choice];
        const int32_t cost = xa_stereo_data_cost(
            pixels, xa_stereo_difference(ballot->descriptor, ballot->matches[choice]));
        int32_t belief = ballot->outside[choice] ? pixels->outside_cost : cost;
        XA_UNROLL
        for (int i = 0; i < XA_STEREO_VOTERS; i++) {
            const int32_t contrast = xa_stereo_difference(ballot->colour, ballot->voter_colours[i]);
            belief += xa_stereo_first_message(pixels, xa_stereo_edge_weight(contrast),
                                              ballot->winners[i], label);
        }
        best = xa_min(best, xa_stereo_key(belief, label));
    }
    return xa_stereo_key_label(best);
}

#endif
