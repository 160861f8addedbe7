// The fast distance transform, which the CPU and CUDA back ends share.
//
// Walking right along a row, the column of the nearest site never goes back; walking down a column,
// neither does its row. This is what makes the lower envelopes of Meijster, Roerdink and Hesselink
// (2000) linear. Here it bounds searches instead, which, unlike their stack, can run in parallel:
//
// 1. Pack. Sites become bits, in 32-bit words down the columns, and again along the rows.
// 2. Carry. For each boundary between two words, find the nearest site on either side of it, in
//    that column or row.
// 3. Lines. A *line* is every 32nd column. Find the nearest site of each of its pixels, with one
//    candidate from each row: the site nearest to the line. A pixel between two solved ones need
//    try only the rows between their answers.
// 4. Tiles. The lines on both sides of a 32×32 tile bound the columns that can hold its nearest
//    sites, and bound their cost. Each column within both bounds is tried on the whole tile at
//    once.
//
// Along a row of pixels, the tiles' ranges of columns follow one another. So a tile tries about 32
// on average whatever the sites' shape, and far fewer where they are sparse. Scratch is one byte a
// pixel.
#ifndef XA_DISTANCE_MATHS_PLAN_H
#define XA_DISTANCE_MATHS_PLAN_H

#include "distance/maths/offers.h"

enum {
    XA_TILE = 32,
    XA_OVERHANG = XA_TILE // tiles and lines are solved up to this far past the image
};

// The packed sites of all columns, or of all rows, and their carries. In each array, the entry for
// word k of column (or row) i is at [k * pitch + i]. Sites are given by their coordinate along it.
typedef struct xa_packing {
    uint32_t* words;
    uint32_t* before; // the last site before word k, for k up to `count`; or XA_NO_SITE
    uint32_t* after;  // the first site in or after word k, likewise
    uint32_t count;   // words in one column or row
    uint32_t pitch;   // the number of columns or rows, rounded up to whole tiles
} xa_packing;

typedef struct XA_ALIGNED(8) xa_site {
    uint32_t x, y; // x is XA_NO_SITE if the image has no site
} xa_site;

typedef struct xa_plan {
    xa_packing columns, rows;
    xa_site* lines; // the nearest site of (32 k, y) is at [k * line_pitch + y]
    uint32_t line_pitch;
    uint32_t tiles_x, tiles_y; // in one plane
    uint32_t planes;
} xa_plan;

static inline xa_packing xa_take_packing(xa_arena* arena, uint32_t count, uint32_t pitch)
{
    xa_packing packing = {NULL, NULL, NULL, count, pitch};
    packing.words = XA_TAKE(arena, uint32_t, (size_t)count * pitch);
    packing.before = XA_TAKE(arena, uint32_t, (size_t)(count + 1) * pitch);
    packing.after = XA_TAKE(arena, uint32_t, (size_t)(count + 1) * pitch);
    return packing;
}

// For several planes at once. Their columns stand side by side, as do their rows and their lines.
static inline xa_plan xa_lay_out_planes(xa_arena* arena, const xa_image* image, uint32_t planes)
{
    xa_plan plan;
    plan.planes = planes;
    plan.tiles_x = xa_divide_up(image->width, XA_TILE);
    plan.tiles_y = xa_divide_up(image->height, XA_TILE);
    plan.columns = xa_take_packing(arena, plan.tiles_y, planes * plan.tiles_x * XA_TILE);
    plan.rows = xa_take_packing(arena, plan.tiles_x, planes * plan.tiles_y * XA_TILE);
    plan.line_pitch = (plan.tiles_y + 1) * XA_TILE;
    plan.lines = XA_TAKE(arena, xa_site, (size_t)planes * (plan.tiles_x + 1) * plan.line_pitch);
    return plan;
}

static inline xa_plan xa_lay_out_plan(xa_arena* arena, const xa_image* image)
{
    return xa_lay_out_planes(arena, image, 1);
}

// The coordinate of the first or last site in `word`, the k-th of its column or row, or `otherwise`
// if it has none.
XA_INLINE uint32_t xa_first_site(uint32_t word, uint32_t k, uint32_t otherwise)
{
    return word ? k * XA_TILE + xa_lowest_bit(word) : otherwise;
}

XA_INLINE uint32_t xa_last_site(uint32_t word, uint32_t k, uint32_t otherwise)
{
    return word ? k * XA_TILE + xa_highest_bit(word) : otherwise;
}

// How far `at` is from the range [origin, origin + 31]; 0 inside it.
XA_INLINE uint32_t xa_apart_from_tile(uint32_t at, uint32_t origin)
{
    return xa_max(xa_max((int32_t)(origin - at), (int32_t)(at - origin - (XA_TILE - 1))), 0);
}

// The column of the site in row y that is nearest to x = 32 * line, or XA_NO_SITE.
XA_INLINE uint32_t xa_nearest_in_row(const xa_plan* plan, uint32_t line, uint32_t y)
{
    const uint32_t at = line * plan->rows.pitch + y;
    return xa_nearer(plan->rows.before[at], plan->rows.after[at], line * XA_TILE);
}

// One column as a tile sees it: its sites within the tile's 32 rows, as bits, and the rows of its
// nearest sites above and below them, or XA_NO_SITE.
typedef struct xa_column {
    uint32_t word, above, below;
} xa_column;

XA_INLINE xa_column xa_load_column(const xa_plan* plan, uint32_t x, uint32_t y0)
{
    const xa_packing* columns = &plan->columns;
    const uint32_t at = y0 / XA_TILE * columns->pitch + x;
    const xa_column column = {columns->words[at], columns->before[at],
                              columns->after[at + columns->pitch]};
    return column;
}

XA_INLINE bool xa_has_site(xa_column column)
{
    return column.word || (column.above & column.below) != XA_NO_SITE;
}

// The least vertical distance from any of the 32 rows to a site of the column.
XA_INLINE uint32_t xa_column_apart(xa_column column, uint32_t y0)
{
    return column.word ? 0 : xa_umin(y0 - column.above, column.below - (y0 + XA_TILE - 1));
}

// How far row y is from the column's nearest site at or below it.
XA_INLINE uint32_t xa_fall(xa_column column, uint32_t y)
{
    const uint32_t down = column.word >> y % XA_TILE;
    return down ? xa_lowest_bit(down) : column.below - y;
}

// The row of a column's nearest site to row y. The *rise* is the distance to its nearest site at or
// above y, and the *fall* to that at or below. The upper one wins a tie, being first in raster
// order.
XA_INLINE uint32_t xa_site_row(uint32_t y, uint32_t rise, uint32_t fall)
{
    return rise <= fall ? y - rise : y + fall;
}

// An upper bound on the costs in row y of the tile at x0, capped at the measure's limit. The row's
// left half can always take `left`, the nearest site of the line on the left, and its right half
// `right`. No pixel is more than a quarter of a tile from the middle of its half.
XA_INLINE uint64_t xa_row_bound(const xa_measure* measure, xa_site left, xa_site right, uint32_t x0,
                                uint32_t y)
{
    const uint32_t quarter = XA_TILE / 4;
    const uint64_t left_half =
        xa_cost(measure, xa_apart(left.x, x0 + quarter) + quarter, xa_apart(left.y, y));
    const uint64_t right_half =
        xa_cost(measure, xa_apart(right.x, x0 + 3 * quarter) + quarter, xa_apart(right.y, y));
    const uint64_t bound = left_half > right_half ? left_half : right_half;
    return bound < measure->limit ? bound : measure->limit;
}

#endif
