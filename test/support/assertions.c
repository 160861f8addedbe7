// The harness's checks of a call's outcome.
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#ifdef XA_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

static void poison(fixture* f, xa_buffer buffer)
{
    const int32_t size = buffer.size < 64 << 20 ? (int32_t)buffer.size : 64 << 20;
    if (!size)
        return;
    const int byte = random_between(f, 1, 255);
#ifdef XA_HAVE_CUDA
    if (f->device == XA_DEVICE_CUDA) {
        assert_int_equal(
            cudaMemsetAsync(buffer.data, byte, (size_t)size, f->context->options.cuda_stream),
            cudaSuccess);
        assert_int_equal(f->engine->backend->wait(f->engine), XA_OK);
        return;
    }
#endif
    void* bytes = memset(malloc((size_t)size), byte, (size_t)size);
    const xa_image from = xa_packed_image(bytes, size, 1, XA_U8, 1, XA_MEMORY_HOST);
    const xa_image to = xa_packed_image(buffer.data, size, 1, XA_U8, 1, f->engine->backend->memory);
    assert_int_equal(f->engine->backend->copy(f->engine, &to, &from), XA_OK);
    assert_int_equal(f->engine->backend->wait(f->engine), XA_OK);
    free(bytes);
}

void poison_scratch(fixture* f)
{
    poison(f, f->engine->scratch);
    poison(f, f->engine->staging);
    poison(f, f->engine->intermediates);
}

void assert_ok(fixture* f, xa_status status)
{
    if (status != XA_OK)
        fail_msg("status %d: %s%s", (int)status, xa_context_message(f->context),
                 xa_context_message(f->reference));
    poison_scratch(f);
}

void assert_refused(fixture* f, xa_status status, xa_status expected, const char* words)
{
    const char* message = xa_context_message(f->context);
    if (status != expected || !strstr(message, words))
        fail_msg("expected status %d with \"%s\", got %d with \"%s\"", (int)expected, words,
                 (int)status, message);
}

void assert_same_image(const xa_image* actual, const xa_image* expected, const char* format, ...)
{
    assert_int_equal(actual->type, expected->type);
    assert_int_equal(xa_row_bytes(actual), xa_row_bytes(expected));
    assert_int_equal(rows_in_all(actual), rows_in_all(expected));
    const size_t size = xa_type_size(actual->type);
    for (int32_t y = 0; y < rows_in_all(actual); y++) {
        const char *got = XA_ROW(char, *actual, y), *wanted = XA_ROW(char, *expected, y);
        if (memcmp(got, wanted, xa_row_bytes(actual)) == 0)
            continue;
        size_t i = 0;
        while (memcmp(got + i * size, wanted + i * size, size) == 0)
            i++;
        unsigned long long got_bits = 0, wanted_bits = 0;
        memcpy(&got_bits, got + i * size, size);
        memcpy(&wanted_bits, wanted + i * size, size);
        va_list arguments;
        va_start(arguments, format);
        vprint_error(format, arguments);
        va_end(arguments);
        const int32_t plane = y / actual->height, slices = xa_slices(actual);
        fail_msg(": at (%zu, %d, %d) of %dx%dx%d, item %d of %d, got %#llx, expected %#llx",
                 i / (size_t)actual->channels, y % actual->height, plane % slices, actual->width,
                 actual->height, slices, plane / slices, xa_items(actual), got_bits, wanted_bits);
    }
}
