// The library inside a program that does other things with CUDA.
#include "cuda/runtime/runtime.h"
#include "support/ledger.h"
#include "support/trial.h"

#include <cuda_runtime_api.h>

#include <pthread.h>

// The fixture's own engine stays closed, so that it starts no device and a reset cannot reach it.
static fixture* begin_on_host(void** state)
{
    fixture* f = begin_test(state);
    xa_context* closed = fresh_context(f);
    xa_context_destroy(f->context);
    f->context = closed;
    assert_int_equal(xa_open_engine(f->context, XA_DEVICE_CPU, &f->engine), XA_OK);
    return f;
}

static xa_context* context_for(xa_device device, int32_t index)
{
    xa_context_options options = xa_context_defaults();
    options.device = device;
    options.device_index = index;
    options.threads = 1;
    return xa_context_create(&options);
}

// On host data, and with so much work that `auto` takes a GPU.
static trial heavy_trial(fixture* f, int32_t width)
{
    request r = usual_request(f, STEREO, width, 40);
    r.options.stereo.disparities = 8;
    return place_trial(f, r);
}

static void assert_runs_on(xa_device device, fixture* f, xa_context* context, const trial* t)
{
    assert_as_reference(f, t, submit(context, &t->placed));
    assert_string_equal(xa_context_message(context), "");
    assert_int_equal(xa_context_last_device(context), device);
    assert_int_equal(xa_context_wait(context), XA_OK);
}

// What another thread does from the making of a context to its end. It cannot use cmocka.
typedef struct errand {
    xa_device device;
    int32_t index;
    const request* calls[2];
    xa_status status;
    xa_device last_device;
    int gpu;
} errand;

static int gpu_of(const xa_context* context)
{
    const xa_cuda* cuda = context->engines[XA_DEVICE_CUDA].state;
    return cuda ? xa_cuda_device_of(cuda->counters) : -1;
}

static void* run_errand(void* argument)
{
    errand* e = argument;
    xa_context* context = context_for(e->device, e->index);
    for (int i = 0; i < 2 && e->status == XA_OK; i++)
        e->status = submit(context, e->calls[i]);
    if (e->status == XA_OK)
        e->status = xa_context_wait(context);
    e->last_device = xa_context_last_device(context);
    e->gpu = gpu_of(context);
    xa_context_destroy(context);
    return NULL;
}

static errand on_new_thread(errand e)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_errand, &e), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    return e;
}

static void another_thread_s_capture_survives(void** state)
{
    fixture* f = begin_on_host(state);
    const unsigned kinds[] = {cudaStreamNonBlocking, cudaStreamDefault};
    for (int i = 0; i < 4; i++) {
        const trial small = heavy_trial(f, 64), grown = heavy_trial(f, 90);
        cudaStream_t stream = NULL;
        cudaGraph_t graph = NULL;
        assert_int_equal(cudaStreamCreateWithFlags(&stream, kinds[i % 2]), cudaSuccess);
        assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
        const errand done =
            on_new_thread((errand){.device = i < 2 ? XA_DEVICE_AUTO : XA_DEVICE_CUDA,
                                   .index = -1,
                                   .calls = {&small.placed, &grown.placed}});
        assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
        cudaGraphDestroy(graph);
        cudaStreamDestroy(stream);
        assert_as_reference(f, &grown, done.status);
        assert_int_equal(done.last_device, XA_DEVICE_CUDA);
    }
}

static void the_thread_keeps_its_capture_mode(void** state)
{
    fixture* f = begin_on_host(state);
    const trial t = heavy_trial(f, 64);
    xa_context* context = context_for(XA_DEVICE_CUDA, -1);
    assert_runs_on(XA_DEVICE_CUDA, f, context, &t);
    xa_context_destroy(context);
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    assert_int_equal(cudaThreadExchangeStreamCaptureMode(&mode), cudaSuccess);
    assert_int_equal(mode, cudaStreamCaptureModeGlobal);
}

static void auto_takes_the_cpu_while_its_stream_captures(void** state)
{
    fixture* f = begin_on_host(state);
    const trial t = heavy_trial(f, 64);
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    assert_int_equal(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    xa_context* context = context_for(XA_DEVICE_AUTO, -1);
    context->options.cuda_stream = stream;
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    assert_runs_on(XA_DEVICE_CPU, f, context, &t);
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    assert_runs_on(XA_DEVICE_CUDA, f, context, &t);
    xa_context_destroy(context);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}

// On a GPU the error would last as long as the process, so there Python's tests show it.
static void auto_takes_the_cpu_only_while_the_gpu_fails(void** state)
{
#ifdef XA_EMULATOR_CUDA_RUNTIME_API_H
    fixture* f = begin_on_host(state);
    const trial t = heavy_trial(f, 64);
    xa_context* context = context_for(XA_DEVICE_AUTO, -1);
    for (int round = 0; round < 2; round++) { // before CUDA is opened, and after
        emulator_set_sticky_error(cudaErrorIllegalAddress);
        assert_runs_on(XA_DEVICE_CPU, f, context, &t);
        assert_refused(f, submit(f->context, &t.placed), XA_ERROR_DEVICE, "illegal address");
        emulator_set_sticky_error(cudaSuccess);
        assert_runs_on(XA_DEVICE_CUDA, f, context, &t);
    }
    xa_context_destroy(context);
#else
    (void)state;
    skip();
#endif
}

// cv::cuda::resetDevice() is cudaDeviceReset.
static void a_context_outlives_a_reset(void** state)
{
    fixture* f = begin_on_host(state);
    const trial t = place_trial(f, usual_request(f, LABEL, 70, 50));
    xa_context *used = context_for(XA_DEVICE_CUDA, -1), *idle = context_for(XA_DEVICE_CUDA, -1);
    assert_runs_on(XA_DEVICE_CUDA, f, used, &t);
    assert_runs_on(XA_DEVICE_CUDA, f, idle, &t);
    assert_int_equal(cudaDeviceReset(), cudaSuccess);

    // These are likely to get the addresses that the contexts had.
    enum { PIECES = 8 };
    void* pieces[PIECES];
    for (int i = 0; i < PIECES; i++)
        assert_int_equal(i ? cudaMalloc(&pieces[i], 256) : cudaMallocHost(pieces, XA_MAILBOX_SIZE),
                         cudaSuccess);
    assert_runs_on(XA_DEVICE_CUDA, f, used, &t);
    xa_context_destroy(idle);
    for (int i = 0; i < PIECES; i++)
        assert_int_equal(i ? cudaFree(pieces[i]) : cudaFreeHost(pieces[0]), cudaSuccess);

    assert_int_equal(cudaDeviceReset(), cudaSuccess); // and now nothing starts the device again
    assert_runs_on(XA_DEVICE_CUDA, f, used, &t);
    xa_context_destroy(used);
    xa_context_destroy(f->reference);
    f->reference = NULL;
    xa_context_destroy(f->context);
    f->context = NULL;
    f->live_at_start = live_allocations(); // the ledger does not see what a reset frees
}

static bool is_started(int gpu)
{
    int (*get_state)(int, unsigned*, int*) =
        (int (*)(int, unsigned*, int*))xa_find_in_driver("cuDevicePrimaryCtxGetState");
    unsigned flags = 0;
    int is_active = 0;
    assert_int_equal(get_state(gpu, &flags, &is_active), 0);
    return is_active;
}

// Leaves GPU 1 current, and GPU 0 without a context. The emulator has two GPUs.
static fixture* begin_on_second_gpu(void** state)
{
    fixture* f = begin_on_host(state);
    if (xa_device_describe(XA_DEVICE_CUDA, 1, NULL, 0) != XA_OK)
        skip();
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
    assert_int_equal(cudaDeviceReset(), cudaSuccess);
    assert_int_equal(cudaSetDevice(1), cudaSuccess);
    return f;
}

// The model gives such calls to the CPU, and their times would soon suggest a trial of the GPU.
static void auto_starts_no_gpu_to_try_it(void** state)
{
    fixture* f = begin_on_second_gpu(state);
    const trial t = place_trial(f, usual_request(f, LABEL, 150, 150));
    xa_context* context = context_for(XA_DEVICE_AUTO, 0);
    for (int call = 0; call < 8; call++)
        assert_runs_on(XA_DEVICE_CPU, f, context, &t);
    xa_context_destroy(context);
    assert_false(is_started(0));
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
}

// A new thread's current device is GPU 0.
static void work_for_gpu_1_leaves_gpu_0_alone(void** state)
{
    fixture* f = begin_on_second_gpu(state);
    const trial t = place_trial(f, usual_request(f, DISTANCE, 70, 50));
    request on_gpu = t.placed;
    const xa_image* image = &t.expected.image;
    const size_t size = xa_row_bytes(image) * (size_t)image->height;
    on_gpu.image = *image;
    on_gpu.image.memory = XA_MEMORY_CUDA;
    assert_int_equal(cudaMalloc(&on_gpu.image.data, size), cudaSuccess);
    assert_int_equal(cudaMemcpyAsync(on_gpu.image.data, image->data, size, cudaMemcpyDefault, NULL),
                     cudaSuccess);
    const errand by_data = {.device = XA_DEVICE_AUTO, .index = -1, .calls = {&on_gpu, &on_gpu}};
    const errand by_index = {.device = XA_DEVICE_CUDA, .index = 1, .calls = {&on_gpu, &t.placed}};
    for (int i = 0; i < 2; i++) {
        const errand done = on_new_thread(i ? by_index : by_data);
        assert_as_reference(f, &t, done.status);
        assert_int_equal(done.gpu, 1);
        assert_false(is_started(0));
    }
    assert_int_equal(cudaFree(on_gpu.image.data), cudaSuccess);
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
}

// cv::cuda::setDevice is cudaSetDevice.
static void host_data_follows_the_current_gpu(void** state)
{
    fixture* f = begin_on_second_gpu(state);
    const trial t = heavy_trial(f, 64);
    xa_context *following = context_for(XA_DEVICE_AUTO, -1),
               *named = context_for(XA_DEVICE_AUTO, 1);
    for (int gpu = 1; gpu >= 0; gpu--) {
        assert_int_equal(cudaSetDevice(gpu), cudaSuccess);
        assert_runs_on(XA_DEVICE_CUDA, f, following, &t);
        assert_runs_on(XA_DEVICE_CUDA, f, named, &t);
        assert_int_equal(gpu_of(following), gpu);
        assert_int_equal(gpu_of(named), 1);
        assert_int_equal(is_started(0), gpu == 0);
        int current = -1;
        assert_int_equal(cudaGetDevice(&current), cudaSuccess);
        assert_int_equal(current, gpu);
    }
    xa_context_destroy(following);
    xa_context_destroy(named);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_thread_s_capture_survives),
        cmocka_unit_test(the_thread_keeps_its_capture_mode),
        cmocka_unit_test(auto_takes_the_cpu_while_its_stream_captures),
        cmocka_unit_test(auto_takes_the_cpu_only_while_the_gpu_fails),
        cmocka_unit_test(a_context_outlives_a_reset),
        cmocka_unit_test(auto_starts_no_gpu_to_try_it),
        cmocka_unit_test(work_for_gpu_1_leaves_gpu_0_alone),
        cmocka_unit_test(host_data_follows_the_current_gpu),
    };
    char* only_host_data[] = {"test_cuda_guest", "cuda-from-host"};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, 2, only_host_data);
}
