// Each of BASS's moves, on small images whose result is known.
#include "superpixels/isolation.h"

#include <math.h>
#include <string.h>

static xa_superpixels_options bass(int32_t size)
{
    xa_superpixels_options options = xa_superpixels_bass_defaults();
    options.size = size;
    return options;
}

// A letter for each square of `side` pixels, in rows that end with a space. As shades, the letters
// are 20 apart.
static xa_image draw(fixture* f, const char* rows, int32_t side, xa_type type)
{
    const int32_t width = (int32_t)strcspn(rows, " "), height = (int32_t)strlen(rows) / (width + 1);
    const xa_image image = new_image(f, width * side, height * side, type, 1);
    for (int32_t y = 0; y < image.height; y++)
        for (int32_t x = 0; x < image.width; x++) {
            const int32_t letter = rows[y / side * (width + 1) + x / side] - 'a';
            if (type == XA_U8)
                AT(uint8_t, image, x, y) = (uint8_t)(20 + 20 * letter);
            else
                LABEL_AT(image, x, y) = letter;
        }
    return image;
}

// The regions start with labels in the order of their first pixels. Those that remain keep their
// order, and new ones come last.
static void assert_step(fixture* f, lone_step step, xa_superpixels_options options, int32_t side,
                        const char* shades, const char* before, const char* after)
{
    const segmentation result =
        run_alone(f, step, draw(f, shades, side, XA_U8), draw(f, before, side, XA_I32), options);
    const xa_image expected = draw(f, after, side, XA_I32);
    assert_same_image(&result.labels, &expected, "%s from %s", after, before);
}

static void the_start_is_a_honeycomb(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t size = 2; size < 20; size += 3) {
        const xa_image image = new_image(f, 40 + size, 51 - size, XA_U8, 1);
        const segmentation result = run_alone(f, NO_STEP, image, (xa_image){0}, bass(size));
        const double side = size / sqrt(1.5 * sqrt(3)), width = sqrt(3) * side;
        const int32_t columns = (int32_t)(image.width / width) + 1;
        int32_t* centres = new_image(f, result.count, 1, XA_I32, 1).data;
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t x = 0; x < image.width; x++) {
                double least = INFINITY;
                int32_t nearest = 0;
                for (int32_t k = 0; k < columns * 40; k++) {
                    const int32_t j = k / columns;
                    const double distance =
                        hypot(x - width * (k % columns + (j % 2 ? 0 : 0.5)), y - 1.5 * side * j);
                    nearest = distance <= least ? 1 + k : nearest;
                    least = fmin(least, distance);
                }
                int32_t* centre = &centres[LABEL_AT(result.labels, x, y)];
                assert_true(*centre == 0 || *centre == nearest);
                *centre = nearest;
            }
        for (int32_t label = 1; label < result.count; label++)
            assert_true(centres[label - 1] < centres[label]);
    }
}

// Only pixels on a boundary at the start of a sweep move, so two sweeps go two pixels far, along
// the image's edges too.
static void a_border_moves_a_pixel_in_a_sweep(void** state)
{
    fixture* f = begin_test(state);
    const char* shades = "aaaaaaakkkk aaaaaaakkkk aaaaaaakkkk aaaaaaakkkk ";
    assert_step(f, TWO_SWEEPS, bass(4), 1, shades,
                "aaaabbbbbbb aaaabbbbbbb aaaabbbbbbb aaaabbbbbbb ",
                "aaaaaabbbbb aaaaaabbbbb aaaaaabbbbb aaaaaabbbbb ");
}

// At size 5 there is one round of splits, across; at size 9 a second, down. The first seed lies
// right of the centroid or below it, keeps the label, and wins the ties.
static void a_split_follows_the_distances_from_its_seeds(void** state)
{
    fixture* f = begin_test(state);
    const char* whole = "aaaaaaa aaaaaaa aaaaaaa aaaaaaa aaaaaaa aaaaaaa aaaaaaa ";
    const char* left = "aaakkkk aaakkkk aaakkkk aaakkkk aaakkkk aaakkkk aaakkkk ";
    const char* top = "aaaaaaa aaaaaaa aaaaaaa kkkkkkk kkkkkkk kkkkkkk kkkkkkk ";
    assert_step(f, SPLITS, bass(5), 1, whole, whole, whole);
    assert_step(f, SPLITS, bass(5), 1, left, whole,
                "bbbaaaa bbbaaaa bbbaaaa bbbaaaa bbbaaaa bbbaaaa bbbaaaa ");
    assert_step(f, SPLITS, bass(5), 1, top, whole, whole);
    assert_step(f, SPLITS, bass(9), 1, top, whole,
                "bbbbbbb bbbbbbb bbbbbbb aaaaaaa aaaaaaa aaaaaaa aaaaaaa ");
}

// The lowest row lies under both seeds, but hangs on the left one by a neck.
static void a_split_walks_within_the_region(void** state)
{
    fixture* f = begin_test(state);
    assert_step(f, SPLITS, bass(5), 1,
                "aaaakkkkk aaaakkkkk aaaakkkkk aaaakkkkk aaaakkkkk affffffff aaaaaaaaa ",
                "aaaaaaaaa aaaaaaaaa aaaaaaaaa aaaaaaaaa aaaaaaaaa abbbbbbbb aaaaaaaaa ",
                "cccaaaaaa cccaaaaaa cccaaaaaa cccaaaaaa cccaaaaaa cbbbbbbbb ccccccccc ");
}

// At size 3 there is one round of merges, downwards; at size 7 a second, leftwards. No image is
// square, since a step down once went by the height.
static void merges_follow_their_rules(void** state)
{
    fixture* f = begin_test(state);
    assert_step(f, MERGES, bass(3), 8, "a a k ", "a b c ", "a a b ");
    assert_step(f, MERGES, bass(3), 8, "aa kk ", "ab cc ", "ab cc ");
    assert_step(f, MERGES, bass(7), 8, "aa kk kk ", "ab cc cc ", "aa bb bb ");
    // Only the highest label below is a candidate.
    assert_step(f, MERGES, bass(3), 8, "aaa aak ", "aaa bbc ", "aaa bbc ");
    // Only the highest proposer is absorbed, and not by one that proposes itself.
    assert_step(f, MERGES, bass(3), 8, "aaa aaa ", "abb ccc ", "abb bbb ");
    assert_step(f, MERGES, bass(3), 8, "a a a ", "a b c ", "a b b ");
}

// Two like pixels have G = 1.5 log 2, and so merge below alpha = e^2 / 2^1.5 = 2.61.
static void alpha_holds_merges_back(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options options = bass(3);
    options.alpha = 2.6;
    assert_step(f, MERGES, options, 1, "a a ", "a b ", "a a ");
    options.alpha = 2.62;
    assert_step(f, MERGES, options, 1, "a a ", "a b ", "a b ");
}

static void regions_are_small_where_there_is_detail(void** state)
{
    fixture* f = begin_test(state);
    const superpixel_inputs busy = {.image = random_blocks(f, 90, 60, XA_U8, 5, 0, 255)},
                            plain = {.image = new_image(f, 90, 60, XA_U8, 1)};
    assert_true(segment(f, busy, bass(9)).count > segment(f, plain, bass(9)).count + 8);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_start_is_a_honeycomb),
        cmocka_unit_test(a_border_moves_a_pixel_in_a_sweep),
        cmocka_unit_test(a_split_follows_the_distances_from_its_seeds),
        cmocka_unit_test(a_split_walks_within_the_region),
        cmocka_unit_test(merges_follow_their_rules),
        cmocka_unit_test(alpha_holds_merges_back),
        cmocka_unit_test(regions_are_small_where_there_is_detail),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
