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

xa_image xa_rows_of(const xa_image* image, int32_t first, int32_t count)
{
    xa_image rows = *image;
    rows.height = count;
    if (count == 1)
        rows.stride = (ptrdiff_t)xa_row_bytes(image);
    if (image->memory == XA_MEMORY_OPENCL)
        rows.offset += (size_t)(first * image->stride);
    else
        rows.data = (char*)image->data + first * image->stride;
    return rows;
}

typedef struct extent {
    uintptr_t begin, end;
} extent;

static extent extent_of(const xa_image* image)
{
    const uintptr_t base = image->memory == XA_MEMORY_OPENCL ? 0 : (uintptr_t)image->data;
    const uintptr_t first = base + image->offset;
    const uintptr_t last = first + (uintptr_t)((image->height - 1) * image->stride);
    const uintptr_t row = xa_row_bytes(image);
    return image->stride < 0 ? (extent){last, first + row} : (extent){first, last + row};
}

bool xa_overlap(const xa_image* a, const xa_image* b)
{
    // The host and CUDA share one space of addresses, and both reach pinned or managed memory.
    if ((a->memory == XA_MEMORY_OPENCL || b->memory == XA_MEMORY_OPENCL) &&
        (a->memory != b->memory || a->data != b->data))
        return false;
    const extent in_a = extent_of(a), in_b = extent_of(b);
    if (in_a.end <= in_b.begin || in_b.end <= in_a.begin)
        return false;
    // The extents meet, but the rows may interleave. With one stride, each view covers the same
    // interval of addresses modulo that stride in every row, so compare those intervals.
    const uintptr_t period = (uintptr_t)labs(a->height > 1 ? a->stride : b->stride);
    if (b->height > 1 && period != (uintptr_t)labs(b->stride))
        return true;
    const uintptr_t gap = (in_b.begin % period + period - in_a.begin % period) % period;
    return gap < xa_row_bytes(a) || gap + xa_row_bytes(b) > period;
}
