// Stage 3 of distance/maths/plan.h on the CPU: finds the nearest site of every pixel on a line.
#include "distance/cpu/stages.h"

// The candidates for a line's pixels: from each row, the one site that is nearest to the line.
typedef struct offers {
    xa_measure measure;
    uint32_t x;                  // of the line
    const uint32_t* site_x;      // by row: that site's column, or XA_NO_SITE
    const uint32_t* least_costs; // by row: its cost at dy = 0, saturated to 32 bits
} offers;

// The better of `best` and a row's candidate, for pixel y. A match holds the row in place of the
// site's index: with one candidate to a row, both break ties alike.
XA_INLINE xa_match try_row(const offers* rows, xa_match best, int32_t row, uint32_t y)
{
    const uint32_t x = rows->site_x[row];
    if (x == XA_NO_SITE)
        return best;
    return xa_better_match(best, xa_cost(&rows->measure, xa_apart(x, rows->x), xa_apart(row, y)),
                           row);
}

// Tries the rows from `row` up to but not including `end`, going away from y, until the vertical
// distance alone costs more than the best match.
XA_INLINE xa_match walk(const offers* rows, xa_match best, uint32_t y, int32_t row, int32_t end,
                        int32_t step)
{
    for (; row != end; row += step)
        if (rows->least_costs[row] <= best.cost) {
            if (xa_cost(&rows->measure, 0, xa_apart(row, y)) > best.cost)
                break;
            best = try_row(rows, best, row, y);
        }
    return best;
}

// Solves pixel y, given that its nearest site is in a row from `low` to `high`, and low < high.
XA_INLINE xa_site search(const offers* rows, uint32_t y, int32_t low, int32_t high)
{
    xa_match best = try_row(rows, (xa_match){UINT64_MAX, low}, low, y);
    best = try_row(rows, best, high, y);
    const int32_t start = xa_clamp(y, low + 1, high);
    best = walk(rows, best, y, start, high, 1);
    best = walk(rows, best, y, start - 1, low, -1);
    return (xa_site){rows->site_x[best.index], best.index};
}

// Finds each row's candidate. To save scratch, they overwrite this line's entries of rows.before
// and rows.after, which nothing else reads.
XA_INLINE offers collect_offers(const xa_distance_work* work, uint32_t line)
{
    const xa_plan plan = work->plan;
    const size_t at = (size_t)line * plan.rows.pitch;
    const offers rows = {work->job->measure, line * XA_TILE, plan.rows.before + at,
                         plan.rows.after + at};
    for (uint32_t y = 0; y < plan.rows.pitch; y++) {
        const uint32_t x = xa_nearest_in_row(&plan, line, y);
        const uint64_t cost =
            x == XA_NO_SITE ? UINT32_MAX : xa_cost(&rows.measure, xa_apart(x, rows.x), 0);
        plan.rows.before[at + y] = x;
        plan.rows.after[at + y] = cost < UINT32_MAX ? cost : UINT32_MAX;
    }
    return rows;
}

// Solves by bisection: each pass takes the pixels halfway between those solved so far, and searches
// only the rows between their two answers.
XA_VECTORISED(void, xa_distance_solve_line, (const xa_distance_work* work, uint32_t line),
              (work, line))
{
    const offers rows = collect_offers(work, line);
    xa_site* nearest = work->plan.lines + (size_t)line * work->plan.line_pitch;
    const uint32_t length = work->plan.rows.pitch, last_row = length - 1;
    nearest[0] = search(&rows, 0, 0, last_row);
    for (uint32_t step = 1u << xa_highest_bit(length - 1); step > 0; step /= 2)
        for (uint32_t y = step; y < length; y += 2 * step) {
            const uint32_t low = nearest[y - step].y;
            const uint32_t high = y + step < length ? nearest[y + step].y : last_row;
            nearest[y] = low == high ? nearest[y - step] : search(&rows, y, low, high);
        }
}
