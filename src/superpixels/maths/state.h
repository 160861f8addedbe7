// The state of a segmentation in progress, and the small steps on it that all back ends share.
// model.h defines the symbols.
#ifndef XA_SUPERPIXELS_MATHS_STATE_H
#define XA_SUPERPIXELS_MATHS_STATE_H

#include "superpixels/maths/model.h"

enum { XA_SP_CLOSENESS_BITS = 24, XA_SP_MAX_PRIOR_AREA = 1 << 29 };

// Counts that depend on the image. They live in scratch, since the host queues all of a device's
// work without reading them.
typedef struct xa_sp_tally {
    int32_t slots;   // labels given out so far, some of them to regions that are empty by now
    int32_t regions; // those that are not empty, or INT32_MAX until a round has counted them
    int32_t fault;   // nonzero if the image holds a NaN or a float beyond -1 ... 2
    int32_t repairs; // rounds of repair that have found work
} xa_sp_tally;

// The starting partition: `count` rectangles in `rows` rows.
typedef struct xa_sp_grid {
    int32_t rows, count;
    int32_t first_label; // labels below it are kept for the previous frame's regions
    int32_t prior_area;  // A of every starting region, in pixels
} xa_sp_grid;

// Its pointers are into the back end's scratch.
typedef struct xa_sp_state {
    // The level in use, whose cells are 2^level pixels wide, and its planes, whose rows are `width`
    // cells without padding. Each stage has its own use for `spare`.
    int32_t level, width, height;
    int32_t* colours;
    int32_t *labels, *spare;

    int32_t spatial_weight; // 16 w sigma^2, for xa_sp_fit
    int32_t potts;          // beta sigma^2 at this level, for xa_sp_choose
    // For xa_sp_rank in proposals.h: w' sigma^2 per squared quarter cell, with XA_SP_CLOSENESS_BITS
    // fractional bits, and the offset that puts a gain of 1 at the middle rank.
    int32_t closeness;
    int32_t rank_offset;
    int32_t min_area; // in pixels

    // Tables with an entry for each label, up to `capacity`.
    int32_t capacity;
    xa_sp_sums* sums;
    xa_sp_model* models;
    int32_t* prior_areas; // in pixels
    int32_t* origins;     // the label in the previous frame
    uint64_t* offers;     // the best neighbour to merge with (xa_sp_offer), or XA_SP_NO_OFFER
    int32_t* ranks;       // of the split or merge proposed
    int32_t* targets;     // the label that an accepted proposal gives cells to, or XA_SP_NONE

    xa_sp_tally* tally;

    // Only for repair.h.
    uint64_t* piece_offers; // by root pixel: the best piece to join
    int32_t* row_starts;    // by row, on CUDA: the number of roots above it
} xa_sp_state;

#define XA_SP_NO_OFFER UINT64_MAX

XA_INLINE int32_t xa_sp_label_at(const xa_sp_state* s, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < s->width && y < s->height ? s->labels[y * s->width + x]
                                                             : XA_SP_NONE;
}

XA_INLINE void xa_sp_clear_sums(const xa_sp_state* s, int32_t label)
{
    for (int i = 0; i < XA_SP_SUMS; i++)
        s->sums[label].of[i] = 0;
}

XA_INLINE void xa_sp_reset_region(const xa_sp_state* s, const xa_sp_grid* grid, int32_t label)
{
    xa_sp_clear_sums(s, label);
    s->prior_areas[label] = grid->prior_area;
    s->origins[label] = label < grid->first_label ? label : XA_SP_NONE;
    s->offers[label] = XA_SP_NO_OFFER;
    s->targets[label] = XA_SP_NONE;
}

XA_INLINE void xa_sp_reset_tally(const xa_sp_state* s, const xa_sp_grid* grid)
{
    const xa_sp_tally tally = {grid->first_label + grid->count, INT32_MAX, 0, 0};
    *s->tally = tally;
}

XA_INLINE void xa_sp_fit_region(const xa_sp_state* s, int32_t label)
{
    const int32_t prior_area = xa_max(s->prior_areas[label] >> 2 * s->level, 1);
    s->models[label] = xa_sp_fit(&s->sums[label], prior_area, s->spatial_weight);
}

// A cell starts with the previous frame's label at its centre or, failing that, with the grid's.
XA_INLINE int32_t xa_sp_first_label(const xa_sp_state* s, const xa_sp_grid* grid,
                                    const xa_image* previous, int32_t x, int32_t y)
{
    if (previous->data) {
        const int32_t pixel_x = xa_min((2 * x + 1) << s->level >> 1, previous->width - 1);
        const int32_t pixel_y = xa_min((2 * y + 1) << s->level >> 1, previous->height - 1);
        const int32_t label = XA_ROW(const int32_t, *previous, pixel_y)[pixel_x];
        if (label >= 0 && label < grid->first_label)
            return label;
    }
    const uint64_t rows = (uint64_t)grid->rows, count = (uint64_t)grid->count;
    const uint64_t row = (uint64_t)y * rows / (uint64_t)s->height;
    const uint64_t first = row * count / rows, columns = (row + 1) * count / rows - first;
    return grid->first_label + (int32_t)(first + (uint64_t)x * columns / (uint64_t)s->width);
}

// The label of a cell's parent, once the level above has moved to `spare`.
XA_INLINE int32_t xa_sp_inherited_label(const xa_sp_state* s, int32_t x, int32_t y)
{
    return s->spare[(y >> 1) * ((s->width + 1) >> 1) + (x >> 1)];
}

// Writes a count and its status to the caller's xa_count at `place`.
XA_INLINE void xa_sp_report(const xa_image* place, int32_t count, bool fault)
{
    const xa_count result = {count, fault ? XA_ERROR_DATA : XA_OK};
    *(xa_count*)place->data = result;
}

// Writes the origin of `label`, whose final label is `number`, if the caller's table has that row.
XA_INLINE void xa_sp_report_origin(const xa_sp_state* s, const xa_image* origins, int32_t number,
                                   int32_t label)
{
    if (number < origins->height)
        *XA_ROW(int32_t, *origins, number) = s->origins[label];
}

#endif
