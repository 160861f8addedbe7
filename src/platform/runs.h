// Expanding runs into pixels, which no compiler vectorises by itself.
#ifndef XA_PLATFORM_RUNS_H
#define XA_PLATFORM_RUNS_H

#include "platform/bit_rows.h"
#include "platform/bits.h"

// How many labels a vector load may reach past the last run's.
enum { XA_RUNS_OVERREAD = 8 };

// Writes each pixel of a row: its run's label, or 0 for the background. `runs[0]` is the label
// that the row begins with, and each bit of `starts` moves on to the next label.
typedef void xa_row_expander(const uint64_t* starts, const uint64_t* foreground, int32_t words,
                             const uint32_t* runs, uint32_t* pixels);

// The first `count` pixels of one word.
XA_INLINE void xa_expand_word(uint64_t starts, uint64_t foreground, int32_t count,
                              const uint32_t* runs, uint32_t* pixels)
{
    for (int32_t x = 0; x < count; x++) {
        runs += starts >> x & 1;
        pixels[x] = *runs & -(uint32_t)(foreground >> x & 1);
    }
}

// xa_run_steps[s] is for eight pixels whose start bits are s. Its byte i counts the starts in
// pixels 1 … i, which is how many runs pixel i lies past pixel 0. XA_SPREAD moves bit i of s to the
// lowest bit of byte i, for i from 1 on, and the product in XA_STEPS is a prefix sum of those
// bytes.
#define XA_SPREAD(s) ((((s)*0x0101010101010101u & 0x8040201008040200u) + 0x7f7f7f7f7f7f7f7fu) >> 7)
#define XA_STEPS(s) ((XA_SPREAD((uint64_t)(s)) & 0x0101010101010101u) * 0x0101010101010101u)
#define XA_STEPS_4(s) XA_STEPS(s), XA_STEPS((s) + 1), XA_STEPS((s) + 2), XA_STEPS((s) + 3)
#define XA_STEPS_16(s) XA_STEPS_4(s), XA_STEPS_4((s) + 4), XA_STEPS_4((s) + 8), XA_STEPS_4((s) + 12)
#define XA_STEPS_64(s)                                                                             \
    XA_STEPS_16(s), XA_STEPS_16((s) + 16), XA_STEPS_16((s) + 32), XA_STEPS_16((s) + 48)
static const uint64_t xa_run_steps[256] = {XA_STEPS_64(0), XA_STEPS_64(64), XA_STEPS_64(128),
                                           XA_STEPS_64(192)};

#ifdef XA_ARM_VECTORS
// Eight pixels lie in at most eight runs. NEON permutes bytes, so each pixel takes the four bytes
// from 4 × its step on; and the background gets indices past the table, which give 0.
XA_INLINE void xa_expand_eight(uint8_t begun, uint8_t foreground, const uint32_t* runs,
                               uint32_t* pixels)
{
    const uint8x16x2_t labels = vld1q_u8_x2((const uint8_t*)(runs + (begun & 1)));
    const uint8x8_t shown = vtst_u8(vdup_n_u8(foreground), vcreate_u8(0x8040201008040201u));
    const uint8x8_t steps = vbsl_u8(shown, vcreate_u8(xa_run_steps[begun]), vdup_n_u8(8));
    const uint16x8_t wide = vmovl_u8(steps);
    const uint32x4_t halves[] = {vmovl_u16(vget_low_u16(wide)), vmovl_high_u16(wide)};
    for (int half = 0; half < 2; half++) {
        const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), halves[half], 0x04040404);
        vst1q_u8((uint8_t*)(pixels + 4 * half), vqtbl2q_u8(labels, vreinterpretq_u8_u32(bytes)));
    }
}
#endif

XA_INLINE void xa_expand_whole_word(uint64_t starts, uint64_t foreground, const uint32_t* runs,
                                    uint32_t* pixels)
{
#ifdef XA_ARM_VECTORS
    for (int x = 0; x < XA_WORD_BITS; x += 8) {
        xa_expand_eight((uint8_t)(starts >> x), (uint8_t)(foreground >> x), runs, pixels + x);
        runs += xa_count_bits((uint8_t)(starts >> x));
    }
#else
    xa_expand_word(starts, foreground, XA_WORD_BITS, runs, pixels);
#endif
}

static inline void xa_expand_row(const uint64_t* starts, const uint64_t* foreground, int32_t words,
                                 const uint32_t* runs, uint32_t* pixels)
{
    for (int32_t i = 0; i < words; i++, pixels += XA_WORD_BITS) {
        if (foreground[i])
            xa_expand_whole_word(starts[i], foreground[i], runs, pixels);
        else
            memset(pixels, 0, sizeof *pixels * XA_WORD_BITS);
        runs += xa_count_bits64(starts[i]);
    }
}

#ifdef XA_X86_VECTORS
// Eight pixels lie in at most eight runs, so one permutation of their labels places them all.
XA_NEEDS_AVX2 static inline void xa_expand_row_avx2(const uint64_t* starts,
                                                    const uint64_t* foreground, int32_t words,
                                                    const uint32_t* runs, uint32_t* pixels)
{
    const __m256i lane_bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    __m256i* out = (__m256i*)pixels;
    for (int32_t i = 0; i < words; i++, out += 8) {
        if (!foreground[i] || (foreground[i] == UINT64_MAX && starts[i] <= 1)) {
            runs += xa_count_bits64(starts[i]);
            const __m256i label = _mm256_set1_epi32((int)(*runs & foreground[i]));
            for (int part = 0; part < 8; part++)
                _mm256_storeu_si256(out + part, label);
            continue;
        }
        for (int part = 0; part < 8; part++) {
            const uint8_t begun = ((const uint8_t*)&starts[i])[part];
            const __m256i shown = _mm256_set1_epi8(((const char*)&foreground[i])[part]);
            const __m256i labels = _mm256_permutevar8x32_epi32(
                _mm256_loadu_si256((const __m256i*)(runs + (begun & 1))),
                _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)&xa_run_steps[begun])));
            _mm256_storeu_si256(out + part,
                                _mm256_sign_epi32(labels, _mm256_and_si256(shown, lane_bits)));
            runs += xa_count_bits64(begun);
        }
    }
}
#endif

static inline xa_row_expander* xa_choose_expander(void)
{
#ifdef XA_X86_VECTORS
    if (xa_has_avx2())
        return xa_expand_row_avx2;
#endif
    return xa_expand_row;
}

#endif
