// All that is summed over the pixels of each region, in integers, so that any split of the work
// gives the same bits. A region is known here by its row in the table.
#ifndef XA_REGIONS_MATHS_SUMS_H
#define XA_REGIONS_MATHS_SUMS_H

#include "core/shape_sums.h"
#include "regions/columns.h"
#include "regions/maths/deviation.h"
#include "regions/maths/hull.h"
#include "regions/maths/outline.h"

enum { XA_NO_SPAN = -1 };

// A region's first and last pixel in one row of the image, and its span in the next row that has
// one.
typedef struct xa_span {
    int32_t y, first, last, next;
} xa_span;

typedef struct xa_span_list {
    int32_t top, bottom;
} xa_span_list;

// Arrays by region. Those that the job does not need are null.
typedef struct xa_region_sums {
    xa_shape_sums* shapes;
    xa_depth_sums* depths;
    xa_outline_sums* outlines;
    xa_intensity_sums* intensities; // for each channel
    uint64_t* squares;              // the digits for each channel
    xa_span_list* span_lists;
    xa_span* spans; // of all regions, as they come
    int32_t span_count;
} xa_region_sums;

// The digits of the squares that each region has.
XA_INLINE int64_t xa_squares_per_region(const xa_measure_job* job)
{
    return job->traits & XA_NEEDS_SQUARED_VALUES
               ? job->values.channels * xa_square_digits(job->values.type)
               : 0;
}

// All but the spans.
static inline xa_region_sums xa_take_sums(xa_arena* arena, const xa_measure_job* job,
                                          int64_t regions)
{
    xa_region_sums sums;
    memset(&sums, 0, sizeof sums);
    sums.shapes = XA_TAKE(arena, xa_shape_sums, regions);
    if (job->labels.depth)
        sums.depths = XA_TAKE(arena, xa_depth_sums, regions);
    if (job->traits & (XA_NEEDS_OUTLINE | XA_NEEDS_RIM))
        sums.outlines = XA_TAKE(arena, xa_outline_sums, regions);
    if (job->traits & XA_NEEDS_VALUES)
        sums.intensities = XA_TAKE(arena, xa_intensity_sums, regions * job->values.channels);
    if (job->traits & XA_NEEDS_SQUARED_VALUES)
        sums.squares = XA_TAKE(arena, uint64_t, regions * xa_squares_per_region(job));
    return sums;
}

// With the spans, for regions that together have at most `pixels`.
static inline xa_region_sums xa_take_sums_and_spans(xa_arena* arena, const xa_measure_job* job,
                                                    int64_t regions, int64_t pixels)
{
    xa_region_sums sums = xa_take_sums(arena, job, regions);
    if (job->traits & XA_NEEDS_HULL) {
        const int64_t in_every_row = regions * job->labels.height;
        sums.span_lists = XA_TAKE(arena, xa_span_list, regions);
        sums.spans = XA_TAKE(arena, xa_span, in_every_row < pixels ? in_every_row : pixels);
    }
    return sums;
}

XA_INLINE void xa_clear_region(const xa_measure_job* job, const xa_region_sums* sums,
                               int64_t region)
{
    const int64_t channels = job->values.channels, digits = xa_squares_per_region(job);
    sums->shapes[region] = xa_no_shape();
    if (sums->depths)
        sums->depths[region] = xa_no_depth();
    const xa_outline_sums no_outline = {{0}, 0, {0}};
    if (sums->outlines)
        sums->outlines[region] = no_outline;
    for (int64_t c = 0; sums->intensities && c < channels; c++)
        sums->intensities[region * channels + c] = xa_no_intensity();
    for (int64_t i = 0; i < digits; i++)
        sums->squares[region * digits + i] = 0;
    if (sums->span_lists)
        sums->span_lists[region].top = sums->span_lists[region].bottom = XA_NO_SPAN;
}

// All but the spans, which go into a hull from where they are.
XA_INLINE void xa_merge_region(const xa_measure_job* job, const xa_region_sums* sums,
                               const xa_region_sums* more, int64_t region)
{
    const int64_t channels = job->values.channels, digits = xa_squares_per_region(job);
    xa_merge_shapes(&sums->shapes[region], &more->shapes[region]);
    if (sums->depths)
        xa_merge_depths(&sums->depths[region], &more->depths[region]);
    if (sums->outlines)
        xa_merge_outlines(&sums->outlines[region], &more->outlines[region]);
    for (int64_t i = region * channels; sums->intensities && i < (region + 1) * channels; i++)
        xa_merge_intensities(&sums->intensities[i], &more->intensities[i]);
    for (int64_t i = region * digits; sums->squares && i < (region + 1) * digits; i++)
        sums->squares[i] += more->squares[i];
}

XA_INLINE void xa_add_span(xa_region_sums* sums, int32_t region, int32_t y, int32_t first,
                           int32_t last)
{
    xa_span_list* list = &sums->span_lists[region];
    if (list->bottom != XA_NO_SPAN && sums->spans[list->bottom].y == y) {
        sums->spans[list->bottom].last = last;
        return;
    }
    const xa_span span = {y, first, last, XA_NO_SPAN};
    sums->spans[sums->span_count] = span;
    *(list->bottom == XA_NO_SPAN ? &list->top : &sums->spans[list->bottom].next) = sums->span_count;
    list->bottom = sums->span_count++;
}

// Adds the positions of `length` pixels along x from `at`, which come after all that have been
// added. With m = length − 1, the offsets 0 … m sum to m (m + 1) / 2, and their squares to (2m + 1)
// / 3 times that.
XA_INLINE void xa_add_positions(xa_region_sums* sums, int32_t region, xa_voxel at, int32_t length)
{
    const uint64_t n = (uint64_t)length, offsets = n * (n - 1) / 2;
    const uint64_t squares = offsets % 3 ? (2 * n - 1) / 3 * offsets : offsets / 3 * (2 * n - 1);
    xa_shape_sums run = {0, 0, length - 1, 0, n, offsets, 0, squares, 0, 0};
    xa_move_shape(&run, at.x, at.y);
    xa_merge_shapes(&sums->shapes[region], &run);
    if (sums->depths) {
        const xa_depth_sums depth = xa_depth_in_slice(&run, at.z);
        xa_merge_depths(&sums->depths[region], &depth);
    }
    if (sums->span_lists)
        xa_add_span(sums, region, at.y, run.left, run.right);
}

// Extends a hull by a region's spans, which lie below those that it has.
XA_INLINE void xa_add_spans_to_hull(xa_hull* hull, const xa_region_sums* sums, int32_t region)
{
    for (int32_t i = sums->span_lists[region].top; i != XA_NO_SPAN; i = sums->spans[i].next)
        xa_extend_hull(hull, sums->spans[i].y, sums->spans[i].first, sums->spans[i].last);
}

#endif
