// Floors on the quality of superpixels, in made scenes whose objects are known.
#include "superpixels/mosaic.h"
#include "superpixels/segmentation.h"
#include "support/quality.h"

enum { WIDTH = 192, HEIGHT = 144, SCENES = 6, COUNT = 150, PAN = 3, OBJECTS = 256 };

// Fewer strays are easily had from more regions or more ragged ones, so `borders` has a limit too.
typedef struct errors {
    error_rate strays;  // pixels that do not show their region's main object
    error_rate borders; // pixels whose right or lower neighbour is in another region
} errors;

static void judge(fixture* f, errors* e, const mosaic* scene, const segmentation* found)
{
    const xa_image votes = new_image(f, OBJECTS, found->count, XA_I32, 1);
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            const int32_t label = LABEL_AT(found->labels, x, y);
            if (label < 0)
                continue;
            AT(int32_t, votes, AT(uint8_t, scene->objects, x, y), label)++;
            tally(&e->borders, true,
                  label != LABEL_AT(found->labels, xa_min(x + 1, WIDTH - 1), y) ||
                      label != LABEL_AT(found->labels, x, xa_min(y + 1, HEIGHT - 1)));
        }
    for (int32_t label = 0; label < found->count; label++) {
        int32_t area = 0, most = 0;
        for (int object = 0; object < OBJECTS; object++) {
            area += AT(int32_t, votes, object, label);
            most = xa_max(most, AT(int32_t, votes, object, label));
        }
        e->strays.counted += area;
        e->strays.wrong += area - most;
    }
}

static bool keeps_limits(errors e, double strays, double borders)
{
    const bool holds = is_at_most("% strays", percent(e.strays), strays);
    return is_at_most("% on borders", percent(e.borders), borders) && holds;
}

static errors measure(fixture* f, xa_image mask, xa_superpixels_options options)
{
    errors e = {0};
    for (uint32_t seed = 1; seed <= SCENES; seed++) {
        const mosaic scene = make_mosaic(f, WIDTH, HEIGHT, seed, 0);
        const segmentation found =
            segment(f, (superpixel_inputs){.image = scene.image, .mask = mask}, options);
        judge(f, &e, &scene, &found);
    }
    return e;
}

static void with_the_defaults(void** state)
{
    const errors e = measure(begin_test(state), (xa_image){0}, xa_superpixels_defaults());
    assert_true(keeps_limits(e, 1.52, 10.3));
}

static void with_a_count(void** state)
{
    const errors e = measure(begin_test(state), (xa_image){0}, with_count(COUNT));
    assert_true(keeps_limits(e, 0.79, 16.5));
}

static void in_a_mask_with_a_minimum_area(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = with_count(COUNT);
    options.min_area = 60;
    assert_true(keeps_limits(measure(f, slit_ellipse(f, WIDTH, HEIGHT), options), 2.07, 22.5));
}

static void in_a_video(void** state)
{
    fixture* f = begin_test(state);
    errors e = {0};
    error_rate lost = {0}; // pixels whose region does not come from the one that they were in
    segmentation last = {0};
    for (int32_t frame = 0; frame <= SCENES; frame++) {
        const mosaic scene = make_mosaic(f, WIDTH, HEIGHT, 1, PAN * frame);
        const superpixel_inputs inputs = {.image = scene.image, .previous = last.labels};
        const segmentation next = segment(f, inputs, with_count(COUNT));
        for (int32_t y = 0; frame && y < HEIGHT; y++)
            for (int32_t x = 0; x + PAN < WIDTH; x++)
                tally(&lost, true,
                      LABEL_AT(next.origins, 0, LABEL_AT(next.labels, x, y)) !=
                          LABEL_AT(last.labels, x + PAN, y));
        judge(f, &e, &scene, &next);
        last = next;
    }
    const bool holds = keeps_limits(e, 0.5, 16.5);
    assert_true(is_at_most("% lost", percent(lost), 18.5) && holds);
}

int main(int argc, char** argv)
{
    (void)argc;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_the_defaults),
        cmocka_unit_test(with_a_count),
        cmocka_unit_test(in_a_mask_with_a_minimum_area),
        cmocka_unit_test(in_a_video),
    };
    return RUN_ON_THE_CPU(XA_OPERATION_SUPERPIXELS, tests, argv);
}
