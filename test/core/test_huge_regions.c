// The functions on regions at the limit of 2³¹ − 1 pixels, on squares whose results are known in
// closed form. Only a full run has that size, and needs the memory that test_huge.c does.
#include "support/huge.h"

static int32_t period; // of the walls

// Squares of the ids 1 and 2 in turn, with walls of 0 between them.
static uint8_t paint_squares(const scene* s, int32_t x, int32_t y)
{
    (void)s;
    const bool is_wall = x % period == period - 1 || y % period == period - 1;
    return is_wall ? 0 : 1 + (x / period + y / period) % 2;
}

// Each judge tells whether the result of a pixel is wrong.

static uint8_t byte_of(const scene* s, int64_t i)
{
    return ((const uint8_t*)s->first)[i];
}

static bool is_changed(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    return byte_of(s, i) != s->image[i];
}

static bool is_not_its_id(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    return ((const int32_t*)s->first)[i] != s->image[i];
}

static bool is_not_only_inner(const scene* s, int32_t x, int32_t y, int64_t i)
{
    const bool is_inner = x >= period && x / period < (s->width - 1) / period && y >= period;
    return byte_of(s, i) != (is_inner ? s->image[i] : 0);
}

static bool is_not_covered(const scene* s, int32_t x, int32_t y, int64_t i)
{
    return s->image[i] ? is_changed(s, x, y, i) : byte_of(s, i) != 1 && byte_of(s, i) != 2;
}

static bool is_not_its_square(const scene* s, int32_t x, int32_t y, int64_t i)
{
    const int32_t square = y / period * xa_divide_up(s->width, period) + x / period + 1;
    return ((const int32_t*)s->first)[i] != (s->image[i] ? square : 0);
}

// No square is larger than the first of its id, and ties go to the first.
static bool is_not_only_first(const scene* s, int32_t x, int32_t y, int64_t i)
{
    return byte_of(s, i) != (x < 2 * period && y < period ? s->image[i] : 0);
}

static bool is_not_swapped(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    return byte_of(s, i) != (s->image[i] ? 3 - s->image[i] : 0);
}

static bool has_id_2(const scene* s, int32_t x, int32_t y, int64_t i)
{
    (void)x, (void)y;
    return s->image[i] == 2;
}

static void check_areas(fixture* f, const scene* s)
{
    double areas[2] = {0};
    uint8_t ids[2] = {0};
    xa_count count = {0};
    run_huge(f, s,
             (request){
                 .function = MEASURE_REGIONS,
                 .image = view_of(s, s->image, XA_U8),
                 .columns = {XA_COLUMN_AREA},
                 .column_count = 1,
                 .options.on_regions = xa_regions_defaults(),
                 .outputs.table = {.ids = xa_packed_image(ids, 1, 2, XA_U8, 1, XA_MEMORY_HOST),
                                   .table = xa_packed_image(areas, 1, 2, XA_F64, 1, XA_MEMORY_HOST),
                                   .count = xa_on_host(&count)}});
    assert_int_equal(count.count, 2);
    assert_true(areas[1] == (double)visit_pixels(s, has_id_2));
}

static void regions_of_a_huge_image(void** state)
{
    // Neighbours in this list have other results, so none can pass on what the one before left.
    static const struct {
        function which;
        xa_type result;
        visitor is_wrong;
    } steps[] = {{REMOVE_SMALL, XA_U8, is_changed},  {CLEAR_BORDER, XA_U8, is_not_only_inner},
                 {FILL_HOLES, XA_U8, is_changed},    {EXPAND, XA_U8, is_not_covered},
                 {RENUMBER, XA_I32, is_not_its_id},  {WATERSHED, XA_U8, is_not_covered},
                 {SPLIT, XA_I32, is_not_its_square}, {KEEP_LARGEST, XA_U8, is_not_only_first},
                 {PEAKS, XA_I32, is_not_its_square}, {RELABEL, XA_U8, is_not_swapped}};
    uint8_t ids[] = {1, 2, 1};
    fixture* f = begin_huge(state, MEASURE_REGIONS);
    // The last row is a wall, so that each row of squares has its peaks in order.
    const int32_t full[] = {46423, 458 * 101}, small[] = {183, 8 * 11};
    const scene s = draw_huge(is_full_run() ? full : small, paint_squares);
    check_areas(f, &s);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        request r = {.function = steps[i].which,
                     .options.on_regions = xa_regions_defaults(),
                     .outputs.regions.result = view_of(&s, s.first, steps[i].result)};
        r.image = r.markers = view_of(&s, s.image, XA_U8);
        r.old_ids = xa_packed_image(ids, 1, 2, XA_U8, 1, XA_MEMORY_HOST);
        r.new_ids = xa_packed_image(ids + 1, 1, 2, XA_U8, 1, XA_MEMORY_HOST);
        r.options.on_regions.min_area = 2;
        r.options.on_regions.distance = 2;
        run_huge(f, &s, r);
        assert_int_equal(visit_pixels(&s, steps[i].is_wrong), 0);
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(regions_of_a_huge_image)};
    period = is_full_run() ? 101 : 11;
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
