// Rows with a bit for each pixel, and comparing up to 64 pixels at once to make them.
#ifndef XA_PLATFORM_BIT_ROWS_H
#define XA_PLATFORM_BIT_ROWS_H

#include "platform/vectors.h"

#include <string.h>

enum { XA_WORD_BITS = 64 };

XA_INLINE uint64_t xa_equal_one_by_one(const char* a, const char* b, int32_t count, int32_t size)
{
    uint64_t bits = 0;
    for (int32_t i = 0; i < count; i++)
        bits |= (uint64_t)!memcmp(a + i * size, b + i * size, (size_t)size) << i;
    return bits;
}

#ifdef XA_X86_VECTORS
typedef __m128i xa_flag_vector;

XA_INLINE xa_flag_vector xa_equal_vector(const char* a, const char* b, int32_t size)
{
    const __m128i u = _mm_loadu_si128((const __m128i*)a), v = _mm_loadu_si128((const __m128i*)b);
    return size == 1   ? _mm_cmpeq_epi8(u, v)
           : size == 2 ? _mm_cmpeq_epi16(u, v)
                       : _mm_cmpeq_epi32(u, v);
}

// Halves each lane of two vectors, whose lanes are all ones or all zeros, into one vector.
XA_INLINE xa_flag_vector xa_narrow_flags(xa_flag_vector low, xa_flag_vector high)
{
    return _mm_packs_epi16(low, high);
}

XA_INLINE uint64_t xa_bit_of_each_byte(xa_flag_vector flags)
{
    return (uint64_t)_mm_movemask_epi8(flags);
}
#elif defined(XA_ARM_VECTORS)
typedef uint8x16_t xa_flag_vector;

XA_INLINE xa_flag_vector xa_equal_vector(const char* a, const char* b, int32_t size)
{
    const uint8x16_t u = vld1q_u8((const uint8_t*)a), v = vld1q_u8((const uint8_t*)b);
    const uint8x16_t different = veorq_u8(u, v);
    return size == 1   ? vceqzq_u8(different)
           : size == 2 ? vreinterpretq_u8_u16(vceqzq_u16(vreinterpretq_u16_u8(different)))
                       : vreinterpretq_u8_u32(vceqzq_u32(vreinterpretq_u32_u8(different)));
}

XA_INLINE xa_flag_vector xa_narrow_flags(xa_flag_vector low, xa_flag_vector high)
{
    return vuzp1q_u8(low, high);
}

// NEON cannot gather a bit from each byte. So byte i keeps bit i % 8, and each half is summed.
XA_INLINE uint64_t xa_bit_of_each_byte(xa_flag_vector flags)
{
    const uint8x16_t bits = vandq_u8(flags, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)));
    return vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(bits, vextq_u8(bits, bits, 8))));
}
#endif

XA_INLINE uint64_t xa_equal_sixteen(const char* a, const char* b, int32_t size)
{
#if defined(XA_X86_VECTORS) || defined(XA_ARM_VECTORS)
    xa_flag_vector equal = xa_equal_vector(a, b, size);
    if (size >= 2)
        equal = xa_narrow_flags(equal, xa_equal_vector(a + 16, b + 16, size));
    if (size == 4)
        equal = xa_narrow_flags(equal, xa_narrow_flags(xa_equal_vector(a + 32, b + 32, size),
                                                       xa_equal_vector(a + 48, b + 48, size)));
    return xa_bit_of_each_byte(equal);
#else
    return xa_equal_one_by_one(a, b, 16, size);
#endif
}

XA_INLINE uint64_t xa_equal_of_size(const char* a, const char* b, int32_t count, int32_t size)
{
    uint64_t bits = 0;
    if (count == XA_WORD_BITS) {
        for (int32_t i = 0; i < XA_WORD_BITS; i += 16)
            bits |= xa_equal_sixteen(a + i * size, b + i * size, size) << i;
    } else if (count >= 16) {
        for (int32_t next = 0; next < count; next += 16) {
            const int32_t i = xa_min(next, count - 16);
            bits |= xa_equal_sixteen(a + i * size, b + i * size, size) << i;
        }
    } else {
        bits = xa_equal_one_by_one(a, b, count, size);
    }
    return bits;
}

// Bit i says whether pixel i of `a` equals that of `b`, for `count` pixels of `size` bytes.
XA_INLINE uint64_t xa_equal_pixels(const void* a, const void* b, int32_t count, int32_t size)
{
    return size == 1   ? xa_equal_of_size(a, b, count, 1)
           : size == 2 ? xa_equal_of_size(a, b, count, 2)
                       : xa_equal_of_size(a, b, count, 4);
}

// The same for a row of any length and of one pixel size, with a word of `bits` for each 64 pixels.
// `b` moves on by `b_advance` bytes from word to word, so 0 compares each word with the same
// pixels. As a function to point at, it can use wider vectors and keeps its callers small.
typedef void xa_row_comparer(const char* a, const char* b, ptrdiff_t b_advance, int32_t count,
                             uint64_t* bits);

#define XA_COMPARER(name, compare, size)                                                           \
    static inline void name(const char* a, const char* b, ptrdiff_t b_advance, int32_t count,      \
                            uint64_t* bits)                                                        \
    {                                                                                              \
        for (; count > XA_WORD_BITS;                                                               \
             count -= XA_WORD_BITS, a += XA_WORD_BITS * (size), b += b_advance)                    \
            *bits++ = compare(a, b, XA_WORD_BITS, size);                                           \
        *bits = compare(a, b, count, size);                                                        \
    }
XA_COMPARER(xa_equal_8_bit, xa_equal_of_size, 1)
XA_COMPARER(xa_equal_16_bit, xa_equal_of_size, 2)
XA_COMPARER(xa_equal_32_bit, xa_equal_of_size, 4)
XA_COMPARER(xa_equal_64_bit, xa_equal_one_by_one, 8)

#ifdef XA_X86_VECTORS
XA_NEEDS_AVX2 XA_INLINE __m256i xa_equal_wide_vector(const char* a, const char* b, int32_t size)
{
    const __m256i u = _mm256_loadu_si256((const __m256i*)a);
    const __m256i v = _mm256_loadu_si256((const __m256i*)b);
    return size == 1   ? _mm256_cmpeq_epi8(u, v)
           : size == 2 ? _mm256_cmpeq_epi16(u, v)
                       : _mm256_cmpeq_epi32(u, v);
}

// AVX2 packs each half of a vector by itself, so a permutation restores the pixels' order.
XA_NEEDS_AVX2 XA_INLINE uint64_t xa_equal_thirty_two(const char* a, const char* b, int32_t size)
{
    __m256i equal = xa_equal_wide_vector(a, b, size);
    if (size >= 2)
        equal = _mm256_packs_epi16(equal, xa_equal_wide_vector(a + 32, b + 32, size));
    if (size == 2)
        equal = _mm256_permute4x64_epi64(equal, _MM_SHUFFLE(3, 1, 2, 0));
    if (size == 4) {
        const __m256i rest = _mm256_packs_epi16(xa_equal_wide_vector(a + 64, b + 64, size),
                                                xa_equal_wide_vector(a + 96, b + 96, size));
        equal = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(equal, rest),
                                            _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    }
    return (uint32_t)_mm256_movemask_epi8(equal);
}

XA_NEEDS_AVX2 XA_INLINE uint64_t xa_equal_avx2(const char* a, const char* b, int32_t count,
                                               int32_t size)
{
    if (count < 32)
        return xa_equal_of_size(a, b, count, size);
    const ptrdiff_t last = count - 32; // the two halves may overlap
    return xa_equal_thirty_two(a, b, size) |
           xa_equal_thirty_two(a + last * size, b + last * size, size) << last;
}

XA_COMPARER(XA_NEEDS_AVX2 xa_equal_8_bit_avx2, xa_equal_avx2, 1)
XA_COMPARER(XA_NEEDS_AVX2 xa_equal_16_bit_avx2, xa_equal_avx2, 2)
XA_COMPARER(XA_NEEDS_AVX2 xa_equal_32_bit_avx2, xa_equal_avx2, 4)
#endif

static inline xa_row_comparer* xa_choose_comparer(int32_t size)
{
    if (size == 8)
        return xa_equal_64_bit;
#ifdef XA_X86_VECTORS
    if (xa_has_avx2())
        return size == 1   ? xa_equal_8_bit_avx2
               : size == 2 ? xa_equal_16_bit_avx2
                           : xa_equal_32_bit_avx2;
#endif
    return size == 1 ? xa_equal_8_bit : size == 2 ? xa_equal_16_bit : xa_equal_32_bit;
}

// As an xa_row_comparer, for pixels that lie `a_step` and `b_step` bytes apart.
static inline void xa_compare_spaced(const char* a, ptrdiff_t a_step, const char* b,
                                     ptrdiff_t b_step, int32_t count, int32_t size, uint64_t* bits)
{
    for (ptrdiff_t x = 0; x < count; bits++) {
        uint64_t word = 0;
        for (int32_t i = 0; i < XA_WORD_BITS && x < count; i++, x++)
            word |= xa_equal_pixels(a + x * a_step, b + x * b_step, 1, size) << i;
        *bits = word;
    }
}

XA_INLINE uint64_t xa_low_bits(int32_t count)
{
    return count >= XA_WORD_BITS ? UINT64_MAX : (UINT64_C(1) << xa_max(count, 0)) - 1;
}

// The bits of a row's word that lie inside the image.
XA_INLINE uint64_t xa_inside_word(int32_t width, int32_t word)
{
    return xa_low_bits(width - word * XA_WORD_BITS);
}

// Word i of a row of bits, with each bit moved one column to the right.
XA_INLINE uint64_t xa_from_left(const uint64_t* row, int32_t i)
{
    return row[i] << 1 | (i ? row[i - 1] >> (XA_WORD_BITS - 1) : 0);
}

// Word i of a row of `words`, with each bit moved one column to the left.
XA_INLINE uint64_t xa_from_right(const uint64_t* row, int32_t i, int32_t words)
{
    return row[i] >> 1 | (i + 1 < words ? row[i + 1] << (XA_WORD_BITS - 1) : 0);
}

// Bit i says whether a[i] and b[i] differ, for i below min(count, 64).
XA_INLINE uint64_t xa_different(const int32_t* a, const int32_t* b, int32_t count)
{
    return ~xa_equal_pixels(a, b, xa_min(count, XA_WORD_BITS), sizeof *a) & xa_low_bits(count);
}

XA_INLINE uint64_t xa_non_zero(const int32_t* values, int32_t count)
{
    static const int32_t zeros[XA_WORD_BITS] = {0};
    return xa_different(values, zeros, count);
}

#endif
