// How far each part of the map is trusted. The filter (filter.h) sees only a pixel's close
// surroundings, where a wrong patch agrees with itself. So each node of the left view's main level
// is judged by two more signs:
//
// lead    How far its winner's belief is ahead of its best rival's. It is small where the image is
//         blank or repeats itself.
// hollow  How far it lies behind both of two opposite nodes, on average over the pairs round it.
//         Reflections, glass and clipped highlights all look like pits. A slope or a step does not.
//
// They give the node's *merit*, and its *trust* is the mean merit round it. Both are from 0 to 255.
#ifndef XA_STEREO_MATHS_TRUST_H
#define XA_STEREO_MATHS_TRUST_H

#include "stereo/maths/check.h"

enum {
    XA_STEREO_HOLLOW_REACH = 2,                      // in nodes
    XA_STEREO_FATAL_DEPTH = 2 * XA_STEREO_SUBPIXELS, // a hollow this deep on average has no merit
    XA_STEREO_MAX_DEPTH = 8 * XA_STEREO_SUBPIXELS,   // a pair of nodes counts no more than this
    XA_STEREO_TRUST_REACH_X = 2,
    XA_STEREO_TRUST_REACH_Y = 1
};

// Whether a pass must record its nodes' leads.
XA_INLINE bool xa_stereo_needs_leads(const xa_stereo_job* job, int view, int level)
{
    return job->confidence.data && view == XA_STEREO_LEFT && level == job->main;
}

// How far a candidate is behind the one with the least key, `first`. A label next to the winner is
// no rival, as the truth may lie between them.
XA_INLINE int32_t xa_stereo_gap(int32_t first, int32_t belief, int32_t label)
{
    return xa_abs(label - xa_stereo_key_label(first)) > 1 ? belief - xa_stereo_key_energy(first)
                                                          : (int32_t)XA_STEREO_VOID_COST;
}

// A node's lead, from its least gap. A gap of 1½ times the cap on V is beyond doubt.
XA_INLINE uint8_t xa_stereo_lead(const xa_stereo_level* level, int32_t gap)
{
    const int32_t enough = xa_max(3 * level->max_jump / 2, 1);
    return (uint8_t)xa_stereo_quotient(UINT8_MAX * xa_min(gap, enough), enough);
}

// The estimate in the middle of node (x, y), in sixteenths, or the nearest in the image.
XA_INLINE int32_t xa_stereo_middle(const xa_stereo_job* job, const int16_t* filled, int32_t x,
                                   int32_t y)
{
    const int32_t side = 1 << job->main;
    const int32_t column = xa_clamp(x * side + side / 2, 0, job->width - 1);
    const int32_t row = xa_clamp(y * side + side / 2, 0, job->height - 1);
    return xa_stereo_sixteenths(filled[row * job->width + column]);
}

XA_INLINE uint8_t xa_stereo_merit(const xa_stereo_job* job, const int16_t* filled, int32_t lead,
                                  int32_t x, int32_t y)
{
    enum { ACROSS = 2 * XA_STEREO_HOLLOW_REACH + 1, PAIRS = ACROSS * ACROSS / 2 };
    const int32_t own = xa_stereo_middle(job, filled, x, y);
    int32_t depths = 0;
    XA_UNROLL
    for (int pair = 0; pair < PAIRS; pair++) {
        const int i = pair % ACROSS - XA_STEREO_HOLLOW_REACH;
        const int j = pair / ACROSS - XA_STEREO_HOLLOW_REACH;
        const int32_t rim = xa_min(xa_stereo_middle(job, filled, x + i, y + j),
                                   xa_stereo_middle(job, filled, x - i, y - j));
        depths += xa_clamp(rim - own, 0, XA_STEREO_MAX_DEPTH);
    }
    return (uint8_t)xa_max(lead - UINT8_MAX * depths / (PAIRS * XA_STEREO_FATAL_DEPTH), 0);
}

XA_INLINE uint8_t xa_stereo_trust(const xa_stereo_level* level, const uint8_t* merits, int32_t x,
                                  int32_t y)
{
    enum { NODES = (2 * XA_STEREO_TRUST_REACH_X + 1) * (2 * XA_STEREO_TRUST_REACH_Y + 1) };
    int32_t sum = 0;
    for (int j = -XA_STEREO_TRUST_REACH_Y; j <= XA_STEREO_TRUST_REACH_Y; j++)
        for (int i = -XA_STEREO_TRUST_REACH_X; i <= XA_STEREO_TRUST_REACH_X; i++)
            sum += merits[xa_stereo_nearest(level, x + i, y + j)];
    return (uint8_t)(sum / NODES);
}

// The trust of the node that covers a pixel.
XA_INLINE int32_t xa_stereo_trust_at(const xa_stereo_job* job, const uint8_t* trusts, int32_t x,
                                     int32_t y)
{
    return trusts[(y >> job->main) * job->levels[job->main].width + (x >> job->main)];
}

#endif
