// Calls in the child of a fork, which has lost the threads that its parent computed on.
#include "platform/threads.h"
#include "support/harness.h"

#include <opencv2/xaccel/xa.h>

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 700, THREADS = 3, SECONDS_UNTIL_A_HANG = 120 };

// Each pixel of a diagonal is a 4-connected component.
static bool labels_a_diagonal(xa_context* context)
{
    static uint8_t pixels[SIDE][SIDE];
    static int32_t labels[SIDE][SIDE];
    for (int i = 0; i < SIDE; i++) {
        pixels[i][i] = 1;
        labels[i][i] = 0;
    }
    const xa_image image = xa_packed_image(pixels, SIDE, SIDE, XA_U8, 1, XA_MEMORY_HOST);
    const xa_label_outputs outputs = {
        .labels = xa_packed_image(labels, SIDE, SIDE, XA_I32, 1, XA_MEMORY_HOST)};
    xa_label_options options = xa_label_defaults();
    options.connectivity = 4;
    bool is_right = xa_label(context, &image, NULL, &options, &outputs) == XA_OK;
    for (int i = 0; i < SIDE; i++)
        is_right &= labels[i][i] == i + 1;
    return is_right;
}

// Ends only if every task has a thread of its own.
static void meet_the_others(void* arrivals, int index)
{
    (void)index;
    atomic_fetch_add((atomic_int*)arrivals, 1);
    while (atomic_load((atomic_int*)arrivals) < THREADS)
        sched_yield();
}

static bool works_on_all_threads(xa_context* context)
{
    atomic_int arrivals = 0;
    xa_run_tasks(&context->options, THREADS, meet_the_others, &arrivals);
    return labels_a_diagonal(context);
}

// In this process, then in a child, and so on. cmocka's assertions must not run in a child.
static bool works_for_generations(xa_context* context, int generations)
{
    if (!works_on_all_threads(context))
        return false;
    if (generations == 1)
        return true;
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_UNTIL_A_HANG);
        _exit(works_for_generations(context, generations - 1) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 &&
           works_on_all_threads(context);
}

static xa_context* threaded_context(void)
{
    xa_context_options options = xa_context_defaults();
    options.device = XA_DEVICE_CPU;
    options.threads = THREADS;
    return xa_context_create(&options);
}

static void children_and_grandchildren_compute_on_all_threads(void** state)
{
    (void)state;
    xa_context* context = threaded_context();
    assert_true(works_for_generations(context, 3));
    xa_context_destroy(context);
}

// The C library calls exit when the last thread ends. The parent's handlers must not run then.
static void leave_at_once(void)
{
    _exit(EXIT_SUCCESS);
}

static void* fork_and_return(void* status)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_UNTIL_A_HANG);
        if (atexit(leave_at_once) || !works_on_all_threads(threaded_context()))
            _exit(EXIT_FAILURE);
    } else if (child > 0) {
        waitpid(child, status, 0);
    }
    return NULL;
}

static void a_child_ends_with_the_thread_that_forked(void** state)
{
    (void)state;
#ifdef __clang__ // under LLVM's OpenMP such a process does not end cleanly, even without xaccel
    skip();
#endif
    int status = -1;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fork_and_return, &status), 0);
    pthread_join(thread, NULL);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_and_grandchildren_compute_on_all_threads),
        cmocka_unit_test(a_child_ends_with_the_thread_that_forked),
    };
    return cmocka_run_group_tests_name("test_fork", tests, NULL, NULL);
}
