// The ellipse or ellipsoid that has a region's covariances. An axis whose variance is λ has the
// length 4 √λ in an ellipse, and √(20 λ) in an ellipsoid.
#ifndef XA_REGIONS_MATHS_ELLIPSE_H
#define XA_REGIONS_MATHS_ELLIPSE_H

#include "regions/maths/angles.h"

typedef struct xa_covariances {
    double of[3][3];
} xa_covariances;

// The greatest and the least variance along any direction.
typedef struct xa_spread {
    double major, minor;
} xa_spread;

// Turns the axes p and q so that they are uncorrelated: a step of Jacobi's eigenvalue method.
XA_INLINE void xa_decorrelate(xa_covariances* c, int p, int q)
{
    const double shared = c->of[p][q];
    const double gap = c->of[q][q] - c->of[p][p];
    const double tangent =
        (gap < 0 ? -2 : 2) * shared / (fabs(gap) + sqrt(gap * gap + 4 * shared * shared));
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    const int r = 3 - p - q;
    const double with_p = c->of[r][p], with_q = c->of[r][q];
    c->of[p][p] -= tangent * shared;
    c->of[q][q] += tangent * shared;
    c->of[p][q] = c->of[q][p] = 0;
    c->of[r][p] = c->of[p][r] = cosine * (with_p - tangent * with_q);
    c->of[r][q] = c->of[q][r] = cosine * (with_q + tangent * with_p);
}

// Each sweep squares the correlations that are left. They are ignored once they cannot change a
// variance, which also keeps their squares from underflowing.
XA_INLINE xa_spread xa_spread_of(xa_covariances c, bool of_volume)
{
    const double negligible = 0x1p-60 * (c.of[0][0] + c.of[1][1] + c.of[2][2]);
    for (int step = 0; step < (of_volume ? 3 * 8 : 1); step++)
        if (fabs(c.of[step % 3][(step + 1) % 3]) > negligible)
            xa_decorrelate(&c, step % 3, (step + 1) % 3);
    const double third = of_volume ? c.of[2][2] : c.of[1][1];
    const xa_spread spread = {fmax(fmax(c.of[0][0], c.of[1][1]), third),
                              fmax(0.0, fmin(fmin(c.of[0][0], c.of[1][1]), third))};
    return spread;
}

XA_INLINE double xa_axis_length(double variance, bool of_volume)
{
    return sqrt((of_volume ? 20 : 16) * variance);
}

XA_INLINE double xa_eccentricity(xa_spread spread)
{
    return spread.major > 0 ? sqrt(1 - spread.minor / spread.major) : 0;
}

// From y to the major axis, in (−π/2, π/2]. A circle gets −π/4, as in scikit-image.
XA_INLINE double xa_orientation(const xa_covariances* c)
{
    const double xy = c->of[0][1], excess = c->of[1][1] - c->of[0][0];
    return excess != 0 ? xa_angle(2 * xy, excess) / 2 : xy > 0 ? XA_PI / 4 : -XA_PI / 4;
}

#endif
