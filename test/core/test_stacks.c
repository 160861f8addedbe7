// What holds for volumes and batches in every function that takes them.
#include "support/trial.h"

// The part of a host request's argument that belongs to one item.
static xa_image item_of(const request* batch, const parameter* p, int32_t item)
{
    xa_image view = argument(batch, p);
    if (is_list(p))
        return view;
    if (!is_record(p))
        return xa_items_of(&view, item, 0);
    view.width /= xa_items(&batch->image);
    view.data = XA_ROW(char, view, 0) + (ptrdiff_t)item * view.width;
    return view;
}

static void assert_item_as_alone(fixture* f, const request* batch, int32_t item)
{
    request alone = *batch;
    FOR_EACH_PARAMETER (p, batch) {
        const xa_image view = item_of(batch, p, item);
        if (view.data)
            set_argument(&alone, p, p->role == INPUT ? view : new_stack(f, view, view.type, 1));
    }
    const xa_count count = check_request(f, alone);
    FOR_EACH_PARAMETER (p, batch) {
        xa_image in_batch = item_of(batch, p, item), by_itself = argument(&alone, p);
        in_batch.height = by_itself.height = defined_rows(p, &in_batch, count.count);
        if (in_batch.data)
            assert_same_image(&in_batch, &by_itself, "%s of item %d", p->name, item);
    }
}

static void each_item_gets_what_it_would_alone(void** state)
{
    fixture* f = begin_test(state);
    FOR_EACH_FUNCTION (which, f)
        if (takes_batches(which))
            for (int i = 0; i < case_count(is_emulated(f) ? 4 : 24); i++) {
                const xa_image size = stack_size(
                    random_between(f, 1, 40), random_between(f, 1, 12),
                    i % 2 * takes_stacks(which) * random_between(f, 1, 5), random_between(f, 2, 5));
                const request batch = random_stack_request(f, which, size);
                check_request(f, batch);
                for (int32_t item = 0; item < size.count; item++)
                    assert_item_as_alone(f, &batch, item);
                free_images(f);
            }
}

// A copy without gaps in which the rows, slices and items (0, 1 and 2) nest in this order, from the
// inside.
static xa_image place_transposed(fixture* f, const xa_image* host, const int order[3],
                                 bool is_input)
{
    xa_image view = place_packed(f, host);
    ptrdiff_t* strides[] = {&view.stride, &view.slice_stride, &view.item_stride};
    const int32_t lengths[] = {view.height, xa_slices(&view), xa_items(&view)};
    ptrdiff_t step = view.stride;
    for (int i = 0; i < 3; i++) {
        *strides[order[i]] = step;
        step *= lengths[order[i]];
    }
    refill(f, &view, is_input ? host : NULL);
    return view;
}

// The inputs take each order, and the outputs another.
static void the_order_of_axes_in_memory_does_not_matter(void** state)
{
    fixture* f = begin_test(state);
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                    {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    FOR_EACH_FUNCTION (which, f)
        if (takes_stacks(which))
            for (int i = 0; i < 12; i++) {
                trial t = place_trial(
                    f, usual_stack_request(f, which, stack_size(37, 6, 5, i < 6 ? 0 : 3)));
                FOR_EACH_PARAMETER (p, &t.expected) {
                    const xa_image host = argument(&t.expected, p);
                    const bool is_input = p->role == INPUT;
                    if (!is_record(p))
                        set_argument(
                            &t.placed, p,
                            place_transposed(f, &host, orders[(i + !is_input) % 6], is_input));
                }
                assert_as_reference(f, &t, submit(f->context, &t.placed));
                free_images(f);
            }
}

// Each item of this batch is all of its slices, and so one `slice_stride` for a single slice too.
static void an_item_stride_of_zero_spans_the_slices(void** state)
{
    fixture* f = begin_test(state);
    uint8_t pixels[4 * 6];
    for (int i = 0; i < 4 * 6; i++)
        pixels[i] = (uint8_t)i;
    const xa_image host = xa_packed_image(pixels, 2, 12, XA_U8, 1, XA_MEMORY_HOST);
    xa_image batch = place_packed(f, &host);
    batch.slice_stride = 6;
    batch.count = 2;
    for (batch.depth = 1; batch.depth <= 2; batch.depth++)
        for (batch.height = 1; batch.height <= 2; batch.height++) {
            xa_minmax_result results[2];
            assert_ok(f, xa_minmax(f->context, &batch, NULL, NULL,
                                   &(xa_minmax_outputs){.results = xa_on_host(results)}));
            assert_int_equal(results[1].min.integer.as_unsigned, 6 * batch.depth);
        }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_gets_what_it_would_alone),
        cmocka_unit_test(the_order_of_axes_in_memory_does_not_matter),
        cmocka_unit_test(an_item_stride_of_zero_spans_the_slices),
    };
    return RUN_ON_EVERY_BACK_END(ANY_OPERATION, tests, argc, argv);
}
