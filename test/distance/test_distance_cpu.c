// What only the CPU's transform has: lines longer than its buffers, their division among threads,
// and its scratch.
#include "support/trial.h"

static const int thread_counts[] = {1, 3, 16};

static fixture* begin_cpu_test(void** state)
{
    fixture* f = begin_test(state);
    if (f->device != XA_DEVICE_CPU)
        skip();
    return f;
}

// Ones, with a few zeros and twos: the runs are long, and most searches far.
static xa_image specks(fixture* f, xa_image size, int32_t count)
{
    const xa_image image = new_stack(f, size, XA_U8, 1);
    const int32_t pixels = (int32_t)xa_pixels_in_all(&size);
    for (int32_t i = 0; i < pixels; i++)
        ((uint8_t*)image.data)[i] = 1;
    for (int32_t i = 0; i < count; i++)
        ((uint8_t*)image.data)[random_between(f, 0, pixels - 1)] = i % 2 * 2;
    return image;
}

static request request_for(fixture* f, xa_image image)
{
    return (request){.function = DISTANCE,
                     .image = image,
                     .options.distance = xa_distance_defaults(),
                     .outputs.distance.distance = new_stack(f, image, XA_F32, 1)};
}

static void long_lines_equal_the_reference(void** state)
{
    fixture* f = begin_cpu_test(state);
    const xa_image sizes[] = {stack_size(50000, 1, 0, 0), stack_size(1, 1, 50000, 0),
                              stack_size(17000, 3, 0, 0), stack_size(3, 17000, 0, 0),
                              stack_size(1, 5, 10000, 0), stack_size(5, 1, 10000, 0),
                              stack_size(3, 6, 4000, 0),  stack_size(2, 1500, 3, 4)};
    const int kinds = sizeof sizes / sizeof *sizes;
    for (int i = 0; i < case_count(2 * kinds); i++) {
        const xa_image size = sizes[i % kinds];
        request r = request_for(f, specks(f, size, random_between(f, 60, 400)));
        xa_distance_options* options = &r.options.distance;
        *options = random_distance_options(f);
        options->to = i / kinds % 2 ? XA_SITES_OTHER : XA_SITES_ZERO;
        options->is_signed &= options->to == XA_SITES_ZERO;
        if (random_between(f, 0, 1))
            r.outputs.distance.nearest = new_stack(f, size, XA_I32, 1);
        xa_context_set_threads(f->context, thread_counts[i % 3]);
        check_request(f, r);
        free_images(f);
    }
}

// Slices too large for passes go through the tiles, which then make offers.
static void large_slices_equal_the_reference(void** state)
{
    fixture* f = begin_cpu_test(state);
    const xa_image size = stack_size(531, 500, 2, 0);
    for (int i = 0; i < case_count(3); i++) {
        request r = request_for(f, specks(f, size, 8000));
        r.options.distance = random_distance_options(f);
        r.options.distance.to = XA_SITES_ZERO;
        r.options.distance.is_signed = false;
        if (i % 2)
            r.outputs.distance.nearest = new_stack(f, size, XA_I32, 1);
        check_request(f, r);
        free_images(f);
    }
}

// A packed output holds the offers of up to 512 slices, which the results then overwrite.
static void packed_outputs_equal_the_reference(void** state)
{
    fixture* f = begin_cpu_test(state);
    for (int i = 0; i < case_count(6); i++) {
        const xa_image size = stack_size(20, 4, i % 2 ? 512 : 513 + 90 * (i % 3), 0);
        request r = request_for(f, specks(f, size, 12));
        r.options.distance = random_distance_options(f);
        r.options.distance.to = r.options.distance.is_signed ? XA_SITES_ZERO : XA_SITES_OTHER;
        const xa_image expected = r.outputs.distance.distance;
        assert_ok(f, submit(f->reference, &r));
        r.outputs.distance.distance = new_stack(f, size, XA_F32, 1);
        assert_ok(f, submit(f->context, &r));
        assert_same_image(&r.outputs.distance.distance, &expected, "case %d", i);
        free_images(f);
    }
}

static void scratch_is_a_few_bytes_a_pixel(void** state)
{
    fixture* f = begin_cpu_test(state);
    const struct {
        xa_image size;
        size_t alone, with_threads; // bytes a pixel, rounded up
    } cases[] = {{stack_size(1 << 18, 1, 0, 0), 1, 1}, {stack_size(1, 1 << 18, 0, 0), 1, 1},
                 {stack_size(2, 1 << 17, 0, 0), 5, 5}, {stack_size(500, 1, 500, 0), 5, 5},
                 {stack_size(8, 8, 10000, 0), 5, 9},   {stack_size(100, 100, 64, 0), 1, 5},
                 {stack_size(28, 28, 0, 1000), 1, 5}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int threads = 1; threads <= 16; threads += 15) {
            const request r = request_for(f, specks(f, cases[i].size, 100));
            xa_release_all_buffers(f->engine);
            xa_context_set_threads(f->context, threads);
            assert_ok(f, submit(f->context, &r));
            const size_t bytes = threads == 1 ? cases[i].alone : cases[i].with_threads;
            assert_in_range(xa_context_scratch_size(f->context), 0,
                            bytes * xa_pixels_in_all(&r.image));
            free_images(f);
        }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_lines_equal_the_reference),
        cmocka_unit_test(large_slices_equal_the_reference),
        cmocka_unit_test(packed_outputs_equal_the_reference),
        cmocka_unit_test(scratch_is_a_few_bytes_a_pixel),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_DISTANCE, tests, argc, argv);
}
