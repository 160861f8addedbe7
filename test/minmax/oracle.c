#include "minmax/oracle.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

bool is_float(xa_type type)
{
    return type == XA_F16 || type == XA_F32 || type == XA_F64;
}

static bool is_unsigned(xa_type type)
{
    return type == XA_U8 || type == XA_U16 || type == XA_U32 || type == XA_U64;
}

static uint64_t top_bit(xa_type type)
{
    return UINT64_C(1) << (8 * xa_type_size(type) - 1);
}

uint64_t highest_bits(xa_type type)
{
    if (is_float(type))
        return type == XA_F16 ? 0x7c00 : type == XA_F32 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    return is_unsigned(type) ? 2 * top_bit(type) - 1 : top_bit(type) - 1;
}

uint64_t lowest_bits(xa_type type)
{
    return is_unsigned(type) ? 0 : top_bit(type) | (is_float(type) ? highest_bits(type) : 0);
}

void set_bits(const xa_image* image, size_t index, uint64_t bits)
{
    const size_t size = xa_type_size(image->type);
    memcpy((char*)image->data + index * size, &bits, size);
}

static long double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    long double magnitude =
        exponent ? ldexpl(1024 + fraction, exponent - 25) : ldexpl(fraction, -24);
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

long double value_at(const xa_image* image, size_t index)
{
#define VALUE(type) (((const type*)image->data)[index])
    // clang-format off
    switch (image->type) {
    case XA_U8: return VALUE(uint8_t);
    case XA_I8: return VALUE(int8_t);
    case XA_U16: return VALUE(uint16_t);
    case XA_I16: return VALUE(int16_t);
    case XA_U32: return VALUE(uint32_t);
    case XA_I32: return VALUE(int32_t);
    case XA_U64: return VALUE(uint64_t);
    case XA_I64: return VALUE(int64_t);
    case XA_F16: return half_value(VALUE(uint16_t));
    case XA_F32: return VALUE(float);
    default: return VALUE(double);
    }
    // clang-format on
}

// A neighbour of zero, of a limit, or of the point where the sign changes.
static uint64_t special_bits(fixture* f, xa_type type)
{
    const uint64_t landmarks[] = {0, top_bit(type), lowest_bits(type), highest_bits(type)};
    const uint64_t landmark = landmarks[random_between(f, 0, 3)];
    return landmark + (uint64_t)random_between(f, -1, 1);
}

xa_image random_values(fixture* f, int32_t width, int32_t height, xa_type type, int32_t channels)
{
    const xa_image image = new_image(f, width, height, type, channels);
    const size_t count = (size_t)width * (size_t)height * (size_t)channels;
    uint64_t palette[6];
    for (int i = 0; i < 6; i++)
        palette[i] = random_between(f, 0, 2) ? special_bits(f, type) : random_bits(f);
    const int colours = random_between(f, 0, 5);
    // Rare values put the first occurrence anywhere, not only near the start.
    const uint64_t rarity = random_between(f, 0, 2) ? count / 8 + 1 : 1;
    for (size_t i = 0; i < count; i++) {
        const uint64_t rare = colours ? palette[random_between(f, 1, colours)] : random_bits(f);
        set_bits(&image, i, random_bits(f) % rarity ? palette[0] : rare);
    }
    return image;
}

xa_image random_mask(fixture* f, int32_t width, int32_t height)
{
    const xa_image mask = new_image(f, width, height, XA_U8, 1);
    const size_t count = (size_t)width * (size_t)height;
    const uint64_t rarities[] = {1, 2, 50, count};
    const uint64_t rarity = rarities[random_between(f, 0, 3)];
    for (size_t i = 0; i < count; i++)
        if (random_bits(f) % rarity == 0)
            set_bits(&mask, i, 1u << random_between(f, 0, 7));
    return mask;
}

static xa_extremum extremum_at(const xa_image* image, int64_t pixel, long double value)
{
    xa_extremum extremum = {.value = (double)value,
                            .x = (int32_t)(pixel % image->width),
                            .y = (int32_t)(pixel / image->width % image->height)};
    if (is_unsigned(image->type))
        extremum.integer.as_unsigned = (uint64_t)value;
    else if (!is_float(image->type))
        extremum.integer.as_signed = (int64_t)value;
    return extremum;
}

static xa_minmax_result brute_force(const xa_image* image, const xa_image* mask, int32_t item,
                                    int32_t channel)
{
    xa_minmax_result result = {.min = {.x = -1, .y = -1}, .max = {.x = -1, .y = -1}};
    result.min_z = result.max_z = image->depth ? -1 : 0;
    long double min = 0, max = 0;
    for (int64_t pixel = 0; pixel < xa_pixel_count(image); pixel++) {
        const size_t index = (size_t)(item * xa_pixel_count(image) + pixel);
        const long double value = value_at(image, index * image->channels + channel);
        if (isnan(value) || (mask && value_at(mask, index) == 0))
            continue;
        const int32_t z = (int32_t)(pixel / image->width / image->height);
        if (!result.found || value < min) {
            result.min = extremum_at(image, pixel, min = value);
            result.min_z = z;
        }
        if (!result.found || value > max) {
            result.max = extremum_at(image, pixel, max = value);
            result.max_z = z;
        }
        result.found = 1;
    }
    return result;
}

const xa_minmax_result* checked_results(fixture* f, const xa_image* image, const xa_image* mask,
                                        int32_t channel, placer place)
{
    const unsigned long long state = f->random_state;
    const int32_t channels = channel == XA_EVERY_CHANNEL ? image->channels : 1;
    const int32_t count = channels * xa_items(image);
    const xa_image placed = place(f, image), placed_mask = mask ? place(f, mask) : (xa_image){0};
    const xa_place results = place_record(f, count * sizeof(xa_minmax_result));
    xa_minmax_options options = xa_minmax_defaults();
    options.channel = channel;
    assert_ok(f, xa_minmax(f->context, &placed, &placed_mask, &options,
                           &(xa_minmax_outputs){.results = results}));

    const int32_t words = sizeof(xa_minmax_result) / sizeof(uint64_t);
    const xa_image actual = new_image(f, words, count, XA_U64, 1);
    const xa_image expected = new_image(f, words, count, XA_U64, 1);
    fetch_record(f, results, actual.data, count * sizeof(xa_minmax_result));
    for (int32_t i = 0; i < count; i++)
        AT(xa_minmax_result, expected, 0, i) =
            brute_force(image, mask, i / channels, xa_max(channel, 0) + i % channels);
    assert_same_image(
        &actual, &expected,
        "the results' words for %d of %dx%dx%d with %d of %s, %s, channel %d, random state %#llx",
        image->count, image->width, image->height, image->depth, image->channels,
        xa_type_name(image->type), mask ? "masked" : "unmasked", channel, state);
    return actual.data;
}

xa_minmax_result checked_minmax(fixture* f, const xa_image* image, const xa_image* mask,
                                int32_t channel)
{
    return *checked_results(f, image, mask, channel, place_input);
}
