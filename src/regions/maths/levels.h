// Heights as *levels*: unsigned integers that rise in the order in which a flood meets them.
#ifndef XA_REGIONS_MATHS_LEVELS_H
#define XA_REGIONS_MATHS_LEVELS_H

#include "core/intensity_sums.h"
#include "regions/job.h"

#define XA_MIDDLE_LEVEL 0x80000000u // of the height 0, unless heights are XA_U32

// `height` is an integer's value, or a float's bits. −0 gets the level of +0.
XA_INLINE uint32_t xa_rising_level(int64_t height, xa_type type)
{
    const uint32_t bits = (uint32_t)height;
    if (type == XA_F32 && bits >> 31)
        return XA_MIDDLE_LEVEL - (bits & INT32_MAX);
    return type == XA_U32 ? bits : XA_MIDDLE_LEVEL + bits;
}

// Only the low 32 bits of `height` matter.
XA_INLINE uint32_t xa_level_of(const xa_flood_job* job, int64_t height)
{
    const uint32_t level = xa_rising_level(height, job->heights.type);
    return job->descends ? ~level : level;
}

XA_INLINE uint32_t xa_level_at(const xa_flood_job* job, xa_voxel at)
{
    return xa_level_of(job, xa_integer_at(&job->heights, at));
}

XA_INLINE bool xa_is_nan(uint32_t bits)
{
    return (bits & INT32_MAX) > XA_INFINITY_KEY;
}

// In a flood that descends, the level of a height less the prominence. Floats are subtracted in
// single precision. Integer heights are a whole number apart, so only the prominence's whole part
// can matter to them.
XA_INLINE uint32_t xa_foot_of_summit(const xa_flood_job* job, uint32_t level)
{
    if (job->heights.type != XA_F32) {
        const double foot = level + job->prominence;
        const uint32_t drop = foot < UINT32_MAX ? (uint32_t)job->prominence : UINT32_MAX - level;
        return level + drop;
    }
    const float height = (float)xa_value_of_key((int64_t)~level - XA_MIDDLE_LEVEL, XA_F32);
    const float foot = height - (float)job->prominence;
    uint32_t bits;
    memcpy(&bits, &foot, sizeof bits);
    return ~xa_rising_level(bits, XA_F32);
}

#endif
