// What the stages of the CPU's labelling share: one image or volume as runs, held in bit masks.
//
// A *strip* is one row of a slice or, for a mask with diagonal neighbours and no area filter, two.
// A *run* is a stretch of a strip's columns that all hold foreground (by value: of one value). It
// is connected even with two rows, since there any two pixels in adjacent columns touch. Each run
// is a node of a union-find forest. Runs are never listed: the one at column x is found by counting
// the bits of the strip's `starts` up to x. Compare Lacassagne and Zavidovique, "Light speed
// labeling" (2011). Strips and nodes are indexed in raster order, through all slices.
//
// The work is shared out in two ways. Runs are found and united in *blocks*, which are cut along y
// or z, whichever leaves the smaller *seams* between them. They are numbered and written in
// *bands* of consecutive strips. In an image, the two are the same.
//
// Axes of length 1 are *dropped* first, and the later ones move up: a column becomes a row. That
// changes neither the raster order nor who is whose neighbour. Here x, y and z are those that
// remain.
#ifndef XA_LABEL_CPU_STAGES_H
#define XA_LABEL_CPU_STAGES_H

#include "label/maths/tables.h"
#include "platform/bit_rows.h"
#include "platform/bits.h"
#include "platform/threads.h"
#include "platform/vectors.h"

// A node's entry is the index of its parent. A root's entry is instead this bit plus the index of
// its first pixel or, when filtering by area, plus its area. Once numbered, it is this bit plus the
// label.
#define XA_ROOT 0x80000000u

// Rows up to this wide are *narrow*. A word for each would be most of the scratch, so they are kept
// in a byte.
enum { XA_NARROW_WIDTH = 8 };

typedef struct xa_node_range {
    uint32_t first, end;
} xa_node_range;

// An item's pixels, with the bytes from one to the next along x, y and z.
typedef struct xa_label_grid {
    char* data;
    ptrdiff_t step, stride, slice_stride;
} xa_label_grid;

// Arrays with an element for each of some labels. Those that the job does not need are null.
typedef struct xa_label_sums {
    xa_shape_sums* shapes;
    xa_depth_sums* depths;
    xa_intensity_sums* intensities;
} xa_label_sums;

// A band's private sums for its *guests*: the background, and components that earlier bands own.
typedef struct xa_guest_sums {
    int32_t* slots; // a hash table of indices into the arrays below; -1 where free
    uint32_t slot_mask;
    int32_t count;
    int32_t* labels;
    xa_label_sums sums;
} xa_guest_sums;

// The same strips, counted from the top of a slice, in each of some slices.
typedef struct xa_label_block {
    int32_t first_strip, end_strip, first_slice, end_slice;
} xa_label_block;

// A band owns the components whose roots are among its nodes.
typedef struct xa_label_band {
    int32_t first_strip, end_strip;
    int32_t first_label, label_count;
    xa_guest_sums guests;
} xa_label_band;

typedef struct xa_label_work {
    const xa_label_job* job;
    int32_t item, width, height, depth;
    xa_label_grid image, values, labels;
    int32_t strip_height, slice_strips, strip_count;
    int32_t words, max_runs; // per row, and per strip
    int32_t block_count, band_count;
    bool cuts_along_z;
    int32_t seam_spacing; // in this round of joining, the blocks that are one group already
    int32_t table_rows;

    void* bits;                 // for each strip, its `starts` and then its rows' foreground
    xa_node_range* strip_nodes; // unless rows are narrow
    uint32_t* entries;          // the forest, by node; see XA_ROOT
    xa_label_band* bands;
    xa_label_sums sums;  // by label
    xa_guest_sums spare; // room for `count` guests, which the bands share out
} xa_label_work;

typedef struct xa_strip {
    uint64_t* starts;       // a bit for each column, set where a run begins
    uint64_t *top, *bottom; // a bit for each foreground pixel; the same if the strip is one row
    xa_node_range nodes;
} xa_strip;

// Where a narrow strip's bytes are widened to words.
typedef struct xa_strip_buffer {
    uint64_t words[3];
} xa_strip_buffer;

// Some words of a strip, which are written at once.
typedef struct xa_strip_part {
    xa_voxel origin;
    int32_t words;
    const uint64_t *starts, *top, *bottom; // `bottom` is null if there is one row
    const uint32_t* run_labels; // of the last run to start before the part, and then of its own
} xa_strip_part;

// The stages, in order. Those that take an index are tasks: for each block, for each seam of a
// round, and for each band.
void xa_label_scan_block(void* shared, int index);
void xa_label_join_blocks(void* shared, int index);
void xa_label_count_band(void* shared, int index);
void xa_label_number_band(void* shared, int index);
void xa_label_house_guests(xa_label_work* work);
void xa_label_write_band(void* shared, int index);
void xa_label_gather_guests(const xa_label_work* work);
void xa_label_describe_band(void* shared, int index);

// Unites the runs of the strips of `part` with those of their earlier neighbours in `within`.
// `is_new` promises that none of them has been united with anything yet.
void xa_label_link(const xa_label_work* shared, const xa_label_block* part,
                   const xa_label_block* within, bool is_new);

// Statistics, which are gathered while labels are written.
void xa_label_lay_out_sums(xa_arena* arena, xa_label_work* work);
void xa_label_begin_sums(const xa_label_work* work, xa_label_band* band);
void xa_label_sum_part(const xa_label_work* work, xa_label_band* band, xa_strip_part part);

XA_INLINE xa_label_block xa_block_at(const xa_label_work* work, int index)
{
    const int32_t length = work->cuts_along_z ? work->depth : work->slice_strips;
    const int32_t first = xa_part_begin(length, work->block_count, index);
    const int32_t end = xa_part_begin(length, work->block_count, index + 1);
    return work->cuts_along_z ? (xa_label_block){0, work->slice_strips, first, end}
                              : (xa_label_block){first, end, 0, work->depth};
}

XA_INLINE char* xa_grid_at(const xa_label_grid* grid, xa_voxel at)
{
    return grid->data + at.x * grid->step + at.y * grid->stride + at.z * grid->slice_stride;
}

// A strip's first pixel, and from that the next strip's.
XA_INLINE xa_voxel xa_origin_of(const xa_label_work* work, int32_t strip)
{
    return (xa_voxel){.y = strip % work->slice_strips * work->strip_height,
                      .z = strip / work->slice_strips};
}

XA_INLINE xa_voxel xa_next_origin(const xa_label_work* work, xa_voxel origin)
{
    const int32_t y = origin.y + work->strip_height;
    return y < work->height ? (xa_voxel){.y = y, .z = origin.z} : (xa_voxel){.z = origin.z + 1};
}

// The entry of a root whose first pixel is a strip's.
XA_INLINE uint32_t xa_root_at(const xa_label_work* work, xa_voxel origin)
{
    return XA_ROOT + (uint32_t)((origin.z * work->height + origin.y) * work->width);
}

XA_INLINE bool xa_is_narrow(const xa_label_work* work)
{
    return work->width <= XA_NARROW_WIDTH;
}

XA_INLINE uint8_t* xa_narrow_bits(const xa_label_work* work, int32_t strip)
{
    return (uint8_t*)work->bits + (ptrdiff_t)strip * (1 + work->strip_height);
}

// The first node that a strip could have if all before it were full of runs. A narrow strip's nodes
// begin there. Others follow on from the strip above, where their block has one, to stay in cache.
XA_INLINE uint32_t xa_home_node(const xa_label_work* work, int32_t strip)
{
    return (uint32_t)strip * (uint32_t)work->max_runs;
}

XA_INLINE xa_node_range xa_nodes_of(const xa_label_work* work, int32_t strip)
{
    if (!xa_is_narrow(work))
        return work->strip_nodes[strip];
    const uint32_t first = xa_home_node(work, strip);
    return (xa_node_range){first, first + xa_count_bits(*xa_narrow_bits(work, strip))};
}

// A strip's place for its words, whatever that holds so far.
XA_INLINE xa_strip xa_blank_strip(const xa_label_work* work, int32_t strip, xa_strip_buffer* buffer)
{
    const ptrdiff_t words = work->words, rows = work->strip_height;
    uint64_t* starts =
        xa_is_narrow(work) ? buffer->words : (uint64_t*)work->bits + strip * (1 + rows) * words;
    return (xa_strip){.starts = starts, .top = starts + words, .bottom = starts + rows * words};
}

XA_INLINE xa_strip xa_strip_at(const xa_label_work* work, int32_t strip, xa_strip_buffer* buffer)
{
    xa_strip found = xa_blank_strip(work, strip, buffer);
    found.nodes = xa_nodes_of(work, strip);
    if (xa_is_narrow(work)) {
        const uint8_t* bytes = xa_narrow_bits(work, strip);
        *buffer = (xa_strip_buffer){{bytes[0], bytes[1], bytes[work->strip_height]}};
    }
    return found;
}

// A step towards the root that needs no branch: to the parent if that comes earlier, as nearly all
// do, and otherwise nowhere.
XA_INLINE uint32_t xa_step_up(uint32_t node, uint32_t entry)
{
    return xa_umin(node, entry);
}

// The bits below the lowest one that is set; all of them if none is.
XA_INLINE uint64_t xa_below_lowest(uint64_t bits)
{
    return ~bits & (bits - 1);
}

#endif
