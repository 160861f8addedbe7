// Runs tasks on the caller's thread pool if the context has one, and otherwise with OpenMP.
#include "platform/threads.h"

#include "platform/portable.h"

#include <omp.h>

int xa_thread_count(const xa_context_options* options)
{
    return xa_min(options->threads ? options->threads : omp_get_max_threads(), XA_MAX_THREADS);
}

void xa_run_tasks(const xa_context_options* options, int count, xa_task task, void* work)
{
    const int threads = xa_thread_count(options);
    if (threads == 1 || count <= 1) {
        for (int i = 0; i < count; i++)
            task(work, i);
    } else if (options->parallel_for) {
        options->parallel_for(options->pool, count, task, work);
    } else {
        int i; // MSVC's OpenMP takes no declaration in the loop
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (i = 0; i < count; i++)
            task(work, i);
    }
}
