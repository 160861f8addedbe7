// The geometry of views.
#ifndef XA_CORE_IMAGE_H
#define XA_CORE_IMAGE_H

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

static inline int64_t xa_pixel_count(const xa_image* image)
{
    return (int64_t)image->width * image->height;
}

// Whether each row follows the one before without a gap.
static inline bool xa_is_packed(const xa_image* image)
{
    return (size_t)image->stride == xa_row_bytes(image);
}

// Whether every row starts at a multiple of `bytes`.
static inline bool xa_is_aligned(const xa_image* image, size_t bytes)
{
    const uintptr_t base = image->memory == XA_MEMORY_OPENCL ? 0 : (uintptr_t)image->data;
    return ((base + image->offset) | (uintptr_t)image->stride) % bytes == 0;
}

// A view of `count` rows from row `first`. A single row gets the stride of a packed one.
xa_image xa_rows_of(const xa_image* image, int32_t first, int32_t count);

// Whether two views share a byte. It is exact for equal strides, so two regions side by side in one
// image do not overlap. With unequal strides it is true whenever their ranges of addresses meet.
bool xa_overlap(const xa_image* a, const xa_image* b);

#ifdef __cplusplus
}
#endif
#endif
