// What xa_superpixels promises. segment() checks the numbering and connectivity of every result.
#include "superpixels_support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static segmentation segment_image(fixture* f, xa_image image, xa_superpixels_options options)
{
    return segment(f, (superpixel_inputs){.image = image}, options);
}

// Blocks of `side` pixels, each inside with the given chance.
static xa_image random_mask(fixture* f, int32_t width, int32_t height, int32_t side, int percent)
{
    const xa_image mask = new_image(f, width, height, XA_U8, 1);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            XA_ROW(uint8_t, mask, y)
    [x] = x % side || y % side ? XA_ROW(uint8_t, mask, y - y % side)[x - x % side]
                               : (random_between(f, 1, 100) <= percent) * random_between(f, 1, 255);
    return mask;
}

static double pick(fixture* f, double low, double usual, double high)
{
    const int32_t choice = random_between(f, 0, 7);
    return choice == 0 ? low : choice == 1 ? high : choice < 4 ? usual * 3 : usual;
}

static xa_superpixels_options random_options(fixture* f)
{
    xa_superpixels_options options = with_size(random_between(f, 2, 1 << random_between(f, 2, 6)));
    options.count = random_between(f, 0, 1) * random_between(f, 1, 1 << random_between(f, 1, 12));
    options.min_area = random_between(f, 0, 2) ? 0 : random_between(f, 2, 60);
    options.iterations = random_between(f, 0, 7) ? 1 : 2;
    options.compactness = pick(f, 0, 1, 1000);
    options.color_deviation = pick(f, 0.25, 2, 50);
    options.beta = pick(f, 0, 0.75, 100);
    options.alpha = pick(f, 0.01, 1, 100);
    options.split_and_merge = random_between(f, 0, 5);
    options.order = (xa_channel_order)random_between(f, XA_ORDER_BGR, XA_ORDER_RGB);
    return options;
}

static superpixel_inputs random_inputs(fixture* f, int32_t width, int32_t height)
{
    static const xa_type types[] = {XA_U8, XA_U16, XA_F32};
    static const int32_t channels[] = {1, 3, 4};
    const xa_image scene = patchwork(f, width, height);
    const xa_type type = types[random_between(f, 0, 2)];
    superpixel_inputs inputs = {.image =
                                    recast(f, &scene, type, channels[random_between(f, 0, 2)])};
    if (!random_between(f, 0, 2)) {
        const int32_t side = random_between(f, 1, 13);
        inputs.mask = random_mask(f, width, height, side, random_between(f, 0, 100));
    }
    if (!random_between(f, 0, 2)) {
        // Labels in many pieces, negative and far too large, as no real frame has them.
        inputs.previous = new_image(f, width, height, XA_I32, 1);
        const int32_t side = random_between(f, 1, 20);
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++)
                LABEL_AT(inputs.previous, x, y) = random_between(f, 0, 30)
                                                      ? (x / side + y / side * 7) % 40 - 1
                                                      : (int32_t)random_bits(f);
    }
    return inputs;
}

static void assert_equals_reference(fixture* f, superpixel_inputs inputs,
                                    xa_superpixels_options options)
{
    const int32_t width = inputs.image.width, height = inputs.image.height;
    segmentation actual = segment(f, inputs, options);
    xa_count count;
    xa_superpixels_outputs expected = {.labels = new_image(f, width, height, XA_I32, 1),
                                       .count = xa_on_host(&count),
                                       .origins = new_image(f, 1, width * height, XA_I32, 1)};
    assert_int_equal(xa_superpixels(f->reference, &inputs.image, &inputs.mask, &inputs.previous,
                                    &options, &expected),
                     XA_OK);
    assert_same_image(&actual.labels, &expected.labels, "size %d, count %d", options.size,
                      options.count);
    assert_int_equal(actual.count, count.count);
    actual.origins.height = expected.origins.height = count.count;
    if (inputs.previous.data)
        assert_same_image(&actual.origins, &expected.origins, "origins");
}

static void random_cases_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(is_emulated(f) ? 8 : 80); i++) {
        const int32_t width = random_between(f, 1, i % 5 ? 130 : 4);
        const superpixel_inputs inputs =
            random_inputs(f, width, random_between(f, 1, i % 7 ? 100 : 4));
        assert_equals_reference(f, inputs, random_options(f));
        free_images(f);
    }
}

static void threads_and_repeats_change_nothing(void** state)
{
    fixture* f = begin_test(state);
    const superpixel_inputs inputs = {.image = patchwork(f, 301, is_emulated(f) ? 41 : 263)};
    for (int threads = 1; threads <= (f->device == XA_DEVICE_CPU ? 13 : 1); threads += 6) {
        xa_context_set_threads(f->context, threads);
        assert_equals_reference(f, inputs, with_size(5));
    }
    const segmentation first = segment(f, inputs, with_size(20)),
                       second = segment(f, inputs, with_size(20));
    assert_same_image(&first.labels, &second.labels, "a second run");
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
    assert_equals_reference(f, (superpixel_inputs){.image = patchwork(f, 65535, 5)}, with_count(3));
    assert_equals_reference(f, (superpixel_inputs){.image = patchwork(f, 5, 65535)}, with_size(40));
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
        uint8_t* shades = new_image(f, result.count, 1, XA_U8, 1).data;
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t x = 0; x < image.width; x++) {
                uint8_t* shade = &shades[LABEL_AT(result.labels, x, y)];
                *shade = *shade ? *shade : XA_ROW(uint8_t, image, y)[x];
                assert_int_equal(*shade, XA_ROW(uint8_t, image, y)[x]);
            }
    }
}

// The regions that reach into the textured right half, for each that reaches into the flat left.
static double adaptivity(fixture* f, int32_t grain, xa_superpixels_options options)
{
    const xa_image image = random_mask(f, 240, 120, grain, 100);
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

static void regions_follow_a_moving_scene(void** state)
{
    fixture* f = begin_test(state);
    enum { WIDTH = 140, HEIGHT = 100, FRAMES = 4, SHIFT = 2, COUNT = 60 };
    const xa_image scene = patchwork(f, WIDTH + FRAMES * SHIFT, HEIGHT);
    segmentation last = {0};
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        xa_image view = scene;
        view.data = XA_ROW(uint8_t, scene, 0) + 3 * SHIFT * frame;
        view.width = WIDTH;
        const segmentation next = segment(
            f, (superpixel_inputs){.image = view, .previous = last.labels}, with_count(COUNT));
        assert_in_range(next.count, COUNT - 1, COUNT + 1);
        int32_t followed = 0;
        for (int32_t y = 0; frame && y < HEIGHT; y++)
            for (int32_t x = 0; x + SHIFT < WIDTH; x++)
                followed += LABEL_AT(next.origins, 0, LABEL_AT(next.labels, x, y)) ==
                            LABEL_AT(last.labels, x + SHIFT, y);
        assert_true(!frame || followed > 0.7 * WIDTH * HEIGHT);
        last = next;
    }
}

static void unlabelled_pixels_have_no_origin(void** state)
{
    fixture* f = begin_test(state);
    const superpixel_inputs inputs = {.image = patchwork(f, 60, 40),
                                      .previous = new_image(f, 60, 40, XA_I32, 1)};
    memset(inputs.previous.data, -1, sizeof(int32_t) * 60 * 40);
    const segmentation fresh = segment(f, inputs, with_count(30));
    assert_int_equal(fresh.count, 30);
    for (int32_t label = 0; label < fresh.count; label++)
        assert_int_equal(LABEL_AT(fresh.origins, 0, label), -1);
}

static void bad_floats_are_reported(void** state)
{
    fixture* f = begin_test(state);
    const float values[] = {NAN, INFINITY, -INFINITY, 255};
    for (int i = 0; i < 4; i++) {
        const xa_image image = new_image(f, 37, 21, XA_F32, 3);
        XA_ROW(float, image, 20 - 6 * i)[110 - 31 * i] = values[i];
        xa_count count;
        const superpixel_inputs inputs = {.image = place_input(f, &image)};
        const xa_superpixels_outputs outputs = {.labels = place_output(f, 37, 21, XA_I32, 1),
                                                .count = xa_on_host(&count)};
        assert_refused(f,
                       xa_superpixels(f->context, &inputs.image, &inputs.mask, &inputs.previous,
                                      NULL, &outputs),
                       XA_ERROR_DATA, "NaN");
    }
}

static void bad_arguments_are_refused(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = patchwork(f, 20, 10), labels = place_output(f, 20, 10, XA_I32, 1);
#define ASSERT_REFUSED(change, status, words)                                                      \
    do {                                                                                           \
        superpixel_inputs in = {.image = image};                                                   \
        xa_superpixels_options options = xa_superpixels_defaults();                                \
        xa_superpixels_outputs out = {.labels = labels};                                           \
        change;                                                                                    \
        assert_refused(                                                                            \
            f, xa_superpixels(f->context, &in.image, &in.mask, &in.previous, &options, &out),      \
            status, words);                                                                        \
    } while (0)
    ASSERT_REFUSED(options.size = 1, XA_ERROR_ARGUMENT, "size must be from 2");
    ASSERT_REFUSED(options.count = -1, XA_ERROR_ARGUMENT, "count");
    ASSERT_REFUSED(options.min_area = -1, XA_ERROR_ARGUMENT, "min_area");
    ASSERT_REFUSED(options.iterations = 0, XA_ERROR_ARGUMENT, "iterations");
    ASSERT_REFUSED(options.compactness = NAN, XA_ERROR_ARGUMENT, "compactness");
    ASSERT_REFUSED(options.color_deviation = 0, XA_ERROR_ARGUMENT, "color_deviation");
    ASSERT_REFUSED(options.beta = INFINITY, XA_ERROR_ARGUMENT, "beta");
    ASSERT_REFUSED(options.alpha = 0, XA_ERROR_ARGUMENT, "alpha");
    ASSERT_REFUSED(options.order = (xa_channel_order)2, XA_ERROR_ARGUMENT, "order");
    ASSERT_REFUSED(options.reserved[3] = 1, XA_ERROR_ARGUMENT, "reserved");
    ASSERT_REFUSED(in.image.data = NULL, XA_ERROR_ARGUMENT, "image must not be null");
    ASSERT_REFUSED(in.image.channels = 2, XA_ERROR_ARGUMENT, "image must have 1, 3 or 4");
    ASSERT_REFUSED(in.image.type = XA_I8, XA_ERROR_ARGUMENT, "image must be of type");
    ASSERT_REFUSED(in.mask = new_image(f, 10, 20, XA_U8, 1), XA_ERROR_ARGUMENT,
                   "mask must be 20x10");
    ASSERT_REFUSED(in.previous = labels, XA_ERROR_ARGUMENT, "must not overlap");
    ASSERT_REFUSED(out.labels.type = XA_U16, XA_ERROR_ARGUMENT, "labels must be of type");
    ASSERT_REFUSED(out.labels.height = 9, XA_ERROR_ARGUMENT, "labels must be 20x10");
    ASSERT_REFUSED(in.image.height = 65536, XA_ERROR_LIMIT, "65535 pixels a side");
    ASSERT_REFUSED(in.image = xa_packed_image(image.data, 40000, 40000, XA_U8, 1, XA_MEMORY_HOST),
                   XA_ERROR_LIMIT, "1073741824 pixels");
    assert_refused(f, xa_superpixels(f->context, &image, NULL, NULL, NULL, NULL), XA_ERROR_ARGUMENT,
                   "outputs");
    assert_untouched(f, &labels);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_equal_the_reference),
        cmocka_unit_test(threads_and_repeats_change_nothing),
        cmocka_unit_test(stripes_give_connected_regions_either_way_up),
        cmocka_unit_test(images_smaller_than_a_region),
        cmocka_unit_test(large_images_take_memory_in_proportion),
        cmocka_unit_test(no_region_crosses_an_edge_between_flat_colours),
        cmocka_unit_test(regions_are_smaller_where_there_is_detail),
        cmocka_unit_test(a_count_is_met),
        cmocka_unit_test(each_option_pulls_its_way),
        cmocka_unit_test(no_region_is_below_the_minimum_area),
        cmocka_unit_test(every_format_of_one_picture_gives_the_same_labels),
        cmocka_unit_test(a_mask_hides_its_outside_and_holds_the_count),
        cmocka_unit_test(regions_follow_a_moving_scene),
        cmocka_unit_test(unlabelled_pixels_have_no_origin),
        cmocka_unit_test(bad_floats_are_reported),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
