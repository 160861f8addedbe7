// Threads and vectors for the CPU back end.
#ifndef XA_PLATFORM_THREADS_H
#define XA_PLATFORM_THREADS_H

#include <opencv2/xaccel/xa_core.h>

// Compiles a function for AVX2, or AVX-512 too, and picks at load time. Only what is inlined into
// it (see XA_INLINE) shares its instructions. The thread sanitizer cannot run such resolvers. The
// function must be static, or GCC exports it whatever its visibility.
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

enum { XA_MAX_THREADS = 256 };

// From 1 to XA_MAX_THREADS.
int xa_thread_count(const xa_context_options* options);

// Runs task(work, i) for each i in [0, count). Tasks must not wait for each other.
void xa_run_tasks(const xa_context_options* options, int count, xa_task task, void* work);

// Where the `index`-th of `parts` nearly equal parts of [0, total) begins.
static inline int32_t xa_part_begin(int32_t total, int parts, int index)
{
    return (int32_t)((int64_t)total * index / parts);
}

#endif
