// The reference distance transform, as distance/maths/cost.h defines it. Each pixel finds its
// nearest site in its column, then tries that of each column, and then that of each slice. It goes
// outwards until they are too far away to win or tie.
#include "distance/maths/pixelwise.h"

// Each holds the index of every pixel's nearest site in one item so far, or -1.
typedef struct scratch {
    int32_t *in_column, *in_slice;
} scratch;

static scratch lay_out(xa_arena* arena, const xa_distance_job* job)
{
    const int64_t pixels = xa_pixel_count(&job->image);
    scratch s;
    s.in_column = XA_TAKE(arena, int32_t, pixels);
    s.in_slice = XA_TAKE(arena, int32_t, xa_slices(&job->image) > 1 ? pixels : 0);
    return s;
}

// Walks down a column, or up it, and keeps for each pixel the last site passed if that is nearer.
static void search_column(const xa_distance_job* job, xa_voxel at, int32_t step, int32_t* sites)
{
    const xa_image* image = &job->image;
    xa_voxel site = {.y = -1}, before = at;
    for (; at.y >= 0 && at.y < image->height; before = at, at.y += step) {
        const uint32_t own = xa_value_at(job, at);
        if (xa_is_site_for(job, own, own))
            site = at;
        else if (xa_is_site_for(job, xa_value_at(job, before), own))
            site = before;
        int32_t* known = &sites[xa_index_of(image, at)];
        const bool is_first = step > 0 || *known < 0;
        if (is_first || (site.y >= 0 && site.y - at.y < at.y - xa_voxel_at(image, *known).y))
            *known = site.y < 0 ? -1 : xa_index_of(image, site);
    }
}

typedef enum axis { ALONG_X, ALONG_Z } axis;

// Tries the sites that the pixels along an axis know of. One that is itself a site for `at` knows
// of none nearer.
static xa_match search_line(const xa_distance_job* job, const int32_t* sites, xa_voxel at,
                            axis along)
{
    const xa_image* image = &job->image;
    const xa_measure* measure = &job->measure;
    const uint32_t own = xa_value_at(job, at);
    const int32_t middle = along == ALONG_X ? at.x : at.z;
    const int32_t length = along == ALONG_X ? image->width : xa_slices(image);
    xa_match best = xa_no_match();
    for (int32_t reach = 0; reach <= middle || reach < length - middle; reach++) {
        if ((along == ALONG_X ? xa_cost(measure, reach, 0)
                              : xa_cost_with_depth(measure, 0, reach)) > best.cost)
            break;
        for (int side = -1; side <= 1; side += 2) {
            if (side < 0 ? reach > middle : reach >= length - middle)
                continue;
            xa_voxel other = at;
            *(along == ALONG_X ? &other.x : &other.z) += side * reach;
            int32_t index = xa_index_of(image, other);
            if (!job->to_other || xa_value_at(job, other) == own)
                index = sites[index];
            if (index >= 0)
                best = xa_better_match(
                    best, xa_cost_between(measure, at, xa_voxel_at(image, index)), index);
        }
    }
    return best;
}

static void transform_item(const xa_distance_job* job, scratch s, int32_t item)
{
    const xa_image* image = &job->image;
    const int32_t slices = xa_slices(image);
    xa_image tops = *image;
    tops.height = 1;
    for (xa_voxel at = {.item = item}; at.z < slices; at = xa_next_voxel(&tops, at)) {
        search_column(job, at, 1, s.in_column);
        search_column(job, (xa_voxel){at.x, image->height - 1, at.z, item}, -1, s.in_column);
    }
    for (xa_voxel at = {.item = item}; at.z < slices; at = xa_next_voxel(image, at)) {
        const xa_match match = search_line(job, s.in_column, at, ALONG_X);
        if (slices > 1)
            s.in_slice[xa_index_of(image, at)] = match.index;
        else
            xa_store_match(job, at, match);
    }
    for (xa_voxel at = {.item = item}; slices > 1 && at.z < slices; at = xa_next_voxel(image, at))
        xa_store_match(job, at, search_line(job, s.in_slice, at, ALONG_Z));
}

xa_status xa_reference_distance(xa_engine* engine, const xa_distance_job* job)
{
    if (xa_is_pixelwise(job)) {
        for (int64_t i = 0; i < xa_pixels_in_all(&job->image); i++)
            xa_do_pixel(job, xa_voxel_at(&job->image, (uint32_t)i));
        return XA_OK;
    }
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const scratch s = lay_out(&arena, job);
    for (int32_t item = 0; item < xa_items(&job->image); item++)
        transform_item(job, s, item);
    return XA_OK;
}
