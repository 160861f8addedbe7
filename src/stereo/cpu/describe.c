// The descriptors of an image, and the colours of every level.
#include "stereo/cpu/stages.h"

#include <string.h>

enum {
    TILE_WIDTH = 256,
    HALO_X = XA_STEREO_COARSE_REACH,
    HALO_Y = 1,
    PITCH = TILE_WIDTH + 2 * HALO_X,
    AREA = PITCH * (XA_STEREO_BAND + 2 * HALO_Y)
};

XA_INLINE void convert(const void* restrict pixels, xa_type type, int channels,
                       xa_stereo_window window, int32_t count, uint32_t* restrict colours)
{
    for (int32_t i = 0; i < count; i++)
        colours[i] = xa_stereo_colour_in_row(pixels, type, channels, i, window);
}

XA_INLINE void convert_type(const void* pixels, xa_type type, int channels, xa_stereo_window window,
                            int32_t count, uint32_t* colours)
{
    if (channels == 1)
        convert(pixels, type, 1, window, count, colours);
    else if (channels == 3)
        convert(pixels, type, 3, window, count, colours);
    else
        convert(pixels, type, 4, window, count, colours);
}

// The colours of `count` pixels from (`left`, y), which may lie outside the image.
XA_INLINE void read_colours(const xa_stereo_source* source, int32_t left, int32_t y, int32_t count,
                            uint32_t* restrict colours)
{
    const xa_image* image = &source->image;
    y = xa_clamp(y, 0, image->height - 1);
    const int32_t begin = xa_max(-left, 0), end = xa_clamp(image->width - left, begin, count);
    const char* row = XA_ROW(const char, *image, y);
    const ptrdiff_t first = (ptrdiff_t)xa_min(left + begin, image->width) * image->channels;
    if (image->type == XA_U8)
        convert_type(row + first, XA_U8, image->channels, source->window, end - begin,
                     colours + begin);
    else
        convert_type(row + 2 * first, XA_U16, image->channels, source->window, end - begin,
                     colours + begin);
    if (source->mask.data) {
        const uint8_t* mask = XA_ROW(const uint8_t, source->mask, y);
        for (int32_t i = begin; i < end; i++)
            colours[i] = mask[left + i] ? colours[i] : XA_STEREO_MASKED;
    }
    for (int32_t i = 0; i < begin; i++)
        colours[i] = xa_stereo_colour(source, 0, y);
    for (int32_t i = end; i < count; i++)
        colours[i] = xa_stereo_colour(source, image->width - 1, y);
}

XA_INLINE xa_stereo_spot spot_after(xa_stereo_spot first, int32_t pixels, bool has_mask)
{
    return (xa_stereo_spot){first.colour + pixels, first.brightness + pixels, PITCH, has_mask};
}

// The choice of cost and the mask have loops of their own, so that each vectorises.
XA_INLINE void describe_row(const xa_stereo_job* job, int view, xa_stereo_spot first, int32_t count,
                            bool is_coarse, uint32_t* restrict descriptors)
{
    const xa_stereo_cost cost = job->options.cost;
    const xa_channel_order order = job->options.order;
    if (cost != XA_STEREO_COST_GRADIENT)
        for (int32_t i = 0; i < count; i++)
            descriptors[i] = xa_stereo_descriptor(XA_STEREO_COST_ABSOLUTE_DIFFERENCE, order,
                                                  spot_after(first, i, false), is_coarse);
    else if (job->masks[view].data)
        for (int32_t i = 0; i < count; i++)
            descriptors[i] =
                xa_stereo_descriptor(cost, order, spot_after(first, i, true), is_coarse);
    else
        for (int32_t i = 0; i < count; i++)
            descriptors[i] =
                xa_stereo_descriptor(cost, order, spot_after(first, i, false), is_coarse);
    if (job->masks[view].data)
        for (int32_t i = 0; i < count; i++)
            descriptors[i] = xa_stereo_is_masked(first.colour[i])
                                 ? xa_stereo_void_descriptor(cost, view)
                                 : descriptors[i];
}

XA_INLINE void describe_tile(const xa_cpu_matcher* matcher, int view, int32_t left, int32_t top)
{
    const xa_stereo_job* job = matcher->job;
    const xa_stereo_pyramid* pyramid = &matcher->pyramid;
    const xa_stereo_source source = {job->images[view], job->masks[view], matcher->window};
    const int32_t pitch = job->levels[0].width, width = xa_min(TILE_WIDTH, pitch - left);
    const int32_t height = xa_min(XA_STEREO_BAND, job->levels[0].height - top);
    uint32_t colours[AREA];
    int16_t brightness[AREA];
    for (int32_t j = 0; j < height + 2 * HALO_Y; j++) {
        read_colours(&source, left - HALO_X, top - HALO_Y + j, width + 2 * HALO_X,
                     &colours[j * PITCH]);
        for (int32_t i = j * PITCH; i < j * PITCH + width + 2 * HALO_X; i++)
            brightness[i] = (int16_t)xa_stereo_brightness(colours[i]);
    }
    for (int32_t y = top; y < top + height; y++) {
        const int32_t at = (y - top + HALO_Y) * PITCH + HALO_X;
        const xa_stereo_spot first = {colours + at, brightness + at, PITCH, false};
        memcpy(&pyramid->colours[view][0][y * pitch + left], first.colour, width * sizeof *colours);
        describe_row(job, view, first, width, false, &pyramid->descriptors[view][y * pitch + left]);
        if (y % 2 == 0)
            describe_row(job, view, first, width, true,
                         &pyramid->coarse_descriptors[view][y / 2 * pitch + left]);
    }
}

XA_VECTORISED(void, xa_cpu_stereo_describe, (const xa_stereo_pass* pass, int32_t band),
              (pass, band))
{
    for (int32_t left = 0; left < pass->matcher->job->levels[0].width; left += TILE_WIDTH)
        describe_tile(pass->matcher, pass->view, left, band * XA_STEREO_BAND);
}

XA_VECTORISED(void, xa_cpu_stereo_shrink, (const xa_stereo_pass* pass, int32_t y), (pass, y))
{
    const ptrdiff_t width = pass->matcher->job->levels[pass->level].width;
    const uint32_t* upper =
        pass->matcher->pyramid.colours[pass->view][pass->level - 1] + 4 * y * width;
    const uint32_t* lower = upper + 2 * width;
    uint32_t* means = pass->matcher->pyramid.colours[pass->view][pass->level] + y * width;
    for (ptrdiff_t x = 0; x < width; x++)
        means[x] =
            xa_stereo_mean_colour(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
}
