// Fills the holes, the pixels that failed the left-right check, as stereo/maths/fill.h defines. A
// warp takes a stretch of 128 pixels of a row, and first lists its holes so that they can be shared
// evenly among the lanes. It searches the rest of the row only for a gap that reaches an end of the
// stretch.
#include "cuda/stereo/quantile.cuh"
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/fill.h"

namespace xa::stereo {
namespace {

constexpr int words_per_stretch = 4, stretch = words_per_stretch * warp_size;

// The column of a hole, and those of the nearest kept pixels on either side, or -1 for none.
struct Hole {
    int x, left, right;
};

// A bit for each of the 32 pixels from `first` that exists and was kept.
__device__ unsigned kept_pixels(const int16_t* row, int width, int first)
{
    const int x = first + static_cast<int>(threadIdx.x);
    return __ballot_sync(all_lanes, x < width && xa_stereo_is_kept(row[x]));
}

// The last kept pixel before `first`, or -1.
__device__ int kept_before(const int16_t* row, int width, int first)
{
    while ((first -= warp_size) >= 0)
        if (const unsigned kept = kept_pixels(row, width, first))
            return first + warp_size - 1 - __clz(kept);
    return -1;
}

// The first kept pixel after the 32 from `first`, or -1.
__device__ int kept_after(const int16_t* row, int width, int first)
{
    while ((first += warp_size) < width)
        if (const unsigned kept = kept_pixels(row, width, first))
            return first + __ffs(kept) - 1;
    return -1;
}

// For the stretch that starts at column `first`: copies its kept pixels to `filled`, lists the
// others in `holes`, and returns how many those are.
__device__ int list_holes(const int16_t* row, int16_t* filled, int width, int first, Hole* holes)
{
    const int lane = static_cast<int>(threadIdx.x), last_word = words_per_stretch - 1;
    unsigned kept[words_per_stretch];
    int after[words_per_stretch];
#pragma unroll
    for (int word = 0; word <= last_word; word++)
        kept[word] = kept_pixels(row, width, first + word * warp_size);
    after[last_word] = kept[last_word] >> (warp_size - 1)
                           ? -1
                           : kept_after(row, width, first + last_word * warp_size);
#pragma unroll
    for (int word = last_word; word > 0; word--)
        after[word - 1] =
            kept[word] ? first + word * warp_size + __ffs(kept[word]) - 1 : after[word];

    int before = kept[0] & 1 ? -1 : kept_before(row, width, first), count = 0;
#pragma unroll
    for (int word = 0; word <= last_word; word++) {
        const int x = first + word * warp_size + lane;
        const unsigned up_to_here = kept[word] << (warp_size - 1 - lane),
                       from_here = kept[word] >> lane;
        const bool is_hole = x < width && !(from_here & 1);
        const unsigned all_holes = __ballot_sync(all_lanes, is_hole);
        if (is_hole)
            holes[count + __popc(all_holes & ((1u << lane) - 1))] = {
                x, up_to_here ? x - __clz(up_to_here) : before,
                from_here ? x + __ffs(from_here) - 1 : after[word]};
        else if (x < width)
            filled[x] = row[x];
        count += __popc(all_holes);
        before = kept[word] ? x - lane + warp_size - 1 - __clz(kept[word]) : before;
    }
    return count;
}

__device__ int16_t guess_from_row(const xa_stereo_job& job, const int16_t* row, Hole hole)
{
    if (hole.left >= 0 && hole.right >= 0)
        return xa_stereo_bridge(row, hole.left, hole.x, hole.right);
    const int anchor = max(hole.left, hole.right);
    if (anchor < 0)
        return row[hole.x];
    return xa_stereo_extend(&job,
                            xa_stereo_fit_line(row, job.width, anchor, hole.left < 0 ? 1 : -1),
                            xa_abs(hole.x - anchor));
}

__device__ int16_t borrow(const Matcher& matcher, const int16_t* right_labels, int x, int y,
                          int16_t guess)
{
    const xa_stereo_job& job = matcher.job;
    const uint32_t* colours = matcher.colours(left_layer(), 0);
    const int16_t* checked = matcher.row_of(matcher.planes.checked, 0);
    const int pitch = job.levels[0].width;
    const uint32_t colour = colours[y * pitch + x];
    Taps estimates, weights;
    int total = 0, low = INT32_MAX, high = 0;
#pragma unroll
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        const int tap_x = xa_stereo_lender_x(&job, x, tap),
                  tap_y = xa_stereo_lender_y(&job, y, tap);
        const int estimate = estimates[tap] = checked[tap_y * job.width + tap_x];
        total += weights[tap] = xa_stereo_lender_weight(
            estimate, xa_stereo_difference(colour, colours[tap_y * pitch + tap_x]),
            right_labels[xa_stereo_lent_match(&job, x, estimate)]);
        if (weights[tap] > 0) {
            low = min(low, estimate);
            high = max(high, estimate);
        }
    }
    if (total == 0)
        return guess;
    return xa_stereo_estimate(quantile<1>(estimates, weights, xa_stereo_lender_quorum(total),
                                          xa_stereo_sixteenths(low), xa_stereo_sixteenths(high)),
                              false);
}

__global__ void __launch_bounds__(block_threads) fill_holes(const __grid_constant__ Matcher matcher)
{
    __shared__ Hole holes[block_rows][stretch];
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const int y = cell_of_thread().y;
    if (y >= job.height)
        return;
    const int16_t* row = matcher.row_of(matcher.planes.checked, y);
    const int16_t* right_labels = matcher.row_of(matcher.planes.right_labels, y);
    int16_t* filled = matcher.row_of(matcher.planes.filled, y);
    const int count = list_holes(row, filled, job.width, static_cast<int>(blockIdx.x) * stretch,
                                 holes[threadIdx.y]);
    __syncwarp();
    for (int i = static_cast<int>(threadIdx.x); i < count; i += warp_size) {
        const Hole hole = holes[threadIdx.y][i];
        const int16_t guess = guess_from_row(job, row, hole);
        filled[hole.x] = xa_stereo_may_borrow(&job, right_labels, hole.x, guess)
                             ? borrow(matcher, right_labels, hole.x, y, guess)
                             : guess;
    }
}

} // namespace

xa_status fill(xa_engine* engine, const Matcher& matcher)
{
    return launch(engine, fill_holes,
                  over_cells(xa_divide_up(matcher.job.width, words_per_stretch), matcher.job.height,
                             block_rows, matcher.job.items),
                  matcher);
}

} // namespace xa::stereo
