// Labels the cells of a new level, and sums up its regions.
#include "cpu/superpixels_stages.h"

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

xa_status xa_sp_cpu_start(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                          const xa_image* previous)
{
    xa_sp_run_bands(engine, s, place_band, &(first_partition){grid, previous});
    return XA_OK;
}

xa_status xa_sp_cpu_inherit(xa_engine* engine, const xa_sp_state* s)
{
    memset(s->sums, 0, sizeof *s->sums * (size_t)s->tally->slots);
    xa_sp_run_bands(engine, s, place_band, NULL);
    return XA_OK;
}
