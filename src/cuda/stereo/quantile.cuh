// A weighted quantile of one pixel's taps.
#ifndef XA_CUDA_STEREO_QUANTILE_CUH
#define XA_CUDA_STEREO_QUANTILE_CUH

#include "stereo/maths/filter.h"

#include <cuda_runtime.h>

namespace xa::stereo {

using Taps = int[XA_STEREO_TAPS];

// The least of `low` … `high` with at least `quorum` of the weight at or below it, by bisection. A
// tap counts as its value >> `Shift`; the bounds and the result are on that scale.
template <int Shift>
__device__ int quantile(const Taps& values, const Taps& weights, int quorum, int low, int high)
{
    while (low < high) {
        const int middle = (low + high) >> 1, bound = (middle + 1) << Shift;
        int at_or_below = 0;
#pragma unroll
        for (int tap = 0; tap < XA_STEREO_TAPS; tap++)
            if (values[tap] < bound)
                at_or_below += weights[tap];
        if (at_or_below >= quorum)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

} // namespace xa::stereo

#endif
