// The geometry of views. A *plane* is one slice of one item: all of an image, and the unit that
// volumes and batches are stacked from.
#ifndef XA_CORE_IMAGE_H
#define XA_CORE_IMAGE_H

#include "platform/portable.h"

#include <opencv2/xaccel/xa_core.h>

#ifdef __cplusplus
extern "C" {
#endif

// "XA_U8" and so on.
const char* xa_type_name(xa_type type);

static inline size_t xa_row_bytes(const xa_image* image)
{
    return (size_t)image->width * (size_t)image->channels * xa_type_size(image->type);
}

XA_INLINE int32_t xa_slices(const xa_image* image)
{
    return xa_max(image->depth, 1);
}

XA_INLINE int32_t xa_items(const xa_image* image)
{
    return xa_max(image->count, 1);
}

XA_INLINE int64_t xa_plane_count(const xa_image* image)
{
    return (int64_t)xa_slices(image) * xa_items(image);
}

// Of one item.
XA_INLINE int64_t xa_pixel_count(const xa_image* image)
{
    return (int64_t)image->width * image->height * xa_slices(image);
}

XA_INLINE int64_t xa_pixels_in_all(const xa_image* image)
{
    return xa_pixel_count(image) * xa_items(image);
}

// A pixel of any view. In an image, `z` and `item` are 0.
typedef struct xa_voxel {
    int32_t x, y, z, item;
} xa_voxel;

// The place of a pixel in the raster order of its item.
XA_INLINE int32_t xa_index_of(const xa_image* image, xa_voxel at)
{
    return (at.z * image->height + at.y) * image->width + at.x;
}

// The pixel at that place, counting on through the items.
XA_INLINE xa_voxel xa_voxel_at(const xa_image* image, uint32_t index)
{
    const uint32_t row = index / image->width, plane = row / image->height;
    const xa_voxel at = {(int32_t)(index % image->width), (int32_t)(row % image->height),
                         (int32_t)(plane % xa_slices(image)), (int32_t)(plane / xa_slices(image))};
    return at;
}

// The next pixel of an item in raster order. After the last, z is the number of slices.
XA_INLINE xa_voxel xa_next_voxel(const xa_image* image, xa_voxel at)
{
    at.x = at.x + 1 < image->width ? at.x + 1 : 0;
    at.y += at.x == 0;
    at.z += at.y == image->height;
    at.y = at.y < image->height ? at.y : 0;
    return at;
}

// The bytes from the first row of a job's view to the one that holds a pixel.
XA_INLINE ptrdiff_t xa_row_offset(const xa_image* image, xa_voxel at)
{
    return at.y * image->stride + at.z * image->slice_stride + at.item * image->item_stride;
}

// That row, and that pixel's first channel.
XA_INLINE char* xa_row_of(const xa_image* image, xa_voxel at)
{
    return (char*)image->data + xa_row_offset(image, at);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be parenthesised
#define XA_PIXEL(type, image, at) (((type*)xa_row_of(&(image), at))[(at).x])

// The same view with the strides that zero stands for, and plain ones along axes of length 1. Every
// job's views have been through this.
xa_image xa_with_strides(xa_image image);

// A view without gaps that has the size of `model`, and one channel.
xa_image xa_packed_like(void* data, const xa_image* model, xa_type type);

// Whether each row follows the one before without a gap.
static inline bool xa_is_packed(const xa_image* image)
{
    return (size_t)image->stride == xa_row_bytes(image);
}

// Whether every row starts at a multiple of `bytes`.
static inline bool xa_is_aligned(const xa_image* image, size_t bytes)
{
    const uintptr_t base = image->memory == XA_MEMORY_OPENCL ? 0 : (uintptr_t)image->data;
    const ptrdiff_t steps = image->stride | image->slice_stride | image->item_stride;
    return ((base + image->offset) | (uintptr_t)steps) % bytes == 0;
}

// A view of `count` rows from row `first`. A single row gets the stride of a packed one.
xa_image xa_rows_of(const xa_image* image, int32_t first, int32_t count);

// Views of `count` items from item `first`, and of one plane as an image.
xa_image xa_items_of(const xa_image* image, int32_t first, int32_t count);
xa_image xa_plane_of(const xa_image* image, int32_t item, int32_t z);

// Whether each plane goes on where the one before ends, so that all are rows of one tall image.
bool xa_rows_are_even(const xa_image* image);

// Whether no two pixels of a view share a byte, as its strides show when sorted.
bool xa_has_distinct_pixels(const xa_image* image);

// The addresses from a view's lowest byte to its highest, or in OpenCL the offsets. One before the
// start of its buffer wraps round.
typedef struct xa_extent {
    uintptr_t begin, size;
} xa_extent;

xa_extent xa_extent_of(const xa_image* image);

// Whether two views may share a byte. It is exact for parts of one array that lie side by side
// along any axis. With unrelated strides it is true whenever their ranges of addresses meet.
bool xa_overlap(const xa_image* a, const xa_image* b);

#ifdef __cplusplus
}
#endif
#endif
