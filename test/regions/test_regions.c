// Known answers and rules of the functions on regions. test/python holds them to scikit-image and
// SciPy, and the watershed to brute force.
#include "regions/columns.h"
#include "support/scenes.h"
#include "support/trial.h"

#include <math.h>
#include <string.h>

static xa_image image_of(fixture* f, int32_t width, int32_t height, xa_type type,
                         const void* pixels)
{
    const xa_image image = new_image(f, width, height, type, 1);
    memcpy(image.data, pixels, (size_t)image.stride * (size_t)height);
    return image;
}

// Its rows are separated by spaces, and '.' is 0.
static xa_image drawing(fixture* f, const char* text)
{
    const int32_t width = (int32_t)strcspn(text, " ");
    const xa_image image = new_image(f, width, ((int32_t)strlen(text) + 1) / (width + 1), XA_U8, 1);
    for (uint8_t* pixel = image.data; *text; text++)
        if (*text != ' ')
            *pixel++ = *text == '.' ? 0 : (uint8_t)(*text - '0');
    return image;
}

static request request_on(fixture* f, function which, xa_image image, xa_type result)
{
    return (request){
        .function = which,
        .image = image,
        .options.on_regions = xa_regions_defaults(),
        .outputs.regions = {.result = new_stack(f, image, result, 1),
                            .count = new_record(f, sizeof(xa_count) * xa_items(&image))}};
}

// Returns the count.
static int32_t assert_gives(fixture* f, request r, const char* text)
{
    const int32_t count = check_request(f, r).count;
    const xa_image expected = drawing(f, text), result = r.outputs.regions.result;
    for (int32_t i = 0; i < xa_pixel_count(&expected); i++) {
        const int actual =
            result.type == XA_U8 ? AT(uint8_t, result, i, 0) : AT(int32_t, result, i, 0);
        if (actual != AT(uint8_t, expected, i, 0))
            fail_msg("%s gives %d at pixel %d of %s", name_of(r.function), actual, i, text);
    }
    return count;
}

static request measuring(fixture* f, xa_image labels, xa_image values, int32_t rows,
                         const xa_column* columns, int32_t count)
{
    request r = {.function = MEASURE_REGIONS,
                 .image = labels,
                 .values = values,
                 .column_count = count,
                 .options.on_regions = xa_regions_defaults(),
                 .outputs.table = {.ids = new_image(f, 1, rows, labels.type, 1),
                                   .table = new_image(f, count, rows, XA_F64, 1),
                                   .count = new_record(f, sizeof(xa_count))}};
    memcpy(r.columns, columns, sizeof *columns * (size_t)count);
    return r;
}

static void sparse_ids_keep_their_names_in_little_memory(void** state)
{
    fixture* f = begin_test(state);
    const uint32_t ids[] = {4000000000u, 0, 7, 7, 0, 4000000000u};
    const request r = measuring(f, image_of(f, 6, 1, XA_U32, ids), (xa_image){0}, 4,
                                (xa_column[]){XA_COLUMN_AREA, XA_COLUMN_WIDTH}, 2);
    assert_int_equal(check_request(f, r).count, 2);
    assert_memory_equal(r.outputs.table.ids.data, ((uint32_t[]){7, 4000000000u}), 8);
    assert_memory_equal(r.outputs.table.table.data, ((double[]){2, 2, /**/ 2, 6}), 32);
    assert_in_range(xa_context_scratch_size(f->context), 1, 1 << 16);
}

static void ids_past_the_capacity_are_counted(void** state)
{
    fixture* f = begin_test(state);
    const request r =
        measuring(f, drawing(f, "9955.33"), (xa_image){0}, 2, (xa_column[]){XA_COLUMN_LEFT}, 1);
    assert_int_equal(check_request(f, r).count, 3);
    assert_memory_equal(r.outputs.table.table.data, ((double[]){5, 2}), 16);
}

static void intensities_are_exact(void** state)
{
    fixture* f = begin_test(state);
    const xa_column columns[] = {XA_COLUMN_INTENSITY_MEAN, XA_COLUMN_INTENSITY_STD,
                                 XA_COLUMN_INTENSITY_SUM};
    const float floats[] = {-5, -5, 1e7f - 1, 1e7f + 1, 0x1p127f, -0x1p127f, 0x1p-149f, 0x3p-149f};
    request r =
        measuring(f, drawing(f, "11223344"), image_of(f, 8, 1, XA_F32, floats), 4, columns, 3);
    check_request(f, r);
    const double of_floats[][3] = {
        {-5, 0, -10}, {1e7, 1, 2e7}, {0, 0x1p127, 0}, {0x1p-148, 0x1p-149, 0x1p-147}};
    assert_memory_equal(r.outputs.table.table.data, of_floats, sizeof of_floats);

    const uint32_t integers[] = {UINT32_MAX, UINT32_MAX - 2};
    r = measuring(f, drawing(f, "11"), image_of(f, 2, 1, XA_U32, integers), 1, columns, 3);
    check_request(f, r);
    assert_memory_equal(r.outputs.table.table.data, ((double[]){0x1p32 - 2, 1, 0x1p33 - 4}), 24);
}

static void a_hole_between_two_objects_stays_open(void** state)
{
    fixture* f = begin_test(state);
    request r =
        request_on(f, FILL_HOLES, drawing(f, "1111.333.44. 1.21.3.3.4.. 1111..33.444"), XA_U8);
    assert_gives(f, r, "1111.333.44. 1.21.333.4.. 1111..33.444");
    r = request_on(f, FILL_HOLES, drawing(f, ".11.3333 1..13.33 .11.3333"), XA_U8);
    assert_gives(f, r, ".11.3333 11113333 .11.3333");
    r.options.on_regions.max_area = 1;
    assert_gives(f, r, ".11.3333 1..13333 .11.3333");
}

static void components_are_kept_by_size_and_place(void** state)
{
    fixture* f = begin_test(state);
    request r =
        request_on(f, KEEP_LARGEST, drawing(f, "11.2.... ...21.1. .1...1.. ........"), XA_U8);
    assert_gives(f, r, "...2.... ...21.1. .....1.. ........");
    r.options.on_regions.connectivity = 4;
    r.options.on_regions.n = 2;
    assert_gives(f, r, "11.2.... ...21... ........ ........");
    r.function = REMOVE_SMALL;
    r.options.on_regions.min_area = 2;
    assert_gives(f, r, "11.2.... ...2.... ........ ........");
    r.function = CLEAR_BORDER;
    assert_gives(f, r, "........ ....1.1. .1...1.. ........");
    r = request_on(f, EXPAND, drawing(f, "7...3....5"), XA_U8);
    r.options.on_regions.distance = 2;
    assert_gives(f, r, "7773333555");
}

static void a_plateau_is_shared_by_steps_and_then_by_order(void** state)
{
    fixture* f = begin_test(state);
    request r = request_on(f, WATERSHED, drawing(f, "........."), XA_U8);
    r.markers = drawing(f, "1.......2");
    assert_gives(f, r, "111112222");
    r.image = drawing(f, "123456951");
    assert_gives(f, r, "111111222");
    r.mask = drawing(f, "11.111.1.");
    assert_gives(f, r, "11.......");
}

static void peaks_need_a_deeper_dip_than_their_prominence(void** state)
{
    fixture* f = begin_test(state);
    request r = request_on(f, PEAKS, drawing(f, "1575616.11"), XA_I32);
    assert_int_equal(assert_gives(f, r, "..1.2.3.44"), 4);
    r.options.on_regions.prominence = 1;
    assert_int_equal(assert_gives(f, r, "..1...2..."), 2);
    r.options.on_regions.prominence = 2;
    r.mask = drawing(f, "1111111.11");
    assert_int_equal(assert_gives(f, r, ".1111.2.33"), 3);
}

static void a_spiral_is_flooded_to_its_end(void** state)
{
    fixture* f = begin_test(state);
    const int32_t side = f->device == XA_DEVICE_REFERENCE ? 101 : 601;
    request r = request_on(f, WATERSHED, new_image(f, side, side, XA_U8, 1), XA_U8);
    const xa_image path = new_image(f, side, side, XA_U8, 1);
    const xa_image start = new_image(f, side, side, XA_U8, 1);
    AT(uint8_t, start, 0, 0) = AT(uint8_t, path, 0, 0) = 1;
    for (int32_t x = 0, y = 0, leg = 0, length = side - 1; length > 0; leg++) {
        for (int32_t i = 0; i < length; i++) {
            *(leg % 2 ? &y : &x) += leg % 4 < 2 ? 1 : -1;
            AT(uint8_t, path, x, y) = 1;
        }
        length -= leg && leg % 2 == 0 ? 2 : 0;
    }
    r.mask = path;
    r.markers = start;
    check_request(f, r);
    assert_same_image(&r.outputs.regions.result, &path, "the spiral");
}

static void faults_in_the_data_are_named(void** state)
{
    fixture* f = begin_test(state);
    const xa_image size = stack_size(70, 3, 0, 2);
    for (int type = XA_I8; type <= XA_I64; type += 2)
        for (int32_t x = 0; x < size.width; x += 23) {
            const xa_image ids = new_stack(f, size, (xa_type)type, 1);
            AT(uint8_t, ids, (x + 1) * xa_type_size(ids.type) - 1, 4) = 0x80;
            request r = request_on(f, RENUMBER, ids, XA_I32);
            assert_refused(f, submit(f->context, &r), XA_ERROR_DATA,
                           "labels must not hold a negative");
            assert_int_equal(count_of(&r, 0).status, XA_OK);
            r = request_on(f, WATERSHED, new_stack(f, size, XA_U8, 1), ids.type);
            r.markers = ids;
            assert_refused(f, submit(f->context, &r), XA_ERROR_DATA,
                           "markers must not hold a negative");
        }

    request r = request_on(f, RELABEL, drawing(f, "12"), XA_I8);
    r.old_ids = r.new_ids = image_of(f, 1, 2, XA_I8, (int8_t[]){1, -1});
    assert_refused(f, submit(f->context, &r), XA_ERROR_DATA, "old_ids must not hold a negative");

    r = request_on(f, PEAKS, image_of(f, 3, 1, XA_F32, (float[]){1, -NAN, 2}), XA_I32);
    r.outputs.regions.count.data = NULL;
    assert_refused(f, submit(f->context, &r), XA_ERROR_DATA, "image must not hold a NaN");
    r = request_on(f, PEAKS, r.image, XA_I32);
    r.mask = drawing(f, "1.1");
    assert_gives(f, r, "1.2");
}

static void rules_of_the_arguments(void** state)
{
    fixture* f = begin_test(state);
    request valid = usual_request(f, MEASURE_REGIONS, 20, 10);
    REFUSED(r.columns[0] = (xa_column)XA_COLUMN_KINDS, "columns must be of xa_column, not 33");
    REFUSED(r.columns[0] = XA_COLUMN_SURFACE_AREA, "surface_area needs a volume");
    REFUSED(r.values.data = NULL, "intensity_std needs values");
    REFUSED(r.column_count = -1, "column_count");
    REFUSED(r.column_count = 0, "table needs columns");
    REFUSED(r.column_count = 2, "table must be 2x256");
    REFUSED((r.columns[0] = XA_COLUMN_PERIMETER, r.options.on_regions.spacing_x = 2),
            "perimeter needs equal spacings");
    REFUSED(r.options.on_regions.spacing_z = 2, "spacing_z needs a volume");
    REFUSED(r.outputs.table.ids.type = XA_I8, "ids must be of type XA_U8");

    valid = usual_stack_request(f, WATERSHED, stack_size(20, 10, 3, 2));
    REFUSED(r.options.on_regions.connectivity = 4, "must be 6, 18 or 26 in a volume");
    REFUSED(r.options.on_regions.prominence = NAN, "prominence");
    REFUSED(r.options.on_regions.reserved[7] = 1, "reserved words of options");
    REFUSED(r.outputs.regions.reserved[0] = 1, "reserved words of outputs");
    REFUSED(r.outputs.regions.count.data = NULL, "a batch needs count");
    REFUSED(r.outputs.regions.ids = r.mask, "only xa_renumber gives ids");
    REFUSED(r.outputs.regions.result.type = XA_I8, "result must be of type XA_U8");
    REFUSED(r.markers.data = NULL, "markers must not be null");

    valid = usual_request(f, RELABEL, 20, 10);
    REFUSED(r.new_ids.height--, "new_ids must be 1x256");
    REFUSED(r.new_ids.data = NULL, "together");
}

// As the manual states it, for regions of the usual size.
static void memory_follows_the_pixels(void** state)
{
    fixture* f = begin_test(state);
    if (f->device == XA_DEVICE_REFERENCE || f->context->options.threads > 1)
        skip();
    static const int bytes[FUNCTIONS][2] = {
        // On the CPU, and on CUDA, where 8-bit ids need no room for a sort.
        [MEASURE_REGIONS] = {1, 1}, [RELABEL] = {1, 1},       [RENUMBER] = {1, 1},
        [KEEP_LARGEST] = {9, 17},   [REMOVE_SMALL] = {9, 12}, [CLEAR_BORDER] = {9, 12},
        [FILL_HOLES] = {9, 12},     [EXPAND] = {10, 10},      [WATERSHED] = {19, 19},
        [PEAKS] = {24, 14},         [SPLIT] = {32, 24}};
    for (function which = MEASURE_REGIONS; which < FUNCTIONS; which++) {
        request r = usual_request(f, which, 1000, 600);
        r.image = random_blocks(f, 1000, 600, XA_U8, 20, -127, 255);
        xa_release_all_buffers(f->engine);
        assert_int_equal(submit(f->context, &r), XA_OK);
        assert_in_range(xa_context_scratch_size(f->context), 1,
                        bytes[which][f->device == XA_DEVICE_CUDA] * 1000 * 600);
        free_images(f);
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sparse_ids_keep_their_names_in_little_memory),
        cmocka_unit_test(ids_past_the_capacity_are_counted),
        cmocka_unit_test(intensities_are_exact),
        cmocka_unit_test(a_hole_between_two_objects_stays_open),
        cmocka_unit_test(components_are_kept_by_size_and_place),
        cmocka_unit_test(a_plateau_is_shared_by_steps_and_then_by_order),
        cmocka_unit_test(peaks_need_a_deeper_dip_than_their_prominence),
        cmocka_unit_test(a_spiral_is_flooded_to_its_end),
        cmocka_unit_test(faults_in_the_data_are_named),
        cmocka_unit_test(rules_of_the_arguments),
        cmocka_unit_test(memory_follows_the_pixels),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_REGIONS, tests, argc, argv);
}
