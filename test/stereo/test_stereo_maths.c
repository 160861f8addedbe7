// The integer arithmetic of stereo matching against its formulas.
#include "support/harness.h"

#include "stereo/maths/energy.h"

#include <math.h>

static void the_absolute_difference_weighs_colours_as_luma_does(void** state)
{
    (void)state;
    const double weights[] = {0.114, 0.587, 0.299};
    for (int channel = 0; channel < 3; channel++)
        for (uint32_t value = 0; value < 256; value++) {
            const uint32_t descriptor =
                xa_stereo_colour_descriptor(value << 8 * channel, XA_ORDER_BGR);
            const double expected = XA_STEREO_DIFFERENCE_UNIT * weights[channel] * value;
            assert_float_equal(xa_stereo_difference(descriptor, 0), expected, 1.1);
        }
}

static void smoothness_falls_to_three_sixteenths_across_an_edge(void** state)
{
    (void)state;
    enum { ENERGY = 160, MAX_CONTRAST = 3 * 255 };
    assert_int_equal(xa_stereo_weigh(xa_stereo_edge_weight(0), ENERGY), ENERGY);
    assert_int_equal(xa_stereo_weigh(xa_stereo_edge_weight(MAX_CONTRAST), ENERGY), ENERGY * 3 / 16);
    for (int32_t contrast = 0; contrast < MAX_CONTRAST; contrast++)
        assert_true(xa_stereo_edge_weight(contrast + 1) <= xa_stereo_edge_weight(contrast));
}

static void the_grounds_slope_costs_a_quarter(void** state)
{
    (void)state;
    xa_stereo_job job = {.options = xa_stereo_defaults(), .width = 64, .height = 64};
    xa_stereo_plan_levels(&job);
    const xa_stereo_level* level = &job.levels[XA_STEREO_MAIN_LEVEL];
    const int quarters[] = {12, 8, 4, 0, 1, 2, 6, 10}; // of a jump, for rises from −3 in 8 rows
    for (int i = 0; i < 8; i++)
        assert_int_equal(4 * xa_stereo_rise_cost((i - 3) * level->jump, level->ground_rebate),
                         quarters[i] * level->jump);
}

static void quotients_round_halves_away_from_zero(void** state)
{
    (void)state;
    for (int32_t b = 1; b <= 17000; b += 1 + b / 16)
        for (int32_t a = -310000; a <= 310000; a += 37)
            assert_int_equal(xa_stereo_rounded_quotient(a, b), lround((double)a / b));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_absolute_difference_weighs_colours_as_luma_does),
        cmocka_unit_test(smoothness_falls_to_three_sixteenths_across_an_edge),
        cmocka_unit_test(the_grounds_slope_costs_a_quarter),
        cmocka_unit_test(quotients_round_halves_away_from_zero),
    };
    return cmocka_run_group_tests_name("test_stereo_maths", tests, NULL, NULL);
}
