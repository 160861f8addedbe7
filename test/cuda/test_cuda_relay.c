// Large copies between pageable memory and the device, which pass through pinned buffers.
#include "cuda/runtime/runtime.h"
#include "support/ledger.h"
#include "support/trial.h"

#include <string.h>

static fixture* begin_on_cuda(void** state)
{
    fixture* f = begin_test(state);
    if (f->memory != XA_MEMORY_CUDA)
        skip();
    xa_context_set_threads(f->context, 3);
    return f;
}

static bool has_relay(const fixture* f)
{
    return ((const xa_cuda*)f->engine->state)->relay;
}

static xa_image random_bytes(fixture* f, int32_t width, int32_t height)
{
    const xa_image image = new_image(f, width, height, XA_U8, 1);
    for (size_t at = 0, size = (size_t)width * (size_t)height; at < size; at += sizeof(uint64_t)) {
        const uint64_t bits = random_bits(f);
        memcpy((char*)image.data + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
    }
    return image;
}

static xa_image narrowed(xa_image image, int32_t gap)
{
    image.width -= gap;
    return image;
}

// Sends random bytes there and back. Each side's rows are followed by a gap, which must stay as is.
static void round_trip(fixture* f, int32_t width, int32_t height, int32_t host_gap, int32_t gap)
{
    const xa_image sent = narrowed(random_bytes(f, width + host_gap, height), host_gap);
    const xa_image received = random_bytes(f, width + host_gap, height);
    const xa_image expected = new_image(f, received.width, height, XA_U8, 1);
    for (int32_t y = 0; y < height; y++) {
        memcpy(XA_ROW(char, expected, y), XA_ROW(char, received, y), (size_t)received.width);
        memcpy(XA_ROW(char, expected, y), XA_ROW(char, sent, y), (size_t)width);
    }
    const xa_backend* cuda = f->engine->backend;
    xa_image on_device = xa_packed_image(NULL, width + gap, height, XA_U8, 1, XA_MEMORY_CUDA);
    assert_int_equal(
        cuda->allocate(f->engine, (size_t)on_device.stride * (size_t)height, &on_device.data),
        XA_OK);
    on_device = narrowed(on_device, gap);
    const xa_image target = narrowed(received, host_gap);
    assert_int_equal(cuda->copy(f->engine, &on_device, &sent), XA_OK);
    assert_int_equal(cuda->copy(f->engine, &target, &on_device), XA_OK);
    assert_int_equal(cuda->wait(f->engine), XA_OK);
    cuda->release(f->engine, on_device.data);
    assert_same_image(&received, &expected, "%dx%d, gaps %d and %d", width, height, host_gap, gap);
    free_images(f);
}

static void every_layout_arrives(void** state)
{
    // One piece; more than the ring holds; short rows; and rows that are longer than a piece.
    static const int32_t sizes[][2] = {{1031, 509}, {4099, 4001}, {3, 200003}, {4500007, 3}};
    fixture* f = begin_on_cuda(state);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int gaps = 0; gaps < 4; gaps++)
            round_trip(f, sizes[i][0], sizes[i][1], gaps % 2 * 5, gaps / 2 * 13);
    assert_true(has_relay(f));
}

static void small_copies_pin_nothing(void** state)
{
    fixture* f = begin_on_cuda(state);
    round_trip(f, 200, 200, 1, 0);
    assert_false(has_relay(f));
}

static void a_copy_does_without_pinned_memory(void** state)
{
    fixture* f = begin_on_cuda(state);
    const xa_image sent = random_bytes(f, 1500, 1000);
    xa_context_set_threads(f->context, 1); // so that the harness's own copies are direct
    for (long number = 1; number <= 2; number++) {
        const xa_image on_device =
            place_packed(f, (xa_image[]){new_image(f, 1500, 1000, XA_U8, 1)});
        const long live = live_allocations(), doomed = attempted_allocations() + number;
        fail_allocation(doomed);
        xa_context_set_threads(f->context, 3);
        assert_int_equal(f->engine->backend->copy(f->engine, &on_device, &sent), XA_OK);
        xa_context_set_threads(f->context, 1);
        assert_int_equal(attempted_allocations(), doomed);
        assert_int_equal(live_allocations(), live);
        fail_allocation(0);
        const xa_image arrived = fetch(f, &on_device);
        assert_same_image(&arrived, &sent, "allocation %ld failed", number);
    }
}

int main(int argc, char** argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_arrives),
        cmocka_unit_test(small_copies_pin_nothing),
        cmocka_unit_test(a_copy_does_without_pinned_memory),
    };
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_LABEL, tests, argc, argv);
}
