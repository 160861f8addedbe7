// 32 pixels of a row in registers, compared several at a time.
#ifndef XA_CUDA_RUNTIME_PIXELS_CUH
#define XA_CUDA_RUNTIME_PIXELS_CUH

#include "cuda/runtime/launch.cuh"

namespace xa {

template <typename T>
struct Pixels {
    static constexpr int per_word = 4 / sizeof(T), word_count = 32 / per_word, bits = 8 * sizeof(T);
    unsigned words[word_count];

    // Loads 32 pixels from `first` on, but reads none past the `available` that are left in the
    // row; those become 0. Uses 16-byte loads if aligned, else shifted 4-byte loads, else single
    // pixels.
    __device__ static Pixels load(const T* first, int available)
    {
        Pixels pixels = {};
        const auto address = reinterpret_cast<uintptr_t>(first);
        if (available >= 32 && address % sizeof(uint4) == 0) {
#pragma unroll
            for (int i = 0; i < word_count / 4; i++) {
                const uint4 four = reinterpret_cast<const uint4*>(first)[i];
                memcpy(pixels.words + 4 * i, &four, sizeof four);
            }
        } else if (available >= 32 + per_word) {
            const auto* aligned =
                reinterpret_cast<const unsigned*>(first - address % 4 / sizeof(T));
#pragma unroll
            for (int i = 0; i < word_count; i++)
                pixels.words[i] = __funnelshift_r(aligned[i], aligned[i + 1], address % 4 * 8);
        } else {
#pragma unroll
            for (int i = 0; i < 32; i++)
                pixels.words[i / per_word] |= (i < available ? unsigned{first[i]} : 0)
                                              << i % per_word * bits;
        }
        return pixels;
    }

    // 32 copies of `value`. The quotient has a 1 in each pixel of a word: 0x01010101 for bytes.
    __device__ static Pixels all(unsigned value)
    {
        Pixels pixels;
#pragma unroll
        for (unsigned& word : pixels.words)
            word = value * (all_lanes / static_cast<T>(all_lanes));
        return pixels;
    }

    // The left neighbour of each pixel. For pixel 0, that is the previous lane's last pixel.
    __device__ Pixels to_the_left() const
    {
        Pixels left;
        unsigned before = __shfl_up_sync(all_lanes, words[word_count - 1], 1);
#pragma unroll
        for (int i = 0; i < word_count; before = words[i++])
            left.words[i] = __funnelshift_r(before, words[i], 32 - bits);
        return left;
    }

    // Bit i is set where pixel i differs.
    __device__ unsigned unlike(const Pixels& other) const
    {
        unsigned mask = 0;
#pragma unroll
        for (int i = 0; i < word_count; i += per_word == 2 ? 2 : 1) {
            const unsigned unequal = words[i] ^ other.words[i];
            if constexpr (per_word == 1)
                mask |= unsigned{unequal != 0} << i;
            else if constexpr (per_word == 2)
                mask |= non_zero_bytes(fold(unequal, words[i + 1] ^ other.words[i + 1])) << 2 * i;
            else
                mask |= non_zero_bytes(unequal) << 4 * i;
        }
        return mask;
    }

private:
    // A byte for each of four 16-bit numbers, which is zero only if the number is.
    __device__ static unsigned fold(unsigned low, unsigned high)
    {
        return __byte_perm(low, high, 0x6420) | __byte_perm(low, high, 0x7531);
    }

    // A bit for each byte. Adding 0x7f to its low 7 bits carries into the top bit unless they are
    // zero. The multiplication then gathers the four top bits into bits 28 to 31.
    __device__ static unsigned non_zero_bytes(unsigned word)
    {
        return ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080) * 0x00204081 >> 28;
    }
};

} // namespace xa

#endif
