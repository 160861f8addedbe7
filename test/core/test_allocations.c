// Each allocation is made to fail in turn. The harness then checks that nothing has leaked.
#include "support/ledger.h"
#include "support/trial.h"

#include <stdio.h>

#ifdef XA_HAVE_OPENCL
#include "opencl/runtime/runtime.h"
#endif

// A context that can reach the fixture's images. Null if it could not be allocated.
static xa_context* new_guest(const fixture* f, xa_device device)
{
    xa_context_options options = f->context->options;
    options.device = device;
#ifdef XA_HAVE_OPENCL
    if (f->memory == XA_MEMORY_OPENCL)
        options.opencl_queue = xa_opencl_of(f->engine)->queue;
#endif
    return xa_context_create(&options);
}

// Makes a context and calls it with `first`, if given, and then with the trial, while the
// `number`-th allocation fails. Returns false if there were fewer than that.
static bool survives_failure(fixture* f, long number, const request* first, request host)
{
    const trial t = place_trial(f, host);
    const long live = live_allocations(), doomed = attempted_allocations() + number;
    fail_allocation(doomed);
    xa_context* context = new_guest(f, f->device);
    xa_status status = context ? XA_OK : XA_ERROR_MEMORY;
    if (status == XA_OK && first)
        status = submit(context, first);
    if (status == XA_OK)
        status = submit(context, &t.placed);
    const bool has_failed = attempted_allocations() >= doomed;
    fail_allocation(0);

    assert_int_equal(status, has_failed ? XA_ERROR_MEMORY : XA_OK);
    if (context) {
        assert_int_equal(has_failed, *xa_context_message(context) != '\0');
        status = has_failed ? submit(context, &t.placed) : status;
        assert_int_equal(xa_context_wait(context), XA_OK);
        assert_as_reference(f, &t, status);
    }
    xa_context_destroy(context);
    assert_int_equal(live_allocations(), live);
    return has_failed;
}

static void fail_each_in_turn(fixture* f, const request* first, request host)
{
    assert_int_equal(submit(f->reference, &host), XA_OK); // or its scratch would count as a leak
    long failures = 0;
    while (survives_failure(f, failures + 1, first, host))
        failures++;
    assert_true(failures >= 1);
    printf("failed allocations: %ld %s\n", failures, name_of(host.function));
}

static void a_first_call_survives(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f)
        FOR_EACH_FORM (how, which)
            fail_each_in_turn(f, NULL, request_in_form(f, which, how, 29, 21));
}

static void growth_survives(void** state)
{
    fixture* f = begin_test(state);
    const request small = usual_request(f, MINMAX, 1, 1);
    FOR_EACH_FUNCTION (which, f)
        fail_each_in_turn(f, &small, usual_request(f, which, 21, 13));
}

static void batches_of_volumes_survive(void** state)
{
    fixture* f = begin_test(state);
    const request small = usual_request(f, MINMAX, 1, 1);
    FOR_EACH_FUNCTION (which, f)
        if (takes_stacks(which)) {
            request batch = usual_stack_request(f, which, stack_size(9, 7, 2, 20));
            if (which == DISTANCE)
                batch.options.distance.naming = XA_SITE_COMPONENT;
            fail_each_in_turn(f, &small, batch);
        }
}

// These allocate between their steps.
static void calls_of_several_steps_survive(void** state)
{
    fixture* f = begin_test(state);
    if (!offers(f, LABEL))
        skip();
    request r = usual_request(f, DISTANCE, 70, 50);
    r.options.distance.naming = XA_SITE_COMPONENT;
    fail_each_in_turn(f, NULL, r);

    r = usual_request(f, LABEL, 70, 50);
    r.values.data = NULL;
    r.outputs.label =
        (xa_label_outputs){.labels = r.outputs.label.labels, .count = r.outputs.label.count};
    r.options.label = named_method(XA_LABEL_UF_HYBRID);
    fail_each_in_turn(f, NULL, r);

    r = usual_stack_request(f, STEREO, stack_size(21, 13, 0, 2));
    r.options.stereo.check = XA_STEREO_CHECK_MARK;
    r.options.stereo.speckle_size = 5;
    fail_each_in_turn(f, NULL, r);
}

static void auto_goes_on_with_the_cpu(void** state)
{
    fixture* f = begin_test(state);
    if (f->device != XA_DEVICE_CUDA || f->memory != XA_MEMORY_HOST)
        skip();
    request r = usual_request(f, STEREO, 64, 40);
    r.options.stereo.disparities = 8;
    long number = 0;
    for (bool has_failed = true; has_failed;) {
        xa_context* context = new_guest(f, XA_DEVICE_AUTO);
        const trial t = place_trial(f, r);
        const long doomed = attempted_allocations() + ++number;
        fail_allocation(doomed);
        const xa_status status = submit(context, &t.placed);
        has_failed = attempted_allocations() >= doomed;
        fail_allocation(0);
        assert_as_reference(f, &t, status);
        assert_string_equal(xa_context_message(context), "");
        assert_int_equal(xa_context_last_device(context),
                         has_failed ? XA_DEVICE_CPU : XA_DEVICE_CUDA);
        assert_int_equal(submit(context, &t.placed), XA_OK);
        assert_int_equal(xa_context_last_device(context), XA_DEVICE_CUDA);
        xa_context_destroy(context);
    }
    assert_true(number > 1);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_call_survives),
        cmocka_unit_test(growth_survives),
        cmocka_unit_test(batches_of_volumes_survive),
        cmocka_unit_test(calls_of_several_steps_survive),
        cmocka_unit_test(auto_goes_on_with_the_cpu),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
