// A call that breaks a rule gets a message naming it, and its outputs stay untouched.
#include "support/trial.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 20, HEIGHT = 10, DEPTH = 4, ITEMS = 3 };

static request valid_request(fixture* f, function which)
{
    return place_trial(f, usual_request(f, which, WIDTH, HEIGHT)).placed;
}

// As REFUSED, for a copy `view` of its argument `p`, which the message must name.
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
    VIEW_REFUSED(view.depth = -1, "must be at least 0");
    VIEW_REFUSED(view.count = INT32_MIN, "must be at least 0");
    VIEW_REFUSED(view.channels = -1, "channel");
    VIEW_REFUSED(view.channels = valid.function == MEASURE_REGIONS ? 4097 : 5, "channel");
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
    REFUSED(r.image.type = XA_F16, "image must be of type");
    REFUSED(
        (r.image = r.outputs.label.labels, r.image.type = XA_F32, r.options.label.background = 1),
        "must be a mask");
    REFUSED(
        (r.image = r.outputs.label.labels, r.image.type = XA_F32, r.options.label.by_value = true),
        "must be a mask");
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
    REFUSED(r.options.stereo.speckle_size = -1, "speckle_size");
    REFUSED(r.options.stereo.speckle_size = 1, "speckle_size needs the check that marks");
    REFUSED(r.options.stereo.speckle_range = 1025, "speckle_range");
    REFUSED(r.right_mask.type = XA_U16, "right_mask");
    REFUSED(r.options.stereo.reserved[6] = 1, "reserved words of options");
    REFUSED(r.outputs.stereo.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_stereo(f->context, &valid.image, &valid.right, NULL, NULL),
                   XA_ERROR_ARGUMENT, "outputs");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_superpixels(void** state)
{
    request valid;
    fixture* f = begin_with(state, SUPERPIXELS, &valid);
    REFUSED(r.image.channels = 2, "color \"raw\" takes");
    REFUSED(r.image.type = XA_I8, "color \"raw\" takes");
    REFUSED(r.options.superpixels.sigma = 1, "sigma needs raw color");
    REFUSED(r.options.superpixels.method = XA_SUPERPIXELS_BASS, "takes no previous frame");
    REFUSED(r.previous_ids.type = XA_I32, "previous_ids must be of type");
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
    REFUSED(r.options.superpixels.reserved[5] = 1, "reserved words of options");
    REFUSED(r.outputs.superpixels.reserved[0] = 1, "reserved words of outputs");
    assert_refused(f, xa_superpixels(f->context, &valid.image, NULL, NULL, NULL, NULL),
                   XA_ERROR_ARGUMENT, "outputs");
    valid.options.superpixels.color = XA_SUPERPIXELS_RAW;
    REFUSED(r.options.superpixels.color_deviation = 5, "take sigma, not color_deviation");
    REFUSED(r.options.superpixels.sigma = -1, "sigma must be 0 or from");
    REFUSED(r.image.type = XA_F16, "image must be of type");
    valid.previous = (xa_image){0};
    valid.options.superpixels = xa_superpixels_bass_defaults();
    REFUSED(r.options.superpixels.color = XA_SUPERPIXELS_RAW, "takes no raw color");
    REFUSED(r.options.superpixels.count = 9, "takes no count");
    REFUSED(r.options.superpixels.size = 1001, "size for bass");
    REFUSED(r.options.superpixels.sigma = 2, "sigma for bass");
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

static request valid_stack_request(fixture* f, function which)
{
    return place_trial(f, usual_stack_request(f, which, stack_size(WIDTH, HEIGHT, DEPTH, ITEMS)))
        .placed;
}

static xa_image deepened(xa_image view)
{
    view.depth = 2;
    return view;
}

static void only_some_functions_take_stacks(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f) {
        const request valid = valid_request(f, which);
        if (!takes_stacks(which))
            REFUSED(set_argument(&r, parameters_of(which),
                                 deepened(argument(&valid, parameters_of(which)))),
                    "x2");
        // Where batches are taken, the first argument sets the size of the others.
        for (const parameter* p = parameters_of(which) + takes_batches(which); p->name; p++)
            if (!is_record(p)) {
                VIEW_REFUSED(view.depth = 2, "x2");
                VIEW_REFUSED(view.count = 2, "not 2 of");
            }
        assert_outputs_untouched(f, &valid);
    }
}

static void the_sizes_of_stacks_must_agree(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f)
        if (takes_stacks(which)) {
            const request valid = valid_stack_request(f, which);
            for (const parameter* p = parameters_of(which) + 1; p->name; p++) {
                if (is_record(p) || is_list(p))
                    continue;
                const char* wanted = is_table(p) ? "must be 3 of" : "must be 3 of 20x10x4, not";
                VIEW_REFUSED(view.width++, wanted);
                VIEW_REFUSED(view.depth = 3, wanted);
                VIEW_REFUSED(view.count--, wanted);
                VIEW_REFUSED(view.count = 0, wanted);
                if (is_table(p))
                    continue;
                VIEW_REFUSED(view.height--, wanted);
                VIEW_REFUSED(view.depth = 0, wanted);
            }
            assert_outputs_untouched(f, &valid);
        }
}

// A packed view with one stride changed, by which slices or items lie `bytes` apart.
static xa_image with_step(xa_image view, bool of_items, ptrdiff_t bytes)
{
    view.stride = (ptrdiff_t)xa_row_bytes(&view);
    view.slice_stride = of_items ? 0 : bytes;
    view.item_stride = of_items ? bytes : 0;
    return view;
}

static void slices_and_items_must_not_overlap(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f)
        if (takes_stacks(which)) {
            const request valid = valid_stack_request(f, which);
            FOR_EACH_PARAMETER (p, &valid)
                for (int of_items = is_table(p); of_items < 2 && !is_record(p) && !is_list(p);
                     of_items++) {
                    const xa_image given = argument(&valid, p);
                    const ptrdiff_t row = (ptrdiff_t)xa_row_bytes(&given);
                    const ptrdiff_t least = row * given.height * (of_items ? xa_slices(&given) : 1);
                    const ptrdiff_t steps[] = {least - 1, 1 - least, row, 1};
                    for (int i = 0; i < 4; i++)
                        VIEW_REFUSED(view = with_step(view, of_items, steps[i]),
                                     "slices and items");
                }
            assert_outputs_untouched(f, &valid);
        }
}

// Two halves pass, and two parts that have one layer in common do not.
static void parts_of_one_stack_lie_along_any_axis(void** state)
{
    fixture* f = begin_test(state);
    if (!offers(f, DISTANCE))
        skip();
    const xa_image host = new_stack(f, stack_size(6, 6, 6, 6), XA_I32, 1);
    const xa_image whole = xa_with_strides(place_packed(f, &host));
    const ptrdiff_t strides[] = {sizeof(int32_t), whole.stride, whole.slice_stride,
                                 whole.item_stride};
    for (int axis = 0; axis < 4; axis++)
        for (int32_t begin = 2; begin <= 3; begin++) {
            xa_image first = whole;
            *(int32_t*[]){&first.width, &first.height, &first.depth, &first.count}[axis] = 3;
            xa_distance_outputs second = {.distance = first};
            second.distance.offset += begin * strides[axis];
            assert_int_equal(xa_distance(f->context, &first, NULL, &second),
                             begin == 3 ? XA_OK : XA_ERROR_ARGUMENT);
        }
}

static void rules_of_labelling_stacks(void** state)
{
    request valid;
    fixture* f = begin_with(state, LABEL, &valid);
    REFUSED(r.options.label.connectivity = 26, "must be 4 or 8 in an image");
    valid = valid_stack_request(f, LABEL);
    REFUSED(r.options.label.connectivity = 4, "must be 6, 18 or 26 in a volume, not 4");
    REFUSED(r.options.label.connectivity = 10, "must be 6, 18 or 26");
    REFUSED(r.outputs.label.stats.width = XA_STAT_COLUMNS, "stats must be 3 of 7x256");
    REFUSED((r.options.label = named_method(XA_LABEL_UF), r.options.label.connectivity = 6),
            "needs a single image");
    assert_outputs_untouched(f, &valid);
}

static void rules_of_distance_in_stacks(void** state)
{
    request valid;
    fixture* f = begin_with(state, DISTANCE, &valid);
    REFUSED(r.options.distance.spacing_z = 2, "spacing_z needs a volume");
    valid = valid_stack_request(f, DISTANCE);
    REFUSED(r.options.distance.spacing_z = 0, "spacing_z must be");
    REFUSED(r.options.distance.spacing_z = NAN, "spacing_z must be");
    REFUSED(r.options.distance.spacing_z = 5000, "factor of 4096");
    REFUSED((r.options.distance.spacing_z = 2, r.options.distance.metric = XA_METRIC_L1),
            "Euclidean");
    REFUSED((r.options.distance.spacing_z = 2, r.outputs.distance.distance.type = XA_I32),
            "XA_F32");
    valid.options.distance.to = XA_SITES_OTHER;
    REFUSED(r.options.distance.is_signed = true, "no sign");
    REFUSED(r.options.distance.naming = XA_SITE_RANK, "XA_SITE_INDEX");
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
        cmocka_unit_test(only_some_functions_take_stacks),
        cmocka_unit_test(the_sizes_of_stacks_must_agree),
        cmocka_unit_test(slices_and_items_must_not_overlap),
        cmocka_unit_test(parts_of_one_stack_lie_along_any_axis),
        cmocka_unit_test(rules_of_labelling_stacks),
        cmocka_unit_test(rules_of_distance_in_stacks),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
