// Reads the offers on the lines of a bundle, and keeps their costs at hand. A search visits each
// many times, and in memory they lie a row or a slice apart.
#include "distance/cpu/costs_template.h"

enum {
    PAGE = 16, // positions whose offers are read together
    HELD = XA_SHORT_LINE,
    PAGES = HELD / PAGE
};

typedef struct offers {
    // What the offer at position p costs the pixel there is at [p % HELD]. It is just over the
    // limit if there is no offer.
    _Alignas(64) cost_t costs[HELD][XA_LANES];
    int32_t pages[PAGES]; // which page each place holds, or -1

    const uint32_t* first;             // the offer at position 0 of the first line
    uint32_t x[XA_LANES], y[XA_LANES]; // of each line's first pixel
    uint32_t idle[XA_LANES];           // XA_NO_OFFER in a lane without a line, else 0
    xa_bundle bundle;

    const xa_measure* measure;
    ptrdiff_t pitch; // from the offers at one position to those at the next
    bool are_sites;
    uint32_t x_bits; // of an offered site
} offers;

// Positions from `first` to `last`; none if first > last.
typedef struct range {
    int32_t first, last;
} range;

XA_INLINE void open_offers(const xa_share* share, offers* o)
{
    const xa_distance_job *job = share->job, *earlier = share->earlier;
    o->bundle.across = xa_axis_beside(&job->image, share->axis);
    o->bundle.axis = share->axis;
    o->bundle.length = xa_length_along(&job->image, share->axis);
    o->measure = &job->measure;
    o->pitch = xa_stride_along(&earlier->distance, 0, share->axis) / (ptrdiff_t)sizeof *o->first;
    o->are_sites = earlier->step == XA_STEP_OFFER_SITES;
    o->x_bits = xa_highest_bit(earlier->row_span);
}

XA_INLINE uint32_t offered_x(const offers* o, uint32_t offer)
{
    return offer & ((1u << o->x_bits) - 1);
}

// As xa_cost.
XA_INLINE cost_t cost_of_site(const xa_measure* measure, uint32_t dx, uint32_t dy)
{
    const cost_t larger = xa_umax(dx, dy), smaller = xa_umin(dx, dy);
    return (cost_t)dx * dx * measure->weight_x + (cost_t)dy * dy * measure->weight_y +
           (((larger << measure->shift) + smaller) & -(cost_t)measure->linear);
}

// Callers pass a constant `are_sites`.
XA_INLINE void read_offers(offers* restrict o, bool are_sites, int32_t begin, int32_t end)
{
    const xa_measure measure = *o->measure;
    for (int32_t at = begin; at < end; at++) {
        const uint32_t* row = o->first + at * o->pitch;
        cost_t costs[XA_LANES]; // apart from `o`, or Clang fears that they overlap what it reads
        XA_VECTOR_LOOP()
        for (int i = 0; i < XA_LANES; i++) {
            const uint32_t offer = row[i] | o->idle[i];
            const cost_t cost = are_sites
                                    ? cost_of_site(&measure, xa_apart(offered_x(o, offer), o->x[i]),
                                                   xa_apart(offer >> o->x_bits, o->y[i]))
                                    : offer;
            const cost_t none = -(cost_t)(offer == XA_NO_OFFER);
            costs[i] = (cost * (cost_t)measure.weight_plane & ~none) |
                       ((cost_t)(measure.limit + 1) & none);
        }
        memcpy(o->costs[(uint32_t)at % HELD], costs, sizeof costs);
    }
}

static XA_VECTORISED_TO_512(void, read_page, (offers * o, int32_t page), (o, page))
{
    const int32_t begin = page * PAGE, end = xa_min(begin + PAGE, o->bundle.length);
    if (o->are_sites)
        read_offers(o, true, begin, end);
    else
        read_offers(o, false, begin, end);
    o->pages[page % PAGES] = page;
}

// Puts the costs of `wanted` at hand, or of as much of its beginning as fits, and returns that
// part.
XA_INLINE range hold(offers* o, range wanted)
{
    wanted.last = xa_min(wanted.last, wanted.first + HELD - PAGE);
    for (uint32_t page = (uint32_t)wanted.first / PAGE; page <= (uint32_t)wanted.last / PAGE;
         page++)
        if (o->pages[page % PAGES] != (int32_t)page)
            read_page(o, (int32_t)page);
    return wanted;
}

XA_INLINE const cost_t* held_costs(const offers* o, int32_t at)
{
    return o->costs[(uint32_t)at % HELD];
}

XA_INLINE void take_bundle(const xa_share* share, int32_t first_line, offers* o)
{
    xa_bundle* bundle = &o->bundle;
    const int32_t lines = xa_min(share->end_line - first_line, XA_LANES);
    o->first = (const uint32_t*)share->earlier->distance.data + first_line;
    memset(o->pages, -1, sizeof o->pages);
    for (int i = 0; i < XA_LANES; i++) {
        o->idle[i] = i < lines ? 0 : XA_NO_OFFER;
        o->x[i] = o->y[i] = 0;
    }
    bundle->span_count = 0;
    for (int32_t lane = 0; lane < lines;) {
        const xa_span span =
            xa_line_starts(&share->job->image, share->axis, first_line + lane, lines - lane);
        bundle->starts[bundle->span_count++] = span;
        for (int32_t i = 0; o->are_sites && i < span.count; i++) {
            const xa_voxel at = xa_moved_along(span.first, bundle->across, i);
            o->x[lane + i] = at.x;
            o->y[lane + i] = at.y;
        }
        lane += span.count;
    }
    for (int32_t page = 0; bundle->length <= HELD && page * PAGE < bundle->length; page++)
        read_page(o, page);
}
