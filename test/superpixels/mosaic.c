#include "superpixels/mosaic.h"

#include "support/texture.h"

// Each object is what lies nearest to one point of a jittered grid.
enum { SPACING = 24, WAVE = 5, COLOUR_SPREAD = 22, SHADING = 7 };

static uint8_t object_at(uint32_t seed, int32_t x, int32_t y)
{
    // The offset keeps both positive.
    const int32_t u = SPACING + x + smooth_noise(seed, x, y, 9, WAVE),
                  v = SPACING + y + smooth_noise(seed + 1, x, y, 9, WAVE);
    int32_t least = INT32_MAX, object = 0;
    for (int32_t j = v / SPACING - 1; j <= v / SPACING + 1; j++)
        for (int32_t i = u / SPACING - 1; i <= u / SPACING + 1; i++) {
            const int32_t dx = SPACING * i + SPACING / 2 + white_noise(seed + 2, i, j, 11) - u,
                          dy = SPACING * j + SPACING / 2 + white_noise(seed + 3, i, j, 11) - v;
            if (dx * dx + dy * dy < least) {
                least = dx * dx + dy * dy;
                object = j % 16 * 16 + i % 16;
            }
        }
    return (uint8_t)object;
}

mosaic make_mosaic(fixture* f, int32_t width, int32_t height, uint32_t seed, int32_t pan)
{
    const mosaic m = {new_image(f, width, height, XA_U8, 3), new_image(f, width, height, XA_U8, 1)};
    seed *= 16;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const int32_t object = AT(uint8_t, m.objects, x, y) = object_at(seed, x + pan, y);
            const int32_t grain = 5 + white_noise(seed + 4, object, 0, 4);
            const int32_t light = 120 + white_noise(seed + 5, object, 0, COLOUR_SPREAD) +
                                  smooth_noise(seed + 6, x + pan, y, 12, SHADING) +
                                  white_noise(seed + 7, x + pan, y, grain);
            for (int32_t c = 0; c < 3; c++)
                AT(uint8_t, m.image, 3 * x + c, y) =
                    (uint8_t)(light + white_noise(seed + 8, object, c, COLOUR_SPREAD / 2) +
                              white_noise(seed + 9, 3 * x + c, y, 3));
        }
    return m;
}

xa_image slit_ellipse(fixture* f, int32_t width, int32_t height)
{
    const xa_image mask = new_image(f, width, height, XA_U8, 1);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const int32_t u = 200 * x / width - 100, v = 200 * y / height - 100;
            AT(uint8_t, mask, x, y) = u * u + v * v < 90 * 90 && x != width / 3 + y / 4;
        }
    return mask;
}
