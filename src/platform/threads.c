// Runs tasks on the caller's thread pool if the context has one, and otherwise with OpenMP.
#include "platform/threads.h"

#include "platform/fork.h"
#include "platform/portable.h"

#include <omp.h>

typedef struct task_list {
    int count, threads;
    xa_task task;
    void* work;
} task_list;

int xa_thread_count(const xa_context_options* options)
{
    return xa_min(options->threads ? options->threads : omp_get_max_threads(), XA_MAX_THREADS);
}

double xa_seconds_now(void)
{
    return omp_get_wtime();
}

static void run_in_turn(const task_list* tasks)
{
    for (int i = 0; i < tasks->count; i++)
        tasks->task(tasks->work, i);
}

static void run_with_openmp(void* list)
{
    const task_list* tasks = list;
    int i; // MSVC's OpenMP takes no declaration in the loop
#pragma omp parallel for schedule(dynamic) num_threads(tasks->threads)
    for (i = 0; i < tasks->count; i++)
        tasks->task(tasks->work, i);
}

void xa_run_tasks(const xa_context_options* options, int count, xa_task task, void* work)
{
    task_list tasks = {count, xa_thread_count(options), task, work};
    if (tasks.threads == 1 || count <= 1) {
        run_in_turn(&tasks);
    } else if (options->parallel_for) {
        options->parallel_for(options->pool, count, task, work);
    } else if (xa_is_fork_survivor() && !omp_in_parallel()) {
        // Not inside a caller's own parallel region, whose limits on nesting it would escape.
        if (!xa_run_on_stand_in(run_with_openmp, &tasks))
            run_in_turn(&tasks);
    } else {
        run_with_openmp(&tasks);
    }
}
