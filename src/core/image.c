// Pixel types, and the geometry of views.
#include "core/image.h"

#include <stdlib.h>

static const struct {
    const char* name;
    size_t size;
} types[] = {
    [XA_U8] = {"XA_U8", 1},   [XA_I8] = {"XA_I8", 1},   [XA_U16] = {"XA_U16", 2},
    [XA_I16] = {"XA_I16", 2}, [XA_U32] = {"XA_U32", 4}, [XA_I32] = {"XA_I32", 4},
    [XA_U64] = {"XA_U64", 8}, [XA_I64] = {"XA_I64", 8}, [XA_F16] = {"XA_F16", 2},
    [XA_F32] = {"XA_F32", 4}, [XA_F64] = {"XA_F64", 8},
};

static bool is_type(xa_type type)
{
    return (size_t)type < sizeof types / sizeof *types;
}

size_t xa_type_size(xa_type type)
{
    return is_type(type) ? types[type].size : 0;
}

const char* xa_type_name(xa_type type)
{
    return is_type(type) ? types[type].name : "an unknown type";
}

xa_image xa_packed_image(void* data, int32_t width, int32_t height, xa_type type, int32_t channels,
                         xa_memory memory)
{
    xa_image image = {.data = data,
                      .width = width,
                      .height = height,
                      .channels = channels,
                      .type = type,
                      .memory = memory};
    image.stride = (ptrdiff_t)xa_row_bytes(&image);
    return image;
}

xa_image xa_with_strides(xa_image image)
{
    if (image.height == 1 && (!image.stride || image.slice_stride || xa_plane_count(&image) == 1))
        image.stride = (ptrdiff_t)xa_row_bytes(&image);
    if (!image.item_stride && xa_slices(&image) == 1)
        image.item_stride = image.slice_stride; // before a single slice loses it
    if (!image.slice_stride || xa_slices(&image) == 1)
        image.slice_stride = image.stride * image.height;
    if (!image.item_stride || xa_items(&image) == 1)
        image.item_stride = image.slice_stride * xa_slices(&image);
    return image;
}

xa_image xa_packed_like(void* data, const xa_image* model, xa_type type)
{
    xa_image image = xa_packed_image(data, model->width, model->height, type, 1, model->memory);
    image.depth = model->depth;
    image.count = model->count;
    return xa_with_strides(image);
}

static xa_image moved(xa_image image, ptrdiff_t bytes)
{
    if (image.memory == XA_MEMORY_OPENCL)
        image.offset += (size_t)bytes;
    else if (image.data)
        image.data = (char*)image.data + bytes;
    return image;
}

xa_image xa_rows_of(const xa_image* image, int32_t first, int32_t count)
{
    xa_image rows = moved(*image, first * image->stride);
    rows.height = count;
    if (count == 1)
        rows.stride = (ptrdiff_t)xa_row_bytes(image);
    return rows;
}

xa_image xa_items_of(const xa_image* image, int32_t first, int32_t count)
{
    xa_image items = moved(*image, first * image->item_stride);
    items.count = count;
    return items;
}

xa_image xa_plane_of(const xa_image* image, int32_t item, int32_t z)
{
    xa_image plane = moved(*image, item * image->item_stride + z * image->slice_stride);
    plane.depth = plane.count = 0;
    return xa_with_strides(plane);
}

bool xa_rows_are_even(const xa_image* image)
{
    return image->slice_stride == image->stride * image->height &&
           image->item_stride == image->slice_stride * xa_slices(image);
}

enum { AXES = 3 };

// Rows, slices or items: how many, and how many bytes apart.
typedef struct axis {
    uintptr_t length, step;
    bool runs_back;
} axis;

static axis axis_of(const xa_image* image, int index)
{
    const int32_t lengths[AXES] = {image->height, xa_slices(image), xa_items(image)};
    const ptrdiff_t strides[AXES] = {image->stride, image->slice_stride, image->item_stride};
    return (axis){(uintptr_t)lengths[index], (uintptr_t)llabs(strides[index]), strides[index] < 0};
}

static uintptr_t reach_of(axis along)
{
    return (along.length - 1) * along.step;
}

bool xa_has_distinct_pixels(const xa_image* image)
{
    for (int i = 0; i < AXES; i++) {
        const axis outer = axis_of(image, i);
        uintptr_t inner_bytes = xa_row_bytes(image);
        for (int j = 0; j < AXES; j++)
            if (j != i && axis_of(image, j).step <= outer.step)
                inner_bytes += reach_of(axis_of(image, j));
        if (outer.length > 1 && outer.step < inner_bytes)
            return false;
    }
    return true;
}

// The bytes that a view spans, leaving out the axes that step by whole periods. 0 leaves out none.
static xa_extent extent_within(const xa_image* image, uintptr_t period)
{
    const uintptr_t base = image->memory == XA_MEMORY_OPENCL ? 0 : (uintptr_t)image->data;
    xa_extent bytes = {base + image->offset, xa_row_bytes(image)};
    for (int i = 0; i < AXES; i++) {
        const axis along = axis_of(image, i);
        bytes.begin -= along.runs_back ? reach_of(along) : 0;
        bytes.size += !period || along.step % period ? reach_of(along) : 0;
    }
    return bytes;
}

xa_extent xa_extent_of(const xa_image* image)
{
    return extent_within(image, 0);
}

// Whether the addresses of two views differ even modulo `period`.
static bool are_interleaved(const xa_image* a, const xa_image* b, uintptr_t period)
{
    if (!period)
        return false;
    const xa_extent in_a = extent_within(a, period), in_b = extent_within(b, period);
    const uintptr_t gap = (in_b.begin % period + period - in_a.begin % period) % period;
    return gap >= in_a.size && gap + in_b.size <= period;
}

bool xa_overlap(const xa_image* a, const xa_image* b)
{
    // The host and CUDA share one space of addresses, and both reach pinned or managed memory.
    if ((a->memory == XA_MEMORY_OPENCL || b->memory == XA_MEMORY_OPENCL) &&
        (a->memory != b->memory || a->data != b->data))
        return false;
    const xa_extent in_a = xa_extent_of(a), in_b = xa_extent_of(b);
    if (in_a.begin + in_a.size <= in_b.begin || in_b.begin + in_b.size <= in_a.begin)
        return false;
    for (int i = 0; i < AXES; i++)
        if (are_interleaved(a, b, axis_of(a, i).step) || are_interleaved(a, b, axis_of(b, i).step))
            return false;
    return true;
}
