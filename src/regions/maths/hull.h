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

// The points that a hull's two chains need room for. A convex chain has one at most in each doubled
// row, and two in each doubled column.
XA_INLINE int32_t xa_hull_room(const xa_image* image)
{
    return 2 * (4 * xa_min(image->width, image->height) + 4);
}

XA_INLINE xa_hull xa_empty_hull(xa_point* room, const xa_image* image)
{
    const xa_hull hull = {{{room, 0}, {room + xa_hull_room(image) / 2, 0}}};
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

// The first pixel of row y that is not to the left of a chain. `edge` follows the rows down it.
XA_INLINE int64_t xa_first_inside(const xa_chain* chain, int32_t* edge, int64_t y)
{
    while (chain->points[*edge + 1].y < 2 * y)
        ++*edge;
    const xa_point from = chain->points[*edge], to = chain->points[*edge + 1];
    const int64_t rise = to.y - from.y;
    const int64_t scaled = from.x * rise + (to.x - from.x) * (2 * y - from.y); // 2x · rise
    return scaled / (2 * rise) + (scaled % (2 * rise) > 0);
}

XA_INLINE double xa_diameter(const xa_hull* hull, const double spacing[2])
{
    // The two ends of a diameter have opposite outward normals, so one is on each side.
    const xa_chain *left = &hull->sides[0], *right = &hull->sides[1];
    double longest = 0;
    for (int32_t i = 0; i < left->count; i++)
        for (int32_t j = 0; j < right->count; j++) {
            const double dx = (double)(left->points[i].x + right->points[j].x) * spacing[0];
            const double dy = (double)(left->points[i].y - right->points[j].y) * spacing[1];
            longest = dx * dx + dy * dy > longest ? dx * dx + dy * dy : longest;
        }
    return sqrt(longest) / 2;
}

// For a hull that is not empty. `of_image` is, and becomes that of the convex image.
XA_INLINE xa_hull_measures xa_measure_hull(const xa_hull* hull, xa_hull of_image,
                                           const double spacing[2])
{
    const xa_chain* left = &hull->sides[0];
    int32_t edges[] = {0, 0};
    xa_hull_measures measures = {0, 0};
    for (int64_t y = (left->points[0].y + 1) / 2; 2 * y < left->points[left->count - 1].y; y++) {
        const int64_t first = xa_first_inside(left, &edges[0], y);
        const int64_t last = -xa_first_inside(&hull->sides[1], &edges[1], y);
        measures.area += last - first + 1;
        xa_extend_hull(&of_image, y, first, last);
    }
    measures.diameter = xa_diameter(&of_image, spacing);
    return measures;
}

#endif
