// Extrema and their places against brute force.
#include "minmax/oracle.h"

#include <math.h>

static xa_image filled(fixture* f, int32_t width, int32_t height, xa_type type, uint64_t bits)
{
    const xa_image image = new_image(f, width, height, type, 1);
    for (int64_t i = 0; i < xa_pixel_count(&image); i++)
        set_bits(&image, (size_t)i, bits);
    return image;
}

static xa_image row_of(void* values, int32_t count, xa_type type)
{
    return xa_packed_image(values, count, 1, type, 1, XA_MEMORY_HOST);
}

static void assert_at(xa_extremum extremum, int32_t x, int32_t y)
{
    assert_int_equal(extremum.x, x);
    assert_int_equal(extremum.y, y);
}

static void assert_both_at(xa_minmax_result result, int32_t x, int32_t y)
{
    assert_int_equal(result.found, 1);
    assert_at(result.min, x, y);
    assert_at(result.max, x, y);
}

static void assert_nothing_found(xa_minmax_result result)
{
    assert_int_equal(result.found, 0);
    assert_true(result.min.value == 0 && result.max.value == 0);
    assert_at(result.min, -1, -1);
    assert_at(result.max, -1, -1);
}

static void limits_are_ordinary_values(void** state)
{
    fixture* f = begin_test(state);
    const xa_image white = filled(f, 300, 300, XA_U8, 255);
    const xa_minmax_result result = checked_minmax(f, &white, NULL, 0);
    assert_both_at(result, 0, 0);
    assert_true(result.min.value == 255 && result.max.value == 255);

    for (xa_type type = XA_U8; type <= XA_F64; type++)
        for (int end = 0; end < 2; end++) {
            const xa_image image =
                filled(f, 130, 70, type, end ? highest_bits(type) : lowest_bits(type));
            assert_both_at(checked_minmax(f, &image, NULL, 0), 0, 0);
            const xa_image last_pixel = new_image(f, 130, 70, XA_U8, 1);
            set_bits(&last_pixel, 130 * 70 - 1, 1);
            assert_both_at(checked_minmax(f, &image, &last_pixel, 0), 129, 69);
        }
}

static void a_masked_limit_is_passed_over(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = row_of((int32_t[]){INT32_MAX, INT32_MAX}, 2, XA_I32);
    const xa_image mask = row_of((int8_t[]){0, 1}, 2, XA_I8);
    const xa_minmax_result result = checked_minmax(f, &image, &mask, 0);
    assert_both_at(result, 1, 0);
    assert_int_equal(result.min.integer.as_signed, INT32_MAX);
}

static void nan_is_skipped(void** state)
{
    fixture* f = begin_test(state);
    for (xa_type type = XA_F16; type <= XA_F64; type++) {
        const uint64_t nans[] = {highest_bits(type) + 1, lowest_bits(type) + 1, UINT64_MAX};
        for (int i = 0; i < 3; i++)
            for (int32_t width = 3; width < 5000; width *= 40) {
                const xa_image image = filled(f, width, 1, type, nans[i]);
                assert_nothing_found(checked_minmax(f, &image, NULL, 0));
                set_bits(&image, 2, highest_bits(type));
                const xa_minmax_result result = checked_minmax(f, &image, NULL, 0);
                assert_both_at(result, 2, 0);
                assert_true(result.min.value == INFINITY && result.max.value == INFINITY);
            }
    }
}

static void a_mask_of_zeros_selects_nothing(void** state)
{
    fixture* f = begin_test(state);
    for (xa_type type = XA_U8; type <= XA_F64; type++) {
        const xa_image image = random_values(f, 200, 50, type, 1),
                       mask = new_image(f, 200, 50, XA_U8, 1);
        assert_nothing_found(checked_minmax(f, &image, &mask, 0));
    }
}

static void the_two_zeros_are_equal(void** state)
{
    fixture* f = begin_test(state);
    for (xa_type type = XA_F16; type <= XA_F64; type++)
        for (int negative_first = 0; negative_first < 2; negative_first++) {
            const uint64_t minus_zero = lowest_bits(type) - highest_bits(type);
            const xa_image image = filled(f, 3000, 2, type, negative_first ? 0 : minus_zero);
            set_bits(&image, 0, negative_first ? minus_zero : 0);
            const xa_minmax_result result = checked_minmax(f, &image, NULL, 0);
            assert_both_at(result, 0, 0);
            assert_int_equal(signbit(result.max.value) != 0, negative_first);
        }
}

static void wide_integers_are_exact(void** state)
{
    fixture* f = begin_test(state);
    // As doubles, the neighbours in each row are equal.
    const xa_image high =
        row_of((uint64_t[]){UINT64_MAX - 1, UINT64_MAX, UINT64_MAX - 2}, 3, XA_U64);
    xa_minmax_result result = checked_minmax(f, &high, NULL, 0);
    assert_true(result.min.integer.as_unsigned == UINT64_MAX - 2 && result.max.x == 1);
    const xa_image low = row_of((int64_t[]){INT64_MIN + 1, INT64_MIN, INT64_MIN + 2}, 3, XA_I64);
    result = checked_minmax(f, &low, NULL, 0);
    assert_true(result.min.integer.as_signed == INT64_MIN && result.max.x == 2);

    // Halfway between two doubles, the even one is taken.
    const int64_t edge = INT64_C(1) << 53;
    const xa_image ties = row_of((int64_t[]){-edge - 1, edge + 3}, 2, XA_I64);
    result = checked_minmax(f, &ties, NULL, 0);
    assert_true(result.min.value == -0x1p53 && result.max.value == 0x1p53 + 4);
}

// Each binade of both signs, subnormals included, is in turn the maximum or the minimum.
static void halves_keep_their_values(void** state)
{
    fixture* f = begin_test(state);
    for (uint16_t bits = 1; bits < 0x7c00; bits = bits < 0x400 ? 2 * bits + 1 : bits + 0x3f7) {
        const xa_image image = row_of((uint16_t[]){0, bits, bits | 0x8000}, 3, XA_F16);
        const xa_minmax_result result = checked_minmax(f, &image, NULL, 0);
        assert_true(result.max.x == 1 && result.min.x == 2);
    }
    const xa_image image = row_of((uint16_t[]){0x3c00, 0x7bff, 0x8001}, 3, XA_F16);
    const xa_minmax_result result = checked_minmax(f, &image, NULL, 0);
    assert_true(result.min.value == -0x1p-24 && result.max.value == 65504);
}

static void each_channel_has_its_own_result(void** state)
{
    fixture* f = begin_test(state);
    uint8_t pixels[] = {1, 50, 9, 2, 40, 9, 0, 60, 9};
    const xa_image image = xa_packed_image(pixels, 3, 1, XA_U8, 3, XA_MEMORY_HOST);
    assert_at(checked_minmax(f, &image, NULL, XA_EVERY_CHANNEL).min, 2, 0);
    assert_at(checked_minmax(f, &image, NULL, 1).min, 1, 0);
    assert_both_at(checked_minmax(f, &image, NULL, 2), 0, 0);
}

static void check_random_case(fixture* f, int32_t width, int32_t height, xa_type type,
                              int32_t channels)
{
    const xa_image image = random_values(f, width, height, type, channels);
    const xa_image mask = random_mask(f, width, height);
    checked_minmax(f, &image, NULL, XA_EVERY_CHANNEL);
    checked_minmax(f, &image, &mask, random_between(f, XA_EVERY_CHANNEL, channels - 1));
    free_images(f);
}

static void one_row_or_one_column(void** state)
{
    fixture* f = begin_test(state);
    for (xa_type type = XA_U8; type <= XA_F64; type++)
        for (int32_t length = 1; length < 10000; length = 17 * length + 15) {
            check_random_case(f, length, 1, type, 1);
            check_random_case(f, 1, length, type, 1);
        }
}

static void random_images_equal_brute_force(void** state)
{
    fixture* f = begin_test(state);
    for (xa_type type = XA_U8; type <= XA_F64; type++)
        for (int32_t channels = 1; channels <= 4; channels++) {
            // PoCL takes seconds to compile a program, so the usual run leaves out some: those for
            // several channels of a type whose width another type covers.
            const bool is_covered =
                channels > 1 && type != XA_U8 && type != XA_F16 && type != XA_I32 && type != XA_F64;
            if (f->device == XA_DEVICE_OPENCL && is_covered && !is_full_run())
                continue;
            for (int i = 0; i < case_count(channels == 1 ? 24 : 6); i++) {
                const int32_t width = random_between(f, 1, i % 3 ? 150 : 5000);
                check_random_case(f, width, random_between(f, 1, 12000 / width / channels + 1),
                                  type, channels);
            }
        }
}

// Past the sizes at which the CPU cuts long rows, and gathers short ones, into bands.
static void large_random_images_equal_brute_force(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(18); i++) {
        const int32_t widest[] = {40, 3000, 200000}, width = random_between(f, 1, widest[i % 3]);
        const int32_t height = random_between(f, 100000, 300000) / width + 1;
        check_random_case(f, width, height, i % 2 ? XA_U8 : XA_F32, 1);
    }
}

// Large enough that every thread takes several runs, and the CPU several threads.
static void the_first_of_many_occurrences_wins(void** state)
{
    fixture* f = begin_test(state);
    const int32_t width = 4099, height = is_emulated(f) ? 100 : 2400;
    const xa_image image = filled(f, width, height, XA_I32, 5);
    const int32_t pixels = width * height, first_low = random_between(f, 0, pixels / 2) * 2;
    const int32_t first_high = random_between(f, 0, pixels / 4) * 2 + 1;
    for (int32_t i = first_low; i < pixels; i += 2 * random_between(f, 1, 3000))
        set_bits(&image, i, 4);
    for (int32_t i = first_high; i < pixels; i += 2 * random_between(f, 1, 3000))
        set_bits(&image, i, 6);
    const xa_minmax_result result = checked_minmax(f, &image, NULL, 0);
    assert_at(result.min, first_low % width, first_low / width);
    assert_at(result.max, first_high % width, first_high / width);
    check_random_case(f, 1920, height / 2, XA_U8, 3);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_are_ordinary_values),
        cmocka_unit_test(a_masked_limit_is_passed_over),
        cmocka_unit_test(nan_is_skipped),
        cmocka_unit_test(a_mask_of_zeros_selects_nothing),
        cmocka_unit_test(the_two_zeros_are_equal),
        cmocka_unit_test(wide_integers_are_exact),
        cmocka_unit_test(halves_keep_their_values),
        cmocka_unit_test(each_channel_has_its_own_result),
        cmocka_unit_test(one_row_or_one_column),
        cmocka_unit_test(random_images_equal_brute_force),
        cmocka_unit_test(large_random_images_equal_brute_force),
        cmocka_unit_test(the_first_of_many_occurrences_wins),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_MINMAX, tests, argc, argv);
}
