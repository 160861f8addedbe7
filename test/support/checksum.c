#include "support/checksum.h"

#include <inttypes.h>

static int32_t value_at(const xa_image* image, int32_t i, int32_t y)
{
    if (image->type == XA_U8)
        return AT(uint8_t, *image, i, y);
    return image->type == XA_I16 ? AT(int16_t, *image, i, y) : AT(int32_t, *image, i, y);
}

// FNV-1a over each value's four bytes, lowest first, whatever the machine's byte order.
static uint32_t checksum(const xa_image* image)
{
    uint32_t hash = 0x811c9dc5u;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t i = 0; i < image->width * image->channels; i++)
            for (int shift = 0; shift < 32; shift += 8)
                hash = (hash ^ ((uint32_t)value_at(image, i, y) >> shift & 255)) * 0x01000193u;
    return hash;
}

bool is_as_pinned(const xa_image* image, uint32_t pinned, const char* case_name,
                  const char* output_name)
{
    assert_true(image->type == XA_U8 || image->type == XA_I16 || image->type == XA_I32);
    const uint32_t found = checksum(image);
    if (found != pinned)
        print_error("%s, %s: the checksum is now 0x%08" PRIx32 ", not 0x%08" PRIx32
                    "; see checksum.h before renewing it\n",
                    case_name, output_name, found, pinned);
    return found == pinned;
}
