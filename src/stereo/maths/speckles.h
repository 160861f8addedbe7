// The speckle filter, which is that of cv::filterSpeckles. Unmarked 4-neighbours are *linked* if
// their disparities differ by at most speckle_range, and a patch of at most speckle_size linked
// pixels is marked.
//
// Labelling finds the patches in a *net*: a mask of twice the size, with four cells for a pixel,
//     the pixel            its link to the east
//     its link to the south    empty
// The empty cells' labels are 0. The one beside a patch's first pixel then counts its area.
#ifndef XA_STEREO_MATHS_SPECKLES_H
#define XA_STEREO_MATHS_SPECKLES_H

#include "label/job.h"
#include "stereo/maths/filter.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xa_speckles {
    xa_image disparity, confidence;
    xa_label_job net;
    int32_t marked, range; // in sixteenths
    int32_t size;
} xa_speckles;

// Plans the filter of a job's outputs, with the net in the engine's intermediates.
xa_status xa_stereo_plan_speckles(xa_engine* engine, const xa_stereo_job* job,
                                  xa_speckles* speckles);

// All of the filter, for the back ends on the host.
xa_status xa_stereo_despeckle_on_host(xa_engine* engine, const xa_stereo_job* job);

// In sixteenths. A place past the image is marked.
XA_INLINE int32_t xa_speckles_read(const xa_speckles* s, xa_voxel at)
{
    if (at.x == s->disparity.width || at.y == s->disparity.height)
        return s->marked;
    return s->disparity.type == XA_I16
               ? XA_PIXEL(int16_t, s->disparity, at)
               : (int32_t)(XA_PIXEL(float, s->disparity, at) * XA_STEREO_SUBPIXELS);
}

XA_INLINE bool xa_speckles_link(const xa_speckles* s, int32_t a, int32_t b)
{
    return a != s->marked && b != s->marked && xa_abs(a - b) <= s->range;
}

// The first step, for one pixel. Labelling is the second.
XA_INLINE void xa_speckles_weave(const xa_speckles* s, xa_voxel at)
{
    const xa_voxel east = {at.x + 1, at.y, 0, at.item}, south = {at.x, at.y + 1, 0, at.item};
    const xa_voxel cell = {2 * at.x, 2 * at.y, 0, at.item};
    const int32_t own = xa_speckles_read(s, at);
    uint8_t *upper = &XA_PIXEL(uint8_t, s->net.image, cell), *lower = upper + s->net.image.stride;
    upper[0] = own != s->marked;
    upper[1] = xa_speckles_link(s, own, xa_speckles_read(s, east));
    lower[0] = xa_speckles_link(s, own, xa_speckles_read(s, south));
    lower[1] = 0;
}

// Where the third step counts the area of a pixel's patch, or null for a marked pixel. It may stop
// once past `size`. A label is the index of the patch's first cell, plus 1.
XA_INLINE int32_t* xa_speckles_area(const xa_speckles* s, xa_voxel at)
{
    const xa_voxel first = {0, 0, 0, at.item}, cell = {2 * at.x, 2 * at.y, 0, at.item};
    const int32_t label = XA_PIXEL(int32_t, s->net.labels, cell);
    return label ? &XA_PIXEL(int32_t, s->net.labels, first) + label + s->net.labels.width : NULL;
}

// The last step.
XA_INLINE void xa_speckles_erase(const xa_speckles* s, xa_voxel at)
{
    const int32_t* area = xa_speckles_area(s, at);
    if (!area || *area > s->size)
        return;
    xa_stereo_write_disparity(&s->disparity, at, s->marked);
    if (s->confidence.data)
        XA_PIXEL(uint8_t, s->confidence, at) = 0;
}

#ifdef __cplusplus
}
#endif
#endif
