// Raw colour. A cell's *spectrum* holds its channels in 16 bits each, with zeros up to a whole
// number of quads. scale.h makes sigma XA_SP_SPECTRAL_UNIT steps. The packed colours (colour.h) are
// then 0 but for the mask, so a spectral distance is simply added to theirs.
//
// The regions' sums of spectra are not kept in step with the labels: every fit finds them anew.
#ifndef XA_SUPERPIXELS_MATHS_SPECTRA_H
#define XA_SUPERPIXELS_MATHS_SPECTRA_H

#include "platform/atomics.h"
#include "superpixels/maths/state.h"

enum {
    XA_SP_MAX_RAW_CHANNELS = 256,
    XA_SP_SPECTRAL_UNIT = 16,
    // The sigma that the weights are worked out for, in the units of a packed colour.
    XA_SP_RAW_DEVIATION = XA_SP_SPECTRAL_UNIT / 2,
    XA_SP_MAX_DISTANCE = 1 << 28, // (2,048 sigma)^2
    XA_SP_STRETCH = 16            // the cells of a row that are summed at once
};

XA_INLINE xa_sp_quad* xa_sp_spectrum(const xa_sp_state* s, int32_t cell)
{
    return s->spectra + (int64_t)cell * s->quads;
}

XA_INLINE xa_sp_quad* xa_sp_mean_spectrum(const xa_sp_state* s, int32_t label)
{
    return s->mean_spectra + (int64_t)label * s->quads;
}

XA_INLINE int64_t* xa_sp_spectrum_sums(const xa_sp_state* s, int32_t label, int32_t quad)
{
    return s->spectrum_sums + 4 * ((int64_t)label * s->quads + quad);
}

XA_INLINE uint64_t xa_sp_square(int32_t difference)
{
    const uint32_t square = (uint32_t)difference * (uint32_t)difference;
    return square;
}

// A sum of squared differences, in the units of xa_sp_colour_distance.
XA_INLINE int32_t xa_sp_distance_of(uint64_t squares)
{
    return squares / 4 < XA_SP_MAX_DISTANCE ? (int32_t)(squares / 4) : (int32_t)XA_SP_MAX_DISTANCE;
}

XA_INLINE int32_t xa_sp_spectral_distance(const xa_sp_state* s, const xa_sp_quad* p,
                                          const xa_sp_quad* q)
{
    uint64_t squares = 0;
    for (int32_t i = 0; i < s->quads; i++) {
        const xa_sp_quad a = p[i], b = q[i];
        for (int c = 0; c < 4; c++)
            squares += xa_sp_square(a.of[c] - b.of[c]);
    }
    return xa_sp_distance_of(squares);
}

// The squared distances in either kind of colour: between cells, a cell and a region, and regions.

XA_INLINE int32_t xa_sp_contrast(const xa_sp_state* s, int32_t cell, int32_t other)
{
    return s->quads ? xa_sp_spectral_distance(s, xa_sp_spectrum(s, cell), xa_sp_spectrum(s, other))
                    : xa_sp_colour_distance(s->colours[cell], s->colours[other]);
}

XA_INLINE int32_t xa_sp_misfit(const xa_sp_state* s, int32_t cell, int32_t label)
{
    return s->quads
               ? xa_sp_spectral_distance(s, xa_sp_spectrum(s, cell), xa_sp_mean_spectrum(s, label))
               : xa_sp_colour_distance(s->colours[cell], s->models[label].gaussians.colour);
}

XA_INLINE int32_t xa_sp_difference(const xa_sp_state* s, int32_t a, int32_t b)
{
    return s->quads
               ? xa_sp_spectral_distance(s, xa_sp_mean_spectrum(s, a), xa_sp_mean_spectrum(s, b))
               : xa_sp_colour_distance(s->models[a].gaussians.colour,
                                       s->models[b].gaussians.colour);
}

// The passes below take one quad of an element: their x is the element's times `quads`, plus the
// quad's index.

// Over the cells of the level above: as xa_sp_coarse_colour.
XA_INLINE void xa_sp_halve_spectra(const xa_sp_state* s, int32_t x, int32_t y)
{
    int32_t sums[4] = {0}, n = 0;
    for (int i = 0; i < 4; i++) {
        const int32_t cell = xa_min(2 * y + i / 2, s->height - 1) * s->width +
                             xa_min(x / s->quads * 2 + i % 2, s->width - 1);
        const xa_sp_quad quad = xa_sp_spectrum(s, cell)[x % s->quads];
        const int32_t counts = s->colours[cell] != XA_SP_MASKED;
        n += counts;
        for (int c = 0; c < 4; c++)
            sums[c] += counts * quad.of[c];
    }
    xa_sp_quad mean;
    for (int c = 0; c < 4; c++)
        mean.of[c] = (uint16_t)((sums[c] + n / 2) / xa_max(n, 1));
    s->coarser_spectra[(int64_t)y * xa_divide_up(s->width, 2) * s->quads + x] = mean;
}

// The three passes of a fit. The first and the last are over the labels in x, and the quads in y.
XA_INLINE void xa_sp_clear_spectra(const xa_sp_state* s, int32_t label, int32_t quad)
{
    for (int c = 0; c < 4; c++)
        xa_sp_spectrum_sums(s, label, quad)[c] = 0;
}

// Over the stretches.
XA_INLINE void xa_sp_sum_spectra(const xa_sp_state* s, int32_t x, int32_t y)
{
    const int32_t quad = x % s->quads, left = x / s->quads * XA_SP_STRETCH;
    const int32_t first = y * s->width + left, end = first + xa_min(XA_SP_STRETCH, s->width - left);
    int32_t run[4] = {0};
    for (int32_t cell = first; cell < end; cell++) {
        const xa_sp_quad own = xa_sp_spectrum(s, cell)[quad];
        const int32_t label = s->labels[cell];
        for (int c = 0; c < 4; c++)
            run[c] += own.of[c];
        if (cell + 1 < end && s->labels[cell + 1] == label)
            continue;
        for (int c = 0; c < 4; c++) {
            if (label != XA_SP_NONE && run[c])
                xa_atomic_add64(&xa_sp_spectrum_sums(s, label, quad)[c], run[c]);
            run[c] = 0;
        }
    }
}

XA_INLINE void xa_sp_average_spectra(const xa_sp_state* s, int32_t label, int32_t quad)
{
    const int64_t n = s->sums[label].of[XA_SP_N], *sums = xa_sp_spectrum_sums(s, label, quad);
    xa_sp_quad mean;
    for (int c = 0; c < 4; c++)
        mean.of[c] = (uint16_t)(n ? xa_sp_rounded_mean(sums[c], n) : 0);
    xa_sp_mean_spectrum(s, label)[quad] = mean;
}

// Adds one quad of the cells `first` + i, for the bits i of `cells`.
XA_INLINE void xa_sp_add_quads(const xa_sp_state* s, int32_t first, uint32_t cells, int32_t quad,
                               int32_t sums[4])
{
    for (; cells; cells &= cells - 1) {
        const xa_sp_quad own = xa_sp_spectrum(s, first + (int32_t)xa_lowest_bit(cells))[quad];
        for (int c = 0; c < 4; c++)
            sums[c] += own.of[c];
    }
}

// One quad's squared differences between the means of a part of a region, of `n` cells with these
// sums, and of the rest. Neither may be empty.
XA_INLINE uint64_t xa_sp_squares_between_parts(const xa_sp_state* s, int32_t label, int32_t quad,
                                               int64_t n, const int32_t sums[4])
{
    const int64_t* whole = xa_sp_spectrum_sums(s, label, quad);
    uint64_t squares = 0;
    for (int c = 0; c < 4; c++)
        squares +=
            xa_sp_square(xa_sp_rounded_mean(sums[c], n) -
                         xa_sp_rounded_mean(whole[c] - sums[c], s->sums[label].of[XA_SP_N] - n));
    return squares;
}

#endif
