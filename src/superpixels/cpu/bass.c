// BASS's sweeps on the CPU. `spare` holds a bit for each pixel that was on a boundary when the
// sweep began.
#include "superpixels/cpu/stages.h"

XA_INLINE uint64_t* marks_of(const xa_sp_state* s, int32_t y)
{
    return (uint64_t*)s->spare + (ptrdiff_t)y * xa_divide_up(s->width, XA_WORD_BITS);
}

static XA_VECTORISED(void, mark_band, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    for (int32_t y = rows.begin; y < rows.end; y++)
        for (int32_t word = 0; word * XA_WORD_BITS < s.width; word++) {
            const int32_t left = word * XA_WORD_BITS;
            uint64_t marks = xa_sp_border_cells(&s, left, y) & xa_inside_word(s.width, word);
            for (uint64_t rest = s.views.mask.data ? marks : 0; rest; rest &= rest - 1)
                if (!xa_sp_reference_is_boundary(&s, left + xa_lowest_bit64(rest), y))
                    marks &= ~(rest & -rest); // the mask's edge is none
            marks_of(&s, y)[word] = marks;
        }
}

XA_INLINE void update(const xa_sp_state* s, xa_sp_ledger* ledger, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    const bool is_inner = x > 0 && y > 0 && x + 1 < s->width && y + 1 < s->height;
    const int32_t label = is_inner ? xa_bass_choose(s, &s->labels[pixel], s->width,
                                                    (xa_sp_cell){x, y, s->colours[pixel], NULL})
                                   : xa_sp_reference_bass_move(s, x, y);
    if (label != s->labels[pixel])
        xa_sp_move_cell(s, ledger, x, y, label);
}

static XA_VECTORISED(void, update_band, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const int phase = *(const int*)bands->detail;
    const uint64_t in_phase = UINT64_C(0x5555555555555555) << xa_bass_phase_x(phase);
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    xa_sp_ledger ledger;
    xa_sp_open_ledger(&ledger, bands);
    for (int32_t y = rows.begin + ((rows.begin ^ xa_bass_phase_y(phase)) & 1); y < rows.end; y += 2)
        for (int32_t word = 0; word * XA_WORD_BITS < s.width; word++)
            for (uint64_t rest = marks_of(&s, y)[word] & in_phase; rest; rest &= rest - 1)
                update(&s, &ledger, word * XA_WORD_BITS + xa_lowest_bit64(rest), y);
    xa_sp_close_ledger(&ledger);
}

xa_status xa_sp_cpu_bass_sweep(xa_engine* engine, xa_sp_state* s)
{
    if (s->width == 1) // no room for a word of bits
        return xa_sp_reference_bass_sweep(engine, s);
    for (int i = 0; i < XA_SP_SWEEPS_PER_FIT; i++) {
        xa_sp_run_bands(engine, s, mark_band, NULL);
        for (int phase = 0; phase < XA_SP_PHASES; phase++)
            xa_sp_run_bands(engine, s, update_band, &phase);
    }
    return XA_OK;
}
