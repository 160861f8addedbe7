// Belief propagation on a row of nodes: their edge weights, one iteration of their messages, and
// the ranking of their candidates. stereo/maths/energy.h has the formulae.
#include "stereo/cpu/stages.h"

#include "stereo/maths/trust.h"

#include <string.h>

enum { LANES = XA_STEREO_LANES, FEW_SLOTS = XA_STEREO_SLOTS / 2 };

XA_VECTORISED(void, xa_cpu_stereo_prepare, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    const xa_stereo_level* level = &pass->matcher->job->levels[pass->level];
    memset(xa_stereo_row_storage(pass, y), 0, 2 * xa_stereo_half_row_bytes(level));
    const uint32_t* colours =
        pass->matcher->pyramid.colours[pass->view][pass->level] + y * level->width;
    for (int parity = 0; parity < 2; parity++)
        for (int side = 0; side < XA_STEREO_SIDES; side++) {
            const int32_t step_x = xa_stereo_step_x(side), step_y = xa_stereo_step_y(side);
            if (!xa_stereo_contains(level, 0, y + step_y))
                continue;
            const xa_stereo_half_row row = xa_stereo_nodes(pass, y, parity, 0);
            uint8_t* restrict weights = row.weights + side * row.pitch;
            const ptrdiff_t begin = parity + step_x < 0,
                            end = level->width / 2 - (parity + step_x > 1);
            const ptrdiff_t beside = parity + step_x + step_y * level->width;
            for (ptrdiff_t i = begin; i < end; i++)
                weights[i] = (uint8_t)xa_stereo_edge_weight(
                    xa_stereo_difference(colours[2 * i + parity], colours[2 * i + beside]));
        }
}

// Prefetches the share of row y's storage that corresponds to the vector of nodes at `first`, so
// that a loop along one row fetches all of a later one. A row has too many arrays for the
// processor's own prefetcher to follow.
XA_INLINE void prefetch(const xa_stereo_pass* pass, int32_t y, int32_t first)
{
    enum { CACHE_LINE = 64 };
    const xa_stereo_level* level = &pass->matcher->job->levels[pass->level];
    const size_t pair_bytes = 2 * xa_stereo_node_bytes(level);
    const char* part =
        xa_stereo_row_storage(pass, xa_min(y, level->height - 1)) + first * pair_bytes;
    for (size_t at = 0; at < LANES * pair_bytes; at += CACHE_LINE)
        XA_PREFETCH_TO_READ(part + at);
}

XA_INLINE void sum_beliefs(xa_stereo_half_row nodes, int slots, int16_t (*restrict beliefs)[LANES])
{
    const ptrdiff_t side = slots * nodes.pitch;
    for (int slot = 0; slot < slots; slot++) {
        const uint8_t* in = nodes.messages + slot * nodes.pitch;
        XA_STEREO_EACH_LANE(lane)
        beliefs[slot][lane] = nodes.costs[slot * nodes.pitch + lane] + in[lane] + in[side + lane] +
                              in[2 * side + lane] + in[3 * side + lane];
    }
}

// A vector of nodes that are about to send. A place is a label times `jump`, so that the distance
// between two places is jump · |a − b|.
typedef struct senders {
    int16_t beliefs[XA_STEREO_SLOTS][LANES], places[XA_STEREO_SLOTS][LANES];
} senders;

// V between two places, before its cap. `down` is +1 or −1 for a message to the south or the north.
XA_INLINE int16_t step_cost(int16_t from, int16_t to, int down, int16_t ground_rebate)
{
    if (down == 0)
        return xa_stereo_abs16(to - from);
    const int16_t rise = down > 0 ? to - from : from - to; // as in xa_stereo_rise_cost
    return xa_stereo_max16(xa_stereo_max16(-rise, rise >> 2), rise - ground_rebate);
}

XA_INLINE void send(const xa_stereo_level* level, int slots, const senders* s,
                    xa_stereo_half_row from, xa_stereo_half_row to, int side)
{
    const int16_t rebate = (int16_t)level->ground_rebate;
    const int16_t jump = (int16_t)level->jump, max_jump = (int16_t)level->max_jump;
    int16_t h[XA_STEREO_SLOTS][LANES], least[LANES];
    XA_VECTOR_LOOP()
    XA_STEREO_EACH_LANE(lane)
    {
        least[lane] = INT16_MAX;
        XA_UNROLL
        for (int a = 0; a < slots; a++) {
            h[a][lane] =
                s->beliefs[a][lane] - from.messages[(side * slots + a) * from.pitch + lane];
            least[lane] = xa_stereo_min16(least[lane], h[a][lane]);
        }
    }
    for (int b = 0; b < slots; b++) {
        uint8_t message[LANES];
        XA_STEREO_EACH_LANE(lane)
        {
            const int16_t place = to.labels[b * to.pitch + lane] * jump;
            int16_t cheapest = least[lane] + max_jump;
            XA_UNROLL
            for (int a = 0; a < slots; a++)
                cheapest = xa_stereo_min16(cheapest,
                                           h[a][lane] + step_cost(s->places[a][lane], place,
                                                                  xa_stereo_step_y(side), rebate));
            message[lane] = (uint8_t)xa_stereo_weigh16(from.weights[side * from.pitch + lane],
                                                       cheapest - least[lane]);
        }
        memcpy(to.messages + ((side ^ 1) * slots + b) * to.pitch, message, sizeof message);
    }
}

// Sends the messages of the half of row y whose turn it is. Those that leave the image to the west
// or east land in the arrays' spare elements or padding.
XA_INLINE void send_row(const xa_stereo_pass* pass, int slots, int32_t y)
{
    const xa_stereo_level level = pass->matcher->job->levels[pass->level];
    const int parity = (y + pass->iteration) & 1;
    for (int32_t first = 0; first < level.width / 2; first += LANES) {
        const xa_stereo_half_row from = xa_stereo_nodes(pass, y, parity, first);
        prefetch(pass, y + 2, first);
        senders s;
        sum_beliefs(from, slots, s.beliefs);
        for (int a = 0; a < slots; a++) {
            XA_VECTOR_LOOP()
            XA_STEREO_EACH_LANE(lane)
            s.places[a][lane] = from.labels[a * from.pitch + lane] * level.jump;
        }
        XA_UNROLL
        for (int side = 0; side < XA_STEREO_SIDES; side++) {
            const int32_t to_x = parity + xa_stereo_step_x(side), to_y = y + xa_stereo_step_y(side);
            if (xa_stereo_contains(&level, 0, to_y))
                send(&level, slots, &s, from,
                     xa_stereo_nodes(pass, to_y, to_x & 1, first + (to_x >> 1)), side);
        }
    }
}

XA_VECTORISED(void, xa_cpu_stereo_send, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    if (xa_stereo_slots(&pass->matcher->job->levels[pass->level]) == FEW_SLOTS)
        send_row(pass, FEW_SLOTS, y);
    else
        send_row(pass, XA_STEREO_SLOTS, y);
}

// The two least keys of each of a vector of nodes.
XA_INLINE void find_leaders(xa_stereo_half_row nodes, int slots, int32_t (*restrict leaders)[LANES])
{
    int16_t beliefs[XA_STEREO_SLOTS][LANES];
    sum_beliefs(nodes, slots, beliefs);
    XA_STEREO_EACH_LANE(lane) leaders[0][lane] = leaders[1][lane] = INT32_MAX;
    for (int slot = 0; slot < slots; slot++)
        XA_STEREO_EACH_LANE(lane)
    xa_stereo_admit(&leaders[0][lane], &leaders[1][lane],
                    xa_stereo_key(beliefs[slot][lane], nodes.labels[slot * nodes.pitch + lane]));
}

// For the first `count` of a vector of nodes, from their least keys. They fill every other element.
XA_INLINE void find_leads(const xa_stereo_level* level, xa_stereo_half_row nodes,
                          const int32_t* firsts, int32_t count, uint8_t* leads)
{
    int16_t beliefs[XA_STEREO_SLOTS][LANES];
    sum_beliefs(nodes, xa_stereo_slots(level), beliefs);
    for (ptrdiff_t lane = 0; lane < count; lane++) {
        int32_t gap = XA_STEREO_VOID_COST;
        for (int slot = 0; slot < xa_stereo_slots(level); slot++)
            gap = xa_min(gap, xa_stereo_gap(firsts[lane], beliefs[slot][lane],
                                            nodes.labels[slot * nodes.pitch + lane]));
        leads[2 * lane] = xa_stereo_lead(level, gap);
    }
}

XA_VECTORISED(void, xa_cpu_stereo_rank, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    const xa_stereo_level* level = &pass->matcher->job->levels[pass->level];
    xa_stereo_ranking* row =
        pass->matcher->pyramid.rankings[pass->view][pass->level] + y * level->width;
    for (int32_t first = 0; first < level->width / 2; first += LANES) {
        prefetch(pass, y + 1, first);
        int32_t leaders[2][2][LANES];
        for (int parity = 0; parity < 2; parity++)
            find_leaders(xa_stereo_nodes(pass, y, parity, first), xa_stereo_slots(level),
                         leaders[parity]);
        xa_stereo_ranking rankings[LANES][2];
        XA_STEREO_EACH_LANE(lane)
        {
            rankings[lane][0] = xa_stereo_rank(leaders[0][0][lane], leaders[0][1][lane]);
            rankings[lane][1] = xa_stereo_rank(leaders[1][0][lane], leaders[1][1][lane]);
        }
        const int32_t count = xa_min(LANES, level->width / 2 - first);
        memcpy(row + 2 * first, rankings, sizeof *rankings * count);
        if (xa_stereo_needs_leads(pass->matcher->job, pass->view, pass->level))
            for (int parity = 0; parity < 2; parity++)
                find_leads(level, xa_stereo_nodes(pass, y, parity, first), leaders[parity][0],
                           count,
                           &pass->matcher->pyramid.leads[y * level->width + 2 * first + parity]);
    }
}
