// BASS as published: Uziel, Ronen and Freifeld, "Bayesian Adaptive Superpixel Segmentation", ICCV
// 2019, with the formulae of its authors' CUDA code. This file has the model and a pixel's move,
// and bass_tests.h the splits and merges.
//
// A colour c is CIELAB over 100. A region of n pixels has their mean colour mu, their mean position
// m, and from their scatter matrix C and its prior area A the covariance
//     Sigma = (A^2 I + C) / (n + 50 A - 3).
// Giving it a pixel at p, of whose 8 neighbours d are in other regions, costs
//     E = |c - mu|^2 / (sigma / 2)^2 + (p - m)' Sigma^-1 (p - m) + log det Sigma + beta d.
//
// The sums are integers, and all else uses only the operations that IEEE 754 rounds exactly, so
// every device gets the same bits.
#ifndef XA_SUPERPIXELS_MATHS_BASS_H
#define XA_SUPERPIXELS_MATHS_BASS_H

#include "superpixels/maths/move.h"

#include <float.h>
#include <math.h>

enum {
    XA_BASS_COLOUR_UNIT = 100 * XA_SP_COLOUR_UNIT, // steps of a packed colour in 1 of c
    XA_BASS_AREA_UNIT = 16                         // steps of a prior area in a pixel
};

typedef struct xa_bass_model {
    alignas(16) float colour[3]; // mu, in steps
    float log_determinant;
    float x, y;
    float xx, twice_xy, yy; // of Sigma^-1
    float padding[3];       // written too, since the device loads whole vectors
} xa_bass_model;

// The natural logarithm, to 1e-15. For m within a factor sqrt(2) of 1 and z = (m - 1) / (m + 1),
// log m = 2 (z + z^3 / 3 + z^5 / 5 + ...).
XA_INLINE double xa_bass_log(double value)
{
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    const double z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    XA_UNROLL
    for (int power = 19; power > 0; power -= 2)
        series = series * (z * z) + 1.0 / power;
    return 2 * z * series + exponent * 0.6931471805599453;
}

XA_INLINE xa_bass_model xa_bass_fit(const xa_sp_sums* sums, int32_t prior_area)
{
    const int64_t* of = sums->of;
    xa_bass_model model = {{0}, 0, 0, 0, 0, 0, 0, {0}};
    if (of[XA_SP_N] == 0)
        return model;
    const double n = (double)of[XA_SP_N], area = (double)prior_area / XA_BASS_AREA_UNIT;
    const double x = (double)of[XA_SP_X] / n, y = (double)of[XA_SP_Y] / n;
    const double freedom = n + 50 * area - 3;
    const double xx = (area * area + ((double)of[XA_SP_XX] - n * x * x)) / freedom,
                 xy = ((double)of[XA_SP_XY] - n * x * y) / freedom,
                 yy = (area * area + ((double)of[XA_SP_YY] - n * y * y)) / freedom;
    const double determinant = xx * yy - xy * xy;
    for (int c = 0; c < 3; c++)
        model.colour[c] = (float)((double)of[XA_SP_L + c] / n);
    model.log_determinant = (float)xa_bass_log(determinant);
    model.x = (float)x;
    model.y = (float)y;
    model.xx = (float)(yy / determinant);
    model.twice_xy = (float)(-2 * xy / determinant);
    model.yy = (float)(xx / determinant);
    return model;
}

// A pass over the labels. Choosing and repairing look at the default method's means.
XA_INLINE void xa_bass_fit_region(const xa_sp_state* s, int32_t label, int32_t unused)
{
    (void)unused;
    const xa_sp_sums sums = s->sums[label];
    const xa_sp_model empty = {{0, 0, 0, 0}, 0, 0, 0, 0};
    s->models[label] = sums.of[XA_SP_N] ? xa_sp_means(&sums) : empty;
    s->bass_models[label] = xa_bass_fit(&sums, s->prior_areas[label]);
}

// E, without the Potts term.
XA_INLINE float xa_bass_cost(const xa_sp_state* s, int32_t label, xa_sp_cell cell)
{
    const xa_bass_model model = s->bass_models[label];
    float squares = 0;
    for (int c = 0; c < 3; c++) {
        const float difference = (float)xa_sp_channel(cell.colour, c) - model.colour[c];
        squares += difference * difference;
    }
    const float dx = (float)cell.x - model.x, dy = (float)cell.y - model.y;
    return squares * s->colour_weight + (model.xx * dx + model.twice_xy * dy) * dx +
           model.yy * dy * dy + model.log_determinant;
}

// The simple-point test: a label's ring (move.h) is one unbroken arc, with some of the four edge
// neighbours but not all.
XA_INLINE bool xa_bass_is_simple(int32_t ring)
{
    const int32_t arc_ends = ring & ~(ring >> 1 | ring << 7), edges = ring & XA_SP_EDGE_NEIGHBOURS;
    return (arc_ends & (arc_ends - 1)) == 0 && edges != 0 && edges != XA_SP_EDGE_NEIGHBOURS;
}

// `at` points to a pixel's label in rows of `stride`, where its neighbours must be readable. One
// outside the image or the mask is no other region.
XA_INLINE bool xa_bass_is_boundary(const int32_t* at, int32_t stride)
{
    const int32_t edges[4] = {at[-stride], at[stride], at[-1], at[1]};
    bool differs = false;
    for (int i = 0; i < 4; i++)
        differs |= edges[i] != *at && edges[i] != XA_SP_NONE;
    return differs && *at != XA_SP_NONE;
}

// The label that a pixel takes if it was on a boundary when the sweep began. Unless the labels of
// all its edge neighbours pass the test, it keeps its own. Else it takes the cheapest of them, with
// ties going to north, south, west and east in that order.
XA_INLINE int32_t xa_bass_choose(const xa_sp_state* s, const int32_t* at, int32_t stride,
                                 xa_sp_cell cell)
{
    int32_t best = XA_SP_NONE;
    float lowest = FLT_MAX;
    for (int32_t untried = XA_SP_EDGE_NEIGHBOURS, ring = 0; untried; untried &= ~ring) {
        const int32_t label = at[untried & 1    ? -stride
                                 : untried & 16 ? stride
                                 : untried & 64 ? -1
                                                : 1];
        ring = xa_sp_ring(at - stride, at, at + stride, label);
        if (label == XA_SP_NONE)
            continue;
        if (!xa_bass_is_simple(ring))
            return *at;
        const float cost =
            xa_bass_cost(s, label, cell) + s->beta * (float)(8 - xa_count_bits((uint32_t)ring));
        best = cost < lowest ? label : best;
        lowest = cost < lowest ? cost : lowest;
    }
    return best == XA_SP_NONE ? *at : best;
}

// The parities of x and y in the four phases: (0, 0), (0, 1), (1, 0), (1, 1).

XA_INLINE int xa_bass_phase_x(int phase)
{
    return phase >> 1 & 1;
}

XA_INLINE int xa_bass_phase_y(int phase)
{
    return phase & 1;
}

#endif
