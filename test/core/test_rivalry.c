// How `auto` learns which device is faster, with made-up times.
#include "support/harness.h"

static const double at_best[] = {0.25, 0.5};

static xa_rivalry* new_rivalry(xa_rivalries* all, xa_rival favourite)
{
    return xa_rivalry_for(all, (xa_call_kind){.function = "label"}, favourite);
}

// Gives the mean time of the calls.
static double run(xa_rivalry* rivalry, int calls, double on_cpu, double on_gpu)
{
    double sum = 0;
    for (int i = 0; i < calls; i++) {
        const xa_rival rival = xa_next_rival(rivalry, at_best);
        const double time = rival == XA_RIVAL_CPU ? on_cpu : on_gpu;
        xa_note_time(rivalry, rival, time);
        sum += time;
    }
    return sum / calls;
}

static void the_faster_wins_in_six_calls_and_trials_cost_little(void** state)
{
    (void)state;
    static const double times[][2] = {{1, 1.1}, {1.1, 1}, {1, 3}, {3, 1}, {1, 200}, {200, 1}};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        for (xa_rival first = XA_RIVAL_CPU; first <= XA_RIVAL_GPU; first++) {
            xa_rivalries all = {0};
            xa_rivalry* rivalry = new_rivalry(&all, first);
            run(rivalry, 6, times[i][0], times[i][1]);
            assert_true(run(rivalry, 20, times[i][0], times[i][1]) == 1);
            assert_true(run(rivalry, 100000, times[i][0], times[i][1]) < 1.025);
        }
}

static void a_hopeless_device_is_never_tried(void** state)
{
    (void)state;
    xa_rivalries all = {0};
    assert_true(run(new_rivalry(&all, XA_RIVAL_CPU), 1000, 0.375, 1000) == 0.375);
}

static void the_choice_follows_a_change(void** state)
{
    (void)state;
    xa_rivalries all = {0};
    xa_rivalry* rivalry = new_rivalry(&all, XA_RIVAL_CPU);
    run(rivalry, 10, 1, 2);
    run(rivalry, 2, 3, 2); // the favourite slows down
    assert_int_equal(rivalry->favourite, XA_RIVAL_GPU);
    run(rivalry, 60, 1, 2); // and recovers unseen
    assert_int_equal(rivalry->favourite, XA_RIVAL_CPU);
}

static void one_slow_call_changes_nothing(void** state)
{
    (void)state;
    xa_rivalries all = {0};
    xa_rivalry* rivalry = new_rivalry(&all, XA_RIVAL_GPU);
    run(rivalry, 2, 2, 500); // the first allocates, and the second is interrupted
    run(rivalry, 4, 2, 1);
    assert_int_equal(rivalry->favourite, XA_RIVAL_GPU);
    run(rivalry, 1, 2, 50);
    assert_true(run(rivalry, 10, 2, 1) == 1);
}

static void a_long_interruption_is_soon_forgiven(void** state)
{
    (void)state;
    xa_rivalries all = {0};
    xa_rivalry* rivalry = new_rivalry(&all, XA_RIVAL_CPU);
    run(rivalry, 10, 1, 2);
    run(rivalry, 2, 500, 2);
    run(rivalry, 40, 1, 2);
    assert_int_equal(rivalry->favourite, XA_RIVAL_CPU);
}

static void a_trial_that_was_put_off_comes_later(void** state)
{
    (void)state;
    xa_rivalries all = {0};
    xa_rivalry* rivalry = new_rivalry(&all, XA_RIVAL_CPU);
    run(rivalry, 3, 3, 1);
    xa_put_off_trial(rivalry);
    assert_true(run(rivalry, 90, 3, 1) == 3);
    run(rivalry, 20, 3, 1);
    assert_int_equal(rivalry->favourite, XA_RIVAL_GPU);
}

static void each_kind_has_its_own_until_it_is_the_oldest(void** state)
{
    (void)state;
    xa_rivalries all = {0};
    xa_call_kind kind = new_rivalry(&all, XA_RIVAL_GPU)->kind;
    for (kind.threads = 1; kind.threads <= XA_RIVALRIES; kind.threads++) {
        assert_int_equal(new_rivalry(&all, XA_RIVAL_CPU)->favourite, XA_RIVAL_GPU);
        assert_int_equal(xa_rivalry_for(&all, kind, XA_RIVAL_CPU)->favourite, XA_RIVAL_CPU);
    }
    assert_int_equal(new_rivalry(&all, XA_RIVAL_CPU)->favourite, XA_RIVAL_CPU);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_faster_wins_in_six_calls_and_trials_cost_little),
        cmocka_unit_test(a_hopeless_device_is_never_tried),
        cmocka_unit_test(the_choice_follows_a_change),
        cmocka_unit_test(one_slow_call_changes_nothing),
        cmocka_unit_test(a_long_interruption_is_soon_forgiven),
        cmocka_unit_test(a_trial_that_was_put_off_comes_later),
        cmocka_unit_test(each_kind_has_its_own_until_it_is_the_oldest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
