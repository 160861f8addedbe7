// Labels the cells of a new level, and sums up its regions.
#include "platform/bit_rows.h"
#include "superpixels/cpu/stages.h"

#include <string.h>

enum { CHUNK = 1024, FIELD = 21 }; // a chunk's sum of a 10-bit channel fits in FIELD bits

// Adds a run of n cells, from (x, y) rightwards. `channels` packs their three sums of colour, FIELD
// bits each. The sums of x and x^2 are in closed form.
XA_INLINE void add_run(xa_sp_sums* sums, int64_t x, int64_t y, int64_t n, int64_t channels)
{
    int64_t* of = sums->of;
    const int64_t steps = n * (n - 1) >> 1, sum_x = n * x + steps;
    of[XA_SP_N] += n;
    for (int c = 0; c < 3; c++)
        of[XA_SP_L + c] += channels >> c * FIELD & ((1 << FIELD) - 1);
    of[XA_SP_X] += sum_x;
    of[XA_SP_Y] += n * y;
    of[XA_SP_XX] += x * (sum_x + steps) + (uint32_t)(steps * (2 * n - 1)) / 3;
    of[XA_SP_XY] += sum_x * y;
    of[XA_SP_YY] += n * y * y;
}

// Adds up to CHUNK cells from (left, y) to their regions' sums, a run of one label at a time. A
// run's sums of colour are the difference of two prefix sums along the row.
XA_INLINE void add_chunk(const xa_sp_state* s, xa_sp_ledger* ledger, int32_t left, int32_t y)
{
    const int32_t first = y * s->width + left, count = xa_min(s->width - left, CHUNK);
    const int32_t *labels = &s->labels[first], *colours = &s->colours[first];
    int64_t totals[1 + CHUNK]; // totals[i] sums the colours of the first i cells
    for (int32_t i = 0; i < count; i++)
        totals[1 + i] = xa_sp_channel(colours[i], 0) |
                        (int64_t)xa_sp_channel(colours[i], 1) << FIELD |
                        (int64_t)xa_sp_channel(colours[i], 2) << 2 * FIELD;
    int64_t total = totals[0] = 0;
    XA_UNROLL
    for (int32_t i = 1; i <= count; i++)
        totals[i] = total += totals[i];

    for (int32_t at = 0, begin = 0; at < count; at += XA_WORD_BITS) {
        const int32_t rest = count - at;
        const uint64_t last = xa_low_bits(rest) ^ xa_low_bits(rest - 1);
        uint64_t ends = xa_different(&labels[at], &labels[at + 1], rest - 1) | last;
        for (; ends; ends &= ends - 1) {
            const int32_t end = at + xa_lowest_bit64(ends) + 1;
            if (labels[begin] != XA_SP_NONE)
                add_run(xa_sp_account(ledger, labels[begin]), left + begin, y, end - begin,
                        totals[end] - totals[begin]);
            begin = end;
        }
    }
}

// xa_sp_inherited_label for a row, in a form that vectorises.
XA_INLINE void inherit_row(const xa_sp_state* s, int32_t y, int32_t* restrict labels)
{
    const int32_t* parents = &s->spare[y / 2 * xa_divide_up(s->width, 2)];
    for (ptrdiff_t x = 0; x < s->width / 2; x++)
        labels[2 * x] = labels[2 * x + 1] = parents[x];
    labels[s->width - 1] = xa_sp_inherited_label(s, s->width - 1, y);
}

// xa_sp_piece_at and xa_sp_note_origin for a row of pixels, which finds the corners as vectors.
XA_INLINE void resume_row(const xa_sp_state* s, int32_t y, int32_t* restrict labels)
{
    const int32_t* pieces = XA_ROW(const int32_t, s->views.labels, y);
    const int32_t* north = XA_ROW(const int32_t, s->views.labels, y - (y > 0));
    for (int32_t x = 0; x < s->width; x++)
        labels[x] = pieces[x] - 1;
    xa_sp_note_origin(s, 0, y);
    for (int32_t left = 1; left < s->width; left += XA_WORD_BITS) {
        uint64_t corners = xa_different(pieces + left, pieces + left - 1, s->width - left);
        if (y > 0)
            corners &= xa_different(pieces + left, north + left, s->width - left);
        for (; corners; corners &= corners - 1)
            xa_sp_note_origin(s, left + xa_lowest_bit64(corners), y);
    }
}

// Labels the cells from an xa_sp_pattern or, without one, from the level above.
static XA_VECTORISED(void, place_band, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_pattern* pattern = bands->detail;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    xa_sp_ledger ledger;
    xa_sp_open_ledger(&ledger, bands);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* labels = &s.labels[y * s.width];
        const int32_t* colours = &s.colours[y * s.width];
        if (pattern && *pattern == XA_SP_PIECES && s.level == 0)
            resume_row(&s, y, labels);
        else if (pattern)
            for (int32_t x = 0; x < s.width; x++)
                labels[x] = xa_sp_first_label(&s, *pattern, x, y);
        else
            inherit_row(&s, y, labels);
        for (int32_t x = 0; x < s.width; x++)
            labels[x] = colours[x] == XA_SP_MASKED ? XA_SP_NONE : labels[x];
        for (int32_t left = 0; left < s.width; left += CHUNK)
            add_chunk(&s, &ledger, left, y);
    }
    xa_sp_close_ledger(&ledger);
}

xa_status xa_sp_cpu_start(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_run_bands(engine, s, place_band, &s->grid.pattern);
    if (s->grid.pattern == XA_SP_PIECES && s->level > 0)
        return xa_sp_cpu_stages.pass(engine, s, XA_SP_PASS(xa_sp_note_origin, s->width, s->height));
    return XA_OK;
}

xa_status xa_sp_cpu_inherit(xa_engine* engine, const xa_sp_state* s)
{
    memset(s->sums, 0, sizeof *s->sums * (size_t)s->tally->slots);
    xa_sp_run_bands(engine, s, place_band, NULL);
    return XA_OK;
}
