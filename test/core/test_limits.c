// Each stated limit: a call at it passes the checks, and one just past it is refused at once.
// test_huge.c computes at the limits.
#include "support/ledger.h"
#include "support/system.h"
#include "support/trial.h"

#include <string.h>

// Its views lie far apart where there is no memory, so a call that touched one would crash.
static request imaginary(function which, int32_t width, int32_t height)
{
    request r = blank_request(which, width, height);
    uintptr_t address = UINT64_C(1) << 60;
    FOR_EACH_PARAMETER (p, &r) {
        xa_image view = argument(&r, p);
        view.data = (void*)(address += UINT64_C(1) << 50); // NOLINT(performance-no-int-to-ptr)
        set_argument(&r, p, view);
    }
    if (which == LABEL)
        r.outputs.label.covariances.data = NULL; // they have a limit of their own
    return r;
}

// The process may map no further memory during the call.
static xa_status submit_under_a_cap(xa_context* context, const request* r)
{
    const uint64_t usual = cap_mapped_memory(0);
    const xa_status status = submit(context, r);
    cap_mapped_memory(usual);
    return status;
}

// The checks come before a device is opened, so a missing one shows that they have passed. So
// does one that lacks the operation.
static void assert_within(request r)
{
    xa_context_options options = xa_context_defaults();
    options.device = XA_DEVICE_CUDA;
    options.device_index = INT32_MAX;
    xa_context* context = xa_context_create(&options);
    const xa_status status = submit(context, &r);
    if (status != XA_ERROR_NO_DEVICE && status != XA_ERROR_UNSUPPORTED)
        fail_msg("%s", xa_context_message(context));
    xa_context_destroy(context);
}

static void assert_past(fixture* f, request r, xa_status expected, const char* words)
{
    const long attempts = attempted_allocations();
    assert_refused(f, submit_under_a_cap(f->context, &r), expected, words);
    assert_int_equal(attempted_allocations(), attempts);
}

static void pixels_and_sides(void** state)
{
    fixture* f = begin_test(state);
    static const struct {
        function which;
        int32_t within[2], past[2];
        const char* words;
    } limits[] = {
        {LABEL, {INT32_MAX, 1}, {1 << 30, 2}, "2147483647 pixels"},
        {LABEL, {46340, 46341}, {46341, 46341}, "2147483647 pixels"},
        {MEASURE_REGIONS, {INT32_MAX, 1}, {1 << 30, 2}, "2147483647 pixels"},
        {WATERSHED, {46340, 46341}, {46341, 46341}, "2147483647 pixels"},
        {SPLIT, {1 << 30, 1}, {(1 << 30) + 1, 1}, "1073741824 pixels a side"},
        {EXPAND, {1 << 30, 1}, {(1 << 30) + 1, 1}, "1073741824 pixels a side"},
        {MINMAX, {INT32_MAX, 1}, {1 << 16, 1 << 15}, "2147483647 pixels"},
        {MINMAX, {46340, 46341}, {INT32_MAX, 1000}, "2147483647 pixels"},
        {DISTANCE, {(1 << 30) - 1, 2}, {1 << 30, 2}, "2147483647 pixels"},
        {DISTANCE, {1 << 30, 1}, {(1 << 30) + 1, 1}, "1073741824 pixels a side"},
        {STEREO, {1 << 17, 1 << 12}, {1 << 17, (1 << 12) + 1}, "536870912 pixels"},
        {STEREO, {1 << 17, 1}, {(1 << 17) + 1, 1}, "131072 pixels a side"},
        {SUPERPIXELS, {1 << 15, 1 << 15}, {1 << 15, (1 << 15) + 1}, "1073741824 pixels"},
        {SUPERPIXELS, {65535, 1}, {65536, 1}, "65535 pixels a side"},
        {MEASURE, {1 << 15, 1 << 15}, {1 << 15, (1 << 15) + 1}, "1073741824 pixels"},
        {MEASURE, {65535, 1}, {65536, 1}, "65535 pixels a side"},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        for (int turned = 0; turned < 2; turned++) {
            const int32_t *within = limits[i].within, *past = limits[i].past;
            assert_within(imaginary(limits[i].which, within[turned], within[!turned]));
            assert_past(f, imaginary(limits[i].which, past[turned], past[!turned]), XA_ERROR_LIMIT,
                        limits[i].words);
        }
}

static void the_extent_of_a_view(void** state)
{
    fixture* f = begin_test(state);
    request r = imaginary(MINMAX, 4, 4);
    r.image.stride = (ptrdiff_t)1 << 46;
    assert_within(r);
    r.image.stride++;
    assert_past(f, r, XA_ERROR_LIMIT, "2^48 bytes");
    r.image.stride = PTRDIFF_MIN;
    assert_past(f, r, XA_ERROR_LIMIT, "2^48 bytes");
}

static void covariances_of_a_long_image(void** state)
{
    fixture* f = begin_test(state);
    const int32_t longest = 2642245; // the cube root of 2⁶⁴
    for (int32_t width = longest; width <= longest + 1; width++) {
        request r = imaginary(LABEL, width, 1);
        r.outputs.label.covariances.data = r.outputs.label.intensity.data;
        r.outputs.label.intensity.data = r.values.data = NULL;
        if (width == longest)
            assert_within(r);
        else
            assert_past(f, r, XA_ERROR_LIMIT, "2^64");
    }
}

static request with_brute_force(int32_t width, int32_t height)
{
    request r = imaginary(DISTANCE, width, height);
    r.options.distance.method = XA_DISTANCE_BRUTE_FORCE;
    return r;
}

static request with_32_bit_squares(int32_t width)
{
    request r = imaginary(DISTANCE, width, 1);
    r.outputs.distance.distance.type = XA_I32;
    return r;
}

static void kinds_of_distance(void** state)
{
    fixture* f = begin_test(state);
    assert_within(with_brute_force(2048, 2048));
    assert_past(f, with_brute_force(2049, 2048), XA_ERROR_LIMIT, "brute force");
    assert_within(with_32_bit_squares(46341));
    assert_past(f, with_32_bit_squares(46342), XA_ERROR_LIMIT, "can pass 32 bits");
    request r = imaginary(DISTANCE, 1 << 30, 1);
    r.options.distance.spacing_x = 3;
    assert_past(f, r, XA_ERROR_LIMIT, "simpler ratio");
}

static request imaginary_stack(function which, const int32_t size[4])
{
    return stacked(imaginary(which, size[0], size[1]), size[2], size[3]);
}

static void voxels_and_items(void** state)
{
    fixture* f = begin_test(state);
    static const struct {
        int32_t within[4], past[4]; // width, height, depth and count
        const char* words;
    } limits[] = {
        {{1290, 1290, 1290}, {1291, 1290, 1290}, "2147483647 voxels"},
        {{1, 2, (1 << 30) - 1}, {1, 2, 1 << 30}, "2147483647 voxels"},
        {{1024, 1024, 2047, 100}, {1024, 1024, 4096, 100}, "2147483647 voxels"},
        {{1000, 1000, 0, 1 << 24}, {1, 1, 0, (1 << 24) + 1}, "16777216 items"},
        {{1, 1, 1, 1 << 24}, {1, 1, 1, INT32_MAX}, "16777216 items"},
        // The product of these sides is past 64 bits.
        {{1, 1, 1}, {INT32_MAX, INT32_MAX, INT32_MAX, 1 << 24}, "2^48 bytes"},
    };
    for (function which = 0; which < FUNCTIONS; which++)
        for (size_t i = 0; takes_stacks(which) && i < sizeof limits / sizeof *limits; i++) {
            assert_within(imaginary_stack(which, limits[i].within));
            assert_past(f, imaginary_stack(which, limits[i].past), XA_ERROR_LIMIT, limits[i].words);
        }
    for (function which = STEREO; which <= SUPERPIXELS; which++) {
        assert_within(imaginary_stack(which, (int32_t[]){100, 100, 0, 1 << 24}));
        assert_past(f, imaginary_stack(which, (int32_t[]){1, 1, 0, (1 << 24) + 1}), XA_ERROR_LIMIT,
                    "16777216 items");
    }
    assert_within(imaginary_stack(LABEL, (int32_t[]){1, 1, INT32_MAX, 0}));
    assert_within(imaginary_stack(MINMAX, (int32_t[]){1, 1, INT32_MAX, 0}));
    assert_past(f, imaginary_stack(DISTANCE, (int32_t[]){1, 1, (1 << 30) + 1, 0}), XA_ERROR_LIMIT,
                "1073741824 pixels a side");
}

static void the_extent_of_a_stack(void** state)
{
    fixture* f = begin_test(state);
    const ptrdiff_t too_long[] = {((ptrdiff_t)1 << 46) + 1, PTRDIFF_MAX, PTRDIFF_MIN};
    for (int kind = 0; kind < 3; kind++) {
        // In the last kind, the stride of a single slice stands for that of the items.
        request r = imaginary_stack(MINMAX, (int32_t[]){4, 4, kind ? 1 : 4, kind ? 4 : 1});
        ptrdiff_t* stride = kind == 1 ? &r.image.item_stride : &r.image.slice_stride;
        *stride = (ptrdiff_t)1 << 46;
        assert_within(r);
        for (int i = 0; i < 3; i++) {
            *stride = too_long[i];
            assert_past(f, r, XA_ERROR_LIMIT, "2^48 bytes");
        }
    }
}

static void kinds_of_distance_in_a_volume(void** state)
{
    fixture* f = begin_test(state);
    assert_within(stacked(with_brute_force(128, 128), 256, 5));
    assert_past(f, stacked(with_brute_force(128, 128), 257, 0), XA_ERROR_LIMIT, "brute force");
    assert_within(stacked(with_32_bit_squares(32769), 32768, 0));
    assert_past(f, stacked(with_32_bit_squares(32769), 32769, 0), XA_ERROR_LIMIT, "32 bits");
    request r = imaginary_stack(DISTANCE, (int32_t[]){1, 1, 1 << 30, 0});
    r.options.distance.spacing_z = 3;
    assert_past(f, r, XA_ERROR_LIMIT, "simpler ratio");
    r = imaginary_stack(DISTANCE, (int32_t[]){1 << 15, (1 << 15) + 1, 1, 0});
    assert_within(r);
    r.options.distance.border = true;
    assert_past(f, r, XA_ERROR_LIMIT, "1073741824 pixels");
}

// Spacings as scanners and microscopes report them, with six digits and no simple ratio.
static void real_spacings_fit_a_large_volume(void** state)
{
    fixture* f = begin_test(state);
    request r = imaginary_stack(DISTANCE, (int32_t[]){2048, 2048, 500, 0});
    xa_distance_options* options = &r.options.distance;
    for (int i = 0; i < case_count(3000); i++) {
        options->spacing_x = random_between(f, 100000, 1500000) / 1e6;
        options->spacing_y = i % 2 ? options->spacing_x : random_between(f, 100000, 1500000) / 1e6;
        options->spacing_z = random_between(f, 100000, 10000000) / 1e6;
        assert_within(r);
    }
}

static void regions_and_edges(void** state)
{
    fixture* f = begin_test(state);
    request r = imaginary(MEASURE, 4, 4);
    r.outputs.measures = (xa_superpixels_measures){.edges = r.outputs.measures.edges};
    r.options.regions = 1 << 30;
    r.outputs.measures.edges.height = 1 << 28;
    assert_within(r);
    r.outputs.measures.edges.height++;
    assert_past(f, r, XA_ERROR_LIMIT, "268435456 rows");
    r.options.regions++;
    assert_past(f, r, XA_ERROR_ARGUMENT, "regions must be from 1 to 1073741824");
}

static void ellipses_of_a_long_image(void** state)
{
    request r = imaginary(MEASURE_REGIONS, INT32_MAX, 1);
    r.columns[0] = XA_COLUMN_ECCENTRICITY;
    assert_past(begin_test(state), r, XA_ERROR_LIMIT, "for covariances and ellipses");
}

static void within_the_limits_a_cap_gives_a_status(void** state)
{
    fixture* f = begin_test(state);
    if (f->device != XA_DEVICE_CPU || !caps_are_kept())
        skip();
    FOR_EACH_FUNCTION (which, f) {
        request r = imaginary(which, 1 << 14, 1 << 14);
        // These need little scratch, so they are given an image that must be copied.
        const bool is_frugal = which == MINMAX || which == MEASURE || which == MEASURE_REGIONS ||
                               which == RELABEL || which == RENUMBER;
        r.image.stride = is_frugal ? -r.image.stride : r.image.stride;
        assert_refused(f, submit_under_a_cap(f->context, &r), XA_ERROR_MEMORY, "no host memory");
        if (takes_stacks(which) && !is_frugal) {
            r = imaginary_stack(which, (int32_t[]){1 << 10, 1 << 9, 1 << 9, 2});
            assert_refused(f, submit_under_a_cap(f->context, &r), XA_ERROR_MEMORY,
                           "no host memory");
        }
        check_request(f, usual_request(f, which, 40, 30));
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_and_sides),
        cmocka_unit_test(the_extent_of_a_view),
        cmocka_unit_test(covariances_of_a_long_image),
        cmocka_unit_test(kinds_of_distance),
        cmocka_unit_test(voxels_and_items),
        cmocka_unit_test(the_extent_of_a_stack),
        cmocka_unit_test(kinds_of_distance_in_a_volume),
        cmocka_unit_test(real_spacings_fit_a_large_volume),
        cmocka_unit_test(regions_and_edges),
        cmocka_unit_test(ellipses_of_a_long_image),
        cmocka_unit_test(within_the_limits_a_cap_gives_a_status),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
