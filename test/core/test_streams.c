// All five operations on the caller's streams: from a CUDA graph, and from many threads at once.
#include "harness.h"

#include <opencv2/xaccel/xa.h>

#include <pthread.h>

#if defined(XA_HAVE_CUDA) && !defined(XA_CUDA_EMULATED)
#define HAVE_STREAMS
#include <cuda_runtime_api.h>
#endif

enum { WIDTH = 300, HEIGHT = 130, SHIFT = 4, THREADS = 8 };
enum { LABELS, STATS, DISTANCE, EXTREMA, REGIONS, DISPARITY, RESULTS };

typedef struct pipeline {
    xa_context* context;
    void* stream;
    xa_image scene, results[RESULTS];
    xa_status status;
} pipeline;

typedef xa_image (*image_maker)(fixture*, int32_t, int32_t, xa_type, int32_t);

// Blocks of grey, a third of them black, and wide enough for two views.
static xa_image new_scene(fixture* f)
{
    const xa_image scene = new_image(f, WIDTH + SHIFT, HEIGHT, XA_U8, 1);
    for (int32_t y = 0; y < scene.height; y++)
        for (int32_t x = 0; x < scene.width; x++)
            XA_ROW(uint8_t, scene, y)
    [x] = x % 3 || y % 3 ? XA_ROW(uint8_t, scene, y - y % 3)[x - x % 3]
                         : (uint8_t)xa_max(0, random_between(f, -127, 255));
    return scene;
}

static pipeline new_pipeline(fixture* f, image_maker make, xa_context* context, xa_image scene)
{
    return (pipeline){context,
                      NULL,
                      scene,
                      {make(f, WIDTH, HEIGHT, XA_I32, 1), make(f, XA_STAT_COLUMNS, 2, XA_I32, 1),
                       make(f, WIDTH, HEIGHT, XA_F32, 1),
                       make(f, sizeof(xa_minmax_result), 1, XA_U8, 1),
                       make(f, WIDTH, HEIGHT, XA_I32, 1), make(f, WIDTH, HEIGHT, XA_I16, 1)},
                      XA_OK};
}

static xa_status run(const pipeline* p)
{
    const xa_image* out = p->results;
    xa_image left = p->scene;
    left.width = WIDTH;
    xa_image right = left;
    right.offset += SHIFT;
    xa_stereo_options stereo = xa_stereo_defaults();
    stereo.disparities = 16;
    XA_TRY(xa_label(p->context, &left, NULL, NULL,
                    &(xa_label_outputs){.labels = out[LABELS], .stats = out[STATS]}));
    XA_TRY(xa_distance(p->context, &out[LABELS], NULL,
                       &(xa_distance_outputs){.distance = out[DISTANCE]}));
    XA_TRY(
        xa_minmax(p->context, &out[DISTANCE], NULL, NULL,
                  &(xa_minmax_outputs){.results = (xa_place){out[EXTREMA].data, out[EXTREMA].offset,
                                                             out[EXTREMA].memory}}));
    XA_TRY(xa_superpixels(p->context, &left, NULL, NULL, NULL,
                          &(xa_superpixels_outputs){.labels = out[REGIONS]}));
    return xa_stereo(p->context, &left, &right, &stereo,
                     &(xa_stereo_outputs){.disparity = out[DISPARITY]});
}

static pipeline open_pipeline(fixture* f, const xa_image* scene)
{
    xa_context_options options = f->context->options;
#ifdef HAVE_STREAMS
    if (f->device == XA_DEVICE_CUDA)
        assert_int_equal(
            cudaStreamCreateWithFlags((cudaStream_t*)&options.cuda_stream, cudaStreamNonBlocking),
            cudaSuccess);
#endif
    pipeline p = new_pipeline(f, place_output, xa_context_create(&options), place_input(f, scene));
    p.stream = options.cuda_stream;
    return p;
}

// Checks the results against the reference's for the scene.
static void close_pipeline(fixture* f, const pipeline* p, const xa_image* scene)
{
    if (p->status != XA_OK || xa_context_wait(p->context) != XA_OK)
        fail_msg("%s", xa_context_message(p->context));
    xa_context_destroy(p->context);
#ifdef HAVE_STREAMS
    if (p->stream)
        cudaStreamDestroy(p->stream);
#endif
    const pipeline expected = new_pipeline(f, new_image, f->reference, *scene);
    assert_ok(f, run(&expected));
    for (int i = 0; i < RESULTS; i++) {
        const xa_image actual = fetch(f, &p->results[i]);
        assert_same_image(&actual, &expected.results[i], "result %d", i);
    }
}

static void* run_twice(void* argument)
{
    pipeline* p = argument;
    for (int i = 0; i < 2 && p->status == XA_OK; i++)
        p->status = run(p);
    return NULL;
}

static void threads_get_their_solo_results(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE || is_emulated(f))
        skip();
    xa_image scenes[THREADS];
    pipeline pipelines[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        scenes[i] = new_scene(f);
        pipelines[i] = open_pipeline(f, &scenes[i]);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_twice, &pipelines[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        close_pipeline(f, &pipelines[i], &scenes[i]);
}

// Capture fails if a call allocates or waits.
static void a_graph_replays_on_new_input(void** state)
{
    fixture* f = begin_test(state);
    if (f->memory != XA_MEMORY_CUDA || is_emulated(f))
        skip();
#ifdef HAVE_STREAMS
    const xa_image first = new_scene(f), second = new_scene(f);
    pipeline p = open_pipeline(f, &first);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    assert_int_equal(run(&p), XA_OK);
    assert_int_equal(cudaStreamBeginCapture(p.stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    p.status = run(&p);
    assert_int_equal(cudaStreamEndCapture(p.stream, &graph), cudaSuccess);
    assert_int_equal(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
    assert_int_equal(cudaGraphLaunch(replay, p.stream), cudaSuccess);
    for (int32_t y = 0; y < HEIGHT; y++)
        cudaMemcpyAsync(XA_ROW(char, p.scene, y) + p.scene.offset, XA_ROW(char, second, y),
                        WIDTH + SHIFT, cudaMemcpyDefault, p.stream);
    assert_int_equal(cudaGraphLaunch(replay, p.stream), cudaSuccess);
    close_pipeline(f, &p, &second);
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
#endif
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_their_solo_results),
        cmocka_unit_test(a_graph_replays_on_new_input),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
