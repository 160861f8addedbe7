// The CPU's fits and sweeps. A sweep finds the cells that may move, in words of 64 with a bit for
// each, and hands them to xa_sp_choose_batch. Phases (superpixels/maths/move.h) are numbered on
// through the sweeps, so the second sweep has 4 to 7.
//
// The first two phases of a sweep change only even rows, and the other two only odd rows. A row
// depends only on itself and the rows next to it, so the bands wait for each other only twice in a
// sweep. The models stay fixed, so after the first sweep a cell can choose differently only if a
// neighbour moved at its latest turn. `spare` holds a bit for each cell that did.
#include "platform/bit_rows.h"
#include "superpixels/cpu/batch.h"
#include "superpixels/cpu/stages.h"

enum { ROWS_AT_ONCE = 16 };

typedef struct sweeper {
    xa_sp_state s;
    int32_t words; // in a row of bits
    xa_sp_ledger ledger;
    xa_sp_batch listed;
} sweeper;

XA_INLINE uint64_t* moved_bits(const sweeper* w, int32_t y)
{
    return (uint64_t*)w->s.spare + y * w->words;
}

XA_INLINE void move(sweeper* w, int32_t x, int32_t y, int32_t label)
{
    xa_sp_move_cell(&w->s, &w->ledger, x, y, label);
    moved_bits(w, y)[(uint32_t)x / XA_WORD_BITS] |= UINT64_C(1) << (uint32_t)x % XA_WORD_BITS;
}

static XA_VECTORISED(void, settle_listed, (sweeper * w), (w))
{
    xa_sp_batch moves;
    xa_sp_choose_batch(&w->s, &w->listed, &moves);
    for (int32_t i = 0; i < moves.count; i++)
        move(w, xa_sp_x_of(moves.places[i]), xa_sp_y_of(moves.places[i]), moves.labels[i]);
}

// The cells of a word that are left or right of one whose bit is set.
XA_INLINE uint64_t beside(const sweeper* w, const uint64_t* row, int32_t word)
{
    const uint64_t after = word + 1 < w->words ? row[word + 1] : 0;
    return xa_from_left(row, word) | row[word] >> 1 | after << 63;
}

// The cells of a word that may move in this phase: in the first sweep those on a border, and later
// those with a neighbour that moved. Clears the phase's bits in `spare`, to record its moves.
XA_INLINE uint64_t take_candidates(const sweeper* w, int phase, int32_t word, int32_t y)
{
    const uint64_t in_phase = UINT64_C(0x5555555555555555) << xa_sp_phase_x(phase);
    uint64_t *row = moved_bits(w, y), cells;
    if (phase >= XA_SP_PHASES) {
        const uint64_t* above = moved_bits(w, y > 0 ? y - 1 : y + 1);
        const uint64_t* below = moved_bits(w, y + 1 < w->s.height ? y + 1 : y - 1);
        cells = above[word] | below[word] | beside(w, above, word) | beside(w, row, word) |
                beside(w, below, word);
    } else if (phase % 2 == 0) {
        // The row's other phase has no moves to record yet, so its bits keep its border cells until
        // its turn.
        cells = row[word] = xa_sp_border_cells(&w->s, word * XA_WORD_BITS, y);
    } else {
        cells = row[word] | beside(w, row, word);
    }
    row[word] &= ~in_phase;
    return cells & in_phase & xa_inside_word(w->s.width, word);
}

// Appends the set bits of `cells` to a batch. It writes whole groups of XA_SP_LANES, the excess to
// be overwritten, since a loop that ends at the last cell is mispredicted for every word.
XA_INLINE void list_cells(xa_sp_batch* batch, uint32_t first_place, uint64_t cells)
{
    uint32_t* places = &batch->places[batch->count];
    batch->count += (int32_t)xa_count_bits64(cells);
    do {
        for (int i = 0; i < XA_SP_LANES; i++, cells &= cells - 1)
            *places++ = first_place + (uint32_t)xa_lowest_bit64(cells | UINT64_C(1) << 63);
    } while (cells);
}

// Gives a turn to a cell that is too near the level's edge for a batch, or has a spectrum.
XA_INLINE void update_one(sweeper* w, int32_t x, int32_t y)
{
    const int32_t label = xa_sp_move_of(&w->s, x, y);
    if (label != w->s.labels[y * w->s.width + x])
        move(w, x, y, label);
}

static XA_VECTORISED(void, update_row, (sweeper * w, int phase, int32_t y), (w, phase, y))
{
    const bool has_inner = y > 0 && y + 1 < w->s.height && !w->s.quads;
    const int32_t inner_end = has_inner ? w->s.width - (XA_SP_READ - 2) : 0;
    for (int32_t word = 0; word < w->words; word++) {
        const int32_t left = word * XA_WORD_BITS;
        const uint64_t cells = take_candidates(w, phase, word, y);
        const uint64_t inner = xa_low_bits(inner_end - left) & UINT64_MAX << (word == 0);
        for (uint64_t outer = cells & ~inner; outer; outer &= outer - 1)
            update_one(w, left + xa_lowest_bit64(outer), y);
        if (w->listed.count > XA_SP_BATCH - XA_WORD_BITS / 2)
            settle_listed(w);
        list_cells(&w->listed, xa_sp_place(left, y), cells & inner);
    }
}

static void sweep_band(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const int phase = *(const int*)bands->detail;
    sweeper w;
    w.s = bands->state;
    w.words = xa_divide_up(w.s.width, XA_WORD_BITS);
    w.listed.count = 0;
    xa_sp_open_ledger(&w.ledger, bands);

    const xa_sp_span rows = xa_sp_share(bands, band, w.s.height);
    for (int32_t top = rows.begin + ((rows.begin ^ xa_sp_phase_y(phase)) & 1); top < rows.end;
         top += ROWS_AT_ONCE) {
        const int32_t bottom = xa_min(top + ROWS_AT_ONCE, rows.end);
        for (int next = phase; next < phase + 2; next++) {
            for (int32_t y = top; y < bottom; y += 2)
                update_row(&w, next, y);
            settle_listed(&w);
        }
    }
    xa_sp_close_ledger(&w.ledger);
}

static XA_VECTORISED(void, fit_band, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_span labels = xa_sp_share(bands, band, bands->state.tally->slots);
    for (int32_t label = labels.begin; label < labels.end; label++)
        xa_sp_fit_region(&bands->state, label);
}

xa_status xa_sp_cpu_fit(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_run_bands(engine, s, fit_band, NULL);
    return XA_OK;
}

xa_status xa_sp_cpu_sweep(xa_engine* engine, xa_sp_state* s)
{
    if (s->width == 1 || s->height == 1) // no room for a word of bits, or no second row
        return xa_sp_reference_stages.sweep(engine, s);
    enum { PHASES = XA_SP_PHASES * XA_SP_SWEEPS_PER_FIT };
    for (int phase = s->turn * PHASES; phase < (s->turn + 1) * PHASES; phase += 2)
        xa_sp_run_bands(engine, s, sweep_band, &phase);
    return XA_OK;
}
