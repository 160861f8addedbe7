// The colours of the cells at each level.
#include "cpu/superpixels_stages.h"

XA_INLINE bool convert_row(const xa_superpixels_job* job, xa_type type, int32_t channels, int32_t y,
                           int32_t* restrict colours)
{
    const char* row = XA_ROW(const char, job->image, y);
    const int32_t width = job->image.width;
    const xa_channel_order order = job->options.order;
    bool fault = false;
    if (job->mask.data) {
        const uint8_t* mask = XA_ROW(const uint8_t, job->mask, y);
        for (int32_t x = 0; x < width; x++)
            colours[x] =
                mask[x] ? xa_sp_pixel_colour(row, type, channels, order, x, &fault) : XA_SP_MASKED;
    } else {
        for (int32_t x = 0; x < width; x++)
            colours[x] = xa_sp_pixel_colour(row, type, channels, order, x, &fault);
    }
    return fault;
}

XA_VECTORISED static void convert_band(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state* s = &bands->state;
    const xa_superpixels_job* job = bands->detail;
    const xa_type type = job->image.type;
    const int32_t channels = job->image.channels;
    const xa_sp_span rows = xa_sp_share(bands, band, s->height);
    bool fault = false;
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* colours = &s->colours[y * s->width];
        // Constants give the usual kind of image a loop of its own.
        fault |= type == XA_U8 ? convert_row(job, XA_U8, channels, y, colours)
                               : convert_row(job, type, channels, y, colours);
    }
    if (fault)
        xa_atomic_store(&s->tally->fault, 1);
}

xa_status xa_sp_cpu_convert(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                            const xa_superpixels_job* job)
{
    xa_sp_reset_tally(s, grid);
    for (int32_t label = 0; label < s->capacity; label++)
        xa_sp_reset_region(s, grid, label);
    xa_sp_run_bands(engine, s, convert_band, job);
    return XA_OK;
}

XA_VECTORISED static void halve_band(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const int32_t width = xa_divide_up(s.width, 2);
    const xa_sp_span rows = xa_sp_share(bands, band, xa_divide_up(s.height, 2));
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* restrict coarse = (int32_t*)bands->detail + y * width;
        const int32_t* top = &s.colours[2 * y * s.width];
        const int32_t* bottom = 2 * y + 1 < s.height ? top + s.width : top;
        for (ptrdiff_t x = 0; x < s.width / 2; x++)
            coarse[x] =
                xa_sp_mean_of_four(top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]);
        coarse[width - 1] = xa_sp_coarse_colour(s.colours, s.width, s.height, width - 1, y);
    }
}

xa_status xa_sp_cpu_halve(xa_engine* engine, const xa_sp_state* s, int32_t* coarse)
{
    xa_sp_run_bands(engine, s, halve_band, coarse);
    return XA_OK;
}
