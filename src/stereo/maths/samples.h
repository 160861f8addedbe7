// How the images' samples become colours: words of three 8-bit channels in the image's order, and a
// zero byte. Grey is repeated three times, and alpha is ignored.
#ifndef XA_STEREO_MATHS_SAMPLES_H
#define XA_STEREO_MATHS_SAMPLES_H

#include "platform/portable.h"
#include "stereo/job.h"

// The colour of a pixel that its mask leaves out. It is far from every real colour, so nothing is
// smoothed or filled across the mask's edge.
#define XA_STEREO_MASKED 0xff000000u

XA_INLINE uint32_t xa_stereo_word(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return a | b << 8 | c << 16 | d << 24;
}

XA_INLINE int32_t xa_stereo_byte(uint32_t word, int index)
{
    return (int32_t)(word >> 8 * index & 255);
}

XA_INLINE bool xa_stereo_is_masked(uint32_t colour)
{
    return colour >= XA_STEREO_MASKED;
}

// One pair's image from a view of them all.
XA_INLINE xa_image xa_stereo_item(xa_image image, int32_t item)
{
    image.data = image.data ? (char*)image.data + item * image.item_stride : NULL;
    return image;
}

// The 16-bit samples from `low` to `high` are spread evenly over 8 bits, and others saturate.
typedef struct xa_stereo_window {
    int32_t low, high;
    int32_t gain; // with 16 bits of fraction
} xa_stereo_window;

XA_INLINE xa_stereo_window xa_stereo_window_from(int32_t low, int32_t high)
{
    const xa_stereo_window window = {low, xa_max(high, low),
                                     (256 << 16) / xa_max(high - low + 1, 1)};
    return window;
}

// The window of the option `bits`. 8-bit images ignore it.
XA_INLINE xa_stereo_window xa_stereo_given_window(const xa_stereo_job* job)
{
    return xa_stereo_window_from(0, (1 << job->options.bits) - 1);
}

// Without that option, each pair's window is measured from *probes*: samples scattered over both
// images. So an offset or a narrow range does no harm. First the *bulk* is found, which spans all
// but a 32nd of them at either end. Probes far from it are dropped: they are of bad rows, a black
// margin or something very hot. The window spans the rest, but for a 256th at either end.
enum { XA_STEREO_PROBES = 4096, XA_STEREO_BULK_TRIM = 32, XA_STEREO_WINDOW_TRIM = 256 };

// Within twice the bulk's width of it, or twice 128 if that is more.
XA_INLINE bool xa_stereo_is_near(xa_stereo_window bulk, int32_t sample)
{
    const int32_t reach = 2 * xa_max(bulk.high - bulk.low, 128);
    return sample >= bulk.low - reach && sample <= bulk.high + reach;
}

XA_INLINE bool xa_stereo_measures_window(const xa_stereo_job* job)
{
    return job->images[0].type == XA_U16 && job->options.bits == 0;
}

// A probe's sample, or −1 if it is masked. The rows are evenly spaced, and the columns step by the
// golden ratio of the width, so that a bad column gets no more than its share.
XA_INLINE int32_t xa_stereo_probe(const xa_stereo_job* job, int32_t item, int32_t index)
{
    const int view = index & 1;
    const uint32_t turn = (uint32_t)index >> 1, across = turn * 0x9e3779b9u;
    const xa_voxel at = {(int32_t)((uint64_t)across * (uint32_t)job->width >> 32),
                         (int32_t)(turn * (uint32_t)job->height / (XA_STEREO_PROBES / 2)), 0, item};
    if (job->masks[view].data && !XA_PIXEL(const uint8_t, job->masks[view], at))
        return -1;
    const int32_t channels = job->images[view].channels;
    const int32_t channel = channels == 1 ? 0 : (int32_t)(turn % 3);
    return ((const uint16_t*)xa_row_of(&job->images[view], at))[at.x * channels + channel];
}

// The measured window, on the host.
xa_stereo_window xa_stereo_find_window(const xa_stereo_job* job, int32_t item);

// NOLINTBEGIN(clang-analyzer-core.NullDereference): every view has an image
XA_INLINE uint32_t xa_stereo_sample(const void* row, xa_type type, int32_t index,
                                    xa_stereo_window window)
{
    if (type == XA_U8)
        return ((const uint8_t*)row)[index];
    const int32_t sample = xa_clamp(((const uint16_t*)row)[index], window.low, window.high);
    return (uint32_t)((sample - window.low) * window.gain >> 16);
}
// NOLINTEND(clang-analyzer-core.NullDereference)

XA_INLINE uint32_t xa_stereo_colour_in_row(const void* row, xa_type type, int32_t channels,
                                           int32_t x, xa_stereo_window window)
{
    const uint32_t first = xa_stereo_sample(row, type, x * channels, window);
    if (channels == 1)
        return xa_stereo_word(first, first, first, 0);
    return xa_stereo_word(first, xa_stereo_sample(row, type, x * channels + 1, window),
                          xa_stereo_sample(row, type, x * channels + 2, window), 0);
}

// One view of one pair.
typedef struct xa_stereo_source {
    xa_image image, mask;
    xa_stereo_window window;
} xa_stereo_source;

// The colour at (x, y), or of the nearest pixel if that is outside the image.
XA_INLINE uint32_t xa_stereo_colour(const xa_stereo_source* source, int32_t x, int32_t y)
{
    x = xa_clamp(x, 0, source->image.width - 1);
    y = xa_clamp(y, 0, source->image.height - 1);
    const uint32_t colour =
        xa_stereo_colour_in_row(XA_ROW(const char, source->image, y), source->image.type,
                                source->image.channels, x, source->window);
    return source->mask.data && !XA_ROW(const uint8_t, source->mask, y)[x] ? XA_STEREO_MASKED
                                                                           : colour;
}

#endif
