// A pixel's neighbours, numbered in raster order: 0 … 26 go through the 3×3×3 pixels round it, of
// which 13 is itself. So neighbour 26 − i lies opposite neighbour i, and an image has 9 … 17.
#ifndef XA_REGIONS_MATHS_NEIGHBOURS_H
#define XA_REGIONS_MATHS_NEIGHBOURS_H

#include "regions/job.h"

enum {
    XA_BEHIND_ABOVE = 1, // in the slice before
    XA_BEHIND = 4,
    XA_BEHIND_BELOW = 7,
    XA_ABOVE_LEFT = 9,
    XA_ABOVE = 10,
    XA_ABOVE_RIGHT = 11,
    XA_LEFT = 12,
    XA_SELF = 13,
    XA_NEIGHBOURHOOD = 27
};

XA_INLINE xa_voxel xa_neighbour(xa_voxel at, int which)
{
    const xa_voxel near = {at.x + which % 3 - 1, at.y + which / 3 % 3 - 1, at.z + which / 9 - 1,
                           at.item};
    return near;
}

// In how many coordinates a neighbour differs.
XA_INLINE int xa_axes_apart(int which)
{
    return (which % 3 != 1) + (which / 3 % 3 != 1) + (which / 9 != 1);
}

XA_INLINE bool xa_connects(const xa_label_job* labelling, int which)
{
    const int most = labelling->corners ? 3 : labelling->diagonal ? 2 : 1;
    return which != XA_SELF && xa_axes_apart(which) <= most;
}

XA_INLINE bool xa_is_inside(const xa_image* image, xa_voxel at)
{
    return at.x >= 0 && at.x < image->width && at.y >= 0 && at.y < image->height && at.z >= 0 &&
           at.z < xa_slices(image);
}

// Whether a box, given by its first and last pixel, reaches the border.
XA_INLINE bool xa_touches_border(const xa_image* image, xa_voxel first, xa_voxel last)
{
    return first.x == 0 || last.x == image->width - 1 || first.y == 0 ||
           last.y == image->height - 1 ||
           (image->depth && (first.z == 0 || last.z == image->depth - 1));
}

#endif
