// The first three stages of maths/distance_plan.h on the CPU, and the order of all four.
#include "cpu/distance_work.h"
#include "cpu/parallel.h"

#include <string.h>

enum {
    PACKED_TOGETHER = 2048, // columns whose bits are gathered in the L1 cache
    CARRIED_TOGETHER = 256  // columns in a task
};

// Swaps the two off-diagonal blocks within every square of twice `size`.
XA_INLINE void swap_blocks(uint32_t words[XA_TILE], int size, uint32_t low_halves)
{
    for (int square = 0; square < XA_TILE; square += 2 * size)
        for (int i = square; i < square + size; i++) {
            const uint32_t change = (words[i] >> size ^ words[i + size]) & low_halves;
            words[i] ^= change << size;
            words[i + size] ^= change;
        }
}

XA_INLINE void transpose_bits(const uint32_t* from, uint32_t* to)
{
    memcpy(to, from, XA_TILE * sizeof *to);
    swap_blocks(to, 16, 0x0000ffff);
    swap_blocks(to, 8, 0x00ff00ff);
    swap_blocks(to, 4, 0x0f0f0f0f);
    swap_blocks(to, 2, 0x33333333);
    swap_blocks(to, 1, 0x55555555);
}

// Callers pass a constant `pixel_bytes`, so that each size gets its own vector loop.
XA_INLINE void gather_nonzero(const xa_image* image, uint32_t pixel_bytes, int32_t x0, int32_t y,
                              int32_t count, uint8_t* restrict bytes)
{
    const char* row = XA_ROW(char, *image, y) + (size_t)x0 * pixel_bytes;
    const uint8_t bit = 1 << y % 8;
    for (int32_t i = 0; i < count; i++)
        bytes[i] |= bit & -xa_is_nonzero(row, pixel_bytes, i);
}

// Bits are gathered in bytes first, eight rows to each, which fills the vectors.
XA_INLINE void pack_columns(const xa_distance_job* job, int32_t x0, int32_t y0, int32_t count,
                            uint32_t* words)
{
    const int32_t rows = xa_min(job->image.height - y0, XA_TILE);
    uint8_t bytes[4][PACKED_TOGETHER] = {{0}};
    for (int32_t row = 0; row < rows; row++) {
        if (job->pixel_bytes == 1)
            gather_nonzero(&job->image, 1, x0, y0 + row, count, bytes[row / 8]);
        else if (job->pixel_bytes == 2)
            gather_nonzero(&job->image, 2, x0, y0 + row, count, bytes[row / 8]);
        else
            gather_nonzero(&job->image, 4, x0, y0 + row, count, bytes[row / 8]);
    }
    const uint32_t flip = job->sites_are_zero ? ~0u >> (XA_TILE - rows) : 0;
    for (int32_t i = 0; i < count; i++)
        words[i] = flip ^ (bytes[0][i] | bytes[1][i] << 8 | bytes[2][i] << 16 |
                           (uint32_t)bytes[3][i] << 24);
}

XA_INLINE void carry(const xa_packing* packing, uint32_t first_line, uint32_t lines)
{
    const size_t count = packing->count, pitch = packing->pitch;
    const uint32_t* words = packing->words + first_line;
    uint32_t *before = packing->before + first_line, *after = packing->after + first_line;
    for (uint32_t i = 0; i < lines; i++)
        before[i] = after[count * pitch + i] = XA_NOWHERE;
    for (size_t k = 0; k < count; k++)
        for (size_t at = k * pitch; at < k * pitch + lines; at++)
            before[at + pitch] = xa_last_site(words[at], k, before[at]);
    for (size_t k = count; k-- > 0;)
        for (size_t at = k * pitch; at < k * pitch + lines; at++)
            after[at] = xa_first_site(words[at], k, after[at + pitch]);
}

XA_VECTORISED static void pack_band_and_carry_rows(void* argument, int band)
{
    const xa_distance_work* work = argument;
    const xa_plan* plan = &work->plan;
    const int32_t width = work->job->image.width, y0 = band * XA_TILE;
    uint32_t* words = plan->columns.words + (size_t)band * plan->columns.pitch;
    for (int32_t x = 0; x < width; x += PACKED_TOGETHER)
        pack_columns(work->job, x, y0, xa_min(width - x, PACKED_TOGETHER), words + x);
    memset(words + width, 0, (plan->columns.pitch - width) * sizeof *words);
    for (size_t k = 0; k < plan->tiles_x; k++)
        transpose_bits(words + k * XA_TILE, plan->rows.words + k * plan->rows.pitch + y0);
    carry(&plan->rows, y0, XA_TILE);
}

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
    if (x == XA_NOWHERE)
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
            x == XA_NOWHERE ? UINT32_MAX : xa_cost(&rows.measure, xa_apart(x, rows.x), 0);
        plan.rows.before[at + y] = x;
        plan.rows.after[at + y] = cost < UINT32_MAX ? cost : UINT32_MAX;
    }
    return rows;
}

// Each pass solves the pixels halfway between those solved so far.
XA_INLINE void solve_line(const xa_distance_work* work, uint32_t line)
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

// The two do not depend on each other, so they share one round of tasks.
XA_VECTORISED static void solve_line_or_carry_columns(void* argument, int task)
{
    const xa_distance_work* work = argument;
    const xa_packing* columns = &work->plan.columns;
    const int lines = (int)work->plan.tiles_x + 1;
    if (task < lines) {
        solve_line(work, task);
    } else {
        const uint32_t first = (task - lines) * CARRIED_TOGETHER;
        carry(columns, first, xa_umin(columns->pitch - first, CARRIED_TOGETHER));
    }
}

XA_VECTORISED static void do_pixels(void* argument, int y)
{
    const xa_distance_job job = *((const xa_distance_work*)argument)->job;
    for (int32_t x = 0; x < job.image.width; x++)
        xa_do_pixel(&job, x, y);
}

xa_status xa_cpu_distance(xa_engine* engine, const xa_distance_job* job)
{
    xa_distance_work work = {.job = job};
    if (xa_is_pixelwise(job)) {
        xa_run_tasks(engine->options, job->image.height, do_pixels, &work);
        return XA_OK;
    }
    xa_arena arena = {0};
    xa_lay_out_plan(&arena, &job->image);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    work.plan = xa_lay_out_plan(&arena, &job->image);

    const int carries = xa_divide_up(job->image.width, CARRIED_TOGETHER);
    xa_run_tasks(engine->options, work.plan.tiles_y, pack_band_and_carry_rows, &work);
    xa_run_tasks(engine->options, work.plan.tiles_x + 1 + carries, solve_line_or_carry_columns,
                 &work);
    xa_run_tasks(engine->options, work.plan.tiles_y,
                 job->measure.is_wide ? xa_solve_wide_band : xa_solve_narrow_band, &work);
    return XA_OK;
}
