// Each function captured in a CUDA graph. A capture fails if a call allocates or waits.
#include "support/ledger.h"
#include "support/trial.h"

#include <cuda_runtime_api.h>

#include <string.h>

// Moves the fixture's context to a stream that can capture.
static fixture* begin_on_stream(void** state)
{
    fixture* f = begin_test(state);
    assert_ok(f, xa_context_wait(f->context));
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

static void a_capture_that_needs_memory_is_refused(void** state)
{
    fixture* f = begin_on_stream(state);
    const trial small = place_trial(f, usual_request(f, DISTANCE, 30, 20));
    const trial large = place_trial(f, usual_request(f, DISTANCE, 300, 200));
    cudaGraphExec_t replay = NULL;
    xa_context* unopened = fresh_context(f);
    assert_int_equal(capture(f, unopened, &small.placed, &replay), XA_ERROR_ARGUMENT);
    assert_as_reference(f, &small, submit(unopened, &small.placed));
    xa_context_destroy(unopened);

    assert_ok(f, submit(f->context, &small.placed));
    assert_refused(f, capture(f, f->context, &large.placed, &replay), XA_ERROR_ARGUMENT,
                   "make the same call once before the capture");
    assert_as_reference(f, &large, submit(f->context, &large.placed));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_replays_on_new_input),
        cmocka_unit_test(a_stack_neither_waits_nor_allocates),
        cmocka_unit_test(a_graph_outlives_the_growth_of_scratch),
        cmocka_unit_test(a_capture_that_needs_memory_is_refused),
    };
    char* only_cuda[] = {"test_cuda_graphs", "cuda"};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, 2, only_cuda);
}
