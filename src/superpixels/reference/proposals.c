// The reference for splits and merges. superpixels/maths/proposals.h has the definition.
#include "platform/bits.h"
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

// A set of cells of the window, with an empty row on either side.
typedef struct cell_set {
    uint32_t rows[1 + XA_SP_WINDOW + 1];
} cell_set;

// The 4-connected piece of `within` that holds the first cell of `seeds` in raster order.
static cell_set flood(const cell_set* within, const cell_set* seeds)
{
    cell_set piece = {{0}};
    int first = 1;
    while (first < XA_SP_WINDOW && !seeds->rows[first])
        first++;
    piece.rows[first] = seeds->rows[first] & -seeds->rows[first];
    for (uint32_t growth = 1; growth;) {
        const cell_set before = piece;
        growth = 0;
        for (int row = 1; row <= XA_SP_WINDOW; row++) {
            piece.rows[row] = xa_sp_spread(before.rows[row - 1], before.rows[row],
                                           before.rows[row + 1], within->rows[row]);
            growth |= piece.rows[row] ^ before.rows[row];
        }
    }
    return piece;
}

static cell_set without(cell_set set, const cell_set* removed)
{
    for (int row = 1; row <= XA_SP_WINDOW; row++)
        set.rows[row] &= ~removed->rows[row];
    return set;
}

// Fills `members` with the cells of `label` in the window at (left, top), and returns their count.
// It goes from the middle row outwards, to stop early once it has the whole region.
static int32_t find_members(const xa_sp_state* s, int32_t label, int32_t left, int32_t top,
                            cell_set* members)
{
    const int32_t begin = xa_max(-left, 0), end = xa_min(s->width - left, XA_SP_WINDOW);
    int32_t found = 0;
    for (int i = 0; i < XA_SP_WINDOW && found < s->models[label].area; i++) {
        const int32_t row = XA_SP_WINDOW / 2 + (i % 2 ? i / 2 : -1 - i / 2), y = top + row;
        if (y < 0 || y >= s->height)
            continue;
        uint32_t bits = 0;
        for (int32_t column = begin; column < end; column++)
            bits |= (uint32_t)(s->labels[y * s->width + left + column] == label) << column;
        members->rows[1 + row] = bits;
        found += (int32_t)xa_count_bits(bits);
    }
    return found;
}

int32_t xa_sp_reference_propose_split(const xa_sp_state* s, int32_t label)
{
    const xa_sp_model* model = &s->models[label];
    const int32_t left = xa_sp_window_start(model->x), top = xa_sp_window_start(model->y);
    cell_set members = {{0}}, far = {{0}};
    if (model->area < 2 || find_members(s, label, left, top, &members) < model->area)
        return XA_SP_NO_PROPOSAL;
    for (int row = 0; row < XA_SP_WINDOW; row++)
        far.rows[1 + row] = members.rows[1 + row] & xa_sp_far_side(model, row);
    const cell_set near = without(members, &far), far_piece = flood(&far, &far);
    const cell_set rest = without(members, &far_piece), staying = flood(&rest, &near);

    xa_sp_sums leaving = {{0}};
    for (int row = 0; row < XA_SP_WINDOW; row++)
        for (uint32_t bits = members.rows[1 + row]; bits; bits &= bits - 1) {
            const int32_t column = (int32_t)xa_lowest_bit(bits),
                          cell = (top + row) * s->width + left + column;
            s->spare[cell] = !(staying.rows[1 + row] >> column & 1);
            xa_sp_add_cell(&leaving, s->colours[cell], left + column, top + row, s->spare[cell]);
        }
    return xa_sp_split_proposal(s, label, &leaving);
}

xa_status xa_sp_reference_split(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    (void)engine;
    for (int32_t label = 0; label < s->tally->slots; label++)
        s->ranks[label] = xa_sp_reference_propose_split(s, label);
    xa_sp_reference_choose(s, round);
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++) {
            const int32_t target = xa_sp_target_of(s, xa_sp_label_at(s, x, y));
            if (target != XA_SP_NONE && s->spare[y * s->width + x])
                xa_sp_reference_relabel(s, x, y, target);
        }
    return XA_OK;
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
    for (int32_t cell = 0; cell < s->width * s->height; cell++)
        s->labels[cell] = xa_sp_merged_label(s, s->labels[cell]);
    for (int32_t label = 0; label < s->tally->slots; label++)
        xa_sp_finish_merge(s, label);
    return XA_OK;
}
