// The CPU's fits, and its sweeps, which give the result of xa_sp_choose for many cells at once.
//
// Cells of one phase do not affect each other, so those that may move are listed in batches. Each
// round prices one more neighbouring region for all of a batch: a plain loop copies what the price
// depends on into arrays, and a vector loop computes it.
//
// The two phases of the even rows read only odd rows, and the reverse, so bands need to meet only
// twice in a sweep. The models stay fixed, so after the first sweep a cell can choose differently
// only if a neighbour has moved. `spare` holds a byte for each cell that says whether it has.
#include "cpu/superpixels_stages.h"

enum {
    CHUNK = 128,       // cells of one phase in a row
    BATCH = 2 * CHUNK, // a power of two that keeps the arrays in the first cache
    ROWS_AT_ONCE = 16,
    READ = 4 // cells that one load takes from a row, starting at the left neighbour
};

typedef struct batch {
    int32_t count;
    uint32_t places[BATCH]; // y << 16 | x
    int32_t rings[BATCH];   // of the cell's own label; then the edge neighbours left to try
    int32_t colours[BATCH], own[BATCH], best[BATCH], lowest[BATCH];
    // The region to price, and the labels round the cell.
    int32_t labels[BATCH];
    xa_sp_gaussians gaussians[BATCH];
    int32_t above[BATCH][READ], beside[BATCH][READ], below[BATCH][READ];
} batch;

typedef struct sweeper {
    xa_sp_state s;
    bool is_first_sweep;
    xa_sp_ledger ledger;
    batch batch;
} sweeper;

XA_INLINE int32_t x_of(uint32_t place)
{
    return (int32_t)(place & 0xffff);
}

XA_INLINE int32_t y_of(uint32_t place)
{
    return (int32_t)(place >> 16);
}

XA_INLINE uint8_t* moved_flags(const sweeper* w)
{
    return (uint8_t*)w->s.spare;
}

XA_INLINE void move(sweeper* w, int32_t x, int32_t y, int32_t label)
{
    xa_sp_move_cell(&w->s, &w->ledger, x, y, label);
    moved_flags(w)[y * w->s.width + x] = 1;
}

// Vectors have no instruction for it.
XA_INLINE int32_t count_ring(int32_t ring)
{
    const int32_t pairs = ring - (ring >> 1 & 0x55), fours = (pairs & 0x33) + (pairs >> 2 & 0x33);
    return (fours + (fours >> 4)) & 15;
}

XA_INLINE int32_t price(const batch* b, int32_t i, int32_t ring, int32_t potts)
{
    return xa_sp_cost(b->gaussians[i], b->colours[i], x_of(b->places[i]), y_of(b->places[i])) -
           potts * count_ring(ring);
}

XA_INLINE void price_own(const xa_sp_state s, batch* b)
{
    const int32_t count = b->count;
    for (int32_t i = 0; i < count; i++) {
        const int32_t cell = y_of(b->places[i]) * s.width + x_of(b->places[i]),
                      own = s.labels[cell];
        b->colours[i] = s.colours[cell];
        b->own[i] = own;
        b->gaussians[i] = s.models[own].gaussians;
    }
    for (int32_t i = 0; i < count; i++) {
        b->best[i] = b->own[i];
        b->lowest[i] = price(b, i, b->rings[i], s.potts);
        b->rings[i] = XA_SP_EDGE_NEIGHBOURS & ~b->rings[i];
    }
}

XA_INLINE void price_next_neighbour(const xa_sp_state s, batch* b)
{
    const int32_t count = b->count;
    const ptrdiff_t width = s.width;
    int32_t cells[BATCH], neighbours[BATCH];
    for (int32_t i = 0; i < count; i++) {
        cells[i] = y_of(b->places[i]) * s.width + x_of(b->places[i]);
        neighbours[i] = cells[i] + xa_sp_first_neighbour(b->rings[i], s.width);
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t *left = &s.labels[cells[i] - 1], label = s.labels[neighbours[i]];
        b->labels[i] = label;
        b->gaussians[i] = s.models[xa_max(label, 0)].gaussians;
        memcpy(b->above[i], left - width, sizeof b->above[i]);
        memcpy(b->beside[i], left, sizeof b->beside[i]);
        memcpy(b->below[i], left + width, sizeof b->below[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t label = b->labels[i];
        const int32_t ring = xa_sp_ring(&b->above[i][1], &b->beside[i][1], &b->below[i][1], label);
        const int32_t cost = price(b, i, ring, s.potts), best = b->best[i], lowest = b->lowest[i];
        const bool is_better = (cost < lowest) & (label != XA_SP_NONE);
        b->best[i] = is_better ? label : best;
        b->lowest[i] = is_better ? cost : lowest;
        b->rings[i] &= ~ring;
    }
}

// Moves the cells that have tried all their neighbours and found a better one. Keeps the others.
XA_INLINE void retire(sweeper* w, batch* b)
{
    int32_t listed[BATCH], count = 0, kept = 0;
    for (int32_t i = 0, all = b->count; i < all; i++) {
        listed[count] = i;
        count += (b->rings[i] | (b->best[i] ^ b->own[i])) != 0;
    }
    for (int32_t n = 0; n < count; n++) {
        const int32_t i = listed[n];
        if (!b->rings[i]) {
            move(w, x_of(b->places[i]), y_of(b->places[i]), b->best[i]);
            continue;
        }
        b->places[kept] = b->places[i];
        b->rings[kept] = b->rings[i];
        b->colours[kept] = b->colours[i];
        b->own[kept] = b->own[i];
        b->best[kept] = b->best[i];
        b->lowest[kept++] = b->lowest[i];
    }
    b->count = kept;
}

XA_VECTORISED static void settle_batch(sweeper* w)
{
    price_own(w->s, &w->batch);
    while (w->batch.count) {
        price_next_neighbour(w->s, &w->batch);
        retire(w, &w->batch);
    }
}

// Lists those that may move of `count` cells, at every other column from `left`.
XA_VECTORISED static void list_chunk(sweeper* w, int32_t left, int32_t count, int32_t y)
{
    const ptrdiff_t width = w->s.width, first = y * width + left;
    const int32_t* at = &w->s.labels[first];
    const uint8_t* moved = &moved_flags(w)[first];
    int32_t rings[CHUNK]; // 0 for a cell that stays
    for (ptrdiff_t i = 0; i < count; i++) {
        const int32_t* cell = at + 2 * i;
        const int32_t ring = xa_sp_ring(cell - width, cell, cell + width, *cell);
        rings[i] = (xa_sp_may_leave(ring) & (*cell != XA_SP_NONE)) ? ring : 0;
    }
    if (!w->is_first_sweep)
        for (ptrdiff_t i = 0; i < count; i++) {
            const uint8_t* flag = moved + 2 * i;
            const uint8_t any = flag[-width - 1] | flag[-width] | flag[-width + 1] | flag[-1] |
                                flag[1] | flag[width - 1] | flag[width] | flag[width + 1];
            rings[i] = any ? rings[i] : 0;
        }
    batch* b = &w->batch;
    int32_t listed = b->count;
    for (int32_t i = 0; i < count; i++) {
        b->places[listed] = (uint32_t)y << 16 | (uint32_t)(left + 2 * i);
        b->rings[listed] = rings[i];
        listed += rings[i] != 0;
    }
    b->count = listed;
}

static void update_at_border(sweeper* w, int32_t x, int32_t y)
{
    const int32_t label = xa_sp_reference_move(&w->s, x, y);
    if (label != w->s.labels[y * w->s.width + x])
        move(w, x, y, label);
}

static void update_row(sweeper* w, int32_t parity, int32_t y)
{
    const int32_t width = w->s.width, inner_end = width - (READ - 2);
    const bool is_inner = y > 0 && y < w->s.height - 1;
    for (int32_t x = parity; x < width;) {
        const int32_t count = is_inner && x > 0 ? xa_clamp((inner_end - x + 1) / 2, 0, CHUNK) : 0;
        if (w->batch.count + count > BATCH)
            settle_batch(w);
        if (count)
            list_chunk(w, x, count, y);
        else
            update_at_border(w, x, y);
        x += 2 * xa_max(count, 1);
    }
}

static void sweep_band(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const int phase = *(const int*)bands->detail;
    sweeper w;
    w.s = bands->state;
    w.is_first_sweep = phase < XA_SP_PHASES;
    w.batch.count = 0;
    xa_sp_open_ledger(&w.ledger, bands);

    const xa_sp_span rows = xa_sp_share(bands, band, w.s.height);
    for (int32_t top = rows.begin + ((rows.begin ^ xa_sp_phase_y(phase)) & 1); top < rows.end;
         top += ROWS_AT_ONCE) {
        const int32_t bottom = xa_min(top + ROWS_AT_ONCE, rows.end);
        for (int32_t y = top; y < bottom && w.is_first_sweep; y += 2)
            memset(&moved_flags(&w)[y * w.s.width], 0, (size_t)w.s.width);
        for (int next = phase; next < phase + 2; next++) {
            for (int32_t y = top; y < bottom; y += 2)
                update_row(&w, xa_sp_phase_x(next), y);
            settle_batch(&w);
        }
    }
    xa_sp_close_ledger(&w.ledger);
}

XA_VECTORISED static void fit_band(void* work, int band)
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
    for (int phase = 0; phase < XA_SP_PHASES * XA_SP_SWEEPS_PER_FIT; phase += 2)
        xa_sp_run_bands(engine, s, sweep_band, &phase);
    return XA_OK;
}
