// Contexts on many threads, and one context on the caller's threads. The thread sanitizer runs
// these, since it can see POSIX threads but not into OpenMP's runtime.
#include "support/trial.h"

#include <pthread.h>

enum { THREADS = 8, REPEATS = 3, MAX_TASKS = 256 };

typedef struct task {
    xa_task run;
    void* work;
    int index;
} task;

static void* start_task(void* argument)
{
    const task* t = argument;
    t->run(t->work, t->index);
    return NULL;
}

// An xa_parallel_for in which no task is ordered before another, and whose pool counts the tasks.
static void a_thread_for_each_task(void* pool, int count, xa_task run, void* work)
{
    *(int*)pool += count;
    for (int first = 0; first < count; first += MAX_TASKS) {
        task tasks[MAX_TASKS];
        pthread_t threads[MAX_TASKS];
        const int batch = xa_min(count - first, MAX_TASKS);
        for (int i = 0; i < batch; i++) {
            tasks[i] = (task){run, work, first + i};
            assert_int_equal(pthread_create(&threads[i], NULL, start_task, &tasks[i]), 0);
        }
        for (int i = 0; i < batch; i++)
            pthread_join(threads[i], NULL);
    }
}

typedef struct worker {
    xa_context* context;
    int count;
    trial trials[FUNCTIONS];
    xa_status statuses[FUNCTIONS], waited;
} worker;

static void hire(fixture* f, worker* w)
{
    *w = (worker){.context = context_with_stream(f->context->options)};
    FOR_EACH_FUNCTION (which, f)
        w->trials[w->count++] = place_trial(f, random_request(f, which));
}

static void run_trials(void* workers, int index)
{
    worker* w = (worker*)workers + index;
    for (int i = index; i < index + REPEATS * w->count; i++)
        w->statuses[i % w->count] = submit(w->context, &w->trials[i % w->count].placed);
    w->waited = xa_context_wait(w->context);
}

static void dismiss(fixture* f, const worker* w)
{
    assert_int_equal(w->waited, XA_OK);
    for (int i = 0; i < w->count; i++)
        assert_as_reference(f, &w->trials[i], w->statuses[i]);
    destroy_with_stream(w->context);
}

static void threads_get_their_solo_results(void** state)
{
    fixture* f = begin_test(state);
    // The emulator's fibers do not end with their thread, and a buffer belongs to one context.
    if (is_emulated(f) || f->memory == XA_MEMORY_OPENCL)
        skip();
    static worker workers[THREADS];
    for (int round = 0; round < case_count(1); round++) {
        for (int i = 0; i < THREADS; i++)
            hire(f, &workers[i]);
        a_thread_for_each_task(&(int){0}, THREADS, run_trials, workers);
        for (int i = 0; i < THREADS; i++)
            dismiss(f, &workers[i]);
        free_images(f);
    }
}

static int lent_tasks;

// Lends the context the caller's threads, whose tasks `lent_tasks` counts.
static fixture* begin_with_own_threads(void** state)
{
    fixture* f = begin_test(state);
    if (f->device != XA_DEVICE_CPU || f->context->options.threads > 1)
        skip();
    f->context->options.parallel_for = a_thread_for_each_task;
    f->context->options.pool = &lent_tasks;
    return f;
}

static void the_callers_threads_share_the_work(void** state)
{
    fixture* f = begin_with_own_threads(state);
    FOR_EACH_FUNCTION (which, f) {
        // Large enough to be shared out.
        const int32_t side = which == MINMAX        ? 1100
                             : which <= DISTANCE    ? 600
                             : is_on_regions(which) ? 370
                                                    : 200;
        lent_tasks = 0;
        for (int i = 0; i < case_count(3); i++) {
            xa_context_set_threads(f->context, random_between(f, 2, 9));
            const int32_t width = side + random_between(f, 0, 99);
            check_request(f, random_request_of_size(f, which, width, side));
            free_images(f);
        }
        if (lent_tasks < 2 && which != MEASURE)
            fail_msg("%s used no thread", name_of(which));
    }
}

// Even where each item is far too small to be worth a thread.
static void the_callers_threads_share_a_stack(void** state)
{
    fixture* f = begin_with_own_threads(state);
    FOR_EACH_FUNCTION (which, f)
        if (takes_batches(which)) {
            const int32_t scale = which == MINMAX ? 15 : which <= DISTANCE ? 5 : 1;
            const xa_image sizes[] = {stack_size(90, 70, 12 * scale, 0),
                                      stack_size(28, 28, 0, 100 * scale)};
            for (int i = !takes_stacks(which); i < 2; i++) {
                lent_tasks = 0;
                xa_context_set_threads(f->context, random_between(f, 2, 9));
                request r = usual_stack_request(f, which, sizes[i]);
                r.previous.data = r.previous_ids.data = NULL; // a video takes its items in turn
                check_request(f, r);
                free_images(f);
                if (lent_tasks < 2)
                    fail_msg("%s used no thread for a %s", name_of(which), i ? "batch" : "volume");
            }
        }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_their_solo_results),
        cmocka_unit_test(the_callers_threads_share_the_work),
        cmocka_unit_test(the_callers_threads_share_a_stack),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
