// The counts behind a region's perimeter, surface and Euler number. Each is a sum over its pixels
// of something that depends only on which pixels nearby belong to it. The functions take a bit for
// each of up to 64 pixels, and so classify them all at once.
#ifndef XA_REGIONS_MATHS_OUTLINE_H
#define XA_REGIONS_MATHS_OUTLINE_H

#include "platform/bits.h"
#include "regions/maths/neighbours.h"

// Kinds of step along a perimeter, whose lengths are 1, √2 and (1 + √2) / 2.
enum { XA_STRAIGHT, XA_SLANTED, XA_BENT, XA_STEP_KINDS };

typedef struct xa_outline_sums {
    // For each earlier neighbour, the pixels of the region where that one is outside it: the times
    // that the lines of its direction enter the region.
    int32_t entries[XA_EARLIER_NEIGHBOURS];
    uint32_t euler; // modulo 2^32
    int32_t steps[XA_STEP_KINDS];
} xa_outline_sums;

XA_INLINE void xa_merge_outlines(xa_outline_sums* sums, const xa_outline_sums* more)
{
    for (int i = 0; i < XA_EARLIER_NEIGHBOURS; i++)
        sums->entries[i] += more->entries[i];
    sums->euler += more->euler;
    for (int i = 0; i < XA_STEP_KINDS; i++)
        sums->steps[i] += more->steps[i];
}

// Taken as closed cubes, a region's voxels have the Euler number
//     corners − edges + faces − cubes,
// if each of those is counted only at the first voxel in raster order that has it. They come in
// rows of three along x: a left end, the part between, and a right end. This is what one such row
// adds for a voxel, if the earlier rows of voxels `rows` share it, each named by its middle
// neighbour.
XA_INLINE int32_t xa_euler_of_row(const uint64_t differs[XA_EARLIER_NEIGHBOURS], uint64_t pixels,
                                  const int* rows, int count)
{
    uint64_t left = differs[XA_LEFT], middle = pixels, right = UINT64_MAX;
    for (int i = 0; i < count; i++) {
        left &= differs[rows[i] - 1];
        middle &= differs[rows[i]];
        right &= differs[rows[i] + 1];
    }
    return (int32_t)xa_count_bits64(middle & left) - (int32_t)xa_count_bits64(middle & ~right);
}

// Adds `pixels` of one region. `differs` says, for each earlier neighbour, where that one is not of
// the region. An image needs only its own four.
XA_INLINE void xa_add_outline(xa_outline_sums* sums, const uint64_t differs[XA_EARLIER_NEIGHBOURS],
                              uint64_t pixels, bool of_volume)
{
    for (int i = of_volume ? 0 : XA_ABOVE_LEFT; i < XA_EARLIER_NEIGHBOURS; i++)
        sums->entries[i] += (int32_t)xa_count_bits64(differs[i] & pixels);

    // Of a cube's nine rows, the six that miss its back face cancel in pairs. In an image, so do
    // two of the other three.
    const int top[] = {XA_ABOVE, XA_BEHIND, XA_BEHIND_ABOVE},
              bottom[] = {XA_BEHIND, XA_BEHIND_BELOW};
    sums->euler += (uint32_t)xa_euler_of_row(differs, pixels, top, of_volume ? 3 : 1);
    if (of_volume)
        sums->euler += (uint32_t)(xa_euler_of_row(differs, pixels, bottom, 2) -
                                  xa_euler_of_row(differs, pixels, bottom, 1));
}

// How many of four bits are set, for each pixel.
typedef struct xa_tally {
    uint64_t ones, twos, four;
} xa_tally;

XA_INLINE xa_tally xa_tally_of(const uint64_t bits[4])
{
    const uint64_t odd[] = {bits[0] ^ bits[1], bits[2] ^ bits[3]};
    const uint64_t both[] = {bits[0] & bits[1], bits[2] & bits[3]};
    const xa_tally tally = {odd[0] ^ odd[1], (both[0] ^ both[1]) | (odd[0] & odd[1]),
                            both[0] & both[1]};
    return tally;
}

// The perimeter as scikit-image estimates it. A region's *rim* is its pixels that have a
// 4-neighbour outside it. Each stands for a step, by how many of its 4-neighbours and of its
// diagonal ones are of the same rim:
//     straight   2 or 3, and at most 2
//     slanted    0 and 2, or 1 and 3
//     bent       1, and 1 or 2
XA_INLINE void xa_classify_rim(uint64_t rim, const uint64_t beside[4], const uint64_t diagonal[4],
                               uint64_t steps[XA_STEP_KINDS])
{
    const xa_tally b = xa_tally_of(beside), d = xa_tally_of(diagonal);
    const uint64_t none_beside = ~(b.ones | b.twos | b.four), one_beside = b.ones & ~b.twos;
    const uint64_t three_diagonal = d.ones & d.twos;
    steps[XA_STRAIGHT] = rim & b.twos & ~three_diagonal & ~d.four;
    steps[XA_SLANTED] = rim & ((none_beside & d.twos & ~d.ones) | (one_beside & three_diagonal));
    steps[XA_BENT] = rim & one_beside & (d.ones ^ d.twos);
}

#endif
