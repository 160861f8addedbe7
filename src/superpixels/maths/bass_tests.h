// BASS's splits and merges, and the Hastings tests that accept them. bass.h defines the symbols.
//
// Under a normal-inverse-gamma prior with a0 = 10^4 and b0 = sigma a0, the authors' code takes the
// log marginal likelihood of a region's colours as
//     M = -(a0 + n / 2) sum_j log(1 + S_j / (2 b0)) - 1.5 log n,
// where S_j sums the squared deviations in channel j. A term in proportion to n cancels from
//     G = M(P) + M(Q) - M(P + Q).
// A region splits into P and Q if G > -2, and two propose to merge if -G - log alpha > -2.
#ifndef XA_SUPERPIXELS_MATHS_BASS_TESTS_H
#define XA_SUPERPIXELS_MATHS_BASS_TESTS_H

#include "superpixels/maths/bass.h"
#include "superpixels/maths/proposals.h"

// Sums over some pixels: of 1, of the channels, and of their squares.
enum { XA_BASS_N, XA_BASS_CHANNELS, XA_BASS_SQUARES = 4, XA_BASS_SUMS = 7 };

typedef struct xa_bass_sums {
    int64_t of[XA_BASS_SUMS];
} xa_bass_sums;

XA_INLINE void xa_bass_add_colour(xa_bass_sums* sums, int32_t colour, int32_t weight)
{
    sums->of[XA_BASS_N] += weight;
    for (int c = 0; c < 3; c++) {
        const int32_t value = weight * xa_sp_channel(colour, c), square = value * value;
        sums->of[XA_BASS_CHANNELS + c] += value;
        sums->of[XA_BASS_SQUARES + c] += square;
    }
}

XA_INLINE double xa_bass_likelihood(const xa_bass_sums* sums, double sigma)
{
    const double a0 = 1e4, n = (double)sums->of[XA_BASS_N];
    const double twice_b0 = 2 * sigma * a0 * XA_BASS_COLOUR_UNIT * XA_BASS_COLOUR_UNIT;
    double product = 1;
    for (int c = 0; c < 3; c++) {
        const double sum = (double)sums->of[XA_BASS_CHANNELS + c];
        product *= 1 + ((double)sums->of[XA_BASS_SQUARES + c] - sum * sum / n) / twice_b0;
    }
    return -(a0 + n / 2) * xa_bass_log(product) - 1.5 * xa_bass_log(n);
}

// G. Neither part may be empty.
XA_INLINE double xa_bass_gain(const xa_bass_sums* p, const xa_bass_sums* q, double sigma)
{
    xa_bass_sums both;
    for (int i = 0; i < XA_BASS_SUMS; i++)
        both.of[i] = p->of[i] + q->of[i];
    return xa_bass_likelihood(p, sigma) + xa_bass_likelihood(q, sigma) -
           xa_bass_likelihood(&both, sigma);
}

// Merges, as passes. A region's *candidate* is the highest other label directly below one of its
// pixels, or in every other round directly to the left. `offers` holds its complement, so that the
// least wins. `ranks` holds minus the highest label that proposes to a region, or 1 for none.

// Over the labels.
XA_INLINE void xa_bass_begin_merges(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    s->ranks[label] = 1;
    for (int c = 0; c < 3; c++)
        s->squares[3 * (int64_t)label + c] = 0;
}

enum { XA_BASS_STRIP = 8 };

// Over the columns of XA_BASS_STRIP pixels: finds the candidates, and sums the squares.
XA_INLINE void xa_bass_survey(const xa_sp_state* s, int32_t x, int32_t strip)
{
    const int32_t top = strip * XA_BASS_STRIP, end = xa_min(top + XA_BASS_STRIP, s->height);
    xa_bass_sums run = {{0}};
    for (int32_t y = top; y < end; y++) {
        const int32_t label = xa_sp_label_at(s, x, y), below = xa_sp_label_at(s, x, y + 1);
        const int32_t other = s->turn % 2 ? xa_sp_label_at(s, x - 1, y) : below;
        if (label == XA_SP_NONE)
            continue;
        if (other != label && other != XA_SP_NONE)
            xa_atomic_lower64(&s->offers[label], xa_sp_offer(0, ~other));
        xa_bass_add_colour(&run, s->colours[y * s->width + x], 1);
        for (int c = 0; c < 3 && (below != label || y + 1 == end); c++) {
            xa_atomic_add64(&s->squares[3 * (int64_t)label + c], run.of[XA_BASS_SQUARES + c]);
            run.of[XA_BASS_SQUARES + c] = 0;
        }
    }
}

XA_INLINE xa_bass_sums xa_bass_sums_of(const xa_sp_state* s, int32_t label)
{
    xa_bass_sums sums = {{s->sums[label].of[XA_SP_N]}};
    for (int c = 0; c < 3; c++) {
        sums.of[XA_BASS_CHANNELS + c] = s->sums[label].of[XA_SP_L + c];
        sums.of[XA_BASS_SQUARES + c] = s->squares[3 * (int64_t)label + c];
    }
    return sums;
}

XA_INLINE int32_t xa_bass_candidate(const xa_sp_state* s, int32_t label)
{
    return s->offers[label] == XA_SP_NO_OFFER ? XA_SP_NONE : ~xa_sp_offered(s->offers[label]);
}

// Over the labels. A region that does not propose drops its candidate.
XA_INLINE void xa_bass_propose_merge(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    const int32_t candidate = xa_bass_candidate(s, label);
    if (candidate == XA_SP_NONE)
        return;
    const xa_bass_sums own = xa_bass_sums_of(s, label), other = xa_bass_sums_of(s, candidate);
    if (-xa_bass_gain(&own, &other, s->sigma) - s->log_alpha > -2)
        xa_atomic_lower32(&s->ranks[candidate], -label);
    else
        s->offers[label] = XA_SP_NO_OFFER;
}

// Over the labels. A region absorbs the highest of its proposers, unless it is one itself.
XA_INLINE void xa_bass_accept_merge(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    const int32_t candidate = xa_bass_candidate(s, label);
    const bool merges = candidate != XA_SP_NONE && s->ranks[candidate] == -label &&
                        xa_bass_candidate(s, candidate) == XA_SP_NONE;
    s->targets[label] = merges ? candidate : XA_SP_NONE;
}

// Splits. Two seeds lie on either side of a region's truncated centroid. Q has the pixels that are
// nearer to the second, walking within the region, and P the rest. One breadth-first search from
// both finds that: it leaves in `spare` twice a pixel's distance, plus 1 if it is of Q.

enum { XA_BASS_UNREACHED = INT32_MAX - 1 };

// A pass over the pixels.
XA_INLINE void xa_bass_begin_splits(const xa_sp_state* s, int32_t x, int32_t y)
{
    s->spare[y * s->width + x] = XA_BASS_UNREACHED;
}

// Finds a region's seeds. Returns whether it may split: both must be inside it, off its boundary
// and off the image's edge.
XA_INLINE bool xa_bass_find_seeds(const xa_sp_state* s, int32_t label, int32_t seeds[2])
{
    const int64_t* of = s->sums[label].of;
    if (of[XA_SP_N] == 0)
        return false;
    bool are_inside = true;
    for (int i = 0; i < 2; i++) {
        const int32_t sign = 1 - 2 * i, is_down = s->turn % 2;
        const int32_t x = (int32_t)(of[XA_SP_X] / of[XA_SP_N]) + (is_down ? 0 : sign);
        const int32_t y = (int32_t)(of[XA_SP_Y] / of[XA_SP_N]) + (is_down ? 2 * sign : 0);
        seeds[i] = y * s->width + x;
        for (int n = 0; n < 5; n++)
            are_inside &=
                xa_sp_label_at(s, x + (n == 1) - (n == 2), y + (n == 3) - (n == 4)) == label;
    }
    return are_inside;
}

// Starts the search, and returns its queue, which has room for the whole region.
XA_INLINE int32_t* xa_bass_plant_seeds(const xa_sp_state* s, int32_t label, const int32_t seeds[2])
{
    int32_t* queue =
        s->queue + xa_atomic_add32(&s->tally->queued, (int32_t)s->sums[label].of[XA_SP_N]);
    for (int i = 0; i < 2; i++)
        s->spare[queue[i] = seeds[i]] = i;
    return queue;
}

// The edge neighbour of a pixel on one of four sides, or XA_SP_NONE if that is not in the region.
XA_INLINE int32_t xa_bass_step(const xa_sp_state* s, int32_t label, int32_t pixel, int side)
{
    const int32_t x = pixel % s->width + (side == 0) - (side == 1),
                  y = pixel / s->width + (side == 2) - (side == 3);
    return xa_sp_label_at(s, x, y) == label ? y * s->width + x : XA_SP_NONE;
}

// The rank for xa_sp_accept: all splits that pass are as good as each other.
XA_INLINE int32_t xa_bass_split_proposal(const xa_sp_state* s, const xa_bass_sums parts[2])
{
    return xa_bass_gain(&parts[0], &parts[1], s->sigma) > -2 ? 0 : (int32_t)XA_SP_NO_PROPOSAL;
}

#endif
