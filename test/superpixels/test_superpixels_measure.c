// xa_superpixels_measure against brute force.
#include "superpixels/segmentation.h"

#include <math.h>

enum { REGIONS = 40, PAIRS = REGIONS * REGIONS };

static double value_at(const xa_image* image, int32_t x, int32_t y, int32_t channel)
{
    const int32_t i = x * image->channels + channel;
    if (image->type == XA_F32)
        return XA_ROW(float, *image, y)[i];
    return image->type == XA_U8 ? XA_ROW(uint8_t, *image, y)[i] : XA_ROW(uint16_t, *image, y)[i];
}

static void assert_cell(const xa_image* table, int32_t label, int32_t column, double expected)
{
    const double actual = XA_ROW(double, *table, label)[column];
    assert_true(isnan(expected) ? isnan(actual) : fabs(actual - expected) < 1e-6);
}

static void check_region(const xa_image* labels, const xa_image* image,
                         const xa_superpixels_measures* got, int32_t label)
{
    double n = 0, sums[5] = {0}, colour[4] = {0};
    for (int32_t y = 0; y < labels->height; y++)
        for (int32_t x = 0; x < labels->width; x++) {
            const double in = LABEL_AT(*labels, x, y) == label,
                         terms[] = {x, y, x * x, x * y, y * y};
            n += in;
            for (int i = 0; i < 5; i++)
                sums[i] += in * terms[i];
            for (int c = 0; c < image->channels; c++)
                colour[c] += in * value_at(image, x, y, c);
        }
    const double share = n ? 1 / n : NAN, x = sums[0] * share, y = sums[1] * share;
    assert_int_equal(LABEL_AT(got->areas, 0, label), n);
    for (int c = 0; c < image->channels; c++)
        assert_cell(&got->colors, label, c, colour[c] * share);
    assert_cell(&got->centroids, label, 0, x);
    assert_cell(&got->centroids, label, 1, y);
    assert_cell(&got->covariances, label, 0, sums[2] * share - x * x);
    assert_cell(&got->covariances, label, 1, sums[3] * share - x * y);
    assert_cell(&got->covariances, label, 2, sums[4] * share - y * y);
}

static bool differs(const xa_image* labels, int32_t x, int32_t y, int32_t label)
{
    return x >= 0 && y >= 0 && x < labels->width && y < labels->height &&
           LABEL_AT(*labels, x, y) != label;
}

static void check_pictures(const xa_image* labels, const xa_superpixels_measures* got)
{
    const double rounding = got->mean_image.type == XA_F32 ? 1e-6 : 0.5;
    for (int32_t y = 0; y < labels->height; y++)
        for (int32_t x = 0; x < labels->width; x++) {
            const int32_t label = LABEL_AT(*labels, x, y);
            const bool thin = differs(labels, x + 1, y, label) || differs(labels, x, y + 1, label);
            const bool thick =
                thin || differs(labels, x - 1, y, label) || differs(labels, x, y - 1, label);
            assert_int_equal(XA_ROW(uint8_t, got->contours, y)[x], 255 * thin);
            assert_int_equal(XA_ROW(uint8_t, got->thick_contours, y)[x], 255 * thick);
            for (int c = 0; c < got->mean_image.channels; c++) {
                const double mean = label < 0 ? 0 : XA_ROW(double, got->colors, label)[c];
                assert_true(fabs(value_at(&got->mean_image, x, y, c) - mean) <= rounding);
            }
        }
}

static void check_edges(const xa_image* labels, const xa_image* edges, int32_t count)
{
    int32_t lengths[PAIRS] = {0}, row = 0;
    for (int32_t y = 0; y < labels->height; y++)
        for (int32_t x = 0; x < labels->width; x++)
            for (int down = 0; down < 2; down++) {
                const int32_t a = LABEL_AT(*labels, x, y);
                const int32_t b = differs(labels, x + !down, y + down, a)
                                      ? LABEL_AT(*labels, x + !down, y + down)
                                      : -1;
                if (a >= 0 && b >= 0)
                    lengths[xa_min(a, b) * REGIONS + xa_max(a, b)]++;
            }
    for (int32_t pair = 0; pair < PAIRS; pair++) {
        const int32_t expected[] = {pair / REGIONS, pair % REGIONS, lengths[pair]};
        if (lengths[pair])
            assert_memory_equal(XA_ROW(int32_t, *edges, row++), expected, sizeof expected);
    }
    assert_int_equal(count, row);
}

static void every_output_equals_brute_force(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(18); i++) {
        const int32_t width = random_between(f, 1, i % 5 ? 90 : 2),
                      height = random_between(f, 1, i % 4 ? 70 : 2);
        const xa_type type = (const xa_type[]){XA_U8, XA_U16, XA_F32}[i % 3];
        const int32_t channels = (const int32_t[]){1, 3, 4}[i / 3 % 3];
        const xa_image scene = patchwork(f, width, height),
                       image = recast(f, &scene, type, channels);
        // Some pixels are outside every region, and the last label is never used.
        const xa_image labels =
            random_blocks(f, width, height, XA_I32, random_between(f, 1, 25), -2, REGIONS - 2);
        const xa_image placed_labels = place_input(f, &labels),
                       placed_image = place_input(f, &image);
        xa_superpixels_measures got = {.areas = place_output(f, 1, REGIONS, XA_I32, 1),
                                       .colors = place_output(f, channels, REGIONS, XA_F64, 1),
                                       .centroids = place_output(f, 2, REGIONS, XA_F64, 1),
                                       .covariances = place_output(f, 3, REGIONS, XA_F64, 1),
                                       .edges = place_output(f, 3, PAIRS / 2, XA_I32, 1),
                                       .edge_count = place_record(f, sizeof(xa_count)),
                                       .contours = place_output(f, width, height, XA_U8, 1),
                                       .thick_contours = place_output(f, width, height, XA_U8, 1),
                                       .mean_image =
                                           place_output(f, width, height, type, channels)};
        assert_ok(f,
                  xa_superpixels_measure(f->context, &placed_labels, &placed_image, REGIONS, &got));
        xa_image* views[] = {&got.areas, &got.colors,   &got.centroids,      &got.covariances,
                             &got.edges, &got.contours, &got.thick_contours, &got.mean_image};
        for (int view = 0; view < 8; view++)
            *views[view] = fetch(f, views[view]);
        xa_count edges;
        fetch_record(f, got.edge_count, &edges, sizeof edges);
        assert_int_equal(edges.status, XA_OK);

        for (int32_t label = 0; label < REGIONS; label++)
            check_region(&labels, &image, &got, label);
        check_pictures(&labels, &got);
        check_edges(&labels, &got.edges, edges.count);
        free_images(f);
    }
}

static void short_tables_are_reported(void** state)
{
    fixture* f = begin_test(state);
    const xa_image row = new_image(f, 100, 1, XA_I32, 1);
    for (int32_t x = 0; x < 100; x++)
        LABEL_AT(row, x, 0) = x;
    const xa_image labels = place_input(f, &row);
    xa_count count;
    xa_superpixels_measures outputs = {.edges = place_output(f, 3, 99, XA_I32, 1),
                                       .edge_count = xa_on_host(&count)};
    assert_ok(f, xa_superpixels_measure(f->context, &labels, NULL, 100, &outputs));
    assert_int_equal(count.count, 99);
    assert_refused(f, xa_superpixels_measure(f->context, &labels, NULL, 99, &outputs),
                   XA_ERROR_DATA, "not below regions");
    for (int32_t rows = 1; rows < 99; rows += 97) {
        outputs.edges = place_output(f, 3, rows, XA_I32, 1);
        assert_refused(f, xa_superpixels_measure(f->context, &labels, NULL, 100, &outputs),
                       XA_ERROR_DATA, "too few rows");
        fetch(f, &outputs.edges);
    }
}

static void labels_far_apart_take_little_memory(void** state)
{
    fixture* f = begin_test(state);
    enum { COUNT = 100000 };
    const xa_image host = new_image(f, 4, 1, XA_I32, 1), colours = new_image(f, 4, 1, XA_U8, 3);
    LABEL_AT(host, 1, 0) = LABEL_AT(host, 2, 0) = COUNT - 1;
    AT(uint8_t, colours, 3, 0) = 9;
    const xa_image labels = place_input(f, &host), image = place_input(f, &colours);
    const xa_superpixels_measures outputs = {.colors = place_output(f, 3, COUNT, XA_F64, 1)};
    xa_release_all_buffers(f->engine);
    assert_ok(f, xa_superpixels_measure(f->context, &labels, &image, COUNT, &outputs));
    const xa_image means = fetch(f, &outputs.colors);
    assert_cell(&means, 0, 0, 0);
    assert_cell(&means, 1, 0, NAN);
    assert_cell(&means, COUNT - 1, 0, 4.5);
    assert_in_range(xa_context_scratch_size(f->context), 1, 12 * COUNT);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_output_equals_brute_force),
        cmocka_unit_test(short_tables_are_reported),
        cmocka_unit_test(labels_far_apart_take_little_memory),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
