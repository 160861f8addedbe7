#include "support/scenes.h"

#include <math.h>
#include <string.h>

xa_image random_blocks(fixture* f, int32_t width, int32_t height, xa_type type, int32_t side,
                       int32_t low, int32_t high)
{
    const xa_image image = new_image(f, width, height, type, 1);
    for (int32_t y = 0; y < height; y++) {
        if (y % side) {
            memcpy(XA_ROW(char, image, y), XA_ROW(char, image, y - 1), xa_row_bytes(&image));
            continue;
        }
        for (int32_t x = 0, value = 0; x < width; x++) {
            value = x % side ? value : random_between(f, low, high);
            if (type == XA_I32)
                AT(int32_t, image, x, y) = value;
            else
                AT(uint8_t, image, x, y) = (uint8_t)xa_max(value, 0);
        }
    }
    return image;
}

xa_image random_cells(fixture* f, int32_t width, int32_t height, xa_type type)
{
    const xa_image image = new_image(f, width, height, type, 1);
    const int32_t size = (int32_t)xa_type_size(type), byte = random_between(f, 0, size - 1);
    const int32_t percent =
        random_between(f, 0, 1) ? random_between(f, 35, 65) : random_between(f, 0, 100);
    const int32_t levels = random_between(f, 1, 3);
    const int32_t cell = random_between(f, 0, 1) ? 1 : random_between(f, 2, 40);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            uint8_t* pixel = XA_ROW(uint8_t, image, y) + x * size + byte;
            if (x % cell || y % cell)
                *pixel = x % cell ? pixel[-size] : pixel[-image.stride];
            else if (random_between(f, 1, 100) <= percent)
                *pixel = (uint8_t)(126 + random_between(f, 1, levels));
        }
    return image;
}

// `size` is from 1 to 40. All but the noise are full of ties.
static bool is_drawn(fixture* f, site_pattern kind, int32_t size, const xa_image* mask, int32_t x,
                     int32_t y)
{
    const double radius = xa_min(mask->width, mask->height) * (0.2 + size / 100.0);
    const double from_centre = hypot(2 * x - mask->width, 2 * y - mask->height) / 2;
    switch (kind) {
    case NOISE:
        return random_between(f, 0, size * size) == 0;
    case LATTICE:
        return x % (2 * size) == 1 && y % (size + 3) == 0;
    case CIRCLE:
        return fabs(from_centre - radius) < 0.5;
    case DISC:
        return from_centre > radius;
    case SLOPE:
        return size % 2 ? x * size / 9 == y : x + y * size / 8 == mask->width - 1;
    case BLOCKS:
        return (x / (3 * size) + y / (2 * size)) % 3 != 0;
    default:
        return random_between(f, 0, mask->width * mask->height / (1 + size / 4)) == 0;
    }
}

// Gives each box a value from 1 to `values`, or else 0.
static void fill_boxes(fixture* f, const xa_image* codes, int32_t values)
{
    const int32_t most = random_between(f, 0, 1) ? 1 : 9, percent = random_between(f, 2, 98);
    const int32_t sides[] = {random_between(f, 1, most * most), random_between(f, 1, most),
                             random_between(f, 1, most)};
    for (uint32_t i = 0; i < xa_pixels_in_all(codes); i++) {
        const xa_voxel at = xa_voxel_at(codes, i);
        const xa_voxel corner = {at.x - at.x % sides[0], at.y - at.y % sides[1],
                                 at.z - at.z % sides[2], at.item};
        if (memcmp(&at, &corner, sizeof at) != 0)
            XA_PIXEL(uint8_t, *codes, at) = XA_PIXEL(uint8_t, *codes, corner);
        else if (random_between(f, 1, 100) <= percent)
            XA_PIXEL(uint8_t, *codes, at) = (uint8_t)random_between(f, 1, values);
    }
}

// Balls and thin shells, each in one item, on a ground of 0 or 1.
static void fill_balls(fixture* f, const xa_image* codes, int32_t values)
{
    memset(codes->data, random_between(f, 0, 1), (size_t)xa_pixels_in_all(codes));
    const int32_t side = xa_max(xa_max(codes->width, codes->height), codes->depth);
    for (int32_t balls = random_between(f, 0, 6) * xa_items(codes); balls > 0; balls--) {
        const xa_voxel centre =
            xa_voxel_at(codes, random_between(f, 0, (int32_t)xa_pixels_in_all(codes) - 1));
        const double radius = random_between(f, 0, 1) * random_between(f, 0, side / 2);
        const double hollow = random_between(f, 0, 1) * (radius - 1);
        const uint8_t value = (uint8_t)random_between(f, 0, values);
        for (xa_voxel at = {.item = centre.item}; at.z < xa_slices(codes);
             at = xa_next_voxel(codes, at)) {
            const double dx = at.x - centre.x, dy = at.y - centre.y, dz = at.z - centre.z;
            const double apart = sqrt(dx * dx + dy * dy + dz * dz);
            if (apart <= radius && apart >= hollow)
                XA_PIXEL(uint8_t, *codes, at) = value;
        }
    }
}

xa_image random_solids(fixture* f, xa_image size, xa_type type)
{
    const xa_image codes = new_stack(f, size, XA_U8, 1), image = new_stack(f, size, type, 1);
    const int32_t values = random_between(f, 0, 3) ? random_between(f, 1, 3) : 127;
    (random_between(f, 0, 2) ? fill_boxes : fill_balls)(f, &codes, values);
    const int32_t bytes = (int32_t)xa_type_size(type), byte = random_between(f, 0, bytes - 1);
    for (int64_t i = 0; i < xa_pixels_in_all(&size); i++)
        AT(uint8_t, image, i * bytes + byte, 0) = AT(uint8_t, codes, i, 0);
    return image;
}

xa_image draw_sites(fixture* f, int32_t width, int32_t height, site_pattern kind)
{
    const xa_image mask = new_image(f, width, height, XA_U8, 1);
    const int32_t size = random_between(f, 1, 40);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            AT(uint8_t, mask, x, y) = is_drawn(f, kind, size, &mask, x, y);
    return mask;
}

xa_image widen_mask(fixture* f, const xa_image* mask, xa_type type)
{
    const xa_image image = new_image(f, mask->width, mask->height, type, 1);
    const int32_t size = (int32_t)xa_type_size(type);
    for (int32_t i = 0; i < mask->width * mask->height; i++)
        ((uint8_t*)image.data)[i * size + i % size] = ((uint8_t*)mask->data)[i] << i / 4 % 8;
    return image;
}

xa_image patchwork(fixture* f, int32_t width, int32_t height)
{
    enum { PATCHES = 24 };
    int32_t patches[PATCHES][5]; // x, y and colour
    for (int i = 0; i < PATCHES; i++)
        for (int j = 0; j < 5; j++)
            patches[i][j] = random_between(f, 0, j == 0 ? width : j == 1 ? height : 255);
    const xa_image image = new_image(f, width, height, XA_U8, 3);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            int nearest = 0;
            int64_t least = INT64_MAX;
            for (int i = 0; i < PATCHES; i++) {
                const int64_t dx = x - patches[i][0], dy = y - patches[i][1];
                nearest = dx * dx + dy * dy < least ? i : nearest;
                least = nearest == i ? dx * dx + dy * dy : least;
            }
            for (int c = 0; c < 3; c++)
                AT(uint8_t, image, 3 * x + c, y) = (uint8_t)xa_clamp(
                    patches[nearest][2 + c] + random_between(f, -nearest, nearest), 0, 255);
        }
    return image;
}

xa_image recast(fixture* f, const xa_image* image, xa_type type, int32_t channels)
{
    const xa_image result = new_image(f, image->width, image->height, type, channels);
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t i = 0; i < image->width * channels; i++) {
            const int32_t c = i % channels,
                          from = i / channels * image->channels + c % image->channels;
            const int32_t value =
                c == 3 ? random_between(f, 0, 255) : XA_ROW(uint8_t, *image, y)[from];
            if (type == XA_U8)
                XA_ROW(uint8_t, result, y)[i] = (uint8_t)value;
            else if (type == XA_U16)
                XA_ROW(uint16_t, result, y)[i] = (uint16_t)(value * 257);
            else
                XA_ROW(float, result, y)[i] = (float)value / 255;
        }
    return result;
}
