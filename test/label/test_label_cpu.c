// The CPU's own ways of sharing out labelling, on shapes that reach each of them, and its scratch.
#include "support/scenes.h"
#include "support/trial.h"

static fixture* begin_cpu_test(void** state)
{
    fixture* f = begin_test(state);
    if (f->device != XA_DEVICE_CPU)
        skip();
    return f;
}

static void check_sizes(fixture* f, const xa_image* sizes, int kinds)
{
    for (int i = 0; i < case_count(2 * kinds); i++) {
        check_request(f, random_stack_request(f, LABEL, sizes[i % kinds]));
        free_images(f);
    }
}

static void blocks_join_along_either_axis(void** state)
{
    // Cut along y and then along z, with small seams and with large; and items that are cut too.
    const xa_image sizes[] = {stack_size(150, 301, 5, 0), stack_size(700, 25, 13, 0),
                              stack_size(70, 9, 330, 0),  stack_size(700, 13, 25, 0),
                              stack_size(6, 2001, 11, 0), stack_size(130, 170, 7, 2)};
    check_sizes(begin_cpu_test(state), sizes, sizeof sizes / sizeof *sizes);
}

static void thin_shapes_equal_the_reference(void** state)
{
    const xa_image sizes[] = {stack_size(1, 300, 250, 0), stack_size(300, 1, 250, 0),
                              stack_size(1, 1, 9000, 2),  stack_size(2, 40000, 0, 0),
                              stack_size(9000, 3, 2, 0),  stack_size(1, 1, 1, 70)};
    check_sizes(begin_cpu_test(state), sizes, sizeof sizes / sizeof *sizes);
}

static request labelling_of(fixture* f, xa_image image, int32_t connectivity, bool by_value)
{
    request r = {.function = LABEL, .image = image, .options.label = xa_label_defaults()};
    r.options.label.connectivity = connectivity;
    r.options.label.by_value = by_value;
    r.outputs.label.labels = new_stack(f, image, XA_I32, 1);
    r.outputs.label.count = xa_on_host(new_image(f, sizeof(xa_count), 1, XA_U8, 1).data);
    return r;
}

// Where components are about to span the volume, nearly every union matters, so one that is wrongly
// taken for implied shows.
static void no_needed_union_is_skipped(void** state)
{
    fixture* f = begin_cpu_test(state);
    const xa_image size = stack_size(131, 70, 8, 0);
    const int32_t neighbours[] = {6, 18, 26}, one_in[] = {3, 7, 10};
    for (int i = 0; i < case_count(9); i++) {
        const int32_t values = one_in[i % 3], kind = i / 3 % 3;
        const bool by_value = kind == 0;
        const xa_image noise = random_blocks(f, size.width, rows_in_all(&size), XA_U8, 1,
                                             by_value ? 0 : 2 - values, by_value ? values - 1 : 1);
        request r = labelling_of(f, as_stack(noise, size), neighbours[i % 3], by_value);
        r.options.label.min_area = kind == 1 ? 2 : 0;
        check_request(f, r);
    }
}

// Each voxel of a slice begins a rod along z, so every band would have all of them as guests.
static void rods_through_every_band_are_measured(void** state)
{
    fixture* f = begin_cpu_test(state);
    const xa_image size = stack_size(128, 256, 8, 0), rods = new_stack(f, size, XA_U8, 1);
    const int32_t count = size.width * size.height;
    for (int32_t y = 0; y < rows_in_all(&size); y++)
        for (int32_t x = 0; x < size.width; x++)
            AT(uint8_t, rods, x, y) = 1 + (x + y) % 2;
    request r = labelling_of(f, rods, 6, true);
    r.outputs.label.stats = new_image(f, XA_VOLUME_STAT_COLUMNS, count + 1, XA_I32, 1);
    assert_int_equal(check_request(f, r).count, count);
    assert_memory_equal(XA_ROW(int32_t, r.outputs.label.stats, count),
                        ((int32_t[]){127, 255, 1, 1, 8, 0, 8}), 28);
}

static void scratch_is_small_for_every_shape(void** state)
{
    fixture* f = begin_cpu_test(state);
    const struct {
        xa_image size;
        int32_t bytes_per_pixel;
    } cases[] = {{stack_size(100, 100, 10, 0), 5}, {stack_size(100000, 1, 0, 0), 5},
                 {stack_size(1, 100000, 0, 0), 5}, {stack_size(1, 300, 300, 0), 5},
                 {stack_size(2, 200, 200, 0), 6},  {stack_size(9, 10000, 0, 0), 7}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        xa_release_all_buffers(f->engine);
        check_request(f, labelling_of(f, random_solids(f, cases[i].size, XA_U8), 8, true));
        assert_in_range(f->engine->scratch.size, 1,
                        cases[i].bytes_per_pixel * xa_pixel_count(&cases[i].size));
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_join_along_either_axis),
        cmocka_unit_test(thin_shapes_equal_the_reference),
        cmocka_unit_test(no_needed_union_is_skipped),
        cmocka_unit_test(rods_through_every_band_are_measured),
        cmocka_unit_test(scratch_is_small_for_every_shape),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
