// A test for each of twelve ways in which cv::cuda::StereoConstantSpaceBP goes wrong.
#include "stereo/scenes.h"

#include "platform/threads.h"
#include "stereo/maths/scan.h"

static void assert_equals_reference(fixture* f, stereo_pair pair, const xa_stereo_options* options)
{
    const xa_image actual = match_pair(f, pair, options, XA_I16).disparity;
    const xa_image expected = match_on(f, f->reference, pair, options, XA_I16).disparity;
    assert_same_image(&actual, &expected, "%dx%d, %d levels", actual.width, actual.height,
                      options->levels);
}

typedef struct matcher {
    xa_context* context;
    stereo_pair pair;
    xa_stereo_options options;
    xa_stereo_outputs outputs;
    xa_status status;
} matcher;

static void match_repeatedly(void* matchers, int index)
{
    matcher* m = (matcher*)matchers + index;
    for (int i = 0; i < 4 && m->status == XA_OK; i++)
        m->status = xa_stereo(m->context, &m->pair.left, &m->pair.right, &m->options, &m->outputs);
}

static void concurrent_matchers_keep_their_settings(void** state)
{
    fixture* f = begin_test(state);
    xa_context_options two_threads = xa_context_defaults();
    two_threads.device = f->device;
    two_threads.threads = 2;
    matcher matchers[2];
    for (int i = 0; i < 2; i++) {
        matchers[i] = (matcher){.context = xa_context_create(&two_threads),
                                .pair = wall_pair(f, 96, 40, 3, 3 + i),
                                .options = stereo_range(-8 * i, 24 + 9 * i),
                                .outputs.disparity = new_image(f, 96, 40, XA_I16, 1)};
        matchers[i].options.cost = (xa_stereo_cost)i;
        matchers[i].options.max_disc_term /= 1 + 9 * i;
        add_box(f, matchers[i].pair, (stereo_box){40, 8, 30, 20}, 15, false);
    }
    xa_run_tasks(&two_threads, 2, match_repeatedly, matchers);
    for (matcher* m = matchers; m < matchers + 2; m++) {
        xa_context_destroy(m->context);
        assert_int_equal(m->status, XA_OK);
        const xa_image solo = match_pair(f, m->pair, &m->options, XA_I16).disparity;
        assert_same_image(&m->outputs.disparity, &solo, "%d disparities", m->options.disparities);
    }
}

// A flat patch matches at many disparities, so only its surroundings can place it.
enum { PATCHED_WALL = 5 };
static const stereo_box patch = {40, 16, 32, 32};

static stereo_pair patched_wall(fixture* f)
{
    const stereo_pair pair = wall_pair(f, 112, 64, 1, PATCHED_WALL);
    add_box(f, pair, patch, PATCHED_WALL, true);
    return pair;
}

static void fractional_terms_count(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = patched_wall(f);
    xa_stereo_options options = stereo_range(0, 32);
    options.check = XA_STEREO_CHECK_NONE;
    const xa_image whole = match_pair(f, pair, &options, XA_F32).disparity;
    options.data_weight /= 32;
    options.max_disc_term /= 32;
    options.disc_single_jump /= 32;
    const xa_image fractional = match_pair(f, pair, &options, XA_F32).disparity;
    assert_same_image(&fractional, &whole, "a 32nd of the energy");
    options.max_disc_term = 0;
    assert_true(share_near(match_pair(f, pair, &options, XA_F32).disparity, patch, PATCHED_WALL,
                           0.5) < 0.8);
    assert_true(share_near(fractional, patch, PATCHED_WALL, 0.5) == 1);
}

static void the_scan_finds_every_minimum(void** state)
{
    fixture* f = begin_test(state);
    assert_true(xa_stereo_scan_order(true, 901, 900, 902) < xa_stereo_scan_order(true, 1, 2, 3));
    assert_true(xa_stereo_scan_order(false, 901, 900, 902) > xa_stereo_scan_order(false, 1, 2, 3));
    // With one level and one candidate, nothing later can mend the scan's choice. That includes
    // its false matches at the images' edges, so the margins are not checked.
    for (int32_t count = 1; count <= 7; count++)
        for (int32_t disparity = 0; disparity < count; disparity++) {
            xa_stereo_options options = stereo_range(0, count);
            options.levels = options.candidates = 1;
            const xa_image map =
                match_pair(f, wall_pair(f, 128, 16, 1, disparity), &options, XA_F32).disparity;
            assert_near(map, inside_margins(128, 16, disparity), disparity, 0);
        }
}

static void messages_reach_the_right_candidates(void** state)
{
    fixture* f = begin_test(state);
    // The patch's nodes hold their candidates in another order than the wall's do.
    xa_stereo_options options = stereo_range(0, 32);
    options.check = XA_STEREO_CHECK_NONE;
    for (options.levels = 3; options.levels <= 5; options.levels++)
        assert_true(share_near(match_pair(f, patched_wall(f), &options, XA_F32).disparity, patch,
                               PATCHED_WALL, 0.5) == 1);
}

static void odd_sizes_follow_each_other(void** state)
{
    fixture* f = begin_test(state);
    const xa_stereo_options options = stereo_range(0, 16);
    const int32_t sizes[][2] = {{65, 33}, {70, 37}, {63, 47}, {129, 35}};
    for (int i = 0; i < 4; i++) {
        assert_equals_reference(f, wall_pair(f, sizes[i][0], sizes[i][1], 3, 4), &options);
        assert_finds_wall(f, sizes[i][0], sizes[i][1], 4, options);
    }
}

static void scratch_suffices_for_every_level(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = stereo_range(0, 64);
    assert_finds_wall(f, 450, is_emulated(f) ? 39 : 375, 37, options);
    options.candidates = 8;
    assert_finds_wall(f, 450, 75, 37, options);
}

static void the_outer_ring_takes_part(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = wall_pair(f, 96, 64, 1, 3);
    const stereo_box top = {0, 0, 96, 6}, bottom = {0, 58, 96, 6};
    add_box(f, pair, top, 9, false);
    add_box(f, pair, bottom, 3, true);
    const xa_stereo_options options = stereo_range(0, 16);
    const xa_image map = match_pair(f, pair, &options, XA_F32).disparity;
    assert_true(share_near(map, (stereo_box){0, 0, 88, 1}, 9, 0.5) == 1);
    assert_true(share_near(map, (stereo_box){0, 63, 96, 1}, 3, 0.5) == 1);
}

static void the_largest_energies_do_not_overflow(void** state)
{
    fixture* f = begin_test(state);
    xa_stereo_options options = stereo_range(-512, 1024);
    options.levels = 8;
    options.max_data_term = options.data_weight = options.max_disc_term = options.disc_single_jump =
        1e6;
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    const int32_t side = is_emulated(f) ? 128 : 512;
    const stereo_pair pair = wall_pair(f, side + 8, side, 1, 7);
    add_box(f, pair, (stereo_box){side / 2, side / 4, side / 3, side / 2}, side / 2, false);
    assert_equals_reference(f, pair, &options);

    options.max_data_term = 20;
    options.data_weight = 1e6 / 24;
    options.disc_single_jump = 1e6 / 6;
    assert_finds_wall(f, side / 2 + 8, side / 2, 7, options);
}

static void memory_is_small_whatever_the_range(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair pair = wall_pair(f, 512, 64, 1, 5);
    xa_stereo_options options = stereo_range(0, 8);
    match_pair(f, pair, &options, XA_I16);
    const size_t scratch = xa_context_scratch_size(f->context);
    options.disparities = 1024;
    match_pair(f, pair, &options, XA_I16);
    assert_int_equal(xa_context_scratch_size(f->context), scratch);
    assert_in_range(scratch, 1, (f->device == XA_DEVICE_REFERENCE ? 64 : 36) * 512 * 64);
}

static void each_image_has_its_own_stride(void** state)
{
    fixture* f = begin_test(state);
    const stereo_pair wide = wall_pair(f, 120, 40, 3, 6);
    xa_image left_part = wide.left, right = place_input(f, &wide.right);
    left_part.width = right.width = 77;
    const xa_image left = place_input(f, &left_part);
    const xa_stereo_outputs outputs = {.disparity = place_output(f, 77, 40, XA_F32, 1)};
    const xa_stereo_options options = stereo_range(0, 16);
    assert_int_not_equal(left.stride, right.stride);
    assert_ok(f, xa_stereo(f->context, &left, &right, &options, &outputs));
    assert_true(share_near(fetch(f, &outputs.disparity), (stereo_box){0, 0, 77, 40}, 6, 0.5) == 1);
}

static void the_minimum_shifts_the_range(void** state)
{
    fixture* f = begin_test(state);
    assert_finds_wall(f, 128, 32, 45, stereo_range(40, 8));
    assert_finds_wall(f, 128, 32, -45, stereo_range(-47, 8));
    const int32_t minima[] = {10, -2047, 2040};
    for (int i = 0; i < 3; i++) {
        const xa_stereo_options options = stereo_range(minima[i], 8);
        const xa_image map = match_pair(f, wall_pair(f, 64, 32, 1, 2), &options, XA_I16).disparity;
        for (int at = 0; at < 64 * 32; at++)
            assert_in_range(((int16_t*)map.data)[at] - 16 * minima[i], 0, 16 * 7);
    }
}

static void degenerate_settings_work(void** state)
{
    fixture* f = begin_test(state);
    const int32_t sizes[][2] = {{1, 1}, {2, 1}, {1, 300}, {300, 1}, {3, 3}, {64, 480}};
    for (int i = 0; i < 6; i++) {
        xa_stereo_options options = xa_stereo_recommended(sizes[i][0], sizes[i][1]);
        assert_finds_wall(f, sizes[i][0], sizes[i][1], 0, options);
        options.disparities = 1;
        options.levels = 8;
        options.candidates = 1024;
        assert_finds_wall(f, sizes[i][0], sizes[i][1], 0, options);
    }
    assert_finds_wall(f, 8, 8, 0, xa_stereo_recommended(INT32_MAX, INT32_MAX));
    assert_finds_wall(f, 8, 8, 0, xa_stereo_recommended(0, -1));
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concurrent_matchers_keep_their_settings),
        cmocka_unit_test(fractional_terms_count),
        cmocka_unit_test(the_scan_finds_every_minimum),
        cmocka_unit_test(messages_reach_the_right_candidates),
        cmocka_unit_test(odd_sizes_follow_each_other),
        cmocka_unit_test(scratch_suffices_for_every_level),
        cmocka_unit_test(the_outer_ring_takes_part),
        cmocka_unit_test(the_largest_energies_do_not_overflow),
        cmocka_unit_test(memory_is_small_whatever_the_range),
        cmocka_unit_test(each_image_has_its_own_stride),
        cmocka_unit_test(the_minimum_shifts_the_range),
        cmocka_unit_test(degenerate_settings_work),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_STEREO, tests, argc, argv);
}
