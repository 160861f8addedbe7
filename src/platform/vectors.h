// Vector instructions on the CPU: which the code may use, and the few moves that compilers do not
// find by themselves.
#ifndef XA_PLATFORM_VECTORS_H
#define XA_PLATFORM_VECTORS_H

#include "platform/portable.h"

#include <string.h>

// Where XA_X86_VECTORS is set, any function may use SSE2's intrinsics. One that is marked
// XA_NEEDS_AVX2 may use AVX2's too, and be called only if xa_has_avx2(); and likewise for AVX-512.
// MSVC cannot compile one function for other instructions than the rest, so it gets plain C.
#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define XA_X86_VECTORS
#define XA_AVX2_FEATURES "avx2,bmi,bmi2,lzcnt,popcnt"
#define XA_NEEDS_AVX2 __attribute__((target(XA_AVX2_FEATURES)))
#define XA_NEEDS_AVX512                                                                            \
    __attribute__((target(XA_AVX2_FEATURES ",avx512bw,avx512cd,avx512dq,avx512vl")))

// No processor has these without the others of the list.
static inline bool xa_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

static inline bool xa_has_avx512(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

//     static XA_VECTORISED(int, sum, (const int* values, int count), (values, count)) { … }
// defines a function, static or not, that is compiled twice, plainly and for AVX2, and runs the
// version that the processor can. XA_VECTORISED_TO_512 adds a third. Only code that is inlined into
// the function (see XA_INLINE) gets the same instructions. `target_clones` would do this for GCC on
// Linux alone. The thread sanitizer's build has just the plain version, so that tests run it too.
// NOLINTBEGIN(bugprone-macro-parentheses): types and lists of parameters cannot be parenthesised
// clang-format off
#if defined(XA_X86_VECTORS) && !defined(__SANITIZE_THREAD__)
#define XA_COMPILE_FOR(needs, suffix, Result, name, parameters, arguments)                         \
    needs static Result name##suffix parameters { return name##_body arguments; }

// The function's declaration comes first, so that a `static` before the macro gives its linkage.
#define XA_COMPILE_TWICE(Result, name, parameters, arguments)                                      \
    Result name parameters;                                                                        \
    XA_INLINE Result name##_body parameters;                                                       \
    XA_COMPILE_FOR(XA_NEEDS_AVX2, _avx2, Result, name, parameters, arguments)                      \
    XA_COMPILE_FOR(__attribute__((noinline)), _plain, Result, name, parameters, arguments)

#define XA_VECTORISED(Result, name, parameters, arguments)                                         \
    XA_COMPILE_TWICE(Result, name, parameters, arguments)                                          \
    Result name parameters                                                                         \
    {                                                                                              \
        return xa_has_avx2() ? name##_avx2 arguments : name##_plain arguments;                     \
    }                                                                                              \
    XA_INLINE Result name##_body parameters

#define XA_VECTORISED_TO_512(Result, name, parameters, arguments)                                  \
    XA_COMPILE_TWICE(Result, name, parameters, arguments)                                          \
    XA_COMPILE_FOR(XA_NEEDS_AVX512, _avx512, Result, name, parameters, arguments)                  \
    Result name parameters                                                                         \
    {                                                                                              \
        return xa_has_avx512() ? name##_avx512 arguments                                           \
               : xa_has_avx2() ? name##_avx2 arguments : name##_plain arguments;                   \
    }                                                                                              \
    XA_INLINE Result name##_body parameters
#else
#define XA_VECTORISED(Result, name, parameters, arguments) Result name parameters
#define XA_VECTORISED_TO_512 XA_VECTORISED
#endif
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

// Every 64-bit Arm has NEON, so there is no version to pick.
#if defined(__aarch64__) && !defined(__AARCH64EB__)
#include <arm_neon.h>
#define XA_ARM_VECTORS
#endif

static inline const char* xa_processor_kind(void)
{
#ifdef XA_X86_VECTORS
    return xa_has_avx2() ? "x86-64 with AVX2" : "x86-64 with SSE2";
#elif defined(XA_ARM_VECTORS)
    return "64-bit Arm with NEON";
#else
    return "host processor";
#endif
}

// Before a loop whose turns are independent, with any clauses of OpenMP's `simd`, which MSVC lacks.
#ifdef __GNUC__
#define XA_PRAGMA(words) _Pragma(#words)
#define XA_VECTOR_LOOP(clauses) XA_PRAGMA(omp simd clauses)
#else
#define XA_VECTOR_LOOP(clauses)
#endif

// The same for a short loop. Clang would unroll it first, and then fail to vectorise one that has
// many selections.
#ifdef __clang__
#define XA_SHORT_VECTOR_LOOP _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define XA_SHORT_VECTOR_LOOP XA_VECTOR_LOOP()
#endif

// Asks for the cache line at `address`, which is soon to be read or written.
#define XA_PREFETCH_TO_READ(address) XA_GNU_OR_MSVC(__builtin_prefetch(address, 0), (void)(address))
#define XA_PREFETCH_TO_WRITE(address)                                                              \
    XA_GNU_OR_MSVC(__builtin_prefetch(address, 1), (void)(address))

// The same, to be read, but only into the second-level cache.
#define XA_PREFETCH_TO_SECOND_LEVEL(address)                                                       \
    XA_GNU_OR_MSVC(__builtin_prefetch(address, 0, 2), (void)(address))

// The same, to be written, for a line `bytes` away that need not lie in the same array.
XA_INLINE void xa_prefetch_beside(const void* address, ptrdiff_t bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not leave its array
    XA_PREFETCH_TO_WRITE((const void*)((uintptr_t)address + (uintptr_t)bytes));
}

// The sum of |a - b| over the bytes of two blocks of words, whose width is 2 or a multiple of 4.
XA_INLINE int32_t xa_block_difference(const uint32_t* a, const uint32_t* b, int32_t width, int rows,
                                      ptrdiff_t row_step)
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
#elif defined(XA_ARM_VECTORS)
    uint32x4_t sums = vdupq_n_u32(0);
    for (int j = 0; j < rows; j++, a += row_step, b += row_step)
        for (int32_t i = 0; i < width; i += 4) {
            const uint8_t *from = (const uint8_t*)(a + i), *to = (const uint8_t*)(b + i);
            sums =
                vpadalq_u16(sums, width == 2 ? vabdl_u8(vld1_u8(from), vld1_u8(to))
                                             : vpaddlq_u8(vabdq_u8(vld1q_u8(from), vld1q_u8(to))));
        }
    return (int32_t)vaddvq_u32(sums);
#else
    int32_t sum = 0;
    for (int j = 0; j < rows; j++, a += row_step, b += row_step)
        for (int32_t i = 0; i < 4 * width; i++)
            sum += xa_abs(((const uint8_t*)a)[i] - ((const uint8_t*)b)[i]);
    return sum;
#endif
}

// Copies word f of records[n] to columns[f * pitch + n], for each f below `fields`. Every record
// must have four readable words.
XA_INLINE void xa_transpose_four(const void* const records[4], int fields, int32_t* columns,
                                 ptrdiff_t pitch)
{
#ifdef XA_X86_VECTORS
    __m128 rows[4] = {_mm_loadu_ps(records[0]), _mm_loadu_ps(records[1]), _mm_loadu_ps(records[2]),
                      _mm_loadu_ps(records[3])};
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
    for (int field = 0; field < fields; field++)
        _mm_storeu_si128((__m128i*)(columns + field * pitch), _mm_castps_si128(rows[field]));
#elif defined(XA_ARM_VECTORS)
    const int32x4x2_t even = vzipq_s32(vld1q_s32(records[0]), vld1q_s32(records[2]));
    const int32x4x2_t odd = vzipq_s32(vld1q_s32(records[1]), vld1q_s32(records[3]));
    for (int field = 0; field < fields; field++)
        vst1q_s32(columns + field * pitch,
                  vzipq_s32(even.val[field / 2], odd.val[field / 2]).val[field % 2]);
#else
    for (int field = 0; field < fields; field++)
        for (int n = 0; n < 4; n++)
            columns[field * pitch + n] = ((const int32_t*)records[n])[field];
#endif
}

// memcpy that sends whole cache lines straight to memory, where the processor can. It spares
// reading in an output that is too large to stay in the cache.
XA_INLINE void xa_copy_past_cache(char* to, const char* from, size_t size)
{
    size_t done = 0;
#ifdef XA_X86_VECTORS
    enum { CACHE_LINE = 64 };
    done = -(uintptr_t)to % CACHE_LINE < size ? -(uintptr_t)to % CACHE_LINE : size;
    memcpy(to, from, done);
    for (; done + CACHE_LINE <= size; done += CACHE_LINE)
        for (size_t i = 0; i < CACHE_LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i*)(to + done + i),
                             _mm_loadu_si128((const __m128i*)(from + done + i)));
#endif
    memcpy(to + done, from + done, size - done);
}

// A task that used xa_copy_past_cache must call this before it ends. Streaming stores are weakly
// ordered, so without the fence other threads might not see them.
XA_INLINE void xa_finish_copies_past_cache(void)
{
#ifdef XA_X86_VECTORS
    _mm_sfence();
#endif
}

// Sets sums[i] to the difference between one row of such a block at `a` and at `b` + i.
XA_INLINE void xa_sliding_differences(const uint32_t* a, const uint32_t* b, int32_t width,
                                      int32_t count, int32_t* restrict sums)
{
    int32_t i = 0;
#ifdef XA_X86_VECTORS
    // Two words of `a` in both halves of a vector meet the places i and i + 2 at once.
    for (; i + 4 <= count; i += 4) {
        __m128i even = _mm_setzero_si128(), odd = even;
        for (int32_t j = 0; j < width; j += 2) {
            const __m128i pair = _mm_loadl_epi64((const __m128i*)(a + j));
            const __m128i twice = _mm_unpacklo_epi64(pair, pair);
            const uint32_t* from = b + i + j;
            even = _mm_add_epi32(even, _mm_sad_epu8(twice, _mm_loadu_si128((const __m128i*)from)));
            odd = _mm_add_epi32(odd,
                                _mm_sad_epu8(twice, _mm_loadu_si128((const __m128i*)(from + 1))));
        }
        _mm_storeu_si128((__m128i*)(sums + i), _mm_or_si128(even, _mm_slli_epi64(odd, 32)));
    }
#endif
    for (; i < count; i++)
        sums[i] = xa_block_difference(a, b + i, width, 1, 0);
}

#endif
