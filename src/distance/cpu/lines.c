// Stage 3 of distance/maths/plan.h on the CPU.
#include "distance/cpu/stages.h"

// What each row offers to a line.
typedef struct offers {
    xa_measure measure;
    uint32_t x;                  // of the line
    const uint32_t* site_x;      // the row's nearest site
    const uint32_t* least_costs; // its cost at best, saturated
} offers;

// Rows stand in for the sites' indices, whose order they share.
XA_INLINE xa_match try_row(const offers* rows, xa_match best, int32_t row, uint32_t y)
{
    const uint32_t x = rows->site_x[row];
    if (x == XA_NO_SITE)
        return best;
    return xa_better_match(best, xa_cost(&rows->measure, xa_apart(x, rows->x), xa_apart(row, y)),
                           row);
}

// Tries the rows up to but not including `end`, going away from y, until they are too far.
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

// Solves pixel y, given that its answer lies between two different rows.
XA_INLINE xa_site search(const offers* rows, uint32_t y, int32_t low, int32_t high)
{
    xa_match best = try_row(rows, (xa_match){UINT64_MAX, low}, low, y);
    best = try_row(rows, best, high, y);
    const int32_t start = xa_clamp(y, low + 1, high);
    best = walk(rows, best, y, start, high, 1);
    best = walk(rows, best, y, start - 1, low, -1);
    return (xa_site){rows->site_x[best.index], best.index};
}

// The offers replace the line's carries, which nothing else reads.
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

// Each pass solves the pixels halfway between those solved so far.
XA_VECTORISED static void vectorised_solve_line(const xa_distance_work* work, uint32_t line)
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

void xa_distance_solve_line(const xa_distance_work* work, uint32_t line)
{
    vectorised_solve_line(work, line);
}
