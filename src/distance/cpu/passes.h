// The passes along one axis on the CPU (see distance/maths/offers.h), and the store that ends every
// pass. Functions whose names end in 32 or 64 work with costs of that many bits.
#ifndef XA_DISTANCE_CPU_PASSES_H
#define XA_DISTANCE_CPU_PASSES_H

#include "distance/cpu/axes.h"
#include "platform/threads.h"
#include "platform/vectors.h"

enum {
    XA_LANES = 16,          // lines that are solved together, one to a vector lane
    XA_BLOCK_PIXELS = 1024, // the most that are stored at once
    XA_SHORT_LINE = 512,    // the longest whose offers a later pass holds all at once
    XA_CHANGE_ROWS = 256    // positions for which changes of value are found at once
};

// The place of some results, which are held as `rows` rows that start `pitch` values apart. A row
// holds the pixels of its spans one after another, moved `offset` plus its own number along `down`.
typedef struct xa_block {
    const xa_span* spans; // along `across`
    int32_t span_count;
    xa_axis across, down;
    int32_t offset, rows, pitch;
} xa_block;

// Does xa_store_match for a block, and may overwrite the costs and sites.
void xa_distance_store_32(const xa_distance_job* job, const xa_block* block, uint32_t* costs,
                          int32_t* sites);
void xa_distance_store_64(const xa_distance_job* job, const xa_block* block, uint64_t* costs,
                          int32_t* sites);

// Runs a pass along `axis` on all lines. It takes the offers of `earlier`, or is the first if that
// is null.
void xa_distance_run_pass(const xa_context_options* options, const xa_distance_job* job,
                          const xa_distance_job* earlier, xa_axis axis);

// A task's share of a pass: the positions from `begin`, a multiple of XA_LANES, to `end`, on some
// of the lines.
typedef struct xa_share {
    const xa_distance_job* job;
    const xa_distance_job* earlier; // the pass whose offers this one takes, if any
    xa_axis axis;
    int32_t first_line, end_line;
    int32_t begin, end;
} xa_share;

// The first pass, which reads the image. Any axis before its own must have length 1.
void xa_distance_sweep_32(const xa_share* share);
void xa_distance_sweep_64(const xa_share* share);

// A later pass. The offers at one position of all lines must be consecutive in memory, and readable
// up to a multiple of XA_LANES. If the lines are short and no sites are wanted, it reads a line's
// offers before it stores any of its results.
void xa_distance_envelope_32(const xa_share* share);
void xa_distance_envelope_64(const xa_share* share);

// Up to XA_LANES consecutive lines.
typedef struct xa_bundle {
    xa_span starts[XA_LANES]; // along `across`
    int32_t span_count;
    xa_axis across, axis;
    int32_t length;
} xa_bundle;

// For the pixels of a bundle from position `begin` to `end`: the position of the nearest pixel of
// another value on the same line, or XA_NO_SITE.
typedef struct xa_changes {
    _Alignas(64) uint32_t nearest[XA_CHANGE_ROWS][XA_LANES];
    uint32_t before[XA_LANES], after[XA_LANES]; // the same on either side of the last pixel
    int32_t begin, end;
} xa_changes;

// Finds the changes from `begin` on, as far as they fit or up to `end`. Unless `is_first`, it goes
// on from where the last call ended.
void xa_distance_find_changes(const xa_distance_job* job, const xa_bundle* bundle, int32_t begin,
                              int32_t end, bool is_first, xa_changes* changes);

#endif
