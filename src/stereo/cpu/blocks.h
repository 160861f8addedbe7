// Comparing blocks of descriptors on the CPU.
#ifndef XA_STEREO_CPU_BLOCKS_H
#define XA_STEREO_CPU_BLOCKS_H

#include "stereo/cpu/stages.h"

// The descriptors that a row of nodes compares. `own` and `other` point to its first sampled row in
// the pass's view and in the other one, and `row_step` leads to the next sampled row.
typedef struct xa_stereo_blocks {
    const uint32_t *own, *other;
    ptrdiff_t row_step;
} xa_stereo_blocks;

XA_INLINE xa_stereo_blocks xa_stereo_blocks_of(const xa_stereo_pass* pass, int32_t y)
{
    const ptrdiff_t width = pass->matcher->job->levels[0].width;
    const ptrdiff_t first = xa_stereo_sampled_row(pass->level, y, 0) * width;
    return (xa_stereo_blocks){pass->matcher->pyramid.descriptors[pass->view] + first,
                              pass->matcher->pyramid.descriptors[!pass->view] + first,
                              xa_stereo_sampled_row(pass->level, y, 1) * width - first};
}

// The difference between two blocks of descriptors, whose width is 2 or a multiple of 4.
XA_INLINE int32_t xa_stereo_block_difference(const uint32_t* a, const uint32_t* b, int32_t width,
                                             int rows, ptrdiff_t row_step)
{
#ifdef XA_X86_VECTORS
    __m128i sums = _mm_setzero_si128();
    for (int j = 0; j < rows; j++, a += row_step, b += row_step)
        for (int32_t i = 0; i < width; i += 4) {
            const __m128i *from = (const __m128i*)(a + i), *to = (const __m128i*)(b + i);
            sums = _mm_add_epi32(
                sums, width == 2 ? _mm_sad_epu8(_mm_loadl_epi64(from), _mm_loadl_epi64(to))
                                 : _mm_sad_epu8(_mm_loadu_si128(from), _mm_loadu_si128(to)));
        }
    return _mm_cvtsi128_si32(width == 2 ? sums : _mm_add_epi32(sums, _mm_srli_si128(sums, 8)));
#else
    int32_t sum = 0;
    for (int j = 0; j < rows; j++, a += row_step, b += row_step)
        for (int32_t i = 0; i < 4 * width; i++)
            sum += xa_abs(((const uint8_t*)a)[i] - ((const uint8_t*)b)[i]);
    return sum;
#endif
}

#endif
