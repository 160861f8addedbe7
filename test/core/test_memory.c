// Memory stays flat over many calls, grows with the pixels, and may run out.
#include "support/ledger.h"
#include "support/system.h"
#include "support/trial.h"

#include <stdio.h>

#ifdef XA_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void); // NOLINT(bugprone-reserved-identifier)

// The address sanitizer holds on to what is freed, so the resident size tells nothing.
static long host_bytes(void)
{
    return (long)__sanitizer_get_current_allocated_bytes();
}
#else
static long host_bytes(void)
{
    const long bytes = resident_bytes();
    assert_true(bytes > 0);
    return bytes;
}
#endif

// Of a CUDA device, or 0.
static long device_bytes(const fixture* f)
{
    size_t available = 0, total = 0;
#ifdef XA_HAVE_CUDA
    if (f->device == XA_DEVICE_CUDA)
        assert_int_equal(cudaMemGetInfo(&available, &total), cudaSuccess);
#else
    (void)f;
#endif
    return (long)(total - available);
}

static void call_at_random(fixture* f, const trial* trials, xa_status* statuses, int count,
                           int calls)
{
    for (int i = 0; i < calls; i++) {
        const int chosen = random_between(f, 0, count - 1);
        assert_int_equal(submit(f->context, &trials[chosen].placed), statuses[chosen]);
    }
    assert_int_equal(xa_context_wait(f->context), XA_OK);
}

static void mixed_calls_leave_memory_flat(void** state)
{
    enum { MOST_TRIALS = 300, SLACK = 1 << 20 };
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE)
        skip();
    static trial trials[MOST_TRIALS];
    xa_status statuses[MOST_TRIALS];
    const int calls = is_full_run() ? 100000 : is_emulated(f) ? 2 * FUNCTIONS : 1000;
    const int side = is_full_run() && f->device != XA_DEVICE_CPU ? 100 : 32;
    int count = 0;
    while (count + FUNCTIONS <= xa_min(calls / 2, MOST_TRIALS))
        FOR_EACH_FUNCTION (which, f) {
            const int32_t width = random_between(f, 1, side), height = random_between(f, 1, side);
            const bool is_stack = takes_stacks(which) && random_between(f, 0, 1);
            const int32_t items = takes_batches(which) ? random_between(f, 0, 2) : 0;
            const xa_image size =
                is_stack ? random_stack_size(f, side * side) : stack_size(width, height, 0, items);
            trials[count] = place_mixed_trial(f, random_stack_request(f, which, size));
            statuses[count] = submit(f->context, &trials[count].placed);
            count++;
        }
    call_at_random(f, trials, statuses, count, calls / 20); // for the drivers' own pools to fill

    const long host = host_bytes(), device = device_bytes(f), live = live_allocations();
    call_at_random(f, trials, statuses, count, calls);
    const long host_growth = host_bytes() - host, device_growth = device_bytes(f) - device;
    printf("%d calls: host memory grew by %ld bytes, CUDA's by %ld\n", calls, host_growth,
           device_growth);
    assert_true(host_growth < SLACK && device_growth <= 0);
    assert_int_equal(live_allocations(), live);
    for (int i = 0; i < count; i++)
        assert_as_reference(f, &trials[i], statuses[i]);
}

typedef struct cost {
    size_t bytes;
    double seconds; // the least of several calls
} cost;

// Of a call with packed views. Unless it is on regions, it has no mask or values, and one output.
static cost cost_of(fixture* f, request r)
{
    const bool needs_all = is_on_regions(r.function);
    if (!needs_all)
        r.values.data = r.mask.data = NULL;
    int outputs = 0;
    FOR_EACH_PARAMETER (p, &r) {
        const xa_image view = argument(&r, p);
        const bool is_used = view.data && (p->role == INPUT || needs_all || outputs++ == 0);
        set_argument(&r, p, is_used ? view : (xa_image){0});
    }
    r = place_packed_trial(f, r).placed;
    xa_release_all_buffers(f->engine);
    cost least = {0, 1e9};
    for (int i = 0; i < (is_full_run() ? 6 : 1); i++) {
        const double start = seconds_now();
        assert_int_equal(submit(f->context, &r), XA_OK);
        assert_int_equal(xa_context_wait(f->context), XA_OK);
        const double seconds = seconds_now() - start;
        least.seconds = seconds < least.seconds ? seconds : least.seconds;
    }
    least.bytes = xa_context_scratch_size(f->context) + f->engine->staging.size;
    free_images(f);
    return least;
}

// The times are only reported.
static void ten_times_the_pixels_take_ten_times_the_memory(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE)
        skip();
    FOR_EACH_FUNCTION (which, f)
        FOR_EACH_FORM (how, which) {
            const bool is_heavy = which == STEREO || which == SUPERPIXELS;
            const bool is_slow = is_emulated(f) && (is_heavy || how == A_BATCH);
            // A larger batch may employ more threads, each with its own scratch.
            if (how != AN_IMAGE && (is_slow || f->context->options.threads > 1))
                continue;
            const int32_t shrink = is_full_run() ? 1 : is_heavy && is_emulated(f) ? 24 : 8;
            const cost usual =
                cost_of(f, request_in_form(f, which, how, 1920 / shrink, 1080 / shrink));
            const cost large =
                cost_of(f, request_in_form(f, which, how, 6072 / shrink, 3415 / shrink));
            printf("%s, %s: %zu bytes and %.3f ms, then %zu bytes and %.3f ms\n", name_of(which),
                   name_of_form(how), usual.bytes, 1e3 * usual.seconds, large.bytes,
                   1e3 * large.seconds);
            assert_in_range(large.bytes, usual.bytes, 11 * usual.bytes);
        }
}

static void a_stack_takes_at_most_ten_bytes_a_voxel(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE)
        skip();
    // A cube, a slab, and a batch of small images.
    const xa_image sizes[] = {stack_size(65, 63, 66, 0), stack_size(200, 190, 5, 0),
                              stack_size(28, 28, 0, 300)};
    FOR_EACH_FUNCTION (which, f)
        if (takes_stacks(which) &&
            !is_on_regions(which)) // which need more: see test_worst_patterns.c
            for (int i = 0; i < 6; i++) {
                request r = usual_stack_request(f, which, sizes[i / 2]);
                if (i % 2 && which == LABEL)
                    r.options.label.by_value = true;
                if (i % 2 && which == DISTANCE)
                    r.options.distance.to = XA_SITES_OTHER;
                cost_of(f, r);
                assert_in_range(f->engine->scratch.size, 0, 10 * xa_pixels_in_all(&sizes[i / 2]));
            }
}

// Takes the device's memory in ever smaller pieces, down to 64 KiB. Returns their number.
static int fill_device(fixture* f, void** pieces, int most)
{
    int count = 0;
    for (size_t size = (size_t)1 << 40; size >= 64 << 10; size /= 2)
        while (count < most &&
               f->engine->backend->allocate(f->engine, size, &pieces[count]) == XA_OK)
            count++;
    assert_in_range(count, 1, most - 1);
    return count;
}

static void a_full_device_gives_a_status(void** state)
{
    enum { MOST_PIECES = 1000 };
    fixture* f = begin_test(state);
    // Only a full run may take the memory of a real device, which others may be using.
    if (f->device != XA_DEVICE_CUDA || f->memory != XA_MEMORY_HOST ||
        !(is_full_run() || is_emulated(f)))
        skip();
    trial trials[FUNCTIONS];
    FOR_EACH_FUNCTION (which, f)
        trials[which] = place_trial(f, usual_request(f, which, 400, is_emulated(f) ? 170 : 400));
    void* pieces[MOST_PIECES];
    int count = fill_device(f, pieces, MOST_PIECES);
    FOR_EACH_FUNCTION (which, f) {
        assert_refused(f, submit(f->context, &trials[which].placed), XA_ERROR_MEMORY,
                       "out of memory");
        assert_outputs_untouched(f, &trials[which].placed);
    }
    xa_context* automatic = xa_context_create(NULL);
    xa_context_set_threads(automatic, 1);
    assert_as_reference(f, &trials[STEREO], submit(automatic, &trials[STEREO].placed));
    assert_int_equal(xa_context_last_device(automatic), XA_DEVICE_CPU);
    xa_context_destroy(automatic);

    while (count > 0)
        f->engine->backend->release(f->engine, pieces[--count]);
    FOR_EACH_FUNCTION (which, f)
        check_request(f, usual_request(f, which, 60, 40));
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_calls_leave_memory_flat),
        cmocka_unit_test(ten_times_the_pixels_take_ten_times_the_memory),
        cmocka_unit_test(a_stack_takes_at_most_ten_bytes_a_voxel),
        cmocka_unit_test(a_full_device_gives_a_status),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
