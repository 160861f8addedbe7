// What all operations share: contexts and the choice of device.
#include "support/harness.h"

#include <opencv2/xaccel/xa.h>

#include <string.h>

static xa_status label_into(xa_context* context, xa_image image, xa_image labels)
{
    return xa_label(context, &image, NULL, NULL, &(xa_label_outputs){.labels = labels});
}

static void a_context_tells_of_its_last_call(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = place_output(f, 8, 4, XA_U8, 1),
                   labels = place_output(f, 8, 4, XA_I32, 1);
    assert_int_equal(label_into(NULL, image, labels), XA_ERROR_ARGUMENT);
    assert_refused(f, label_into(f->context, image, image), XA_ERROR_ARGUMENT, "xa_label: labels");
    assert_int_equal(xa_context_last_device(f->context), XA_DEVICE_AUTO);

    assert_ok(f, label_into(f->context, image, labels));
    assert_string_equal(xa_context_message(f->context), "");
    assert_int_equal(xa_context_last_device(f->context), f->device);
    assert_ok(f, xa_context_wait(f->context));
}

static void a_pointer_tells_its_device(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = place_output(f, 2, 2, XA_U8, 1);
    assert_int_equal(xa_cuda_device_of(image.data), f->memory == XA_MEMORY_CUDA ? 0 : -1);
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

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_tells_of_its_last_call),
        cmocka_unit_test(a_pointer_tells_its_device),
        cmocka_unit_test(a_named_device_never_falls_back),
        cmocka_unit_test(auto_follows_the_data),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
