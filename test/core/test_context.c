// What all operations share: contexts, the checks of views, and the choice of device.
#include "harness.h"

#include <opencv2/xaccel/xa.h>

#include <string.h>

static xa_status label_into(xa_context* context, xa_image image, xa_image labels)
{
    return xa_label(context, &image, NULL, NULL, &(xa_label_outputs){.labels = labels});
}

static void malformed_views_are_refused(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = place_output(f, 8, 4, XA_U8, 1),
                   labels = place_output(f, 8, 4, XA_I32, 1);
#define REFUSED(change, status, words)                                                             \
    do {                                                                                           \
        xa_image view = image;                                                                     \
        (change);                                                                                  \
        assert_refused(f, label_into(f->context, view, labels), status, words);                    \
    } while (0)
    REFUSED(view.data = NULL, XA_ERROR_ARGUMENT, "xa_label: image must not be null");
    REFUSED(view.width = 0, XA_ERROR_ARGUMENT, "image must not be empty");
    REFUSED(view.height = INT32_MIN, XA_ERROR_ARGUMENT, "image must not be empty");
    REFUSED(view.channels = -1, XA_ERROR_ARGUMENT, "channel");
    REFUSED(view.type = (xa_type)99, XA_ERROR_ARGUMENT, "not an unknown type");
    REFUSED(view.memory = (xa_memory)7, XA_ERROR_ARGUMENT, "xa_memory");
    REFUSED(view.stride = 7, XA_ERROR_ARGUMENT, "the stride of image");
    REFUSED(view.stride = PTRDIFF_MIN, XA_ERROR_LIMIT, "2^48 bytes");
    REFUSED(view.reserved[0] = 1, XA_ERROR_ARGUMENT, "reserved");
    REFUSED(view.memory = XA_MEMORY_OPENCL, XA_ERROR_ARGUMENT, "image is in OpenCL memory");
    assert_untouched(f, &labels);
    assert_int_equal(label_into(NULL, image, labels), XA_ERROR_ARGUMENT);

    assert_ok(f, label_into(f->context, image, labels));
    assert_string_equal(xa_context_message(f->context), "");
    assert_int_equal(xa_context_last_device(f->context), f->device);
    assert_ok(f, xa_context_wait(f->context));
}

static void only_views_that_share_bytes_overlap(void** state)
{
    fixture* f = begin_test(state);
    xa_image left = place_output(f, 16, 6, XA_I32, 1);
    left.width = 8;
    xa_image right = left;
    right.offset += 7 * sizeof(int32_t);
    assert_refused(f, label_into(f->context, left, right), XA_ERROR_ARGUMENT,
                   "image and labels must not overlap");
    assert_refused(f, label_into(f->context, right, left), XA_ERROR_ARGUMENT, "overlap");
    assert_refused(f, label_into(f->context, left, left), XA_ERROR_ARGUMENT, "overlap");
    right.offset += sizeof(int32_t);
    assert_ok(f, label_into(f->context, left, right));
    assert_ok(f, label_into(f->context, right, left));
}

static void a_host_pointer_is_no_device_memory(void** state)
{
    fixture* f = begin_test(state);
    uint8_t pixels[4] = {0};
    const xa_image disguised = xa_packed_image(pixels, 2, 2, XA_U8, 1, XA_MEMORY_CUDA);
    const xa_image labels = place_output(f, 2, 2, XA_I32, 1);
    assert_refused(f, label_into(f->context, disguised, labels), XA_ERROR_ARGUMENT,
                   f->device == XA_DEVICE_CUDA ? "is a host pointer" : "cannot reach");
    assert_untouched(f, &labels);
    assert_int_equal(xa_cuda_device_of(pixels), -1);
    if (f->memory == XA_MEMORY_CUDA)
        assert_true(xa_cuda_device_of(labels.data) >= 0);
}

static void a_named_device_never_falls_back(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = new_image(f, 4, 4, XA_U8, 1);
    for (xa_device device = XA_DEVICE_CUDA; device <= XA_DEVICE_OPENCL; device++) {
        xa_context_options options = xa_context_defaults();
        options.device = device;
        options.device_index = 999;
        xa_context* context = xa_context_create(&options);
        xa_minmax_result result;
        char reason[256];
        assert_int_equal(xa_minmax(context, &image, NULL, NULL,
                                   &(xa_minmax_outputs){.results = xa_on_host(&result)}),
                         XA_ERROR_NO_DEVICE);
        assert_int_equal(xa_device_describe(device, 999, reason, sizeof reason),
                         XA_ERROR_NO_DEVICE);
        assert_non_null(strstr(xa_context_message(context), reason));
        xa_context_destroy(context);
    }
}

static void auto_follows_the_data(void** state)
{
    fixture* f = begin_test(state);
    xa_context* context = xa_context_create(NULL);
    assert_int_equal(
        label_into(context, place_output(f, 9, 9, XA_U8, 1), place_output(f, 9, 9, XA_I32, 1)),
        XA_OK);
    assert_int_equal(xa_context_last_device(context),
                     f->memory == XA_MEMORY_CUDA ? XA_DEVICE_CUDA : XA_DEVICE_CPU);
    xa_context_destroy(context);
}

static void run_backwards(void* pool, int count, xa_task task, void* work)
{
    *(int*)pool += count;
    while (count--)
        task(work, count);
}

static void the_callers_threads_are_used(void** state)
{
    fixture* f = begin_test(state);
    int tasks = 0;
    xa_context_options options = xa_context_defaults();
    options.device = XA_DEVICE_CPU;
    options.parallel_for = run_backwards;
    options.pool = &tasks;
    xa_context* context = xa_context_create(&options);
    xa_context_set_threads(context, 4);
    const xa_image image = new_image(f, 900, 700, XA_U8, 1);
    for (int i = 0; i < 900 * 700; i++)
        ((uint8_t*)image.data)[i] = random_bits(f) & 1;
    const xa_image labels = new_image(f, 900, 700, XA_I32, 1),
                   expected = new_image(f, 900, 700, XA_I32, 1);
    assert_int_equal(label_into(context, image, labels), XA_OK);
    assert_ok(f, label_into(f->reference, image, expected));
    assert_same_image(&labels, &expected, "labels");
    assert_true(tasks > 1);
    xa_context_destroy(context);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_views_are_refused),
        cmocka_unit_test(only_views_that_share_bytes_overlap),
        cmocka_unit_test(a_host_pointer_is_no_device_memory),
        cmocka_unit_test(a_named_device_never_falls_back),
        cmocka_unit_test(auto_follows_the_data),
        cmocka_unit_test(the_callers_threads_are_used),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
