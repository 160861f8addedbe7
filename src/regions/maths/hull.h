// A region's convex hull, as scikit-image defines it.
//
// Each pixel counts as the *diamond* of the middles of its four sides. The *convex image* is the
// pixels whose centres lie in the hull of those diamonds, or on it. `area_convex` counts them, and
// Feret's diameter is the greatest distance between two points of their own diamonds.
//
// Only the first and last pixel of each row matter. Coordinates are doubled, to make them integers.
// A hull is kept as two *chains* from top to bottom: its left side, and its right side mirrored,
// so that the same code builds both, by Andrew's monotone chain.
#ifndef XA_REGIONS_MATHS_HULL_H
#define XA_REGIONS_MATHS_HULL_H

#include "core/image.h"

#include <math.h>

typedef struct xa_point {
    int64_t x, y;
} xa_point;

typedef struct xa_chain {
    xa_point* points;
    int32_t count;
} xa_chain;

typedef struct xa_hull {
    xa_chain sides[2];
} xa_hull;

typedef struct xa_hull_measures {
    int64_t area;
    double diameter;
} xa_hull_measures;

// The points that the two chains need room for, of a hull within `width` × `height` pixels. Call
// |dx| + dy an edge's length, in doubled coordinates. A chain's edges add up to at most 4 · width +
// 2 · height, and no two have one direction. At most 2j − 1 directions have the length j, so there
// are the most edges if the shortest are used first: k² of them, with the lengths 1 … k.
// A chain also has at most one point in each doubled row, and two in each doubled column.
XA_INLINE int32_t xa_hull_room(int32_t width, int32_t height)
{
    int32_t k = 0;
    for (int64_t rest = 4 * (int64_t)width + 2 * (int64_t)height; rest > 0; k++)
        rest -= (k + 1) * (2 * k + 1);
    return 2 * xa_min(k * k + 1, 4 * xa_min(width, height) + 4);
}

XA_INLINE xa_hull xa_empty_hull(xa_point* points, int32_t room)
{
    const xa_hull hull = {{{points, 0}, {points + room / 2, 0}}};
    return hull;
}

// For a point that is not above the last.
XA_INLINE void xa_extend_chain(xa_chain* chain, int64_t x, int64_t y)
{
    xa_point* points = chain->points;
    int32_t n = chain->count;
    if (n && points[n - 1].y == y) {
        if (points[n - 1].x <= x)
            return;
        n--;
    }
    while (n >= 2 && (points[n - 1].x - points[n - 2].x) * (y - points[n - 2].y) >=
                         (x - points[n - 2].x) * (points[n - 1].y - points[n - 2].y))
        n--;
    points[n].x = x;
    points[n].y = y;
    chain->count = n + 1;
}

// Adds a row below the others.
XA_INLINE void xa_extend_hull(xa_hull* hull, int64_t y, int64_t first, int64_t last)
{
    const int64_t ends[] = {first, -last};
    for (int side = 0; side < 2; side++)
        for (int dy = -1; dy <= 1; dy++)
            xa_extend_chain(&hull->sides[side], 2 * ends[side] - !dy, 2 * y + dy);
}

XA_INLINE int64_t xa_floor_of(int64_t numerator, int64_t denominator)
{
    return numerator / denominator - (numerator % denominator < 0);
}

XA_INLINE xa_point xa_moved(xa_point from, int64_t steps, xa_point step)
{
    const xa_point to = {from.x + steps * step.x, from.y + steps * step.y};
    return to;
}

// The lattice points origin + i · along + ⌊(a i + b) / c⌋ · outward, for i = 0 … last.
typedef struct xa_staircase {
    xa_point origin, along, outward;
    int64_t a, b, c, last;
} xa_staircase;

// Describes the same points with a and b in [0, c).
XA_INLINE void xa_shear(xa_staircase* s)
{
    const int64_t slope = xa_floor_of(s->a, s->c), offset = xa_floor_of(s->b, s->c);
    s->along = xa_moved(s->along, slope, s->outward);
    s->origin = xa_moved(s->origin, offset, s->outward);
    s->a -= slope * s->c;
    s->b -= offset * s->c;
}

// Extends a chain by the corners of a staircase, without visiting each of its rows. Between its
// ends, only the first point of each stair can be a corner. Those points are again a staircase,
// with the axes swapped as in Euclid's algorithm, and if the slope is at most ½ there are half as
// many.
XA_INLINE void xa_extend_by_staircase(xa_chain* chain, xa_staircase s)
{
    xa_point lower_ends[33];
    int depth = 0;
    while (s.last >= 0) {
        xa_shear(&s);
        if (2 * s.a > s.c) { // from the other end, the slope is 1 less that
            s.origin = xa_moved(s.origin, s.last, s.along);
            s.along = xa_moved(s.along, -2, s.along);
            s.b += s.a * s.last;
            s.a = -s.a;
            xa_shear(&s);
        }
        const int64_t stairs = (s.a * s.last + s.b) / s.c;
        const xa_point end = xa_moved(xa_moved(s.origin, s.last, s.along), stairs, s.outward);
        const xa_point upper = s.origin.y < end.y ? s.origin : end;
        xa_extend_chain(chain, upper.x, upper.y);
        lower_ends[depth++] = s.origin.y < end.y ? end : s.origin;
        const xa_staircase firsts = {xa_moved(s.origin, 1, s.outward),
                                     s.outward,
                                     xa_moved(s.along, -2, s.along),
                                     -s.c,
                                     s.b - s.c,
                                     s.a,
                                     stairs - 1};
        s = firsts;
    }
    while (depth-- > 0)
        xa_extend_chain(chain, lower_ends[depth].x, lower_ends[depth].y);
}

// Makes `centres` the chain, not doubled, of each row's first pixel that is not left of `side`.
XA_INLINE void xa_rasterise(const xa_chain* side, xa_chain* centres)
{
    for (int32_t i = 1; i < side->count; i++) {
        const xa_point from = side->points[i - 1], to = side->points[i];
        const int64_t run = to.x - from.x, rise = to.y - from.y, top = (from.y + 1) / 2;
        const xa_staircase edge = {
            {0, top}, {0, 1},        {-1, 0}, -2 * run, -from.x * rise - run * (2 * top - from.y),
            2 * rise, to.y / 2 - top};
        xa_extend_by_staircase(centres, edge);
    }
}

// The sum of those pixels' x over all the rows. Over the first h rows of an edge that moves by d in
// h, rounding up adds (h − gcd(d, h)) / 2 to the sum along the line, as in Pick's theorem.
XA_INLINE int64_t xa_sum_of_firsts(const xa_chain* centres)
{
    int64_t sum = centres->points[centres->count - 1].x;
    for (int32_t i = 1; i < centres->count; i++) {
        const xa_point from = centres->points[i - 1], to = centres->points[i];
        const int64_t d = to.x - from.x, h = to.y - from.y;
        int64_t divisor = h;
        for (int64_t rest = d < 0 ? -d : d; rest;) {
            const int64_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
        sum += from.x * h + (d * (h - 1) + h - divisor) / 2;
    }
    return sum;
}

// A diameter has an end on each side, and the two diamonds lengthen it by a pixel along x or y.
XA_INLINE double xa_diameter(const xa_hull* centres, const double spacing[2])
{
    const xa_chain *left = &centres->sides[0], *right = &centres->sides[1];
    double longest = 0;
    for (int32_t i = 0; i < left->count; i++)
        for (int32_t j = 0; j < right->count; j++)
            for (int along_x = 0; along_x < 2; along_x++) {
                const xa_point a = left->points[i], b = right->points[j];
                const double dx = (fabs((double)(a.x + b.x)) + along_x) * spacing[0];
                const double dy = (fabs((double)(a.y - b.y)) + !along_x) * spacing[1];
                longest = dx * dx + dy * dy > longest ? dx * dx + dy * dy : longest;
            }
    return sqrt(longest);
}

// For a hull that is not empty, with an empty one to work in. A row has 1 + last − first pixels.
XA_INLINE xa_hull_measures xa_measure_hull(const xa_hull* hull, xa_hull centres,
                                           const double spacing[2])
{
    const xa_chain* left = &hull->sides[0];
    xa_hull_measures measures = {(left->points[left->count - 1].y - left->points[0].y) / 2, 0};
    for (int side = 0; side < 2; side++) {
        xa_rasterise(&hull->sides[side], &centres.sides[side]);
        measures.area -= xa_sum_of_firsts(&centres.sides[side]);
    }
    measures.diameter = xa_diameter(&centres, spacing);
    return measures;
}

#endif
