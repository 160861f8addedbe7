// The arctangent from +, −, ×, ÷ and √ alone, which every device rounds alike. Libraries' differ.
#ifndef XA_REGIONS_MATHS_ANGLES_H
#define XA_REGIONS_MATHS_ANGLES_H

#include "platform/portable.h"

#include <math.h>

#define XA_PI 3.141592653589793

// For t in [0, 1]. Three halvings, by atan t = 2 atan(t / (1 + √(1 + t²))), leave t below 0.1.
// There nine terms of t − t³/3 + t⁵/5 − … are right to 10^−19.
XA_INLINE double xa_small_arctangent(double t)
{
    for (int i = 0; i < 3; i++)
        t /= 1 + sqrt(1 + t * t);
    double sum = 0;
    for (int power = 17; power > 0; power -= 2)
        sum = 1.0 / power - t * t * sum;
    return 8 * t * sum;
}

// As atan2, in (−π, π], for x and y that are not both 0.
XA_INLINE double xa_angle(double y, double x)
{
    const double across = fabs(x), up = fabs(y);
    const double acute = up <= across ? xa_small_arctangent(up / across)
                                      : XA_PI / 2 - xa_small_arctangent(across / up);
    const double angle = x < 0 ? XA_PI - acute : acute;
    return y < 0 ? -angle : angle;
}

#endif
