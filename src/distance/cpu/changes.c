// For distances to other values: finds where the value changes along the lines of a bundle.
#include "distance/cpu/passes.h"

typedef struct reader {
    const xa_distance_job* job;
    const char* starts[XA_LANES]; // of the lines; lanes without one repeat the last
    ptrdiff_t step;               // along them
    bool is_contiguous;           // across them
} reader;

XA_INLINE reader open_bundle(const xa_distance_job* job, const xa_bundle* bundle)
{
    const ptrdiff_t size = job->pixel_bytes;
    const ptrdiff_t across = xa_stride_along(&job->image, size, bundle->across);
    reader lines = {job, {0}, xa_stride_along(&job->image, size, bundle->axis), true};
    int lane = 0;
    for (const xa_span* span = bundle->starts; span < bundle->starts + bundle->span_count; span++)
        for (int32_t i = 0; i < span->count; i++)
            lines.starts[lane++] = xa_address_of(&job->image, size, span->first) + i * across;
    for (int i = 1; i < XA_LANES; i++) {
        lines.starts[i] = i < lane ? lines.starts[i] : lines.starts[i - 1];
        lines.is_contiguous &= lines.starts[i] - lines.starts[i - 1] == size;
    }
    return lines;
}

XA_INLINE void read_of_size(const reader* lines, int32_t at, uint32_t size, uint32_t* values)
{
    const ptrdiff_t offset = at * lines->step;
    if (lines->is_contiguous) {
        uint32_t pixels[XA_LANES]; // without this copy, Clang reads them one by one
        memcpy(pixels, lines->starts[0] + offset, (size_t)XA_LANES * size);
        XA_VECTOR_LOOP(simdlen(XA_LANES))
        for (int i = 0; i < XA_LANES; i++)
            values[i] = xa_value_in_row(pixels, size, i);
    } else {
        for (int i = 0; i < XA_LANES; i++)
            values[i] = xa_value_in_row(lines->starts[i] + offset, size, 0);
    }
}

XA_INLINE void read_values(const reader* lines, int32_t at, uint32_t* values)
{
    if (lines->job->pixel_bytes == 1)
        read_of_size(lines, at, 1, values);
    else if (lines->job->pixel_bytes == 2)
        read_of_size(lines, at, 2, values);
    else
        read_of_size(lines, at, 4, values);
}

// Walks from `from` towards `end`, which it does not reach, until each lane of `found` that holds
// `from` has met another value. No line is walked twice on its own behalf, so this stays linear.
XA_INLINE void look_for_changes(const reader* lines, int32_t from, int32_t end, uint32_t* found)
{
    const int32_t step = end > from ? 1 : -1;
    uint32_t own[XA_LANES], values[XA_LANES], waiting = 1;
    read_values(lines, from, own);
    for (int32_t at = from + step; at != end && waiting; at += step) {
        read_values(lines, at, values);
        XA_SHORT_VECTOR_LOOP
        for (int i = 0; i < XA_LANES; i++) {
            const bool is_found = (found[i] == (uint32_t)from) & (values[i] != own[i]);
            found[i] = is_found ? (uint32_t)at : found[i];
        }
        waiting = 0;
        for (int i = 0; i < XA_LANES; i++)
            waiting |= found[i] == (uint32_t)from;
    }
    for (int i = 0; i < XA_LANES; i++)
        found[i] = found[i] == (uint32_t)from ? XA_NO_SITE : found[i];
}

// Callers pass a constant `is_contiguous`, or Clang would step all the lines' addresses either way.
XA_INLINE void find_in_lines(reader lines, bool is_contiguous, const xa_bundle* bundle,
                             bool is_first, xa_changes* restrict changes)
{
    lines.is_contiguous = is_contiguous;
    const int32_t begin = changes->begin, last = changes->end - 1;
    if (is_first) {
        for (int i = 0; i < XA_LANES; i++)
            changes->before[i] = changes->after[i] = begin;
        look_for_changes(&lines, begin, -1, changes->before);
    }
    _Alignas(64) uint32_t values[XA_CHANGE_ROWS + 1][XA_LANES], side[XA_LANES];
    read_values(&lines, xa_max(begin - 1, 0), values[0]);
    for (int32_t row = 0; row <= last - begin; row++)
        read_values(&lines, begin + row, values[row + 1]);

    memcpy(side, changes->before, sizeof side);
    for (int32_t row = 0; row <= last - begin; row++) {
        XA_VECTOR_LOOP(simdlen(XA_LANES))
        for (int i = 0; i < XA_LANES; i++) {
            side[i] = values[row + 1][i] != values[row][i] ? (uint32_t)(begin + row - 1) : side[i];
            changes->nearest[row][i] = side[i];
        }
    }
    memcpy(changes->before, side, sizeof side);

    for (int i = 0; i < XA_LANES; i++)
        changes->after[i] = xa_umax(changes->after[i], last);
    look_for_changes(&lines, last, bundle->length, changes->after);
    memcpy(side, changes->after, sizeof side);
    for (int32_t row = last - begin; row >= 0; row--) {
        XA_VECTOR_LOOP(simdlen(XA_LANES))
        for (int i = 0; i < XA_LANES; i++) {
            changes->nearest[row][i] = xa_nearer(changes->nearest[row][i], side[i], begin + row);
            side[i] = values[row + 1][i] != values[row][i] ? (uint32_t)(begin + row) : side[i];
        }
    }
}

static XA_VECTORISED_TO_512(void, find_changes,
                            (const xa_distance_job* job, const xa_bundle* bundle, bool is_first,
                             xa_changes* restrict changes),
                            (job, bundle, is_first, changes))
{
    const reader lines = open_bundle(job, bundle);
    if (lines.is_contiguous)
        find_in_lines(lines, true, bundle, is_first, changes);
    else
        find_in_lines(lines, false, bundle, is_first, changes);
}

void xa_distance_find_changes(const xa_distance_job* job, const xa_bundle* bundle, int32_t begin,
                              int32_t end, bool is_first, xa_changes* changes)
{
    changes->begin = begin;
    changes->end = xa_min(end, begin + XA_CHANGE_ROWS);
    find_changes(job, bundle, is_first, changes);
}
