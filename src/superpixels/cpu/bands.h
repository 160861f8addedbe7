// How the CPU's superpixel stages share out rows, in a band for each thread, and gather their
// changes to the regions' sums.
#ifndef XA_SUPERPIXELS_CPU_BANDS_H
#define XA_SUPERPIXELS_CPU_BANDS_H

#include "platform/atomics.h"
#include "platform/bit_rows.h"
#include "platform/threads.h"
#include "platform/vectors.h"
#include "superpixels/reference/stages.h"

enum {
    XA_SP_MIN_BAND_CELLS = 1024, // less work does not repay waking a thread
    XA_SP_LEDGER_ENTRIES = 256
};

// What xa_sp_run_bands passes to each task.
typedef struct xa_sp_bands {
    xa_sp_state state;
    const void* detail; // an argument of the stage's own
    int count;          // of bands
} xa_sp_bands;

typedef struct xa_sp_span {
    int32_t begin, end;
} xa_sp_span;

static inline void xa_sp_run_bands(xa_engine* engine, const xa_sp_state* s, xa_task task,
                                   const void* detail)
{
    const int most = xa_clamp(s->width * s->height / XA_SP_MIN_BAND_CELLS, 1, s->height);
    xa_sp_bands bands = {*s, detail, xa_min(xa_thread_count(engine->options), most)};
    xa_run_tasks(engine->options, bands.count, task, &bands);
}

// A band's share of `total` rows or labels.
XA_INLINE xa_sp_span xa_sp_share(const xa_sp_bands* bands, int band, int32_t total)
{
    return (xa_sp_span){xa_part_begin(total, bands->count, band),
                        xa_part_begin(total, bands->count, band + 1)};
}

// A band's changes to the regions' sums, in a direct-mapped cache by label. They reach the shared
// sums, by atomic additions, only when an entry is evicted or the ledger is closed. A lone band
// skips the cache.
typedef struct xa_sp_ledger {
    xa_sp_sums* sums;
    bool is_shared;
    int32_t labels[XA_SP_LEDGER_ENTRIES];
    xa_sp_sums changes[XA_SP_LEDGER_ENTRIES];
} xa_sp_ledger;

XA_INLINE void xa_sp_open_ledger(xa_sp_ledger* ledger, const xa_sp_bands* bands)
{
    ledger->sums = bands->state.sums;
    ledger->is_shared = bands->count > 1;
    for (int entry = 0; entry < XA_SP_LEDGER_ENTRIES; entry++)
        ledger->labels[entry] = XA_SP_NONE;
}

XA_INLINE void xa_sp_post_entry(xa_sp_ledger* ledger, int entry)
{
    const int32_t label = ledger->labels[entry];
    for (int i = 0; label != XA_SP_NONE && i < XA_SP_SUMS; i++)
        xa_atomic_add64(&ledger->sums[label].of[i], ledger->changes[entry].of[i]);
}

// Where to add changes to the sums of `label`. The pointer is valid until the next call.
XA_INLINE xa_sp_sums* xa_sp_account(xa_sp_ledger* ledger, int32_t label)
{
    if (!ledger->is_shared)
        return &ledger->sums[label];
    const int entry = label & (XA_SP_LEDGER_ENTRIES - 1);
    if (ledger->labels[entry] != label) {
        xa_sp_post_entry(ledger, entry);
        ledger->labels[entry] = label;
        ledger->changes[entry] = (xa_sp_sums){{0}};
    }
    return &ledger->changes[entry];
}

XA_INLINE void xa_sp_close_ledger(xa_sp_ledger* ledger)
{
    for (int entry = 0; entry < XA_SP_LEDGER_ENTRIES; entry++)
        xa_sp_post_entry(ledger, entry);
}

XA_INLINE void xa_sp_move_cell(const xa_sp_state* s, xa_sp_ledger* ledger, int32_t x, int32_t y,
                               int32_t label)
{
    const int32_t cell = y * s->width + x;
    xa_sp_add_cell(xa_sp_account(ledger, s->labels[cell]), s->colours[cell], x, y, -1);
    xa_sp_add_cell(xa_sp_account(ledger, label), s->colours[cell], x, y, 1);
    s->labels[cell] = label;
}

// Of the 64 cells from (left, y), those that have an edge neighbour with another label.
XA_INLINE uint64_t xa_sp_border_cells(const xa_sp_state* s, int32_t left, int32_t y)
{
    const int32_t *at = &s->labels[y * s->width + left], rest = s->width - left;
    const uint64_t east = xa_different(at, at + 1, rest - 1);
    const uint64_t west = east << 1 | (left > 0 && at[-1] != at[0]);
    return east | west | xa_different(at, y > 0 ? at - s->width : at, rest) |
           xa_different(at, y + 1 < s->height ? at + s->width : at, rest);
}

#endif
