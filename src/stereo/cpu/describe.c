// The descriptors of an image, and the colours of every level.
#include "stereo/cpu/stages.h"

#include <string.h>

enum { TILE_WIDTH = 256, HALO_X = 2, HALO_Y = 1, HALO_WIDTH = TILE_WIDTH + 2 * HALO_X };

XA_VECTORISED(int32_t, xa_cpu_stereo_sample_shift, (const xa_stereo_job* job), (job))
{
    uint16_t all_samples = 0;
    for (int view = 0; xa_stereo_measures_bits(job) && view < XA_STEREO_VIEWS; view++) {
        const xa_image image = job->images[view];
        const int32_t alpha = image.channels == 4 ? 3 : -1;
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t i = 0; i < image.width * image.channels; i++)
                all_samples |= XA_ROW(const uint16_t, image, y)[i] * (i % 4 != alpha);
    }
    return xa_stereo_sample_shift(job->options.bits, all_samples);
}

XA_INLINE void convert(const void* restrict pixels, xa_type type, int channels, int32_t shift,
                       int32_t count, uint32_t* restrict colours)
{
    for (int32_t i = 0; i < count; i++)
        colours[i] = xa_stereo_colour_in_row(pixels, type, channels, i, shift);
}

XA_INLINE void convert_type(const void* pixels, xa_type type, int channels, int32_t shift,
                            int32_t count, uint32_t* colours)
{
    if (channels == 1)
        convert(pixels, type, 1, shift, count, colours);
    else if (channels == 3)
        convert(pixels, type, 3, shift, count, colours);
    else
        convert(pixels, type, 4, shift, count, colours);
}

// The colours of `count` pixels from (`left`, y), which may lie outside the image.
XA_INLINE void read_colours(const xa_image* image, int32_t shift, int32_t left, int32_t y,
                            int32_t count, uint32_t* colours)
{
    const int32_t begin = xa_max(-left, 0), end = xa_clamp(image->width - left, begin, count);
    const char* row = XA_ROW(const char, *image, xa_clamp(y, 0, image->height - 1));
    const ptrdiff_t first = (ptrdiff_t)xa_min(left + begin, image->width) * image->channels;
    if (image->type == XA_U8)
        convert_type(row + first, XA_U8, image->channels, 0, end - begin, colours + begin);
    else
        convert_type(row + 2 * first, XA_U16, image->channels, shift, end - begin, colours + begin);
    for (int32_t i = 0; i < begin; i++)
        colours[i] = xa_stereo_colour(image, 0, y, shift);
    for (int32_t i = end; i < count; i++)
        colours[i] = xa_stereo_colour(image, image->width - 1, y, shift);
}

XA_INLINE void describe_tile(const xa_cpu_matcher* matcher, int view, int32_t left, int32_t top)
{
    const xa_stereo_job* job = matcher->job;
    const int32_t pitch = job->levels[0].width, width = xa_min(TILE_WIDTH, pitch - left);
    const int32_t height = xa_min(XA_STEREO_BAND, job->levels[0].height - top);
    uint32_t colours[XA_STEREO_BAND + 2 * HALO_Y][HALO_WIDTH];
    int16_t brightness[XA_STEREO_BAND + 2 * HALO_Y][HALO_WIDTH];
    for (int32_t j = 0; j < height + 2 * HALO_Y; j++) {
        read_colours(&job->images[view], matcher->sample_shift, left - HALO_X, top - HALO_Y + j,
                     width + 2 * HALO_X, colours[j]);
        for (int32_t i = 0; i < width + 2 * HALO_X; i++)
            brightness[j][i] = (int16_t)xa_stereo_brightness(colours[j][i]);
    }
    for (int32_t j = HALO_Y; j < height + HALO_Y; j++) {
        const int32_t first = (top + j - HALO_Y) * pitch + left;
        uint32_t* descriptors = matcher->pyramid.descriptors[view] + first;
        memcpy(matcher->pyramid.colours[view][0] + first, &colours[j][HALO_X],
               width * sizeof(uint32_t));
        if (job->options.cost == XA_STEREO_COST_GRADIENT)
            for (int32_t i = HALO_X; i < width + HALO_X; i++)
                descriptors[i - HALO_X] = xa_stereo_gradient_descriptor(
                    &brightness[j - 1][i], &brightness[j][i], &brightness[j + 1][i]);
        else
            for (int32_t i = 0; i < width; i++)
                descriptors[i] = xa_stereo_colour_descriptor(colours[j][HALO_X + i],
                                                             matcher->job->options.order);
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
