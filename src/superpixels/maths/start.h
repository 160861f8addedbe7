// The labels that the cells of a level start with.
#ifndef XA_SUPERPIXELS_MATHS_START_H
#define XA_SUPERPIXELS_MATHS_START_H

#include "superpixels/maths/previous.h"

#define XA_SP_ROOT_3 1.7320508075688772

// `count` rectangles in `rows` rows.
XA_INLINE int32_t xa_sp_rectangle_at(const xa_sp_state* s, int32_t x, int32_t y)
{
    const uint64_t rows = (uint64_t)s->grid.rows, count = (uint64_t)s->grid.count;
    const uint64_t row = (uint64_t)y * rows / (uint64_t)s->height;
    const uint64_t first = row * count / rows, columns = (row + 1) * count / rows - first;
    return (int32_t)(first + (uint64_t)x * columns / (uint64_t)s->width);
}

// BASS's honeycomb, of hexagons of side h and width w = sqrt(3) h. Centre (i, j) lies at y = 1.5 h
// j and x = w i, plus w / 2 if j is even. A pixel takes the nearest, the later in row order on
// ties.
XA_INLINE int32_t xa_sp_hexagon_at(const xa_sp_grid* grid, int32_t x, int32_t y)
{
    const double width = XA_SP_ROOT_3 * grid->side, pitch = 1.5 * grid->side;
    const int32_t columns = grid->count / grid->rows, above = (int32_t)(y / pitch);
    int32_t nearest = 0;
    double least = 0;
    for (int32_t j = above; j <= above + 1; j++) {
        const double across = x / width - (j % 2 ? 0 : 0.5);
        const int32_t i = xa_min((int32_t)(across + 0.5), columns - 1);
        const double dx = (across - i) * width, dy = y - j * pitch;
        if (j == above || dx * dx + dy * dy <= least) {
            least = dx * dx + dy * dy;
            nearest = j * columns + i;
        }
    }
    return nearest;
}

XA_INLINE int32_t xa_sp_first_label(const xa_sp_state* s, xa_sp_pattern pattern, int32_t x,
                                    int32_t y)
{
    return pattern == XA_SP_RECTANGLES  ? xa_sp_rectangle_at(s, x, y)
           : pattern == XA_SP_HONEYCOMB ? xa_sp_hexagon_at(&s->grid, x, y)
                                        : xa_sp_piece_at(s, x, y);
}

// The label of a cell's parent, once the level above has moved to `spare`.
XA_INLINE int32_t xa_sp_inherited_label(const xa_sp_state* s, int32_t x, int32_t y)
{
    return s->spare[(y >> 1) * ((s->width + 1) >> 1) + (x >> 1)];
}

#endif
