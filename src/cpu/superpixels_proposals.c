// The CPU's splits and merges.
#include "cpu/superpixels_stages.h"

enum { CHUNK = 512, RECENT_PAIR_BITS = 10 };

static void propose_splits(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_span labels = xa_sp_share(bands, band, bands->state.tally->slots);
    for (int32_t label = labels.begin; label < labels.end; label++)
        bands->state.ranks[label] = xa_sp_reference_propose_split(&bands->state, label);
}

static void apply_splits(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    xa_sp_ledger ledger;
    xa_sp_open_ledger(&ledger, bands);
    for (int32_t y = rows.begin; y < rows.end; y++)
        for (int32_t x = 0; x < s.width; x++) {
            const int32_t target = xa_sp_target_of(&s, s.labels[y * s.width + x]);
            if (target != XA_SP_NONE && s.spare[y * s.width + x])
                xa_sp_move_cell(&s, &ledger, x, y, target);
        }
    xa_sp_close_ledger(&ledger);
}

xa_status xa_sp_cpu_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    xa_sp_run_bands(engine, s, propose_splits, NULL);
    xa_sp_reference_choose(s, round);
    xa_sp_run_bands(engine, s, apply_splits, NULL);
    return XA_OK;
}

// Makes the offers between first[i] and second[i]. Pairs that are in `recent` have made theirs.
XA_INLINE void offer_pairs(const xa_sp_state* s, const int32_t* first, const int32_t* second,
                           int32_t count, uint64_t* recent)
{
    uint64_t pairs[CHUNK];
    int32_t listed = 0, fresh = 0;
    for (int32_t i = 0; i < count; i++) {
        pairs[listed] = (uint64_t)(uint32_t)first[i] << 32 | (uint32_t)second[i];
        listed += first[i] != second[i];
    }
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses count of the pairs
    for (int32_t i = 0; i < listed; i++) {
        const uint64_t turned = pairs[i] << 32 | pairs[i] >> 32;
        const uint64_t pair = pairs[fresh] = pairs[i] < turned ? pairs[i] : turned;
        uint64_t* entry = &recent[pair * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_PAIR_BITS)];
        fresh += *entry != pair;
        *entry = pair;
    }
    for (int32_t i = 0; i < fresh; i++) {
        const int32_t a = (int32_t)(pairs[i] >> 32), b = (int32_t)(uint32_t)pairs[i];
        if (b != XA_SP_NONE)
            xa_sp_exchange_offers(s, a, b);
    }
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

XA_VECTORISED static void propose_merges(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    uint64_t recent[1 << RECENT_PAIR_BITS] = {0};
    for (int32_t y = rows.begin; y < rows.end; y++)
        for (int32_t x = 0; x < s.width; x += CHUNK) {
            const int32_t* at = &s.labels[y * s.width + x];
            offer_pairs(&s, at, at + 1, xa_min(s.width - 1 - x, CHUNK), recent);
            if (y + 1 < s.height)
                offer_pairs(&s, at, at + s.width, xa_min(s.width - x, CHUNK), recent);
        }
}

XA_VECTORISED static void apply_merges(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    for (int32_t cell = rows.begin * s.width; cell < rows.end * s.width; cell++)
        s.labels[cell] = xa_sp_merged_label(&s, s.labels[cell]);
    const xa_sp_span labels = xa_sp_share(bands, band, s.tally->slots);
    for (int32_t label = labels.begin; label < labels.end; label++)
        xa_sp_finish_merge(&s, label);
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
