// The state of a segmentation in progress, and the small steps on it that all back ends share.
// model.h defines the symbols.
#ifndef XA_SUPERPIXELS_MATHS_STATE_H
#define XA_SUPERPIXELS_MATHS_STATE_H

#include "superpixels/maths/model.h"

#include <string.h>

enum { XA_SP_CLOSENESS_BITS = 24, XA_SP_MAX_PRIOR_AREA = 1 << 29 };

// The caller's arguments, for one image or a batch.
typedef struct xa_sp_views {
    xa_image image, mask, previous, previous_ids;
    xa_image labels, count, origins, ids;
} xa_sp_views;

// The kinds of pairs of pixels whose contrast shows how a frame starts: see video.h. Pairs in a
// region are a kind for each of the 3 x 3 shifts that a round tries.
enum { XA_SP_SHIFTS = 9, XA_SP_ADJACENT = XA_SP_SHIFTS, XA_SP_APART, XA_SP_PAIR_KINDS };

// For each kind: the number of pairs above bit 32, and their contrasts' sum below. Threads share
// out over several such counts, since atomic additions to one cache line take turns.
enum { XA_SP_PAIR_COUNTS = 16 };

typedef struct xa_sp_pair_count {
    alignas(128) int64_t of[XA_SP_PAIR_KINDS];
} xa_sp_pair_count;

typedef struct xa_sp_shift {
    int32_t x, y;
} xa_sp_shift;

// How a frame starts: see video.h. Bits, so that a set of them is a number.
enum { XA_SP_FRESH = 1, XA_SP_MOVING = 2, XA_SP_STILL = 4, XA_SP_ANY_START = 7 };

// Numbers that depend on the image. They live in scratch, since the host queues all of a device's
// work without reading them.
typedef struct xa_sp_tally {
    int32_t slots;   // labels given out so far, some of them to regions that are empty by now
    int32_t regions; // those that are not empty, or INT32_MAX until a round has counted them
    int32_t elders;  // labels from here on have split off the regions of the previous frame
    int32_t start;   // XA_SP_FRESH, or how this frame starts from those regions
    int32_t fault;   // nonzero if the image holds a number that its kind of colour does not allow
    int32_t repairs; // rounds of repair that have found work
    int32_t queued;  // the entries of `queue` that BASS's splits have taken in this round

    // Only for video.h.
    xa_sp_shift shift; // from a pixel to its place in the previous frame
    xa_sp_shift guess; // the best shift so far
    bool is_settled;   // no better one is sought
    double unshifted;  // R without a shift
} xa_sp_tally;

typedef enum xa_sp_pattern { XA_SP_RECTANGLES, XA_SP_HONEYCOMB, XA_SP_PIECES } xa_sp_pattern;

// The starting partition: see start.h.
typedef struct xa_sp_grid {
    xa_sp_pattern pattern;
    int32_t rows, count;
    int32_t prior_area; // A of every starting region, as `prior_areas` holds it
    double side;        // of a hexagon
} xa_sp_grid;

// Four channels of raw colour: see spectra.h.
typedef struct xa_sp_quad {
    alignas(8) uint16_t of[4];
} xa_sp_quad;

// Its pointers are into the back end's scratch. In a batch they are those of the first item, and
// each further item's lie `item_bytes` on.
typedef struct xa_sp_state {
    xa_sp_views views;
    xa_channel_order order;
    int32_t chroma_knee;
    xa_sp_grid grid;
    size_t item_bytes;

    // A device decides by itself how a frame starts. So the host queues the work for every case,
    // and each piece knows the starts that it applies to.
    int32_t starts;
    int32_t turn; // the rounds of this kind that came before

    // The level in use, whose cells are 2^level pixels wide, and its planes, whose rows are `width`
    // cells without padding. Each stage has its own use for `spare`.
    int32_t level, width, height;
    int32_t *colours, *coarser_colours;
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
    int32_t* prior_areas; // in pixels, or for BASS in XA_BASS_AREA_UNITs
    int32_t* origins;     // the label in the previous frame
    uint64_t* offers;     // the best neighbour to merge with (xa_sp_offer), or XA_SP_NO_OFFER
    int32_t* ranks;       // of the split or merge proposed
    int32_t* targets;     // the label that an accepted proposal gives cells to, or XA_SP_NONE

    xa_sp_tally* tally;

    // Only for repair.h.
    uint64_t* piece_offers; // by root pixel: the best piece to join
    int32_t* row_starts;    // by row, on CUDA: the number of roots above it

    // Only for video.h. The first three are 0 without a previous frame.
    int32_t inertia;    // what a cell must gain to move
    int32_t reluctance; // the ranks that two regions of the previous frame lose when they merge
    int32_t reach;      // between two pixels that are apart
    int32_t step;       // between the shifts that a round tries, or the places of seeds
    int32_t fewest_pieces;
    xa_sp_pair_count* pairs;
    xa_count* pieces; // how many the previous labels have

    // Only for raw colour: spectra.h and scale.h.
    int32_t quads; // in a spectrum; 0 for sRGB
    xa_sp_quad *spectra, *coarser_spectra, *mean_spectra;
    int64_t* spectrum_sums;
    struct xa_sp_scale* scale;
    double sigma; // the option's; for BASS too

    // Only for bass.h.
    struct xa_bass_model* bass_models;
    int64_t* squares;
    int32_t* queue;
    float colour_weight, beta;
    double log_alpha;
} xa_sp_state;

#define XA_SP_NO_OFFER UINT64_MAX

XA_INLINE bool xa_sp_applies(const xa_sp_state* s)
{
    return s->starts == XA_SP_ANY_START || s->starts & s->tally->start;
}

XA_INLINE int32_t xa_sp_label_at(const xa_sp_state* s, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < s->width && y < s->height ? s->labels[y * s->width + x]
                                                             : XA_SP_NONE;
}

XA_INLINE bool xa_sp_is_in_mask(const xa_sp_state* s, int32_t x, int32_t y)
{
    return !s->views.mask.data || XA_ROW(const uint8_t, s->views.mask, y)[x];
}

// The pixel at the `index`-th of a sequence of places that covers the image evenly, however early
// it is cut off. Its steps are the inverses of the plastic number and of its square (Roberts's R2).
XA_INLINE void xa_sp_scatter(const xa_sp_state* s, uint32_t index, int32_t* x, int32_t* y)
{
    const uint32_t across = index * 0xc13fa9a9u + 0x80000000u,
                   down = index * 0x91e10da5u + 0x80000000u;
    *x = (int32_t)((uint64_t)across * (uint32_t)s->width >> 32);
    *y = (int32_t)((uint64_t)down * (uint32_t)s->height >> 32);
}

XA_INLINE void xa_sp_clear_sums(const xa_sp_state* s, int32_t label)
{
    for (int i = 0; i < XA_SP_SUMS; i++)
        s->sums[label].of[i] = 0;
}

// A pass over the labels, before anything else.
XA_INLINE void xa_sp_reset(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    if (label == 0) {
        memset(s->tally, 0, sizeof *s->tally);
        s->tally->slots = s->grid.count;
        s->tally->regions = s->tally->elders = INT32_MAX;
        s->tally->start = XA_SP_FRESH;
        for (int i = 0; s->views.previous.data && i < XA_SP_PAIR_COUNTS; i++)
            for (int kind = 0; kind < XA_SP_PAIR_KINDS; kind++)
                s->pairs[i].of[kind] = 0;
    }
    xa_sp_clear_sums(s, label);
    s->prior_areas[label] = s->grid.prior_area;
    s->origins[label] = s->targets[label] = XA_SP_NONE;
    s->offers[label] = XA_SP_NO_OFFER;
    s->ranks[label] = INT32_MAX;
}

XA_INLINE void xa_sp_fit_region(const xa_sp_state* s, int32_t label)
{
    const int32_t prior_area = xa_max(s->prior_areas[label] >> 2 * s->level, 1);
    s->models[label] = xa_sp_fit(&s->sums[label], prior_area, s->spatial_weight);
}

// Writes a count and its status to the caller's xa_count at `place`.
XA_INLINE void xa_sp_report(const xa_image* place, int32_t count, bool fault)
{
    const xa_count result = {count, fault ? XA_ERROR_DATA : XA_OK};
    *(xa_count*)place->data = result;
}

XA_INLINE void xa_sp_report_count(const xa_sp_state* s, int32_t count)
{
    s->tally->regions = count;
    xa_sp_report(&s->views.count, count, s->tally->fault);
}

#endif
