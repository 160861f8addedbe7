// A later pass on the CPU: gives each pixel the best of the offers on its line. The lines of a
// bundle are solved together, one to a vector lane.
//
// The position of the best offer never goes back along a line. So the line is halved at an
// *anchor*, a pixel that is solved first, and each half searches only its own side of the anchor's
// best offer. A part of LEAF pixels tries the offers that are left on all its pixels at once. At
// each depth the parts' searches cover a line about once, so n pixels take O(n log n).
#include "distance/cpu/offers_template.h"

enum {
    LEAF = 8,
    FEW_OFFERS = 6,    // too few for an anchor to repay its cost
    SHORT_SEARCH = 40, // offers that are quicker to try than to narrow down
    MAX_DEPTH = 32     // of the halving
};

// The metric, with `kind` a constant so that each gets its own loops.
typedef struct metric {
    xa_metric kind;
    uint32_t shift;
    cost_t weight;   // of a squared offset along the lines
    cost_t too_high; // the limit plus 1
} metric;

// Pixels from `begin` to `end`, whose best offers lie from `low` to `high` in each lane.
typedef struct part {
    _Alignas(64) int32_t low[XA_LANES], high[XA_LANES];
    int32_t begin, end;
} part;

typedef struct leaf {
    _Alignas(64) cost_t costs[LEAF][XA_LANES];
    int32_t positions[LEAF][XA_LANES]; // of the best offers
} leaf;

// No sum here reaches 2^63, and before AVX-512 only signed 64-bit vectors can be compared.
XA_INLINE bool is_cheaper(cost_t a, cost_t b)
{
    return sizeof a == sizeof(int64_t) ? (int64_t)a < (int64_t)b : a < b;
}

XA_INLINE cost_t cheaper(cost_t a, cost_t b)
{
    return sizeof a == sizeof(int64_t) ? (is_cheaper(a, b) ? a : b) : least(a, b);
}

// The cost of an offer that is `offset` pixels along the line; see xa_cost_with_depth.
XA_INLINE cost_t with_offset(metric m, cost_t offered, cost_t offset)
{
    if (m.kind != XA_METRIC_CHESSBOARD)
        return offered + offset * (m.kind == XA_METRIC_L1 ? 1 : m.weight * offset);
    const cost_t smaller = least(offered >> m.shift, offset);
    return offered + ((offset - smaller) << m.shift) + smaller;
}

// From the lowest position that any lane must search to the highest.
XA_INLINE range whole_search(const part* p)
{
    int32_t first = INT32_MAX, last = 0;
    XA_VECTOR_LOOP(reduction(min : first) reduction(max : last))
    for (int i = 0; i < XA_LANES; i++) {
        first = xa_min(first, p->low[i]);
        last = xa_max(last, p->high[i]);
    }
    return (range){first, last};
}

// The first stretch of `rest` that is worth trying. Lanes share their searches, which does no harm,
// but must skip the long gaps that none of them needs, or the time could be quadratic.
XA_INLINE range next_stretch(const part* p, range rest)
{
    if (rest.last - rest.first < SHORT_SEARCH)
        return rest;
    int32_t first = rest.last, last = 0;
    for (int i = 0; i < XA_LANES; i++)
        first =
            xa_min(first, xa_max(p->low[i], rest.first) | (INT32_MAX & -(p->high[i] < rest.first)));
    for (int i = 0; i < XA_LANES; i++)
        last = xa_max(last, p->high[i] & -(p->low[i] <= first + LEAF));
    return (range){first, xa_clamp(last, first, rest.last)};
}

// How far from `at` its best offers can lie: the offset alone must cost no more than the best of
// the offers in `sample`.
XA_INLINE int32_t reach_of(offers* o, metric m, int32_t at, range sample)
{
    cost_t best[XA_LANES], dearest = 0;
    for (int i = 0; i < XA_LANES; i++)
        best[i] = o->idle[i] ? 0 : m.too_high;
    while (sample.first <= sample.last)
        for (const range held = hold(o, sample); sample.first <= held.last; sample.first++) {
            const cost_t* offered = held_costs(o, sample.first);
            XA_VECTOR_LOOP()
            for (int i = 0; i < XA_LANES; i++)
                best[i] = cheaper(with_offset(m, offered[i], xa_abs(at - sample.first)), best[i]);
        }
    XA_VECTOR_LOOP(reduction(max : dearest))
    for (int i = 0; i < XA_LANES; i++)
        dearest = best[i] > dearest ? best[i] : dearest;
    const uint64_t reach = m.kind == XA_METRIC_EUCLIDEAN
                               ? (uint64_t)sqrt((double)dearest / (double)m.weight) + 1
                               : dearest >> m.shift;
    return reach < (uint64_t)o->bundle.length ? (int32_t)reach : o->bundle.length;
}

// Narrows the search for a part's anchor, by ever wider samples of the offers round it. They stay
// small beside both the search and the part.
XA_INLINE range within_reach(offers* o, metric m, const part* p, range search, int32_t at)
{
    const int32_t to_end = xa_min(at - p->begin, p->end - 1 - at);
    for (int32_t radius = 0; radius <= xa_min(to_end, (search.last - search.first) / 16);
         radius = 4 * radius + 2 * PAGE) {
        const int32_t reach = reach_of(o, m, at, (range){at - radius, at + radius});
        search = (range){xa_max(search.first, at - reach), xa_min(search.last, at + reach)};
    }
    return search;
}

// Finds the position of the best offer for the pixels at `at`. A pixel that has none within the
// limit takes its own position: any offer that serves a pixel to one side of it lies on that side
// too.
XA_INLINE void solve_anchor(offers* o, metric m, const part* p, range rest, int32_t at,
                            int32_t* restrict found)
{
    if (rest.last - rest.first >= SHORT_SEARCH)
        rest = within_reach(o, m, p, rest, at);
    cost_t best[XA_LANES];
    int32_t positions[XA_LANES];
    XA_VECTOR_LOOP()
    for (int i = 0; i < XA_LANES; i++) {
        best[i] = m.too_high;
        positions[i] = xa_clamp(at, p->low[i], p->high[i]);
    }
    while (rest.first <= rest.last) {
        const range stretch = hold(o, next_stretch(p, rest));
        for (int32_t from = stretch.first; from <= stretch.last; from++) {
            const cost_t* offered = held_costs(o, from);
            const cost_t offset = m.kind == XA_METRIC_EUCLIDEAN ? at - from : xa_abs(at - from);
            XA_VECTOR_LOOP()
            for (int i = 0; i < XA_LANES; i++) {
                const cost_t cost = with_offset(m, offered[i], offset);
                positions[i] = is_cheaper(cost, best[i]) ? from : positions[i];
                best[i] = cheaper(cost, best[i]);
            }
        }
        rest.first = stretch.last + 1;
    }
    memcpy(found, positions, sizeof positions);
}

// While a leaf is being solved, this is added to the costs of its v-th pixel. It makes a square
// grow evenly from pixel to pixel: (d + v)² + v (LEAF - 1 - v) = d² + v (2d + LEAF - 1).
XA_INLINE cost_t bias(metric m, int v)
{
    return m.kind == XA_METRIC_EUCLIDEAN ? m.weight * (v * (LEAF - 1 - v)) : 0;
}

// Tries the offers at `from` on a leaf that starts at `begin`.
XA_INLINE void try_offers(const cost_t* offered, metric m, bool with_sites, int32_t from,
                          int32_t begin, leaf* restrict best)
{
    const cost_t rise = m.weight * (2 * (cost_t)(begin - from) + LEAF - 1);
    XA_VECTOR_LOOP()
    for (int i = 0; i < XA_LANES; i++) {
        cost_t cost = with_offset(m, offered[i], xa_abs(begin - from));
        XA_UNROLL
        for (int v = 0; v < LEAF; v++) {
            if (with_sites)
                best->positions[v][i] =
                    is_cheaper(cost, best->costs[v][i]) ? from : best->positions[v][i];
            best->costs[v][i] = cheaper(cost, best->costs[v][i]);
            cost = m.kind == XA_METRIC_EUCLIDEAN
                       ? cost + rise
                       : with_offset(m, offered[i], xa_abs(begin + v + 1 - from));
        }
    }
}

XA_INLINE void solve_leaf(offers* o, metric m, bool with_sites, const part* p,
                          cost_t* restrict costs, int32_t* restrict positions)
{
    leaf best;
    XA_UNROLL
    for (int v = 0; v < LEAF; v++)
        XA_VECTOR_LOOP()
    for (int i = 0; i < XA_LANES; i++) {
        best.costs[v][i] = m.too_high + bias(m, v);
        best.positions[v][i] = 0;
    }
    for (range rest = whole_search(p); rest.first <= rest.last;) {
        const range stretch = hold(o, next_stretch(p, rest));
        for (int32_t from = stretch.first; from <= stretch.last; from++)
            try_offers(held_costs(o, from), m, with_sites, from, p->begin, &best);
        rest.first = stretch.last + 1;
    }
    XA_UNROLL
    for (int v = 0; v < LEAF; v++)
        XA_VECTOR_LOOP()
    for (int i = 0; i < XA_LANES; i++) {
        costs[v * XA_LANES + i] = best.costs[v][i] - bias(m, v);
        if (with_sites)
            positions[v * XA_LANES + i] = best.positions[v][i];
    }
}

// The parts of a bundle that are still to be solved, with the first on top.
typedef struct agenda {
    part parts[MAX_DEPTH];
    int count;
} agenda;

// Halves the top part until it is the leaf at `at`, and takes that off. What lies before is
// dropped.
XA_INLINE const part* next_leaf(offers* o, metric m, int32_t at, agenda* waiting)
{
    part* p = &waiting->parts[waiting->count - 1];
    while (p->end - p->begin > LEAF) {
        const range search = whole_search(p);
        const bool has_anchor = search.last - search.first >= FEW_OFFERS;
        const int32_t middle = has_anchor
                                   ? p->begin + xa_divide_up(p->end - p->begin, 2 * LEAF) * LEAF
                                   : xa_max(at, p->begin + LEAF);
        part* first_half = p + 1;
        *first_half = *p;
        if (has_anchor) {
            solve_anchor(o, m, p, search, middle, first_half->high);
            memcpy(p->low, first_half->high, sizeof p->low);
        }
        p->begin = first_half->end = middle;
        p += at < middle;
    }
    waiting->count = (int)(p - waiting->parts);
    return p;
}

XA_INLINE void solve_leaf_of_kind(offers* o, metric m, xa_metric kind, int32_t at, agenda* waiting,
                                  cost_t* costs, int32_t* positions)
{
    m.kind = kind;
    const part* p = next_leaf(o, m, at, waiting);
    if (positions)
        solve_leaf(o, m, true, p, costs, positions);
    else
        solve_leaf(o, m, false, p, costs, positions);
}

// Writes the next leaf's least costs and, unless `positions` is null, where their offers lie.
static XA_VECTORISED_TO_512(void, solve_leaf_at,
                            (offers* restrict o, cost_t weight, int32_t at,
                             agenda* restrict waiting, cost_t* restrict costs,
                             int32_t* restrict positions),
                            (o, weight, at, waiting, costs, positions))
{
    const metric m = {
        .shift = o->measure->shift, .weight = weight, .too_high = o->measure->limit + 1};
    if (!o->measure->linear)
        solve_leaf_of_kind(o, m, XA_METRIC_EUCLIDEAN, at, waiting, costs, positions);
    else if (m.shift)
        solve_leaf_of_kind(o, m, XA_METRIC_CHESSBOARD, at, waiting, costs, positions);
    else
        solve_leaf_of_kind(o, m, XA_METRIC_L1, at, waiting, costs, positions);
}

// A site's index from its position on the line and its offer.
XA_INLINE int32_t site_index(const xa_distance_job* job, const offers* o, uint32_t position,
                             uint32_t offer)
{
    const uint32_t rows_per_position = o->bundle.axis == XA_AXIS_Z ? job->image.height : 1;
    const uint32_t row = position * rows_per_position + (offer >> o->x_bits);
    return (int32_t)(row * job->row_span + offered_x(o, offer));
}

// Lets the pixels at `at` try their nearest changes of value. `sites` may be null.
XA_INLINE void try_changes(const xa_distance_job* job, const offers* o, xa_axis_weights weights,
                           int32_t at, const uint32_t* changes, const int32_t* positions,
                           cost_t* restrict costs, int32_t* restrict sites)
{
    XA_SHORT_VECTOR_LOOP
    for (int i = 0; i < XA_LANES; i++) {
        const cost_t cost =
            cost_along(weights, xa_apart(changes[i], at)) | -(cost_t)(changes[i] == XA_NO_SITE);
        if (sites) {
            const bool is_first = changes[i] < (uint32_t)positions[i];
            const int32_t site = site_index(job, o, changes[i], o->y[i] << o->x_bits | o->x[i]);
            const int32_t wins = -((cost < costs[i]) | ((cost == costs[i]) & is_first));
            sites[i] = (site & wins) | (sites[i] & ~wins);
        }
        costs[i] = least(cost, costs[i]);
    }
}

// The end of the next bundle's part of an array, if its lines lie side by side, at position 0.
typedef struct stream {
    uintptr_t first; // an integer, since it may lie past the array
    ptrdiff_t step;
} stream;

XA_INLINE stream stream_of(const xa_image* image, const xa_bundle* bundle)
{
    const ptrdiff_t size = (ptrdiff_t)xa_type_size(image->type);
    const uintptr_t first = (uintptr_t)xa_address_of(image, size, bundle->starts[0].first);
    return (stream){first + size * 2 * XA_LANES - 1, xa_stride_along(image, size, bundle->axis)};
}

// The arrays that a bundle walks through. Returns how many there are.
XA_INLINE int find_streams(const xa_share* share, const xa_bundle* bundle, stream streams[4])
{
    const xa_distance_job* job = share->job;
    int count = 0;
    streams[count++] = stream_of(&share->earlier->distance, bundle);
    streams[count++] = stream_of(&job->distance, bundle);
    if (job->to_other)
        streams[count++] = stream_of(&job->image, bundle);
    if (job->nearest.data)
        streams[count++] = stream_of(&job->nearest, bundle);
    return count;
}

// The processor's own prefetcher does not follow such strides. Fetching a leaf's worth at a time
// spreads the waits among the arithmetic. Strides of a power of two would flood one set of the
// first-level cache, which makes the pass slower than no prefetching at all.
XA_INLINE void prefetch_leaf(const stream* streams, int count, int32_t begin, int32_t end)
{
    for (int k = 0; k < count; k++)
        for (int32_t at = begin; at < end; at++)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never read
            XA_PREFETCH_TO_SECOND_LEVEL((const char*)(streams[k].first + at * streams[k].step));
}

static XA_VECTORISED_TO_512(void, solve_bundle, (const xa_share* share, offers* o), (share, o))
{
    enum { STORED_ROWS = 4 * LEAF };
    const xa_distance_job* job = share->job;
    const xa_bundle* bundle = &o->bundle;
    const xa_axis_weights weights = xa_weights_along(&job->measure, bundle->axis);
    const bool with_sites = xa_needs_sites(job), to_other = job->to_other;
    _Alignas(64) cost_t costs[STORED_ROWS][XA_LANES];
    _Alignas(64) int32_t positions[STORED_ROWS][XA_LANES], sites[STORED_ROWS][XA_LANES];
    stream streams[4];
    const int stream_count = find_streams(share, bundle, streams);
    xa_changes changes;
    changes.begin = changes.end = share->begin;
    agenda waiting;
    waiting.count = 1;
    waiting.parts[0] = (part){.end = bundle->length};
    for (int i = 0; i < XA_LANES; i++)
        waiting.parts[0].high[i] = bundle->length - 1;

    for (int32_t at = share->begin; at < share->end; at += STORED_ROWS) {
        const int32_t rows = xa_min(share->end - at, STORED_ROWS);
        for (int32_t v = 0; v < rows; v += LEAF) {
            prefetch_leaf(streams, stream_count, at + v, at + xa_min(v + LEAF, rows));
            solve_leaf_at(o, weights.square, at + v, &waiting, costs[v],
                          with_sites ? positions[v] : NULL);
        }
        for (int32_t v = 0; with_sites && v < rows; v++)
            for (int i = 0; i < XA_LANES; i++)
                sites[v][i] =
                    site_index(job, o, positions[v][i], o->first[positions[v][i] * o->pitch + i]);
        if (to_other && at == changes.end)
            xa_distance_find_changes(job, bundle, at, share->end, at == share->begin, &changes);
        for (int32_t v = 0; to_other && v < rows; v++) {
            const uint32_t* nearest = changes.nearest[at + v - changes.begin];
            if (with_sites)
                try_changes(job, o, weights, at + v, nearest, positions[v], costs[v], sites[v]);
            else
                try_changes(job, o, weights, at + v, nearest, NULL, costs[v], NULL);
        }
        const xa_block block = {
            bundle->starts, bundle->span_count, bundle->across, bundle->axis, at, rows, XA_LANES};
        FOR_COST(xa_distance_store)(job, &block, (cost_t*)costs, (int32_t*)sites);
    }
}

void FOR_COST(xa_distance_envelope)(const xa_share* share)
{
    offers o;
    open_offers(share, &o);
    for (int64_t first = share->first_line; first < share->end_line; first += XA_LANES) {
        take_bundle(share, (int32_t)first, &o);
        solve_bundle(share, &o);
    }
}
