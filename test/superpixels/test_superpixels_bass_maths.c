// BASS's arithmetic against a plain evaluation of its formulae, pixel by pixel and in doubles.
#include "superpixels/job.h"
#include "support/quality.h"

#include <math.h>

enum { MOST = 600 };

typedef struct pixels {
    int n;
    double of[MOST][5]; // L, a and b over 100; x and y
    int32_t colours[MOST];
} pixels;

static void add_pixels(fixture* f, pixels* p, int count, int32_t lightness, int32_t spread)
{
    for (int i = p->n; i < p->n + count; i++) {
        const int32_t l = lightness + random_between(f, 0, spread),
                      a = random_between(f, 500, 500 + spread),
                      b = random_between(f, 400, 400 + spread);
        const int32_t x = 1000 + random_between(f, 0, 30), y = x + random_between(f, 0, 9);
        const double values[] = {l / 400.0, (a - 512) / 400.0, (b - 512) / 400.0, x, y};
        p->colours[i] = xa_sp_pack(l, a, b);
        for (int j = 0; j < 5; j++)
            p->of[i][j] = values[j];
    }
    p->n += count;
}

static double mean_of(const pixels* p, int begin, int end, int j)
{
    double sum = 0;
    for (int i = begin; i < end; i++)
        sum += p->of[i][j];
    return sum / (end - begin);
}

static double scatter_of(const pixels* p, int begin, int end, int j, int k)
{
    const double mean_j = mean_of(p, begin, end, j), mean_k = mean_of(p, begin, end, k);
    double sum = 0;
    for (int i = begin; i < end; i++)
        sum += (p->of[i][j] - mean_j) * (p->of[i][k] - mean_k);
    return sum;
}

static double likelihood(const pixels* p, int begin, int end, double sigma)
{
    const double n = end - begin, a0 = 1e4, b0 = sigma * a0;
    double logarithms = 0;
    for (int j = 0; j < 3; j++)
        logarithms += log1p(scatter_of(p, begin, end, j, j) / (2 * b0));
    return -(a0 + n / 2) * logarithms - 1.5 * log(n) - 3 * n * log(2 * sqrt(acos(-1)));
}

static void the_hastings_ratio_is_that_of_the_likelihoods(void** state)
{
    fixture* f = begin_test(state);
    int passes = 0;
    for (int i = 0; i < 300; i++) {
        pixels p = {0};
        const int first = random_between(f, 1, MOST / 2), spread = random_between(f, 0, 60);
        const double sigma = random_between(f, 1, 100) / 1000.0;
        add_pixels(f, &p, first, 200, spread);
        add_pixels(f, &p, random_between(f, 1, MOST / 2), random_between(f, 200, 270), spread);
        xa_bass_sums parts[2] = {{{0}}, {{0}}};
        for (int j = 0; j < p.n; j++)
            xa_bass_add_colour(&parts[j >= first], p.colours[j], 1);
        const double expected = likelihood(&p, 0, first, sigma) +
                                likelihood(&p, first, p.n, sigma) - likelihood(&p, 0, p.n, sigma);
        assert_true(fabs(xa_bass_gain(&parts[0], &parts[1], sigma) - expected) < 1e-8);
        const xa_sp_state s = {.sigma = sigma};
        assert_int_equal(xa_bass_split_proposal(&s, parts) != XA_SP_NO_PROPOSAL, expected > -2);
        passes += expected > -2;
    }
    assert_in_range(passes, 50, 250);
}

static void the_cost_is_that_of_the_gaussians(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < 100; i++) {
        pixels p = {0};
        const int n = random_between(f, 1, MOST - 1), area = random_between(f, 1, 400);
        add_pixels(f, &p, n + 1, 100, 40);
        xa_sp_sums sums = {{0}};
        for (int j = 0; j < n; j++)
            xa_sp_add_cell(&sums, p.colours[j], (int64_t)p.of[j][3], (int64_t)p.of[j][4], 1);
        xa_bass_model model = xa_bass_fit(&sums, area * XA_BASS_AREA_UNIT);
        const double deviation = 0.018 / 2, freedom = n + 50 * area - 3;
        const xa_sp_state s = {.bass_models = &model,
                               .colour_weight = (float)pow(400 * deviation, -2)};

        const double xx = (area * area + scatter_of(&p, 0, n, 3, 3)) / freedom,
                     xy = scatter_of(&p, 0, n, 3, 4) / freedom,
                     yy = (area * area + scatter_of(&p, 0, n, 4, 4)) / freedom;
        const double dx = p.of[n][3] - mean_of(&p, 0, n, 3), dy = p.of[n][4] - mean_of(&p, 0, n, 4);
        const double determinant = xx * yy - xy * xy;
        double expected =
            (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / determinant + log(determinant);
        for (int j = 0; j < 3; j++)
            expected += pow((p.of[n][j] - mean_of(&p, 0, n, j)) / deviation, 2);
        const xa_sp_cell cell = {(int32_t)p.of[n][3], (int32_t)p.of[n][4], p.colours[n], NULL};
        assert_true(fabs(xa_bass_cost(&s, 0, cell) - expected) < 1e-3 * (1 + fabs(expected)));
    }
}

static void the_simple_rings_are_48_arcs(void** state)
{
    (void)begin_test(state);
    bool is_arc[256] = {false};
    for (int first = 0; first < 8; first++)
        for (int length = 1, arc = 0; length <= 8; length++)
            is_arc[arc |= 1 << (first + length) % 8] = true;
    int simple = 0;
    for (int32_t ring = 0; ring < 256; ring++) {
        const int edges = (ring & 1) + (ring >> 2 & 1) + (ring >> 4 & 1) + (ring >> 6 & 1);
        assert_int_equal(xa_bass_is_simple(ring), is_arc[ring] && edges > 0 && edges < 4);
        simple += xa_bass_is_simple(ring);
    }
    assert_int_equal(simple, 48);
}

// The bright pixel in the middle belongs to region 1 by its colour. But 2 touches it in two arcs,
// which vetoes the move although 2 has no part in it.
static void any_neighbour_can_veto_a_move(void** state)
{
    (void)begin_test(state);
    const int32_t vetoed[] = {2, 2, 0, 1, 0, 0, 1, 1, 2}, allowed[] = {2, 2, 0, 1, 0, 0, 1, 1, 0};
    for (int is_free = 0; is_free < 2; is_free++) {
        xa_bass_model models[3] = {{.colour = {0}}, {.colour = {100}}, {.colour = {0}}};
        const xa_sp_state s = {.bass_models = models, .colour_weight = 1};
        const int32_t* labels = is_free ? allowed : vetoed;
        assert_int_equal(xa_bass_choose(&s, &labels[4], 3, (xa_sp_cell){.colour = 100}), is_free);
    }
}

// North wins, then south, then west, whichever is the pixel's own.
static void ties_go_by_direction(void** state)
{
    (void)begin_test(state);
    xa_bass_model alike[4] = {{.x = 0}};
    const xa_sp_state s = {.bass_models = alike};
    int32_t labels[] = {-1, 0, -1, 2, 3, 3, -1, 1, -1};
    const int sides[] = {1, 7, 3, 5};
    for (int32_t i = 0; i < 4; i++) {
        assert_int_equal(xa_bass_choose(&s, &labels[4], 3, (xa_sp_cell){0}), i);
        labels[sides[i]] = -1;
    }
}

int main(int argc, char** argv)
{
    (void)argc;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hastings_ratio_is_that_of_the_likelihoods),
        cmocka_unit_test(the_cost_is_that_of_the_gaussians),
        cmocka_unit_test(the_simple_rings_are_48_arcs),
        cmocka_unit_test(any_neighbour_can_veto_a_move),
        cmocka_unit_test(ties_go_by_direction),
    };
    return RUN_ON_THE_CPU(XA_OPERATION_SUPERPIXELS, tests, argv);
}
