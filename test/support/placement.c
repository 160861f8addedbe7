// The harness's images: random layouts in any memory, with guard bytes.
#include "support/harness.h"
#include "support/system.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 256, POISON = 0xcd };

typedef struct allocation {
    struct allocation* next;
    xa_image bytes; // the whole of it, as one row
} allocation;

static xa_image allocate(fixture* f, size_t size, xa_memory memory)
{
    assert_true(size <= INT32_MAX);
    void* data = NULL;
    if (memory == XA_MEMORY_HOST)
        assert_non_null(data = allocate_exactly(size, XA_ALIGNMENT));
    else
        assert_int_equal(f->engine->backend->allocate(f->engine, size, &data), XA_OK);
    allocation* entry = malloc(sizeof *entry);
    *entry =
        (allocation){f->allocations, xa_packed_image(data, (int32_t)size, 1, XA_U8, 1, memory)};
    f->allocations = entry;
    return entry->bytes;
}

void free_images(fixture* f)
{
    while (f->allocations) {
        allocation* entry = f->allocations;
        if (entry->bytes.memory == XA_MEMORY_HOST)
            free_exactly(entry->bytes.data);
        else
            f->engine->backend->release(f->engine, entry->bytes.data);
        f->allocations = entry->next;
        free(entry);
    }
}

static void transfer(fixture* f, const xa_image* to, const xa_image* from)
{
    const bool on_host = to->memory == XA_MEMORY_HOST && from->memory == XA_MEMORY_HOST;
    const xa_backend* backend = on_host ? &xa_cpu_backend : f->engine->backend;
    assert_int_equal(backend->copy(f->engine, to, from), XA_OK);
    if (backend->wait(f->engine) != XA_OK)
        fail_msg("%s", xa_context_message(f->context));
}

xa_image stack_size(int32_t width, int32_t height, int32_t depth, int32_t count)
{
    return (xa_image){.width = width, .height = height, .depth = depth, .count = count};
}

int32_t rows_in_all(const xa_image* image)
{
    return (int32_t)(image->height * xa_plane_count(image));
}

xa_image as_stack(xa_image tall, xa_image size)
{
    assert_int_equal(tall.height, rows_in_all(&size));
    tall.height = size.height;
    tall.depth = size.depth;
    tall.count = size.count;
    return xa_with_strides(tall);
}

xa_image as_thin_volume(xa_image image, int unit_axis)
{
    const int32_t width = image.width, height = image.height;
    const xa_image sizes[] = {stack_size(1, width, height, 0), stack_size(width, 1, height, 0),
                              stack_size(width, height, 1, 0)};
    const xa_image size = sizes[unit_axis];
    return as_stack(xa_packed_image(image.data, size.width, rows_in_all(&size), image.type,
                                    image.channels, XA_MEMORY_HOST),
                    size);
}

xa_image new_image(fixture* f, int32_t width, int32_t height, xa_type type, int32_t channels)
{
    xa_image image = xa_packed_image(NULL, width, height, type, channels, XA_MEMORY_HOST);
    const size_t size = (size_t)image.stride * (size_t)height;
    image.data = memset(allocate(f, size, XA_MEMORY_HOST).data, 0, size);
    return image;
}

xa_image new_stack(fixture* f, xa_image size, xa_type type, int32_t channels)
{
    return as_stack(new_image(f, size.width, rows_in_all(&size), type, channels), size);
}

// Slices and items follow each other without a gap, or with one, or backwards. Or the axes are in
// another order, as in a transposed array.
static void choose_stacking(fixture* f, xa_image* image, int32_t unit)
{
    if (xa_plane_count(image) == 1 || random_between(f, 0, 1))
        return;
    ptrdiff_t* strides[] = {&image->stride, &image->slice_stride, &image->item_stride};
    const int32_t lengths[] = {image->height, xa_slices(image), xa_items(image)};
    const int innermost = random_between(f, 0, 3) ? 0 : random_between(f, 1, 2);
    const int backwards = random_between(f, 0, 20);
    ptrdiff_t step = llabs(image->stride);
    for (int i = 0; i < 3; i++) {
        const int axis = (innermost + i) % 3;
        *strides[axis] = axis == backwards ? -step : step;
        step = step * lengths[axis] + unit * random_between(f, 0, 1) * random_between(f, 1, 16);
    }
}

// The bytes that a view reaches before its first row, or from that row to the start of its last.
static size_t reach_of(const xa_image* view, bool backwards)
{
    const xa_image image = xa_with_strides(*view);
    const ptrdiff_t reaches[] = {image.stride * (image.height - 1),
                                 image.slice_stride * (xa_slices(&image) - 1),
                                 image.item_stride * (xa_items(&image) - 1)};
    size_t sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (reaches[i] < 0) == backwards ? (size_t)llabs(reaches[i]) : 0;
    return sum;
}

// Packed, aligned for vectors, aligned to the type alone, or now and then unaligned or upside down.
// Some views have no guard before the first row or after the last, so that a sanitizer also sees
// what is read there.
static void choose_layout(fixture* f, xa_image* image)
{
    const int kind = random_between(f, 0, 15);
    const int32_t unit = kind == 0 ? 1 : (int32_t)xa_type_size(image->type);
    image->offset = random_between(f, 0, 3) ? GUARD_BYTES : 0;
    if (kind >= 10) {
        image->stride = (ptrdiff_t)xa_align_up((size_t)image->stride, 64);
    } else if (kind < 6) {
        image->offset += (size_t)(unit * random_between(f, 0, 15));
        image->stride += unit * random_between(f, 0, 15);
    }
    if (kind == 1)
        image->stride = -image->stride;
    choose_stacking(f, image, unit);
    image->offset += reach_of(image, true);
}

// Of the rows of all planes.
static char* row_within(const xa_image* bytes, const xa_image* placed, int32_t row)
{
    xa_image view = xa_with_strides(*placed);
    view.data = (char*)bytes->data + placed->offset;
    return xa_row_of(&view, xa_voxel_at(&view, (uint32_t)row * (uint32_t)view.width));
}

static xa_image allocation_of(const fixture* f, const xa_image* placed)
{
    const allocation* entry = f->allocations;
    while (entry->bytes.data != placed->data)
        entry = entry->next;
    return entry->bytes;
}

void refill(fixture* f, const xa_image* placed, const xa_image* host)
{
    const xa_image bytes = allocation_of(f, placed);
    const xa_image copy = allocate(f, (size_t)bytes.width, XA_MEMORY_HOST);
    memset(copy.data, POISON, (size_t)copy.width);
    for (int32_t y = 0; host && y < rows_in_all(placed); y++)
        memcpy(row_within(&copy, placed, y), XA_ROW(char, *host, y), xa_row_bytes(host));
    transfer(f, &bytes, &copy);
}

static xa_image place(fixture* f, xa_image image, const xa_image* content)
{
    const size_t before = image.offset - reach_of(&image, true);
    const size_t after = before < GUARD_BYTES ? 0 : GUARD_BYTES;
    image.data = allocate(f, image.offset + reach_of(&image, false) + xa_row_bytes(&image) + after,
                          f->memory)
                     .data;
    refill(f, &image, content);
    return image;
}

static xa_image packed_for(const fixture* f, const xa_image* model)
{
    xa_image image =
        xa_packed_image(NULL, model->width, model->height, model->type, model->channels, f->memory);
    image.depth = model->depth;
    image.count = model->count;
    return image;
}

xa_image place_input(fixture* f, const xa_image* host)
{
    xa_image image = packed_for(f, host);
    choose_layout(f, &image);
    return place(f, image, host);
}

xa_image place_packed(fixture* f, const xa_image* host)
{
    return place(f, packed_for(f, host), host);
}

xa_image place_output_like(fixture* f, const xa_image* model)
{
    xa_image image = packed_for(f, model);
    choose_layout(f, &image);
    return place(f, image, NULL);
}

xa_image place_output(fixture* f, int32_t width, int32_t height, xa_type type, int32_t channels)
{
    const xa_image model = xa_packed_image(NULL, width, height, type, channels, f->memory);
    return place_output_like(f, &model);
}

static xa_image view_of_record(xa_place record, size_t size)
{
    xa_image image = xa_packed_image(record.data, (int32_t)size, 1, XA_U8, 1, record.memory);
    image.offset = record.offset;
    return image;
}

xa_place place_record(fixture* f, size_t size)
{
    xa_place record = {NULL, GUARD_BYTES + 4 * (size_t)random_between(f, 0, 2), f->memory};
    record.data = place(f, view_of_record(record, size), NULL).data;
    return record;
}

static void assert_poisoned(const xa_image* host, const char* what)
{
    const uint8_t* bytes = host->data;
    if (bytes[0] == POISON &&
        memcmp(bytes, bytes + 1, (size_t)(host->stride * rows_in_all(host) - 1)) == 0)
        return;
    size_t first = 0;
    while (bytes[first] == POISON)
        first++;
    fail_msg("byte %zu %s was written", first, what);
}

xa_image fetch(fixture* f, const xa_image* placed)
{
    const xa_image bytes = allocation_of(f, placed);
    const xa_image host = allocate(f, (size_t)bytes.width, XA_MEMORY_HOST);
    transfer(f, &host, &bytes);
    const xa_image image = new_stack(f, *placed, placed->type, placed->channels);
    for (int32_t y = 0; y < rows_in_all(&image); y++) {
        memcpy(XA_ROW(char, image, y), row_within(&host, placed, y), xa_row_bytes(&image));
        memset(row_within(&host, placed, y), POISON, xa_row_bytes(&image));
    }
    assert_poisoned(&host, "of the allocation, outside the view,");
    return image;
}

void fetch_record(fixture* f, xa_place placed, void* record, size_t size)
{
    const xa_image view = view_of_record(placed, size);
    memcpy(record, fetch(f, &view).data, size);
}

void assert_untouched(fixture* f, const xa_image* placed)
{
    const xa_image image = fetch(f, placed);
    assert_poisoned(&image, "of a refused call's output");
}
