// The extrema of volumes and batches against brute force.
#include "minmax/oracle.h"

// PoCL takes seconds to compile the program for a type and its channels, so these tests use few.
static const struct {
    xa_type type;
    int32_t channels;
} usual_pixels[] = {{XA_U8, 1}, {XA_F32, 1}, {XA_I16, 3}};

static void assert_voxel(xa_extremum extremum, int32_t z, xa_voxel expected)
{
    assert_int_equal(extremum.x, expected.x);
    assert_int_equal(extremum.y, expected.y);
    assert_int_equal(z, expected.z);
}

static void check_stack(fixture* f, xa_image size, xa_type type, int32_t channels)
{
    const int32_t rows = rows_in_all(&size);
    const xa_image image = as_stack(random_values(f, size.width, rows, type, channels), size);
    const xa_image mask = as_stack(random_mask(f, size.width, rows), size);
    checked_results(f, &image, NULL, XA_EVERY_CHANNEL,
                    random_between(f, 0, 1) ? place_input : place_packed);
    checked_results(f, &image, &mask, random_between(f, XA_EVERY_CHANNEL, channels - 1),
                    random_between(f, 0, 2) ? place_input : place_packed);
    free_images(f);
}

static void check_usual_pixels(fixture* f, xa_image size)
{
    for (size_t i = 0; i < sizeof usual_pixels / sizeof *usual_pixels; i++)
        check_stack(f, size, usual_pixels[i].type, usual_pixels[i].channels);
}

static void ties_go_to_the_first_voxel(void** state)
{
    fixture* f = begin_test(state);
    const xa_image volume = new_stack(f, stack_size(5, 4, 3, 0), XA_F32, 1);
    const xa_voxel lows[] = {{4, 3, 1, 0}, {0, 0, 2, 0}}, highs[] = {{3, 1, 2, 0}, {0, 2, 2, 0}};
    for (int i = 0; i < 2; i++) {
        AT(float, volume, lows[i].x, 4 * lows[i].z + lows[i].y) = -1;
        AT(float, volume, highs[i].x, 4 * highs[i].z + highs[i].y) = 1;
    }
    for (int layout = 0; layout < 16; layout++) {
        const xa_minmax_result result = checked_minmax(f, &volume, NULL, 0);
        assert_voxel(result.min, result.min_z, lows[0]);
        assert_voxel(result.max, result.max_z, highs[0]);
    }
}

static void an_empty_item_is_nowhere(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t depth = 0; depth <= 2; depth++) {
        const xa_image size = stack_size(3, 2, depth, 3);
        const xa_image image = new_stack(f, size, XA_U8, 1), mask = new_stack(f, size, XA_U8, 1);
        AT(uint8_t, mask, 1, 0) = AT(uint8_t, mask, 2, rows_in_all(&size) - 1) = 1;
        const xa_minmax_result* results = checked_results(f, &image, &mask, 0, place_input);
        assert_true(results[0].found && !results[1].found && results[2].found);
        assert_voxel(results[0].min, results[0].min_z, (xa_voxel){1, 0, 0, 0});
        assert_voxel(results[1].min, results[1].min_z, (xa_voxel){-1, -1, depth ? -1 : 0, 0});
        assert_voxel(results[2].max, results[2].max_z, (xa_voxel){2, 1, depth / 2, 0});
    }
}

static void results_go_by_item_and_then_by_channel(void** state)
{
    fixture* f = begin_test(state);
    int16_t values[] = {0, 1, 2, 3, 4, 5};
    const xa_image batch =
        as_stack(xa_packed_image(values, 1, 2, XA_I16, 3, XA_MEMORY_HOST), stack_size(1, 1, 0, 2));
    const xa_minmax_result* results =
        checked_results(f, &batch, NULL, XA_EVERY_CHANNEL, place_input);
    for (int i = 0; i < 6; i++)
        assert_int_equal(results[i].max.integer.as_signed, i);
}

static xa_image random_size(fixture* f)
{
    const int32_t widest[] = {3, 40, 200}, width = random_between(f, 1, widest[random_bits(f) % 3]);
    const int32_t height = random_between(f, 1, 8), depth = random_between(f, 0, 4);
    return stack_size(width, height, depth, random_between(f, 0, depth ? 4 : 20));
}

static void random_stacks_equal_brute_force(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(40); i++)
        check_usual_pixels(f, random_size(f));
    if (f->device == XA_DEVICE_OPENCL && !is_full_run())
        return;
    for (xa_type type = XA_U8; type <= XA_F64; type++)
        for (int32_t channels = 1; channels <= 4; channels++)
            for (int i = 0; i < case_count(3); i++)
                check_stack(f, random_size(f), type, channels);
}

// From one pixel up, so that a GPU gives an item every number of threads from 1 to several warps.
static void many_items_equal_brute_force(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t side = 1; side < 100; side = 2 * side + 1)
        check_usual_pixels(f, stack_size(side, side, 0, xa_min(2000, 100000 / side / side)));
    if (!is_emulated(f))
        check_stack(f, stack_size(1, 2, 0, 70000), XA_U8, 1); // past 65,535 blocks in y or z
}

// Large enough for the CPU to share out the bands of each item, and then the items.
static void large_items_equal_brute_force(void** state)
{
    fixture* f = begin_test(state);
    const int32_t height = is_emulated(f) ? 20 : 180;
    xa_context_set_threads(f->context, 2);
    check_stack(f, stack_size(301, height, 5, 2), XA_F32, 1);
    check_stack(f, stack_size(301, height, 0, 9), XA_F32, 1);
    for (int layout = 0; layout < 4; layout++)
        check_stack(f, stack_size(700, 20, 7, 0), XA_U8, 1);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_go_to_the_first_voxel),
        cmocka_unit_test(an_empty_item_is_nowhere),
        cmocka_unit_test(results_go_by_item_and_then_by_channel),
        cmocka_unit_test(random_stacks_equal_brute_force),
        cmocka_unit_test(many_items_equal_brute_force),
        cmocka_unit_test(large_items_equal_brute_force),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_MINMAX, tests, argc, argv);
}
