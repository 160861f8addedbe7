// What the stages of the CPU's labelling share: the image as runs, held in bit masks.
//
// A *strip* is one row or, for an 8-connected mask with no area filter, two. A *run* is a stretch
// of a strip's columns that all hold foreground (by value: of one value). It is connected even with
// two rows, since there any two pixels in adjacent columns touch. Each run is a node of a
// union-find forest. Runs are never listed: the one at column x is found by counting the bits of
// the strip's `starts` up to x. Compare Lacassagne and Zavidovique, "Light speed labeling" (2011).
//
// A *band* is the consecutive strips that one task works on, and a *seam* is where two bands meet.
#ifndef XA_LABEL_CPU_STAGES_H
#define XA_LABEL_CPU_STAGES_H

#include "label/maths/intensity.h"
#include "platform/bit_rows.h"
#include "platform/bits.h"
#include "platform/threads.h"
#include "platform/vectors.h"

// A node's entry is the index of its parent. A root's entry is instead this bit plus the index of
// its first pixel or, when filtering by area, plus its area. Once numbered, it is this bit plus the
// label.
#define XA_ROOT 0x80000000u

typedef struct xa_node_range {
    uint32_t first, end;
} xa_node_range;

// A band's private sums for its *guests*: the background, and components that earlier bands own.
typedef struct xa_guest_sums {
    int32_t* slots; // a hash table of indices into the arrays below; -1 where free
    uint32_t slot_mask;
    int32_t count;
    int32_t* labels;
    xa_shape_sums* shapes;
    xa_intensity_sums* intensities;
} xa_guest_sums;

// A band owns the components whose roots are among its nodes.
typedef struct xa_label_band {
    int32_t first_strip, end_strip;
    xa_node_range nodes;
    int32_t first_label, label_count;
    uint32_t* run_labels; // of the strip being written, from index 1
    uint32_t* row_labels; // of the row being written, in whole words
    xa_guest_sums guests;
} xa_label_band;

typedef struct xa_label_work {
    const xa_label_job* job;
    int32_t strip_height, strip_count, words; // words per row
    int32_t max_runs;                         // per strip
    int32_t band_count, table_rows;
    uint64_t* foreground; // a bit for each pixel; an empty row completes the last strip
    uint64_t* starts;     // a bit for each column of each strip, set where a run begins
    xa_node_range* strip_nodes;
    uint32_t* entries;      // the forest, by node; see XA_ROOT
    uint32_t* merged_roots; // those that stop being roots at a seam
    xa_label_band* bands;
    xa_shape_sums* shapes; // by label
    xa_intensity_sums* intensities;
} xa_label_work;

// The stages, in order. Those that take an index are tasks, one for each band.
void xa_label_scan_band(void* shared, int index);
void xa_label_join_bands(const xa_label_work* work);
void xa_label_count_band(void* shared, int index);
void xa_label_number_band(void* shared, int index);
void xa_label_write_band(void* shared, int index);
void xa_label_gather_guests(const xa_label_work* work);
void xa_label_describe_band(void* shared, int index);

// Statistics, which are gathered while labels are written.
void xa_label_begin_sums(const xa_label_work* work, xa_label_band* band);
void xa_label_sum_strip(const xa_label_work* work, xa_label_band* band, int32_t strip);

XA_INLINE uint64_t* xa_foreground_of(const xa_label_work* work, int32_t y)
{
    return work->foreground + (ptrdiff_t)y * work->words;
}

XA_INLINE uint64_t* xa_starts_of(const xa_label_work* work, int32_t strip)
{
    return work->starts + (ptrdiff_t)strip * work->words;
}

// The size of a hash table for `count` guests: a power of two that leaves it at most half full.
XA_INLINE size_t xa_guest_slots(int32_t count)
{
    return (size_t)4 << xa_highest_bit((uint32_t)count | 1);
}

// The bits below the lowest one that is set; all of them if none is.
XA_INLINE uint64_t xa_below_lowest(uint64_t bits)
{
    return ~bits & (bits - 1);
}

#endif
