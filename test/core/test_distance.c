#include "harness.h"

#include <opencv2/xaccel/xa_distance.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(type, image, x, y) XA_ROW(type, image, y)[x]

typedef struct result {
    xa_image distance, nearest;
} result;

typedef enum pattern { NOISE, LATTICE, CIRCLE, DISC, SLOPE, BLOCKS, HANDFUL, PATTERNS } pattern;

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

// `size` is from 1 to 40. All but the noise are full of ties.
static bool is_drawn(fixture* f, pattern kind, int32_t size, const xa_image* mask, int32_t x,
                     int32_t y)
{
    const double radius = xa_min(mask->width, mask->height) * (0.2 + size / 100.0);
    const double from_centre = hypot(2 * x - mask->width, 2 * y - mask->height) / 2;
    switch (kind) {
    case NOISE:
        return random_between(f, 0, size * size) == 0;
    case LATTICE:
        return x % (2 * size) == 1 && y % (size + 3) == 0;
    case CIRCLE:
        return fabs(from_centre - radius) < 0.5;
    case DISC:
        return from_centre > radius;
    case SLOPE:
        return size % 2 ? x * size / 9 == y : x + y * size / 8 == mask->width - 1;
    case BLOCKS:
        return (x / (3 * size) + y / (2 * size)) % 3 != 0;
    default:
        return random_between(f, 0, mask->width * mask->height / (1 + size / 4)) == 0;
    }
}

static xa_image draw(fixture* f, int32_t width, int32_t height, pattern kind)
{
    const xa_image mask = new_mask(f, width, height);
    const int32_t size = random_between(f, 1, 40);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            AT(uint8_t, mask, x, y) = is_drawn(f, kind, size, &mask, x, y);
    return mask;
}

static xa_image draw_any(fixture* f, int32_t longest_side)
{
    const int32_t width = random_between(f, 1, longest_side);
    const int32_t height = random_between(f, 1, longest_side);
    return draw(f, width, height, (pattern)random_between(f, 0, PATTERNS - 1));
}

static result transform(fixture* f, const xa_image* image, const xa_distance_options* options,
                        xa_type type, bool with_nearest)
{
    const xa_image input = place_input(f, image);
    xa_distance_outputs outputs = {.distance =
                                       place_output(f, image->width, image->height, type, 1)};
    if (with_nearest)
        outputs.nearest = place_output(f, image->width, image->height, XA_I32, 1);
    assert_ok(f, xa_distance(f->context, &input, options, &outputs));
    return (result){fetch(f, &outputs.distance),
                    with_nearest ? fetch(f, &outputs.nearest) : (xa_image){0}};
}

static result new_result(fixture* f, const xa_image* image, xa_type type)
{
    return (result){new_image(f, image->width, image->height, type, 1),
                    new_image(f, image->width, image->height, XA_I32, 1)};
}

// Checks the back end with and without the nearest sites, which take different paths.
static void assert_gives(fixture* f, const xa_image* image, const xa_distance_options* options,
                         const result* expected)
{
    for (int with_nearest = 0; with_nearest < 2; with_nearest++) {
        const result actual = transform(f, image, options, expected->distance.type, with_nearest);
        assert_same_image(&actual.distance, &expected->distance,
                          "distance: metric %d, spacing %g by %g, at most %g, signed %d",
                          options->metric, options->spacing_x, options->spacing_y,
                          options->max_distance, options->is_signed);
        if (with_nearest)
            assert_same_image(&actual.nearest, &expected->nearest, "nearest: metric %d, naming %d",
                              options->metric, options->naming);
    }
}

static void assert_equals_reference(fixture* f, const xa_image* image,
                                    const xa_distance_options* options, xa_type type)
{
    const result expected = new_result(f, image, type);
    const xa_distance_outputs outputs = {.distance = expected.distance,
                                         .nearest = expected.nearest};
    assert_int_equal(xa_distance(f->reference, image, options, &outputs), XA_OK);
    assert_gives(f, image, options, &expected);
}

// The header's definition in doubles, sharing no code with the library.
static double length(const xa_distance_options* options, double dx, double dy)
{
    dx = fabs(dx) * options->spacing_x;
    dy = fabs(dy) * options->spacing_y;
    return options->metric == XA_METRIC_EUCLIDEAN ? sqrt(dx * dx + dy * dy)
           : options->metric == XA_METRIC_L1      ? dx + dy
                                                  : fmax(dx, dy);
}

// Lowers `best` wherever the site is nearer. Sites must come in raster order.
static void try_site(const xa_image* mask, const xa_distance_options* options, int32_t u, int32_t v,
                     const result* best)
{
    for (int32_t y = 0; y < mask->height; y++)
        for (int32_t x = 0; x < mask->width; x++) {
            if (options->is_signed && AT(uint8_t, *mask, x, y) == AT(uint8_t, *mask, u, v))
                continue;
            const double tried = length(options, x - u, y - v);
            double* distance = &AT(double, best->distance, x, y);
            int32_t* site = &AT(int32_t, best->nearest, x, y);
            const bool wins_tie = tried == *distance && options->metric == XA_METRIC_CHESSBOARD &&
                                  abs(x - u) + abs(y - v) <
                                      abs(x - *site % mask->width) + abs(y - *site / mask->width);
            if ((tried < *distance || wins_tie) && (float)tried <= (float)options->max_distance) {
                *distance = tried;
                *site = v * mask->width + u;
            }
        }
}

// For a mask of 0 and 1, to its non-zero pixels.
static result by_definition(fixture* f, const xa_image* mask, const xa_distance_options* options)
{
    const int32_t pixels = mask->width * mask->height;
    const uint8_t* is_site = mask->data;
    const result best = new_result(f, mask, XA_F64);
    double* exact = best.distance.data;
    memset(best.nearest.data, -1, pixels * sizeof(int32_t));
    for (int32_t i = 0; i < pixels; i++)
        exact[i] = INFINITY;
    for (int32_t i = 0; i < pixels; i++)
        if (is_site[i] || options->is_signed)
            try_site(mask, options, i % mask->width, i / mask->width, &best);

    const xa_image rounded = new_image(f, mask->width, mask->height, XA_F32, 1);
    for (int32_t i = 0; i < pixels; i++)
        ((float*)rounded.data)[i] =
            (float)(options->is_signed && is_site[i] ? -exact[i] : exact[i]);
    return (result){rounded, best.nearest};
}

static void assert_as_defined(fixture* f, const xa_image* mask, const xa_distance_options* options)
{
    const result expected = by_definition(f, mask, options);
    assert_gives(f, mask, options, &expected);
    free_images(f);
}

// Spacings are exact in binary, so that the definition in doubles sees the same ties.
static xa_distance_options random_options(fixture* f)
{
    xa_distance_options options = to_nonzero();
    options.metric = (xa_metric)xa_max(random_between(f, -2, XA_METRIC_CHESSBOARD), 0);
    if (options.metric == XA_METRIC_EUCLIDEAN && random_between(f, 0, 2) == 0) {
        options.spacing_x = ldexp(1, random_between(f, -6, 6));
        options.spacing_y = ldexp(1, random_between(f, -6, 6));
    }
    if (random_between(f, 0, 3) == 0)
        options.max_distance = random_between(f, 0, 100) / 2.0;
    options.is_signed = random_between(f, 0, 3) == 0;
    return options;
}

static void equals_the_definition(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(80); i++) {
        const xa_image mask = draw_any(f, 56);
        const xa_distance_options options = random_options(f);
        assert_as_defined(f, &mask, &options);
    }
}

static void brute_force_equals_the_definition(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(30); i++) {
        const xa_image mask = draw_any(f, 30);
        xa_distance_options options = random_options(f);
        options.method = XA_DISTANCE_BRUTE_FORCE;
        assert_as_defined(f, &mask, &options);
    }
}

static void equals_the_reference_under_all_options(void** state)
{
    fixture* f = begin_test(state);
    static const xa_type types[] = {XA_F32, XA_I32, XA_I64, XA_U8};
    for (int i = 0; i < case_count(is_emulated(f) ? 40 : 100); i++) {
        const xa_image mask = draw_any(f, 250);
        xa_distance_options options = random_options(f);
        options.to = (xa_sites)random_between(f, 0, 1);
        if (!options.is_signed)
            options.naming = (xa_site_naming)random_between(f, 0, XA_SITE_COMPONENT);
        if (options.spacing_x != 1 && options.spacing_x < options.spacing_y)
            options.spacing_x *= 1 + random_between(f, 0, 999) / 1000.0;
        const bool is_spaced = options.spacing_x != 1 || options.spacing_y != 1;
        const xa_type type = types[is_spaced ? 0 : random_between(f, 0, 3 - options.is_signed)];
        assert_equals_reference(f, &mask, &options, type);
        free_images(f);
    }
}

static void every_shape_across_many_tiles(void** state)
{
    fixture* f = begin_test(state);
    static const int32_t sizes[][2] = {{420, 400}, {1700, 40}, {40, 1700}};
    const xa_distance_options options = to_nonzero();
    for (int kind = 0; kind < PATTERNS; kind++)
        for (int i = 0; i < 3; i++) {
            const xa_image mask = draw(f, sizes[i][0], sizes[i][1], (pattern)kind);
            assert_equals_reference(f, &mask, &options, XA_F32);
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
    const result actual = transform(f, &mask, NULL, XA_F32, false);
    assert_same_image(&actual.distance, &expected, "even columns");
}

static void sites_along_one_border(void** state)
{
    fixture* f = begin_test(state);
    const xa_distance_options options = to_nonzero();
    for (int side = 0; side < 4; side++) {
        const xa_image mask = new_mask(f, 97, 130);
        const result expected = new_result(f, &mask, XA_F32);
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
    const result wide = transform(f, &mask, &options, XA_I64, false);
    assert_int_equal(AT(int64_t, wide.distance, 0, 70000), INT64_C(4900000001));

    options.max_distance = 46000;
    const result capped = transform(f, &mask, &options, XA_I32, false);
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
    const result none = transform(f, &mask, &options, XA_I64, true);
    assert_int_equal(AT(int64_t, none.distance, 39, 2), INT64_MAX);
    assert_int_equal(AT(int32_t, none.nearest, 39, 2), 0);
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
        const result bytes = transform(f, &mask, &options, XA_U8, false);
        assert_int_equal(AT(uint8_t, bytes.distance, 3, 4), at_3_4[metric]);
        assert_int_equal(AT(uint8_t, bytes.distance, 299, 4), 255);
        options.is_signed = true;
        const result words = transform(f, &mask, &options, XA_I32, false);
        assert_int_equal(AT(int32_t, words.distance, 3, 4), at_3_4[metric]);
        assert_int_equal(AT(int32_t, words.distance, 0, 0), -1);
    }
}

static void any_spacing_is_right_to_the_last_place(void** state)
{
    fixture* f = begin_test(state);
    static const double spacings[][2] = {{0.5, 1},   {0.703125, 2.5}, {1.00001, 1}, {3.14159265, 1},
                                         {0.3, 0.1}, {1e-6, 4e-3},    {7, 7}};
    for (size_t i = 0; i < sizeof spacings / sizeof *spacings; i++) {
        const xa_image mask = scatter(f, 150, 110, 12);
        xa_distance_options options = to_nonzero();
        options.spacing_x = spacings[i][0];
        options.spacing_y = spacings[i][1];
        const int32_t* expected = by_definition(f, &mask, &options).distance.data;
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
        const xa_image image = new_image(f, mask.width, mask.height, (xa_type)type, 1);
        const int32_t size = (int32_t)xa_type_size(image.type);
        for (int32_t i = 0; i < mask.width * mask.height; i++)
            ((uint8_t*)image.data)[i * size + i % size] = ((uint8_t*)mask.data)[i] << i / 4 % 8;
        const result expected = by_definition(f, &mask, &options);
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
        const result actual = transform(f, &mask, &options, XA_F32, true);
        assert_memory_equal(actual.nearest.data, names[naming], sizeof names[naming]);
    }
}

static void scratch_is_about_a_byte_a_pixel(void** state)
{
    fixture* f = begin_test(state);
    const xa_image mask = draw(f, 320, 240, NOISE);
    transform(f, &mask, NULL, XA_F32, true);
    const int bytes = f->device == XA_DEVICE_REFERENCE ? 5 : 2;
    assert_in_range(xa_context_scratch_size(f->context), 1, bytes * xa_pixel_count(&mask));
}

typedef struct attempt {
    xa_image image;
    xa_distance_options options;
    xa_distance_outputs outputs;
} attempt;

static attempt good_attempt(fixture* f, int32_t width, int32_t height, xa_type type)
{
    const xa_image mask = new_mask(f, width, height);
    return (attempt){place_input(f, &mask),
                     xa_distance_defaults(),
                     {.distance = place_output(f, width, height, type, 1)}};
}

// Spoils a copy `a` of the attempt `good`, and expects a refusal that leaves the output alone.
#define ASSERT_REFUSES(spoil, status, words)                                                       \
    do {                                                                                           \
        attempt a = good;                                                                          \
        (spoil);                                                                                   \
        assert_refused(f, xa_distance(f->context, &a.image, &a.options, &a.outputs), status,       \
                       words);                                                                     \
        assert_untouched(f, &good.outputs.distance);                                               \
    } while (0)

static void bad_arguments_are_refused(void** state)
{
    fixture* f = begin_test(state);
    const xa_status bad = XA_ERROR_ARGUMENT;
    attempt good = good_attempt(f, 9, 7, XA_F32);
    ASSERT_REFUSES(a.image.data = NULL, bad, "image must not be null");
    ASSERT_REFUSES(a.image.type = XA_F32, bad, "image must be of type");
    ASSERT_REFUSES(a.image.channels = 3, bad, "image must have 1 channel");
    ASSERT_REFUSES(a.outputs.distance.width = 8, bad, "distance must be 9x7");
    ASSERT_REFUSES(a.outputs.distance.type = XA_U16, bad, "distance must be of type");
    ASSERT_REFUSES(a.outputs.nearest = a.outputs.distance, bad, "nearest must be of type XA_I32");
    ASSERT_REFUSES(a.outputs.reserved[31] = 1, bad, "reserved words of outputs");
    ASSERT_REFUSES(a.options.reserved[0] = 1, bad, "reserved words of options");
    ASSERT_REFUSES(a.options.to = (xa_sites)2, bad, "to must be");
    ASSERT_REFUSES(a.options.metric = (xa_metric)3, bad, "metric must be");
    ASSERT_REFUSES(a.options.naming = (xa_site_naming)3, bad, "naming must be");
    ASSERT_REFUSES(a.options.method = (xa_distance_method)2, bad, "method must be");
    ASSERT_REFUSES(a.options.max_distance = -1, bad, "max_distance");
    ASSERT_REFUSES(a.options.max_distance = NAN, bad, "max_distance");
    ASSERT_REFUSES(a.options.spacing_x = 0, bad, "spacing_x");
    ASSERT_REFUSES(a.options.spacing_y = NAN, bad, "spacing_y");
    ASSERT_REFUSES(a.options.spacing_y = 5000, bad, "factor of 4096");
    ASSERT_REFUSES((a.options.spacing_x = 2, a.options.metric = XA_METRIC_L1), bad, "Euclidean");
    ASSERT_REFUSES((a.options.is_signed = true, a.options.naming = XA_SITE_RANK), bad, "naming");
    assert_refused(f, xa_distance(f->context, &good.image, NULL, NULL), bad, "outputs");

    good = good_attempt(f, 9, 7, XA_U8);
    ASSERT_REFUSES(a.image = a.outputs.distance, bad, "must not overlap");
    ASSERT_REFUSES(a.options.spacing_x = 2, bad, "XA_F32");
    ASSERT_REFUSES(a.options.is_signed = true, bad, "signed type");
}

static xa_image pretend(xa_image image, int32_t width, int32_t height)
{
    return xa_packed_image(image.data, width, height, XA_U8, 1, image.memory);
}

static void sizes_past_a_limit_are_refused(void** state)
{
    fixture* f = begin_test(state);
    const xa_status limit = XA_ERROR_LIMIT;
    const attempt good = good_attempt(f, 46342, 1, XA_I32);
    ASSERT_REFUSES(a.options.to = XA_SITES_NONZERO, limit, "can pass 32 bits");
    ASSERT_REFUSES(a.image = pretend(a.image, 65536, 32768), limit, "2147483647 pixels");
    ASSERT_REFUSES(a.image = pretend(a.image, 1, (1 << 30) + 1), limit, "1073741824 pixels a side");
    ASSERT_REFUSES(
        (a.image = pretend(a.image, 2049, 2048), a.options.method = XA_DISTANCE_BRUTE_FORCE), limit,
        "brute force");
    ASSERT_REFUSES((a.image = pretend(a.image, 1 << 30, 1), a.options.spacing_x = 3), limit,
                   "simpler ratio");
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_the_definition),
        cmocka_unit_test(brute_force_equals_the_definition),
        cmocka_unit_test(equals_the_reference_under_all_options),
        cmocka_unit_test(every_shape_across_many_tiles),
        cmocka_unit_test(a_site_on_every_even_column),
        cmocka_unit_test(sites_along_one_border),
        cmocka_unit_test(a_handful_of_sites_in_a_large_image),
        cmocka_unit_test(roots_are_correctly_rounded),
        cmocka_unit_test(sides_past_65536),
        cmocka_unit_test(squares_past_32_bits),
        cmocka_unit_test(no_sites_and_only_sites),
        cmocka_unit_test(integers_are_squares_or_steps),
        cmocka_unit_test(any_spacing_is_right_to_the_last_place),
        cmocka_unit_test(any_bit_of_a_wide_pixel_counts),
        cmocka_unit_test(sites_are_named_by_rank_or_component),
        cmocka_unit_test(scratch_is_about_a_byte_a_pixel),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(sizes_past_a_limit_are_refused),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_DISTANCE, tests, argc, argv);
}
