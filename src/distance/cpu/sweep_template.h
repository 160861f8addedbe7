// The first pass on the CPU: finds each pixel's nearest site on its own line. The line falls into
// *runs* of one key (see xa_load_keys), and a run's nearest sites are the two pixels beside it.
#include "distance/cpu/costs_template.h"
#include "platform/bit_rows.h"

typedef struct line {
    const char* pixels;
    ptrdiff_t step;
    int32_t length;
    xa_axis_weights weights;
    uint32_t before, after; // the pixels beside the latest run, or XA_NO_SITE
} line;

// The nearest pixel to `from`, in the direction 1 or -1, that has another key; or XA_NO_SITE.
static XA_VECTORISED(uint32_t, find_other_key,
                     (const xa_distance_job* job, const line* l, int32_t from, int32_t direction),
                     (job, l, from, direction))
{
    int32_t keys[XA_WORD_BITS + 1];
    for (int32_t left = direction > 0 ? l->length - 1 - from : from; left > 0;) {
        const int32_t count = xa_min(left, XA_WORD_BITS);
        const int32_t first = direction > 0 ? from : from - count;
        xa_load_keys(job, l->pixels + first * l->step, l->step, count + 1, (uint32_t*)keys);
        const uint64_t ends = xa_different(keys, keys + 1, count);
        if (ends)
            return first + (direction > 0 ? xa_lowest_bit64(ends) + 1 : xa_highest_bit64(ends));
        from += direction * count;
        left -= count;
    }
    return XA_NO_SITE;
}

// Clang would compute these in 64 bits, and then pack them.
static const uint32_t lane_numbers[XA_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};

// Solves `count` pixels of the latest run from position `first`, and spoils up to XA_LANES more.
XA_INLINE void solve_run(const line* l, bool of_sites, uint32_t first, int32_t count,
                         cost_t* restrict costs, int32_t* restrict sites)
{
    const uint32_t before = l->before, after = l->after, own = -(uint32_t)of_sites;
    const cost_t none = -(cost_t)(!of_sites & ((before & after) == XA_NO_SITE));
    for (int32_t done = 0; done < count; done += XA_LANES, costs += XA_LANES, sites += XA_LANES) {
        XA_VECTOR_LOOP(simdlen(XA_LANES))
        for (int i = 0; i < XA_LANES; i++) {
            const uint32_t at = first + done + lane_numbers[i];
            costs[i] = cost_along(l->weights, xa_umin(at - before, after - at) & ~own) | none;
            sites[i] = (at & own) | (xa_nearer(before, after, at) & ~own);
        }
    }
}

// Solves `count` pixels from position `first`. Calls for one line must follow on from each other.
XA_INLINE void solve_stretch(const xa_distance_job* job, line* l, int32_t first, int32_t count,
                             cost_t* costs, int32_t* sites)
{
    int32_t keys[XA_BLOCK_PIXELS], start = 0;
    xa_load_keys(job, l->pixels + first * l->step, l->step, count, (uint32_t*)keys);
    for (int32_t i = 1; i < count; i += XA_WORD_BITS)
        for (uint64_t ends = xa_different(keys + i - 1, keys + i, count - i); ends;
             ends &= ends - 1) {
            const int32_t end = i + xa_lowest_bit64(ends);
            l->after = first + end;
            solve_run(l, !keys[start], first + start, end - start, costs + start, sites + start);
            l->before = l->after - 1;
            start = end;
        }
    const int32_t end = first + count;
    if (l->after < (uint32_t)end)
        l->after = end < l->length ? find_other_key(job, l, end - 1, 1) : XA_NO_SITE;
    solve_run(l, !keys[start], first + start, count - start, costs + start, sites + start);
    if (l->after == (uint32_t)end)
        l->before = end - 1;
}

// A block holds several short lines, or one stretch of a long one.
static XA_VECTORISED_TO_512(void, sweep, (const xa_share* share), (share))
{
    const xa_distance_job* job = share->job;
    const xa_image* image = &job->image;
    const xa_axis axis = share->axis, beside = xa_axis_beside(image, axis);
    const ptrdiff_t to_next_line = xa_stride_along(image, job->pixel_bytes, beside);
    const int32_t most_rows = xa_max(XA_BLOCK_PIXELS / (share->end - share->begin), 1);
    _Alignas(64) cost_t costs[XA_BLOCK_PIXELS + XA_LANES];
    _Alignas(64) int32_t sites[XA_BLOCK_PIXELS + XA_LANES];
    line l = {.step = xa_stride_along(image, job->pixel_bytes, axis),
              .length = xa_length_along(image, axis),
              .weights = xa_weights_along(&job->measure, axis)};
    for (int32_t next = share->first_line; next < share->end_line;) {
        const xa_span starts =
            xa_line_starts(image, axis, next, xa_min(most_rows, share->end_line - next));
        const char* pixels = xa_address_of(image, job->pixel_bytes, starts.first);
        for (int32_t at = share->begin; at < share->end; at += XA_BLOCK_PIXELS) {
            const int32_t count = xa_min(share->end - at, XA_BLOCK_PIXELS);
            for (int32_t row = 0; row < starts.count; row++) {
                if (at == share->begin) {
                    l.pixels = pixels + row * to_next_line;
                    l.before = at > 0 ? find_other_key(job, &l, at, -1) : XA_NO_SITE;
                    l.after = 0;
                }
                solve_stretch(job, &l, at, count, costs + row * count, sites + row * count);
            }
            const xa_span span = {xa_moved_along(starts.first, axis, at), count};
            const xa_block block = {&span, 1, axis, beside, 0, starts.count, count};
            FOR_COST(xa_distance_store)(job, &block, costs, sites);
        }
        next += starts.count;
    }
}

void FOR_COST(xa_distance_sweep)(const xa_share* share)
{
    sweep(share);
}
