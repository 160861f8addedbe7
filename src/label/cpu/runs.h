// What finding runs and linking them share: comparing pixels, and the run at a column.
#ifndef XA_LABEL_CPU_RUNS_H
#define XA_LABEL_CPU_RUNS_H

#include "label/cpu/stages.h"

// One word of a strip's starts, and the node of the last run to start before it.
typedef struct run_cursor {
    uint64_t starts;
    uint32_t node;
} run_cursor;

// The node of the last run that starts at or before the lowest bit of `places`.
XA_INLINE uint32_t node_at(run_cursor runs, uint64_t places)
{
    return runs.node + xa_count_bits64(runs.starts & (places ^ (places - 1)));
}

// For each bit of `starts`, selects the first bit of `marks` at or after it. Adding a start to
// ~marks sends a carry up to the next mark. `pending` takes that carry from word to word.
XA_INLINE uint64_t first_marks(uint64_t marks, uint64_t starts, bool* pending)
{
    const uint64_t sum = ~marks + (starts & ~marks) + *pending;
    *pending = sum < ~marks || (!marks && (*pending || starts));
    return (sum | starts) & marks;
}

XA_INLINE uint64_t first_marks_in_word(uint64_t marks, uint64_t starts)
{
    return first_marks(marks, starts, &(bool){false});
}

typedef struct row_format {
    int32_t width, pixel_size;
    ptrdiff_t step;
    xa_row_comparer* compare; // null if the pixels have gaps, as those of a column may
} row_format;

XA_INLINE row_format format_of(const xa_label_work* work)
{
    const int32_t size = (int32_t)xa_type_size(work->job->image.type);
    return (row_format){work->width, size, work->image.step,
                        work->image.step == size ? xa_choose_comparer(size) : NULL};
}

// Sets a bit for each of `count` pixels from `a` on that equals its counterpart from `b` on. Unless
// `b_moves`, those are all the same.
XA_INLINE void compare_pixels(const row_format* format, const char* a, const char* b, bool b_moves,
                              int32_t count, uint64_t* bits)
{
    const ptrdiff_t b_step = b_moves ? format->step : 0;
    if (format->compare)
        format->compare(a, b, XA_WORD_BITS * b_step, count, bits);
    else
        xa_compare_spaced(a, format->step, b, b_step, count, format->pixel_size, bits);
}

#endif
