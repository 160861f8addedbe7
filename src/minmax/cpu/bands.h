// The two ways in which the CPU reads a part of an item, both with vector instructions.
#ifndef XA_MINMAX_CPU_BANDS_H
#define XA_MINMAX_CPU_BANDS_H

#include "minmax/job.h"

typedef struct xa_key_range {
    uint64_t low, high; // empty where low > high
} xa_key_range;

// A rectangle within one slice.
typedef struct xa_band {
    xa_voxel corner; // its first pixel
    int32_t width, rows;
} xa_band;

// The range of the selected keys in one channel of a band.
xa_key_range xa_range_of_band(const xa_minmax_job* job, xa_band band, int32_t channel);

// The first selected pixel that has this key in one channel of a band, which must hold one.
xa_voxel xa_find_in_band(const xa_minmax_job* job, xa_band band, int32_t channel, uint64_t key);

#endif
