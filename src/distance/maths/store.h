// From a pixel's least cost and its site to the caller's outputs.
#ifndef XA_DISTANCE_MATHS_STORE_H
#define XA_DISTANCE_MATHS_STORE_H

#include "distance/maths/cost.h"

// The offer of a pixel that knows of no site within the limit.
#define XA_NO_OFFER UINT32_MAX

XA_INLINE bool xa_makes_offers(const xa_distance_job* job)
{
    return job->step >= XA_STEP_OFFER_COSTS;
}

// Whether a back end must find out which site is nearest, and not only its cost.
XA_INLINE bool xa_needs_sites(const xa_distance_job* job)
{
    return job->nearest.data || job->step == XA_STEP_OFFER_SITES;
}

// Whether costs up to `bound` can bypass xa_store_distance, and be stored as the float sqrtf(cost)
// if Euclidean, or else cost >> shift. For costs that a float holds exactly, sqrtf gives the same
// bits as a root in double precision that is rounded to a float.
XA_INLINE bool xa_is_plain(const xa_distance_job* job, uint64_t bound)
{
    return job->distance.type == XA_F32 && job->step == XA_STEP_MEASURE && !job->border &&
           job->measure.unit == 1 && bound >> job->measure.shift < XA_EXACT_IN_FLOAT &&
           bound < job->measure.limit;
}

// For the cost of a match that has been through xa_with_border, if the job has a border.
XA_INLINE void xa_store_distance(const xa_distance_job* job, xa_voxel at, uint64_t cost)
{
    const bool inside = job->step == XA_STEP_MEASURE_INSIDE, found = cost <= job->measure.limit;
    if (inside && cost == 0)
        return;
    if (job->distance.type == XA_F32) {
        const float distance = found ? xa_float_distance(&job->measure, cost) : INFINITY;
        XA_PIXEL(float, job->distance, at) = inside ? -distance : distance;
        return;
    }
    const int64_t whole = found ? (int64_t)(cost >> job->measure.shift) : INT64_MAX;
    const int32_t narrow = found ? (int32_t)whole : INT32_MAX;
    if (job->distance.type == XA_I64)
        XA_PIXEL(int64_t, job->distance, at) = inside ? -whole : whole;
    else if (job->distance.type == XA_I32)
        XA_PIXEL(int32_t, job->distance, at) = inside ? -narrow : narrow;
    else
        XA_PIXEL(uint8_t, job->distance, at) = (uint8_t)(whole < UINT8_MAX ? whole : UINT8_MAX);
}

// If sites are named by rank or component, `nearest` already holds each site's name at the site's
// own pixel, and it is copied from there. Those pixels are never written, so threads do not race.
XA_INLINE void xa_store_nearest(const xa_distance_job* job, xa_voxel at, xa_match match)
{
    const int32_t index = match.cost <= job->measure.limit ? match.index : -1;
    int32_t* nearest = &XA_PIXEL(int32_t, job->nearest, at);
    const bool is_site = match.cost == 0;
    if (job->naming == XA_SITE_INDEX && !(is_site && job->step == XA_STEP_MEASURE_INSIDE)) {
        *nearest = index;
    } else if (!is_site) {
        xa_voxel site = xa_voxel_at(&job->image, xa_max(index, 0));
        site.item = at.item;
        *nearest = index < 0 ? 0 : XA_PIXEL(int32_t, job->nearest, site);
    }
}

// The outside has no index, and loses a tie.
XA_INLINE xa_match xa_with_border(const xa_distance_job* job, xa_voxel at, xa_match match)
{
    const xa_match outside = {xa_cost_of_outside(job, at), -1};
    return outside.cost < match.cost ? outside : match;
}

XA_INLINE uint32_t xa_offer_of(const xa_distance_job* job, xa_match match)
{
    if (match.cost > job->measure.limit)
        return XA_NO_OFFER;
    return job->step == XA_STEP_OFFER_SITES ? (uint32_t)match.index : (uint32_t)match.cost;
}

// Does all that any step asks with a pixel's best match. Without a site, its cost is any above the
// limit and above that of the outside. Its index is used only if xa_needs_sites.
XA_INLINE void xa_store_match(const xa_distance_job* job, xa_voxel at, xa_match match)
{
    if (xa_makes_offers(job)) {
        XA_PIXEL(uint32_t, job->distance, at) = xa_offer_of(job, match);
        return;
    }
    if (job->border)
        match = xa_with_border(job, at, match);
    xa_store_distance(job, at, match.cost);
    if (job->nearest.data)
        xa_store_nearest(job, at, match);
}

#endif
