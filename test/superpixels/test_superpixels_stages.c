// The default method's splits and merges on their own.
#include "superpixels/isolation.h"

// Region 1 is two lobes of different shades, joined by a neck one pixel wide.
static void a_split_reaches_behind_a_neck(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = new_image(f, 27, 11, XA_U8, 1),
                   regions = new_image(f, 27, 11, XA_I32, 1);
    for (int32_t y = 1; y < 10; y++)
        for (int32_t x = 1; x < 26; x++) {
            LABEL_AT(regions, x, y) = x < 10 || x > 16 || y == 8;
            XA_ROW(uint8_t, image, y)[x] = LABEL_AT(regions, x, y) * (x < 14 ? 80 : 240);
        }
    const segmentation result = run_alone(f, CUTS, image, regions, with_count(3));
    assert_int_equal(result.count, 3);
    const int32_t left = LABEL_AT(result.labels, 1, 1), right = LABEL_AT(result.labels, 25, 1);
    assert_int_not_equal(left, right);
    for (int32_t y = 1; y < 10; y++)
        for (int32_t x = 1; x < 10; x++) {
            assert_int_equal(LABEL_AT(result.labels, x, y), left);
            assert_int_equal(LABEL_AT(result.labels, x + 16, y), right);
        }
    assert_int_equal(LABEL_AT(result.origins, 0, left), 1);
    assert_int_equal(LABEL_AT(result.origins, 0, right), 1);
}

static void splits_of_ragged_regions_are_connected(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options ragged = with_count(60);
    ragged.beta = ragged.compactness = 0;
    for (int i = 0; i < case_count(4); i++) {
        const xa_image image = patchwork(f, 90, 60);
        const segmentation before = segment(f, (superpixel_inputs){.image = image}, ragged);
        const segmentation after =
            run_alone(f, i % 2 ? SPLITS : CUTS, image, before.labels, with_count(75));
        assert_int_equal(after.count, 75);
        for (int32_t y = 0; y < 60; y++)
            for (int32_t x = 0; x < 90; x++)
                assert_int_equal(LABEL_AT(after.origins, 0, LABEL_AT(after.labels, x, y)),
                                 LABEL_AT(before.labels, x, y));
    }
}

// The region is far larger than the window, and a disc appears in it, on its own or across the rim.
static void a_seed_splits_off_what_is_new(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t radius = 6; radius < 30; radius += 20) {
        const xa_image image = new_image(f, 100, 80, XA_U8, 1);
        for (int32_t y = 0; y < 80; y++)
            for (int32_t x = 0; x < 100; x++)
                AT(uint8_t, image, x, y) =
                    (x - 60) * (x - 60) + (y - 40) * (y - 40) < radius * radius ? 200 : 50;
        const segmentation result =
            run_alone(f, SPLITS, image, new_image(f, 100, 80, XA_I32, 1), with_count(2));
        assert_int_equal(result.count, 2);
        for (int32_t i = 0; i < 100 * 80; i++)
            assert_true(LABEL_AT(result.labels, i, 0) == 0 || AT(uint8_t, image, i, 0) == 200);
        assert_true(keeps_to(f, &result, &image) == (radius == 6));
    }
}

// Every other stripe has the same shade, so the most tempting merges are of regions that do not
// touch. Of those that do, only stripes 6 and 7 are alike.
static void merges_join_only_neighbours_whatever_the_shape(void** state)
{
    fixture* f = begin_test(state);
    enum { STRIPES = 12 };
    for (int i = 0; i < 4; i++) {
        const int32_t width = i % 2 ? 24 : 36, height = i % 2 ? 36 : 24;
        const xa_image image = new_image(f, width, height, XA_U8, 1),
                       regions = new_image(f, width, height, XA_I32, 1);
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++) {
                const int32_t stripe = LABEL_AT(regions, x, y) =
                    i / 2 ? x * STRIPES / width : y * STRIPES / height;
                XA_ROW(uint8_t, image, y)
                [x] = stripe == 7 ? 110 : stripe % 2 ? 250 : stripe == 6 ? 100 : 0;
            }
        const segmentation result = run_alone(f, MERGES, image, regions, with_count(STRIPES - 1));
        assert_int_equal(result.count, STRIPES - 1);
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++)
                assert_int_equal(LABEL_AT(result.origins, 0, LABEL_AT(result.labels, x, y)),
                                 LABEL_AT(regions, x, y) == 7 ? 6 : LABEL_AT(regions, x, y));
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_split_reaches_behind_a_neck),
        cmocka_unit_test(splits_of_ragged_regions_are_connected),
        cmocka_unit_test(a_seed_splits_off_what_is_new),
        cmocka_unit_test(merges_join_only_neighbours_whatever_the_shape),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
