// What the stages of the CPU's labelling share: the image as runs, held in bit masks.
//
// A strip is one row or, for an 8-connected mask, two: there any two foreground pixels in adjacent
// columns touch, so a stretch of occupied columns is connected. Such a stretch is a run, and a node
// of a union-find forest. Runs are never listed. The one at column x is found by counting the bits
// of the strip's `starts` up to x. Compare Lacassagne and Zavidovique, "Light speed labeling"
// (2011).
#ifndef XA_LABEL_CPU_STAGES_H
#define XA_LABEL_CPU_STAGES_H

#include "label/maths/intensity.h"
#include "platform/bit_rows.h"
#include "platform/bits.h"
#include "platform/threads.h"
#include "platform/vectors.h"

// A node's entry is its parent, or this bit with the root's first pixel (its area instead, when
// filtering) and, once numbered, with its label.
#define XA_ROOT 0x80000000u

typedef struct xa_node_range {
    uint32_t first, end;
} xa_node_range;

// A band's sums for the components that earlier bands own, and for the background.
typedef struct xa_guest_sums {
    int32_t* slots; // a hash table of indices into the arrays below; -1 where free
    uint32_t slot_mask;
    int32_t count;
    int32_t* labels;
    xa_shape_sums* shapes;
    xa_intensity_sums* intensities;
} xa_guest_sums;

// Consecutive strips that one task works on. It owns the components whose roots it holds.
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
    uint64_t* foreground; // by row, with an empty one to complete the last strip
    uint64_t* starts;     // by strip
    xa_node_range* strip_nodes;
    uint32_t* entries;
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

// A hash table for `count` guests is at most half full.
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
