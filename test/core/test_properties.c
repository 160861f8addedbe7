// Seeded calls over sizes, strides, offsets, memories, types and options, against the reference.
#include "superpixels/segmentation.h"
#include "support/trial.h"

#include <stdio.h>

static void check_random_request(fixture* f, request r)
{
    const xa_count count = check_request(f, r);
    const bool is_partition = r.function == SUPERPIXELS && count.status == XA_OK;
    for (int32_t item = 0; is_partition && item < xa_items(&r.image); item++) {
        const segmentation result = {.labels = xa_plane_of(&r.outputs.superpixels.labels, item, 0),
                                     .count = count_of(&r, item).count};
        const xa_image mask = r.mask.data ? xa_plane_of(&r.mask, item, 0) : r.mask;
        assert_partition(f, &result, &mask);
    }
    free_images(f);
}

// The emulator takes about a second for superpixels or stereo.
static bool is_too_slow(const fixture* f, function which, int round)
{
    return is_emulated(f) && (which == SUPERPIXELS || which == STEREO) && round % 4 != 0;
}

// The functions take turns, so each finds the scratch as another left it.
static void random_calls_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    int cases[FUNCTIONS] = {0};
    for (int round = 0; round < case_count(40); round++)
        FOR_EACH_FUNCTION (which, f)
            if (!is_too_slow(f, which, round)) {
                check_random_request(f, random_request(f, which));
                cases[which]++;
            }
    FOR_EACH_FUNCTION (which, f)
        printf("cases: %d %s %s\n", cases[which], name_of(which), xa_device_name(f->device));
}

// The scratch is then just large enough and not yet written, which is what sanitizers need.
static void first_calls_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    for (int round = 0; round < case_count(6); round++)
        FOR_EACH_FUNCTION (which, f)
            if (!is_too_slow(f, which, round)) {
                xa_release_all_buffers(f->engine);
                check_random_request(f, random_request(f, which));
            }
}

static void large_calls_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    const int32_t sizes[][2] = {{2133, 2051}, {65001, 37}, {19, 65001}};
    FOR_EACH_FUNCTION (which, f) {
        const bool is_heavy =
            which == SUPERPIXELS || which == STEREO || which == MEASURE || is_on_regions(which);
        if (f->device == XA_DEVICE_REFERENCE || (is_heavy && is_emulated(f)))
            continue;
        const int32_t shrink = is_full_run() ? 1 : is_heavy ? 8 : is_emulated(f) ? 3 : 2;
        for (int i = 0; i < case_count(3); i++)
            check_random_request(f, random_request_of_size(f, which, sizes[i % 3][0] / shrink,
                                                           sizes[i % 3][1] / shrink));
    }
}

// Each function has a test of its own, to be run alone while it is being changed.
static void check_stacks(fixture* f, function which)
{
    // Several tiles along every axis; slabs; small items; and long, thin ones.
    const xa_image sizes[] = {stack_size(290, 37, 21, 0), stack_size(70, 66, 35, 2),
                              stack_size(9, 7, 0, 300),   stack_size(64, 64, 0, 9),
                              stack_size(5, 3, 2100, 0),  stack_size(9000, 1, 0, 2),
                              stack_size(1, 9000, 0, 0),  stack_size(3, 700, 9, 3)};
    const int kinds = sizeof sizes / sizeof *sizes;
    if (!offers(f, which) || f->device == XA_DEVICE_REFERENCE)
        skip();
    // The many functions on regions take turns at the sizes.
    const int step = is_on_regions(which) ? 3 : 1;
    for (int i = (int)which % step; i < case_count(kinds); i += step)
        check_random_request(f, random_stack_request(f, which, sizes[i % kinds]));
    for (int i = 0; i < case_count(10); i++)
        check_random_request(f, random_request(f, which));
}

static void labels_of_stacks_equal_the_reference(void** state)
{
    check_stacks(begin_test(state), LABEL);
}

static void distances_of_stacks_equal_the_reference(void** state)
{
    check_stacks(begin_test(state), DISTANCE);
}

static void extrema_of_stacks_equal_the_reference(void** state)
{
    check_stacks(begin_test(state), MINMAX);
}

static void regions_of_stacks_equal_the_reference(void** state)
{
    fixture* f = begin_test(state);
    for (function which = MEASURE_REGIONS; which < FUNCTIONS; which++)
        check_stacks(f, which);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_equal_the_reference),
        cmocka_unit_test(first_calls_equal_the_reference),
        cmocka_unit_test(large_calls_equal_the_reference),
        cmocka_unit_test(labels_of_stacks_equal_the_reference),
        cmocka_unit_test(distances_of_stacks_equal_the_reference),
        cmocka_unit_test(extrema_of_stacks_equal_the_reference),
        cmocka_unit_test(regions_of_stacks_equal_the_reference),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
