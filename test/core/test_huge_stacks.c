// Volumes at the limit and batches of more than 2³¹ pixels, in patterns whose results are known in
// closed form. Only a full run has those sizes, and needs the memory that test_huge.c does.
#include "support/huge.h"

#include <math.h>

static int32_t period; // of the walls

// The voxel in row y of all the planes.
static xa_voxel voxel_of(const scene* s, int32_t x, int32_t y)
{
    const int32_t plane = y / s->stack.height, slices = xa_slices(&s->stack);
    return (xa_voxel){x, y % s->stack.height, plane % slices, plane / slices};
}

static int32_t cells_along(int32_t side)
{
    return (side - 1) / period + 1;
}

static bool is_wall(int32_t at)
{
    return at % period == period - 1;
}

static uint8_t paint_cubes(const scene* s, int32_t x, int32_t y)
{
    const xa_voxel at = voxel_of(s, x, y);
    return !is_wall(at.x) && !is_wall(at.y) && !is_wall(at.z);
}

static int32_t cube_of(const scene* s, xa_voxel at)
{
    const int32_t row = at.z / period * cells_along(s->stack.height) + at.y / period;
    return row * cells_along(s->width) + at.x / period + 1;
}

static bool is_not_its_cube(const scene* s, int32_t x, int32_t y, int64_t i)
{
    return ((int32_t*)s->first)[i] != (s->image[i] ? cube_of(s, voxel_of(s, x, y)) : 0);
}

static void check_label(fixture* f, xa_image size)
{
    const scene s = draw_huge_stack(size, paint_cubes);
    xa_count* counts = new_image(f, sizeof(xa_count), xa_items(&size), XA_U8, 1).data;
    run_huge(f, &s,
             (request){.function = LABEL,
                       .image = view_of(&s, s.image, XA_U8),
                       .options.label = xa_label_defaults(),
                       .outputs.label = {.labels = view_of(&s, s.first, XA_I32),
                                         .count = xa_on_host(counts)}});
    assert_int_equal(visit_pixels(&s, is_not_its_cube), 0);
    const xa_voxel last = voxel_of(&s, s.width - 1, s.height - 1);
    for (int32_t item = 0; item < xa_items(&size); item++)
        assert_int_equal(counts[item].count, cube_of(&s, last));
}

// Each item has one zero, near its end and at another x than in the item before.
static xa_voxel zero_of(const scene* s, int32_t item)
{
    return (xa_voxel){s->width - 1 - item % s->width, s->stack.height - 1, xa_slices(&s->stack) - 1,
                      item};
}

static int64_t square_to_zero(const scene* s, xa_voxel at)
{
    const xa_voxel zero = zero_of(s, at.item);
    const int64_t dx = zero.x - at.x, dy = zero.y - at.y, dz = zero.z - at.z;
    return dx * dx + dy * dy + dz * dz;
}

static uint8_t paint_one_zero(const scene* s, int32_t x, int32_t y)
{
    return square_to_zero(s, voxel_of(s, x, y)) != 0;
}

static bool misses_the_zero(const scene* s, int32_t x, int32_t y, int64_t i)
{
    const xa_voxel at = voxel_of(s, x, y);
    return ((float*)s->first)[i] != (float)sqrt((double)square_to_zero(s, at)) ||
           ((int32_t*)s->second)[i] != xa_index_of(&s->stack, zero_of(s, at.item));
}

static void check_distance(fixture* f, xa_image size)
{
    const scene s = draw_huge_stack(size, paint_one_zero);
    request r = blank_request(DISTANCE, 1, 1);
    r.image = view_of(&s, s.image, XA_U8);
    r.outputs.distance.distance = view_of(&s, s.first, XA_F32);
    r.outputs.distance.nearest = view_of(&s, s.second, XA_I32);
    run_huge(f, &s, r);
    assert_int_equal(visit_pixels(&s, misses_the_zero), 0);
}

static void check_minmax(fixture* f, xa_image size)
{
    const scene s = draw_huge_stack(size, paint_one_zero);
    xa_minmax_result* results = new_image(f, sizeof *results, xa_items(&size), XA_U8, 1).data;
    run_huge(f, &s,
             (request){.function = MINMAX,
                       .image = view_of(&s, s.image, XA_U8),
                       .outputs.minmax.results = xa_on_host(results)});
    for (int32_t item = 0; item < xa_items(&size); item++) {
        const xa_minmax_result* found = &results[item];
        assert_int_equal(
            square_to_zero(&s, (xa_voxel){found->min.x, found->min.y, found->min_z, item}), 0);
        assert_true(found->max.value == 1 && !found->max.x && !found->max.y && !found->max_z);
    }
}

static void check_sizes(fixture* f, void (*check)(fixture*, xa_image))
{
    const xa_image full[] = {stack_size(1290, 1290, 1290, 0), stack_size(1021, 1031, 1030, 2),
                             stack_size(127, 129, 0, 133000)};
    const xa_image small[] = {stack_size(30, 30, 30, 0), stack_size(21, 31, 17, 2),
                              stack_size(13, 15, 0, 100)};
    for (int i = 0; i < 3; i++)
        check(f, is_full_run() ? full[i] : small[i]);
}

static void labels_of_huge_stacks(void** state)
{
    check_sizes(begin_huge(state, LABEL), check_label);
}

static void distances_in_huge_stacks(void** state)
{
    check_sizes(begin_huge(state, DISTANCE), check_distance);
}

static void extrema_of_huge_stacks(void** state)
{
    check_sizes(begin_huge(state, MINMAX), check_minmax);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_of_huge_stacks),
        cmocka_unit_test(distances_in_huge_stacks),
        cmocka_unit_test(extrema_of_huge_stacks),
    };
    period = is_full_run() ? 101 : 7;
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
