// Makes spectra (spectra.h) of raw colour: a value v becomes 2^15 + (v - centre) UNIT / sigma.
//
// Both come from *probes*, pixels scattered over the image. A probe's *spread* is its distance from
// a probe far away, and its *roughness* that from the pixel next to it. Unless it is given,
//     sigma = lower quartile of the spreads / 32 + median roughness,
// which scales with the values, ignores their offset, and is not moved by a few wild ones, or by a
// fill over half of the image. Spreads of 0 do not count, or a plain background would leave no
// scale; nor do the rest if they are so few that hot pixels could explain them. The centre is the
// probe of that spread, and so an ordinary pixel.
#ifndef XA_SUPERPIXELS_MATHS_SCALE_H
#define XA_SUPERPIXELS_MATHS_SCALE_H

#include "core/intensity_sums.h"
#include "superpixels/maths/spectra.h"

#include <float.h>
#include <math.h>

enum { XA_SP_PROBES = 512, XA_SP_TRIES = 256, XA_SP_FEWEST_PROBES = 8 };
enum { XA_SP_SPREAD, XA_SP_ROUGHNESS, XA_SP_GAUGES };

typedef struct xa_sp_scale {
    double gauges[XA_SP_GAUGES][XA_SP_PROBES]; // negative where they do not count
    double quantiles[XA_SP_GAUGES];
    int32_t centre_x, centre_y;
} xa_sp_scale;

XA_INLINE double xa_sp_raw_value(const xa_image* image, int32_t x, int32_t y, int32_t channel)
{
    const xa_voxel at = {x * image->channels + channel, y, 0, 0};
    return image->type == XA_F32   ? XA_PIXEL(float, *image, at)
           : image->type == XA_F64 ? XA_PIXEL(double, *image, at)
                                   : (double)xa_integer_at(image, at);
}

// Finds a probe's place, and returns whether that is in the mask.
XA_INLINE bool xa_sp_find_probe(const xa_sp_state* s, int32_t probe, int32_t* x, int32_t* y)
{
    for (int32_t attempt = 0; attempt < XA_SP_TRIES; attempt++) {
        xa_sp_scatter(s, (uint32_t)(attempt * XA_SP_PROBES + probe), x, y);
        if (xa_sp_is_in_mask(s, *x, *y))
            return true;
    }
    return false;
}

// A pass over the probes in x, and the gauges in y.
XA_INLINE void xa_sp_gauge(const xa_sp_state* s, int32_t probe, int32_t gauge)
{
    int32_t x = 0, y = 0, other_x = 0, other_y = 0;
    bool counts = xa_sp_find_probe(s, probe, &x, &y);
    if (gauge == XA_SP_SPREAD) {
        // Any fixed step would pair all probes at one offset.
        counts &= xa_sp_find_probe(s, (probe * 149 + 77) % XA_SP_PROBES, &other_x, &other_y);
    } else {
        other_x = xa_min(x + probe % 2, s->width - 1);
        other_y = xa_min(y + 1 - probe % 2, s->height - 1);
        counts &= xa_sp_is_in_mask(s, other_x, other_y);
    }
    double squares = 0;
    for (int32_t c = 0; c < s->views.image.channels; c++) {
        const double difference = xa_sp_raw_value(&s->views.image, x, y, c) -
                                  xa_sp_raw_value(&s->views.image, other_x, other_y, c);
        squares += difference * difference;
    }
    counts &= squares <= DBL_MAX && (squares > 0 || gauge == XA_SP_ROUGHNESS);
    s->scale->gauges[gauge][probe] = counts ? sqrt(squares) : -1;
}

// The same again. The probe that finds itself at the quantile reports, or else the lowest.
XA_INLINE void xa_sp_find_quantiles(const xa_sp_state* s, int32_t probe, int32_t gauge)
{
    const double *all = s->scale->gauges[gauge], own = all[probe];
    int32_t before = 0, left_out = 0;
    for (int32_t i = 0; i < XA_SP_PROBES; i++) {
        before += (all[i] < own) | ((all[i] == own) & (i < probe));
        left_out += all[i] < 0;
    }
    const int32_t counted = XA_SP_PROBES - left_out;
    const int32_t quantile = left_out + (counted - 1) / (gauge == XA_SP_SPREAD ? 4 : 2);
    if (before != (counted < XA_SP_FEWEST_PROBES ? 0 : quantile))
        return;
    s->scale->quantiles[gauge] = own > 0 ? own : 0;
    if (gauge == XA_SP_SPREAD &&
        !xa_sp_find_probe(s, probe, &s->scale->centre_x, &s->scale->centre_y))
        s->scale->centre_x = XA_SP_NONE;
}

// A pass over the quads of the pixels. Where no sigma could be measured, any difference saturates.
XA_INLINE void xa_sp_make_spectra(const xa_sp_state* s, int32_t x, int32_t y)
{
    const xa_image* image = &s->views.image;
    const xa_sp_scale* scale = s->scale;
    const double measured = scale->quantiles[XA_SP_SPREAD] / 32 + scale->quantiles[XA_SP_ROUGHNESS];
    const double gain = XA_SP_SPECTRAL_UNIT / (s->sigma > 0 ? s->sigma : fmax(measured, 1e-300));
    const int32_t column = x / s->quads, first = x % s->quads * 4, pixel = y * s->width + column;
    const bool counts = xa_sp_is_in_mask(s, column, y);
    xa_sp_quad quad = {{0}};
    for (int c = 0; c < 4; c++) {
        if (!counts || first + c >= image->channels)
            continue;
        const double value = xa_sp_raw_value(image, column, y, first + c);
        if (!(fabs(value) <= DBL_MAX))
            xa_atomic_store(&s->tally->fault, 1);
        const double centre =
            scale->centre_x == XA_SP_NONE
                ? 0
                : xa_sp_raw_value(image, scale->centre_x, scale->centre_y, first + c);
        const double step = (value - centre) * gain + 32768.5;
        quad.of[c] = (uint16_t)(step > 0 ? step < UINT16_MAX ? step : UINT16_MAX : 0);
    }
    xa_sp_spectrum(s, pixel)[first / 4] = quad;
    if (first == 0)
        s->colours[pixel] = counts ? 0 : XA_SP_MASKED;
}

#endif
