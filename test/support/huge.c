#include "support/huge.h"

#include "platform/threads.h"
#include "support/system.h"

#include <stdio.h>

typedef struct sweep {
    const scene* scene;
    visitor visit;
    _Atomic int64_t hits;
} sweep;

enum { BUFFERS = 3, SWEEP_PARTS = 256 };

// A little over 2³¹, for a batch.
static const int64_t most_pixels = INT64_C(33) << 26;

// A row or a column must take seconds, like a square of as many pixels, and not minutes.
static const double most_seconds_if_thin = 60;

static void sweep_part(void* work, int part)
{
    sweep* all = work;
    const scene s = *all->scene;
    const visitor visit = all->visit;
    const int64_t pixels = (int64_t)s.width * s.height, first = pixels * part / SWEEP_PARTS;
    int32_t x = (int32_t)(first % s.width), y = (int32_t)(first / s.width);
    int64_t hits = 0;
    for (int64_t i = first; i < pixels * (part + 1) / SWEEP_PARTS; i++) {
        hits += visit(&s, x, y, i);
        x = x + 1 < s.width ? x + 1 : 0;
        y += x == 0;
    }
    all->hits += hits;
}

int64_t visit_pixels(const scene* s, visitor visit)
{
    const xa_context_options every_thread = xa_context_defaults();
    sweep all = {s, visit, 0};
    xa_run_tasks(&every_thread, SWEEP_PARTS, sweep_part, &all);
    return all.hits;
}

static bool paint_and_poison(const scene* s, int32_t x, int32_t y, int64_t i)
{
    s->image[i] = s->paint(s, x, y);
    ((int32_t*)s->first)[i] = ((int32_t*)s->second)[i] = -7;
    return false;
}

// The buffers are mapped once, as faulting their pages in takes longer than the calls do.
static scene draw(scene s)
{
    static void* buffers[BUFFERS];
    for (int i = 0; i < BUFFERS && !buffers[BUFFERS - 1]; i++) {
        const size_t bytes = 4 * (is_full_run() ? (size_t)most_pixels : 1 << 20);
        buffers[i] = map_memory(bytes);
        assert_non_null(buffers[i]);
    }
    s.image = buffers[0];
    s.first = buffers[1];
    s.second = buffers[2];
    assert_true((int64_t)s.width * s.height <= most_pixels);
    visit_pixels(&s, paint_and_poison);
    return s;
}

scene draw_huge(const int32_t size[2], painter paint)
{
    const int64_t most = is_full_run() ? INT32_MAX : 30000;
    int32_t width = size[0], height = size[1];
    while ((int64_t)width * height > most)
        *(width > height ? &width : &height) /= 2;
    return draw((scene){.paint = paint, .width = width, .height = height});
}

scene draw_huge_stack(xa_image size, painter paint)
{
    return draw(
        (scene){.paint = paint, .width = size.width, .height = rows_in_all(&size), .stack = size});
}

xa_image view_of(const scene* s, void* data, xa_type type)
{
    const xa_image tall = xa_packed_image(data, s->width, s->height, type, 1, XA_MEMORY_HOST);
    return s->stack.width ? as_stack(tall, s->stack) : tall;
}

fixture* begin_huge(void** state, function which)
{
    fixture* f = begin_test(state);
    const bool is_one_thread = f->device == XA_DEVICE_CPU && f->context->options.threads == 1;
    if (f->memory != XA_MEMORY_HOST || f->device == XA_DEVICE_REFERENCE || is_one_thread ||
        !offers(f, which))
        skip();
    xa_context_set_threads(f->context, 0);
    return f;
}

void run_huge(fixture* f, const scene* s, request r)
{
    xa_release_all_buffers(f->engine);
    const double start = seconds_now();
    const xa_status status = submit(f->context, &r);
    const double seconds = seconds_now() - start;
    printf("%s, %dx%d: %.2f s, %.2f bytes of scratch a pixel\n", name_of(r.function), s->width,
           s->height, seconds, (double)f->engine->scratch.size / s->width / s->height);
    fflush(stdout);
    assert_ok(f, status);
    if (is_full_run() && (s->width == 1 || s->height == 1))
        assert_true(seconds < most_seconds_if_thin);
}
