// Splits and merges on their own.
#include "superpixels/job.h"
#include "superpixels/segmentation.h"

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

// `count` must suggest regions of under 100 pixels, so that the cells are pixels.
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
    const xa_image image = new_image(f, 27, 11, XA_U8, 1),
                   regions = new_image(f, 27, 11, XA_I32, 1);
    for (int32_t y = 1; y < 10; y++)
        for (int32_t x = 1; x < 26; x++) {
            LABEL_AT(regions, x, y) = x < 10 || x > 16 || y == 8;
            XA_ROW(uint8_t, image, y)[x] = LABEL_AT(regions, x, y) * (x < 14 ? 80 : 240);
        }
    const segmentation result = run_rounds(f, true, image, regions, 3);
    assert_int_equal(result.count, 3);
    const int32_t left = LABEL_AT(result.labels, 1, 1), right = LABEL_AT(result.labels, 25, 1);
    assert_int_not_equal(left, right);
    for (int32_t y = 1; y < 10; y++)
        for (int32_t x = 1; x < 10; x++) {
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
        const int32_t width = i % 2 ? 24 : 36, height = i % 2 ? 36 : 24;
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
        cmocka_unit_test(a_split_reaches_behind_a_neck),
        cmocka_unit_test(splits_of_ragged_regions_are_connected),
        cmocka_unit_test(merges_join_only_neighbours_whatever_the_shape),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_SUPERPIXELS, tests, argc, argv);
}
