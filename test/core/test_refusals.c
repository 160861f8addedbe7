// A call that breaks a rule gets a message naming it, and its outputs stay untouched.
#include "support/trial.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 20, HEIGHT = 10 };

static request valid_request(fixture* f, function which)
{
    return place_trial(f, usual_request(f, which, WIDTH, HEIGHT)).placed;
}

// Spoils a copy `r` of the request `valid`, and expects a refusal.
#define REFUSED(change, words)                                                                     \
    do {                                                                                           \
        request r = valid;                                                                         \
        (change);                                                                                  \
        assert_refused(f, submit(f->context, &r), XA_ERROR_ARGUMENT, words);                       \
    } while (0)

// The same for a copy `view` of its argument `p`, which the message must name.
#define VIEW_REFUSED(change, words)                                                                \
    do {                                                                                           \
        xa_image view = argument(&valid, p);                                                       \
        (change);                                                                                  \
        REFUSED(set_argument(&r, p, view), p->name);                                               \
        assert_non_null(strstr(xa_context_message(f->context), words));                            \
    } while (0)

static void refuses_malformed_view(fixture* f, const request valid, const parameter* p)
{
    VIEW_REFUSED(view.width = 0, "must not be empty");
    VIEW_REFUSED(view.height = INT32_MIN, "must not be empty");
    VIEW_REFUSED(view.channels = -1, "channel");
    VIEW_REFUSED(view.channels = 5, "channel");
    VIEW_REFUSED(view.type = (xa_type)99, "not an unknown type");
    VIEW_REFUSED(view.stride = (ptrdiff_t)xa_row_bytes(&view) - 1, "the stride of");
    VIEW_REFUSED(view.reserved[0] = 1, "reserved");
    // The first argument sets the size of the others.
    if (p != parameters_of(valid.function))
        VIEW_REFUSED(view.width++, "must be");
}

static void malformed_views(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f) {
        const request valid = valid_request(f, which);
        FOR_EACH_PARAMETER (p, &valid) {
            VIEW_REFUSED(view.memory = (xa_memory)7, "xa_memory");
            if (!is_record(p))
                refuses_malformed_view(f, valid, p);
        }
        const parameter* p = parameters_of(which);
        VIEW_REFUSED(view.data = NULL, "must not be null");
        assert_outputs_untouched(f, &valid);
    }
}

static void a_host_pointer_is_no_device_memory(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f) {
        const trial t = place_trial(f, usual_request(f, which, WIDTH, HEIGHT));
        const request valid = t.placed;
        FOR_EACH_PARAMETER (p, &valid)
            for (xa_memory memory = XA_MEMORY_CUDA; memory <= XA_MEMORY_OPENCL; memory++)
                VIEW_REFUSED((view = argument(&t.expected, p), view.memory = memory),
                             memory == f->engine->backend->memory ? "is said to be in"
                                                                  : "cannot reach");
        assert_outputs_untouched(f, &valid);
    }
}

// Also on the CPU, where it would crash.
static void a_device_pointer_is_no_host_memory(void** state)
{
    fixture* f = begin_test(state);
    if (f->memory != XA_MEMORY_CUDA || is_emulated(f))
        skip();
    const xa_device devices[] = {XA_DEVICE_AUTO, XA_DEVICE_CPU, XA_DEVICE_CUDA};
    FOR_EACH_FUNCTION (which, f) {
        const trial t = place_trial(f, usual_request(f, which, WIDTH, HEIGHT));
        const request valid = t.expected;
        FOR_EACH_PARAMETER (p, &valid)
            for (int i = 0; i < 3; i++) {
                f->context->options.device = devices[i];
                VIEW_REFUSED((view = argument(&t.placed, p), view.memory = XA_MEMORY_HOST),
                             "is a CUDA pointer");
            }
        assert_outputs_untouched(f, &t.placed);
    }
}

static void an_output_overlaps_nothing(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f) {
        const request valid = valid_request(f, which);
        FOR_EACH_PARAMETER (p, &valid)
            FOR_EACH_PARAMETER (q, &valid) {
                const xa_image other = argument(&valid, q);
                if (p != q && p->role != INPUT)
                    VIEW_REFUSED((view.data = other.data, view.offset = other.offset),
                                 "must not overlap");
            }
        assert_outputs_untouched(f, &valid);
    }
}

static void two_parts_of_one_image_do_not_overlap(void** state)
{
    fixture* f = begin_test(state);
    if (!offers(f, DISTANCE))
        skip();
    xa_image left = place_output(f, 16, 6, XA_I32, 1);
    left.width = 8;
    xa_image right = left;
    right.offset += 7 * sizeof(int32_t);
    for (int i = 0; i < 4; i++) {
        right.offset += i == 2 ? sizeof(int32_t) : 0;
        const xa_distance_outputs outputs = {.distance = i % 2 ? left : right};
        assert_int_equal(xa_distance(f->context, i % 2 ? &right : &left, NULL, &outputs),
                         i < 2 ? XA_ERROR_ARGUMENT : XA_OK);
    }
}

static fixture* begin_with(void** state, function which, request* valid)
{
    fixture* f = begin_test(state);
    if (!offers(f, which))
        skip();
    *valid = valid_request(f, which);
    return f;
}

static void rules_of_label(void** state)
{
    request valid;
    fixture* f = begin_with(state, LABEL, &valid);
    REFUSED(r.image.type = XA_F32, "image must be of type");
    REFUSED(r.image.channels = 3, "image must have 1 channel, not 3");
    REFUSED(r.values.data = NULL, "together");
    REFUSED(r.options.label.connectivity = 6, "connectivity must be 4 or 8");
    REFUSED(r.options.label.has_background = false, "needs a background");
    REFUSED(r.options.label.background = 256, "background must be a value");
    REFUSED(r.options.label.min_area = -1, "min_area");
    REFUSED(r.options.label.method = XA_LABEL_UF, "a named method needs");
    REFUSED(r.options.label.numbering = XA_NUMBERING_FIRST_PIXEL, "stats needs consecutive");
    REFUSED((r.options.label.numbering = XA_NUMBERING_FIRST_PIXEL,
             r.outputs.label.labels.type = XA_U16),
            "first-pixel");
    REFUSED(r.outputs.label.labels.width = 2, "labels must be 20x10, not 2x10");
    REFUSED(r.outputs.label.labels.type = XA_U8, "labels must be of type XA_U16 or XA_I32");
    REFUSED(r.outputs.label.centroids.height--, "centroids must be 2x256");
    REFUSED(r.options.label.reserved[7] = 1, "reserved words of options");
    REFUSED(r.outputs.label.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_label(f->context, &valid.image, NULL, NULL, NULL), XA_ERROR_ARGUMENT,
                   "outputs");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_distance(void** state)
{
    request valid;
    fixture* f = begin_with(state, DISTANCE, &valid);
    REFUSED(r.image.type = XA_F32, "image must be of type");
    REFUSED(r.options.distance.to = XA_SITES_OTHER + 1, "to must be");
    REFUSED(r.options.distance.metric = (xa_metric)3, "metric must be");
    REFUSED(r.options.distance.naming = (xa_site_naming)3, "naming must be");
    REFUSED(r.options.distance.method = (xa_distance_method)2, "method must be");
    REFUSED(r.options.distance.max_distance = -1, "max_distance");
    REFUSED(r.options.distance.max_distance = NAN, "max_distance");
    REFUSED(r.options.distance.spacing_x = 0, "spacing_x");
    REFUSED(r.options.distance.spacing_y = NAN, "spacing_y");
    REFUSED(r.options.distance.spacing_y = 5000, "factor of 4096");
    REFUSED((r.options.distance.spacing_x = 2, r.options.distance.metric = XA_METRIC_L1),
            "Euclidean");
    REFUSED((r.options.distance.is_signed = true, r.options.distance.naming = XA_SITE_RANK),
            "naming");
    REFUSED((r.options.distance.spacing_x = 2, r.outputs.distance.distance.type = XA_U8), "XA_F32");
    REFUSED((r.options.distance.is_signed = true, r.outputs.distance.distance.type = XA_U8),
            "signed type");
    REFUSED(r.outputs.distance.distance.type = XA_U16, "distance must be of type");
    REFUSED(r.outputs.distance.nearest.type = XA_F32, "nearest must be of type XA_I32");
    REFUSED(r.options.distance.reserved[5] = 1, "reserved words of options");
    REFUSED(r.outputs.distance.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_distance(f->context, &valid.image, NULL, NULL), XA_ERROR_ARGUMENT,
                   "outputs");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_minmax(void** state)
{
    request valid;
    fixture* f = begin_with(state, MINMAX, &valid);
    REFUSED(r.image.channels = 5, "1, 2, 3 or 4 channels");
    REFUSED(r.mask.type = XA_F32, "mask must be of type");
    REFUSED(r.options.minmax.channel = 1, "channel must be from 0 to 0");
    REFUSED(r.options.minmax.channel = -2, "channel must be from 0 to 0");
    REFUSED(r.outputs.minmax.results.data = NULL, "results must not be null");
    REFUSED(r.options.minmax.reserved[7] = 1, "reserved words of options");
    REFUSED(r.outputs.minmax.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_minmax(f->context, &valid.image, NULL, NULL, NULL), XA_ERROR_ARGUMENT,
                   "outputs");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_stereo(void** state)
{
    request valid;
    fixture* f = begin_with(state, STEREO, &valid);
    REFUSED(r.image.type = XA_F32, "left must be of type");
    REFUSED(r.image.channels = 2, "left must have 1, 3 or 4");
    REFUSED(r.right.data = NULL, "right must not be null");
    REFUSED(r.right.type = XA_U16, "right must be of type XA_U8");
    REFUSED(r.right.channels = 3, "right must have 1 channel");
    REFUSED(r.options.stereo.disparities = 0, "disparities must be from 1 to 1024");
    REFUSED(r.options.stereo.disparities = 1025, "disparities");
    REFUSED(r.options.stereo.min_disparity = INT32_MAX, "min_disparity");
    REFUSED((r.options.stereo.min_disparity = -2048, r.outputs.stereo.disparity.type = XA_I16),
            "floats");
    REFUSED((r.options.stereo.min_disparity = 1921, r.outputs.stereo.disparity.type = XA_I16),
            "floats");
    REFUSED(r.options.stereo.iterations = 0, "iterations");
    REFUSED(r.options.stereo.levels = 9, "levels");
    REFUSED(r.options.stereo.candidates = 0, "candidates");
    REFUSED(r.options.stereo.bits = 7, "bits");
    REFUSED(r.options.stereo.max_data_term = -1, "max_data_term");
    REFUSED(r.options.stereo.data_weight = NAN, "data_weight");
    REFUSED(r.options.stereo.max_disc_term = INFINITY, "max_disc_term");
    REFUSED(r.options.stereo.disc_single_jump = 2e6, "disc_single_jump");
    REFUSED(r.options.stereo.cost = (xa_stereo_cost)2, "cost");
    REFUSED(r.options.stereo.check = (xa_stereo_check)3, "check");
    REFUSED(r.options.stereo.order = (xa_channel_order)2, "order");
    REFUSED(r.options.stereo.reserved[7] = 1, "reserved words of options");
    REFUSED(r.outputs.stereo.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_stereo(f->context, &valid.image, &valid.right, NULL, NULL),
                   XA_ERROR_ARGUMENT, "outputs");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_superpixels(void** state)
{
    request valid;
    fixture* f = begin_with(state, SUPERPIXELS, &valid);
    REFUSED(r.image.channels = 2, "image must have 1, 3 or 4");
    REFUSED(r.image.type = XA_I8, "image must be of type");
    REFUSED(r.options.superpixels.size = 1, "size must be from 2");
    REFUSED(r.options.superpixels.count = -1, "count");
    REFUSED(r.options.superpixels.min_area = -1, "min_area");
    REFUSED(r.options.superpixels.iterations = 0, "iterations");
    REFUSED(r.options.superpixels.compactness = NAN, "compactness");
    REFUSED(r.options.superpixels.color_deviation = 0, "color_deviation");
    REFUSED(r.options.superpixels.beta = INFINITY, "beta");
    REFUSED(r.options.superpixels.alpha = 0, "alpha");
    REFUSED(r.options.superpixels.order = (xa_channel_order)2, "order");
    REFUSED(r.outputs.superpixels.labels.type = XA_U16, "labels must be of type");
    REFUSED(r.outputs.superpixels.labels.height = 9, "labels must be 20x10");
    REFUSED(r.options.superpixels.reserved[7] = 1, "reserved words of options");
    REFUSED(r.outputs.superpixels.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_superpixels(f->context, &valid.image, NULL, NULL, NULL, NULL),
                   XA_ERROR_ARGUMENT, "outputs");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_measure(void** state)
{
    request valid;
    fixture* f = begin_with(state, MEASURE, &valid);
    REFUSED(r.image.data = NULL, "need an image");
    REFUSED(r.options.regions = 0, "regions");
    REFUSED(r.options.regions = 257, "areas must be 1x257");
    REFUSED(r.outputs.measures.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_superpixels_measure(f->context, &valid.labels, NULL, 1, NULL),
                   XA_ERROR_ARGUMENT, "outputs");
    assert_outputs_untouched(f, &valid);
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_views),
        cmocka_unit_test(a_host_pointer_is_no_device_memory),
        cmocka_unit_test(a_device_pointer_is_no_host_memory),
        cmocka_unit_test(an_output_overlaps_nothing),
        cmocka_unit_test(two_parts_of_one_image_do_not_overlap),
        cmocka_unit_test(rules_of_label),
        cmocka_unit_test(rules_of_distance),
        cmocka_unit_test(rules_of_minmax),
        cmocka_unit_test(rules_of_stereo),
        cmocka_unit_test(rules_of_superpixels),
        cmocka_unit_test(rules_of_measure),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
