// Rows with a bit for each pixel, and comparing up to 64 pixels at once to make them.
#ifndef XA_PLATFORM_BIT_ROWS_H
#define XA_PLATFORM_BIT_ROWS_H

#include "platform/vectors.h"

#include <string.h>

enum { XA_WORD_BITS = 64 };

#ifdef XA_X86_VECTORS
XA_INLINE __m128i xa_equal_vector(const char* a, const char* b, int32_t size)
{
    const __m128i u = _mm_loadu_si128((const __m128i*)a), v = _mm_loadu_si128((const __m128i*)b);
    return size == 1   ? _mm_cmpeq_epi8(u, v)
           : size == 2 ? _mm_cmpeq_epi16(u, v)
                       : _mm_cmpeq_epi32(u, v);
}

XA_INLINE uint64_t xa_equal_sixteen(const char* a, const char* b, int32_t size)
{
    __m128i equal = xa_equal_vector(a, b, size);
    if (size >= 2)
        equal = _mm_packs_epi16(equal, xa_equal_vector(a + 16, b + 16, size));
    if (size == 4)
        equal = _mm_packs_epi16(equal, _mm_packs_epi16(xa_equal_vector(a + 32, b + 32, size),
                                                       xa_equal_vector(a + 48, b + 48, size)));
    return (uint64_t)_mm_movemask_epi8(equal);
}
#else
XA_INLINE uint64_t xa_equal_sixteen(const char* a, const char* b, int32_t size)
{
    uint64_t bits = 0;
    for (int32_t i = 0; i < 16; i++)
        bits |= (uint64_t)!memcmp(a + i * size, b + i * size, (size_t)size) << i;
    return bits;
}
#endif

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
        for (int32_t i = 0; i < count; i++)
            bits |= (uint64_t)!memcmp(a + i * size, b + i * size, (size_t)size) << i;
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

// Bit i says whether a[i] and b[i] differ, for i below min(count, 64).
XA_INLINE uint64_t xa_different(const int32_t* a, const int32_t* b, int32_t count)
{
    return ~xa_equal_pixels(a, b, xa_min(count, XA_WORD_BITS), sizeof *a) & xa_low_bits(count);
}

#endif
