// Which runs of two neighbouring rows touch, worked out on the bits of one cell from each.
#ifndef XA_CUDA_LABEL_CONTACTS_CUH
#define XA_CUDA_LABEL_CONTACTS_CUH

#include "cuda/label/tiles.cuh"

namespace xa::labelling {

// For each bit of `marks`, selects the first bit of `events` at or after it. Adding a mark to
// ~events starts a carry, which ripples up to the next event and sets that bit.
__device__ __forceinline__ unsigned first_after(unsigned marks, unsigned events)
{
    return ((~events + (marks & ~events)) | marks) & events;
}

// 32 columns of a row.
struct Row {
    unsigned pixels;      // the foreground
    unsigned on_the_left; // where the pixel on the left is foreground, and in the same tile
    unsigned starts;
};

// A bit for each pair of runs that touch, if their values agree. At its column x:
//     straight     the own row's pixel x      with the other's x
//     other_left   the own row's pixel x      with the other's x - 1
//     own_left     the own row's pixel x - 1  with the other's x
struct Contacts {
    unsigned straight, other_left, own_left;

    // Calls visit(x, own_shift, other_shift) for each. A shift is 1 for the pixel at x - 1, else 0.
    // One loop serves all three kinds, so that the lanes of a warp stay together.
    template <typename Visit>
    __device__ void for_each(Visit visit)
    {
        while (straight | other_left | own_left) {
            const int other_shift = !straight && other_left, own_shift = !straight && !other_left;
            const int x = 31 - __clz(straight ? straight : other_shift ? other_left : own_left);
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): some bit is set
            straight &= ~(1u << x);
            other_left &= ~(unsigned(other_shift) << x);
            own_left &= ~(unsigned(own_shift) << x);
            visit(x, own_shift, other_shift);
        }
    }
};

// One column for each stretch of `overlap` in which two runs lie alongside each other, unless other
// links already join the two rows in one of its columns, as `implied` says. A stretch that goes on
// from the cell on the left was that cell's business.
__device__ __forceinline__ unsigned straight_contacts(const Row& own, const Row& other,
                                                      unsigned overlap, unsigned implied)
{
    const unsigned starts = own.starts | other.starts;
    const unsigned lasts = overlap & ~((overlap & ~starts) >> 1);
    return first_after(overlap & starts, lasts | implied) & lasts & ~implied;
}

// Two runs touch by a corner alone only if one ends where the other begins. `bridged` is where the
// own pixel is already linked to one that neighbours both.
__device__ __forceinline__ Contacts with_diagonals(unsigned straight, const Row& own,
                                                   const Row& other, unsigned bridged)
{
    return {straight, own.starts & other.on_the_left & (other.starts | ~other.pixels) & ~bridged,
            other.starts & own.on_the_left & (own.starts | ~own.pixels) & ~(bridged << 1)};
}

// The run of the pixel at x - shift.
__device__ __forceinline__ int run_of(const Cell& cell, int x, int shift)
{
    return cell.run_at(x) - static_cast<int>(cell.starts >> x & shift);
}

} // namespace xa::labelling

#endif
