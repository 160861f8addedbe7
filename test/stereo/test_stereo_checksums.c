// The pinned results of stereo matching. checksum.h says when one may be renewed.
#include "stereo/room.h"
#include "support/checksum.h"
#include "support/texture.h"

// Small, for the emulator, and no multiple of any block.
static stereo_pair small_room(fixture* f)
{
    return make_room(f, 101, 59, 4, 3).pair;
}

static xa_stereo_options usual(void)
{
    return stereo_range(0, ROOM_DISPARITIES);
}

static void assert_pinned(fixture* f, const char* name, stereo_pair pair, xa_stereo_options options,
                          uint32_t disparity, uint32_t confidence)
{
    const xa_stereo_outputs found = match_pair(f, pair, &options, XA_I16);
    bool holds = is_as_pinned(&found.disparity, disparity, name, "disparity");
    holds &= is_as_pinned(&found.confidence, confidence, name, "confidence");
    assert_true(holds);
}

static void the_defaults(void** state)
{
    fixture* f = begin_test(state);
    assert_pinned(f, __func__, small_room(f), xa_stereo_defaults(), 0x3c555854, 0x977f2f19);
}

static void absolute_difference(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = usual();
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    assert_pinned(f, __func__, small_room(f), options, 0xf3f58aae, 0xeef2c3b0);
}

static void marked_from_a_negative_minimum(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = stereo_range(-5, ROOM_DISPARITIES + 5);
    options.check = XA_STEREO_CHECK_MARK;
    assert_pinned(f, __func__, small_room(f), options, 0x95a68365, 0x0e6983ed);
}

static void unchecked_in_whole_pixels(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = usual();
    options.check = XA_STEREO_CHECK_NONE;
    options.subpixel = false;
    assert_pinned(f, __func__, small_room(f), options, 0x6571ab9a, 0xa81c56ce);
}

static void another_search(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = usual();
    options.levels = 3;
    options.iterations = 4;
    options.candidates = 2;
    options.local_minima = false;
    assert_pinned(f, __func__, small_room(f), options, 0xb7cc6a50, 0xcefce5b5);
}

static void with_masks_and_without_speckles(void** state)
{
    fixture* f = begin_test(state);
    stereo_pair pair = small_room(f);
    pair.mask = new_image(f, pair.left.width, pair.left.height, XA_U8, 1);
    for (int32_t y = 3; y < pair.mask.height; y++)
        for (int32_t x = y / 4; x < pair.mask.width - 5; x++)
            AT(uint8_t, pair.mask, x, y) = 1;
    pair.right_mask = pair.mask;
    xa_stereo_options options = usual();
    options.check = XA_STEREO_CHECK_MARK;
    options.speckle_size = 30;
    assert_pinned(f, __func__, pair, options, 0x760ed385, 0x5ee90efe);
}

static void another_energy(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = usual();
    options.max_data_term = 12.5;
    options.data_weight = 0.375;
    options.max_disc_term = 7;
    options.disc_single_jump = 1.5;
    assert_pinned(f, __func__, small_room(f), options, 0x01ef91ae, 0xb067a4ab);
}

static xa_image green_in_12_bits(fixture* f, xa_image bgr)
{
    const xa_image grey = new_image(f, bgr.width, bgr.height, XA_U16, 1);
    for (int32_t y = 0; y < bgr.height; y++)
        for (int32_t x = 0; x < bgr.width; x++)
            AT(uint16_t, grey, x, y) =
                (uint16_t)(16 * AT(uint8_t, bgr, 3 * x + 1, y) + white_noise(0, x, y, 15));
    return grey;
}

static void grey_in_16_bits(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair bgr = small_room(f);
    const stereo_pair grey = {.left = green_in_12_bits(f, bgr.left),
                              .right = green_in_12_bits(f, bgr.right)};
    assert_pinned(f, __func__, grey, usual(), 0x9d712bc7, 0x56e228e2);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults),
        cmocka_unit_test(absolute_difference),
        cmocka_unit_test(marked_from_a_negative_minimum),
        cmocka_unit_test(unchecked_in_whole_pixels),
        cmocka_unit_test(another_search),
        cmocka_unit_test(with_masks_and_without_speckles),
        cmocka_unit_test(another_energy),
        cmocka_unit_test(grey_in_16_bits),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_STEREO, tests, argc, argv);
}
