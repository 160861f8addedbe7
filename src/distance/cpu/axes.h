// The geometry that lets one piece of code work along any axis. A *line* is all the pixels that
// differ only in their position along one axis. Lines are numbered in raster order.
#ifndef XA_DISTANCE_CPU_AXES_H
#define XA_DISTANCE_CPU_AXES_H

#include "distance/maths/offers.h"

typedef enum xa_axis { XA_AXIS_X, XA_AXIS_Y, XA_AXIS_Z, XA_AXIS_ITEMS, XA_AXES } xa_axis;

XA_INLINE int32_t xa_position_along(xa_voxel at, xa_axis axis)
{
    return axis == XA_AXIS_X ? at.x : axis == XA_AXIS_Y ? at.y : axis == XA_AXIS_Z ? at.z : at.item;
}

XA_INLINE xa_voxel xa_moved_along(xa_voxel at, xa_axis axis, int32_t by)
{
    return (xa_voxel){at.x + (axis == XA_AXIS_X ? by : 0), at.y + (axis == XA_AXIS_Y ? by : 0),
                      at.z + (axis == XA_AXIS_Z ? by : 0),
                      at.item + (axis == XA_AXIS_ITEMS ? by : 0)};
}

XA_INLINE int32_t xa_length_along(const xa_image* image, xa_axis axis)
{
    const xa_voxel size = {image->width, image->height, xa_slices(image), xa_items(image)};
    return xa_position_along(size, axis);
}

XA_INLINE ptrdiff_t xa_stride_along(const xa_image* image, ptrdiff_t pixel_bytes, xa_axis axis)
{
    const ptrdiff_t strides[] = {pixel_bytes, image->stride, image->slice_stride,
                                 image->item_stride};
    return strides[axis];
}

XA_INLINE char* xa_address_of(const xa_image* image, ptrdiff_t pixel_bytes, xa_voxel at)
{
    return xa_row_of(image, at) + at.x * pixel_bytes;
}

XA_INLINE int32_t xa_line_count(const xa_image* image, xa_axis axis)
{
    return (int32_t)(xa_pixels_in_all(image) / xa_length_along(image, axis));
}

// The axis that leads from a line along `axis` to the next line.
XA_INLINE xa_axis xa_axis_beside(const xa_image* image, xa_axis axis)
{
    xa_axis beside = XA_AXIS_X;
    while (beside < XA_AXIS_ITEMS && (beside == axis || xa_length_along(image, beside) == 1))
        beside++;
    return beside;
}

// Pixels that follow one another along some axis.
typedef struct xa_span {
    xa_voxel first;
    int32_t count;
} xa_span;

// The first pixels of the lines from `line` on that lie side by side, or of `most` of them.
XA_INLINE xa_span xa_line_starts(const xa_image* image, xa_axis axis, int32_t line, int32_t most)
{
    xa_voxel at = {0};
    XA_UNROLL
    for (xa_axis other = XA_AXIS_X; other < XA_AXES; other++)
        if (other != axis && line > 0) {
            at = xa_moved_along(at, other, line % xa_length_along(image, other));
            line /= xa_length_along(image, other);
        }
    const xa_axis beside = xa_axis_beside(image, axis);
    const int32_t to_edge = xa_length_along(image, beside) - xa_position_along(at, beside);
    return (xa_span){at, xa_min(to_edge, most)};
}

// An offset d along one axis alone costs d (square d + linear).
typedef struct xa_axis_weights {
    uint64_t square, linear;
} xa_axis_weights;

XA_INLINE xa_axis_weights xa_weights_along(const xa_measure* measure, xa_axis axis)
{
    const uint64_t in_slice = axis == XA_AXIS_X ? measure->weight_x : measure->weight_y;
    return (xa_axis_weights){axis == XA_AXIS_Z ? measure->weight_z
                                               : measure->weight_plane * in_slice,
                             (uint64_t)measure->linear << measure->shift};
}

// A pixel's *key* is 0 if it is a site for every pixel. Any other pixel's nearest site on a line is
// the nearest pixel there with a different key.
XA_INLINE void xa_load_keys_of_size(const xa_distance_job* job, const char* pixels, ptrdiff_t step,
                                    int32_t count, uint32_t size, uint32_t* restrict keys)
{
    const uint32_t most = job->to_other ? UINT32_MAX : 1, flip = !job->sites_are_zero;
    if (step == size)
        for (int32_t i = 0; i < count; i++)
            keys[i] = xa_umin(xa_value_in_row(pixels, size, i), most) ^ flip;
    else
        for (int32_t i = 0; i < count; i++, pixels += step)
            keys[i] = xa_umin(xa_value_in_row(pixels, size, 0), most) ^ flip;
}

// The keys of `count` pixels that are `step` bytes apart.
XA_INLINE void xa_load_keys(const xa_distance_job* job, const char* pixels, ptrdiff_t step,
                            int32_t count, uint32_t* keys)
{
    if (job->pixel_bytes == 1)
        xa_load_keys_of_size(job, pixels, step, count, 1, keys);
    else if (job->pixel_bytes == 2)
        xa_load_keys_of_size(job, pixels, step, count, 2, keys);
    else
        xa_load_keys_of_size(job, pixels, step, count, 4, keys);
}

#endif
