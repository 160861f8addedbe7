// Stage 4 of distance/maths/plan.h on the CPU: finds the nearest site of every pixel, tile by tile.
//
// tiles_32.c and tiles_64.c each include this with their own cost_t and FOR_COST (see
// costs_template.h). The loops along a tile's row are written for the compiler to vectorise.
#include "distance/cpu/costs_template.h"
#include "distance/cpu/stages.h"

enum {
    BATCH = 64, // columns that are tried together
    GROUP = 8   // columns of a batch that are tabulated together, one to a vector lane
};

typedef struct tile {
    _Alignas(64) cost_t costs[XA_TILE][XA_TILE];
    int32_t sites[XA_TILE][XA_TILE];
    const xa_site *left, *right; // by row: the answers of the lines on either side
    uint32_t x0, y0;
    int32_t width, height; // of the part within the image
} tile;

// Image columns that may hold a nearest site of a tile. For each row of the tile, it has each
// column's nearest site, as an index, and the vertical part of its cost.
typedef struct batch {
    _Alignas(64) cost_t along_y[XA_TILE][BATCH];
    int32_t sites[XA_TILE][BATCH];
    uint32_t x[BATCH];
    int count;
} batch;

// Callers pass constants, so that each combination gets its own loops.
typedef struct variant {
    bool chessboard, with_nearest;
} variant;

// A site's cost from its horizontal and vertical parts. Unless the nearest sites are wanted, the
// chessboard's low bits are left out, since they only break ties.
XA_INLINE cost_t combine(const xa_measure* measure, variant kind, cost_t along_x, cost_t along_y)
{
    if (!kind.chessboard)
        return along_x + along_y;
    const cost_t x = along_x << measure->shift, y = along_y << measure->shift;
    return kind.with_nearest ? (x > y ? x | along_y : y | along_x) : (x > y ? x : y);
}

// Fills in the batch's tables for GROUP columns from `first` on. It counts the rises down the tile,
// and then the falls up it (see xa_site_row).
XA_INLINE void tabulate_group(const xa_distance_job* job, const xa_plan* plan, variant kind,
                              uint32_t y0, batch* b, int first)
{
    uint32_t x[GROUP], words[GROUP], rises[XA_TILE + 1][GROUP], falls[GROUP];
    for (int k = 0; k < GROUP; k++) {
        x[k] = b->x[xa_min(first + k, b->count - 1)];
        const xa_column column = xa_load_column(plan, x[k], y0);
        words[k] = column.word;
        rises[0][k] = y0 - 1 - column.above;
        falls[k] = column.below - (y0 + XA_TILE);
    }
    XA_VECTOR_LOOP()
    for (int k = 0; k < GROUP; k++) {
        XA_UNROLL
        for (int v = 0; v < XA_TILE; v++)
            rises[v + 1][k] = (rises[v][k] + 1) & ((words[k] >> v & 1) - 1);
    }
    for (int v = XA_TILE - 1; v >= 0; v--) {
        XA_VECTOR_LOOP()
        for (int k = 0; k < GROUP; k++) {
            const uint32_t rise = rises[v + 1][k];
            falls[k] = rise ? falls[k] + 1 : 0;
            b->along_y[v][first + k] = xa_cost_y(&job->measure, xa_umin(rise, falls[k]));
            if (kind.with_nearest)
                b->sites[v][first + k] = xa_site_row(y0 + v, rise, falls[k]) * job->row_span + x[k];
        }
    }
}

// Of the sites that cost the least, the lowest index wins. So any other counts as the highest.
XA_INLINE int32_t site_if(bool costs_least, int32_t site)
{
    return costs_least ? site : INT32_MAX;
}

// Tries two columns of the batch on every pixel. Taking two at once halves the loads and stores of
// the tile. `first` may equal `second`.
XA_INLINE void try_pair(const xa_measure* measure, variant kind, const batch* restrict b, int first,
                        int second, tile* restrict t)
{
    const int pair[2] = {first, second};
    cost_t along_x[2][XA_TILE];
    for (int i = 0; i < 2; i++)
        for (uint32_t u = 0; u < XA_TILE; u++)
            along_x[i][u] = xa_cost_x(measure, xa_apart(t->x0 + u, b->x[pair[i]]));
    for (int v = 0; v < XA_TILE; v++)
        for (int u = 0; u < XA_TILE; u++) {
            const cost_t before = t->costs[v][u];
            const cost_t one = combine(measure, kind, along_x[0][u], b->along_y[v][first]);
            const cost_t other = combine(measure, kind, along_x[1][u], b->along_y[v][second]);
            const cost_t best = least(before, least(one, other));
            t->costs[v][u] = best;
            if (kind.with_nearest)
                t->sites[v][u] = xa_min(site_if(before == best, t->sites[v][u]),
                                        xa_min(site_if(one == best, b->sites[v][first]),
                                               site_if(other == best, b->sites[v][second])));
        }
}

XA_INLINE void try_batch(const xa_distance_job* job, const xa_plan* plan, variant kind, batch* b,
                         tile* t)
{
    for (int first = 0; first < b->count; first += GROUP)
        tabulate_group(job, plan, kind, t->y0, b, first);
    for (int k = 0; k < b->count; k += 2)
        try_pair(&job->measure, kind, b, k, xa_min(k + 1, b->count - 1), t);
}

// Fills in the tile's costs and sites. Returns an upper bound on the costs, which is capped at the
// measure's limit if the tile has columns to try.
XA_INLINE cost_t solve_tile(const xa_distance_job* job, const xa_plan* plan, variant kind, tile* t)
{
    uint32_t in_every_column = ~0u;
    const uint32_t* words = plan->columns.words + t->y0 / XA_TILE * plan->columns.pitch + t->x0;
    for (int u = 0; u < XA_TILE; u++)
        in_every_column &= words[u];
    const cost_t start = in_every_column == ~0u ? 0 : (cost_t)-1;
    for (uint32_t v = 0; v < XA_TILE; v++) {
        const uint32_t first = (t->y0 + v) * job->row_span + t->x0;
        XA_VECTOR_LOOP()
        for (uint32_t u = 0; u < XA_TILE; u++) {
            t->costs[v][u] = start;
            if (kind.with_nearest)
                t->sites[v][u] = (int32_t)(first + u);
        }
    }
    if (start == 0 || t->left[0].x == XA_NO_SITE)
        return start;

    uint32_t x = XA_NO_SITE, last = 0;
    cost_t bound = 0;
    for (uint32_t v = 0; v < XA_TILE; v++) {
        const cost_t of_row =
            xa_row_bound(&job->measure, t->left[v], t->right[v], t->x0, t->y0 + v);
        bound = of_row > bound ? of_row : bound;
        x = xa_umin(x, t->left[v].x);
        last = xa_umax(last, t->right[v].x);
    }
    while (x <= last) {
        batch b;
        int count = 0;
        for (; x <= last && count < BATCH; x++) {
            const xa_column column = xa_load_column(plan, x, t->y0);
            b.x[count] = x;
            count += xa_has_site(column) && xa_cost(&job->measure, xa_apart_from_tile(x, t->x0),
                                                    xa_column_apart(column, t->y0)) <= bound;
        }
        b.count = count;
        try_batch(job, plan, kind, &b, t);
    }
    return bound;
}

// The usual case, plain floats and nothing else, goes straight to the output.
XA_INLINE void store_tile(const xa_distance_job* job, tile* t, cost_t bound)
{
    const int32_t x0 = (int32_t)t->x0, y0 = (int32_t)t->y0, width = t->width;
    if (job->nearest.data || !xa_is_plain(job, bound)) {
        const xa_span span = {{x0, y0, 0, 0}, t->width};
        const xa_block block = {&span, 1, XA_AXIS_X, XA_AXIS_Y, 0, t->height, XA_TILE};
        FOR_COST(xa_distance_store)(job, &block, (cost_t*)t->costs, (int32_t*)t->sites);
        return;
    }
    const uint32_t shift = job->measure.shift;
    for (int32_t v = 0; v < t->height; v++) {
        float* restrict row = XA_ROW(float, job->distance, y0 + v) + x0;
        if (job->measure.linear)
            for (int32_t u = 0; u < width; u++)
                row[u] = (int32_t)(t->costs[v][u] >> shift);
        else
            for (int32_t u = 0; u < width; u++)
                row[u] = sqrtf((int32_t)t->costs[v][u]);
    }
}

// Fetches the tile's part of an output while the tile is being solved. Its 32 rows are more streams
// than the processor's own prefetcher follows.
XA_INLINE void prefetch_output(const xa_image* image, size_t pixel_bytes, const tile* t)
{
    for (int32_t v = 0; v < t->height; v++) {
        const char* row = XA_ROW(char, *image, t->y0 + v) + t->x0 * pixel_bytes;
        XA_PREFETCH_TO_WRITE(row + (t->width - 1) / 2 * pixel_bytes);
        XA_PREFETCH_TO_WRITE(row + t->width * pixel_bytes - 1);
    }
}

XA_INLINE cost_t solve_any_tile(const xa_distance_job* job, const xa_plan* plan, tile* t)
{
    if (xa_needs_sites(job))
        return job->measure.shift ? solve_tile(job, plan, (variant){true, true}, t)
                                  : solve_tile(job, plan, (variant){false, true}, t);
    return job->measure.shift ? solve_tile(job, plan, (variant){true, false}, t)
                              : solve_tile(job, plan, (variant){false, false}, t);
}

static XA_VECTORISED_TO_512(void, solve_band, (const xa_distance_work* work, int band),
                            (work, band))
{
    const xa_distance_job job = *work->job; // copies, which stores cannot alias
    const xa_plan plan = work->plan;
    const size_t pixel_bytes = xa_type_size(job.distance.type);
    tile t;
    t.y0 = band * XA_TILE;
    t.height = xa_min(job.image.height - (int32_t)t.y0, XA_TILE);
    for (size_t k = 0; k < plan.tiles_x; k++) {
        t.x0 = k * XA_TILE;
        t.width = xa_min(job.image.width - (int32_t)t.x0, XA_TILE);
        t.left = plan.lines + k * plan.line_pitch + t.y0;
        t.right = t.left + plan.line_pitch;
        prefetch_output(&job.distance, pixel_bytes, &t);
        if (job.nearest.data)
            prefetch_output(&job.nearest, sizeof(int32_t), &t);
        const cost_t bound = solve_any_tile(&job, &plan, &t);
        store_tile(work->job, &t, bound);
    }
}

void FOR_COST(xa_distance_solve_band)(void* work, int band)
{
    solve_band(work, band);
}
