// Superpixels of raw colour.
#include "superpixels/mosaic.h"
#include "superpixels/segmentation.h"

#include <math.h>

enum { WIDTH = 75, HEIGHT = 53 };

static xa_superpixels_options raw(int32_t count)
{
    xa_superpixels_options options = with_count(count);
    options.color = XA_SUPERPIXELS_RAW;
    return options;
}

static segmentation segment_raw(fixture* f, xa_image image, xa_superpixels_options options)
{
    return segment(f, (superpixel_inputs){.image = image}, options);
}

// The other bands have noise and a ramp, and the edge is several times the noise of all together.
static void an_edge_in_the_last_band_alone_is_kept(void** state)
{
    fixture* f = begin_test(state);
    const int32_t counts[] = {1, 4, 8, 256};
    for (int i = 0; i < (is_emulated(f) ? 3 : 4); i++) {
        const int32_t bands = counts[i];
        const xa_image image = new_image(f, WIDTH, HEIGHT, XA_I16, bands);
        const xa_image sides = new_image(f, WIDTH, HEIGHT, XA_U8, 1);
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < WIDTH; x++) {
                const int32_t side = AT(uint8_t, sides, x, y) = x + y / 3 > 43;
                for (int32_t band = 0; band < bands; band++)
                    AT(int16_t, image, x * bands + band, y) =
                        (int16_t)(-1000 + random_between(f, 0, 9) + (band == 0) * y +
                                  (band == bands - 1) * side * 900);
            }
        const segmentation result = segment_raw(f, image, raw(30));
        assert_int_equal(result.count, 30);
        assert_true(keeps_to(f, &result, &sides));
    }
}

static void scale_offset_and_type_change_nothing(void** state)
{
    fixture* f = begin_test(state);
    const xa_image scene = make_mosaic(f, WIDTH, HEIGHT, 1, 0).image;
    const xa_image others[] = {
        as_bands(f, &scene, XA_F32, 3, 1 / 128.0, -1), as_bands(f, &scene, XA_I16, 3, 16, -1024),
        as_bands(f, &scene, XA_I32, 3, 1, 2e9), as_bands(f, &scene, XA_F64, 3, ldexp(1, -200), 0)};
    const segmentation expected = segment_raw(f, scene, raw(35));
    for (int i = 0; i < 4; i++) {
        const segmentation actual = segment_raw(f, others[i], raw(35));
        assert_same_image(&actual.labels, &expected.labels, "form %d", i);
    }
}

static void a_given_sigma_is_in_the_images_units(void** state)
{
    fixture* f = begin_test(state);
    const xa_image scene = make_mosaic(f, WIDTH, HEIGHT, 1, 0).image;
    xa_superpixels_options options = raw(0);
    options.sigma = 3;
    const segmentation expected = segment_raw(f, scene, options);
    options.sigma = 3 * 64;
    const segmentation scaled = segment_raw(f, as_bands(f, &scene, XA_F32, 3, 64, 5), options);
    assert_same_image(&scaled.labels, &expected.labels, "64 times both");
    assert_true(segment_raw(f, scene, options).count < expected.count * 3 / 4);
}

// The middle pixel is a probe.
static void hot_pixels_do_not_decide_the_scale(void** state)
{
    fixture* f = begin_test(state);
    const xa_image shades = random_blocks(f, WIDTH, HEIGHT, XA_U8, 16, 0, 255);
    const xa_image image = as_bands(f, &shades, XA_F32, 2, 1e-3, 0);
    const int32_t hot = HEIGHT / 2 * WIDTH + WIDTH / 2;
    AT(float, image, 2 * hot, 0) = 1e30f;
    const segmentation result = segment_raw(f, image, raw(60));
    int32_t strays = 0;
    uint8_t* seen = new_image(f, result.count, 1, XA_U8, 1).data;
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint8_t* shade = &seen[LABEL_AT(result.labels, i, 0)];
        *shade = *shade ? *shade : AT(uint8_t, shades, i, 0);
        strays += xa_abs(*shade - AT(uint8_t, shades, i, 0)) > 20;
    }
    assert_true(strays < WIDTH * HEIGHT / 100);
}

// Hardly a probe meets the object, but one meets the hot pixel.
static void a_small_object_on_a_plain_background_is_found(void** state)
{
    fixture* f = begin_test(state);
    const xa_image shades = new_image(f, 120, 90, XA_U8, 1);
    for (int i = 0; i < 36; i++)
        AT(uint8_t, shades, 50 + i % 6, 30 + i / 6) = 1;
    const xa_image image = as_bands(f, &shades, XA_F32, 1, 1e-6, 0);
    AT(float, image, 60, 45) = 1e6f;
    const segmentation result = segment_raw(f, image, raw(100));
    for (int32_t i = 0; i < 120 * 90; i++)
        assert_true(LABEL_AT(result.labels, i, 0) != LABEL_AT(result.labels, 52, 32) ||
                    AT(uint8_t, shades, i, 0));
}

static void a_fill_over_two_fifths_does_not_decide_the_scale(void** state)
{
    fixture* f = begin_test(state);
    const xa_image scene = make_mosaic(f, WIDTH, HEIGHT, 1, 0).image;
    segmentation results[2];
    for (int i = 0; i < 2; i++) {
        const xa_image image = as_bands(f, &scene, XA_F32, 1, 1, 0);
        for (int32_t pixel = 0; pixel < WIDTH * HEIGHT * 2 / 5; pixel++)
            AT(float, image, pixel, 0) = i ? -3e38f : -1e9f;
        results[i] = segment_raw(f, image, raw(0));
    }
    assert_same_image(&results[0].labels, &results[1].labels, "two fills");
    assert_true(results[0].count > WIDTH * HEIGHT / (15 * 15) / 2);
}

static void only_numbers_in_the_mask_count(void** state)
{
    fixture* f = begin_test(state);
    const xa_image scene = make_mosaic(f, WIDTH, HEIGHT, 1, 0).image;
    const superpixel_inputs inputs = {.image = as_bands(f, &scene, XA_F32, 5, 1, 0),
                                      .mask = slit_ellipse(f, WIDTH, HEIGHT)};
    const segmentation expected = segment(f, inputs, raw(30));
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
        if (!AT(uint8_t, inputs.mask, i, 0))
            AT(float, inputs.image, 5 * i + i % 5, 0) = i % 2 ? NAN : -INFINITY;
    const segmentation actual = segment(f, inputs, raw(30));
    assert_same_image(&actual.labels, &expected.labels, "no numbers outside the mask");

    xa_count count;
    const xa_image placed = place_input(f, &inputs.image);
    const xa_superpixels_options options = raw(30);
    const xa_superpixels_outputs outputs = {.labels = place_output(f, WIDTH, HEIGHT, XA_I32, 1),
                                            .count = xa_on_host(&count)};
    assert_refused(f, xa_superpixels(f->context, &placed, NULL, NULL, &options, &outputs),
                   XA_ERROR_DATA, "infinity");
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edge_in_the_last_band_alone_is_kept),
        cmocka_unit_test(scale_offset_and_type_change_nothing),
        cmocka_unit_test(a_given_sigma_is_in_the_images_units),
        cmocka_unit_test(hot_pixels_do_not_decide_the_scale),
        cmocka_unit_test(a_small_object_on_a_plain_background_is_found),
        cmocka_unit_test(a_fill_over_two_fifths_does_not_decide_the_scale),
        cmocka_unit_test(only_numbers_in_the_mask_count),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
