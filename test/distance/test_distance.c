// Distances and nearest sites against their definition.
#include "distance/oracle.h"
#include "support/scenes.h"
#include "support/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Most tests draw sites as non-zero pixels.
static xa_distance_options to_nonzero(void)
{
    xa_distance_options options = xa_distance_defaults();
    options.to = XA_SITES_NONZERO;
    return options;
}

static xa_image new_mask(fixture* f, int32_t width, int32_t height)
{
    return new_image(f, width, height, XA_U8, 1);
}

static xa_image draw_any(fixture* f, int32_t longest_side)
{
    const int32_t width = random_between(f, 1, longest_side);
    const int32_t height = random_between(f, 1, longest_side);
    return draw_sites(f, width, height, (site_pattern)random_between(f, 0, PATTERNS - 1));
}

static distance_maps transform(fixture* f, const xa_image* image,
                               const xa_distance_options* options, xa_type type, bool with_nearest)
{
    const xa_image input = place_input(f, image);
    xa_distance_outputs outputs = {.distance =
                                       place_output(f, image->width, image->height, type, 1)};
    if (with_nearest)
        outputs.nearest = place_output(f, image->width, image->height, XA_I32, 1);
    assert_ok(f, xa_distance(f->context, &input, options, &outputs));
    return (distance_maps){fetch(f, &outputs.distance),
                           with_nearest ? fetch(f, &outputs.nearest) : (xa_image){0}};
}

// Checks the back end with and without the nearest sites, which take different paths.
static void assert_gives(fixture* f, const xa_image* image, const xa_distance_options* options,
                         const distance_maps* expected)
{
    for (int with_nearest = 0; with_nearest < 2; with_nearest++) {
        const distance_maps actual =
            transform(f, image, options, expected->distance.type, with_nearest);
        assert_same_image(&actual.distance, &expected->distance,
                          "distance: metric %d, spacing %g by %g, at most %g, signed %d",
                          options->metric, options->spacing_x, options->spacing_y,
                          options->max_distance, options->is_signed);
        if (with_nearest)
            assert_same_image(&actual.nearest, &expected->nearest, "nearest: metric %d, naming %d",
                              options->metric, options->naming);
    }
}

static void assert_as_defined(fixture* f, const xa_image* mask, const xa_distance_options* options)
{
    const distance_maps expected = distance_by_definition(f, mask, options);
    assert_gives(f, mask, options, &expected);
    free_images(f);
}

static void equals_the_definition(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(80); i++) {
        const xa_image mask = draw_any(f, 56);
        const xa_distance_options options = random_distance_options(f);
        assert_as_defined(f, &mask, &options);
    }
}

static void brute_force_equals_the_definition(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(30); i++) {
        const xa_image mask = draw_any(f, 30);
        xa_distance_options options = random_distance_options(f);
        options.method = XA_DISTANCE_BRUTE_FORCE;
        assert_as_defined(f, &mask, &options);
    }
}

static void every_shape_across_many_tiles(void** state)
{
    fixture* f = begin_test(state);
    static const int32_t sizes[][2] = {{420, 400}, {1700, 40}, {40, 1700}};
    request r = {.function = DISTANCE, .options.distance = to_nonzero()};
    for (int kind = 0; kind < PATTERNS; kind++)
        for (int i = 0; i < 3; i++) {
            r.image = draw_sites(f, sizes[i][0], sizes[i][1], (site_pattern)kind);
            const distance_maps outputs = new_distance_maps(f, &r.image, XA_F32);
            r.outputs.distance = (xa_distance_outputs){.distance = outputs.distance};
            check_request(f, r);
            r.outputs.distance.nearest = outputs.nearest;
            check_request(f, r);
            free_images(f);
        }
}

static void a_site_on_every_even_column(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = new_mask(f, 5000, is_emulated(f) ? 40 : 5000);
    const xa_image expected = new_image(f, mask.width, mask.height, XA_F32, 1);
    for (int32_t y = 0; y < mask.height; y++)
        for (int32_t x = 1; x < mask.width; x += 2) {
            AT(uint8_t, mask, x, y) = 255;
            AT(float, expected, x, y) = 1;
        }
    const distance_maps actual = transform(f, &mask, NULL, XA_F32, false);
    assert_same_image(&actual.distance, &expected, "even columns");
}

static void sites_along_one_border(void** state)
{
    fixture* f = begin_test(state);
    const xa_distance_options options = to_nonzero();
    for (int side = 0; side < 4; side++) {
        const xa_image mask = new_mask(f, 97, 130);
        const distance_maps expected = new_distance_maps(f, &mask, XA_F32);
        for (int32_t y = 0; y < mask.height; y++)
            for (int32_t x = 0; x < mask.width; x++) {
                const int32_t u = side == 0 ? 0 : side == 1 ? mask.width - 1 : x;
                const int32_t v = side == 2 ? 0 : side == 3 ? mask.height - 1 : y;
                AT(uint8_t, mask, u, v) = 1;
                AT(float, expected.distance, x, y) = (float)(abs(x - u) + abs(y - v));
                AT(int32_t, expected.nearest, x, y) = v * mask.width + u;
            }
        assert_gives(f, &mask, &options, &expected);
    }
}

static xa_image scatter(fixture* f, int32_t width, int32_t height, int sites)
{
    const xa_image mask = new_mask(f, width, height);
    for (int i = 0; i < sites; i++)
        ((uint8_t*)mask.data)[random_between(f, 0, width * height - 1)] = 1;
    return mask;
}

static void a_handful_of_sites_in_a_large_image(void** state)
{
    fixture* f = begin_test(state);
    const int32_t side = f->device == XA_DEVICE_REFERENCE ? 400 : 1200;
    const xa_image mask = scatter(f, side, side, 7);
    const xa_distance_options options = to_nonzero();
    assert_as_defined(f, &mask, &options);
}

// Every distance that the single-precision root serves, and those just past it.
static void roots_are_correctly_rounded(void** state)
{
    fixture* f = begin_test(state);
    const bool is_slow = f->device == XA_DEVICE_REFERENCE || is_emulated(f);
    const xa_image mask = new_mask(f, 4200, is_slow ? 8 : 3000);
    AT(uint8_t, mask, 0, 0) = 1;
    const xa_distance_options options = to_nonzero();
    assert_as_defined(f, &mask, &options);
}

static void sides_past_65536(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < (is_emulated(f) ? 2 : 6); i++) {
        const bool is_tall = i % 2;
        const int sites = f->device == XA_DEVICE_REFERENCE && !is_tall ? 200 : 1 + i;
        const xa_image mask = scatter(f, is_tall ? 3 : 70001, is_tall ? 70001 : 3, sites);
        xa_distance_options options = to_nonzero();
        options.metric = (xa_metric)(i / 2);
        assert_as_defined(f, &mask, &options);
    }
}

static void squares_past_32_bits(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = new_mask(f, 2, 70001);
    AT(uint8_t, mask, 1, 0) = 1;
    xa_distance_options options = to_nonzero();
    const distance_maps wide = transform(f, &mask, &options, XA_I64, false);
    assert_int_equal(AT(int64_t, wide.distance, 0, 70000), INT64_C(4900000001));

    options.max_distance = 46000;
    const distance_maps capped = transform(f, &mask, &options, XA_I32, false);
    assert_int_equal(AT(int32_t, capped.distance, 1, 46000), 46000 * 46000);
    assert_int_equal(AT(int32_t, capped.distance, 1, 46001), INT32_MAX);
}

static void no_sites_and_only_sites(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < 8; i++) {
        const xa_image mask = new_mask(f, i & 4 ? 1 : 70, i & 4 ? 1 : 65);
        memset(mask.data, i & 1, xa_pixel_count(&mask));
        xa_distance_options options = to_nonzero();
        options.is_signed = i & 2;
        assert_as_defined(f, &mask, &options);
    }
    const xa_image mask = new_mask(f, 40, 3);
    xa_distance_options options = to_nonzero();
    options.naming = XA_SITE_COMPONENT;
    const distance_maps none = transform(f, &mask, &options, XA_I64, true);
    assert_int_equal(AT(int64_t, none.distance, 39, 2), INT64_MAX);
    assert_int_equal(AT(int32_t, none.nearest, 39, 2), 0);
    const distance_maps bytes = transform(f, &mask, &options, XA_U8, false);
    assert_int_equal(AT(uint8_t, bytes.distance, 39, 2), UINT8_MAX);
}

static void integers_are_squares_or_steps(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = new_mask(f, 300, 5);
    AT(uint8_t, mask, 0, 0) = 1;
    static const int32_t at_3_4[] = {25, 7, 4};
    for (int metric = 0; metric < 3; metric++) {
        xa_distance_options options = to_nonzero();
        options.metric = (xa_metric)metric;
        const distance_maps bytes = transform(f, &mask, &options, XA_U8, false);
        assert_int_equal(AT(uint8_t, bytes.distance, 3, 4), at_3_4[metric]);
        assert_int_equal(AT(uint8_t, bytes.distance, 299, 4), 255);
        options.is_signed = true;
        const distance_maps words = transform(f, &mask, &options, XA_I32, false);
        assert_int_equal(AT(int32_t, words.distance, 3, 4), at_3_4[metric]);
        assert_int_equal(AT(int32_t, words.distance, 0, 0), -1);
        const distance_maps wide = transform(f, &mask, &options, XA_I64, false);
        assert_int_equal(AT(int64_t, wide.distance, 3, 4), at_3_4[metric]);
        assert_int_equal(AT(int64_t, wide.distance, 0, 0), -1);
    }
}

// The float nearest to √5 lies above the double, so the two must be compared as floats.
static void a_site_at_exactly_max_distance_counts(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = new_mask(f, 3, 3);
    AT(uint8_t, mask, 0, 0) = 1;
    xa_distance_options options = to_nonzero();
    options.max_distance = sqrt(5);
    const xa_image squares = transform(f, &mask, &options, XA_I32, false).distance;
    assert_memory_equal(squares.data, ((int32_t[]){0, 1, 4, 1, 2, 5, 4, 5, INT32_MAX}), 36);
}

static void pixels_may_be_half_as_wide_as_high(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = new_mask(f, 7, 5);
    AT(uint8_t, mask, 0, 0) = 1;
    xa_distance_options options = to_nonzero();
    options.spacing_x = 0.5;
    const xa_image distance = transform(f, &mask, &options, XA_F32, false).distance;
    assert_true(AT(float, distance, 6, 0) == 3 && AT(float, distance, 0, 4) == 4 &&
                AT(float, distance, 6, 4) == 5);
}

static void any_spacing_is_right_to_the_last_place(void** state)
{
    fixture* f = begin_test(state);
    static const double spacings[][2] = {{0.5, 1},   {0.703125, 2.5}, {1.00001, 1}, {3.14159265, 1},
                                         {0.3, 0.1}, {1e-6, 4e-3},    {7, 7},       {1.0000004, 1}};
    for (size_t i = 0; i < sizeof spacings / sizeof *spacings; i++) {
        const xa_image mask = scatter(f, 150, 110, 12);
        xa_distance_options options = to_nonzero();
        options.spacing_x = spacings[i][0];
        options.spacing_y = spacings[i][1];
        const int32_t* expected = distance_by_definition(f, &mask, &options).distance.data;
        const int32_t* actual = transform(f, &mask, &options, XA_F32, false).distance.data;
        for (int32_t k = 0; k < mask.width * mask.height; k++)
            assert_true(abs(actual[k] - expected[k]) <= 1); // neighbouring floats
    }
}

static void any_bit_of_a_wide_pixel_counts(void** state)
{
    fixture* f = begin_test(state);
    const xa_distance_options options = to_nonzero();
    for (int type = XA_U8; type <= XA_I32; type++) {
        const xa_image mask = scatter(f, 70, 45, 40);
        const xa_image image = widen_mask(f, &mask, (xa_type)type);
        const distance_maps expected = distance_by_definition(f, &mask, &options);
        assert_gives(f, &image, &options, &expected);
    }
}

static void sites_are_named_by_rank_or_component(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = new_mask(f, 7, 2);
    memcpy(mask.data, (uint8_t[]){1, 1, 0, 0, 0, 0, 1, /**/ 0, 0, 1, 0, 0, 0, 1}, 14);
    static const int32_t names[][14] = {{0, 1, 1, 9, 6, 6, 6, /**/ 0, 1, 9, 9, 9, 13, 13},
                                        {1, 2, 2, 4, 3, 3, 3, /**/ 1, 2, 4, 4, 4, 5, 5},
                                        {1, 1, 1, 1, 2, 2, 2, /**/ 1, 1, 1, 1, 1, 2, 2}};
    for (int naming = 0; naming < 3; naming++) {
        xa_distance_options options = to_nonzero();
        options.naming = (xa_site_naming)naming;
        const distance_maps actual = transform(f, &mask, &options, XA_F32, true);
        assert_memory_equal(actual.nearest.data, names[naming], sizeof names[naming]);
    }
}

static void scratch_is_about_a_byte_a_pixel(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = draw_sites(f, 320, 240, NOISE);
    transform(f, &mask, NULL, XA_F32, true);
    const int bytes = f->device == XA_DEVICE_REFERENCE ? 5 : 2;
    assert_in_range(xa_context_scratch_size(f->context), 1, bytes * xa_pixel_count(&mask));
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_the_definition),
        cmocka_unit_test(brute_force_equals_the_definition),
        cmocka_unit_test(every_shape_across_many_tiles),
        cmocka_unit_test(a_site_on_every_even_column),
        cmocka_unit_test(sites_along_one_border),
        cmocka_unit_test(a_handful_of_sites_in_a_large_image),
        cmocka_unit_test(roots_are_correctly_rounded),
        cmocka_unit_test(sides_past_65536),
        cmocka_unit_test(squares_past_32_bits),
        cmocka_unit_test(no_sites_and_only_sites),
        cmocka_unit_test(integers_are_squares_or_steps),
        cmocka_unit_test(a_site_at_exactly_max_distance_counts),
        cmocka_unit_test(pixels_may_be_half_as_wide_as_high),
        cmocka_unit_test(any_spacing_is_right_to_the_last_place),
        cmocka_unit_test(any_bit_of_a_wide_pixel_counts),
        cmocka_unit_test(sites_are_named_by_rank_or_component),
        cmocka_unit_test(scratch_is_about_a_byte_a_pixel),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_DISTANCE, tests, argc, argv);
}
