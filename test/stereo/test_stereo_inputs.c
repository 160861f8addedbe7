// Stereo matching of what real cameras give: 16 bits, margins that are not image, and many pairs.
#include "stereo/room.h"
#include "support/quality.h"
#include "support/trial.h"

enum { WIDTH = 160, HEIGHT = 96, OBJECTS = 6, PIXEL = 16 };

static stereo_room usual_room(fixture* f)
{
    return make_room(f, WIDTH, HEIGHT, OBJECTS, 2);
}

static xa_stereo_outputs match_room(fixture* f, stereo_pair pair)
{
    const xa_stereo_options options = stereo_range(0, ROOM_DISPARITIES);
    return match_pair(f, pair, &options, XA_I16);
}

// Of the pixels where `counted`, if it is given, is not 0.
static double percent_wrong(xa_image map, const stereo_room* room, xa_image counted)
{
    error_rate wrong = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        tally(&wrong, !counted.data || AT(uint8_t, counted, i, 0),
              xa_abs(AT(int16_t, map, i, 0) - AT(int16_t, room->truth, i, 0)) > PIXEL);
    return percent(wrong);
}

static void given_bits_are_matched_as_their_top_8(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = usual_room(f).pair;
    const xa_image expected = match_room(f, pair).disparity;
    xa_stereo_options options = stereo_range(0, ROOM_DISPARITIES);
    for (options.bits = 8; options.bits <= 16; options.bits += 4) {
        const xa_image actual =
            match_pair(f, widen_pair(f, pair, options.bits - 8), &options, XA_I16).disparity;
        assert_same_image(&actual, &expected, "%d bits", options.bits);
    }
}

static void samples_past_the_given_bits_saturate(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = stereo_range(0, 8);
    options.bits = 10;
    const stereo_pair pair = widen_pair(f, wall_pair(f, 48, 24, 1, 3), 2);
    uint16_t* samples = pair.left.data;
    for (int i = 0; i < 48 * 24; i += 3)
        samples[i] = 1023;
    const xa_stereo_outputs expected = match_pair(f, pair, &options, XA_I16);
    for (int i = 0; i < 48 * 24; i += 3)
        samples[i] = (uint16_t)random_between(f, 1024, UINT16_MAX);
    const xa_stereo_outputs actual = match_pair(f, pair, &options, XA_I16);
    assert_same_image(&actual.disparity, &expected.disparity, "disparity");
    assert_same_image(&actual.confidence, &expected.confidence, "confidence");
}

// Each sample becomes offset + gain × sample. The left image then gets a hot pixel and a dead one.
static stereo_pair as_camera_gives(fixture* f, stereo_pair pair, int32_t offset, double gain)
{
    const stereo_pair wide = widen_pair(f, pair, 0);
    for (int i = 0; i < 2 * 3 * WIDTH * HEIGHT; i++) {
        uint16_t* sample = &AT(uint16_t, i % 2 ? wide.left : wide.right, i / 2, 0);
        *sample = (uint16_t)(offset + gain * *sample + 0.5);
    }
    for (int channel = 0; channel < 3; channel++) {
        AT(uint16_t, wide.left, channel, 0) = UINT16_MAX; // where the first probe falls
        AT(uint16_t, wide.left, 3 * 50 + channel, 50) = 0;
    }
    return wide;
}

static void any_range_of_16_bits_is_as_good_as_8(void** state)
{
    fixture* f = begin_test(state);
    const stereo_room room = usual_room(f);
    const xa_image all = {0};
    const double usual = percent_wrong(match_room(f, room.pair).disparity, &room, all);
    const struct {
        int32_t offset;
        double gain;
    } cameras[] = {{7800, 1}, {0, 1}, {0, 4}, {30000, 0.5}, {64, 255}};
    for (int i = 0; i < 5; i++) {
        const stereo_pair pair = as_camera_gives(f, room.pair, cameras[i].offset, cameras[i].gain);
        assert_true(is_at_most("% wrong", percent_wrong(match_room(f, pair).disparity, &room, all),
                               usual + 1));
    }
}

// Some thermal cameras put their readings of temperature and time in the image's last rows.
static void bad_rows_do_not_widen_the_range(void** state)
{
    fixture* f = begin_test(state);
    const stereo_room room = usual_room(f);
    const xa_image counted = new_image(f, WIDTH, HEIGHT, XA_U8, 1);
    const stereo_pair pair = as_camera_gives(f, room.pair, 7800, 1);
    for (int i = 0; i < WIDTH * (HEIGHT - 2); i++)
        AT(uint8_t, counted, i, 0) = 1;
    for (int i = 0; i < 2 * 3 * WIDTH; i++) {
        AT(uint16_t, pair.left, i, HEIGHT - 2) = UINT16_MAX;
        AT(uint16_t, pair.right, i, HEIGHT - 2) = 0;
    }
    assert_true(is_at_most("% wrong", percent_wrong(match_room(f, pair).disparity, &room, counted),
                           percent_wrong(match_room(f, room.pair).disparity, &room, counted) + 1));
}

static void ignores_alpha(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = widen_pair(f, wall_pair(f, WIDTH, HEIGHT, 4, 5), 2);
    const xa_stereo_outputs expected = match_room(f, pair);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        ((uint16_t*)pair.left.data)[4 * i + 3] = UINT16_MAX;
    const xa_stereo_outputs actual = match_room(f, pair);
    assert_same_image(&actual.disparity, &expected.disparity, "disparity");
    assert_same_image(&actual.confidence, &expected.confidence, "confidence");
}

// The pincushion that rectification leaves, a little different in each view.
static xa_image margins(fixture* f, int32_t depth)
{
    const xa_image mask = new_image(f, WIDTH, HEIGHT, XA_U8, 1);
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            const int32_t across = xa_min(x, WIDTH - 1 - x), down = xa_min(y, HEIGHT - 1 - y);
            AT(uint8_t, mask, x, y) = across >= depth + down / 8 && down >= across / 8;
        }
    return mask;
}

// Blackens what the mask leaves out, or fills it with noise.
static void paint_margins(fixture* f, xa_image image, xa_image mask, bool is_black)
{
    const size_t bytes = xa_row_bytes(&image) / WIDTH;
    for (size_t i = 0; i < bytes * WIDTH * HEIGHT; i++)
        if (!AT(uint8_t, mask, i / bytes, 0))
            AT(uint8_t, image, i, 0) = is_black ? 0 : (uint8_t)random_bits(f);
}

// The pixels that both cameras still see.
static xa_image seen_by_both(fixture* f, const stereo_room* room, stereo_pair pair)
{
    const xa_image seen = new_image(f, WIDTH, HEIGHT, XA_U8, 1);
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            const int32_t match = x - AT(int16_t, room->truth, x, y) / PIXEL;
            AT(uint8_t, seen, x, y) = AT(uint8_t, pair.mask, x, y) && match >= 0 &&
                                      AT(uint8_t, pair.right_mask, match, y);
        }
    return seen;
}

static void masked_margins_do_no_harm(void** state)
{
    fixture* f = begin_test(state);
    const stereo_room room = usual_room(f);
    const xa_image whole = match_room(f, room.pair).disparity;
    stereo_pair pair = room.pair;
    pair.mask = margins(f, 6);
    pair.right_mask = margins(f, 9);
    paint_margins(f, pair.left, pair.mask, true);
    paint_margins(f, pair.right, pair.right_mask, true);
    const xa_image seen = seen_by_both(f, &room, pair);
    assert_true(is_at_most("% wrong", percent_wrong(match_room(f, pair).disparity, &room, seen),
                           percent_wrong(whole, &room, seen) + 1));
}

// With faint texture the edge of the black would be by far the strongest feature, at disparity 0.
static void a_wall_is_right_up_to_the_masks_edge(void** state)
{
    fixture* f = begin_test(state);
    enum { WALL = 11 };
    stereo_pair pair = wall_pair(f, WIDTH, HEIGHT, 1, WALL);
    for (int i = 0; i < 2 * WIDTH * HEIGHT; i++)
        AT(uint8_t, i % 2 ? pair.left : pair.right, i / 2, 0) /= 4;
    pair.mask = pair.right_mask = margins(f, 7);
    paint_margins(f, pair.left, pair.mask, true);
    paint_margins(f, pair.right, pair.mask, true);
    const xa_image map = match_room(f, pair).disparity;
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = WALL; x < WIDTH; x++)
            if (AT(uint8_t, pair.mask, x, y) && AT(uint8_t, pair.mask, x - WALL, y))
                assert_in_range(AT(int16_t, map, x, y), PIXEL * (WALL - 1), PIXEL * (WALL + 1));
}

static void masked_pixels_are_marked_and_never_read(void** state)
{
    fixture* f = begin_test(state);
    stereo_pair pair = widen_pair(f, usual_room(f).pair, 3);
    pair.mask = margins(f, 6);
    pair.right_mask = margins(f, 9);
    xa_stereo_options options = stereo_range(-2, ROOM_DISPARITIES + 2);
    for (options.check = 0; options.check <= XA_STEREO_CHECK_NONE; options.check++) {
        xa_stereo_outputs found[2];
        for (int is_black = 0; is_black < 2; is_black++) {
            paint_margins(f, pair.left, pair.mask, is_black);
            paint_margins(f, pair.right, pair.right_mask, is_black);
            found[is_black] = match_pair(f, pair, &options, XA_I16);
        }
        assert_same_image(&found[0].disparity, &found[1].disparity, "disparity");
        assert_same_image(&found[0].confidence, &found[1].confidence, "confidence");
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const bool is_marked = AT(int16_t, found[0].disparity, i, 0) == -3 * PIXEL;
            if (!AT(uint8_t, pair.mask, i, 0))
                assert_true(is_marked && AT(uint8_t, found[0].confidence, i, 0) == 0);
            else
                assert_true(!is_marked || options.check == XA_STEREO_CHECK_MARK);
        }
    }
}

// The first has a worker for each of the CPU's threads, and the second more pairs than a back end
// gets at once.
static void many_pairs_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    check_request(f,
                  random_stack_request(f, STEREO, stack_size(41, 33, 0, is_emulated(f) ? 3 : 70)));
    if (is_emulated(f))
        return;
    request r = usual_stack_request(f, STEREO, stack_size(4, 2, 0, 33000));
    r.options.stereo.disparities = 3;
    check_request(f, r);
}

// Its finest nodes have more rows than one axis of CUDA's grid can count.
static void the_tallest_pair_equals_the_reference(void** state)
{
    fixture* f = begin_test(state);
    if (f->device != XA_DEVICE_CUDA || is_emulated(f))
        skip();
    request r = usual_request(f, STEREO, 3, 1 << 17);
    r.options.stereo.disparities = 2;
    check_request(f, r);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(given_bits_are_matched_as_their_top_8),
        cmocka_unit_test(samples_past_the_given_bits_saturate),
        cmocka_unit_test(any_range_of_16_bits_is_as_good_as_8),
        cmocka_unit_test(bad_rows_do_not_widen_the_range),
        cmocka_unit_test(ignores_alpha),
        cmocka_unit_test(masked_margins_do_no_harm),
        cmocka_unit_test(a_wall_is_right_up_to_the_masks_edge),
        cmocka_unit_test(masked_pixels_are_marked_and_never_read),
        cmocka_unit_test(many_pairs_equal_the_reference),
        cmocka_unit_test(the_tallest_pair_equals_the_reference),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_STEREO, tests, argc, argv);
}
