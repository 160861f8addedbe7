// A minMaxLoc job: the checked arguments of xa_minmax, as the back ends get them, and how the host
// and CUDA read a pixel of it. maths/extremes.h defines the result.
#ifndef XA_MINMAX_JOB_H
#define XA_MINMAX_JOB_H

#include "core/backend.h"
#include "minmax/maths/record.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { XA_MINMAX_CHANNELS = 4 };

typedef struct xa_minmax_job {
    // With the caller's pixels in the caller's order, but with as few axes as their gaps allow.
    // They have fewer than 2^31 pixels in all their items together.
    xa_image image, mask;
    xa_item_size size;
    int32_t first_channel, channel_count;
    xa_image results; // a row for each item, with an xa_minmax_record for each of those channels
} xa_minmax_job;

xa_status xa_reference_minmax(xa_engine* engine, const xa_minmax_job* job);
xa_status xa_cpu_minmax(xa_engine* engine, const xa_minmax_job* job);
xa_status xa_cuda_minmax(xa_engine* engine, const xa_minmax_job* job);
xa_status xa_opencl_minmax(xa_engine* engine, const xa_minmax_job* job);

XA_INLINE xa_format xa_format_of(xa_type type)
{
    const xa_format formats[] = {{8, 0, false},  {8, 0, true},   {16, 0, false}, {16, 0, true},
                                 {32, 0, false}, {32, 0, true},  {64, 0, false}, {64, 0, true},
                                 {16, 10, true}, {32, 23, true}, {64, 52, true}};
    return formats[type];
}

XA_INLINE uint64_t xa_bits_at(const xa_image* image, xa_format format, xa_voxel at, int32_t channel)
{
    const void* row = xa_row_of(image, at);
    const size_t index = (size_t)at.x * (size_t)image->channels + (size_t)channel;
    switch (format.bits) {
    case 8:
        return ((const uint8_t*)row)[index];
    case 16:
        return ((const uint16_t*)row)[index];
    case 32:
        return ((const uint32_t*)row)[index];
    default:
        return ((const uint64_t*)row)[index];
    }
}

// Adds a pixel, unless it is masked out or NaN.
XA_INLINE xa_extremes xa_admit_pixel(xa_extremes best, const xa_minmax_job* job, xa_format format,
                                     xa_voxel at, int32_t channel)
{
    const uint64_t bits = xa_bits_at(&job->image, format, at, channel);
    if ((job->mask.data && !XA_PIXEL(uint8_t, job->mask, at)) || !xa_has_key(bits, format))
        return best;
    const uint64_t key = xa_key(bits, format);
    return xa_admit_range(best, key, key,
                          xa_place_of_pixel((uint32_t)xa_index_of(&job->image, at), bits, format));
}

#ifdef __cplusplus
}
#endif
#endif
