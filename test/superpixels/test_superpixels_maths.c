// The integer arithmetic of superpixels against its formulas.
#include "superpixels/job.h"
#include "support/harness.h"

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
    (void)state;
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
        const int32_t colour =
            xa_sp_pixel_colour(rgb, XA_U8, 3, XA_ORDER_RGB, XA_SP_CHROMA_KNEE, 0, &fault);
        for (int c = 0; c < 3; c++)
            assert_float_equal(xa_sp_channel(colour, c) / 4.0, lab[c], (c ? 2 : 0.4));
    }
}

static void all_16_bits_give_light(void** state)
{
    (void)state;
    for (int32_t value = 0; value <= UINT16_MAX; value++) {
        bool fault = false;
        const int32_t light = xa_sp_light(&(uint16_t){(uint16_t)value}, XA_U16, 0, &fault);
        assert_float_equal(light, (65280 * linear(value / 65535.0)), 4);
    }
}

static void masked_cells_do_not_darken_a_mean(void** state)
{
    (void)state;
    const int32_t dark = xa_sp_pack(100, 500, 600), light = xa_sp_pack(400, 530, 300),
                  out = XA_SP_MASKED;
    assert_int_equal(xa_sp_mean_of_four(dark, light, light, dark), xa_sp_pack(250, 515, 450));
    assert_int_equal(xa_sp_mean_of_four(dark, out, light, dark), xa_sp_pack(200, 510, 500));
    assert_int_equal(xa_sp_mean_of_four(out, out, light, dark), xa_sp_pack(250, 515, 450));
    assert_int_equal(xa_sp_mean_of_four(out, light, out, out), light);
    assert_int_equal(xa_sp_mean_of_four(out, out, out, out), out);
}

// A slanted bar, near the origin and as far from it as an image reaches.
static void the_spatial_cost_is_the_mahalanobis_distance(void** state)
{
    (void)state;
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
    (void)state;
    for (int32_t ring = 0; ring < 256; ring++) {
        const int32_t edges = ring & XA_SP_EDGE_NEIGHBOURS;
        int32_t reached = edges & -edges;
        for (int step = 0; step < 8; step++)
            reached |= ring & (reached << 1 | reached >> 7 | reached >> 1 | reached << 7);
        assert_int_equal(xa_sp_may_leave(ring),
                         edges && edges != XA_SP_EDGE_NEIGHBOURS && !(edges & ~reached));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_cielab),
        cmocka_unit_test(all_16_bits_give_light),
        cmocka_unit_test(masked_cells_do_not_darken_a_mean),
        cmocka_unit_test(the_spatial_cost_is_the_mahalanobis_distance),
        cmocka_unit_test(moves_keep_regions_connected),
    };
    return cmocka_run_group_tests_name("test_superpixels_maths", tests, NULL, NULL);
}
