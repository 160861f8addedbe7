// The pinned results of superpixels. checksum.h says when one may be renewed. The labels pin the
// count too, as segment() checks that they are 0 … count − 1.
#include "superpixels/mosaic.h"
#include "superpixels/segmentation.h"
#include "support/checksum.h"
#include "support/texture.h"

// Small, for the emulator, and no multiple of any cell.
enum { WIDTH = 75, HEIGHT = 53 };

static superpixel_inputs frame(fixture* f, int32_t pan)
{
    return (superpixel_inputs){.image = make_mosaic(f, WIDTH, HEIGHT, 1, pan).image};
}

static void assert_pinned(fixture* f, const char* name, superpixel_inputs inputs,
                          xa_superpixels_options options, uint32_t labels)
{
    const segmentation found = segment(f, inputs, options);
    assert_true(is_as_pinned(&found.labels, labels, name, "labels"));
}

static void the_defaults(void** state)
{
    fixture* f = begin_test(state);
    assert_pinned(f, __func__, frame(f, 0), xa_superpixels_defaults(), 0xfb1f2375);
}

static void a_count(void** state)
{
    fixture* f = begin_test(state);
    assert_pinned(f, __func__, frame(f, 0), with_count(35), 0x206356e6);
}

// Large enough for a level more than the schedule descends by itself.
static void large_regions_without_splits_or_merges(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = with_size(25);
    options.split_and_merge = false;
    options.iterations = 2;
    assert_pinned(f, __func__, frame(f, 0), options, 0x418e11e0);
}

static void other_weights_and_a_minimum_area(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = with_size(8);
    options.compactness = 3;
    options.color_deviation = 1.25;
    options.beta = 1.5;
    options.alpha = 4;
    options.min_area = 24;
    assert_pinned(f, __func__, frame(f, 0), options, 0xe6eee4a4);
}

static void a_count_in_a_mask(void** state)
{
    fixture* f = begin_test(state);
    superpixel_inputs inputs = frame(f, 0);
    inputs.mask = slit_ellipse(f, WIDTH, HEIGHT);
    assert_pinned(f, __func__, inputs, with_count(30), 0x2bb2803c);
}

static void grey_in_16_bits(void** state)
{
    fixture* f = begin_test(state);
    const xa_image bgr = frame(f, 0).image, grey = new_image(f, WIDTH, HEIGHT, XA_U16, 1);
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++)
            AT(uint16_t, grey, x, y) =
                (uint16_t)(256 * AT(uint8_t, bgr, 3 * x + 1, y) + white_noise(0, x, y, 255));
    assert_pinned(f, __func__, (superpixel_inputs){.image = grey}, with_size(10), 0x155d10c4);
}

static void the_next_frame(void** state)
{
    fixture* f = begin_test(state);
    superpixel_inputs inputs = frame(f, 3);
    inputs.previous = segment(f, frame(f, 0), with_count(35)).labels;
    segmentation found = segment(f, inputs, with_count(35));
    found.origins.height = found.count; // further rows are unspecified
    bool holds = is_as_pinned(&found.labels, 0xa94b924b, __func__, "labels");
    holds &= is_as_pinned(&found.origins, 0xc7b15e8d, __func__, "origins");
    assert_true(holds);
}

static void a_still_frame(void** state)
{
    fixture* f = begin_test(state);
    superpixel_inputs inputs = frame(f, 0);
    inputs.previous = segment(f, inputs, with_count(35)).labels;
    for (int i = 0; i < 7 * 7; i++)
        AT(uint8_t, inputs.image, 3 * (40 + i % 7), 20 + i / 7) ^= 128;
    assert_pinned(f, __func__, inputs, with_count(35), 0xe1ac7906);
}

static void bass(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = xa_superpixels_bass_defaults();
    options.size = 9;
    assert_pinned(f, __func__, frame(f, 0), options, 0xc106b504);
}

static void raw_colour(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = with_size(10);
    options.color = XA_SUPERPIXELS_RAW;
    superpixel_inputs inputs = frame(f, 0);
    inputs.image = as_bands(f, &inputs.image, XA_F32, 7, 0.25, -9);
    assert_pinned(f, __func__, inputs, options, 0x22700951);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults),
        cmocka_unit_test(a_count),
        cmocka_unit_test(large_regions_without_splits_or_merges),
        cmocka_unit_test(other_weights_and_a_minimum_area),
        cmocka_unit_test(a_count_in_a_mask),
        cmocka_unit_test(grey_in_16_bits),
        cmocka_unit_test(the_next_frame),
        cmocka_unit_test(a_still_frame),
        cmocka_unit_test(bass),
        cmocka_unit_test(raw_colour),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
