// Gathers a tile's changes to the regions' sums in shared memory, so that few reach global memory.
#ifndef XA_CUDA_SUPERPIXELS_LEDGER_CUH
#define XA_CUDA_SUPERPIXELS_LEDGER_CUH

#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {

// xa_sp_sums for cells of one tile, with coordinates from its corner so that 32 bits are enough for
// tiles up to 128 × 128.
struct TileSums {
    int of[XA_SP_SUMS];

    __device__ __forceinline__ void add(int32_t colour, int x, int y, int sign)
    {
        const int terms[XA_SP_SUMS] = {1,
                                       xa_sp_channel(colour, 0),
                                       xa_sp_channel(colour, 1),
                                       xa_sp_channel(colour, 2),
                                       x,
                                       y,
                                       x * x,
                                       x * y,
                                       y * y};
        for (int i = 0; i < XA_SP_SUMS; i++)
            of[i] += sign * terms[i];
    }

    static __device__ __forceinline__ TileSums of_cell(int32_t colour, int x, int y, int sign)
    {
        TileSums sums = {};
        sums.add(colour, x, y, sign);
        return sums;
    }

    // Adds them to a region's sums, for a tile whose corner is at (left, top).
    __device__ __forceinline__ void post(xa_sp_sums* sums, int64_t left, int64_t top) const
    {
        const int64_t n = of[XA_SP_N], x = of[XA_SP_X] + n * left, y = of[XA_SP_Y] + n * top;
        for (int i = XA_SP_N; i <= XA_SP_B; i++)
            xa_device_atomic_add64(&sums->of[i], of[i]);
        xa_device_atomic_add64(&sums->of[XA_SP_X], x);
        xa_device_atomic_add64(&sums->of[XA_SP_Y], y);
        xa_device_atomic_add64(&sums->of[XA_SP_XX], of[XA_SP_XX] + left * (of[XA_SP_X] + x));
        xa_device_atomic_add64(&sums->of[XA_SP_XY], of[XA_SP_XY] + left * of[XA_SP_Y] + top * x);
        xa_device_atomic_add64(&sums->of[XA_SP_YY], of[XA_SP_YY] + top * (of[XA_SP_Y] + y));
    }
};

// A hash table from labels to a thread block's changes, in shared memory. Closing it adds them to
// the regions' sums. Barriers must separate open, add and close.
struct Ledger {
    static constexpr int entry_bits = 7, entries = 1 << entry_bits;
    int32_t labels[entries];
    TileSums changes[entries];

    // The block needs at least `entries` threads; `rank` numbers them.
    __device__ __forceinline__ void open(int rank)
    {
        if (rank < entries) {
            labels[rank] = XA_SP_NONE;
            changes[rank] = {};
        }
    }

    // If another label holds this label's entry, the change goes straight to global memory.
    __device__ __forceinline__ void add(xa_sp_sums* sums, int32_t label, const TileSums& change,
                                        int left, int top)
    {
        const unsigned entry = static_cast<unsigned>(label) * 0x9e3779b1u >> (32 - entry_bits);
        const int32_t holder = atomicCAS(&labels[entry], XA_SP_NONE, label);
        if (holder != XA_SP_NONE && holder != label) {
            change.post(&sums[label], left, top);
            return;
        }
        for (int i = 0; i < XA_SP_SUMS; i++)
            atomicAdd(&changes[entry].of[i], change.of[i]);
    }

    __device__ __forceinline__ void close(xa_sp_sums* sums, int rank, int left, int top) const
    {
        if (rank < entries && labels[rank] != XA_SP_NONE)
            changes[rank].post(&sums[labels[rank]], left, top);
    }
};

} // namespace xa::superpixels

#endif
