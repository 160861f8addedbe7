// Reading and writing pixels whose bits are all that matters, whatever their size.
#ifndef XA_REGIONS_MATHS_IDS_H
#define XA_REGIONS_MATHS_IDS_H

#include "regions/job.h"

XA_INLINE int32_t xa_id_size(xa_type type)
{
    return type <= XA_I8                      ? 1
           : type <= XA_I16 || type == XA_F16 ? 2
           : type <= XA_I32 || type == XA_F32 ? 4
                                              : 8;
}

XA_INLINE uint64_t xa_id_in_row(const void* row, ptrdiff_t x, int32_t size)
{
    return size == 1   ? ((const uint8_t*)row)[x]
           : size == 2 ? ((const uint16_t*)row)[x]
           : size == 4 ? ((const uint32_t*)row)[x]
                       : ((const uint64_t*)row)[x];
}

XA_INLINE void xa_set_id_in_row(void* row, ptrdiff_t x, int32_t size, uint64_t id)
{
    if (size == 1)
        ((uint8_t*)row)[x] = (uint8_t)id;
    else if (size == 2)
        ((uint16_t*)row)[x] = (uint16_t)id;
    else if (size == 4)
        ((uint32_t*)row)[x] = (uint32_t)id;
    else
        ((uint64_t*)row)[x] = id;
}

XA_INLINE uint64_t xa_id_at(const xa_image* image, xa_voxel at)
{
    return xa_id_in_row(xa_row_of(image, at), at.x, xa_id_size(image->type));
}

XA_INLINE void xa_set_id(const xa_image* image, xa_voxel at, uint64_t id)
{
    xa_set_id_in_row(xa_row_of(image, at), at.x, xa_id_size(image->type), id);
}

// The bit that makes an id negative, or 0 for an unsigned type.
XA_INLINE uint64_t xa_sign_bit(xa_type type)
{
    const bool is_signed = type == XA_I8 || type == XA_I16 || type == XA_I32 || type == XA_I64;
    return (uint64_t)is_signed << (8 * xa_id_size(type) - 1);
}

// Row `row` of an item's list of ids, or of its table.
XA_INLINE xa_voxel xa_list_place(int32_t item, int32_t row)
{
    const xa_voxel at = {0, row, 0, item};
    return at;
}

XA_INLINE xa_count* xa_count_of(const xa_image* counts, int32_t item)
{
    return XA_ROW(xa_count, *counts, item);
}

XA_INLINE void xa_report(const xa_report_job* job, int32_t item, xa_fault fault)
{
    xa_count* count = xa_count_of(&job->count, item);
    const int32_t found = job->found.data ? xa_count_of(&job->found, item)->count : 0;
    count->count = fault ? (int32_t)fault : found;
    count->status = fault ? XA_ERROR_DATA : XA_OK;
}

// For qsort and bsearch, on elements that begin with an id.
static inline int xa_compare_ids(const void* a, const void* b)
{
    const uint64_t first = *(const uint64_t*)a, second = *(const uint64_t*)b;
    return (first > second) - (first < second);
}

#endif
