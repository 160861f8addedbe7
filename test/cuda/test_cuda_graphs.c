// Each function captured in a CUDA graph, with its own scratch and with a caller's allocator.
#include "support/ledger.h"
#include "support/trial.h"

#include <cuda_runtime_api.h>

#include <string.h>

// Moves the fixture's context to a stream that can capture.
static fixture* begin_on_stream(void** state)
{
    fixture* f = begin_test(state);
    static cudaStream_t stream;
    if (!stream)
        assert_int_equal(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    f->context->options.cuda_stream = stream;
    return f;
}

static xa_status capture(fixture* f, xa_context* context, const request* placed,
                         cudaGraphExec_t* replay)
{
    cudaStream_t stream = f->context->options.cuda_stream;
    cudaGraph_t graph = NULL;
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    const xa_status status = submit(context, placed);
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    if (status == XA_OK)
        assert_int_equal(cudaGraphInstantiate(replay, graph, 0), cudaSuccess);
    cudaGraphDestroy(graph);
    return status;
}

static cudaGraphExec_t warm_up_and_capture(fixture* f, const request* placed)
{
    cudaGraphExec_t replay = NULL;
    assert_ok(f, submit(f->context, placed));
    assert_ok(f, capture(f, f->context, placed, &replay));
    return replay;
}

// Moves the first third of a packed host image's pixels to its end.
static void rotate_pixels(fixture* f, const xa_image* image)
{
    const size_t pixel = xa_row_bytes(image) / (size_t)image->width;
    const size_t size = pixel * (size_t)xa_pixels_in_all(image), third = size / pixel / 3 * pixel;
    char* old = new_image(f, (int32_t)size, 1, XA_U8, 1).data;
    memcpy(old, image->data, size);
    memcpy(image->data, old + third, size - third);
    memcpy((char*)image->data + size - third, old, third);
}

static void replay_on_new_input(fixture* f, cudaGraphExec_t replay, const trial* t)
{
    FOR_EACH_PARAMETER (p, &t->placed) {
        const xa_image host = argument(&t->expected, p), placed = argument(&t->placed, p);
        if (placed.data && p->role == INPUT)
            rotate_pixels(f, &host);
        if (placed.data)
            refill(f, &placed, p->role == INPUT ? &host : NULL);
    }
    assert_int_equal(cudaGraphLaunch(replay, f->context->options.cuda_stream), cudaSuccess);
    assert_as_reference(f, t, XA_OK);
}

static void a_graph_replays_on_new_input(void** state)
{
    fixture* f = begin_on_stream(state);
    FOR_EACH_FUNCTION (which, f)
        for (int i = 0; i < case_count(is_emulated(f) ? 2 : 20); i++) {
            request r = random_request(f, which);
            if (which == LABEL)
                r.options.label.method = XA_LABEL_AUTO; // the named methods wait
            const trial t = place_trial(f, r);
            cudaGraphExec_t replay = warm_up_and_capture(f, &t.placed);
            replay_on_new_input(f, replay, &t);
            replay_on_new_input(f, replay, &t);
            cudaGraphExecDestroy(replay);
            free_images(f);
        }
}

// With the counts and the extrema left on the device.
static void check_captured_stacks(fixture* f, function which)
{
    const xa_image sizes[] = {stack_size(9, 7, 0, 200), stack_size(40, 30, 9, 0),
                              stack_size(33, 5, 4, 20)};
    for (int i = 0; i < (takes_stacks(which) ? 3 : 1); i++) {
        const trial t = place_trial(f, usual_stack_request(f, which, sizes[i]));
        cudaGraphExec_t replay = warm_up_and_capture(f, &t.placed);
        replay_on_new_input(f, replay, &t);
        cudaGraphExecDestroy(replay);

        const long attempts = attempted_allocations();
        assert_ok(f, submit(f->context, &t.placed));
        assert_int_equal(attempted_allocations(), attempts);
        free_images(f);
    }
}

static void a_stack_neither_waits_nor_allocates(void** state)
{
    fixture* f = begin_on_stream(state);
    FOR_EACH_FUNCTION (which, f)
        if (takes_batches(which))
            check_captured_stacks(f, which);
}

static void a_graph_outlives_the_growth_of_scratch(void** state)
{
    fixture* f = begin_on_stream(state);
    trial small = place_trial(f, usual_request(f, LABEL, 60, 40));
    small.placed.outputs.label.count = xa_on_cuda(NULL); // so that the graph also uses staging
    cudaGraphExec_t replay = warm_up_and_capture(f, &small.placed);
    const request from_host = usual_request(f, LABEL, 1500, 700);
    assert_ok(f, submit(f->context, &from_host));
    replay_on_new_input(f, replay, &small);
    cudaGraphExecDestroy(replay);
}

static void a_capture_needs_no_warm_up(void** state)
{
    fixture* f = begin_on_stream(state);
    FOR_EACH_FUNCTION (which, f) {
        const trial small = place_trial(f, usual_request(f, which, 30, 20));
        const trial large = place_trial(f, usual_request(f, which, 70, 50));
        xa_context* context = fresh_context(f);
        cudaGraphExec_t first = NULL, grown = NULL;
        assert_int_equal(capture(f, context, &small.placed, &first), XA_OK);
        assert_as_reference(f, &small, submit(context, &small.placed)); // before any replay
        assert_int_equal(capture(f, context, &large.placed, &grown), XA_OK);
        replay_on_new_input(f, grown, &large);
        replay_on_new_input(f, first, &small);
        cudaGraphExecDestroy(first);
        cudaGraphExecDestroy(grown);
        xa_context_destroy(context);
        free_images(f);
    }
}

// `capture` checks that the capture survives.
static void a_call_that_must_wait_is_refused(void** state)
{
    fixture* f = begin_on_stream(state);
    cudaGraphExec_t replay = NULL;
    FOR_EACH_FUNCTION (which, f) {
        const request on_host = usual_request(f, which, 30, 20);
        assert_refused(f, capture(f, f->context, &on_host, &replay), XA_ERROR_ARGUMENT,
                       "has to wait");
    }
    request r = place_trial(f, usual_request(f, LABEL, 30, 20)).placed;
    r.values.data = NULL;
    r.outputs.label = (xa_label_outputs){.labels = r.outputs.label.labels};
    r.options.label = named_method(XA_LABEL_LEQUIV);
    assert_refused(f, capture(f, f->context, &r, &replay), XA_ERROR_ARGUMENT, "has to wait");
    assert_ok(f, submit(f->context, &r));
}

// An allocator that never reuses memory, as is right for a graph.
typedef struct pool {
    void* blocks[64];
    int allocated, lent;
    void* stream;
    bool is_empty;
} pool;

static void* lend(void* self, size_t size, void* stream)
{
    pool* p = self;
    assert_ptr_equal(stream, p->stream);
    assert_in_range(p->allocated, 0, sizeof p->blocks / sizeof *p->blocks - 1);
    if (p->is_empty)
        return NULL;
    assert_int_equal(cudaMalloc(&p->blocks[p->allocated], size), cudaSuccess);
    p->lent++;
    return p->blocks[p->allocated++];
}

static void take_back(void* self, void* data, void* stream)
{
    pool* p = self;
    assert_non_null(data);
    assert_ptr_equal(stream, p->stream);
    p->lent--;
}

static xa_context* context_on(const fixture* f, pool* p)
{
    xa_context_options options = f->context->options;
    options.cuda_allocator = (xa_cuda_allocator){lend, take_back, p};
    *p = (pool){.stream = options.cuda_stream};
    return xa_context_create(&options);
}

static void free_pool(pool* p)
{
    assert_int_equal(p->lent, 0);
    while (p->allocated)
        assert_int_equal(cudaFree(p->blocks[--p->allocated]), cudaSuccess);
}

static void all_scratch_comes_from_the_allocator(void** state)
{
    fixture* f = begin_on_stream(state);
    FOR_EACH_FUNCTION (which, f) {
        const trial t = place_trial(f, usual_request(f, which, 70, 50));
        assert_int_equal(submit(f->reference, &t.expected), XA_OK); // whose scratch is not counted
        pool p;
        xa_context* context = context_on(f, &p);
        p.is_empty = true;
        assert_int_equal(submit(context, &t.placed), XA_ERROR_MEMORY);
        p.is_empty = false;

        const long attempts = attempted_allocations();
        assert_int_equal(submit(context, &t.placed), XA_OK);
        const xa_status again = submit(context, &t.placed);
        assert_true(p.lent > 0);
        assert_int_equal(attempted_allocations() - attempts, p.allocated);
        assert_as_reference(f, &t, again);
        xa_context_destroy(context);
        free_pool(&p);
        free_images(f);
    }
}

static void with_an_allocator_a_graph_outlives_its_context(void** state)
{
    fixture* f = begin_on_stream(state);
    FOR_EACH_FUNCTION (which, f) {
        const trial t = place_trial(f, usual_request(f, which, 70, 50));
        pool p;
        xa_context* context = context_on(f, &p);
        assert_as_reference(f, &t, submit(context, &t.placed));
        const int own = p.allocated, lent = p.lent;
        cudaGraphExec_t replay = NULL;
        assert_int_equal(capture(f, context, &t.placed, &replay), XA_OK);
        assert_true(p.allocated > own);
        assert_int_equal(p.lent, lent);

        xa_context_destroy(context);
        for (int i = 0; i < own; i++) {
            assert_int_equal(cudaFree(p.blocks[i]), cudaSuccess);
            assert_int_equal(cudaMalloc(&p.blocks[i], 1), cudaSuccess);
        }
        replay_on_new_input(f, replay, &t);
        replay_on_new_input(f, replay, &t);
        cudaGraphExecDestroy(replay);
        free_pool(&p);
        free_images(f);
    }
}

static void half_an_allocator_is_refused(void** state)
{
    fixture* f = begin_test(state);
    const request r = usual_request(f, DISTANCE, 8, 8);
    f->context->options.cuda_allocator.allocate = lend;
    assert_refused(f, submit(f->context, &r), XA_ERROR_ARGUMENT, "both functions or neither");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_replays_on_new_input),
        cmocka_unit_test(a_stack_neither_waits_nor_allocates),
        cmocka_unit_test(a_graph_outlives_the_growth_of_scratch),
        cmocka_unit_test(a_capture_needs_no_warm_up),
        cmocka_unit_test(a_call_that_must_wait_is_refused),
        cmocka_unit_test(all_scratch_comes_from_the_allocator),
        cmocka_unit_test(with_an_allocator_a_graph_outlives_its_context),
        cmocka_unit_test(half_an_allocator_is_refused),
    };
    char* only_cuda[] = {"test_cuda_graphs", "cuda"};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, 2, only_cuda);
}
