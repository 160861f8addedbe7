// What stereo matching finds in scenes of known depth.
#include "stereo/scenes.h"

#include <math.h>

// A box in front of a wall hides a strip of it, on its left, from the right camera.
enum { WIDTH = 160, HEIGHT = 96, WALL = 4, FRONT = 20 };
static const stereo_box front = {70, 24, 48, 48}, hidden = {56, 28, 12, 40},
                        open_wall = {124, 0, 36 - WALL_MARGIN, HEIGHT};

static stereo_pair box_scene(fixture* f, int32_t channels)
{
    const stereo_pair pair = wall_pair(f, WIDTH, HEIGHT, channels, WALL);
    add_box(f, pair, front, FRONT, false);
    return pair;
}

// The box differs from the wall in colour, so even its outline and the hidden strip must be right.
static void assert_finds_box(xa_image map)
{
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            const bool is_box = x >= front.x && x < front.x + front.width && y >= front.y &&
                                y < front.y + front.height;
            assert_near(map, (stereo_box){x, y, 1, 1}, is_box ? FRONT : WALL, 0.5);
        }
}

static double mean_confidence(xa_image confidence, stereo_box box)
{
    double sum = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            sum += XA_ROW(uint8_t, confidence, y)[x];
    return sum / box.width / box.height;
}

static void finds_a_shift_in_any_range(void** state)
{
    fixture* f = begin_test(state);
    assert_finds_wall(f, 160, 120, 5, stereo_range(0, 48));
    assert_finds_wall(f, 160, 40, -6, stereo_range(-16, 32));
    assert_finds_wall(f, 500, 32, 300, stereo_range(0, 320));
    assert_finds_wall(f, 1200, 32, 1023, stereo_range(0, 1024));
    assert_finds_wall(f, 1200, 32, -1000, stereo_range(-1001, 1003));
}

// It compares single pixels, so no descriptor suffers from the images' edges.
static void the_absolute_difference_needs_no_margins(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = stereo_range(-16, 32);
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    for (int32_t disparity = -6; disparity <= 5; disparity += 11)
        assert_near(match_pair(f, wall_pair(f, 70, 37, 3, disparity), &options, XA_F32).disparity,
                    (stereo_box){0, 0, 70, 37}, disparity, 0);
}

static void separates_depths_with_either_cost(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = stereo_range(0, 32);
    assert_finds_box(match_pair(f, box_scene(f, 1), &options, XA_F32).disparity);
    assert_finds_box(match_pair(f, box_scene(f, 3), &options, XA_F32).disparity);
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    assert_finds_box(match_pair(f, box_scene(f, 3), &options, XA_F32).disparity);
}

static void rgb_gives_the_result_of_bgr(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = box_scene(f, 3);
    xa_stereo_options options = stereo_range(0, 32);
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    const xa_image expected = match_pair(f, pair, &options, XA_F32).disparity;
    uint8_t* const images[] = {pair.left.data, pair.right.data};
    for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) {
        uint8_t* pixel = images[i % 2] + (ptrdiff_t)3 * (i / 2);
        const uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
    options.order = XA_ORDER_RGB;
    const xa_image actual = match_pair(f, pair, &options, XA_F32).disparity;
    assert_same_image(&actual, &expected, "RGB");
}

static void bears_a_darker_noisy_image(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = box_scene(f, 3);
    uint8_t* samples = pair.right.data;
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        samples[i] = (uint8_t)(samples[i] * 4 / 5 + random_between(f, -5, 5));
    const xa_stereo_options options = stereo_range(0, 32);
    assert_finds_box(match_pair(f, pair, &options, XA_F32).disparity);
}

static void marks_and_distrusts_what_is_hidden(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = box_scene(f, 3);
    xa_stereo_options options = stereo_range(-2, 32);
    const xa_stereo_outputs filled = match_pair(f, pair, &options, XA_F32);
    assert_true(mean_confidence(filled.confidence, hidden) < 64);
    assert_true(mean_confidence(filled.confidence, open_wall) > 240);

    options.check = XA_STEREO_CHECK_MARK;
    const xa_stereo_outputs marked = match_pair(f, pair, &options, XA_F32);
    assert_near(marked.disparity, hidden, -3, 0);
    assert_true(share_near(marked.disparity, open_wall, -3, 0) == 0);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const float disparity = ((float*)marked.disparity.data)[i];
        assert_true(disparity == -3 ? ((uint8_t*)marked.confidence.data)[i] == 0
                                    : disparity == ((float*)filled.disparity.data)[i]);
    }
}

// A smooth texture, which can be sampled between pixels.
static uint8_t waves(double x, int32_t y)
{
    return (uint8_t)lround(128 + 6 * sin(0.9 * x + 1.7 * y) + 7 * sin(0.53 * x - 0.8 * y) +
                           8 * sin(0.23 * x + 2.9 * y));
}

// A plane whose disparity is `at_left` + `slope` · x.
static stereo_pair plane_pair(fixture* f, double at_left, double slope)
{
    const stereo_pair pair = wall_pair(f, WIDTH, HEIGHT, 1, 0);
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            XA_ROW(uint8_t, pair.left, y)[x] = waves(x, y);
            XA_ROW(uint8_t, pair.right, y)[x] = waves((x + at_left) / (1 - slope), y);
        }
    return pair;
}

static void finds_fractions_in_both_formats(void** state)
{
    fixture* f = begin_test(state);
    const stereo_box seen = {16, 0, WIDTH - 24, HEIGHT};
    xa_stereo_options options = stereo_range(-4, 16);
    for (int quarters = 20; quarters < 24; quarters++) {
        const stereo_pair pair = plane_pair(f, quarters / 4.0, 0);
        const xa_image pixels = match_pair(f, pair, &options, XA_F32).disparity;
        const xa_image sixteenths = match_pair(f, pair, &options, XA_I16).disparity;
        assert_near(pixels, seen, quarters / 4.0, 0.125);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_true(((int16_t*)sixteenths.data)[i] == 16 * ((float*)pixels.data)[i]);
    }
    options.subpixel = false;
    assert_near(match_pair(f, plane_pair(f, 5.25, 0), &options, XA_F32).disparity, seen, 5, 0);
}

static void follows_a_slope_out_of_the_right_view(void** state)
{
    fixture* f = begin_test(state);
    const xa_stereo_options options = stereo_range(0, 32);
    const xa_image map = match_pair(f, plane_pair(f, 24, -0.1), &options, XA_F32).disparity;
    assert_near(map, (stereo_box){0, 0, 1, HEIGHT}, 24, 0.5);
}

// A floor whose disparity is 2 + `slope` · y, with a texture that is smooth along its rows.
static stereo_pair ground_pair(fixture* f, double slope)
{
    enum { GRAIN = 3, KNOTS = 2 * WIDTH / GRAIN + 2 };
    const stereo_pair pair = wall_pair(f, WIDTH, HEIGHT, 1, 0);
    for (int32_t y = 0; y < HEIGHT; y++) {
        int32_t knots[KNOTS];
        for (int i = 0; i < KNOTS; i++)
            knots[i] = random_between(f, 100, 130);
        for (int i = 0; i < 2 * WIDTH; i++) {
            const double at = (i % WIDTH + (i < WIDTH ? 0 : 2 + slope * y)) / GRAIN;
            const int32_t* knot = &knots[(int)at];
            AT(uint8_t, i < WIDTH ? pair.left : pair.right, i % WIDTH, y) =
                (uint8_t)(lround(knot[0] + (knot[1] - knot[0]) * fmod(at, 1)) +
                          random_between(f, -2, 2));
        }
    }
    return pair;
}

// Of the pixels of a box that both cameras see.
static double share_off_the_ground(xa_image map, stereo_box box, double slope)
{
    double wrong = 0, all = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = xa_max(box.x, (int32_t)ceil(2 + slope * y)); x < box.x + box.width; x++) {
            wrong += fabs(AT(float, map, x, y) - (2 + slope * y)) > 1;
            all++;
        }
    return wrong / all;
}

static void finds_the_ground(void** state)
{
    fixture* f = begin_test(state);
    const xa_stereo_options options = stereo_range(0, 64);
    for (int tenths = 1; tenths <= 5; tenths += 2) {
        const double slope = tenths / 10.0;
        const xa_stereo_outputs found = match_pair(f, ground_pair(f, slope), &options, XA_F32);
        assert_true(
            share_off_the_ground(found.disparity, (stereo_box){0, 0, WIDTH, HEIGHT}, slope) < 0.01);
        assert_true(mean_confidence(found.confidence, (stereo_box){80, 16, 64, 64}) > 192);
    }
}

// A strip of sunlight, in which the rows' ends are all that tells the depth.
static void carries_the_ground_across_a_clipped_patch(void** state)
{
    fixture* f = begin_test(state);
    const double slope = 0.3;
    const stereo_box sunlit = {60, 32, 64, 40};
    const stereo_pair pair = ground_pair(f, slope);
    for (int32_t y = sunlit.y; y < sunlit.y + sunlit.height; y++)
        for (int32_t x = sunlit.x; x < sunlit.x + sunlit.width; x++)
            AT(uint8_t, pair.left, x, y) = AT(uint8_t, pair.right, x - lround(2 + slope * y), y) =
                255;
    const xa_stereo_options options = stereo_range(0, 64);
    const xa_stereo_outputs found = match_pair(f, pair, &options, XA_F32);
    assert_true(share_off_the_ground(found.disparity, sunlit, slope) < 0.25);
    assert_true(mean_confidence(found.confidence, (stereo_box){76, 40, 32, 24}) < 16);
}

// Both views agree on a reflection, which seems to lie behind the surface that shows it.
static void distrusts_a_pit(void** state)
{
    fixture* f = begin_test(state);
    const xa_stereo_options options = stereo_range(0, 32);
    const stereo_box middle = {80, 44, 8, 8};
    double confidences[2];
    for (int is_pit = 0; is_pit < 2; is_pit++) {
        const int32_t disparity = is_pit ? 4 : 20;
        const stereo_pair pair = wall_pair(f, WIDTH, HEIGHT, 1, 12);
        add_box(f, pair, (stereo_box){72, 36, 24, 24}, disparity, false);
        const xa_stereo_outputs found = match_pair(f, pair, &options, XA_F32);
        assert_near(found.disparity, middle, disparity, 0.5);
        confidences[is_pit] = mean_confidence(found.confidence, middle);
    }
    assert_true(confidences[true] < 128 && confidences[false] > 160);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_shift_in_any_range),
        cmocka_unit_test(the_absolute_difference_needs_no_margins),
        cmocka_unit_test(separates_depths_with_either_cost),
        cmocka_unit_test(rgb_gives_the_result_of_bgr),
        cmocka_unit_test(bears_a_darker_noisy_image),
        cmocka_unit_test(marks_and_distrusts_what_is_hidden),
        cmocka_unit_test(finds_fractions_in_both_formats),
        cmocka_unit_test(follows_a_slope_out_of_the_right_view),
        cmocka_unit_test(finds_the_ground),
        cmocka_unit_test(carries_the_ground_across_a_clipped_patch),
        cmocka_unit_test(distrusts_a_pit),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_STEREO, tests, argc, argv);
}
