#include "support/trial.h"

bool offers(const fixture* f, function which)
{
    return f->device != XA_DEVICE_OPENCL || which == MINMAX;
}

typedef enum placement { RANDOM_LAYOUTS, MIXED_MEMORIES, PACKED_VIEWS } placement;

static xa_image place_argument(fixture* f, const parameter* p, const xa_image* host, placement how)
{
    if (how == PACKED_VIEWS)
        return place_packed(f, host);
    if (p->role == INPUT)
        return place_input(f, host);
    return place_output_like(f, host);
}

static bool needs_count(const request* r)
{
    const bool may_overflow = r->function == LABEL && r->outputs.label.labels.type == XA_U16;
    return r->image.count > 1 && (may_overflow || is_on_regions(r->function));
}

static trial place_arguments(fixture* f, request host, placement how)
{
    const bool is_mixed = how == MIXED_MEMORIES;
    trial t = {host, host, f->random_state};
    const xa_memory usual = f->memory;
    FOR_EACH_PARAMETER (p, &host) {
        const xa_image view = argument(&host, p);
        f->memory = is_mixed && random_between(f, 0, 7) == 0 ? XA_MEMORY_HOST : usual;
        if (is_mixed && p->role == COUNT && !needs_count(&host) && random_between(f, 0, 3) == 0)
            set_argument(&t.placed, p, (xa_image){0});
        else if (view.data)
            set_argument(&t.placed, p, place_argument(f, p, &view, how));
    }
    f->memory = usual;
    return t;
}

trial place_trial(fixture* f, request host)
{
    return place_arguments(f, host, RANDOM_LAYOUTS);
}

trial place_mixed_trial(fixture* f, request host)
{
    return place_arguments(f, host, MIXED_MEMORIES);
}

trial place_packed_trial(fixture* f, request host)
{
    return place_arguments(f, host, PACKED_VIEWS);
}

xa_count count_of(const request* host, int32_t item)
{
    FOR_EACH_PARAMETER (p, host)
        if (p->role == COUNT)
            return ((const xa_count*)argument(host, p).data)[item];
    return (xa_count){0};
}

// A call that leaves its count on the device, or has no cause to wait, cannot return the fault.
static bool returns_data_faults(const request* placed)
{
    bool waits = false;
    FOR_EACH_PARAMETER (p, placed) {
        const xa_image view = argument(placed, p);
        if (view.data && p->role == COUNT)
            return view.memory == XA_MEMORY_HOST;
        waits |= view.data && p->role != INPUT && view.memory == XA_MEMORY_HOST;
    }
    return waits;
}

static void compare_argument(fixture* f, const trial* t, const parameter* p, xa_count count)
{
    const xa_image placed = argument(&t->placed, p);
    if (!placed.data)
        return;
    const xa_image actual = fetch(f, &placed), expected = argument(&t->expected, p);
    if (count.status != XA_OK && p->role != INPUT) {
        if (p->role == COUNT)
            assert_int_equal(((const xa_count*)actual.data)->status, count.status);
        return;
    }
    for (int32_t item = 0; item < (is_table(p) ? xa_items(&placed) : 1); item++) {
        xa_image got = actual, wanted = expected;
        if (is_table(p)) {
            got = xa_plane_of(&actual, item, 0);
            wanted = xa_plane_of(&expected, item, 0);
            got.height = wanted.height =
                defined_rows(p, &placed, count_of(&t->expected, item).count);
        }
        assert_same_image(&got, &wanted, "%s of %s, seed %#llx", p->name,
                          name_of(t->placed.function), (unsigned long long)t->seed);
    }
}

xa_count assert_as_reference(fixture* f, const trial* t, xa_status status)
{
    const xa_status expected = submit(f->reference, &t->expected);
    if (expected != XA_OK && expected != XA_ERROR_DATA)
        fail_msg("the reference failed: %s", xa_context_message(f->reference));
    if (status != (returns_data_faults(&t->placed) ? expected : XA_OK))
        fail_msg("%s, seed %#llx, ended with %d and the reference with %d: %s",
                 name_of(t->placed.function), (unsigned long long)t->seed, (int)status,
                 (int)expected, xa_context_message(f->context));
    const xa_count count = count_of(&t->expected, 0);
    FOR_EACH_PARAMETER (p, &t->placed)
        compare_argument(f, t, p, count);
    return count;
}

xa_count check_request(fixture* f, request host)
{
    const trial t = place_mixed_trial(f, host);
    const xa_count count = assert_as_reference(f, &t, submit(f->context, &t.placed));
    poison_scratch(f);
    return count;
}

void assert_outputs_untouched(fixture* f, const request* placed)
{
    FOR_EACH_PARAMETER (p, placed) {
        const xa_image view = argument(placed, p);
        if (view.data && p->role != INPUT)
            assert_untouched(f, &view);
    }
}
