// Weighted quantiles of the taps of a vector of pixels.
#ifndef XA_STEREO_CPU_QUANTILE_H
#define XA_STEREO_CPU_QUANTILE_H

#include "platform/bits.h"
#include "stereo/cpu/stages.h"

#include "stereo/maths/filter.h"

// For each lane, the least value with at least its quorum of the weight at or below it. The lanes'
// values for tap (i, j), counted from the middle tap, start at `values` + i · `step_x` +
// j · `step_y`. This is bisection without branches: a result starts at the lane's least value, and
// grows by each power of two, largest first, that leaves less than the quorum below it.
XA_INLINE void xa_stereo_quantiles(const int16_t* values, int step_x, int step_y,
                                   const int16_t weights[][XA_STEREO_LANES], const int16_t* quorums,
                                   int16_t* restrict results)
{
    int16_t spread = 0;
    XA_STEREO_EACH_LANE(lane)
    {
        int16_t low = INT16_MAX, high = 0;
        XA_UNROLL
        for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
            const int16_t value =
                values[lane + xa_stereo_tap_x(tap, step_x) + xa_stereo_tap_y(tap, step_y)];
            low = xa_stereo_min16(low, value);
            high = (int16_t)xa_max(high, value);
        }
        results[lane] = low;
        spread |= high - low;
    }
    for (int16_t step = spread ? 1 << xa_highest_bit(spread) : 0; step > 0; step /= 2)
        XA_STEREO_EACH_LANE(lane)
        {
            const int16_t trial = results[lane] + step;
            int16_t below = 0;
            XA_UNROLL
            for (int tap = 0; tap < XA_STEREO_TAPS; tap++)
                below +=
                    weights[tap][lane] &
                    -(values[lane + xa_stereo_tap_x(tap, step_x) + xa_stereo_tap_y(tap, step_y)] <
                      trial);
            results[lane] += step & -(below < quorums[lane]);
        }
}

#endif
