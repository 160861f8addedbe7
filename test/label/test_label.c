// Labels and statistics of images whose answer is known.
#include "support/scenes.h"
#include "support/trial.h"

#include <math.h>
#include <string.h>

typedef struct result {
    xa_image labels, stats, centroids, covariances, intensity;
    xa_count count;
} result;

typedef struct settings {
    xa_label_options options;
    xa_type label_type;
    int32_t rows; // of every table; 0 for none
    const xa_image* values;
} settings;

static settings usual(int32_t rows)
{
    return (settings){xa_label_defaults(), XA_I32, rows, NULL};
}

static settings original_convention(xa_label_method method)
{
    return (settings){named_method(method), XA_I32, 0, NULL};
}

// Returns the reference's outputs, once the back end under test has given the same.
static result label(fixture* f, const xa_image* image, settings r)
{
    xa_count count = {0};
    xa_label_outputs out = {.labels = new_image(f, image->width, image->height, r.label_type, 1),
                            .count = xa_on_host(&count)};
    if (r.rows) {
        out.stats = new_image(f, XA_STAT_COLUMNS, r.rows, XA_I32, 1);
        out.centroids = new_image(f, 2, r.rows, XA_F64, 1);
        out.covariances = new_image(f, 3, r.rows, XA_F64, 1);
    }
    if (r.values)
        out.intensity = new_image(f, 3, r.rows, XA_F64, 1);
    check_request(f, (request){.function = LABEL,
                               .image = *image,
                               .values = r.values ? *r.values : (xa_image){0},
                               .options.label = r.options,
                               .outputs.label = out});
    assert_int_equal(count.status, XA_OK);
    return (result){out.labels, out.stats, out.centroids, out.covariances, out.intensity, count};
}

static xa_image drawn(fixture* f, int32_t width, const char* pixels)
{
    const int32_t size = (int32_t)strlen(pixels);
    const xa_image image = new_image(f, width, size / width, XA_U8, 1);
    for (int32_t i = 0; i < size; i++)
        ((uint8_t*)image.data)[i] = pixels[i] == '.' ? 0 : (uint8_t)(pixels[i] - '0');
    return image;
}

static xa_image patterned(fixture* f, int32_t width, int32_t height,
                          bool (*is_set)(int32_t x, int32_t y, int32_t width, int32_t height))
{
    const xa_image image = new_image(f, width, height, XA_U8, 1);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            XA_ROW(uint8_t, image, y)[x] = is_set(x, y, width, height) ? 255 : 0;
    return image;
}

#define PATTERN(name, condition)                                                                   \
    static bool name(int32_t x, int32_t y, int32_t w, int32_t h)                                   \
    {                                                                                              \
        (void)x, (void)y, (void)w, (void)h;                                                        \
        return condition;                                                                          \
    }
PATTERN(every_third, (x + y) % 3 == 0)
PATTERN(odd_places, x % 2 && y % 2)
PATTERN(upright_stripes, x / 3 % 2 == 0)
PATTERN(level_stripes, y / 3 % 2 == 0)
PATTERN(everywhere, true)
PATTERN(checkerboard, (x + y) % 2)
PATTERN(serpentine, y % 2 == 0 || x == (y % 4 == 1 ? w - 1 : 0))
PATTERN(upright_serpentine, serpentine(y, x, h, w))
PATTERN(comb, y == h - 1 || (x % 2 == 0 && y >= (w - x) / 4 % h))

// Nested rings, each cut below its top left corner and bridged there to the next.
static bool spiral(int32_t x, int32_t y, int32_t w, int32_t h)
{
    const int32_t ring = xa_min(xa_min(x, y), xa_min(w - 1 - x, h - 1 - y));
    return (ring % 2 == 0) != (x == ring && y == x + 1);
}

static void one_row_or_column(void** state)
{
    fixture* f = begin_test(state);
    const xa_image row = patterned(f, 500, 1, every_third),
                   column = patterned(f, 1, 500, every_third);
    assert_int_equal(label(f, &row, usual(200)).count.count, 167);
    assert_int_equal(label(f, &column, usual(200)).count.count, 167);
}

static void nothing_or_everything(void** state)
{
    fixture* f = begin_test(state);
    const xa_image empty = new_image(f, 31, 87, XA_U8, 1), full = patterned(f, 15, 15, everywhere);
    result got = label(f, &empty, usual(4));
    assert_int_equal(got.count.count, 0);
    assert_memory_equal(got.stats.data, ((int32_t[]){0, 0, 31, 87, 2697}), 20);
    got = label(f, &full, usual(4));
    assert_int_equal(got.count.count, 1);
    assert_memory_equal(got.stats.data, ((int32_t[]){0, 0, 0, 0, 0, 0, 0, 15, 15, 225}), 40);
    assert_true(isnan(XA_ROW(double, got.centroids, 0)[0]));
}

static void sixteen_bits_never_wrap(void** state)
{
    fixture* f = begin_test(state);
    const xa_image dots = patterned(f, 1024, 1024, odd_places);
    assert_int_equal(label(f, &dots, usual(0)).count.count, 262144);
    settings narrow = usual(0);
    narrow.label_type = XA_U16;
    const xa_image most = patterned(f, 510, 514, odd_places);
    assert_int_equal(label(f, &most, narrow).count.count, 65535);

    xa_count count = {0};
    const xa_image input = place_input(f, &dots);
    xa_label_outputs out = {.labels = place_output(f, 1024, 1024, XA_U16, 1),
                            .count = xa_on_host(&count)};
    assert_refused(f, xa_label(f->context, &input, NULL, NULL, &out), XA_ERROR_DATA, "16-bit");
    assert_int_equal(count.count, 262144);
    out.count = place_record(f, sizeof count);
    const xa_status status = xa_label(f->context, &input, NULL, NULL, &out);
    assert_int_equal(status, f->memory == XA_MEMORY_HOST ? XA_ERROR_DATA : XA_OK);
    fetch_record(f, out.count, &count, sizeof count);
    assert_int_equal(count.status, XA_ERROR_DATA);
}

static void masks_differ_from_values(void** state)
{
    fixture* f = begin_test(state);
    const xa_image row = drawn(f, 4, "2233");
    settings r = usual(0);
    assert_int_equal(label(f, &row, r).count.count, 1);
    r.options.by_value = true;
    assert_int_equal(label(f, &row, r).count.count, 2);
    r.options.background = 2;
    assert_memory_equal(label(f, &row, r).labels.data, ((int32_t[]){0, 0, 1, 1}), 16);

    const xa_image signed_row =
        xa_packed_image((int16_t[]){-1, 255, -1}, 3, 1, XA_I16, 1, XA_MEMORY_HOST);
    r.options.background = -1;
    assert_memory_equal(label(f, &signed_row, r).labels.data, ((int32_t[]){0, 1, 0}), 12);
}

static void first_pixel_is_no_background(void** state)
{
    fixture* f = begin_test(state);
    const xa_image lone = drawn(f, 5,
                                "1.1.1"
                                "....."
                                ".1.1.");
    settings r = usual(0);
    r.options.numbering = XA_NUMBERING_FIRST_PIXEL;
    const result got = label(f, &lone, r);
    assert_int_equal(got.count.count, 5);
    assert_memory_equal(got.labels.data,
                        ((int32_t[]){1, 0, 3, 0, 5, 0, 0, 0, 0, 0, 0, 12, 0, 14, 0}), 60);
    assert_memory_equal(label(f, &lone, original_convention(XA_LABEL_AUTO)).labels.data,
                        ((int32_t[]){0, 1, 2, 1, 4, 1, 1, 1, 1, 1, 1, 11, 1, 13, 1}), 60);
}

static void labels_follow_raster_order(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = drawn(f, 7,
                                 "..1...1"
                                 "1.....1"
                                 ".11111.");
    assert_memory_equal(label(f, &image, usual(0)).labels.data,
                        ((int32_t[]){0, 0, 1, 0, 0, 0, 2, 2}), 32);
}

static void statistics_across_a_diagonal(void** state)
{
    fixture* f = begin_test(state);
    const xa_image squares = drawn(f, 4,
                                   "11.."
                                   "11.."
                                   "..11"
                                   "..11");
    settings r = usual(3);
    result got = label(f, &squares, r);
    assert_int_equal(got.count.count, 1);
    assert_memory_equal(XA_ROW(int32_t, got.stats, 1), ((int32_t[]){0, 0, 4, 4, 8}), 20);
    assert_memory_equal(XA_ROW(double, got.centroids, 1), ((double[]){1.5, 1.5}), 16);
    assert_memory_equal(got.covariances.data, ((double[]){1.25, -1, 1.25, 1.25, 1, 1.25}), 48);
    r.options.connectivity = 4;
    got = label(f, &squares, r);
    assert_int_equal(got.count.count, 2);
    assert_memory_equal(XA_ROW(int32_t, got.stats, 1), ((int32_t[]){0, 0, 2, 2, 4, 2, 2, 2, 2, 4}),
                        40);
}

static void float_intensity_is_exact(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = drawn(f, 13, "1111.11.11.11");
    float pixels[] = {3e38f, -0x1p-149f, -3e38f, -0.f, 1,        INFINITY, 2,
                      2,     -NAN,       5,      6,    INFINITY, -INFINITY};
    const xa_image values = xa_packed_image(pixels, 13, 1, XA_F32, 1, XA_MEMORY_HOST);
    settings r = usual(5);
    r.values = &values;
    const double expected[] = {1,        6,   3,   -3e38f, 3e38f,     -0x1p-151, 2,  INFINITY,
                               INFINITY, NAN, NAN, NAN,    -INFINITY, INFINITY,  NAN};
    assert_memory_equal(label(f, &image, r).intensity.data, expected, sizeof expected);
}

static void integer_intensity_keeps_its_sign(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = drawn(f, 2, "11");
    const struct {
        xa_type type;
        void* pixels;
        double low, high;
    } cases[] = {{XA_U8, (uint8_t[]){UINT8_MAX, 1}, 1, UINT8_MAX},
                 {XA_I8, (int8_t[]){INT8_MIN, 1}, INT8_MIN, 1},
                 {XA_U16, (uint16_t[]){UINT16_MAX, 1}, 1, UINT16_MAX},
                 {XA_I16, (int16_t[]){INT16_MIN, 1}, INT16_MIN, 1},
                 {XA_U32, (uint32_t[]){UINT32_MAX, 1}, 1, UINT32_MAX},
                 {XA_I32, (int32_t[]){INT32_MIN, 1}, INT32_MIN, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const xa_image values =
            xa_packed_image(cases[i].pixels, 2, 1, cases[i].type, 1, XA_MEMORY_HOST);
        settings r = usual(2);
        r.values = &values;
        const double expected[] = {cases[i].low, cases[i].high, (cases[i].low + cases[i].high) / 2};
        const result got = label(f, &image, r);
        assert_memory_equal(XA_ROW(double, got.intensity, 1), expected, sizeof expected);
    }
}

// A row of n pixels has the variance (n² − 1) / 12. Here n² times that, which is what the sums
// give, needs more than 64 bits.
static void the_variance_of_a_long_row_is_exact(void** state)
{
    fixture* f = begin_test(state);
    const int32_t n = 1 << 17;
    const xa_image row = patterned(f, n, 1, everywhere);
    const double expected[] = {((double)n * n - 1) / 12, 0, 0};
    const result got = label(f, &row, usual(2));
    assert_memory_equal(XA_ROW(double, got.covariances, 1), expected, sizeof expected);
}

static void area_range_drops_and_renumbers(void** state)
{
    fixture* f = begin_test(state);
    const xa_image row = drawn(f, 13, "1.11.1111.111");
    settings r = usual(3);
    r.options.min_area = 2;
    r.options.max_area = 3;
    const result got = label(f, &row, r);
    assert_memory_equal(got.labels.data, ((int32_t[]){0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 2, 2, 2}), 52);
    assert_int_equal(XA_ROW(int32_t, got.stats, 0)[XA_STAT_AREA], 8);
}

static void long_chains_cross_tiles(void** state)
{
    fixture* f = begin_test(state);
    const xa_image shapes[] = {patterned(f, 777, 301, serpentine),
                               patterned(f, 777, 301, upright_serpentine),
                               patterned(f, 777, 301, comb), patterned(f, 601, 601, spiral)};
    settings r = usual(2);
    for (int i = 0; i < 8; i++) {
        r.options.connectivity = i < 4 ? 4 : 8;
        assert_int_equal(label(f, &shapes[i % 4], r).count.count, 1);
    }
    const xa_image board = patterned(f, 600, 200, checkerboard);
    assert_int_equal(label(f, &board, r).count.count, 1);
    r.options.by_value = true;
    r.options.has_background = false;
    assert_int_equal(label(f, &board, r).count.count, 2);
    r.options.connectivity = 4;
    assert_int_equal(label(f, &board, r).count.count, 600 * 200);
}

static void stripes_in_portrait_and_landscape(void** state)
{
    fixture* f = begin_test(state);
    settings r = usual(0);
    r.options.connectivity = 4;
    for (int i = 0; i < 4; i++) {
        const int32_t width = i % 2 ? 210 : 540, height = 750 - width;
        const bool upright = i < 2;
        const xa_image image =
            patterned(f, width, height, upright ? upright_stripes : level_stripes);
        const result got = label(f, &image, r);
        assert_int_equal(got.count.count, (upright ? width : height) / 6);
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++) {
                const int32_t across = upright ? x : y;
                assert_int_equal(XA_ROW(int32_t, got.labels, y)[x],
                                 across % 6 < 3 ? across / 6 + 1 : 0);
            }
    }
}

static void labels_have_no_gaps(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(8); i++) {
        const xa_image image = random_cells(f, 401, 333, XA_U8);
        settings r = usual(0);
        r.options.by_value = i & 1;
        r.options.min_area = i & 6;
        const result got = label(f, &image, r);
        int32_t highest = 0;
        for (int64_t pixel = 0; pixel < xa_pixel_count(&image); pixel++) {
            assert_in_range(((int32_t*)got.labels.data)[pixel], 0, highest + 1);
            highest = xa_max(highest, ((int32_t*)got.labels.data)[pixel]);
        }
        assert_int_equal(highest, got.count.count);
        free_images(f);
    }
}

static void named_methods_equal_gold(void** state)
{
    fixture* f = begin_test(state);
    const xa_image images[] = {random_cells(f, 101, 53, XA_U8), random_cells(f, 33, 70, XA_U16),
                               random_cells(f, 1, 1, XA_I32), patterned(f, 41, 21, spiral)};
    for (int method = XA_LABEL_GOLD; method <= XA_LABEL_NAIVE_PROP; method++)
        for (int i = 0; i < 4; i++)
            label(f, &images[i], original_convention((xa_label_method)method));
}

// Each placement has another layout, and only aligned rows take the GPU's widest loads.
static void a_float_mask_has_two_zeros(void** state)
{
    enum { WIDTH = 1100, HEIGHT = 35 };
    static const float values[] = {0.0F, -0.0F, 1, -2, NAN, 1e-45F, -1e-45F, -INFINITY};
    fixture* f = begin_test(state);
    for (int turn = 0; turn < 6; turn++) {
        const xa_image floats = new_image(f, WIDTH, HEIGHT, XA_F32, 1);
        const xa_image bytes = new_image(f, WIDTH, HEIGHT, XA_U8, 1);
        for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
            const int32_t which = random_between(f, 0, one_in(f, 2) ? 1 : 7);
            AT(float, floats, i, 0) = values[which];
            AT(uint8_t, bytes, i, 0) = which > 1;
        }
        settings r = usual(0);
        r.options.connectivity = turn % 2 ? 4 : 8;
        const result actual = label(f, &floats, r), expected = label(f, &bytes, r);
        assert_same_image(&actual.labels, &expected.labels, "turn %d", turn);
    }
}

static void scratch_is_at_most_8_bytes_per_pixel(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE)
        skip();
    const xa_image image = random_cells(f, 641, 481, XA_U8);
    settings r = usual(0);
    label(f, &image, r);
    r.options.by_value = true;
    r.options.min_area = 2;
    label(f, &image, r);
    assert_in_range(xa_context_scratch_size(f->context), 1, 8 * 641 * 481);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_row_or_column),
        cmocka_unit_test(nothing_or_everything),
        cmocka_unit_test(sixteen_bits_never_wrap),
        cmocka_unit_test(masks_differ_from_values),
        cmocka_unit_test(a_float_mask_has_two_zeros),
        cmocka_unit_test(first_pixel_is_no_background),
        cmocka_unit_test(labels_follow_raster_order),
        cmocka_unit_test(statistics_across_a_diagonal),
        cmocka_unit_test(float_intensity_is_exact),
        cmocka_unit_test(integer_intensity_keeps_its_sign),
        cmocka_unit_test(the_variance_of_a_long_row_is_exact),
        cmocka_unit_test(area_range_drops_and_renumbers),
        cmocka_unit_test(long_chains_cross_tiles),
        cmocka_unit_test(stripes_in_portrait_and_landscape),
        cmocka_unit_test(labels_have_no_gaps),
        cmocka_unit_test(named_methods_equal_gold),
        cmocka_unit_test(scratch_is_at_most_8_bytes_per_pixel),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
