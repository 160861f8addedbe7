// Floors on the quality of stereo matching, in made rooms whose disparities are known.
#include "stereo/room.h"
#include "support/quality.h"

enum { WIDTH = 192, HEIGHT = 128, OBJECTS = 9, ROOMS = 8, PIXEL = 16, TRUSTED = 192 };

// A pixel is wrong if it is off by more than one.
typedef struct errors {
    error_rate all, at_outlines, hidden, trusted;
    error_rate distrusted; // of the right pixels that both cameras see
    error_rate imprecise;  // of the same: those off by more than a quarter
} errors;

static bool is_at_an_outline(const xa_image* truth, int32_t x, int32_t y)
{
    for (int32_t v = xa_max(y - 2, 0); v <= xa_min(y + 2, HEIGHT - 1); v++)
        for (int32_t u = xa_max(x - 2, 0); u <= xa_min(x + 2, WIDTH - 1); u++)
            if (xa_abs(AT(int16_t, *truth, u, v) - AT(int16_t, *truth, x, y)) > PIXEL)
                return true;
    return false;
}

static errors measure(fixture* f, const xa_stereo_options* options)
{
    errors e = {0};
    for (uint32_t seed = 1; seed <= ROOMS; seed++) {
        const stereo_room room = make_room(f, WIDTH, HEIGHT, OBJECTS, seed);
        const xa_stereo_outputs found = match_pair(f, room.pair, options, XA_I16);
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < WIDTH; x++) {
                const int32_t off =
                    xa_abs(AT(int16_t, found.disparity, x, y) - AT(int16_t, room.truth, x, y));
                const bool is_wrong = off > PIXEL, is_hidden = AT(uint8_t, room.hidden, x, y);
                const bool is_trusted = AT(uint8_t, found.confidence, x, y) >= TRUSTED;
                tally(&e.all, true, is_wrong);
                tally(&e.at_outlines, !is_hidden && is_at_an_outline(&room.truth, x, y), is_wrong);
                tally(&e.hidden, is_hidden, is_wrong);
                tally(&e.trusted, is_trusted, is_wrong);
                tally(&e.distrusted, !is_wrong && !is_hidden, !is_trusted);
                tally(&e.imprecise, !is_wrong && !is_hidden, off > PIXEL / 4);
            }
        free_images(f);
    }
    return e;
}

static void with_the_defaults(void** state)
{
    const xa_stereo_options options = stereo_range(0, ROOM_DISPARITIES);
    const errors e = measure(begin_test(state), &options);
    bool holds = is_at_most("% wrong", percent(e.all), 4.6);
    holds &= is_at_most("% wrong at outlines", percent(e.at_outlines), 7.9);
    holds &= is_at_most("% wrong where hidden", percent(e.hidden), 21);
    holds &= is_at_most("% wrong where trusted", percent(e.trusted), 0.3);
    holds &= is_at_most("% right but distrusted", percent(e.distrusted), 33.5);
    holds &= is_at_most("% right but imprecise", percent(e.imprecise), 5.1);
    assert_true(holds);
}

static void by_absolute_difference(void** state)
{
    xa_stereo_options options = stereo_range(0, ROOM_DISPARITIES);
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    assert_true(is_at_most("% wrong", percent(measure(begin_test(state), &options).all), 11.3));
}

// Nothing is filled in, so this shows belief propagation's own errors.
static void without_the_check(void** state)
{
    xa_stereo_options options = stereo_range(0, ROOM_DISPARITIES);
    options.check = XA_STEREO_CHECK_NONE;
    assert_true(is_at_most("% wrong", percent(measure(begin_test(state), &options).all), 9.3));
}

int main(int argc, char** argv)
{
    (void)argc;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_the_defaults),
        cmocka_unit_test(by_absolute_difference),
        cmocka_unit_test(without_the_check),
    };
    return RUN_ON_THE_CPU(XA_OPERATION_STEREO, tests, argv);
}
