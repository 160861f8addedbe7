// Means and covariances from integer sums, with the same bits on every device.
//     mean = Σx / n        covariance = (n Σxy − Σx Σy) / n², its numerator exact
// Both are NaN where n is 0.
#ifndef XA_CORE_MOMENTS_H
#define XA_CORE_MOMENTS_H

#include "platform/portable.h"

#include <string.h>

// Processors disagree on the bits of the NaN that 0/0 gives, so it is spelled out.
XA_INLINE double xa_nan(void)
{
    const uint64_t bits = UINT64_C(0x7ff8000000000000);
    double nan;
    memcpy(&nan, &bits, sizeof nan);
    return nan;
}

XA_INLINE double xa_mean(double sum, uint64_t count)
{
    return count ? sum / (double)count : xa_nan();
}

// The covariance of two variables over n samples, from the sum of each and the sum of their
// products.
XA_INLINE double xa_covariance(uint64_t n, uint64_t a, uint64_t b, uint64_t ab)
{
    const __uint128_t plus = (__uint128_t)n * ab, minus = (__uint128_t)a * b;
    const __uint128_t size = plus < minus ? minus - plus : plus - minus;
    const double numerator = (double)(uint64_t)(size >> 64) * 0x1p64 + (double)(uint64_t)size;
    return xa_mean(plus < minus ? -numerator : numerator, n * n);
}

#endif
