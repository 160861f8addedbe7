// Vector instructions on the CPU: which the code may use, and the few moves that compilers do not
// find by themselves.
#ifndef XA_PLATFORM_VECTORS_H
#define XA_PLATFORM_VECTORS_H

#include "platform/portable.h"

#include <string.h>

// XA_VECTORISED compiles a function twice, plainly and for AVX2, and the loader picks the version
// that the processor can run. XA_VECTORISED_TO_512 adds a third for AVX-512. Only code that is
// inlined into the function (see XA_INLINE) gets the same instructions. The function must be
// static, or GCC exports it whatever its visibility. Both do nothing under the thread sanitizer,
// which cannot run the code that picks the version.
#if !defined(__x86_64__) || !defined(__linux__) || defined(__SANITIZE_THREAD__) ||                 \
    defined(__clang__)
#define XA_VECTORISED
#define XA_VECTORISED_TO_512
#elif __GNUC__ >= 12
#define XA_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#define XA_VECTORISED_TO_512                                                                       \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define XA_VECTORISED __attribute__((target_clones("avx2", "default")))
#define XA_VECTORISED_TO_512 XA_VECTORISED
#endif

// Where XA_X86_VECTORS is set, any function may use SSE2's intrinsics. One that is marked
// XA_NEEDS_AVX2 may use AVX2's too, and be called only if xa_has_avx2().
#ifdef __x86_64__
#include <immintrin.h>
#define XA_X86_VECTORS
#define XA_NEEDS_AVX2 __attribute__((target("avx2,popcnt")))

static inline bool xa_has_avx2(void)
{
    return __builtin_cpu_supports("avx2");
}
#endif

static inline const char* xa_processor_kind(void)
{
#ifdef XA_X86_VECTORS
    return xa_has_avx2() ? "x86-64 with AVX2" : "x86-64 with SSE2";
#else
    return "host processor";
#endif
}

// Asks for the cache line at `address`, which is soon to be read or written.
#define XA_PREFETCH_TO_READ(address) __builtin_prefetch(address, 0)
#define XA_PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)

// The same, to be written, for a line `bytes` away that need not lie in the same array.
XA_INLINE void xa_prefetch_beside(const void* address, ptrdiff_t bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not leave its array
    XA_PREFETCH_TO_WRITE((const void*)((uintptr_t)address + (uintptr_t)bytes));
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

#endif
