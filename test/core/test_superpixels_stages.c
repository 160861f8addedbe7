// The maths against its formulas, and splits and merges on their own.
#include "segmentation.h"
#include "superpixels.h"

#include <math.h>

static double linear(double v)
{
    return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
}

static double cube_root(double t)
{
    return t > 216.0 / 24389 ? cbrt(t) : t * 841 / 108 + 4.0 / 29;
}

static double stretched(double chroma)
{
    return chroma + fmin(fmax(chroma, -12), 12) + 128;
}

static void colours_are_cielab(void** state)
{
    begin_test(state);
    for (int i = 0; i < 256; i++) {
        assert_int_equal(xa_sp_linear_table()[i], lround(65280 * linear(i / 255.0)));
        assert_int_equal(xa_sp_cube_root_table()[i], lround(32768 * cube_root(i / 255.0)));
    }
    for (int i = 0; i < 18 * 18 * 18; i++) {
        const uint8_t rgb[] = {i % 18 * 15, i / 18 % 18 * 15, i / 324 * 15};
        const double r = linear(rgb[0] / 255.0), g = linear(rgb[1] / 255.0),
                     b = linear(rgb[2] / 255.0);
        const double x = cube_root((0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505);
        const double y = cube_root(0.2126 * r + 0.7152 * g + 0.0722 * b);
        const double z = cube_root((0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.089);
        const double lab[] = {116 * y - 16, stretched(500 * (x - y)), stretched(200 * (y - z))};
        bool fault = false;
        const int32_t colour = xa_sp_pixel_colour(rgb, XA_U8, 3, XA_ORDER_RGB, 0, &fault);
        for (int c = 0; c < 3; c++)
            assert_float_equal(xa_sp_channel(colour, c) / 4.0, lab[c], (c ? 2 : 0.4));
    }
}

// A slanted bar, near the origin and as far from it as an image reaches.
static void the_spatial_cost_is_the_mahalanobis_distance(void** state)
{
    begin_test(state);
    enum { LENGTH = 21, BREADTH = 7, N = LENGTH * BREADTH, PRIOR = 100, WEIGHT = 1000 };
    const double along = (LENGTH * LENGTH - 1) / 12.0, across = (BREADTH * BREADTH - 1) / 12.0;
    const double prior = PRIOR * PRIOR / 16.0, xy = N * along / (N + PRIOR);
    const double xx = (prior + N * along) / (N + PRIOR),
                 yy = (prior + N * (along + across)) / (N + PRIOR);
    for (int32_t corner = 0; corner <= 65500; corner += 65500) {
        xa_sp_sums sums = {{0}};
        for (int i = 0; i < N; i++)
            xa_sp_add_cell(&sums, 0, corner + i % LENGTH, corner + i % LENGTH + i / LENGTH, 1);
        const xa_sp_model model = xa_sp_fit(&sums, PRIOR, 16 * WEIGHT);
        const double determinant = xx * yy - xy * xy;
        assert_float_equal(model.gaussians.bias / (double)WEIGHT, log(256 * determinant), 0.15);
        for (int i = 0; i < 25; i++) {
            const int32_t dx = i % 5 * 4 - 8, dy = i / 5 * 4 - 8;
            const double expected =
                WEIGHT * (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / determinant;
            const int32_t cost = xa_sp_cost(model.gaussians, 0, corner + 10 + dx, corner + 13 + dy);
            assert_float_equal((cost - model.gaussians.bias), expected, (0.08 * expected));
        }
    }
}

// A cell may leave if its label's edge neighbours, not none or all, are joined within the ring.
static void moves_keep_regions_connected(void** state)
{
    begin_test(state);
    for (int32_t ring = 0; ring < 256; ring++) {
        const int32_t edges = ring & XA_SP_EDGE_NEIGHBOURS;
        int32_t reached = edges & -edges;
        for (int step = 0; step < 8; step++)
            reached |= ring & (reached << 1 | reached >> 7 | reached >> 1 | reached << 7);
        assert_int_equal(xa_sp_may_leave(ring),
                         edges && edges != XA_SP_EDGE_NEIGHBOURS && !(edges & ~reached));
    }
}

// The back end's stages without sweeps and repairs, which could hide a fault, and with only one
// kind of round. The regions to work on come in as the previous frame.

static xa_sp_stages isolated;

static xa_status skip_sweep(xa_engine* engine, xa_sp_state* s)
{
    (void)engine, (void)s;
    return XA_OK;
}

static xa_status skip_round(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    (void)engine, (void)s, (void)round;
    return XA_OK;
}

static xa_status only_number(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job,
                             int rounds)
{
    (void)rounds;
    return isolated.number(engine, s, job);
}

static xa_status run_isolated(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &isolated);
}

// `count` must suggest regions of under 144 pixels, so that the cells are pixels.
static segmentation run_rounds(fixture* f, bool splits, xa_image image, xa_image regions,
                               int32_t count)
{
    isolated = f->device == XA_DEVICE_CPU ? xa_sp_cpu_stages : xa_sp_reference_stages;
#ifdef XA_HAVE_CUDA
    isolated = f->device == XA_DEVICE_CUDA ? xa_sp_cuda_stages : isolated;
#endif
    isolated.sweep = skip_sweep;
    isolated.repair = only_number;
    *(splits ? &isolated.merge : &isolated.split) = skip_round;

    static xa_backend patched;
    const xa_backend* whole = f->engine->backend;
    patched = *whole;
    patched.superpixels = run_isolated;
    f->engine->backend = &patched;
    const segmentation result =
        segment(f, (superpixel_inputs){.image = image, .previous = regions}, with_count(count));
    f->engine->backend = whole;
    return result;
}

// Region 1 is two lobes of different shades, joined by a neck one pixel wide.
static void a_split_reaches_behind_a_neck(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = new_image(f, 29, 13, XA_U8, 1),
                   regions = new_image(f, 29, 13, XA_I32, 1);
    for (int32_t y = 2; y < 11; y++)
        for (int32_t x = 2; x < 27; x++) {
            LABEL_AT(regions, x, y) = x < 11 || x > 17 || y == 9;
            XA_ROW(uint8_t, image, y)[x] = LABEL_AT(regions, x, y) * (x < 15 ? 80 : 240);
        }
    const segmentation result = run_rounds(f, true, image, regions, 3);
    assert_int_equal(result.count, 3);
    const int32_t left = LABEL_AT(result.labels, 2, 2), right = LABEL_AT(result.labels, 26, 2);
    assert_int_not_equal(left, right);
    for (int32_t y = 2; y < 11; y++)
        for (int32_t x = 2; x < 11; x++) {
            assert_int_equal(LABEL_AT(result.labels, x, y), left);
            assert_int_equal(LABEL_AT(result.labels, x + 16, y), right);
        }
    assert_int_equal(LABEL_AT(result.origins, 0, left), 1);
    assert_int_equal(LABEL_AT(result.origins, 0, right), 1);
}

static void splits_of_ragged_regions_are_connected(void** state)
{
    fixture* f = begin_test(state);
    xa_superpixels_options ragged = with_count(60);
    ragged.beta = ragged.compactness = 0;
    for (int i = 0; i < case_count(3); i++) {
        const xa_image image = patchwork(f, 90, 60);
        const segmentation before = segment(f, (superpixel_inputs){.image = image}, ragged);
        const segmentation after = run_rounds(f, true, image, before.labels, 90);
        assert_int_equal(after.count, 99);
        for (int32_t y = 0; y < 60; y++)
            for (int32_t x = 0; x < 90; x++)
                assert_int_equal(LABEL_AT(after.origins, 0, LABEL_AT(after.labels, x, y)),
                                 LABEL_AT(before.labels, x, y));
    }
}

// Every other stripe has the same shade, so the most tempting merges are of regions that do not
// touch. Of those that do, only stripes 6 and 7 are alike.
static void merges_join_only_neighbours_whatever_the_shape(void** state)
{
    fixture* f = begin_test(state);
    enum { STRIPES = 12 };
    for (int i = 0; i < 4; i++) {
        const int32_t width = i % 2 ? 24 : 60, height = i % 2 ? 60 : 24;
        const xa_image image = new_image(f, width, height, XA_U8, 1),
                       regions = new_image(f, width, height, XA_I32, 1);
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++) {
                const int32_t stripe = LABEL_AT(regions, x, y) =
                    i / 2 ? x * STRIPES / width : y * STRIPES / height;
                XA_ROW(uint8_t, image, y)
                [x] = stripe == 7 ? 110 : stripe % 2 ? 250 : stripe == 6 ? 100 : 0;
            }
        const segmentation result = run_rounds(f, false, image, regions, STRIPES - 1);
        assert_int_equal(result.count, STRIPES - 1);
        for (int32_t y = 0; y < height; y++)
            for (int32_t x = 0; x < width; x++)
                assert_int_equal(LABEL_AT(result.origins, 0, LABEL_AT(result.labels, x, y)),
                                 LABEL_AT(regions, x, y) == 7 ? 6 : LABEL_AT(regions, x, y));
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_cielab),
        cmocka_unit_test(the_spatial_cost_is_the_mahalanobis_distance),
        cmocka_unit_test(moves_keep_regions_connected),
        cmocka_unit_test(a_split_reaches_behind_a_neck),
        cmocka_unit_test(splits_of_ragged_regions_are_connected),
        cmocka_unit_test(merges_join_only_neighbours_whatever_the_shape),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
