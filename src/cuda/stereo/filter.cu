// The weighted median, found by bisection between each pixel's least and greatest tap.
#include "cuda/stereo/quantile.cuh"
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

constexpr int filter_rows = 8, filter_threads = warp_size * filter_rows;
constexpr int reach_x = XA_STEREO_TAP_REACH_X, reach_y = XA_STEREO_TAP_REACH_Y;
constexpr int tile_width = warp_size + 2 * reach_x, tile_height = filter_rows + 2 * reach_y;

// A tap's value is (sixteenths + 8) << kept_bits | kept. The 8 is half a label, so
// value >> label_shift is the nearest label. The weights sum to less than 2^kept_bits, so one
// weighted sum of values adds up the sixteenths and the kept flags without mixing them.
constexpr int kept_bits = 10, label_shift = kept_bits + 4, half_label = XA_STEREO_SUBPIXELS / 2;

struct alignas(8) Tap {
    uint32_t colour;
    int value;
};

__device__ int value_of(int estimate)
{
    return (xa_stereo_sixteenths(estimate) + half_label) << kept_bits | (estimate & 1);
}

__device__ xa_stereo_tally count_taps(const Taps& values, const Taps& weights)
{
    xa_stereo_tally tally = {};
    int low = INT32_MAX, high = 0;
#pragma unroll
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        tally.total += weights[tap];
        low = min(low, values[tap]);
        high = max(high, values[tap]);
    }
    tally.median = quantile<label_shift>(values, weights, xa_stereo_tap_quorum(tally.total),
                                         low >> label_shift, high >> label_shift);

    const int least_agreeing =
        (XA_STEREO_SUBPIXELS * tally.median + half_label - XA_STEREO_AGREEMENT) * (1 << kept_bits);
    unsigned sums = 0;
#pragma unroll
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        const unsigned above = values[tap] - least_agreeing;
        if (above < (2 * XA_STEREO_AGREEMENT + 1) << kept_bits) {
            tally.agreeing += weights[tap];
            sums += weights[tap] * above;
        }
    }
    tally.agreeing_kept = static_cast<int>(sums % (1 << kept_bits));
    tally.offset = static_cast<int>(sums >> kept_bits) - XA_STEREO_AGREEMENT * tally.agreeing;
    return tally;
}

__global__ void __launch_bounds__(filter_threads)
    filter_pixels(const __grid_constant__ Matcher matcher)
{
    __shared__ Tap tile[tile_height][tile_width];
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const int left = static_cast<int>(blockIdx.x) * warp_size - reach_x;
    const int top = static_cast<int>(blockIdx.y) * filter_rows - reach_y;
    const uint32_t* colours = matcher.colours(left_layer(), 0);
    const int16_t* filled = matcher.row_of(matcher.planes.filled, 0);
    for (int at = static_cast<int>(threadIdx.y * warp_size + threadIdx.x);
         at < tile_width * tile_height; at += filter_threads) {
        const int i = at % tile_width, j = at / tile_width;
        const int x = xa_clamp(left + i, 0, job.width - 1),
                  y = xa_clamp(top + j, 0, job.height - 1);
        tile[j][i] = {colours[y * job.levels[0].width + x], value_of(filled[y * job.width + x])};
    }
    __syncthreads();

    const int i = reach_x + static_cast<int>(threadIdx.x),
              j = reach_y + static_cast<int>(threadIdx.y);
    const xa_voxel pixel = pixel_of_thread();
    if (pixel.x >= job.width || pixel.y >= job.height)
        return;
    Taps values, weights;
#pragma unroll
    for (int tap = 0; tap < XA_STEREO_TAPS; tap++) {
        const Tap other = tile[j + xa_stereo_tap_y(tap, XA_STEREO_TAP_SPACING_Y)]
                              [i + xa_stereo_tap_x(tap, XA_STEREO_TAP_SPACING_X)];
        values[tap] = other.value;
        weights[tap] =
            xa_stereo_tap_weight(tap, xa_stereo_difference(tile[j][i].colour, other.colour));
    }
    const Tap own = tile[j][i];
    xa_stereo_write(&job, matcher.pyramid.trusts + matcher.first_node(left_layer(), job.main),
                    pixel, count_taps(values, weights),
                    xa_stereo_is_marked(&job.options, own.value, xa_stereo_is_masked(own.colour)));
}

} // namespace

xa_status filter(xa_engine* engine, const Matcher& matcher)
{
    const Grid tiles =
        over_cells(matcher.job.width, matcher.job.height, filter_rows, matcher.job.items);
    return launch(engine, filter_pixels, tiles, matcher);
}

} // namespace xa::stereo
