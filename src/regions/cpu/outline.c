// The rows of bits that outline.h counts.
#include "regions/cpu/outline.h"

enum { ABOVE_LEFT, ABOVE, ABOVE_RIGHT, LEFT }; // in an xa_rim_row

xa_outline_rows xa_take_outline_rows(xa_arena* arena, const xa_measure_job* job)
{
    xa_outline_rows rows = {.words = xa_divide_up(job->labels.width, XA_WORD_BITS)};
    if (job->traits & XA_NEEDS_OUTLINE)
        for (int i = job->labels.depth ? 0 : XA_ABOVE_LEFT; i < XA_EARLIER_NEIGHBOURS; i++)
            rows.equal[i] = XA_TAKE(arena, uint64_t, rows.words);
    if (!(job->traits & XA_NEEDS_RIM))
        return rows;
    for (int kind = 0; kind < XA_STEP_KINDS; kind++)
        rows.steps[kind] = XA_TAKE(arena, uint64_t, rows.words);
    for (xa_rim_row* row = rows.recent; row < rows.recent + XA_RIM_ROWS; row++) {
        for (int i = 0; i < 4; i++)
            row->equal[i] = XA_TAKE(arena, uint64_t, rows.words);
        row->rim = XA_TAKE(arena, uint64_t, rows.words);
    }
    return rows;
}

// Sets a bit for each pixel of a row that equals its neighbour `which`. What lies outside the image
// equals nothing.
static void compare_with_neighbour(const xa_image* labels, xa_voxel at, int which, uint64_t* bits)
{
    const int32_t words = xa_divide_up(labels->width, XA_WORD_BITS);
    xa_voxel near = xa_neighbour(at, which);
    const int32_t dx = near.x, size = xa_id_size(labels->type), count = labels->width - xa_abs(dx);
    near.x = 0;
    if (!count || !xa_is_inside(labels, at) || !xa_is_inside(labels, near)) {
        memset(bits, 0, sizeof *bits * (size_t)words);
        return;
    }
    bits[words - 1] = 0;
    xa_choose_comparer(size)(xa_row_of(labels, at) + (dx < 0) * size,
                             xa_row_of(labels, near) + (dx > 0) * size, XA_WORD_BITS * size, count,
                             bits);
    for (int32_t word = words; dx < 0 && word-- > 0;)
        bits[word] = xa_from_left(bits, word);
}

static const xa_rim_row* recent_row(const xa_outline_rows* rows, int64_t y)
{
    return &rows->recent[(y + 1) % XA_RIM_ROWS];
}

// Compares row y, which may lie outside. That completes the rim of the row above it.
static void advance_to(const xa_outline_rows* rows, const xa_image* labels, int32_t item, int64_t y,
                       bool has_row_above)
{
    const xa_rim_row* row = recent_row(rows, y);
    const xa_voxel at = {.y = y < labels->height ? (int32_t)y : -1, .item = item};
    for (int i = 0; i < 4; i++)
        compare_with_neighbour(labels, at, XA_ABOVE_LEFT + i, row->equal[i]);
    if (!has_row_above)
        return;
    const xa_rim_row* above = recent_row(rows, y - 1);
    for (int32_t word = 0; word < rows->words; word++)
        above->rim[word] =
            ~(above->equal[LEFT][word] & xa_from_right(above->equal[LEFT], word, rows->words) &
              above->equal[ABOVE][word] & row->equal[ABOVE][word]);
}

static void classify_rim(const xa_outline_rows* rows, int64_t y)
{
    const xa_rim_row *above = recent_row(rows, y - 1), *own = recent_row(rows, y),
                     *below = recent_row(rows, y + 1);
    const int32_t words = rows->words;
    for (int32_t i = 0; i < words; i++) {
        const uint64_t beside[] = {
            own->equal[ABOVE][i] & above->rim[i], below->equal[ABOVE][i] & below->rim[i],
            own->equal[LEFT][i] & xa_from_left(own->rim, i),
            xa_from_right(own->equal[LEFT], i, words) & xa_from_right(own->rim, i, words)};
        const uint64_t diagonal[] = {
            own->equal[ABOVE_LEFT][i] & xa_from_left(above->rim, i),
            own->equal[ABOVE_RIGHT][i] & xa_from_right(above->rim, i, words),
            xa_from_left(below->equal[ABOVE_RIGHT], i) & xa_from_left(below->rim, i),
            xa_from_right(below->equal[ABOVE_LEFT], i, words) &
                xa_from_right(below->rim, i, words)};
        uint64_t steps[XA_STEP_KINDS];
        xa_classify_rim(own->rim[i], beside, diagonal, steps);
        for (int kind = 0; kind < XA_STEP_KINDS; kind++)
            rows->steps[kind][i] = steps[kind];
    }
}

void xa_trace_outlines(const xa_outline_rows* rows, const xa_image* labels, xa_voxel at,
                       bool is_first)
{
    const bool has_rim = rows->steps[0];
    if (has_rim) {
        for (int64_t dy = is_first ? -1 : 2; dy <= 2; dy++)
            advance_to(rows, labels, at.item, at.y + dy, dy >= 0);
        classify_rim(rows, at.y);
    }
    for (int i = 0; i < XA_EARLIER_NEIGHBOURS; i++)
        if (rows->equal[i] && has_rim)
            memcpy(rows->equal[i], recent_row(rows, at.y)->equal[i - XA_ABOVE_LEFT],
                   sizeof(uint64_t) * (size_t)rows->words);
        else if (rows->equal[i])
            compare_with_neighbour(labels, at, i, rows->equal[i]);
}
