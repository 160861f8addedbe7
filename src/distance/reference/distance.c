// The reference distance transform, as distance/maths/cost.h defines it. Each pixel tries the
// nearest site of each column, going outwards until the columns are too far away to win or tie.
#include "distance/maths/cost.h"

// Fills in the row of the nearest site within each pixel's own column.
static void search_columns(const xa_distance_job* job, uint32_t* site_rows)
{
    const int32_t width = job->image.width, height = job->image.height;
    for (int32_t x = 0; x < width; x++) {
        uint32_t above = XA_NO_SITE, below = XA_NO_SITE;
        for (int32_t y = 0; y < height; y++) {
            above = xa_is_site(job, x, y) ? (uint32_t)y : above;
            site_rows[y * width + x] = above;
        }
        for (int32_t y = height - 1; y >= 0; y--) {
            below = xa_is_site(job, x, y) ? (uint32_t)y : below;
            site_rows[y * width + x] = xa_nearer(site_rows[y * width + x], below, y);
        }
    }
}

static xa_match search_row(const xa_distance_job* job, const uint32_t* site_rows, int32_t x,
                           int32_t y)
{
    const int32_t width = job->image.width;
    xa_match best = xa_no_match();
    for (int32_t dx = 0; dx < width && xa_cost(&job->measure, dx, 0) <= best.cost; dx++)
        for (int side = -1; side <= 1; side += 2) {
            const int32_t u = x + side * dx;
            const uint32_t v = u >= 0 && u < width ? site_rows[y * width + u] : XA_NO_SITE;
            if (v != XA_NO_SITE)
                best = xa_better_match(best, xa_cost(&job->measure, dx, xa_apart(v, y)),
                                       (int32_t)v * width + u);
        }
    return best;
}

xa_status xa_reference_distance(xa_engine* engine, const xa_distance_job* job)
{
    XA_TRY(xa_reserve(engine, &engine->scratch, sizeof(uint32_t) * xa_pixel_count(&job->image)));
    uint32_t* site_rows = engine->scratch.data;
    search_columns(job, site_rows);
    for (int32_t y = 0; y < job->image.height; y++)
        for (int32_t x = 0; x < job->image.width; x++) {
            if (xa_is_pixelwise(job))
                xa_do_pixel(job, x, y);
            else
                xa_store_match(job, x, y, search_row(job, site_rows, x, y));
        }
    return XA_OK;
}
