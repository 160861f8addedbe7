// The jobs in which each pixel works alone: marking the sites, and brute force.
#ifndef XA_DISTANCE_MATHS_PIXELWISE_H
#define XA_DISTANCE_MATHS_PIXELWISE_H

#include "distance/maths/store.h"

// A pixel of the image that is labelled to name the sites: 0 unless it is a site. For ranks, sites
// get 1 or 2 like a chessboard's squares, so that labelling by value, without diagonals, makes each
// one a component of its own.
XA_INLINE uint8_t xa_site_mark(const xa_distance_job* job, xa_voxel at)
{
    if (!xa_is_site_for(job, xa_value_at(job, at), 0))
        return 0;
    return job->naming == XA_SITE_RANK ? 1 + ((at.x ^ at.y ^ at.z) & 1) : 1;
}

XA_INLINE xa_match xa_search_slice(const xa_distance_job* job, xa_voxel at, int32_t z)
{
    const uint32_t own = xa_value_at(job, at);
    xa_match best = xa_no_match();
    for (xa_voxel site = {0, 0, z, at.item}; site.z == z; site = xa_next_voxel(&job->image, site))
        if (xa_is_site_for(job, xa_value_at(job, site), own))
            best = xa_better_match(
                best, xa_cost(&job->measure, xa_apart(site.x, at.x), xa_apart(site.y, at.y)),
                xa_index_of(&job->image, site));
    return best;
}

XA_INLINE xa_match xa_search_everywhere(const xa_distance_job* job, xa_voxel at)
{
    xa_match best = xa_no_match();
    for (int32_t z = 0; z < xa_slices(&job->image); z++) {
        const xa_match match = xa_search_slice(job, at, z);
        if (match.index >= 0)
            best = xa_better_match(best,
                                   xa_cost_with_depth(&job->measure, match.cost, xa_apart(z, at.z)),
                                   match.index);
    }
    return best;
}

XA_INLINE bool xa_is_pixelwise(const xa_distance_job* job)
{
    return job->step == XA_STEP_MARK_SITES || job->method == XA_DISTANCE_BRUTE_FORCE;
}

XA_INLINE void xa_do_pixel(const xa_distance_job* job, xa_voxel at)
{
    if (job->step == XA_STEP_MARK_SITES)
        XA_PIXEL(uint8_t, job->distance, at) = xa_site_mark(job, at);
    else
        xa_store_match(job, at, xa_search_everywhere(job, at));
}

#endif
