// Repairs the regions that a mask or coarse cells have cut in pieces, and enforces min_area.
//
// The 4-connected pieces of each label are found by union-find, and each is named by its root
// pixel. A piece is weak if it is below min_area or not the largest of its label. In each round,
// every weak piece joins the neighbouring piece whose region is nearest in mean colour, the one
// with the earliest root on ties. That at least doubles the area of the smallest, so log2(min_area)
// rounds suffice. What remains is numbered in the raster order of its roots.
//
// The functions that take (x, y) are passes over all pixels, listed in the order of use. Within a
// pass, pixels may go in any order or in parallel: where it reads a parent that it also writes, the
// old and the new one lead to the same root. `spare` holds each pixel's parent. `colours`, no
// longer needed, holds at each root the area of its piece, and in the end its final label.
#ifndef XA_SUPERPIXELS_MATHS_REPAIR_H
#define XA_SUPERPIXELS_MATHS_REPAIR_H

#include "platform/atomics.h"
#include "superpixels/maths/video.h"

enum { XA_SP_RUN = 16 }; // a run is a stretch of one label in a row, cut every so many columns

XA_INLINE int32_t xa_sp_root(const int32_t* parents, int32_t pixel)
{
    for (int32_t parent = 0; (parent = xa_atomic_peek32(&parents[pixel])) != pixel;)
        pixel = parent;
    return pixel;
}

// Joins the trees of pixels a and b under the earlier root. Tries again if another thread has given
// the later root a parent meanwhile.
XA_INLINE void xa_sp_unite(int32_t* parents, int32_t a, int32_t b)
{
    while (a != b) {
        const int32_t root_a = xa_sp_root(parents, a), root_b = xa_sp_root(parents, b);
        xa_atomic_lower32(&parents[a], root_a); // shortens the way for others
        a = xa_min(root_a, root_b);
        b = xa_max(root_a, root_b);
        const int32_t parent = a == b ? b : xa_atomic_lower32(&parents[b], a);
        b = parent == b ? a : parent;
    }
}

XA_INLINE bool xa_sp_is_root(const xa_sp_state* s, int32_t pixel)
{
    return s->spare[pixel] == pixel && s->labels[pixel] != XA_SP_NONE;
}

XA_INLINE bool xa_sp_starts_run(const xa_sp_state* s, int32_t x, int32_t pixel)
{
    return x % XA_SP_RUN == 0 || s->labels[pixel - 1] != s->labels[pixel];
}

// Makes each run a tree, and clears the areas.
XA_INLINE void xa_sp_plant_runs(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    s->spare[pixel] = xa_sp_starts_run(s, x, pixel) ? pixel : pixel - 1;
    s->colours[pixel] = 0;
}

// Unites runs of one label that touch. A pixel leaves the link upwards to its left neighbour if
// that can make it.
XA_INLINE void xa_sp_link_runs(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x, label = s->labels[pixel];
    if (label == XA_SP_NONE)
        return;
    const bool left = xa_sp_label_at(s, x - 1, y) == label;
    if (left && x % XA_SP_RUN == 0)
        xa_sp_unite(s->spare, pixel - 1, pixel);
    if (xa_sp_label_at(s, x, y - 1) == label && !(left && xa_sp_label_at(s, x - 1, y - 1) == label))
        xa_sp_unite(s->spare, pixel - s->width, pixel);
}

// Points every pixel straight at its root, and sums the areas there, a run at a time.
XA_INLINE void xa_sp_measure_pieces(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    if (s->labels[pixel] == XA_SP_NONE || !xa_sp_starts_run(s, x, pixel))
        return;
    const int32_t root = xa_sp_root(s->spare, pixel);
    int32_t length = 0;
    do
        xa_atomic_store(&s->spare[pixel + length++], root);
    while (x + length < s->width && !xa_sp_starts_run(s, x + length, pixel + length));
    xa_atomic_add32(&s->colours[root], length);
}

// Leaves in `offers` the root of each label's largest piece, the earliest on ties.
XA_INLINE void xa_sp_find_largest_pieces(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    if (!xa_sp_is_root(s, pixel))
        return;
    s->piece_offers[pixel] = XA_SP_NO_OFFER;
    xa_atomic_lower64(&s->offers[s->labels[pixel]],
                      xa_sp_offer(INT32_MAX - s->colours[pixel], pixel));
}

XA_INLINE bool xa_sp_is_stray(const xa_sp_state* s, int32_t root)
{
    return xa_sp_offered(s->offers[s->labels[root]]) != root;
}

// If the piece at `root` is weak, offers it the piece at `other`, and notes that this round has
// work.
XA_INLINE void xa_sp_offer_if_weak(const xa_sp_state* s, int32_t root, int32_t other)
{
    if (s->colours[root] >= s->min_area && !xa_sp_is_stray(s, root))
        return;
    const int32_t distance = xa_sp_difference(s, s->labels[root], s->labels[other]);
    xa_atomic_lower64(&s->piece_offers[root], xa_sp_offer(distance, other));
    xa_atomic_store(&s->tally->repairs, s->turn + 1);
}

// The three passes of a round. If the first leaves the tally's `repairs` at `turn` or less, it has
// found no weak piece with a neighbour, and the other two and all later rounds have nothing to do.

XA_INLINE bool xa_sp_has_repairs(const xa_sp_state* s, int32_t rounds)
{
    return xa_atomic_peek32(&s->tally->repairs) >= rounds;
}

XA_INLINE void xa_sp_offer_pieces(const xa_sp_state* s, int32_t x, int32_t y)
{
    if (!xa_sp_has_repairs(s, s->turn))
        return;
    const int32_t pixel = y * s->width + x;
    for (int down = 0; down < 2 && s->labels[pixel] != XA_SP_NONE; down++) {
        if (xa_sp_label_at(s, x + 1 - down, y + down) == XA_SP_NONE)
            continue;
        const int32_t a = s->spare[pixel], b = s->spare[pixel + (down ? s->width : 1)];
        if (a != b) {
            xa_sp_offer_if_weak(s, a, b);
            xa_sp_offer_if_weak(s, b, a);
        }
    }
}

// Hangs each weak piece under its best offer. Of two that chose each other, only one moves.
XA_INLINE void xa_sp_join_pieces(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    if (!xa_sp_has_repairs(s, s->turn + 1) || !xa_sp_is_root(s, pixel) ||
        s->piece_offers[pixel] == XA_SP_NO_OFFER)
        return;
    const int32_t other = xa_sp_offered(s->piece_offers[pixel]);
    if (xa_sp_offered(s->piece_offers[other]) != pixel ||
        xa_sp_yields(pixel, s->colours[pixel], other, s->colours[other]))
        s->spare[pixel] = other;
}

// Points every pixel straight at its new root, and moves the areas of the joined pieces there.
XA_INLINE void xa_sp_settle_pieces(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    if (!xa_sp_has_repairs(s, s->turn + 1) || s->labels[pixel] == XA_SP_NONE)
        return;
    const int32_t root = xa_sp_root(s->spare, pixel);
    xa_atomic_store(&s->spare[pixel], root);
    if (root == pixel) {
        s->piece_offers[pixel] = XA_SP_NO_OFFER;
    } else if (s->colours[pixel]) {
        xa_atomic_add32(&s->colours[root], s->colours[pixel]);
        s->colours[pixel] = 0;
    }
}

// Writes a pixel's output, once `colours` holds the final label at each root.
XA_INLINE void xa_sp_write_piece(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t pixel = y * s->width + x;
    int32_t* row = XA_ROW(int32_t, s->views.labels, y);
    row[x] = s->labels[pixel] == XA_SP_NONE ? XA_SP_NONE : s->colours[s->spare[pixel]];
}

#endif
