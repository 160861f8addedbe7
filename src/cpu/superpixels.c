// The CPU's pyramid, and its passage from level to level.
#include "cpu/superpixels_bands.h"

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
        xa_sp_store(&s->tally->fault, 1);
}

static xa_status convert(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                         const xa_superpixels_job* job)
{
    xa_sp_reset_tally(s, grid);
    for (int32_t label = 0; label < s->capacity; label++)
        xa_sp_reset_region(s, grid, label);
    xa_sp_segment_bands(engine, s, convert_band, job);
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

static xa_status halve(xa_engine* engine, const xa_sp_state* s, int32_t* coarse)
{
    xa_sp_segment_bands(engine, s, halve_band, coarse);
    return XA_OK;
}

// Adds a row to the sums a run at a time. Running sums along the row keep that free of branches.
XA_INLINE void add_row(const xa_sp_state* s, xa_sp_ledger* ledger, int32_t y)
{
    enum { CHUNK = 1024, FIELD = 21 }; // three sums of 10-bit channels fit in a word
    const int32_t *labels = &s->labels[y * s->width], *colours = &s->colours[y * s->width];
    for (int32_t left = 0; left < s->width; left += CHUNK) {
        const int32_t right = xa_min(left + CHUNK, s->width);
        int32_t ends[CHUNK], runs = 0;
        int64_t totals[CHUNK], total = 0;
        for (int32_t x = left; x < right; x++) {
            const int64_t colour = colours[x];
            total += (colour & 1023) | (colour >> 10 & 1023) << FIELD |
                     (colour >> 20 & 1023) << 2 * FIELD;
            ends[runs] = x + 1;
            totals[runs] = total;
            runs += x + 1 == right || labels[x + 1] != labels[x];
        }
        for (int32_t run = 0; run < runs; run++) {
            const int64_t begin = run ? ends[run - 1] : left, n = ends[run] - begin;
            if (labels[begin] == XA_SP_NONE)
                continue;
            int64_t* of = xa_sp_account(ledger, labels[begin])->of;
            const int64_t channels = totals[run] - (run ? totals[run - 1] : 0);
            const int64_t steps = n * (n - 1) / 2, sum_x = n * begin + steps;
            of[XA_SP_N] += n;
            for (int c = 0; c < 3; c++)
                of[XA_SP_L + c] += channels >> c * FIELD & ((1 << FIELD) - 1);
            of[XA_SP_X] += sum_x;
            of[XA_SP_Y] += n * y;
            of[XA_SP_XX] += begin * (sum_x + steps) + steps * (2 * n - 1) / 3;
            of[XA_SP_XY] += sum_x * y;
            of[XA_SP_YY] += n * y * y;
        }
    }
}

typedef struct first_partition {
    const xa_sp_grid* grid;
    const xa_image* previous;
} first_partition;

// Labels the cells from a first_partition or, without one, from the level above.
XA_VECTORISED static void place_band(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const first_partition* first = bands->detail;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    xa_sp_ledger ledger;
    xa_sp_open_ledger(&ledger, bands);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* labels = &s.labels[y * s.width];
        const int32_t* colours = &s.colours[y * s.width];
        for (int32_t x = 0; x < s.width; x++)
            labels[x] = first ? xa_sp_first_label(&s, first->grid, first->previous, x, y)
                              : xa_sp_inherited_label(&s, x, y);
        for (int32_t x = 0; x < s.width; x++)
            labels[x] = colours[x] == XA_SP_MASKED ? XA_SP_NONE : labels[x];
        add_row(&s, &ledger, y);
    }
    xa_sp_close_ledger(&ledger);
}

static xa_status start(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                       const xa_image* previous)
{
    xa_sp_segment_bands(engine, s, place_band, &(first_partition){grid, previous});
    return XA_OK;
}

static xa_status inherit(xa_engine* engine, const xa_sp_state* s)
{
    memset(s->sums, 0, sizeof *s->sums * (size_t)s->tally->slots);
    xa_sp_segment_bands(engine, s, place_band, NULL);
    return XA_OK;
}

XA_VECTORISED static void fit_band(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_span labels = xa_sp_share(bands, band, bands->state.tally->slots);
    for (int32_t label = labels.begin; label < labels.end; label++)
        xa_sp_fit_region(&bands->state, label);
}

static xa_status fit(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_segment_bands(engine, s, fit_band, NULL);
    return XA_OK;
}

const xa_sp_stages xa_sp_cpu_stages = {
    .convert = convert,
    .halve = halve,
    .start = start,
    .inherit = inherit,
    .fit = fit,
    .sweep = xa_sp_cpu_sweep,
    .split = xa_sp_cpu_split,
    .merge = xa_sp_cpu_merge,
    .number = xa_sp_cpu_number,
    .repair = xa_sp_cpu_repair,
};

xa_status xa_cpu_superpixels(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &xa_sp_cpu_stages);
}
