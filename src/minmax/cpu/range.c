// The range of keys in a band: plain reductions at each type's own width, which vectorise.
#include "minmax/cpu/bands.h"

#include "platform/vectors.h"

#define KEEP_LEAST(kept, value) ((kept) = (value) < (kept) ? (value) : (kept))
#define KEEP_GREATEST(kept, value) ((kept) = (value) > (kept) ? (value) : (kept))

// One core reads memory up to twice as fast from four places at once as from one. So a band of one
// channel is read as four *streams* of equal length. They may overlap, since reading a pixel twice
// cannot change a range.
enum { STREAMS = 4, VECTOR_LENGTH = 32 };

typedef struct streams {
    const void* values[STREAMS];
    const uint8_t* masks[STREAMS];
    size_t length;
} streams;

XA_INLINE size_t stream_count(size_t channels)
{
    return channels == 1 ? STREAMS : 1;
}

// All ones for a pixel that is masked out, and otherwise 0.
XA_INLINE int hidden_bits(const streams* in, bool is_masked, size_t stream, size_t i)
{
    return is_masked && !in->masks[stream][i] ? -1 : 0;
}

// A pixel that is masked out offers the greatest key as a minimum and the least as a maximum. The
// streams are compared with each other first: Clang vectorises only a range that a turn updates
// once.
#define DEFINE_INTEGER_RANGE(N)                                                                    \
    XA_INLINE xa_key_range integer_range_##N(const streams* in, size_t step, bool is_masked,       \
                                             xa_format format)                                     \
    {                                                                                              \
        const uint##N##_t key_of_zero = xa_key(0, format);                                         \
        uint##N##_t low = UINT##N##_MAX, high = 0;                                                 \
        for (size_t i = 0; i < in->length; i++) {                                                  \
            uint##N##_t low_here = UINT##N##_MAX, high_here = 0;                                   \
            XA_UNROLL                                                                              \
            for (size_t s = 0; s < stream_count(step); s++) {                                      \
                const uint##N##_t* values = in->values[s];                                         \
                const uint##N##_t key = values[i * step] ^ key_of_zero;                            \
                const uint##N##_t hidden = hidden_bits(in, is_masked, s, i);                       \
                const uint##N##_t as_low = key | hidden, as_high = key & ~hidden;                  \
                KEEP_LEAST(low_here, as_low);                                                      \
                KEEP_GREATEST(high_here, as_high);                                                 \
            }                                                                                      \
            KEEP_LEAST(low, low_here);                                                             \
            KEEP_GREATEST(high, high_here);                                                        \
        }                                                                                          \
        return (xa_key_range){low, high};                                                          \
    }

XA_INLINE xa_key_range range_of_four(const uint64_t values[4], xa_format format)
{
    xa_key_range range = {UINT64_MAX, 0};
    for (int i = 0; i < 4; i++)
        if (xa_has_key(values[i], format)) {
            KEEP_LEAST(range.low, xa_key(values[i], format));
            KEEP_GREATEST(range.high, xa_key(values[i], format));
        }
    return range;
}

// The range of floats, without working out each one's key, which would cost twice as much. The
// extremes are among four values, which integer minima and maxima of the raw bits find:
//     least_positive   min of the bits as unsigned          the positive value nearest 0
//     least_negative   min of the bits as signed            the negative value nearest 0
//     most_positive    max of bits + lift as signed         the positive value farthest from 0
//     most_negative    max of bits + lift as unsigned       the negative value farthest from 0
// Adding `lift` moves +inf to the top of the signed order and −inf to the top of the unsigned one,
// and wraps the NaNs round past them. A pixel that is masked out becomes a NaN. If no value has
// some sign, that sign's two results are other pixels' values or NaNs, and range_of_four skips
// NaNs.
#define DEFINE_FLOAT_RANGE(N)                                                                      \
    typedef struct four_##N {                                                                      \
        uint##N##_t least_positive, most_negative;                                                 \
        int##N##_t least_negative, most_positive;                                                  \
    } four_##N;                                                                                    \
                                                                                                   \
    XA_INLINE void widen_##N(four_##N* kept, four_##N other)                                       \
    {                                                                                              \
        KEEP_LEAST(kept->least_positive, other.least_positive);                                    \
        KEEP_LEAST(kept->least_negative, other.least_negative);                                    \
        KEEP_GREATEST(kept->most_positive, other.most_positive);                                   \
        KEEP_GREATEST(kept->most_negative, other.most_negative);                                   \
    }                                                                                              \
                                                                                                   \
    XA_INLINE xa_key_range float_range_##N(const streams* in, size_t step, bool is_masked,         \
                                           xa_format format)                                       \
    {                                                                                              \
        const uint##N##_t lift = INT##N##_MAX - xa_infinity(format), nan = UINT##N##_MAX;          \
        four_##N all = {nan, nan + lift, nan, nan + lift};                                         \
        for (size_t i = 0; i < in->length; i++) {                                                  \
            four_##N here = {UINT##N##_MAX, 0, INT##N##_MAX, INT##N##_MIN};                        \
            XA_UNROLL                                                                              \
            for (size_t s = 0; s < stream_count(step); s++) {                                      \
                const uint##N##_t* values = in->values[s];                                         \
                const uint##N##_t hidden = hidden_bits(in, is_masked, s, i);                       \
                const uint##N##_t bits = values[i * step] | hidden, lifted = bits + lift;          \
                widen_##N(&here, (four_##N){bits, lifted, bits, lifted});                          \
            }                                                                                      \
            widen_##N(&all, here);                                                                 \
        }                                                                                          \
        const uint64_t four[] = {all.least_positive, (uint##N##_t)all.least_negative,              \
                                 (uint##N##_t)(all.most_positive - lift),                          \
                                 (uint##N##_t)(all.most_negative - lift)};                         \
        return range_of_four(four, format);                                                        \
    }

DEFINE_INTEGER_RANGE(8)
DEFINE_INTEGER_RANGE(16)
DEFINE_INTEGER_RANGE(32)
DEFINE_INTEGER_RANGE(64)
DEFINE_FLOAT_RANGE(16)
DEFINE_FLOAT_RANGE(32)
DEFINE_FLOAT_RANGE(64)

XA_INLINE xa_key_range range_by_type(xa_type type, const streams* in, size_t step, bool is_masked)
{
    switch (type) {
    case XA_U8:
    case XA_I8:
        return integer_range_8(in, step, is_masked, (xa_format){8, 0, type == XA_I8});
    case XA_U16:
    case XA_I16:
        return integer_range_16(in, step, is_masked, (xa_format){16, 0, type == XA_I16});
    case XA_U32:
    case XA_I32:
        return integer_range_32(in, step, is_masked, (xa_format){32, 0, type == XA_I32});
    case XA_U64:
    case XA_I64:
        return integer_range_64(in, step, is_masked, (xa_format){64, 0, type == XA_I64});
    case XA_F16:
        return float_range_16(in, step, is_masked, xa_format_of(XA_F16));
    case XA_F32:
        return float_range_32(in, step, is_masked, xa_format_of(XA_F32));
    default:
        return float_range_64(in, step, is_masked, xa_format_of(XA_F64));
    }
}

// A loop vectorises only if the compiler knows its step and whether there is a mask.
XA_INLINE xa_key_range range_by_step(const xa_image* image, const streams* in, bool is_masked)
{
    switch (image->channels) {
    case 1:
        return range_by_type(image->type, in, 1, is_masked);
    case 2:
        return range_by_type(image->type, in, 2, is_masked);
    case 3:
        return range_by_type(image->type, in, 3, is_masked);
    default:
        return range_by_type(image->type, in, 4, is_masked);
    }
}

// Also compiled for AVX-512, since AVX2 has no minimum or maximum of 64-bit integers.
static XA_VECTORISED_TO_512(xa_key_range, range_of_streams,
                            (const xa_image* image, const streams* in), (image, in))
{
    return in->masks[0] ? range_by_step(image, in, true) : range_by_step(image, in, false);
}

// The parts' length, when `total` is covered by `count` parts that are multiples of `unit`.
static int32_t part_length(int32_t total, int32_t count, int32_t unit)
{
    return xa_min(total, xa_divide_up(total, count * unit) * unit);
}

xa_key_range xa_range_of_band(const xa_minmax_job* job, xa_band band, int32_t channel)
{
    const xa_image* image = &job->image;
    const size_t size = xa_type_size(image->type);
    const int32_t count = (int32_t)stream_count(image->channels), width = band.width,
                  rows = band.rows;
    // With several rows, each stream takes some of them; with one, each takes a part of it.
    const int32_t height = part_length(rows, count, 1);
    const int32_t length = rows > 1 ? width : part_length(width, count, VECTOR_LENGTH);
    xa_key_range range = {UINT64_MAX, 0};
    for (int32_t row = 0; row < height; row++) {
        streams in = {.length = length};
        for (int32_t s = 0; s < STREAMS; s++) {
            xa_voxel at = band.corner;
            at.x += xa_min(s * length, width - length);
            at.y += xa_min(s * height, rows - height) + row;
            in.values[s] = xa_row_of(image, at) + ((size_t)at.x * image->channels + channel) * size;
            in.masks[s] = job->mask.data ? &XA_PIXEL(uint8_t, job->mask, at) : NULL;
        }
        const xa_key_range keys = range_of_streams(image, &in);
        KEEP_LEAST(range.low, keys.low);
        KEEP_GREATEST(range.high, keys.high);
    }
    return range;
}
