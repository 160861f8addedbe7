// The least and the greatest value of an image, and where each first occurs. This is C, CUDA and
// OpenCL C, and uses only integers, so a device's support for floats plays no part.
//
// A value's key is an unsigned integer of the same width that sorts as the value does. With s the
// top bit, it is v for an unsigned integer, s + v for a signed one, and s ± m for a float whose
// bits below the sign are m. So −0 and +0 share a key. A NaN has none.
//
// A *candidate* is a pair (rank, place). Its rank is the key when the minimum is sought, and the
// key's complement for the maximum. The lexicographically least candidate wins. That order is
// total, so neither the grouping nor the order of a reduction matters. "None" is XA_NOWHERE, a
// place past every image, and never a value: so it loses even to a pixel of the worst rank.
//
// A pixel's place is twice its index in the raster order of its item, plus the top bit of its
// value, and fits in 32 bits. That bit does not change the order of places, and keeps the sign of a
// zero, which the key loses.
//
// The fast back ends cut rows into runs, numbered in raster order. They find each run's range of
// keys, which needs no bookkeeping for single pixels, and reduce candidates whose places are runs.
// The first occurrence then lies in the winning run, and only that run is read again.
#ifndef XA_MINMAX_MATHS_EXTREMES_H
#define XA_MINMAX_MATHS_EXTREMES_H

#ifndef __OPENCL_VERSION__
#include "platform/portable.h"
#endif

typedef struct xa_format {
    int32_t bits;
    int32_t fraction_bits; // 0 for an integer
    bool is_signed;
} xa_format;

XA_INLINE uint64_t xa_sign_bit(xa_format format)
{
    return (uint64_t)1 << (format.bits - 1);
}

XA_INLINE uint64_t xa_magnitude(uint64_t bits, xa_format format)
{
    return bits & (xa_sign_bit(format) - 1);
}

XA_INLINE uint64_t xa_infinity(xa_format format)
{
    return xa_sign_bit(format) - ((uint64_t)1 << format.fraction_bits);
}

XA_INLINE bool xa_has_key(uint64_t bits, xa_format format)
{
    return !format.fraction_bits || xa_magnitude(bits, format) <= xa_infinity(format);
}

XA_INLINE uint64_t xa_key(uint64_t bits, xa_format format)
{
    const uint64_t sign = xa_sign_bit(format);
    if (format.fraction_bits)
        return bits & sign ? 2 * sign - bits : bits | sign;
    return format.is_signed ? bits ^ sign : bits;
}

#define XA_NOWHERE 0xffffffffu

typedef struct xa_candidate {
    uint64_t rank;
    uint32_t place;
} xa_candidate;

typedef struct xa_extremes {
    xa_candidate min, max;
} xa_extremes;

XA_INLINE xa_extremes xa_no_extremes(void)
{
    const xa_extremes none = {{~(uint64_t)0, XA_NOWHERE}, {~(uint64_t)0, XA_NOWHERE}};
    return none;
}

XA_INLINE xa_candidate xa_better(xa_candidate a, xa_candidate b)
{
    const bool b_wins = b.rank < a.rank || (b.rank == a.rank && b.place < a.place);
    const xa_candidate winner = {b_wins ? b.rank : a.rank, b_wins ? b.place : a.place};
    return winner;
}

XA_INLINE xa_extremes xa_merge_extremes(xa_extremes a, xa_extremes b)
{
    const xa_extremes merged = {xa_better(a.min, b.min), xa_better(a.max, b.max)};
    return merged;
}

// Turns a key into its rank in the search for the minimum or the maximum, and back.
XA_INLINE uint64_t xa_rank(uint64_t key, bool is_max)
{
    return is_max ? ~key : key;
}

// Offers a pixel or a run, whose keys span [low, high], to both extremes. It is ignored if
// low > high, which means that none of its pixels is selected.
XA_INLINE xa_extremes xa_admit_range(xa_extremes best, uint64_t low, uint64_t high, uint32_t place)
{
    const xa_extremes here = {{xa_rank(low, false), place}, {xa_rank(high, true), place}};
    return low <= high ? xa_merge_extremes(best, here) : best;
}

XA_INLINE uint32_t xa_place_of_pixel(uint32_t index, uint64_t bits, xa_format format)
{
    return 2 * index + (uint32_t)(bits >> (format.bits - 1));
}

// How an item is cut into runs of `length` pixels, or fewer at the end of a row. The rows of a
// volume are counted on through its slices.
typedef struct xa_runs {
    uint32_t width, length, per_row, count;
} xa_runs;

typedef struct xa_run {
    uint32_t x, y, length;
} xa_run;

XA_INLINE xa_runs xa_cut_into_runs(uint32_t width, uint32_t height, uint32_t length)
{
    const uint32_t per_row = (width + length - 1) / length;
    const xa_runs runs = {width, length, per_row, per_row * height};
    return runs;
}

XA_INLINE xa_run xa_run_at(xa_runs runs, uint32_t index)
{
    const uint32_t y = index / runs.per_row, x = (index - y * runs.per_row) * runs.length;
    const xa_run run = {x, y, runs.width - x < runs.length ? runs.width - x : runs.length};
    return run;
}

// The pixels in a run on the GPU, for values of `size` bytes. A thread loads a run as whole vectors
// of 16 bytes. On an H100, one channel is read fastest with four of them in flight, or two for
// 8-bit values. With several channels, a run has one vector for each.
#define XA_VECTOR_BYTES 16
#define XA_GPU_RUN_LENGTH(size, channels)                                                          \
    (((channels) > 1 ? 1 : (size) == 1 ? 2 : 4) * XA_VECTOR_BYTES / (size))

#endif
