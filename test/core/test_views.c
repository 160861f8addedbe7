// The geometry of views, against marking the bytes that they cover.
#include "support/trial.h"

enum { AXES = 4, ARENA_BYTES = 4096 };

// How many pixels of a view lie on each byte of `arena`.
typedef struct cover {
    uint8_t pixels[ARENA_BYTES];
} cover;

static char arena[ARENA_BYTES];

static cover cover_of(const xa_image* view)
{
    cover covered = {{0}};
    for (int64_t i = 0; i < xa_pixels_in_all(view); i++) {
        const xa_voxel at = xa_voxel_at(view, (uint32_t)i);
        const ptrdiff_t first = (char*)&XA_PIXEL(uint16_t, *view, at) - arena;
        assert_in_range(first, 0, ARENA_BYTES - 2);
        covered.pixels[first]++;
        covered.pixels[first + 1]++;
    }
    return covered;
}

static bool share_a_byte(const xa_image* a, const xa_image* b)
{
    const cover of_a = cover_of(a), of_b = cover_of(b);
    for (int i = 0; i < ARENA_BYTES; i++)
        if (of_a.pixels[i] && of_b.pixels[i])
            return true;
    return false;
}

static bool covers_a_byte_twice(const xa_image* view)
{
    const cover covered = cover_of(view);
    for (int i = 0; i < ARENA_BYTES; i++)
        if (covered.pixels[i] > 1)
            return true;
    return false;
}

// Pixels of 16 bits along x, y, z and the items.
typedef struct array {
    char* first;
    int32_t lengths[AXES];
    ptrdiff_t strides[AXES];
} array;

static xa_image view_of(array a)
{
    xa_image view = stack_size(a.lengths[0], a.lengths[1], a.lengths[2], a.lengths[3]);
    view.data = a.first;
    view.type = XA_U16;
    view.channels = 1;
    view.stride = a.strides[1];
    view.slice_stride = a.strides[2];
    view.item_stride = a.strides[3];
    return xa_with_strides(view);
}

static array with_any_strides(fixture* f)
{
    array a = {
        arena + ARENA_BYTES / 2 + random_between(f, -20, 20), {random_between(f, 1, 3)}, {2}};
    for (int axis = 1; axis < AXES; axis++) {
        a.lengths[axis] = random_between(f, 1, 3);
        const int32_t step = random_between(f, 1, 6) << random_between(f, 0, 4);
        a.strides[axis] = random_between(f, 0, 3) ? step : -step;
    }
    return a;
}

// Without gaps, with the axes after x in any order, and some of them reversed.
static array dense_array(fixture* f)
{
    array a = {arena, {random_between(f, 2, 4)}, {2}};
    const int innermost = random_between(f, 0, 2), turn = random_between(f, 1, 2);
    ptrdiff_t step = a.strides[0] * a.lengths[0];
    for (int i = 0; i < AXES - 1; i++) {
        const int axis = 1 + (innermost + i * turn) % 3;
        const bool is_reversed = random_between(f, 0, 3) == 0;
        a.lengths[axis] = random_between(f, 2, 4);
        a.strides[axis] = is_reversed ? -step : step;
        a.first += is_reversed ? step * (a.lengths[axis] - 1) : 0;
        step *= a.lengths[axis];
    }
    return a;
}

static array part_of(array a, int axis, int32_t begin, int32_t end)
{
    a.first += begin * a.strides[axis];
    a.lengths[axis] = end - begin;
    return a;
}

static array random_part(fixture* f, array a, int axis)
{
    const int32_t begin = random_between(f, 0, a.lengths[axis] - 1);
    return part_of(a, axis, begin, random_between(f, begin + 1, a.lengths[axis]));
}

static void no_shared_byte_goes_unnoticed(void** state)
{
    fixture* f = begin_test(state);
    int distinct = 0, apart = 0;
    const int cases = case_count(5000);
    for (int i = 0; i < cases; i++) {
        const xa_image a = view_of(with_any_strides(f)), b = view_of(with_any_strides(f));
        if (xa_has_distinct_pixels(&a)) {
            assert_false(covers_a_byte_twice(&a));
            distinct++;
        }
        if (!xa_overlap(&a, &b)) {
            assert_false(share_a_byte(&a, &b));
            apart++;
        }
    }
    assert_true(distinct > cases / 10 && apart > cases / 10);
}

static void parts_of_one_array_are_told_apart_exactly(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(5000); i++) {
        array whole = dense_array(f);
        const int along = i % AXES;
        for (int axis = 0; axis < AXES; axis++)
            whole = axis != along && random_between(f, 0, 1) ? random_part(f, whole, axis) : whole;
        const xa_image a = view_of(random_part(f, whole, along)),
                       b = view_of(random_part(f, whole, along));
        assert_true(xa_has_distinct_pixels(&a));
        assert_int_equal(xa_overlap(&a, &b), share_a_byte(&a, &b));
    }
}

static void the_extent_is_from_the_first_byte_to_the_last(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(500); i++) {
        const xa_image view = view_of(with_any_strides(f));
        const cover covered = cover_of(&view);
        int begin = 0, end = ARENA_BYTES;
        while (!covered.pixels[begin])
            begin++;
        while (!covered.pixels[end - 1])
            end--;
        assert_int_equal(xa_extent_of(&view).begin, (uintptr_t)&arena[begin]);
        assert_int_equal(xa_extent_of(&view).size, end - begin);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_shared_byte_goes_unnoticed),
        cmocka_unit_test(parts_of_one_array_are_told_apart_exactly),
        cmocka_unit_test(the_extent_is_from_the_first_byte_to_the_last),
    };
    char* no_device_matters[] = {"test_views", "reference"};
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, 2, no_device_matters);
}
