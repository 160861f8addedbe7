// Distances in volumes and batches, to other values and to the border, against known answers and
// against their definition.
#include "distance/oracle.h"
#include "support/trial.h"

#include <math.h>
#include <string.h>

// Returns the reference's outputs, once the back end has given the same, with and without the
// nearest sites.
static distance_maps transform(fixture* f, xa_image image, xa_distance_options options,
                               xa_type type)
{
    const distance_maps out = new_distance_maps(f, &image, type);
    request r = {.function = DISTANCE, .image = image, .options.distance = options};
    r.outputs.distance.distance = out.distance;
    check_request(f, r);
    r.outputs.distance.nearest = out.nearest;
    check_request(f, r);
    return out;
}

static xa_distance_options with_spacing(double x, double y, double z)
{
    xa_distance_options options = xa_distance_defaults();
    options.spacing_x = x;
    options.spacing_y = y;
    options.spacing_z = z;
    return options;
}

// Ones, with a few zeros for sites.
static xa_image few_sites(fixture* f, xa_image size, int sites)
{
    const xa_image image = new_stack(f, size, XA_U8, 1);
    const int32_t pixels = (int32_t)xa_pixels_in_all(&size);
    memset(image.data, 1, pixels);
    for (int i = 0; i < sites; i++)
        AT(uint8_t, image, random_between(f, 0, pixels - 1), 0) = 0;
    return image;
}

static void each_metric_counts_z(void** state)
{
    fixture* f = begin_test(state);
    const xa_image volume = few_sites(f, stack_size(3, 4, 7, 0), 0);
    AT(uint8_t, volume, 0, 0) = 0;
    const xa_voxel corner = {2, 3, 6, 0};
    xa_distance_options options = xa_distance_defaults();
    const float expected[] = {7, 11, 6};
    for (options.metric = 0; options.metric <= XA_METRIC_CHESSBOARD; options.metric++) {
        const distance_maps got = transform(f, volume, options, XA_F32);
        assert_true(XA_PIXEL(float, got.distance, corner) == expected[options.metric]);
    }
    const distance_maps spaced = transform(f, volume, with_spacing(1.5, 4, 2.0 / 3), XA_F32);
    assert_true(XA_PIXEL(float, spaced.distance, corner) == 13); // 3² + 12² + 4² = 13²
}

static void objects_that_touch(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = new_image(f, 6, 5, XA_U8, 1);
    for (int32_t y = 0; y < 5; y++)
        memcpy(XA_ROW(uint8_t, image, y), (uint8_t[]){1, 1, 1, 2, 2, 0}, 6);
    xa_distance_options options = xa_distance_defaults();
    options.to = XA_SITES_OTHER;
    distance_maps got = transform(f, image, options, XA_F32);
    for (int32_t y = 0; y < 5; y++)
        assert_memory_equal(XA_ROW(float, got.distance, y), ((float[]){3, 2, 1, 1, 1, 0}), 24);
    options.border = true;
    got = transform(f, image, options, XA_F32);
    assert_memory_equal(XA_ROW(float, got.distance, 2), ((float[]){1, 2, 1, 1, 1, 0}), 24);
    // The outside has no name, and loses the tie at the second pixel.
    assert_memory_equal(XA_ROW(int32_t, got.nearest, 2), ((int32_t[]){-1, 15, 15, 14, 17, 17}), 24);
}

static void a_volume_of_one_slice_has_a_border_in_z(void** state)
{
    fixture* f = begin_test(state);
    xa_distance_options options = xa_distance_defaults();
    options.border = true;
    for (int32_t depth = 0; depth <= 1; depth++) {
        const distance_maps got =
            transform(f, few_sites(f, stack_size(5, 5, depth, 0), 0), options, XA_I32);
        assert_int_equal(AT(int32_t, got.distance, 2, 2), depth ? 1 : 9);
    }
}

static void an_item_without_a_site_is_infinite(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t depth = 0; depth <= 2; depth += 2) {
        const xa_image batch = few_sites(f, stack_size(7, 3, depth, 3), 0);
        const int32_t pixels = (int32_t)xa_pixel_count(&batch);
        AT(uint8_t, batch, pixels - 1, 0) = AT(uint8_t, batch, 2 * pixels, 0) = 0;
        const distance_maps got = transform(f, batch, xa_distance_defaults(), XA_F32);
        const float* distances = got.distance.data;
        const int32_t* nearest = got.nearest.data;
        for (int32_t i = 0; i < pixels; i++) {
            assert_true(distances[pixels + i] == INFINITY && nearest[pixels + i] == -1);
            assert_true(nearest[i] == pixels - 1 && nearest[2 * pixels + i] == 0);
            assert_true(distances[pixels - 1 - i] == distances[2 * pixels + i]);
        }
        assert_true(distances[0] == sqrtf(depth ? 41 : 40));
    }
}

// To the last bit, even where the spacings have no simple ratio.
static void an_axis_of_length_one_leaves_the_image(void** state)
{
    fixture* f = begin_test(state);
    static const double spacings[][3] = {
        {1, 1, 1}, {0.5, 3, 7}, {0.976562, 0.7031, 2.1}, {3.14159265, 1, 0.31}};
    for (int i = 0; i < 6; i++) {
        const double* s = spacings[xa_max(i - 2, 0)];
        const xa_distance_options by_unit_axis[] = {with_spacing(s[2], s[0], s[1]),
                                                    with_spacing(s[0], s[2], s[1]),
                                                    with_spacing(s[0], s[1], s[2])};
        const xa_image image = few_sites(f, stack_size(45, 37, 0, 0), 30);
        xa_distance_options options = with_spacing(s[0], s[1], 1);
        const xa_metric metric = options.metric = i < 3 ? (xa_metric)i : XA_METRIC_EUCLIDEAN;
        const distance_maps flat = transform(f, image, options, XA_F32);
        for (int axis = 0; axis < 3; axis++) {
            options = by_unit_axis[axis];
            options.metric = metric;
            const distance_maps thin = transform(f, as_thin_volume(image, axis), options, XA_F32);
            assert_memory_equal(thin.distance.data, flat.distance.data, 4 * xa_pixel_count(&image));
            assert_memory_equal(thin.nearest.data, flat.nearest.data, 4 * xa_pixel_count(&image));
        }
    }
}

// Multiples of a quarter, with which doubles are exact and so see the same ties.
static void draw_exact_spacings(fixture* f, request* r)
{
    xa_distance_options* options = &r->options.distance;
    if (options->metric != XA_METRIC_EUCLIDEAN || r->outputs.distance.distance.type != XA_F32)
        return;
    const int32_t spread = random_between(f, 0, 3);
    options->spacing_x = 1 + random_between(f, -spread, 2 * spread) / 4.0;
    options->spacing_y = 1 + random_between(f, -spread, 2 * spread) / 4.0;
    options->spacing_z = r->image.depth ? 1 + random_between(f, -spread, 2 * spread) / 4.0 : 1;
}

// Volumes, images, and stacks of any proportions in turn, with every option and type.
static void random_stacks_equal_the_definition(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(is_emulated(f) ? 45 : 240); i++) {
        const int32_t width = random_between(f, 2, 10), height = random_between(f, 2, 9);
        const xa_image sizes[] = {stack_size(width, height, random_between(f, 2, 8), 0),
                                  stack_size(2 * width, 2 * height, 0, 0),
                                  random_stack_size(f, 600)};
        request r = random_stack_request(f, DISTANCE, sizes[i % 3]);
        xa_distance_options* options = &r.options.distance;
        draw_exact_spacings(f, &r);
        options->max_distance /= 8;                        // so that it is less than these sides
        if (i % 4 == 0 && options->to != XA_SITES_NONZERO) // far sites have the most ties
            r.image = few_sites(f, r.image, random_between(f, 1, 12));
        const xa_type type = r.outputs.distance.distance.type;
        const distance_maps got = transform(f, r.image, *options, type);
        const distance_maps expected = typed_distance_by_definition(f, &r.image, options, type);
        assert_same_image(&got.distance, &expected.distance, "distance in case %d", i);
        assert_same_image(&got.nearest, &expected.nearest, "nearest in case %d", i);
        free_images(f);
    }
}

// A GPU shares so few lines among several blocks.
static void long_thin_stacks_equal_the_definition(void** state)
{
    fixture* f = begin_test(state);
    const xa_image sizes[] = {stack_size(2, 1100, 0, 0), stack_size(1, 2100, 0, 2),
                              stack_size(1, 2, 2100, 0)};
    for (int i = 0; i < 6; i++) {
        const xa_image image = few_sites(f, sizes[i / 2], i % 3 ? 3 : 150);
        xa_distance_options options = xa_distance_defaults();
        options.to = i % 2 ? XA_SITES_ZERO : XA_SITES_OTHER;
        const distance_maps got = transform(f, image, options, XA_F32);
        const distance_maps expected = distance_by_definition(f, &image, &options);
        assert_same_image(&got.distance, &expected.distance, "distance in case %d", i);
        assert_same_image(&got.nearest, &expected.nearest, "nearest in case %d", i);
        free_images(f);
    }
}

// Four sites are 3 from the origin under the chessboard metric. In the last slice, (2, 2, 3) is
// nearer within the slice than (3, 0, 3), and so keeps it from winning by L1.
static void each_slice_puts_forward_one_site(void** state)
{
    fixture* f = begin_test(state);
    const xa_image volume = few_sites(f, stack_size(4, 4, 4, 0), 0);
    const xa_voxel sites[] = {{3, 3, 2, 0}, {3, 0, 3, 0}, {2, 2, 3, 0}, {3, 3, 3, 0}};
    for (int i = 0; i < 4; i++)
        XA_PIXEL(uint8_t, volume, sites[i]) = 0;
    xa_distance_options options = xa_distance_defaults();
    options.metric = XA_METRIC_CHESSBOARD;
    const distance_maps got = transform(f, volume, options, XA_I32);
    assert_int_equal(AT(int32_t, got.nearest, 0, 0), xa_index_of(&volume, sites[2]));
}

static void sites_that_meet_at_a_corner_are_one_component(void** state)
{
    fixture* f = begin_test(state);
    const xa_image volume = few_sites(f, stack_size(2, 2, 4, 0), 0);
    const xa_voxel sites[] = {{0, 0, 0, 0}, {1, 1, 1, 0}, {1, 1, 3, 0}};
    for (int i = 0; i < 3; i++)
        XA_PIXEL(uint8_t, volume, sites[i]) = 0;
    xa_distance_options options = xa_distance_defaults();
    options.naming = XA_SITE_COMPONENT;
    const distance_maps got = transform(f, volume, options, XA_F32);
    for (int i = 0; i < 3; i++)
        assert_int_equal(XA_PIXEL(int32_t, got.nearest, sites[i]), i < 2 ? 1 : 2);
}

static double length_between(const xa_distance_options* options, xa_voxel a, xa_voxel b)
{
    return hypot(hypot((a.x - b.x) * options->spacing_x, (a.y - b.y) * options->spacing_y),
                 (a.z - b.z) * options->spacing_z);
}

// Two ratios are each rounded by up to 2⁻²⁶ in the square, which moves a distance by up to 2⁻²⁶ of
// itself. The float adds 2⁻²⁴.
static void three_spacings_keep_the_error_bound(void** state)
{
    fixture* f = begin_test(state);
    static const double usual[][3] = {
        {0.976562, 0.976562, 2}, {0.1625, 0.1625, 0.29}, {1.00001, 1, 0.99999}, {1e-6, 4e-3, 7e-5}};
    for (int i = 0; i < case_count(is_emulated(f) ? 8 : 40); i++) {
        double s[3];
        for (int axis = 0; axis < 3; axis++)
            s[axis] = i < 4 ? usual[i][axis] : random_between(f, 200000, 3000000) / 1e6;
        const xa_distance_options options = with_spacing(s[0], s[1], s[2]);
        const xa_image volume = few_sites(f, stack_size(17, 13, 11, 0), 6);
        const distance_maps got = transform(f, volume, options, XA_F32);
        const xa_image truly_nearest = distance_by_definition(f, &volume, &options).nearest;
        for (xa_voxel at = {0}; at.z < volume.depth; at = xa_next_voxel(&volume, at)) {
            const double exact = length_between(
                &options, at, xa_voxel_at(&volume, XA_PIXEL(int32_t, truly_nearest, at)));
            const double named = length_between(
                &options, at, xa_voxel_at(&volume, XA_PIXEL(int32_t, got.nearest, at)));
            assert_true(fabs(XA_PIXEL(float, got.distance, at) - exact) <=
                        (0x1p-24 + 0x1p-26) * exact);
            assert_true(fabs(named - exact) <= 0x1p-26 * exact);
        }
        free_images(f);
    }
}

// Release 1.0.0 had a reserved word there.
static void an_image_takes_zero_for_spacing_z(void** state)
{
    fixture* f = begin_test(state);
    const xa_image image = few_sites(f, stack_size(20, 9, 0, 0), 3);
    for (int is_spaced = 0; is_spaced < 2; is_spaced++) {
        const xa_type type = is_spaced ? XA_F32 : XA_I32;
        const distance_maps old = transform(f, image, with_spacing(1 + is_spaced, 1, 0), type);
        const distance_maps now = transform(f, image, with_spacing(1 + is_spaced, 1, 1), type);
        assert_same_image(&old.distance, &now.distance, "a spacing_z of 0");
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_metric_counts_z),
        cmocka_unit_test(objects_that_touch),
        cmocka_unit_test(a_volume_of_one_slice_has_a_border_in_z),
        cmocka_unit_test(an_item_without_a_site_is_infinite),
        cmocka_unit_test(an_axis_of_length_one_leaves_the_image),
        cmocka_unit_test(random_stacks_equal_the_definition),
        cmocka_unit_test(long_thin_stacks_equal_the_definition),
        cmocka_unit_test(each_slice_puts_forward_one_site),
        cmocka_unit_test(sites_that_meet_at_a_corner_are_one_component),
        cmocka_unit_test(three_spacings_keep_the_error_bound),
        cmocka_unit_test(an_image_takes_zero_for_spacing_z),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_DISTANCE, tests, argc, argv);
}
