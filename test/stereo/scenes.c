#include "stereo/scenes.h"

#include <math.h>

static void paint(xa_image image, int32_t x, int32_t y, uint64_t colour)
{
    if (x < 0 || x >= image.width || y < 0 || y >= image.height)
        return;
    for (int channel = 0; channel < image.channels; channel++)
        XA_ROW(uint8_t, image, y)[x * image.channels + channel] = (uint8_t)(colour >> 8 * channel);
}

static void paint_both(stereo_pair pair, int32_t x, int32_t y, int32_t disparity, uint64_t colour)
{
    paint(pair.left, x, y, colour);
    paint(pair.right, x - disparity, y, colour);
}

static const uint64_t grain = 0x1f1f1f1f, wall_colour = 0xa0a0a0a0, box_colour = 0x30303030;

stereo_pair wall_pair(fixture* f, int32_t width, int32_t height, int32_t channels,
                      int32_t disparity)
{
    const stereo_pair pair = {.left = new_image(f, width, height, XA_U8, channels),
                              .right = new_image(f, width, height, XA_U8, channels)};
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = xa_min(disparity, 0); x < width + xa_max(disparity, 0); x++)
            paint_both(pair, x, y, disparity, wall_colour + (random_bits(f) & grain));
    return pair;
}

void add_box(fixture* f, stereo_pair pair, stereo_box box, int32_t disparity, bool flat)
{
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            paint_both(pair, x, y, disparity,
                       flat ? wall_colour + (grain >> 1 & grain)
                            : box_colour + (random_bits(f) & grain));
}

static xa_image widen(fixture* f, xa_image narrow, int shift)
{
    const xa_image wide = new_image(f, narrow.width, narrow.height, XA_U16, narrow.channels);
    for (int64_t i = 0; i < xa_pixel_count(&narrow) * narrow.channels; i++) {
        const uint64_t low_bits = random_bits(f) & ((1u << shift) - 1);
        ((uint16_t*)wide.data)[i] = (uint16_t)(((uint8_t*)narrow.data)[i] << shift | low_bits);
    }
    return wide;
}

stereo_pair widen_pair(fixture* f, stereo_pair pair, int shift)
{
    const xa_image left = widen(f, pair.left, shift);
    return (stereo_pair){.left = left, .right = widen(f, pair.right, shift)};
}

xa_stereo_options stereo_range(int32_t min_disparity, int32_t disparities)
{
    xa_stereo_options options = xa_stereo_defaults();
    options.min_disparity = min_disparity;
    options.disparities = disparities;
    return options;
}

xa_stereo_outputs match_pair(fixture* f, stereo_pair pair, const xa_stereo_options* options,
                             xa_type type)
{
    const xa_image left = place_input(f, &pair.left), right = place_input(f, &pair.right);
    const xa_image disparity = place_output(f, left.width, left.height, type, 1);
    const xa_stereo_outputs placed = {
        .disparity = disparity, .confidence = place_output(f, left.width, left.height, XA_U8, 1)};
    const xa_image mask = pair.mask.data ? place_input(f, &pair.mask) : pair.mask;
    const xa_image right_mask =
        pair.right_mask.data ? place_input(f, &pair.right_mask) : pair.right_mask;
    assert_ok(f, xa_stereo_masked(f->context, &left, &right, &mask, &right_mask, options, &placed));
    return (xa_stereo_outputs){.disparity = fetch(f, &placed.disparity),
                               .confidence = fetch(f, &placed.confidence)};
}

xa_stereo_outputs match_on(fixture* f, xa_context* context, stereo_pair pair,
                           const xa_stereo_options* options, xa_type type)
{
    const int32_t width = pair.left.width, height = pair.left.height;
    const xa_stereo_outputs outputs = {.disparity = new_image(f, width, height, type, 1),
                                       .confidence = new_image(f, width, height, XA_U8, 1)};
    assert_int_equal(xa_stereo(context, &pair.left, &pair.right, options, &outputs), XA_OK);
    return outputs;
}

double share_near(xa_image map, stereo_box box, double disparity, double tolerance)
{
    int32_t near = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            near += fabs(XA_ROW(float, map, y)[x] - disparity) <= tolerance;
    return (double)near / ((double)box.width * box.height);
}

void assert_near(xa_image map, stereo_box box, double disparity, double tolerance)
{
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            if (!(fabs(AT(float, map, x, y) - disparity) <= tolerance))
                fail_msg("at (%d, %d) of %dx%d, %g is not within %g of %g", x, y, map.width,
                         map.height, AT(float, map, x, y), tolerance, disparity);
}

stereo_box inside_margins(int32_t width, int32_t height, int32_t disparity)
{
    return (stereo_box){xa_max(disparity, 0) + WALL_MARGIN, 0,
                        width - xa_abs(disparity) - 2 * WALL_MARGIN, height};
}

void assert_finds_wall(fixture* f, int32_t width, int32_t height, int32_t disparity,
                       xa_stereo_options options)
{
    const xa_image map =
        match_pair(f, wall_pair(f, width, height, 1, disparity), &options, XA_F32).disparity;
    assert_near(map, inside_margins(width, height, disparity), disparity, 0);
    assert_near(map, (stereo_box){0, 0, width, height}, disparity, 0.5);
}
