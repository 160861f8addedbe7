// The patterns that are hardest for some function: the most regions, the longest paths and borders,
// or nothing to tell pixels apart. A full run takes them at 3840×2160, and reports each function's
// slowest. Any other holds small ones to the reference.
#include "support/trial.h"

#include <stdio.h>

typedef enum pattern { FLAT, SPECKS, CHECKERBOARD, DOTS, COMB, SPIRAL, RAMP, KINDS } pattern;

static const char* const names[KINDS] = {"flat", "noise",  "checkerboard", "dots",
                                         "comb", "spiral", "ramp"};

// Every other ring is set, and has a gap at its top left, beside which it joins the next.
static bool is_on_spiral(const xa_image* size, int32_t x, int32_t y)
{
    const int32_t ring = xa_min(xa_min(x, y), xa_min(size->width - 1 - x, size->height - 1 - y));
    return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

static uint8_t shade(fixture* f, pattern kind, const xa_image* size, int32_t x, int32_t y)
{
    switch (kind) {
    case SPECKS:
        return (uint8_t)random_between(f, 1, 255) * one_in(f, 2);
    case CHECKERBOARD:
        return (x ^ y) & 1 ? 255 : 0;
    case DOTS:
        return (x | y) & 1 ? 0 : 255;
    case COMB:
        return x % 2 == 0 || y == size->height - 1 ? 255 : 0;
    case SPIRAL:
        return is_on_spiral(size, x, y) ? 255 : 0;
    case RAMP:
        return (uint8_t)(1 + 254 * (x + y) / (size->width + size->height));
    default:
        return 255;
    }
}

// The pattern is the first input, and the right image, the labels or the mask of a flood. Two
// markers lie at the ends of the spiral.
static request request_for(fixture* f, function which, pattern kind, xa_image size)
{
    request r = usual_request(f, which, size.width, size.height);
    r.previous.data = r.previous_ids.data = r.right_mask.data = NULL;
    for (int32_t y = 0; y < size.height; y++)
        for (int32_t x = 0; x < size.width; x++) {
            const uint8_t value = AT(uint8_t, r.image, x, y) = shade(f, kind, &size, x, y);
            if (which == MEASURE)
                AT(int32_t, r.labels, x, y) = value;
            if (which == WATERSHED)
                AT(uint8_t, r.markers, x, y) = 0;
        }
    r.right = r.image;
    r.mask = which == WATERSHED || which == PEAKS ? r.image : (xa_image){0};
    if (which == WATERSHED) {
        const int32_t middle = (size.height - 1) / 4 * 2;
        AT(uint8_t, r.markers, 0, 0) = 1;
        AT(uint8_t, r.markers, middle, middle) = 2;
    }
    return r;
}

// Of a second call, since the first may allocate.
static double seconds_for(fixture* f, request host)
{
    const trial t = place_trial(f, host);
    double start = 0;
    for (int call = 0; call < 2; call++) {
        start = seconds_now();
        const xa_status status = submit(f->context, &t.placed);
        assert_true(status == XA_OK || status == XA_ERROR_DATA); // some tables have too few rows
        assert_int_equal(xa_context_wait(f->context), XA_OK);
    }
    return seconds_now() - start;
}

static void report_slowest(fixture* f, function which)
{
    const xa_image size = stack_size(3840, 2160, 0, 0);
    xa_release_all_buffers(f->engine);
    double most = 0;
    pattern slowest = FLAT;
    for (pattern kind = 0; kind < KINDS; kind++) {
        free_images(f);
        const double seconds = seconds_for(f, request_for(f, which, kind, size));
        slowest = seconds > most ? kind : slowest;
        most = seconds > most ? seconds : most;
    }
    const size_t bytes = xa_context_scratch_size(f->context) / (size_t)xa_pixel_count(&size);
    printf("%s: %.2f ms on the pattern %s; at most %zu bytes a pixel\n", name_of(which), 1e3 * most,
           names[slowest], bytes);
    assert_in_range(bytes, 0, 64);
}

static void the_worst_patterns(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE || f->device == XA_DEVICE_OPENCL)
        skip();
    FOR_EACH_FUNCTION (which, f) {
        const bool is_slow = is_emulated(f) && (which == STEREO || which == SUPERPIXELS);
        for (pattern kind = is_slow ? SPIRAL : 0; kind < KINDS; kind++) {
            check_request(f, request_for(f, which, kind, stack_size(70, 45, 0, 0)));
            free_images(f);
        }
        if (is_full_run())
            report_slowest(f, which);
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_worst_patterns)};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
