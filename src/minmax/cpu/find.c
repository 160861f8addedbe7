// Finds where an extreme value first occurs, by comparing bits. A loop that stops early does not
// vectorise, so whole *pieces* of a row are tested first, and then the pixels of one piece.
#include "minmax/cpu/bands.h"

#include "platform/vectors.h"

enum { PIECE = 64 };

// A value is the one sought if it agrees with `bits` wherever `compared` is set.
typedef struct pattern {
    uint64_t bits, compared;
} pattern;

// Undoes xa_key. The two zeros of a float share a key, so there the sign is not compared.
static pattern pattern_of(uint64_t key, xa_format format)
{
    const uint64_t sign = xa_sign_bit(format);
    if (!format.fraction_bits)
        return (pattern){key ^ xa_key(0, format), UINT64_MAX};
    return (pattern){key < sign ? 2 * sign - key : key - sign, key == sign ? ~sign : UINT64_MAX};
}

typedef struct row {
    const void* values;
    const uint8_t* mask;
    size_t length;
} row;

// Each gives the index of the first match in a row, or else its length.
#define DEFINE_FIND(N)                                                                             \
    XA_INLINE bool matches_##N(row in, size_t step, bool is_masked, pattern sought, size_t i)      \
    {                                                                                              \
        const uint##N##_t value =                                                                  \
            ((const uint##N##_t*)in.values)[i * step] & (uint##N##_t)sought.compared;              \
        return (value == (uint##N##_t)sought.bits) & (!is_masked || in.mask[i]);                   \
    }                                                                                              \
                                                                                                   \
    XA_INLINE size_t find_##N(row in, size_t step, bool is_masked, pattern sought)                 \
    {                                                                                              \
        size_t first = 0;                                                                          \
        for (; first + PIECE <= in.length; first += PIECE) {                                       \
            uint##N##_t any = 0;                                                                   \
            for (size_t i = 0; i < PIECE; i++)                                                     \
                any |= matches_##N(in, step, is_masked, sought, first + i);                        \
            if (any)                                                                               \
                break;                                                                             \
        }                                                                                          \
        while (first < in.length && !matches_##N(in, step, is_masked, sought, first))              \
            first++;                                                                               \
        return first;                                                                              \
    }

DEFINE_FIND(8)
DEFINE_FIND(16)
DEFINE_FIND(32)
DEFINE_FIND(64)

XA_INLINE size_t find_by_width(int32_t bits, row in, size_t step, bool is_masked, pattern sought)
{
    return bits == 8    ? find_8(in, step, is_masked, sought)
           : bits == 16 ? find_16(in, step, is_masked, sought)
           : bits == 32 ? find_32(in, step, is_masked, sought)
                        : find_64(in, step, is_masked, sought);
}

// As in range.c, the compiler must know the step and whether there is a mask.
XA_INLINE size_t find_by_step(int32_t bits, row in, int32_t channels, bool is_masked,
                              pattern sought)
{
    return channels == 1   ? find_by_width(bits, in, 1, is_masked, sought)
           : channels == 2 ? find_by_width(bits, in, 2, is_masked, sought)
           : channels == 3 ? find_by_width(bits, in, 3, is_masked, sought)
                           : find_by_width(bits, in, 4, is_masked, sought);
}

static XA_VECTORISED(size_t, find_in_row, (int32_t bits, row in, int32_t channels, pattern sought),
                     (bits, in, channels, sought))
{
    return in.mask ? find_by_step(bits, in, channels, true, sought)
                   : find_by_step(bits, in, channels, false, sought);
}

xa_voxel xa_find_in_band(const xa_minmax_job* job, xa_band band, int32_t channel, uint64_t key)
{
    const xa_image* image = &job->image;
    const xa_format format = xa_format_of(image->type);
    const pattern sought = pattern_of(key, format);
    const size_t offset = ((size_t)band.corner.x * image->channels + channel) * (format.bits / 8);
    for (xa_voxel at = band.corner; at.y < band.corner.y + band.rows; at.y++) {
        const row in = {xa_row_of(image, at) + offset,
                        job->mask.data ? &XA_PIXEL(uint8_t, job->mask, at) : NULL, band.width};
        const size_t found = find_in_row(format.bits, in, image->channels, sought);
        if (found < in.length)
            return (xa_voxel){at.x + (int32_t)found, at.y, at.z, at.item};
    }
    return band.corner; // another thread has written to the image
}
