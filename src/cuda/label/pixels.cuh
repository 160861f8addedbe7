// 32 pixels of a row in registers, compared several at a time.
#ifndef XA_CUDA_LABEL_PIXELS_CUH
#define XA_CUDA_LABEL_PIXELS_CUH

#include "cuda/runtime/launch.cuh"

namespace xa::labelling {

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
        for (int i = 0; i < word_count; i++)
            mask |= non_zero(words[i] ^ other.words[i]) << i * per_word;
        return mask;
    }

private:
    // One bit for each pixel of a word, set if the pixel is not zero.
    __device__ static unsigned non_zero(unsigned word)
    {
        // For bytes: adding 0x7f to the low 7 bits carries into the top bit unless they are zero.
        // The multiplication then gathers the four top bits into bits 28 to 31.
        if (per_word == 4)
            return ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080) * 0x00204081 >> 28;
        return per_word == 2 ? ((word & 0xffff) != 0) | (word > 0xffff) << 1 : word != 0;
    }
};

} // namespace xa::labelling

#endif
