#include "stereo/room.h"

#include "support/texture.h"

// Lengths are in sixteenths of a pixel, and places are those in the left view.
enum { PIXEL = 16, MAX_SURFACES = 16, SENSOR_NOISE = 2 };

typedef enum outline { DISC, BOARD, POLE, RING, WALL } outline;

// A plane whose disparity is `disparity` at (x, y), and changes by the slopes in 256ths.
typedef struct surface {
    outline outline;
    int32_t x, y, radius;
    int32_t disparity, slope_x, slope_y;
    uint32_t seed;
} surface;

typedef struct sight {
    const surface* surface;
    int32_t x;
} sight;

static int32_t disparity_at(const surface* s, int32_t x, int32_t y)
{
    return s->disparity + (s->slope_x * (x - s->x) + s->slope_y * (y - s->y)) / 256;
}

static bool covers(const surface* s, int32_t x, int32_t y)
{
    const int32_t dx = x - s->x, dy = y - s->y, r = s->radius, square = dx * dx + dy * dy;
    switch (s->outline) {
    case DISC:
        return square < r * r;
    case BOARD:
        return xa_abs(dx + dy / 4) < r && xa_abs(dy) < r * 2 / 3;
    case POLE:
        return xa_abs(dx - dy / 8) < 3 * PIXEL && xa_abs(dy) < 2 * r;
    case RING:
        return square < r * r && square > r * r / 3;
    default:
        return true;
    }
}

// What a camera sees at (x, y) of its own view. Surfaces are listed from back to front.
static sight look(const surface* surfaces, int count, bool from_right, int32_t x, int32_t y)
{
    for (const surface* s = surfaces + count - 1;; s--) {
        const int32_t place = from_right ? x + disparity_at(s, x, y) * 256 / (256 - s->slope_x) : x;
        if (s == surfaces || covers(s, place, y))
            return (sight){s, place};
    }
}

static int32_t colour_of(sight seen, int32_t y, uint32_t channel)
{
    const uint32_t seed = 8 * seen.surface->seed;
    const int32_t contrast = 14 + white_noise(seed, -1, 0, 11);
    return 128 + white_noise(seed + channel, -2, 0, 80) +
           smooth_noise(seed + 3, seen.x, y, 3 * PIXEL, contrast) +
           smooth_noise(seed + 4 + channel, seen.x, y, 7 * PIXEL, contrast / 2);
}

static void paint(xa_image view, bool is_right, int32_t x, int32_t y, sight seen)
{
    const int32_t exposure = is_right ? 62 : 64;
    for (uint32_t c = 0; c < 3; c++)
        AT(uint8_t, view, 3 * x + (int32_t)c, y) =
            (uint8_t)(colour_of(seen, PIXEL * y, c) * exposure / 64 +
                      white_noise(c + 3 * is_right, x, y, SENSOR_NOISE));
}

static void furnish(surface* surfaces, int objects, int32_t width, int32_t height, uint32_t seed)
{
    const int32_t middle_x = PIXEL * width / 2, middle_y = PIXEL * height / 2;
    surfaces[0] = (surface){WALL, middle_x, middle_y, 0, 7 * PIXEL, -3, 5, seed * MAX_SURFACES};
    for (int i = 1; i <= objects; i++)
        surfaces[i] = (surface){.outline = (outline)(i % WALL),
                                .x = middle_x + white_noise(seed, i, 0, middle_x),
                                .y = middle_y + white_noise(seed, i, 1, middle_y),
                                .radius = 18 * PIXEL + white_noise(seed, i, 2, 6 * PIXEL),
                                .disparity = 11 * PIXEL + 16 * PIXEL * i / objects,
                                .slope_x = white_noise(seed, i, 3, 6),
                                .slope_y = white_noise(seed, i, 4, 6),
                                .seed = seed * MAX_SURFACES + (uint32_t)i};
}

stereo_room make_room(fixture* f, int32_t width, int32_t height, int objects, uint32_t seed)
{
    assert_in_range(objects, 1, MAX_SURFACES - 1);
    surface surfaces[MAX_SURFACES];
    furnish(surfaces, objects, width, height, seed);
    const stereo_room room = {{.left = new_image(f, width, height, XA_U8, 3),
                               .right = new_image(f, width, height, XA_U8, 3)},
                              new_image(f, width, height, XA_I16, 1),
                              new_image(f, width, height, XA_U8, 1)};
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const sight left = look(surfaces, objects + 1, false, PIXEL * x, PIXEL * y);
            const sight right = look(surfaces, objects + 1, true, PIXEL * x, PIXEL * y);
            paint(room.pair.left, false, x, y, left);
            paint(room.pair.right, true, x, y, right);
            const int32_t disparity = disparity_at(left.surface, PIXEL * x, PIXEL * y);
            const int32_t match = PIXEL * x - disparity;
            AT(int16_t, room.truth, x, y) = (int16_t)disparity;
            AT(uint8_t, room.hidden, x, y) =
                match < 0 ||
                look(surfaces, objects + 1, true, match, PIXEL * y).surface != left.surface;
        }
    return room;
}
