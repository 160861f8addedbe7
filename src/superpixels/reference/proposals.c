// The reference for splits and merges. superpixels/maths/proposals.h has the definition.
#include "superpixels/reference/stages.h"

void xa_sp_reference_choose(const xa_sp_state* s, const xa_sp_round* round)
{
    const int32_t slots = s->tally->slots;
    int32_t histogram[XA_SP_RANKS + 1] = {0}, regions = 0;
    for (int32_t label = 0; label < slots; label++) {
        if (!round->splits)
            s->ranks[label] = xa_sp_merge_proposal(s, label);
        histogram[s->ranks[label]]++;
        regions += s->models[label].area > 0;
    }
    // All proposals of a rank below `cutoff` are accepted, and the first `ties` of that rank.
    int32_t cutoff = 0, ties = xa_sp_quota(s, round, regions, slots), accepted = 0;
    while (cutoff < round->rank_limit && histogram[cutoff] <= ties)
        ties -= histogram[cutoff++];
    for (int32_t label = 0; label < slots; label++) {
        const int32_t rank = s->ranks[label];
        s->targets[label] = XA_SP_NONE;
        if (rank < cutoff || (rank == cutoff && rank < round->rank_limit && ties-- > 0))
            xa_sp_accept(s, round, label, slots + accepted++);
    }
    xa_sp_close_round(s, round, regions, accepted);
}

static xa_status split(const xa_sp_state* s, const xa_sp_round* round, xa_sp_proposer* propose)
{
    for (int32_t label = 0; label < s->tally->slots; label++)
        s->ranks[label] = propose(s, round, label);
    xa_sp_reference_choose(s, round);
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++) {
            const int32_t target = xa_sp_target_of(s, xa_sp_label_at(s, x, y));
            if (target != XA_SP_NONE && xa_sp_is_leaving(s, y * s->width + x))
                xa_sp_reference_relabel(s, x, y, target);
        }
    return XA_OK;
}

xa_status xa_sp_reference_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    (void)engine;
    return split(s, round, xa_sp_reference_propose_split);
}

xa_status xa_sp_reference_bass_split(xa_engine* engine, const xa_sp_state* s,
                                     const xa_sp_round* round)
{
    (void)engine;
    return split(s, round, xa_sp_reference_propose_bass_split);
}

static void offer(const xa_sp_state* s, int32_t a, int32_t b)
{
    if (a != b && a != XA_SP_NONE && b != XA_SP_NONE)
        xa_sp_exchange_offers(s, a, b);
}

xa_status xa_sp_reference_merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    (void)engine;
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++) {
            offer(s, xa_sp_label_at(s, x, y), xa_sp_label_at(s, x + 1, y));
            offer(s, xa_sp_label_at(s, x, y), xa_sp_label_at(s, x, y + 1));
        }
    xa_sp_reference_choose(s, round);
    xa_sp_run_pass(s, XA_SP_PASS(xa_sp_relabel_merged, s->width, s->height));
    xa_sp_run_pass(s, XA_SP_PASS(xa_sp_finish_merge, s->tally->slots, 1));
    return XA_OK;
}
