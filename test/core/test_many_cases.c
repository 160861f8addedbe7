// Random calls in bulk, against the reference. Processes would take turns on a GPU, and cudaFree
// waits for all of it, so here each core has a thread with its own stream and pool of memory.
// Run it with CMOCKA_TEST_ABORT=1, as CTest does, so that any thread can report a failure.
#include "platform/threads.h"
#include "support/trial.h"

#include <stdio.h>

#ifdef XA_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

enum { MOST_BLOCKS = 256, USUAL_ROUNDS = 4 };

typedef struct block {
    void* data;
    size_t size;
    bool is_lent;
} block;

typedef struct worker {
    fixture f;
    block pool[MOST_BLOCKS];
    int cases[FUNCTIONS];
} worker;

#ifdef XA_HAVE_CUDA
static void* lend(void* pool, size_t size, void* stream)
{
    (void)stream;
    size_t rounded = 4096;
    while (rounded < size)
        rounded *= 4;
    block* b = pool;
    while (b->data && (b->is_lent || b->size != rounded))
        assert_true(++b < (block*)pool + MOST_BLOCKS);
    if (!b->data)
        assert_int_equal(cudaMalloc(&b->data, b->size = rounded), cudaSuccess);
    b->is_lent = true;
    return b->data;
}

static void take_back(void* pool, void* data, void* stream)
{
    (void)stream;
    block* b = pool;
    while (b->data != data)
        b++;
    b->is_lent = false;
}
#endif

static void hire(fixture* f, worker* w)
{
    xa_context_options options = f->context->options;
#ifdef XA_HAVE_CUDA
    if (f->device == XA_DEVICE_CUDA)
        options.cuda_allocator = (xa_cuda_allocator){lend, take_back, w->pool};
#endif
    *w = (worker){.f = {.context = context_with_stream(options),
                        .reference = xa_context_create(&f->reference->options),
                        .device = f->device,
                        .memory = f->memory,
                        .random_state = random_bits(f)}};
    assert_int_equal(xa_open_engine(w->f.context, f->device, &w->f.engine), XA_OK);
}

static void dismiss(const worker* w)
{
    destroy_with_stream(w->f.context);
    xa_context_destroy(w->f.reference);
#ifdef XA_HAVE_CUDA
    for (const block* b = w->pool; b->data; b++)
        cudaFree(b->data);
#endif
}

// The reference takes most of the time, so three rounds in four have a third of the usual sides.
static void work(void* workers, int index)
{
    worker* w = (worker*)workers + index;
    for (int round = 0; round < case_count(USUAL_ROUNDS); round++)
        FOR_EACH_FUNCTION (which, &w->f) {
            check_request(&w->f, shrunken_request(&w->f, which, round % 4 ? 3 : 1));
            free_images(&w->f);
            w->cases[which]++;
        }
}

static void many_random_calls_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    // The emulator's fibers do not end with their thread.
    const bool suits = f->device == XA_DEVICE_CPU || f->device == XA_DEVICE_CUDA;
    if (!suits || is_emulated(f) || f->context->options.threads > 1)
        skip();
    static worker workers[XA_MAX_THREADS];
    const xa_context_options every_core = xa_context_defaults();
    const int count = xa_thread_count(&every_core);
    for (int i = 0; i < count; i++)
        hire(f, &workers[i]);
    xa_run_tasks(&every_core, count, work, workers);
    for (int i = 0; i < count; i++) {
        FOR_EACH_FUNCTION (which, f)
            workers[0].cases[which] += i ? workers[i].cases[which] : 0;
        dismiss(&workers[i]);
    }
    FOR_EACH_FUNCTION (which, f)
        printf("cases: %d %s %s\n", workers[0].cases[which], name_of(which),
               xa_device_name(f->device));
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(many_random_calls_equal_the_reference)};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
