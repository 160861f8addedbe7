// A short array of unsigned integers that is loaded and stored with vector instructions, and stays
// packed into words in registers.
#ifndef XA_CUDA_RUNTIME_PACKED_CUH
#define XA_CUDA_RUNTIME_PACKED_CUH

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

namespace xa {

template <typename T, int Count>
struct Packed {
    static constexpr int bytes = sizeof(T) * Count;
    using Word = std::conditional_t<sizeof(T) == 8, uint64_t,
                                    std::conditional_t<bytes == 2, uint16_t, uint32_t>>;
    static constexpr int bits = 8 * sizeof(T), per_word = 8 * sizeof(Word) / bits;
    static constexpr int alignment = bytes < 16 ? bytes : 16;

    alignas(alignment) Word words[Count / per_word];

    static __device__ bool can_load(const T* values)
    {
        return reinterpret_cast<uintptr_t>(values) % alignment == 0;
    }

    __device__ T operator[](int i) const
    {
        return static_cast<T>(words[i / per_word] >> i % per_word * bits);
    }

    // Adds rather than overwrites: the words must start at zero, and each element be set only once.
    __device__ void set(int i, Word value) { words[i / per_word] += value << i % per_word * bits; }
};

} // namespace xa

#endif
