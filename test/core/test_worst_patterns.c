// The patterns that are hardest for some function: the most regions, the longest paths and borders,
// or nothing to tell pixels apart. A full run takes them at 8 megapixels, and reports each
// function's slowest. Any other holds small ones to the reference.
#include "support/trial.h"

#include <math.h>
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

static uint8_t shade(fixture* f, pattern kind, const xa_image* size, xa_voxel at)
{
    switch (kind) {
    case SPECKS:
        return (uint8_t)random_between(f, 1, 255) * one_in(f, 2);
    case CHECKERBOARD:
        return (at.x ^ at.y ^ at.z) & 1 ? 255 : 0;
    case DOTS:
        return (at.x | at.y | at.z) & 1 ? 0 : 255;
    case COMB:
        return at.x % 2 == 0 || at.y == size->height - 1 ? 255 : 0;
    case SPIRAL:
        return is_on_spiral(size, at.x, at.y) ? 255 : 0;
    case RAMP:
        return (uint8_t)(1 + 254 * (at.x + at.y) / (size->width + size->height));
    default:
        return 255;
    }
}

// The first input is also the right image, and the mask of a flood. Each plane's two markers lie at
// the ends of its spiral.
static request new_request(fixture* f, function which, form how, int32_t width, int32_t height)
{
    request r = request_in_form(f, which, how, width, height);
    r.right = r.image;
    r.right_mask.data = NULL;
    r.mask = which == WATERSHED || which == PEAKS ? r.image : (xa_image){0};
    if (which != WATERSHED)
        return r;
    r.markers = new_stack(f, r.image, XA_U8, 1);
    const int32_t middle = (r.image.height - 1) / 4 * 2;
    for (int32_t top = 0; top < rows_in_all(&r.image); top += r.image.height) {
        AT(uint8_t, r.markers, 0, top) = 1;
        AT(uint8_t, r.markers, middle, top + middle) = 2;
    }
    return r;
}

static void paint(fixture* f, const request* r, pattern kind)
{
    for (int32_t row = 0; row < rows_in_all(&r->image); row++) {
        xa_voxel at = xa_voxel_at(&r->image, (uint32_t)(row * r->image.width));
        for (; at.x < r->image.width; at.x++) {
            const uint8_t value = AT(uint8_t, r->image, at.x, row) = shade(f, kind, &r->image, at);
            if (r->function == MEASURE)
                AT(int32_t, r->labels, at.x, row) = value;
        }
    }
}

static double seconds_for(fixture* f, const trial* t)
{
    FOR_EACH_PARAMETER (p, &t->placed) {
        const xa_image placed = argument(&t->placed, p), host = argument(&t->expected, p);
        if (p->role == INPUT && placed.data)
            refill(f, &placed, &host);
    }
    // The least of three calls, since the first allocates.
    double least = INFINITY, spent = 0;
    for (int call = 0; call < 3 && spent < 0.4; call++) {
        const double start = seconds_now();
        const xa_status status = submit(f->context, &t->placed);
        assert_true(status == XA_OK || status == XA_ERROR_DATA); // some tables have too few rows
        assert_int_equal(xa_context_wait(f->context), XA_OK);
        const double seconds = seconds_now() - start;
        least = fmin(least, seconds);
        spent += seconds;
    }
    return least;
}

static void report_slowest(fixture* f, function which, form how)
{
    enum { WIDTH = 3840, HEIGHT = 2160 };
    xa_release_all_buffers(f->engine);
    const trial t = place_packed_trial(f, new_request(f, which, how, WIDTH, HEIGHT));
    double most = 0;
    pattern slowest = FLAT;
    for (pattern kind = 0; kind < KINDS; kind++) {
        paint(f, &t.expected, kind);
        const double seconds = seconds_for(f, &t);
        slowest = seconds > most ? kind : slowest;
        most = seconds > most ? seconds : most;
    }
    free_images(f);
    const size_t bytes = xa_context_scratch_size(f->context) / WIDTH / HEIGHT;
    printf("%s, %s: %.2f ms on the pattern %s; at most %zu bytes a pixel\n", name_of(which),
           name_of_form(how), 1e3 * most, names[slowest], bytes);
}

static void the_worst_patterns(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE || f->device == XA_DEVICE_OPENCL)
        skip();
    FOR_EACH_FUNCTION (which, f)
        FOR_EACH_FORM (how, which) {
            // The emulator has time for only one pattern of each form.
            const pattern first = is_emulated(f) ? (which + how) % KINDS : 0;
            const request r = new_request(f, which, how, 70, 45);
            for (pattern kind = first; kind < (is_emulated(f) ? first + 1 : KINDS); kind++) {
                paint(f, &r, kind);
                check_request(f, r);
            }
            free_images(f);
            if (is_full_run())
                report_slowest(f, which, how);
        }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_worst_patterns)};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
