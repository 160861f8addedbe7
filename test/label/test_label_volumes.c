// Labels and statistics of volumes and batches, against known answers and against flood fill.
#include "label/oracle.h"
#include "support/scenes.h"
#include "support/trial.h"

#include <string.h>

static const int32_t connectivities[] = {6, 18, 26};

// With every output, the image being its own values.
static request labelling(fixture* f, xa_image image, int32_t connectivity)
{
    request r = usual_stack_request(f, LABEL, image);
    r.image = r.values = image;
    r.options.label.connectivity = connectivity;
    return r;
}

// Leaves the reference's outputs in the request, once the back end and flood fill agree with them.
static request checked(fixture* f, request r)
{
    check_request(f, r);
    assert_labels_as_defined(f, &r);
    return r;
}

static int32_t components_of(fixture* f, xa_image image, int32_t connectivity)
{
    const request r = checked(f, labelling(f, image, connectivity));
    return count_of(&r, 0).count;
}

// Every pair of voxels in a cube of two, which holds each direction of a face, an edge and a
// corner.
static void faces_edges_and_corners(void** state)
{
    fixture* f = begin_test(state);
    for (int a = 0; a < 8; a++)
        for (int b = 0; b < a; b++) {
            const xa_image cube = new_stack(f, stack_size(2, 2, 2, 0), XA_U8, 1);
            AT(uint8_t, cube, a, 0) = AT(uint8_t, cube, b, 0) = 1;
            const int axes_apart = __builtin_popcount(a ^ b);
            for (int i = 0; i < 3; i++)
                assert_int_equal(components_of(f, cube, connectivities[i]),
                                 axes_apart <= i + 1 ? 1 : 2);
            assert_int_equal(components_of(f, cube, xa_label_defaults().connectivity), 1);
            free_images(f);
        }
}

// A GPU's tiles meet at multiples of 32 columns, and of two or more rows and slices. Specks of
// eight pixels stand alone across those places, so that no other path makes up for a link that is
// missed.
static void specks_across_the_faces_of_tiles(void** state)
{
    fixture* f = begin_test(state);
    const xa_image batch = new_stack(f, stack_size(560, 4, 0, 256), XA_U8, 1);
    const xa_image volume = new_stack(f, stack_size(560, 20, 20, 0), XA_U8, 1);
    for (int32_t x = 31; x < 559; x += 32)
        for (int32_t i = 0; i < 8; i++) {
            for (int32_t item = 0; item < 256; item++)
                AT(uint8_t, batch, x + i % 2, 4 * item + i / 2) = item >> i & 1;
            for (int32_t z = 3; z < 19; z += 4)
                for (int32_t y = 3; y < 19; y += 4)
                    AT(uint8_t, volume, x + i % 2, 20 * (z + i / 4) + y + i / 2 % 2) = one_in(f, 3);
        }
    for (int by_value = 0; by_value < 2; by_value++)
        for (int i = 0; i < 5; i++) {
            request r = i < 3 ? labelling(f, volume, connectivities[i])
                              : labelling(f, batch, i == 3 ? 4 : 8);
            r.options.label.by_value = by_value;
            checked(f, r);
        }
}

static void statistics_gain_z(void** state)
{
    fixture* f = begin_test(state);
    const xa_image volume = new_stack(f, stack_size(4, 3, 5, 0), XA_U8, 1);
    AT(uint8_t, volume, 1, 3 * 2 + 2) = 10; // at (1, 2, 2)
    AT(uint8_t, volume, 2, 3 * 3 + 1) = 30; // at (2, 1, 3)
    const xa_label_outputs out = checked(f, labelling(f, volume, 26)).outputs.label;
    assert_memory_equal(XA_ROW(int32_t, out.stats, 1), ((int32_t[]){1, 1, 2, 2, 2, 2, 2}), 28);
    assert_memory_equal(XA_ROW(double, out.centroids, 1), ((double[]){1.5, 1.5, 2.5}), 24);
    assert_memory_equal(XA_ROW(double, out.covariances, 1),
                        ((double[]){0.25, -0.25, 0.25, 0.25, -0.25, 0.25}), 48);
    assert_memory_equal(XA_ROW(double, out.intensity, 1), ((double[]){10, 30, 20}), 24);
}

// The image's x and y are the volume's axes `a` and `b`, and the third has length one.
static void assert_same_statistics(const request* flat, const request* thin, int a, int b)
{
    static const int begins[] = {XA_STAT_LEFT, XA_STAT_TOP, XA_STAT_FRONT};
    static const int sides[] = {XA_STAT_WIDTH, XA_STAT_HEIGHT, XA_STAT_DEPTH};
    static const int pairs[3][3] = {{0, 1, 3}, {1, 2, 4}, {3, 4, 5}};
    const xa_label_outputs *image = &flat->outputs.label, *volume = &thin->outputs.label;
    for (int32_t i = 0; i < xa_min(count_of(flat, 0).count + 1, image->stats.height); i++) {
        const int32_t* box = XA_ROW(int32_t, volume->stats, i);
        const double *mean = XA_ROW(double, volume->centroids, i),
                     *spread = XA_ROW(double, volume->covariances, i);
        const int32_t stats[] = {box[begins[a]], box[begins[b]], box[sides[a]], box[sides[b]],
                                 box[XA_STAT_AREA]};
        const double centroid[] = {mean[a], mean[b]};
        const double covariances[] = {spread[pairs[a][a]], spread[pairs[a][b]],
                                      spread[pairs[b][b]]};
        assert_memory_equal(XA_ROW(int32_t, image->stats, i), stats, sizeof stats);
        assert_memory_equal(XA_ROW(double, image->centroids, i), centroid, sizeof centroid);
        assert_memory_equal(XA_ROW(double, image->covariances, i), covariances, sizeof covariances);
    }
}

static void an_axis_of_length_one_leaves_the_image(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < 3; i++) {
        const xa_image image = random_blocks(f, 45, 37, XA_U8, 2, -2, 2);
        const request flat = checked(f, labelling(f, image, i ? 8 : 4));
        for (int unit_axis = 0; unit_axis < 3; unit_axis++) {
            const request thin =
                checked(f, labelling(f, as_thin_volume(image, unit_axis), connectivities[i]));
            assert_int_equal(count_of(&thin, 0).count, count_of(&flat, 0).count);
            assert_memory_equal(thin.outputs.label.labels.data, flat.outputs.label.labels.data,
                                sizeof(int32_t) * xa_pixel_count(&image));
            assert_same_statistics(&flat, &thin, unit_axis == 0, 1 + (unit_axis < 2));
        }
    }
}

static void full_items_stay_apart(void** state)
{
    fixture* f = begin_test(state);
    for (int32_t depth = 0; depth <= 2; depth++) {
        const xa_image batch = new_stack(f, stack_size(4, 4, depth, 2), XA_U8, 1);
        memset(batch.data, 1, xa_pixels_in_all(&batch));
        const request r = checked(f, labelling(f, batch, 8));
        assert_true(count_of(&r, 0).count == 1 && count_of(&r, 1).count == 1);
        for (int64_t i = 0; i < xa_pixels_in_all(&batch); i++)
            assert_int_equal(AT(int32_t, r.outputs.label.labels, i, 0), 1);
    }
}

// Pillars that meet only in the last slice, so that every label found before it has to change.
static void pillars_join_in_the_last_slice(void** state)
{
    fixture* f = begin_test(state);
    const xa_image volume = new_stack(f, stack_size(70, 9, 40, 0), XA_U8, 1);
    for (xa_voxel at = {0}; at.z < volume.depth; at = xa_next_voxel(&volume, at))
        XA_PIXEL(uint8_t, volume, at) =
            (at.x % 2 == 0 && at.y % 2 == 0) || at.z == volume.depth - 1;
    for (int i = 0; i < 3; i++)
        assert_int_equal(components_of(f, volume, connectivities[i]), 1);
}

static void random_stacks_equal_flood_fill(void** state)
{
    fixture* f = begin_test(state);
    for (int i = 0; i < case_count(is_emulated(f) ? 30 : 120); i++) {
        const xa_image cube = stack_size(random_between(f, 2, 14), random_between(f, 2, 12),
                                         random_between(f, 2, 10), 0);
        checked(f, random_stack_request(f, LABEL, i % 2 ? cube : random_stack_size(f, 3000)));
        free_images(f);
    }
}

static void one_item_overflows_sixteen_bits(void** state)
{
    fixture* f = begin_test(state);
    const xa_image batch = new_stack(f, stack_size(256, 256, 0, 3), XA_U8, 1);
    for (int32_t i = 0; i < 256 * 256; i++)
        AT(uint8_t, batch, i, 256) = (i + i / 256) % 2; // a checkerboard in the second item
    xa_label_options options = xa_label_defaults();
    options.connectivity = 4;
    options.by_value = true;
    options.has_background = false;
    const xa_count expected[] = {{1, XA_OK}, {65536, XA_ERROR_DATA}, {1, XA_OK}};

    xa_count counts[3] = {{0}};
    const xa_image input = place_input(f, &batch), narrow = xa_packed_like(NULL, &batch, XA_U16);
    xa_label_outputs out = {.labels = place_output_like(f, &narrow), .count = xa_on_host(counts)};
    assert_refused(f, xa_label(f->context, &input, NULL, &options, &out), XA_ERROR_DATA, "16-bit");
    assert_memory_equal(counts, expected, sizeof expected);

    out.count = place_record(f, sizeof counts);
    assert_int_equal(xa_label(f->context, &input, NULL, &options, &out),
                     f->memory == XA_MEMORY_HOST ? XA_ERROR_DATA : XA_OK);
    fetch_record(f, out.count, counts, sizeof counts);
    assert_memory_equal(counts, expected, sizeof expected);

    out.count.data = NULL;
    assert_refused(f, xa_label(f->context, &input, NULL, &options, &out), XA_ERROR_ARGUMENT,
                   "need count");
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_edges_and_corners),
        cmocka_unit_test(specks_across_the_faces_of_tiles),
        cmocka_unit_test(statistics_gain_z),
        cmocka_unit_test(an_axis_of_length_one_leaves_the_image),
        cmocka_unit_test(full_items_stay_apart),
        cmocka_unit_test(pillars_join_in_the_last_slice),
        cmocka_unit_test(random_stacks_equal_flood_fill),
        cmocka_unit_test(one_item_overflows_sixteen_bits),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
