// Proposes a region's split on the host, as superpixels/maths/proposals.h defines.
#include "platform/bit_rows.h"
#include "platform/vectors.h"
#include "superpixels/reference/stages.h"

typedef struct cell_set {
    uint32_t rows[XA_SP_WINDOW];
} cell_set;

// A region in its window. Only the rows from `begin` up to `end` have members.
typedef struct region {
    int32_t label;
    xa_sp_window window;
    int begin, end;
    cell_set members;
} region;

XA_INLINE int32_t first_cell(const xa_sp_state* s, const region* r, int row)
{
    return (r->window.top + row) * s->width + r->window.left;
}

XA_INLINE uint32_t members_in_row(const xa_sp_state* s, const region* r, const int32_t* labels,
                                  int row)
{
    const int32_t y = r->window.top + row, begin = xa_max(-r->window.left, 0);
    const int32_t count = xa_min(s->width - r->window.left, XA_SP_WINDOW) - begin;
    if (y < 0 || y >= s->height)
        return 0;
    const uint64_t others = xa_different(&s->labels[first_cell(s, r, row) + begin], labels, count);
    return (uint32_t)((~others & xa_low_bits(count)) << begin);
}

// Goes from the middle row outwards, to stop early. Returns whether it found the whole region.
XA_INLINE bool find_members(const xa_sp_state* s, region* r)
{
    int32_t labels[XA_WORD_BITS], missing = s->models[r->label].area;
    for (int i = 0; i < XA_WORD_BITS; i++)
        labels[i] = r->label;
    for (r->begin = r->end = XA_SP_WINDOW / 2; missing && r->begin > 0; r->begin--, r->end++) {
        uint32_t *upper = &r->members.rows[r->begin - 1], *lower = &r->members.rows[r->end];
        *upper = members_in_row(s, r, labels, r->begin - 1);
        *lower = members_in_row(s, r, labels, r->end);
        missing -= (int32_t)(xa_count_bits(*upper) + xa_count_bits(*lower));
    }
    return missing == 0;
}

// The 4-connected piece of `within` that holds the first cell of `seeds` in raster order.
XA_INLINE cell_set flood(const region* r, const cell_set* within, const cell_set* seeds)
{
    cell_set piece = {0};
    int first = r->begin;
    while (first < r->end - 1 && !seeds->rows[first])
        first++;
    piece.rows[first] = seeds->rows[first] & -seeds->rows[first];
    for (uint32_t growth = 1; growth;) {
        uint32_t above = 0;
        growth = 0;
        for (int row = r->begin; row < r->end; row++) {
            const uint32_t own = piece.rows[row], room = within->rows[row];
            const uint32_t below = row + 1 < r->end ? piece.rows[row + 1] : 0;
            const uint32_t grown = xa_sp_spread(above, own, below, room);
            above = piece.rows[row] =
                grown | (((room + grown) ^ room) & room); // runs on, as a carry
            growth |= above ^ own;
        }
    }
    return piece;
}

XA_INLINE cell_set without(cell_set set, const cell_set* removed)
{
    for (int row = 0; row < XA_SP_WINDOW; row++)
        set.rows[row] &= ~removed->rows[row];
    return set;
}

XA_INLINE cell_set cut_through_centroid(const xa_sp_state* s, const region* r)
{
    cell_set far = {0};
    for (int row = r->begin; row < r->end; row++)
        far.rows[row] = r->members.rows[row] & xa_sp_far_side(&s->models[r->label], row);
    const cell_set near = without(r->members, &far), far_piece = flood(r, &far, &far);
    const cell_set rest = without(r->members, &far_piece), staying = flood(r, &rest, &near);
    return without(r->members, &staying);
}

// The `candidates` of a row that are like the seed. Where it can, it tests a whole row as vectors.
XA_INLINE uint32_t like_seed(const xa_sp_state* s, const region* r, int row, uint32_t candidates)
{
    const int32_t first = first_cell(s, r, row), left = r->window.left;
    if (candidates && !s->quads && left >= 0 && left + XA_SP_WINDOW <= s->width) {
        int32_t likes[XA_SP_WINDOW];
        for (int i = 0; i < XA_SP_WINDOW; i++)
            likes[i] = xa_sp_is_like_seed(s, first + i, r->window.seed, r->label);
        return candidates & (uint32_t)xa_non_zero(likes, XA_SP_WINDOW);
    }
    uint32_t found = 0;
    for (uint32_t bits = candidates; bits; bits &= bits - 1)
        if (xa_sp_is_like_seed(s, first + (int32_t)xa_lowest_bit(bits), r->window.seed, r->label))
            found |= bits & -bits;
    return found;
}

// The same as flood, from the seed. Growing all rows at once is faster for a piece that may fill
// the window.
XA_INLINE cell_set flood_from_seed(const cell_set* within)
{
    uint32_t rows[1 + XA_SP_WINDOW + 1] = {0};
    rows[1 + XA_SP_MIDDLE] = 1u << XA_SP_MIDDLE;
    cell_set piece;
    for (uint32_t growth = 1; growth; memcpy(rows + 1, &piece, sizeof piece)) {
        growth = 0;
        for (int i = 0; i < XA_SP_WINDOW; i++) {
            piece.rows[i] = xa_sp_spread(rows[i], rows[i + 1], rows[i + 2], within->rows[i]);
            growth |= piece.rows[i] ^ rows[i + 1];
        }
    }
    return piece;
}

XA_INLINE cell_set grow_from_seed(const xa_sp_state* s, const region* r)
{
    cell_set far = {0}, rim = {0};
    const cell_set piece = flood_from_seed(&r->members);
    uint32_t any_rim = 0, leaving_rim = 0;
    for (int row = r->begin; row < r->end; row++) {
        any_rim |= rim.rows[row] = piece.rows[row] & xa_sp_rim(row);
        far.rows[row] = like_seed(s, r, row, piece.rows[row] & ~rim.rows[row]);
    }
    const cell_set near = without(piece, &far), far_piece = flood_from_seed(&far);
    const cell_set rest = without(piece, &far_piece);
    const cell_set staying = flood(r, &rest, any_rim ? &rim : &near);
    for (int row = r->begin; row < r->end; row++)
        leaving_rim |= rim.rows[row] & ~staying.rows[row];
    return leaving_rim ? (cell_set){0} : without(piece, &staying);
}

XA_INLINE int32_t rank_of(const xa_sp_state* s, const region* r, const cell_set* leaving)
{
    xa_sp_sums sums = {{0}};
    for (int row = r->begin; row < r->end; row++) {
        const int32_t first = first_cell(s, r, row);
        // Before a round of seeds, `spare` is cleared.
        uint32_t bits = (r->window.seed == XA_SP_NONE ? &r->members : leaving)->rows[row];
        for (; bits; bits &= bits - 1) {
            const int32_t column = (int32_t)xa_lowest_bit(bits);
            const int32_t leaves = s->spare[first + column] =
                (int32_t)(leaving->rows[row] >> column & 1);
            for (int c = 0; c < 3; c++)
                sums.of[XA_SP_L + c] += xa_sp_channel(s->colours[first + column] & -leaves, c);
            sums.of[XA_SP_X] += (r->window.left + column) & -leaves;
        }
        const int64_t n = xa_count_bits(leaving->rows[row]);
        sums.of[XA_SP_N] += n;
        sums.of[XA_SP_Y] += n * (r->window.top + row);
    }
    if (!xa_sp_leaves_two_parts(s, r->label, sums.of[XA_SP_N]))
        return XA_SP_NO_PROPOSAL;
    uint64_t squares = 0;
    for (int32_t quad = 0; quad < s->quads; quad++) {
        int32_t channels[4] = {0};
        for (int row = r->begin; row < r->end; row++)
            xa_sp_add_quads(s, first_cell(s, r, row), leaving->rows[row], quad, channels);
        squares += xa_sp_squares_between_parts(s, r->label, quad, sums.of[XA_SP_N], channels);
    }
    return xa_sp_split_proposal(s, r->label, &sums, squares);
}

static XA_VECTORISED(int32_t, propose,
                     (const xa_sp_state* s, const xa_sp_round* round, int32_t label),
                     (s, round, label))
{
    region r = {.label = label};
    const bool can_split = xa_sp_find_window(s, round, label, &r.window);
    s->offers[label] = XA_SP_NO_OFFER;
    if (!can_split || !(find_members(s, &r) || round->from_seeds))
        return XA_SP_NO_PROPOSAL;
    const cell_set leaving =
        round->from_seeds ? grow_from_seed(s, &r) : cut_through_centroid(s, &r);
    return rank_of(s, &r, &leaving);
}

int32_t xa_sp_reference_propose_split(const xa_sp_state* s, const xa_sp_round* round, int32_t label)
{
    return propose(s, round, label);
}
