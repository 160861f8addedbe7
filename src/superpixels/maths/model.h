// The model of a region, and the cost of giving a cell to it. A cell is a square of 2^level pixels
// a side, and lengths and areas here are in cells.
//
// A region of n cells has a Gaussian for colour, with mean mu and fixed covariance sigma^2 I, and
// one for position, with mean m and covariance
//     Sigma = (A^2 / 16 I + C) / (n + A).
// C is the scatter matrix, the sum of (p - m)(p - m)' over the cells' positions p. A is the
// region's prior area: a grid rectangle's at first, halved by a split and summed by a merge. It
// sets an inverse-Wishart prior that draws the region towards a circle, as A more cells of variance
// A / 16 would. Giving a cell of colour c at p to region k costs
//     |c - mu|^2 / sigma^2 + w ((p - m)' Sigma^-1 (p - m) + log det Sigma) + beta d(k),
// where w weighs position against colour, and d(k) in the last term, the Potts term, counts those
// of the 8 neighbours that are not in k. The code multiplies every cost by sigma^2, so that its
// unit is that of xa_sp_colour_distance. W below stands for w sigma^2.
//
// The cost is that of Uziel, Ronen and Freifeld, "Bayesian Adaptive Superpixel Segmentation"
// (BASS), ICCV 2019, with w added and a weaker prior. The starting grid, the schedule, and the
// splits and merges (proposals.h) are not BASS's. bass.h has that method itself.
//
// Ranges: coordinates are below 2^16 and n is at most 2^30, so sums and 16 C stay below 2^63.
#ifndef XA_SUPERPIXELS_MATHS_MODEL_H
#define XA_SUPERPIXELS_MATHS_MODEL_H

#include "platform/bits.h"
#include "superpixels/maths/colour.h"

#include <stdalign.h>

enum { XA_SP_NONE = -1 }; // the label of a cell outside the mask or the image

enum {
    XA_SP_N,
    XA_SP_L,
    XA_SP_A,
    XA_SP_B,
    XA_SP_X,
    XA_SP_Y,
    XA_SP_XX,
    XA_SP_XY,
    XA_SP_YY,
    XA_SP_SUMS
};

// Sums over a region's cells: of 1, of the channels L, a and b, and of x, y, x^2, xy and y^2.
typedef struct xa_sp_sums {
    int64_t of[XA_SP_SUMS];
} xa_sp_sums;

// All that xa_sp_cost needs of a region, packed for one 16-byte load.
typedef struct xa_sp_gaussians {
    alignas(16) int32_t colour; // mu, packed as in colour.h
    // m in quarter cells: the low 16 bits of its x, and above them those of its y.
    uint32_t centre;
    // The quadratic form W (16 Sigma)^-1, for offsets from m in quarter cells. From the low byte:
    // its entries xx, xy (signed) and yy, and the number of their fractional bits.
    uint32_t form;
    int32_t bias; // W log det (16 Sigma); the 16 adds the same to every region's cost
} xa_sp_gaussians;

typedef struct xa_sp_model {
    xa_sp_gaussians gaussians;
    int32_t x, y;    // m, in quarter cells
    int32_t area;    // n
    int32_t padding; // written too, since the device loads whole vectors
} xa_sp_model;

enum {
    XA_SP_LOG_UNIT = 64,  // xa_sp_log2 counts in 64ths
    XA_SP_FORM_BITS = 20, // the fractional bits of a form's entries before they are cut to bytes
    XA_SP_MAX_COEFFICIENT = 1 << 24, // the bound on such an entry
    XA_SP_MAX_OFFSET = 2047,         // in quarter cells from m; keeps a form's value below 2^31
    XA_SP_MAX_VARIANCE = 1 << 20     // the bound on an entry of 16 Sigma
};

// Adds cell (x, y) to a region's sums if `sign` is 1, or takes it out if -1.
XA_INLINE void xa_sp_add_cell(xa_sp_sums* sums, int32_t colour, int64_t x, int64_t y, int64_t sign)
{
    sums->of[XA_SP_N] += sign;
    for (int c = 0; c < 3; c++)
        sums->of[XA_SP_L + c] += sign * xa_sp_channel(colour, c);
    sums->of[XA_SP_X] += sign * x;
    sums->of[XA_SP_Y] += sign * y;
    sums->of[XA_SP_XX] += sign * x * x;
    sums->of[XA_SP_XY] += sign * x * y;
    sums->of[XA_SP_YY] += sign * y * y;
}

// XA_SP_LOG_UNIT times log2 of a positive value, to within about one unit. With f the 8 bits after
// the leading one as a fraction, log2(1 + f) is taken as f + 89 / 256 f (1 - f).
XA_INLINE int32_t xa_sp_log2(uint64_t value)
{
    const int32_t whole = xa_highest_bit64(value);
    const int32_t fraction = (int32_t)(value << (63 - whole) >> 55) & 255;
    const int32_t bow = fraction * (256 - fraction) * 89 >> 16;
    return whole * XA_SP_LOG_UNIT + ((fraction + bow) >> 2);
}

// a / b for a of at least 0, from 1.0 / b: several quotients then cost one division. The half keeps
// the product off the whole numbers, so it is exact for a below 2^50.
XA_INLINE int64_t xa_sp_quotient(int64_t a, double inverse)
{
    return (int64_t)(((double)a + 0.5) * inverse);
}

XA_INLINE int32_t xa_sp_rounded_mean(int64_t sum, int64_t n)
{
    return (int32_t)((uint64_t)(sum + n / 2) / (uint64_t)n);
}

// A model with only mu, m and n filled in. The region must not be empty.
XA_INLINE xa_sp_model xa_sp_means(const xa_sp_sums* sums)
{
    const int64_t* of = sums->of;
    const int64_t n = of[XA_SP_N];
    const double inverse = 1.0 / (double)n;
    int32_t means[XA_SP_Y + 1];
    XA_UNROLL
    for (int i = XA_SP_L; i <= XA_SP_Y; i++)
        means[i] = (int32_t)xa_sp_quotient((i < XA_SP_X ? 1 : 4) * of[i] + n / 2, inverse);
    const xa_sp_model model = {
        {xa_sp_pack(means[XA_SP_L], means[XA_SP_A], means[XA_SP_B]), 0, 0, 0},
        means[XA_SP_X],
        means[XA_SP_Y],
        (int32_t)n,
        0};
    return model;
}

// The entry of 16 Sigma for two axes, each x or y. `u`, `v` and `uv` are the sums of the two
// coordinates and of their product, and the means are in quarter cells. A diagonal entry gains 1,
// so that it is never 0.
XA_INLINE int64_t xa_sp_covariance(int64_t u, int64_t v, int64_t uv, int64_t mean_u, int64_t mean_v,
                                   int64_t n, int64_t prior_area, bool is_diagonal)
{
    // The entry of 16 C: the sum of (4 u - mean_u)(4 v - mean_v) over the cells. Its terms may wrap
    // round, hence unsigned; the result does not.
    const uint64_t scatter = 16 * (uint64_t)uv - 4 * (uint64_t)mean_u * (uint64_t)v -
                             (uint64_t)mean_v * (uint64_t)(4 * u - n * mean_u);
    const int64_t total = (int64_t)scatter + (is_diagonal ? prior_area * prior_area : 0);
    const int64_t size = xa_sp_quotient(total < 0 ? -total : total, 1.0 / (double)(n + prior_area));
    const int64_t bounded = size < XA_SP_MAX_VARIANCE ? size : (int64_t)XA_SP_MAX_VARIANCE;
    return total < 0 ? -bounded : bounded + is_diagonal;
}

// An entry of W (16 Sigma)^-1 with XA_SP_FORM_BITS fractional bits, from its cofactor in 16 Sigma.
// `gain` is W / det(16 Sigma), with 20 fractional bits more than the result.
XA_INLINE int32_t xa_sp_coefficient(uint64_t gain, int64_t cofactor)
{
    const int64_t value = (int64_t)gain * cofactor >> 20, most = XA_SP_MAX_COEFFICIENT;
    return (int32_t)(value > most ? most : value < -most ? -most : value);
}

// Packs such entries as xa_sp_gaussians.form, dropping low bits until xx and yy fit in 7.
XA_INLINE uint32_t xa_sp_pack_form(int32_t xx, int32_t xy, int32_t yy)
{
    const int dropped = xa_sp_log2((uint64_t)(xx | yy | 127)) / XA_SP_LOG_UNIT - 6;
    const int32_t mixed = xa_clamp((2 * xy + (1 << dropped)) >> (dropped + 1), -127, 127);
    return (uint32_t)(xx >> dropped | (mixed & 255) << 8 | yy >> dropped << 16 |
                      (XA_SP_FORM_BITS - dropped) << 24);
}

// Whether a region spreads at least as far in x as in y. The form is an inverse, so then xx <= yy.
XA_INLINE bool xa_sp_is_wide(const xa_sp_model* model)
{
    return (model->gaussians.form & 255) <= (model->gaussians.form >> 16 & 255);
}

// Fits a region's model to its sums. `prior_area` is A, and `weight` is 16 W, below 2^26.
XA_INLINE xa_sp_model xa_sp_fit(const xa_sp_sums* sums, int32_t prior_area, int32_t weight)
{
    const int64_t* of = sums->of;
    const int64_t n = of[XA_SP_N], x = of[XA_SP_X], y = of[XA_SP_Y];
    if (n == 0) {
        const xa_sp_model empty = {{0, 0, 0, 0}, 0, 0, 0, 0};
        return empty;
    }
    xa_sp_model model = xa_sp_means(sums);
    const int64_t xx = xa_sp_covariance(x, x, of[XA_SP_XX], model.x, model.x, n, prior_area, true);
    const int64_t xy = xa_sp_covariance(x, y, of[XA_SP_XY], model.x, model.y, n, prior_area, false);
    const int64_t yy = xa_sp_covariance(y, y, of[XA_SP_YY], model.y, model.y, n, prior_area, true);
    // det(16 Sigma), raised to at least the trace so that a thin region's inverse stays bounded.
    const int64_t determinant = xx * yy - xy * xy > xx + yy ? xx * yy - xy * xy : xx + yy;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): xx and yy are at least 1
    const uint64_t gain = ((uint64_t)weight << (16 + XA_SP_FORM_BITS)) / (uint64_t)determinant;
    model.gaussians.centre = ((uint32_t)model.x & 0xffff) | (uint32_t)model.y << 16;
    model.gaussians.form = xa_sp_pack_form(
        xa_sp_coefficient(gain, yy), xa_sp_coefficient(gain, -xy), xa_sp_coefficient(gain, xx));
    // 44 / 2^16 is about ln(2) / (16 XA_SP_LOG_UNIT): it takes the 16 out of `weight`, and makes
    // the logarithm natural.
    model.gaussians.bias =
        (int32_t)((int64_t)weight * xa_sp_log2((uint64_t)determinant) * 44 >> 16);
    return model;
}

// The offset from m to a cell along one axis, in quarter cells. `cell` is in cells and `centre` in
// quarters. The difference is taken modulo 2^16, so higher bits of either do not matter.
XA_INLINE int32_t xa_sp_offset(uint32_t cell, uint32_t centre)
{
    return xa_clamp((int32_t)((4 * cell - centre) << 16) >> 16, -XA_SP_MAX_OFFSET,
                    XA_SP_MAX_OFFSET);
}

// The cost of giving cell (x, y) to a region, without the Potts term, which move.h adds.
XA_INLINE int32_t xa_sp_cost(xa_sp_gaussians g, int32_t colour, int32_t x, int32_t y)
{
    const int32_t dx = xa_sp_offset((uint32_t)x, g.centre),
                  dy = xa_sp_offset((uint32_t)y, g.centre >> 16);
    const int32_t xx = (int32_t)(g.form & 255), yy = (int32_t)(g.form >> 16 & 255);
    const int32_t xy = (int32_t)(g.form << 16) >> 24;
    const int32_t form = (xx * dx + 2 * xy * dy) * dx + yy * dy * dy;
    return xa_sp_colour_distance(colour, g.colour) + (form >> (g.form >> 24)) + g.bias;
}

#endif
