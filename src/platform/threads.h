// Running independent tasks on the CPU's threads: OpenMP's, or the caller's.
#ifndef XA_PLATFORM_THREADS_H
#define XA_PLATFORM_THREADS_H

#include <opencv2/xaccel/xa_core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { XA_MAX_THREADS = 256 };

// From 1 to XA_MAX_THREADS.
int xa_thread_count(const xa_context_options* options);

// Runs task(work, i) for each i in [0, count). Tasks must not wait for each other.
void xa_run_tasks(const xa_context_options* options, int count, xa_task task, void* work);

// From an arbitrary start.
double xa_seconds_now(void);

// Where the `index`-th of `parts` nearly equal parts of [0, total) begins.
static inline int32_t xa_part_begin(int32_t total, int parts, int index)
{
    return (int32_t)((int64_t)total * index / parts);
}

#ifdef __cplusplus
}
#endif
#endif
