// How a thread of minMaxLoc reads a run: as whole vectors where its length and address allow.
#ifndef XA_CUDA_MINMAX_RANGES_CUH
#define XA_CUDA_MINMAX_RANGES_CUH

#include "cuda/runtime/packed.cuh"
#include "minmax/job.h"

#include <type_traits>

namespace xa::minmax {

// The range of keys in each channel of a run.
template <typename Bits, int Channels>
struct Ranges {
    using Key = std::common_type_t<Bits, uint32_t>;
    static constexpr int length = XA_GPU_RUN_LENGTH(sizeof(Bits), Channels);
    using Values = Packed<Bits, length * Channels>;
    using Mask = Packed<uint8_t, length>;

    Key low[Channels], high[Channels];

    __device__ Ranges(xa_format format, const Bits* values, const uint8_t* mask, int count)
    {
#pragma unroll
        for (int c = 0; c < Channels; c++) {
            low[c] = ~Key(0);
            high[c] = 0;
        }
        if (count < length || !Values::can_load(values) || !Mask::can_load(mask)) {
#pragma unroll 4
            for (int i = 0; i < count; i++)
                add(format, values, i, !mask || mask[i]);
            return;
        }
        const Values loaded = *reinterpret_cast<const Values*>(values);
        if (mask) {
            const Mask selected = *reinterpret_cast<const Mask*>(mask);
#pragma unroll
            for (int i = 0; i < length; i++)
                add(format, loaded, i, selected[i]);
        } else {
#pragma unroll
            for (int i = 0; i < length; i++)
                add(format, loaded, i, true);
        }
    }

    template <typename Source>
    __device__ void add(xa_format format, const Source& values, int pixel, bool is_selected)
    {
#pragma unroll
        for (int c = 0; c < Channels; c++) {
            const Bits bits = values[pixel * Channels + c];
            const Key key = static_cast<Key>(xa_key(bits, format));
            if (is_selected && xa_has_key(bits, format)) {
                low[c] = min(low[c], key);
                high[c] = max(high[c], key);
            }
        }
    }

    __device__ void offer(xa_extremes (&best)[Channels], uint32_t run) const
    {
#pragma unroll
        for (int c = 0; c < Channels; c++)
            best[c] = xa_admit_range(best[c], low[c], high[c], run);
    }
};

} // namespace xa::minmax

#endif
