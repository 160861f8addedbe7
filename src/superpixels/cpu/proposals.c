// The CPU's splits and merges.
#include "platform/bit_rows.h"
#include "superpixels/cpu/stages.h"

enum { RECENT_PAIR_BITS = 11, MAX_FRESH = 8 * XA_WORD_BITS };

typedef struct splitting {
    const xa_sp_round* round;
    xa_sp_proposer* propose;
} splitting;

static void propose_splits(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const splitting* how = bands->detail;
    const xa_sp_span labels = xa_sp_share(bands, band, bands->state.tally->slots);
    for (int32_t label = labels.begin; label < labels.end; label++)
        bands->state.ranks[label] = how->propose(&bands->state, how->round, label);
}

XA_INLINE void leave_if_accepted(const xa_sp_state* s, xa_sp_ledger* ledger, int32_t x, int32_t y)
{
    const int32_t target = xa_sp_target_of(s, s->labels[y * s->width + x]);
    if (target != XA_SP_NONE && xa_sp_is_leaving(s, y * s->width + x))
        xa_sp_move_cell(s, ledger, x, y, target);
}

// After a round of seeds, `spare` is zero but for the few cells that were proposed.
static XA_VECTORISED(void, apply_splits, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_round* round = bands->detail;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    xa_sp_ledger ledger;
    xa_sp_open_ledger(&ledger, bands);
    for (int32_t y = rows.begin; y < rows.end; y++)
        for (int32_t left = 0; left < s.width; left += XA_WORD_BITS) {
            uint64_t cells = round->from_seeds
                                 ? xa_non_zero(&s.spare[y * s.width + left], s.width - left)
                                 : xa_low_bits(s.width - left);
            for (; cells; cells &= cells - 1)
                leave_if_accepted(&s, &ledger, left + xa_lowest_bit64(cells), y);
        }
    xa_sp_close_ledger(&ledger);
}

static xa_status split(xa_engine* engine, const xa_sp_state* s, splitting how)
{
    xa_sp_run_bands(engine, s, propose_splits, &how);
    xa_sp_reference_choose(s, how.round);
    xa_sp_run_bands(engine, s, apply_splits, how.round);
    return XA_OK;
}

xa_status xa_sp_cpu_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    return split(engine, s, (splitting){round, xa_sp_reference_propose_split});
}

xa_status xa_sp_cpu_bass_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    return split(engine, s, (splitting){round, xa_sp_reference_propose_bass_split});
}

// Pairs of labels that touch. Most are met many times along their border, so a hash table of
// `recent` pairs filters out repeats. The `fresh` ones have yet to exchange offers.
typedef struct contacts {
    uint64_t recent[1 << RECENT_PAIR_BITS];
    uint64_t fresh[MAX_FRESH];
} contacts;

// Appends (a, b) to the `count` fresh pairs unless it is recent or a == b, and returns the new
// count. It has no branch to mispredict.
XA_INLINE int32_t note_contact(contacts* c, int32_t count, uint32_t a, uint32_t b)
{
    const uint64_t pair = (uint64_t)xa_umin(a, b) << 32 | xa_umax(a, b);
    uint64_t* entry = &c->recent[pair * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_PAIR_BITS)];
    c->fresh[count] = pair;
    count += (*entry != pair) & (a != b);
    *entry = pair;
    return count;
}

// A bit for each cell from `at` on that may form a new pair with its west or north neighbour. A
// cell is skipped if it and its north-west neighbour each have the label of one of those two: any
// border there only continues one met before. In the top row, `north` is `at`.
XA_INLINE uint64_t border_starts(const int32_t* at, const int32_t* north, int32_t count)
{
    const uint64_t west_differs = xa_different(at, at - 1, count);
    if (north == at)
        return west_differs;
    return (west_differs & xa_different(at, north, count)) |
           (xa_different(north - 1, north, count) & xa_different(north - 1, at - 1, count));
}

XA_INLINE void keep_least(uint64_t* offer, uint64_t other)
{
    *offer = other < *offer ? other : *offer;
}

// Skips pairs with XA_SP_NONE. As the largest unsigned number, that is always the pair's low half.
// A lone band needs no atomics, nor their branches.
XA_INLINE void exchange_offers(const xa_sp_state* s, const uint64_t* pairs, int32_t count,
                               bool is_shared)
{
    for (int32_t i = 0; i < count; i++) {
        const int32_t a = (int32_t)(pairs[i] >> 32), b = (int32_t)pairs[i];
        if (b == XA_SP_NONE)
            continue;
        if (is_shared) {
            xa_sp_exchange_offers(s, a, b);
        } else {
            const int32_t rank = xa_sp_merge_rank(s, a, b);
            keep_least(&s->offers[a], xa_sp_offer(rank, b));
            keep_least(&s->offers[b], xa_sp_offer(rank, a));
        }
    }
}

static XA_VECTORISED(void, propose_merges, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    contacts c = {{0}, {0}};
    int32_t count = 0;
    for (int32_t y = rows.begin; y < rows.end; y++) {
        const int32_t *row = &s.labels[y * s.width], *north = y > 0 ? row - s.width : row;
        count = note_contact(&c, count, row[0], north[0]);
        // The body runs even for an image of one column, so that `fresh` is emptied and cannot
        // overflow.
        for (int32_t left = 1; left <= s.width; left += XA_WORD_BITS) {
            uint64_t cells = border_starts(row + left, north + left, s.width - left);
            for (; cells; cells &= cells - 1) {
                const int32_t x = left + xa_lowest_bit64(cells);
                count = note_contact(&c, count, row[x], row[x - 1]);
                count = note_contact(&c, count, row[x], north[x]);
            }
            if (count >= MAX_FRESH / 2) {
                exchange_offers(&s, c.fresh, count, bands->count > 1);
                count = 0;
            }
        }
    }
    exchange_offers(&s, c.fresh, count, bands->count > 1);
}

static XA_VECTORISED(void, apply_merges, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    for (int32_t cell = rows.begin * s.width; cell < rows.end * s.width; cell++) {
        const int32_t label = s.labels[cell], target = xa_sp_target_of(&s, label);
        s.labels[cell] = target == XA_SP_NONE ? label : target; // without a branch to mispredict
    }
    const xa_sp_span labels = xa_sp_share(bands, band, s.tally->slots);
    for (int32_t label = labels.begin; label < labels.end; label++)
        xa_sp_finish_merge(&s, label, 0);
}

xa_status xa_sp_cpu_merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    if (s->tally->regions <= round->target)
        return XA_OK;
    xa_sp_run_bands(engine, s, propose_merges, NULL);
    xa_sp_reference_choose(s, round);
    xa_sp_run_bands(engine, s, apply_merges, NULL);
    return XA_OK;
}
