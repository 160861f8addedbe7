// The descriptors of both images, and the colours of every level.
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

// Each thread describes the four pixels of one node of level 1.
constexpr int describe_rows = 8, describe_threads = warp_size * describe_rows;
constexpr int halo_x = 2, halo_y = 1;
constexpr int tile_width = 2 * warp_size + 2 * halo_x, tile_height = 2 * describe_rows + 2 * halo_y;

// ORs the colour samples of both 16-bit images into `all_samples`. A warp takes one row.
__global__ void combine_samples(const __grid_constant__ Matcher matcher)
{
    await_previous_kernel();
    const xa_image& image = matcher.job.images[blockIdx.z];
    const int y = cell_of_thread().y;
    if (y >= image.height)
        return;
    const uint16_t* row = XA_ROW(const uint16_t, image, y);
    uint32_t bits = 0;
    for (int i = static_cast<int>(threadIdx.x); i < image.width * image.channels; i += warp_size)
        bits |= image.channels == 4 && i % 4 == 3 ? 0 : row[i];
    bits = reduce_in_warp(bits, [](uint32_t a, uint32_t b) { return a | b; });
    if (threadIdx.x == 0)
        atomicOr(matcher.all_samples, bits);
}

template <xa_type Type>
__global__ void __launch_bounds__(describe_threads)
    describe_pixels(const __grid_constant__ Matcher matcher)
{
    __shared__ uint32_t colours[tile_height][tile_width];
    __shared__ int16_t brightness[tile_height][tile_width];
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const int view = static_cast<int>(blockIdx.z);
    xa_image image = job.images[view];
    image.type = Type;
    const bool measured = Type == XA_U16 && job.options.bits == 0;
    const int shift = xa_stereo_sample_shift(job.options.bits, measured ? *matcher.all_samples : 0);
    const int left = static_cast<int>(blockIdx.x) * 2 * warp_size - halo_x;
    const int top = static_cast<int>(blockIdx.y) * 2 * describe_rows - halo_y;
    const int rank = static_cast<int>(threadIdx.y * warp_size + threadIdx.x);
#pragma unroll
    for (int first = 0; first < tile_width * tile_height; first += describe_threads) {
        const int i = (first + rank) % tile_width, j = (first + rank) / tile_width;
        const uint32_t colour = xa_stereo_colour(&image, left + i, top + j, shift);
        if (j < tile_height) {
            colours[j][i] = colour;
            brightness[j][i] = static_cast<int16_t>(xa_stereo_brightness(colour));
        }
    }
    __syncthreads();

    const int i = halo_x + 2 * static_cast<int>(threadIdx.x);
    const int j = halo_y + 2 * static_cast<int>(threadIdx.y);
    const int x = (left + i) / 2, y = (top + j) / 2, width = job.levels[1].width;
    if (!xa_stereo_contains(&job.levels[1], x, y))
        return;
    const auto descriptor = [&](int column, int row) {
        return job.options.cost == XA_STEREO_COST_GRADIENT
                   ? xa_stereo_gradient_descriptor(&brightness[row - 1][column],
                                                   &brightness[row][column],
                                                   &brightness[row + 1][column])
                   : xa_stereo_colour_descriptor(colours[row][column], job.options.order);
    };
#pragma unroll
    for (int down = 0; down < 2; down++) {
        const int pair = (2 * y + down) * width + x;
        reinterpret_cast<uint2*>(matcher.pyramid.descriptors[view])[pair] =
            make_uint2(descriptor(i, j + down), descriptor(i + 1, j + down));
        reinterpret_cast<uint2*>(matcher.pyramid.colours[view][0])[pair] =
            make_uint2(colours[j + down][i], colours[j + down][i + 1]);
    }
    matcher.pyramid.colours[view][1][y * width + x] = xa_stereo_mean_colour(
        colours[j][i], colours[j][i + 1], colours[j + 1][i], colours[j + 1][i + 1]);
}

__global__ void shrink_colours(const __grid_constant__ Matcher matcher, int index)
{
    await_previous_kernel();
    const xa_stereo_level& level = matcher.job.levels[index];
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&level, x, y))
        return;
    const auto* pairs =
        reinterpret_cast<const uint2*>(matcher.pyramid.colours[blockIdx.z][index - 1]);
    const uint2 upper = pairs[2 * y * level.width + x],
                lower = pairs[(2 * y + 1) * level.width + x];
    matcher.pyramid.colours[blockIdx.z][index][y * level.width + x] =
        xa_stereo_mean_colour(upper.x, upper.y, lower.x, lower.y);
}

} // namespace

xa_status describe(xa_engine* engine, const Matcher& matcher)
{
    const xa_stereo_job& job = matcher.job;
    if (xa_stereo_measures_bits(&job)) {
        XA_TRY(check(engine,
                     cudaMemsetAsync(matcher.all_samples, 0, sizeof(uint32_t), stream_of(engine)),
                     "clearing scratch"));
        XA_TRY(launch(engine, combine_samples,
                      over_cells(1, job.height, block_rows, XA_STEREO_VIEWS), matcher));
    }
    const Grid tiles =
        over_cells(job.levels[1].width, job.levels[1].height, describe_rows, XA_STEREO_VIEWS);
    XA_TRY(launch(engine,
                  job.images[0].type == XA_U8 ? describe_pixels<XA_U8> : describe_pixels<XA_U16>,
                  tiles, matcher));
    for (int index = 2; index <= job.top; index++) {
        const xa_stereo_level& level = job.levels[index];
        XA_TRY(launch(engine, shrink_colours,
                      over_cells(level.width, level.height, block_rows, job.solved_views), matcher,
                      index));
    }
    return XA_OK;
}

} // namespace xa::stereo
