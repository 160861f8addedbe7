// xa_sp_choose for many cells at once. Each round finds the cost of one more neighbouring region
// for every cell that has one left to try. What the costs depend on is first copied into a column,
// an array by cell, for each field, so that plain loops vectorise.
#include "superpixels/cpu/batch.h"

#include "platform/bit_rows.h"
#include "platform/vectors.h"

typedef int32_t column[XA_SP_BATCH];

typedef struct pricing {
    // Kept from round to round: the ring (superpixels/maths/move.h) of edge neighbours yet to try,
    // the cell's own label, and the best label so far with its cost.
    column untried, own, best, lowest;
    // Gathered anew in each round: the cell's colour, its 3 × 3 labels, and the four words of the
    // xa_sp_gaussians being tried.
    column colours, around[3][3], gaussians[4];
    uint32_t* places;
    int32_t count;
} pricing;

// Copies word f of records[n] to columns[f][i + n], for each f below `fields`.
XA_INLINE void transpose(const void* const records[4], int fields, column* columns, int32_t i)
{
    xa_transpose_four(records, fields, (int32_t*)columns + i, sizeof(column) / sizeof(int32_t));
}

XA_INLINE int32_t padded_count(const pricing* p)
{
    return (p->count + XA_SP_LANES - 1) & -XA_SP_LANES;
}

// NOLINTBEGIN(clang-analyzer-core.*): it cannot tell that padded counts are multiples of four
XA_INLINE void gather_cells(const xa_sp_state* s, pricing* restrict p)
{
    const int32_t count = padded_count(p), width = s->width;
    const int32_t *labels = s->labels, *colours = s->colours;
    column cells;
    for (int32_t i = p->count; i < count; i++)
        p->places[i] = p->places[0]; // pads with a valid cell, whose result is ignored
    for (int32_t i = 0; i < count; i++)
        cells[i] = xa_sp_y_of(p->places[i]) * width + xa_sp_x_of(p->places[i]);
    for (int32_t i = 0; i < count; i += 4) {
        const int32_t at[4] = {cells[i], cells[i + 1], cells[i + 2], cells[i + 3]};
        XA_UNROLL
        for (int row = 0; row < 3; row++) {
            const int32_t* left = labels + (row - 1) * width - 1;
            transpose((const void*[]){left + at[0], left + at[1], left + at[2], left + at[3]}, 3,
                      p->around[row], i);
        }
        for (int n = 0; n < 4; n++)
            p->colours[i + n] = colours[at[n]];
    }
}

XA_INLINE void gather_gaussians(const xa_sp_state* s, pricing* restrict p, const int32_t* labels)
{
    const xa_sp_model* models = s->models;
    const int32_t count = padded_count(p);
    column regions;
    for (int32_t i = 0; i < count; i++)
        regions[i] = xa_max(labels[i], 0);
    for (int32_t i = 0; i < count; i += 4) {
        const int32_t* at = &regions[i];
        transpose((const void*[]){&models[at[0]], &models[at[1]], &models[at[2]], &models[at[3]]},
                  4, p->gaussians, i);
    }
}
// NOLINTEND(clang-analyzer-core.*)

XA_INLINE int32_t ring_of(const pricing* p, int32_t i, int32_t label)
{
    int32_t around[3][3];
    XA_UNROLL
    for (int n = 0; n < 9; n++)
        around[n / 3][n % 3] = p->around[n / 3][n % 3][i];
    return xa_sp_ring(&around[0][1], &around[1][1], &around[2][1], label);
}

// The number of bits set in a ring, by shifts and adds, which vectorise where a popcount does not.
XA_INLINE int32_t count_ring(int32_t ring)
{
    const int32_t pairs = ring - (ring >> 1 & 0x55), fours = (pairs & 0x33) + (pairs >> 2 & 0x33);
    return (fours + (fours >> 4)) & 15;
}

XA_INLINE int32_t price(const pricing* p, int32_t i, int32_t ring, int32_t potts)
{
    const xa_sp_gaussians g = {p->gaussians[0][i], (uint32_t)p->gaussians[1][i],
                               (uint32_t)p->gaussians[2][i], p->gaussians[3][i]};
    return xa_sp_cost(g, p->colours[i], xa_sp_x_of(p->places[i]), xa_sp_y_of(p->places[i])) -
           potts * count_ring(ring);
}

XA_INLINE void price_own(const xa_sp_state* s, pricing* restrict p)
{
    const int32_t count = padded_count(p), potts = s->potts, inertia = xa_sp_inertia(s);
    gather_gaussians(s, p, p->around[1][1]);
    XA_VECTOR_LOOP()
    for (int32_t i = 0; i < count; i++) {
        const int32_t own = p->around[1][1][i], ring = ring_of(p, i, own);
        const bool may_leave = xa_sp_may_leave(ring) & (own != XA_SP_NONE);
        p->own[i] = p->best[i] = own;
        p->lowest[i] = price(p, i, ring, potts) - inertia;
        p->untried[i] = may_leave ? XA_SP_EDGE_NEIGHBOURS & ~ring : 0;
    }
}

XA_INLINE int32_t first_untried(const pricing* p, int32_t i)
{
    const int32_t north = p->around[0][1][i], east = p->around[1][2][i];
    const int32_t south = p->around[2][1][i], west = p->around[1][0][i], untried = p->untried[i];
    return untried & 1 ? north : untried & 4 ? east : untried & 16 ? south : west;
}

XA_INLINE void price_next_neighbour(const xa_sp_state* s, pricing* restrict p)
{
    const int32_t count = padded_count(p), potts = s->potts;
    column labels;
    for (int32_t i = 0; i < count; i++)
        labels[i] = first_untried(p, i);
    gather_gaussians(s, p, labels);
    XA_VECTOR_LOOP()
    for (int32_t i = 0; i < count; i++) {
        const int32_t label = labels[i], ring = ring_of(p, i, label);
        const int32_t cost = price(p, i, ring, potts), best = p->best[i], lowest = p->lowest[i];
        const bool is_better = (cost < lowest) & (label != XA_SP_NONE) & (p->untried[i] != 0);
        p->best[i] = is_better ? label : best;
        p->lowest[i] = is_better ? cost : lowest;
        p->untried[i] &= ~ring;
    }
}

// Ends a round. Cells with no neighbour left to try drop out, into `moves` if they found a better
// label. The others are packed at the front for the next round.
XA_INLINE void retire(pricing* restrict p, xa_sp_batch* restrict moves)
{
    int32_t kept = 0, moved = moves->count;
    for (int32_t first = 0; first < p->count; first += XA_WORD_BITS) {
        const int32_t rest = p->count - first;
        const uint64_t unfinished = xa_non_zero(&p->untried[first], rest);
        const uint64_t leaving = xa_different(&p->best[first], &p->own[first], rest);
        for (uint64_t bits = leaving & ~unfinished; bits; bits &= bits - 1, moved++) {
            const int32_t i = first + xa_lowest_bit64(bits);
            moves->places[moved] = p->places[i];
            moves->labels[moved] = p->best[i];
        }
        for (uint64_t bits = unfinished; bits; bits &= bits - 1, kept++) {
            const int32_t i = first + xa_lowest_bit64(bits);
            p->places[kept] = p->places[i];
            p->untried[kept] = p->untried[i];
            p->own[kept] = p->own[i];
            p->best[kept] = p->best[i];
            p->lowest[kept] = p->lowest[i];
        }
    }
    p->count = kept;
    moves->count = moved;
}

static XA_VECTORISED_TO_512(void, choose,
                            (const xa_sp_state* s, xa_sp_batch* cells, xa_sp_batch* moves),
                            (s, cells, moves))
{
    alignas(64) pricing p;
    p.count = cells->count;
    p.places = cells->places;
    cells->count = moves->count = 0;
    for (bool is_first = true; p.count; is_first = false) {
        gather_cells(s, &p);
        if (is_first)
            price_own(s, &p);
        price_next_neighbour(s, &p);
        retire(&p, moves);
    }
}

void xa_sp_choose_batch(const xa_sp_state* s, xa_sp_batch* cells, xa_sp_batch* moves)
{
    choose(s, cells, moves);
}
