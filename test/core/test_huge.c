// Images at the limits, in patterns whose results are known in closed form. A full run takes about
// 70 GB on the host and as much on the GPU; any other tries the same patterns on small images.
#include "stereo/scenes.h"
#include "support/huge.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { PERIOD = 1001, SHIFT = 5 };

static request labelling(const scene* s, xa_count* count)
{
    return (request){
        .function = LABEL,
        .image = view_of(s, s->image, XA_U8),
        .options.label = xa_label_defaults(),
        .outputs.label = {.labels = view_of(s, s->first, XA_I32), .count = xa_on_host(count)}};
}

static bool is_in_a_square(int32_t x, int32_t y)
{
    return x % PERIOD != PERIOD - 1 && y % PERIOD != PERIOD - 1;
}

static int32_t squares_along(int32_t side)
{
    return (side - 1) / PERIOD + 1;
}

static uint8_t paint_squares(const scene* s, int32_t x, int32_t y)
{
    (void)s;
    return is_in_a_square(x, y);
}

static bool is_not_its_square(const scene* s, int32_t x, int32_t y, int64_t i)
{
    const int32_t label = y / PERIOD * squares_along(s->width) + x / PERIOD + 1;
    return ((int32_t*)s->first)[i] != (is_in_a_square(x, y) ? label : 0);
}

static void label_squares(fixture* f, const int32_t size[2])
{
    const scene s = draw_huge(size, paint_squares);
    const int32_t columns = squares_along(s.width), squares = columns * squares_along(s.height);
    xa_count count = {0};
    request r = labelling(&s, &count);
    r.outputs.label.stats = new_image(f, XA_STAT_COLUMNS, squares + 1, XA_I32, 1);
    run_huge(f, &s, r);
    assert_int_equal(count.count, squares);
    assert_int_equal(visit_pixels(&s, is_not_its_square), 0);
    for (int32_t i = 0; i < squares; i++) {
        const int32_t left = i % columns * PERIOD, top = i / columns * PERIOD;
        const int32_t width = xa_min(PERIOD - 1, s.width - left),
                      height = xa_min(PERIOD - 1, s.height - top);
        const int32_t expected[] = {left, top, width, height, width * height};
        assert_memory_equal(XA_ROW(int32_t, r.outputs.label.stats, i + 1), expected,
                            sizeof expected);
    }
}

static uint8_t paint_checkerboard(const scene* s, int32_t x, int32_t y)
{
    (void)s;
    return (x ^ y) & 1;
}

static bool is_not_its_rank(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    return ((int32_t*)s->first)[i] != i + 1;
}

// The most components, and then the largest: with the background 2, all pixels are one.
static void label_checkerboard(fixture* f, const int32_t size[2])
{
    const scene s = draw_huge(size, paint_checkerboard);
    xa_count count = {0};
    request r = labelling(&s, &count);
    r.options.label.connectivity = 4;
    r.options.label.background = 2;
    r.options.label.by_value = true;
    run_huge(f, &s, r);
    assert_int_equal(count.count, s.width * s.height);
    assert_int_equal(visit_pixels(&s, is_not_its_rank), 0);

    r.options.label.by_value = false;
    int32_t stats[2][XA_STAT_COLUMNS] = {{0}};
    double centroids[2][2] = {{0}};
    r.outputs.label.stats = xa_packed_image(stats, XA_STAT_COLUMNS, 2, XA_I32, 1, XA_MEMORY_HOST);
    r.outputs.label.centroids = xa_packed_image(centroids, 2, 2, XA_F64, 1, XA_MEMORY_HOST);
    run_huge(f, &s, r);
    assert_int_equal(count.count, 1);
    assert_memory_equal(stats[1], ((int32_t[]){0, 0, s.width, s.height, s.width * s.height}),
                        sizeof *stats);
    assert_true(fabs(2 * centroids[1][0] + 1 - s.width) + fabs(2 * centroids[1][1] + 1 - s.height) <
                1e-5);
}

static void check_label(fixture* f, const int32_t size[2])
{
    label_squares(f, size);
    label_checkerboard(f, size);
}

static uint8_t paint_lattice(const scene* s, int32_t x, int32_t y)
{
    (void)s;
    return x % PERIOD || y % PERIOD;
}

static uint8_t paint_last_pixel(const scene* s, int32_t x, int32_t y)
{
    return x != s->width - 1 || y != s->height - 1;
}

// The root in doubles may round to the float next to the exact one.
static bool is_not_nearest_to(const scene* s, int64_t dx, int64_t dy, int64_t i)
{
    const double exact = sqrt((double)(dx * dx + dy * dy));
    return !(fabs(((float*)s->first)[i] - exact) <= exact * 0x1p-23) ||
           ((int32_t*)s->second)[i] != i + dy * s->width + dx;
}

static int32_t step_to_lattice(int32_t at, int32_t side)
{
    return xa_min((at + PERIOD / 2) / PERIOD, (side - 1) / PERIOD) * PERIOD - at;
}

static bool misses_the_lattice(const scene* s, int32_t x, int32_t y, int64_t i)
{
    return is_not_nearest_to(s, step_to_lattice(x, s->width), step_to_lattice(y, s->height), i);
}

static bool misses_the_last_pixel(const scene* s, int32_t x, int32_t y, int64_t i)
{
    return is_not_nearest_to(s, s->width - 1 - x, s->height - 1 - y, i);
}

static void check_distance(fixture* f, const int32_t size[2])
{
    const painter painters[] = {paint_lattice, paint_last_pixel};
    const visitor judges[] = {misses_the_lattice, misses_the_last_pixel};
    for (int i = 0; i < 2; i++) {
        const scene s = draw_huge(size, painters[i]);
        run_huge(f, &s,
                 (request){.function = DISTANCE,
                           .image = view_of(&s, s.image, XA_U8),
                           .options.distance = xa_distance_defaults(),
                           .outputs.distance = {.distance = view_of(&s, s.first, XA_F32),
                                                .nearest = view_of(&s, s.second, XA_I32)}});
        assert_int_equal(visit_pixels(&s, judges[i]), 0);
    }
}

// The outputs' poison serves as an image of 32 bits, and the checkerboard as a mask.
static void check_minmax(fixture* f, const int32_t size[2])
{
    const scene s = draw_huge(size, paint_checkerboard);
    const int32_t last = s.width * s.height - 1;
    s.image[last - 1] = s.image[last] = 2;
    ((int32_t*)s.first)[last - 1] = INT32_MAX;
    ((int32_t*)s.first)[last] = INT32_MIN;
    xa_minmax_result found = {0};
    request r = {.function = MINMAX,
                 .image = view_of(&s, s.image, XA_U8),
                 .outputs.minmax.results = xa_on_host(&found)};
    run_huge(f, &s, r);
    assert_int_equal(found.max.y * s.width + found.max.x, last - 1);
    r.mask = r.image;
    r.image = view_of(&s, s.first, XA_I32);
    run_huge(f, &s, r);
    assert_int_equal(found.max.y * s.width + found.max.x, last - 1);
    assert_true(found.min.x == s.width - 1 && found.min.y == s.height - 1);
}

static uint8_t paint_noise(const scene* s, int32_t x, int32_t y)
{
    const uint32_t bits = (uint32_t)(y * s->width + x) * 0x9e3779b1u;
    return (uint8_t)((bits ^ bits >> 15) * 0x85ebca6bu >> 27);
}

static bool is_not_the_shift(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)y;
    const bool is_in_a_margin = x < SHIFT + WALL_MARGIN || x >= s->width - WALL_MARGIN;
    return !(fabsf(((float*)s->first)[i] - SHIFT) <= (is_in_a_margin ? 1.f : 0.f));
}

static void check_stereo(fixture* f, const int32_t size[2])
{
    const scene s = draw_huge(size, paint_noise);
    request r = {.function = STEREO,
                 .image = view_of(&s, s.image, XA_U8),
                 .right = view_of(&s, s.image + SHIFT, XA_U8),
                 .options.stereo = xa_stereo_defaults(),
                 .outputs.stereo.disparity = view_of(&s, s.first, XA_F32)};
    r.options.stereo.disparities = is_full_run() && f->device == XA_DEVICE_CUDA ? 1024 : 16;
    run_huge(f, &s, r);
    assert_int_equal(visit_pixels(&s, is_not_the_shift), 0);
}

// A region may take in pixels from the rim of another patch: it starts from cells of 4 by 4 pixels,
// which straddle the patches' borders, and its few sweeps do not always give them all back.
enum { PATCH = 97, RIM = 3, SHADES = 4, SHADE_STEP = 80 };

static uint8_t paint_patches(const scene* s, int32_t x, int32_t y)
{
    (void)s;
    return (uint8_t)((x / PATCH + 2 * (y / PATCH)) % SHADES * SHADE_STEP);
}

static bool is_out_of_range(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    return (uint32_t)((int32_t*)s->first)[i] >= (uint32_t)s->count;
}

// A byte for each region, kept behind the mean image: a low bit for each shade that the region has,
// and a high bit for each that it has away from the rims.
static _Atomic uint8_t* shade_sets(const scene* s)
{
    return (_Atomic uint8_t*)s->second + (int64_t)s->width * s->height;
}

static bool note_shade(const scene* s, int32_t x, int32_t y, int64_t i)
{
    const bool is_on_a_rim = (x + RIM) % PATCH < 2 * RIM || (y + RIM) % PATCH < 2 * RIM;
    const int shade = 1 << s->image[i] / SHADE_STEP;
    const uint8_t bits = (uint8_t)(is_on_a_rim ? shade : shade | shade << SHADES);
    _Atomic uint8_t* set = &shade_sets(s)[((int32_t*)s->first)[i]];
    if ((atomic_load(set) & bits) != bits)
        atomic_fetch_or(set, bits);
    return false;
}

static bool has_several_bits(int bits)
{
    return bits & (bits - 1);
}

static bool spans_patches_or_has_a_wrong_mean(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    const int set = atomic_load(&shade_sets(s)[((int32_t*)s->first)[i]]);
    const bool is_flat = !has_several_bits(set % (1 << SHADES));
    return has_several_bits(set >> SHADES) || (is_flat && ((uint8_t*)s->second)[i] != s->image[i]);
}

// Each label is used, is one piece, and keeps to one patch but for the rims.
static void check_superpixels(fixture* f, const int32_t size[2])
{
    scene s = draw_huge(size, paint_patches);
    const xa_image image = view_of(&s, s.image, XA_U8), labels = view_of(&s, s.first, XA_I32);
    xa_count count = {0};
    run_huge(f, &s,
             (request){.function = SUPERPIXELS,
                       .image = image,
                       .options.superpixels = xa_superpixels_defaults(),
                       .outputs.superpixels = {.labels = labels, .count = xa_on_host(&count)}});
    s.count = count.count;
    assert_int_equal(visit_pixels(&s, is_out_of_range), 0);

    const xa_image areas = new_image(f, 1, s.count, XA_I32, 1);
    run_huge(f, &s,
             (request){
                 .function = MEASURE,
                 .image = image,
                 .labels = labels,
                 .options.regions = s.count,
                 .outputs.measures = {.areas = areas, .mean_image = view_of(&s, s.second, XA_U8)}});
    int64_t covered = 0;
    for (int32_t label = 0; label < s.count; label++) {
        assert_true(AT(int32_t, areas, 0, label) > 0);
        covered += AT(int32_t, areas, 0, label);
    }
    assert_int_equal(covered, xa_pixel_count(&image));
    memset((void*)shade_sets(&s), 0, (size_t)s.count);
    visit_pixels(&s, note_shade);
    assert_int_equal(visit_pixels(&s, spans_patches_or_has_a_wrong_mean), 0);

    request pieces = labelling(&s, &count);
    pieces.image = labels;
    pieces.options.label = named_method(XA_LABEL_AUTO);
    pieces.outputs.label.labels = view_of(&s, s.second, XA_I32);
    run_huge(f, &s, pieces);
    assert_int_equal(count.count, s.count);
}

#define AT_SIZE(name, which, check, width, height)                                                 \
    static void name(void** state)                                                                 \
    {                                                                                              \
        check(begin_huge(state, which), (const int32_t[]){width, height});                         \
    }

// clang-format off
#define SIZES(X)                                                                                   \
    X(label_of_a_square, LABEL, check_label, 46340, 46341)                                         \
    X(label_of_a_row, LABEL, check_label, INT32_MAX, 1)                                            \
    X(label_of_a_column, LABEL, check_label, 1, INT32_MAX)                                         \
    X(distance_in_a_square, DISTANCE, check_distance, 46340, 46341)                                \
    X(distance_in_a_row, DISTANCE, check_distance, 1 << 30, 1)                                     \
    X(distance_in_a_column, DISTANCE, check_distance, 1, 1 << 30)                                  \
    X(distance_in_two_rows, DISTANCE, check_distance, (1 << 30) - 1, 2)                            \
    X(minmax_of_a_square, MINMAX, check_minmax, 46340, 46341)                                      \
    X(minmax_of_a_row, MINMAX, check_minmax, INT32_MAX, 1)                                         \
    X(minmax_of_a_column, MINMAX, check_minmax, 1, INT32_MAX)                                      \
    X(stereo_of_a_wide_pair, STEREO, check_stereo, 1 << 17, 1 << 12)                               \
    X(stereo_of_a_tall_pair, STEREO, check_stereo, 1 << 12, 1 << 17)                               \
    X(superpixels_of_a_square, SUPERPIXELS, check_superpixels, 1 << 15, 1 << 15)                   \
    X(superpixels_of_a_wide_image, SUPERPIXELS, check_superpixels, 65535, 1 << 14)                 \
    X(superpixels_of_a_tall_image, SUPERPIXELS, check_superpixels, 1 << 14, 65535)
// clang-format on

SIZES(AT_SIZE)

int main(int argc, char** argv)
{
#define LISTED(name, ...) cmocka_unit_test(name),
    const struct CMUnitTest tests[] = {SIZES(LISTED)};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
