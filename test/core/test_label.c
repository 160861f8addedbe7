#include "harness.h"

#include <opencv2/xaccel/xa_label.h>

#include <math.h>
#include <string.h>

typedef struct result {
    xa_image labels, stats, centroids, covariances, intensity;
    xa_count count;
} result;

typedef struct request {
    xa_label_options options;
    xa_type label_type;
    int32_t rows; // of every table; 0 for none
    const xa_image* values;
} request;

static request usual(int32_t rows)
{
    return (request){xa_label_defaults(), XA_I32, rows, NULL};
}

static request original_convention(xa_label_method method)
{
    request r = usual(0);
    r.options.connectivity = 4;
    r.options.by_value = true;
    r.options.has_background = false;
    r.options.numbering = XA_NUMBERING_FIRST_PIXEL;
    r.options.method = method;
    return r;
}

typedef xa_image (*image_maker)(fixture*, int32_t, int32_t, xa_type, int32_t);

static xa_label_outputs make_outputs(fixture* f, image_maker make, const xa_image* image,
                                     const request* r)
{
    xa_label_outputs out = {.labels = make(f, image->width, image->height, r->label_type, 1)};
    if (r->rows) {
        out.stats = make(f, XA_STAT_COLUMNS, r->rows, XA_I32, 1);
        out.centroids = make(f, 2, r->rows, XA_F64, 1);
        out.covariances = make(f, 3, r->rows, XA_F64, 1);
    }
    if (r->values)
        out.intensity = make(f, 3, r->rows, XA_F64, 1);
    return out;
}

static xa_image fetch_table(fixture* f, const xa_image* placed, const xa_image* expected,
                            int32_t count)
{
    if (!placed->data)
        return *placed;
    const xa_image table = fetch(f, placed);
    const int32_t rows = xa_min(table.height, count + 1);
    const xa_image used = xa_rows_of(&table, 0, rows), wanted = xa_rows_of(expected, 0, rows);
    assert_same_image(&used, &wanted, "table");
    return table;
}

// Labels on the back end under test, and checks every output against the reference.
static result label(fixture* f, const xa_image* image, request r)
{
    const unsigned long long seed = f->random_state;
    xa_count count;
    xa_label_outputs expected = make_outputs(f, new_image, image, &r);
    expected.count = xa_on_host(&count);
    assert_ok(f, xa_label(f->reference, image, r.values, &r.options, &expected));

    const xa_image input = place_input(f, image);
    const xa_image values = r.values ? place_input(f, r.values) : (xa_image){0};
    xa_label_outputs out = make_outputs(f, place_output, image, &r);
    if (random_between(f, 0, 3))
        out.count = place_record(f, sizeof count);
    assert_ok(f, xa_label(f->context, &input, &values, &r.options, &out));

    result got = {.labels = fetch(f, &out.labels), .count = count};
    assert_same_image(&got.labels, &expected.labels, "seed %llx, %s, connectivity %d, by value %d",
                      seed, xa_type_name(image->type), r.options.connectivity, r.options.by_value);
    if (out.count.data)
        fetch_record(f, out.count, &got.count, sizeof count);
    assert_memory_equal(&got.count, &count, sizeof count);
    got.stats = fetch_table(f, &out.stats, &expected.stats, count.count);
    got.centroids = fetch_table(f, &out.centroids, &expected.centroids, count.count);
    got.covariances = fetch_table(f, &out.covariances, &expected.covariances, count.count);
    got.intensity = fetch_table(f, &out.intensity, &expected.intensity, count.count);
    return got;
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

// Cells of a few values, which differ only in one byte of the pixel.
static xa_image noise(fixture* f, int32_t width, int32_t height, xa_type type)
{
    const xa_image image = new_image(f, width, height, type, 1);
    const int32_t size = (int32_t)xa_type_size(type), byte = random_between(f, 0, size - 1);
    const int32_t percent =
        random_between(f, 0, 1) ? random_between(f, 35, 65) : random_between(f, 0, 100);
    const int32_t levels = random_between(f, 1, 3);
    const int32_t cell = random_between(f, 0, 1) ? 1 : random_between(f, 2, 40);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            uint8_t* pixel = XA_ROW(uint8_t, image, y) + x * size + byte;
            if (x % cell || y % cell)
                *pixel = x % cell ? pixel[-size] : pixel[-image.stride];
            else if (random_between(f, 1, 100) <= percent)
                *pixel = (uint8_t)(126 + random_between(f, 1, levels));
        }
    return image;
}

static int32_t random_side(fixture* f, int32_t tile)
{
    const int32_t near_tile = tile * random_between(f, 1, 2) + random_between(f, -1, 1);
    const int32_t choices[] = {random_between(f, 1, 40), near_tile, random_between(f, 1, 3 * tile)};
    return choices[random_between(f, 0, 2)];
}

static request random_request(fixture* f, const xa_image* image)
{
    request r = usual(0);
    r.options.connectivity = random_between(f, 0, 2) ? 8 : 4;
    r.options.by_value = random_between(f, 0, 1);
    r.options.has_background = !r.options.by_value || random_between(f, 0, 1);
    r.options.background = random_between(f, 0, 3) ? 0 : 127;
    if (!random_between(f, 0, 3)) {
        r.options.numbering = XA_NUMBERING_FIRST_PIXEL;
        return r;
    }
    const int32_t pixels = image->width * image->height;
    r.label_type = pixels > UINT16_MAX || random_between(f, 0, 1) ? XA_I32 : XA_U16;
    r.rows = random_between(f, 0, 1) * random_between(f, 1, pixels / 2 + 3);
    if (!random_between(f, 0, 3)) {
        r.options.min_area = random_between(f, 0, 9);
        r.options.max_area = random_between(f, 0, 1) ? INT32_MAX : random_between(f, 9, 2000);
    }
    return r;
}

static void random_cases_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(150); i++) {
        const int32_t width = random_side(f, 256), height = random_side(f, 64);
        const xa_image image = noise(f, width, height, (xa_type)random_between(f, XA_U8, XA_I32));
        request r = random_request(f, &image);
        const int32_t type = random_between(f, XA_U8, XA_I32 + 2);
        const xa_image values =
            new_image(f, width, height, type > XA_I32 ? XA_F32 : (xa_type)type, 1);
        if (r.rows && random_between(f, 0, 1)) {
            r.values = &values;
            for (ptrdiff_t byte = 0; byte < values.stride * height; byte++)
                ((uint8_t*)values.data)[byte] = (uint8_t)random_bits(f);
        }
        label(f, &image, r);
        free_images(f);
    }
}

static void large_images_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    const int32_t sizes[][2] = {{2133, 2051}, {70001, 37}, {19, 70001}};
    const int32_t shrink = f->device == XA_DEVICE_REFERENCE || is_emulated(f) ? 3 : 1;
    for (int i = 0; i < case_count(6); i++) {
        const xa_image image = noise(f, sizes[i % 3][0] / shrink, sizes[i % 3][1] / shrink, XA_U8);
        label(f, &image, random_request(f, &image));
        free_images(f);
    }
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
    request narrow = usual(0);
    narrow.label_type = XA_U16;
    const xa_image most = patterned(f, 510, 514, odd_places);
    assert_int_equal(label(f, &most, narrow).count.count, 65535);

    xa_count count;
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
    request r = usual(0);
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
    request r = usual(0);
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
    request r = usual(3);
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
    request r = usual(5);
    r.values = &values;
    const double expected[] = {1,        6,   3,   -3e38f, 3e38f,     -0x1p-151, 2,  INFINITY,
                               INFINITY, NAN, NAN, NAN,    -INFINITY, INFINITY,  NAN};
    assert_memory_equal(label(f, &image, r).intensity.data, expected, sizeof expected);
}

static void area_range_drops_and_renumbers(void** state)
{
    fixture* f = begin_test(state);
    const xa_image row = drawn(f, 13, "1.11.1111.111");
    request r = usual(3);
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
    request r = usual(2);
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
    request r = usual(0);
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
    for (int i = 0; i < case_count(10); i++) {
        const xa_image image = noise(f, 401, 333, XA_U8);
        request r = random_request(f, &image);
        r.options.numbering = XA_NUMBERING_CONSECUTIVE;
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
    const xa_image images[] = {noise(f, 101, 53, XA_U8), noise(f, 33, 70, XA_U16),
                               noise(f, 1, 1, XA_I32), patterned(f, 41, 21, spiral)};
    for (int method = XA_LABEL_GOLD; method <= XA_LABEL_NAIVE_PROP; method++)
        for (int i = 0; i < 4; i++)
            label(f, &images[i], original_convention((xa_label_method)method));
}

static void scratch_is_at_most_8_bytes_per_pixel(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE)
        skip();
    const xa_image image = noise(f, 641, 481, XA_U8);
    request r = usual(0);
    label(f, &image, r);
    r.options.by_value = true;
    r.options.min_area = 2;
    label(f, &image, r);
    assert_in_range(xa_context_scratch_size(f->context), 1, 8 * 641 * 481);
}

static void bad_arguments_are_refused(void** state)
{
    fixture* f = begin_test(state);
    const xa_image host = drawn(f, 3, "1.1111"), image = place_input(f, &host);
    const xa_label_outputs good = {.labels = place_output(f, 3, 2, XA_I32, 1)};
#define REFUSED(change, status, words)                                                             \
    do {                                                                                           \
        xa_image in = image;                                                                       \
        xa_label_options options = xa_label_defaults();                                            \
        xa_label_outputs out = good;                                                               \
        (change);                                                                                  \
        assert_refused(f, xa_label(f->context, &in, NULL, &options, &out), status, words);         \
    } while (0)
    REFUSED(in.type = XA_F32, XA_ERROR_ARGUMENT, "image must be of type");
    REFUSED(in.channels = 3, XA_ERROR_ARGUMENT, "image must have 1 channel, not 3");
    REFUSED(out.labels.width = 2, XA_ERROR_ARGUMENT, "labels must be 3x2, not 2x2");
    REFUSED(out.labels.type = XA_U8, XA_ERROR_ARGUMENT, "labels must be of type XA_U16 or XA_I32");
    REFUSED(options.connectivity = 6, XA_ERROR_ARGUMENT, "connectivity must be 4 or 8");
    REFUSED(options.has_background = false, XA_ERROR_ARGUMENT, "needs a background");
    REFUSED(options.background = 256, XA_ERROR_ARGUMENT, "background must be a value");
    REFUSED(options.min_area = -1, XA_ERROR_ARGUMENT, "min_area");
    REFUSED(options.method = XA_LABEL_UF, XA_ERROR_ARGUMENT, "a named method needs");
    REFUSED(options.reserved[7] = 1, XA_ERROR_ARGUMENT, "reserved");
    REFUSED((options.numbering = XA_NUMBERING_FIRST_PIXEL, out.labels.type = XA_U16),
            XA_ERROR_ARGUMENT, "first-pixel");
    REFUSED(out.stats = place_output(f, 4, 9, XA_I32, 1), XA_ERROR_ARGUMENT, "stats must be 5x9");
    REFUSED(out.intensity = place_output(f, 3, 9, XA_F64, 1), XA_ERROR_ARGUMENT, "together");
    REFUSED((in.stride = in.width = 65536, in.height = 32768), XA_ERROR_LIMIT,
            "limit of 2147483647 pixels");
    assert_untouched(f, &good.labels);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_equal_the_reference),
        cmocka_unit_test(large_images_equal_the_reference),
        cmocka_unit_test(one_row_or_column),
        cmocka_unit_test(nothing_or_everything),
        cmocka_unit_test(sixteen_bits_never_wrap),
        cmocka_unit_test(masks_differ_from_values),
        cmocka_unit_test(first_pixel_is_no_background),
        cmocka_unit_test(labels_follow_raster_order),
        cmocka_unit_test(statistics_across_a_diagonal),
        cmocka_unit_test(float_intensity_is_exact),
        cmocka_unit_test(area_range_drops_and_renumbers),
        cmocka_unit_test(long_chains_cross_tiles),
        cmocka_unit_test(stripes_in_portrait_and_landscape),
        cmocka_unit_test(labels_have_no_gaps),
        cmocka_unit_test(named_methods_equal_gold),
        cmocka_unit_test(scratch_is_at_most_8_bytes_per_pixel),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
