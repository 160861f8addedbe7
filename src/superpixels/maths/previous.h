// How a video's frame takes over the regions of the previous one, once video.h has found the shift.
//
// The shifted labels are cut into their 4-connected *pieces*. Those of a real previous frame are
// its regions, and whatever else the caller passes becomes connected regions too.
#ifndef XA_SUPERPIXELS_MATHS_PREVIOUS_H
#define XA_SUPERPIXELS_MATHS_PREVIOUS_H

#include "platform/atomics.h"
#include "superpixels/maths/state.h"

enum { XA_SP_OUTSIDE = -2 }; // masked in both frames, and so in no piece

// Beyond the previous frame's edge, its regions stretch on.
XA_INLINE const int32_t* xa_sp_previous_place(const xa_sp_state* s, int32_t x, int32_t y)
{
    const xa_image* previous = &s->views.previous;
    return XA_ROW(const int32_t, *previous, xa_clamp(y, 0, previous->height - 1)) +
           xa_clamp(x, 0, previous->width - 1);
}

XA_INLINE int32_t xa_sp_previous_label(const xa_sp_state* s, int32_t x, int32_t y)
{
    return *xa_sp_previous_place(s, x, y);
}

// The previous label that a pixel starts with. One without borrows a neighbour's, or the holes of a
// depth map's mask would become thousands of pieces when they close.
XA_INLINE int32_t xa_sp_origin_at(const xa_sp_state* s, xa_sp_shift shift, int32_t x, int32_t y)
{
    int32_t label = xa_sp_previous_label(s, x + shift.x, y + shift.y);
    for (int side = 0; side < 4 && label < 0; side++)
        label = xa_sp_previous_label(s, x + shift.x + (side == 0) - (side == 1),
                                     y + shift.y + (side == 2) - (side == 3));
    return xa_max(label, XA_SP_NONE);
}

// A pass over the pixels, which leaves in `spare` the labels to cut into pieces.
XA_INLINE void xa_sp_shift_previous(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t origin = xa_sp_origin_at(s, s->tally->shift, x, y);
    s->spare[y * s->width + x] =
        origin != XA_SP_NONE || xa_sp_is_in_mask(s, x, y) ? origin : (int32_t)XA_SP_OUTSIDE;
}

// A pass of one element. The frame starts afresh after all if there are far too few pieces, or more
// than there is room for. With a mask, one more label is for coarse cells whose centre is outside.
XA_INLINE void xa_sp_admit_pieces(const xa_sp_state* s, int32_t x, int32_t y)
{
    (void)x, (void)y;
    const int32_t labels = s->pieces->count + (s->views.mask.data != NULL);
    if (labels < s->fewest_pieces || labels > s->capacity)
        s->tally->start = XA_SP_FRESH;
    if (s->tally->start != XA_SP_FRESH)
        s->tally->slots = s->tally->elders = labels;
}

// The pixel at a cell's centre, along an axis of so many pixels.
XA_INLINE int32_t xa_sp_centre(const xa_sp_state* s, int32_t cell, int32_t pixels)
{
    return xa_min((2 * cell + 1) << s->level >> 1, pixels - 1);
}

// The label of the piece at a cell's centre. The pieces wait in the output, numbered from 1.
XA_INLINE int32_t xa_sp_piece_at(const xa_sp_state* s, int32_t x, int32_t y)
{
    const xa_image* pieces = &s->views.labels;
    const int32_t* row = XA_ROW(const int32_t, *pieces, xa_sp_centre(s, y, pieces->height));
    const int32_t piece = row[xa_sp_centre(s, x, pieces->width)];
    return (piece > 0 ? piece : s->tally->elders) - 1;
}

// A pass over the cells, which belongs to a start from pieces. It notes their origins; on the
// pixels' level only at their corners.
XA_INLINE void xa_sp_note_origin(const xa_sp_state* s, int32_t x, int32_t y)
{
    const xa_image* pieces = &s->views.labels;
    const int32_t column = xa_sp_centre(s, x, pieces->width),
                  row = xa_sp_centre(s, y, pieces->height);
    const int32_t* own = XA_ROW(const int32_t, *pieces, row) + column;
    const int32_t piece = *own, west = own[-(x > 0)];
    const int32_t north = XA_ROW(const int32_t, *pieces, row - (y > 0))[column];
    // All of a piece has one origin, and looking it up misses the cache: once is enough.
    const bool is_corner = (x == 0 || west != piece) && (y == 0 || north != piece);
    if (piece > 0 && (s->level > 0 || is_corner) &&
        xa_atomic_peek32(&s->origins[piece - 1]) == XA_SP_NONE)
        xa_atomic_store(&s->origins[piece - 1], xa_sp_origin_at(s, s->tally->shift, column, row));
}

// Shifting cuts off part of the previous frame, and may leave several pieces of one region. In two
// passes over the labels, the lowest of them claims the origin, and the others become new regions.

XA_INLINE int32_t* xa_sp_claim_on_origin(const xa_sp_state* s, int32_t label)
{
    const bool is_shifted = s->tally->shift.x || s->tally->shift.y;
    return is_shifted && s->origins[label] >= 0 ? &s->ranks[s->origins[label] % s->capacity] : NULL;
}

XA_INLINE void xa_sp_claim_origin(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    int32_t* claim = xa_sp_claim_on_origin(s, label);
    if (claim)
        xa_atomic_lower32(claim, label);
}

XA_INLINE void xa_sp_disown(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    const int32_t* claim = xa_sp_claim_on_origin(s, label);
    if (claim && *claim != label)
        s->origins[label] = XA_SP_NONE;
}

#endif
