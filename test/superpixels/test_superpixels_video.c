// Superpixels that go on from a previous frame.
#include "superpixels/mosaic.h"
#include "superpixels/segmentation.h"

#include <string.h>

enum { WIDTH = 140, HEIGHT = 100, COUNT = 60 };

static segmentation follow(fixture* f, const segmentation* last, xa_image image,
                           xa_superpixels_options options)
{
    return segment(f,
                   (superpixel_inputs){image, .previous = last->labels, .previous_ids = last->ids},
                   options);
}

static int64_t id_of(const segmentation* result, int32_t label)
{
    return AT(int64_t, result->ids, 0, 1 + label);
}

static int64_t next_id(const segmentation* result)
{
    return result->ids.data ? AT(int64_t, result->ids, 0, 0) : 0;
}

// Each id is that of the region's origin, or else one that was never given out.
static void assert_ids_last(const segmentation* last, const segmentation* next)
{
    for (int32_t label = 0; label < next->count; label++) {
        const int64_t id = id_of(next, label);
        if (id < next_id(last))
            assert_int_equal(id, id_of(last, LABEL_AT(next->origins, 0, label)));
        assert_true(id < next_id(next));
        for (int32_t other = 0; other < label; other++)
            assert_int_not_equal(id, id_of(next, other));
    }
}

// A fixed camera with noise, past which a dark square walks along the top.
static void still_pixels_keep_their_ids(void** state)
{
    fixture* f = begin_test(state);
    for (int by_size = 0; by_size < 2; by_size++) {
        segmentation last = {0};
        int32_t kept = 0, still = 0;
        for (int32_t frame = 0; frame < (is_emulated(f) ? 3 : 8); frame++) {
            const xa_image image = make_mosaic(f, WIDTH, HEIGHT, 2, 0).image;
            for (int32_t i = 0; i < 3 * WIDTH * HEIGHT; i++) {
                const int32_t x = i / 3 % WIDTH - 14 * frame, y = i / 3 / WIDTH;
                const int32_t noisy = AT(uint8_t, image, i, 0) + random_between(f, -2, 2);
                AT(uint8_t, image, i, 0) =
                    x >= 0 && x < 12 && y < 12 ? 0 : (uint8_t)xa_clamp(noisy, 0, 255);
            }
            const segmentation next =
                follow(f, &last, image, by_size ? with_size(10) : with_count(150));
            assert_ids_last(&last, &next);
            assert_true(by_size || next.count == 150);
            // The square has regions of its own, though it moves by more than its width.
            const int32_t walker = LABEL_AT(next.labels, 14 * frame + 6, 6);
            assert_int_not_equal(walker, LABEL_AT(next.labels, 14 * frame + 6, 14));
            for (int32_t i = 30 * WIDTH; frame && i < WIDTH * HEIGHT; i++, still++)
                kept += id_of(&next, LABEL_AT(next.labels, i, 0)) ==
                        id_of(&last, LABEL_AT(last.labels, i, 0));
            last = next;
        }
        // The first frames still settle, and the emulator sees only those.
        assert_true(kept > (is_emulated(f) ? 0.93 : 0.965) * still);
    }
}

// From a blank frame, from another picture, and from one region for the whole image.
static void a_cut_gives_the_result_of_a_fresh_frame(void** state)
{
    fixture* f = begin_test(state);
    const xa_image picture = make_mosaic(f, WIDTH, HEIGHT, 1, 0).image;
    const xa_image before[] = {new_image(f, WIDTH, HEIGHT, XA_U8, 3), patchwork(f, WIDTH, HEIGHT),
                               picture};
    for (int i = 0; i < 6; i += is_emulated(f) ? 4 : 1) {
        const xa_superpixels_options options = i < 3 ? with_count(COUNT) : with_size(12);
        const segmentation none = {0}, fresh = follow(f, &none, picture, options);
        const segmentation last =
            follow(f, &none, before[i % 3], i % 3 == 2 ? with_count(1) : options);
        const segmentation next = follow(f, &last, picture, options);
        assert_same_image(&next.labels, &fresh.labels, "after cut %d", i);
        for (int32_t label = 0; label < next.count; label++)
            assert_int_equal(id_of(&next, label), last.count + label);
    }
}

// Dims an image to a fifth, or else adds heavy noise.
static xa_image spoiled(fixture* f, xa_image image, bool dims)
{
    for (int32_t i = 0; i < 3 * WIDTH * HEIGHT; i++) {
        const int32_t value = AT(uint8_t, image, i, 0);
        AT(uint8_t, image, i, 0) =
            (uint8_t)(dims ? value / 5 : xa_clamp(value + random_between(f, -14, 14), 0, 255));
    }
    return image;
}

static void a_dim_or_noisy_cut_is_noticed(void** state)
{
    fixture* f = begin_test(state);
    for (int dims = 0; dims < 2; dims++) {
        segmentation last = {0};
        for (uint32_t seed = 1; seed <= 2; seed++)
            last = follow(f, &last, spoiled(f, make_mosaic(f, WIDTH, HEIGHT, seed, 0).image, dims),
                          with_count(COUNT));
        assert_int_equal(next_id(&last), 2 * COUNT);
    }
}

// The share of pixels that keep their region, when row y of a scene moves left by pan(y).
static double followed_under(fixture* f, int32_t (*pan)(int32_t y))
{
    const xa_image scene = make_mosaic(f, WIDTH + 20, HEIGHT, 1, 0).image;
    segmentation frames[3] = {0};
    for (int32_t time = 0; time < 2; time++) {
        const xa_image image = new_image(f, WIDTH, HEIGHT, XA_U8, 3);
        for (int32_t y = 0; y < HEIGHT; y++)
            memcpy(XA_ROW(uint8_t, image, y), XA_ROW(uint8_t, scene, y) + 3 * (10 + time * pan(y)),
                   (size_t)3 * WIDTH);
        frames[time + 1] = follow(f, &frames[time], image, with_count(COUNT));
    }
    assert_ids_last(&frames[1], &frames[2]);
    assert_in_range(frames[2].count, COUNT - 1, COUNT + 1);
    int32_t followed = 0;
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 10; x < WIDTH - 10; x++)
            followed += id_of(&frames[2], LABEL_AT(frames[2].labels, x, y)) ==
                        id_of(&frames[1], LABEL_AT(frames[1].labels, x + pan(y), y));
    return (double)followed / ((WIDTH - 20) * HEIGHT);
}

static int32_t as_one(int32_t y)
{
    return (void)y, 6;
}

static int32_t in_two_ways(int32_t y)
{
    return y < HEIGHT / 2 ? 3 : -3;
}

static void regions_follow_a_moving_scene(void** state)
{
    fixture* f = begin_test(state);
    assert_true(followed_under(f, as_one) > 0.98);
    assert_true(followed_under(f, in_two_ways) > 0.8);
}

// As those of a depth map, they come and go.
static void holes_in_the_mask_cost_few_ids(void** state)
{
    fixture* f = begin_test(state);
    segmentation last = {0};
    for (int frame = 0; frame < 2; frame++) {
        const superpixel_inputs inputs = {make_mosaic(f, WIDTH, HEIGHT, 1, 0).image,
                                          new_image(f, WIDTH, HEIGHT, XA_U8, 1), last.labels,
                                          last.ids};
        for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
            AT(uint8_t, inputs.mask, i, 0) = random_between(f, 0, 39) > 0;
        last = segment(f, inputs, with_count(COUNT));
    }
    assert_true(next_id(&last) < COUNT + COUNT / 4);
}

static void unlabelled_pixels_have_no_origin(void** state)
{
    fixture* f = begin_test(state);
    const superpixel_inputs inputs = {.image = patchwork(f, 60, 40),
                                      .previous = new_image(f, 60, 40, XA_I32, 1)};
    memset(inputs.previous.data, -1, sizeof(int32_t) * 60 * 40);
    const segmentation fresh = segment(f, inputs, with_count(30));
    assert_int_equal(fresh.count, 30);
    for (int32_t label = 0; label < fresh.count; label++)
        assert_int_equal(LABEL_AT(fresh.origins, 0, label), -1);
}

// A slit in the mask cuts regions in two, and leaves an island.
static void only_one_piece_of_a_region_keeps_its_id(void** state)
{
    fixture* f = begin_test(state);
    superpixel_inputs inputs = {.image = make_mosaic(f, WIDTH, HEIGHT, 1, 0).image};
    const segmentation last = segment(f, inputs, with_count(COUNT));
    inputs =
        (superpixel_inputs){inputs.image, slit_ellipse(f, WIDTH, HEIGHT), last.labels, last.ids};
    for (int i = 0; i < 9; i++)
        AT(uint8_t, inputs.mask, 30 + i % 3, 50 + i / 3) = i == 4;
    const segmentation next = segment(f, inputs, with_count(COUNT));
    assert_ids_last(&last, &next);
    assert_true(next_id(&next) < COUNT + COUNT / 2);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_pixels_keep_their_ids),
        cmocka_unit_test(a_cut_gives_the_result_of_a_fresh_frame),
        cmocka_unit_test(a_dim_or_noisy_cut_is_noticed),
        cmocka_unit_test(regions_follow_a_moving_scene),
        cmocka_unit_test(holes_in_the_mask_cost_few_ids),
        cmocka_unit_test(unlabelled_pixels_have_no_origin),
        cmocka_unit_test(only_one_piece_of_a_region_keeps_its_id),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
