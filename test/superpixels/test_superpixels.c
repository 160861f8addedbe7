// What xa_superpixels promises. segment() checks the numbering and connectivity of every result.
#include "superpixels/segmentation.h"
#include "support/trial.h"

#include <math.h>
#include <stdlib.h>

static segmentation segment_image(fixture* f, xa_image image, xa_superpixels_options options)
{
    return segment(f, (superpixel_inputs){.image = image}, options);
}

static void assert_equals_reference(fixture* f, xa_image image, xa_superpixels_options options)
{
    xa_count count = {0};
    const xa_image labels = new_image(f, image.width, image.height, XA_I32, 1);
    check_request(
        f, (request){.function = SUPERPIXELS,
                     .image = image,
                     .options.superpixels = options,
                     .outputs.superpixels = {.labels = labels, .count = xa_on_host(&count)}});
    assert_partition(f, &(segmentation){.labels = labels, .count = count.count}, &(xa_image){0});
}

static void threads_and_repeats_change_nothing(void** state)
{
    fixture* f = begin_test(state);
    const superpixel_inputs inputs = {.image = patchwork(f, 301, is_emulated(f) ? 41 : 263)};
    for (int threads = 1; threads <= (f->device == XA_DEVICE_CPU ? 13 : 1); threads += 6) {
        xa_context_set_threads(f->context, threads);
        assert_equals_reference(f, inputs.image, with_size(5));
    }
    const segmentation first = segment(f, inputs, with_size(20)),
                       second = segment(f, inputs, with_size(20));
    assert_same_image(&first.labels, &second.labels, "a second run");
}

// The CPU takes a row 64 cells at a time, and 256 and 1,024.
static void widths_round_the_cpus_pieces(void** state)
{
    fixture* f = begin_test(state);
    const int32_t widths[] = {1, 2, 3, 4, 63, 64, 65, 66, 67, 128, 129, 257, 1024, 1025};
    for (size_t i = 0; i < (is_emulated(f) ? 4 : sizeof widths / sizeof *widths); i++)
        for (int32_t height = 1; height <= 16; height *= height == 1 ? 2 : 8)
            assert_equals_reference(f, patchwork(f, widths[i], height), with_size(3 + height / 8));
}

static void stripes_give_connected_regions_either_way_up(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < 4; i++) {
        const xa_image image = new_image(f, i % 2 ? 47 : 120, i % 2 ? 120 : 47, XA_U8, 1);
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t x = 0; x < image.width; x++)
                XA_ROW(uint8_t, image, y)[x] = (i / 2 ? x : y) / 5 % 2 * 200;
        assert_true(segment_image(f, image, with_size(10)).count >= 9);
    }
}

static void images_smaller_than_a_region(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t side = 1; side <= 10; side += side == 1 ? 4 : 5)
        assert_int_equal(segment_image(f, patchwork(f, side, side), with_size(16)).count, 1);
    assert_int_equal(segment_image(f, patchwork(f, 9, 7), with_size(65535)).count, 1);
    assert_int_equal(segment_image(f, patchwork(f, 9, 7), with_count(INT32_MAX)).count, 63);
    assert_in_range(segment_image(f, patchwork(f, 1000, 3), with_size(16)).count, 10, 100);
    assert_in_range(segment_image(f, patchwork(f, 3, 1000), with_size(16)).count, 10, 100);
}

static void large_images_take_memory_in_proportion(void** state)
{
    fixture* f = begin_test(state);
    if (is_emulated(f) || f->device == XA_DEVICE_REFERENCE)
        skip();
    const xa_image image = patchwork(f, 2048, 1024);
    assert_true(segment_image(f, image, with_size(8)).count > 2048);
    assert_true(xa_context_scratch_size(f->context) <= (size_t)32 * 2048 * 1024);
    assert_equals_reference(f, patchwork(f, 65535, 5), with_count(3));
    assert_equals_reference(f, patchwork(f, 5, 65535), with_size(40));
}

static void no_region_crosses_an_edge_between_flat_colours(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < (is_emulated(f) ? 4 : 48); i++) {
        const int32_t edge = 31 + i, size = i % 2 ? 10 : random_between(f, 5, 23);
        const int32_t slant = size == 10 ? i % 3 : 0;
        const xa_image image = new_image(f, 110, 70, XA_U8, 1);
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t x = 0; x < image.width; x++)
                XA_ROW(uint8_t, image, y)[x] = x + slant * y / 5 < edge ? 60 : 180;
        const segmentation result = segment_image(f, image, with_size(size));
        assert_true(keeps_to(f, &result, &image));
    }
}

// The regions that reach into the textured right half, for each that reaches into the flat left.
static double adaptivity(fixture* f, int32_t grain, xa_superpixels_options options)
{
    const xa_image image = random_blocks(f, 240, 120, XA_U8, grain, 1, 255);
    for (int32_t y = 0; y < image.height; y++)
        for (int32_t x = 0; x < image.width / 2; x++)
            XA_ROW(uint8_t, image, y)[x] = 128;
    const segmentation result = segment_image(f, image, options);
    uint8_t* sides = new_image(f, result.count, 1, XA_U8, 1).data;
    double regions[2] = {0, 0};
    for (int32_t y = 0; y < image.height; y++)
        for (int32_t x = 0; x < image.width; x++) {
            const int side = x >= image.width / 2;
            regions[side] += !(sides[LABEL_AT(result.labels, x, y)] >> side & 1);
            sides[LABEL_AT(result.labels, x, y)] |= 1 << side;
        }
    return regions[1] / regions[0];
}

static void regions_are_smaller_where_there_is_detail(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = xa_superpixels_defaults();
    for (int32_t grain = 1; grain <= (is_emulated(f) ? 1 : 5); grain += 2)
        assert_true(adaptivity(f, grain, options) >= 2);
    assert_true(adaptivity(f, 3, with_count(128)) >= 2);
    options.split_and_merge = false;
    assert_true(adaptivity(f, 3, options) < 1.5);
}

static void a_count_is_met(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = patchwork(f, 150, 100), flat = new_image(f, 150, 100, XA_U8, 1);
    for (int32_t count = 1; count < 1000; count = count * (is_emulated(f) ? 12 : 2) + 1) {
        xa_superpixels_options options = with_count(count);
        assert_true(abs(segment_image(f, image, options).count - count) <= count / 50);
        assert_true(abs(segment_image(f, flat, options).count - count) <= count / 50);
        options.split_and_merge = false;
        assert_int_equal(segment_image(f, image, options).count, count);
    }
}

static int32_t border_length(const segmentation* result)
{
    int32_t length = 0;
    for (int32_t y = 1; y < result->labels.height; y++)
        for (int32_t x = 1; x < result->labels.width; x++)
            length += (LABEL_AT(result->labels, x, y) != LABEL_AT(result->labels, x - 1, y)) +
                      (LABEL_AT(result->labels, x, y) != LABEL_AT(result->labels, x, y - 1));
    return length;
}

static void each_option_pulls_its_way(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = patchwork(f, 150, 100);
    const segmentation usual = segment_image(f, image, with_count(80));
    xa_superpixels_options smoother[] = {with_count(80), with_count(80), with_count(80)};
    smoother[0].compactness = 1000;
    smoother[1].beta = 30;
    smoother[2].color_deviation = 30;
    for (int i = 0; i < 3; i++) {
        const segmentation result = segment_image(f, image, smoother[i]);
        assert_true(border_length(&result) < 0.9 * border_length(&usual));
    }
    xa_superpixels_options few = with_size(10), many = with_size(10);
    few.alpha = 0.01;
    many.alpha = 100;
    assert_true(segment_image(f, image, many).count > 1.3 * segment_image(f, image, few).count);
}

static void no_region_is_below_the_minimum_area(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = patchwork(f, 90, 70);
    xa_superpixels_options options = with_size(6);
    for (options.min_area = 3; options.min_area < 30000;
         options.min_area *= is_emulated(f) ? 50 : 9) {
        const segmentation result = segment_image(f, image, options);
        const xa_image areas = areas_of(f, &result);
        for (int32_t label = 0; label < result.count; label++)
            assert_true(LABEL_AT(areas, 0, label) >= xa_min(options.min_area, 90 * 70));
    }
}

// Three regions lie in a row, and the middle one is too small.
static void a_small_region_joins_the_nearest_colour(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = with_count(3);
    options.split_and_merge = false;
    options.min_area = 100;
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        const xa_image image = new_image(f, 36, 12, XA_U8, 1);
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t x = 0; x < image.width; x++)
                AT(uint8_t, image, x, y) = x < 16 ? 20 : x >= 20 ? 230 : is_dark ? 80 : 170;
        const segmentation result = segment_image(f, image, options);
        assert_int_equal(result.count, 2);
        assert_int_equal(LABEL_AT(result.labels, 18, 6),
                         LABEL_AT(result.labels, is_dark ? 0 : 35, 6));
    }
}

static void every_format_of_one_picture_gives_the_same_labels(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = with_size(9);
    const xa_image bgr = patchwork(f, 70, 50), grey = recast(f, &bgr, XA_U8, 1);
    const segmentation expected = segment_image(f, bgr, options);
    const xa_image formats[] = {recast(f, &bgr, XA_U16, 3), recast(f, &bgr, XA_F32, 3),
                                recast(f, &bgr, XA_U8, 4)};
    for (int i = 0; i < 3; i++) {
        const segmentation actual = segment_image(f, formats[i], options);
        assert_same_image(&actual.labels, &expected.labels, "format %d", i);
    }
    const segmentation one = segment_image(f, grey, options);
    const segmentation three = segment_image(f, recast(f, &grey, XA_U8, 3), options);
    assert_same_image(&one.labels, &three.labels, "grey");

    const xa_image rgb = new_image(f, 70, 50, XA_U8, 3);
    for (int32_t i = 0; i < 70 * 50 * 3; i++)
        ((uint8_t*)rgb.data)[i] = ((const uint8_t*)bgr.data)[i + 2 - i % 3 * 2];
    options.order = XA_ORDER_RGB;
    const segmentation swapped = segment_image(f, rgb, options);
    assert_same_image(&swapped.labels, &expected.labels, "RGB");
}

static void a_mask_hides_its_outside_and_holds_the_count(void** state)
{
    fixture* f = begin_test(state);
    const xa_image scene = patchwork(f, 200, 150), mask = new_image(f, 200, 150, XA_U8, 1);
    const superpixel_inputs inputs = {.image = recast(f, &scene, XA_F32, 1), .mask = mask};
    assert_int_equal(segment(f, inputs, with_count(50)).count, 0);
    for (int32_t y = 0; y < 150; y++)
        for (int32_t x = 0; x < 200; x++)
            XA_ROW(uint8_t, mask, y)[x] = hypot(x - 90, y - 70) < 35;
    const segmentation expected = segment(f, inputs, with_count(50));
    assert_in_range(expected.count, 49, 51);
    for (int32_t i = 0; i < 200 * 150; i++)
        if (!((const uint8_t*)mask.data)[i])
            ((float*)inputs.image.data)[i] = NAN;
    const segmentation actual = segment(f, inputs, with_count(50));
    assert_same_image(&actual.labels, &expected.labels, "NaN outside the mask");
}

static void floats_from_minus_1_to_2_are_clamped(void** state)
{
    fixture* f = begin_test(state);
    const xa_image bits = random_blocks(f, 37, 21, XA_U8, 5, 0, 1),
                   image = new_image(f, 37, 21, XA_F32, 1);
    for (int32_t i = 0; i < 37 * 21; i++)
        ((float*)image.data)[i] = ((uint8_t*)bits.data)[i];
    const segmentation expected = segment_image(f, image, with_size(6));
    for (int32_t i = 0; i < 37 * 21; i += 2)
        ((float*)image.data)[i] = ((uint8_t*)bits.data)[i] ? 2 : -1;
    const segmentation actual = segment_image(f, image, with_size(6));
    assert_same_image(&actual.labels, &expected.labels, "overshooting floats");
}

static void bad_floats_are_reported(void** state)
{
    fixture* f = begin_test(state);
    const float values[] = {NAN, INFINITY, -INFINITY, 255};
    for (int i = 0; i < 4; i++) {
        const xa_image image = new_image(f, 37, 21, XA_F32, 3);
        XA_ROW(float, image, 20 - 6 * i)[110 - 31 * i] = values[i];
        xa_count count;
        const xa_image mask = new_image(f, 37, 21, XA_U8, 1);
        XA_ROW(uint8_t, mask, 20 - 6 * i)[(110 - 31 * i) / 3] = 1;
        const superpixel_inputs inputs = {.image = place_input(f, &image),
                                          .mask = i % 2 ? place_input(f, &mask) : (xa_image){0}};
        const xa_superpixels_outputs outputs = {.labels = place_output(f, 37, 21, XA_I32, 1),
                                                .count = xa_on_host(&count)};
        assert_refused(f,
                       xa_superpixels(f->context, &inputs.image, &inputs.mask, &inputs.previous,
                                      NULL, &outputs),
                       XA_ERROR_DATA, "NaN");
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_repeats_change_nothing),
        cmocka_unit_test(widths_round_the_cpus_pieces),
        cmocka_unit_test(stripes_give_connected_regions_either_way_up),
        cmocka_unit_test(images_smaller_than_a_region),
        cmocka_unit_test(large_images_take_memory_in_proportion),
        cmocka_unit_test(no_region_crosses_an_edge_between_flat_colours),
        cmocka_unit_test(regions_are_smaller_where_there_is_detail),
        cmocka_unit_test(a_count_is_met),
        cmocka_unit_test(each_option_pulls_its_way),
        cmocka_unit_test(no_region_is_below_the_minimum_area),
        cmocka_unit_test(a_small_region_joins_the_nearest_colour),
        cmocka_unit_test(every_format_of_one_picture_gives_the_same_labels),
        cmocka_unit_test(a_mask_hides_its_outside_and_holds_the_count),
        cmocka_unit_test(floats_from_minus_1_to_2_are_clamped),
        cmocka_unit_test(bad_floats_are_reported),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
