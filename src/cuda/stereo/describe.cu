// The descriptors of both images, and the colours of every level.
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

// Each thread describes the four pixels of one node of level 1.
constexpr int describe_rows = 8, describe_threads = warp_size * describe_rows;
constexpr int halo_x = XA_STEREO_COARSE_REACH, halo_y = 1;
constexpr int tile_width = 2 * warp_size + 2 * halo_x, tile_height = 2 * describe_rows + 2 * halo_y;
constexpr int tile_area = tile_width * tile_height;

template <xa_type Type, bool HasMask>
__global__ void __launch_bounds__(describe_threads)
    describe_pixels(const __grid_constant__ Matcher matcher)
{
    __shared__ uint32_t colours[tile_area];
    __shared__ int16_t brightness[tile_area];
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const Layer layer = Pass{0, 0, XA_STEREO_VIEWS}.layer();
    const int view = layer.view, item = layer.item;
    xa_stereo_source source = {
        xa_stereo_item(job.images[view], item), xa_stereo_item(job.masks[view], item), {}};
    source.image.type = Type;
    if (!HasMask)
        source.mask.data = nullptr;
    if (Type == XA_U16)
        source.window = job.options.bits ? xa_stereo_given_window(&job) : matcher.windows[item];
    const int left = static_cast<int>(blockIdx.x) * 2 * warp_size - halo_x;
    const int top = static_cast<int>(blockIdx.y) * 2 * describe_rows - halo_y;
#pragma unroll
    for (int first = 0; first < tile_area; first += describe_threads) {
        const int at = first + static_cast<int>(threadIdx.y * warp_size + threadIdx.x);
        const uint32_t colour =
            xa_stereo_colour(&source, left + at % tile_width, top + at / tile_width);
        if (at < tile_area) {
            colours[at] = colour;
            brightness[at] = static_cast<int16_t>(xa_stereo_brightness(colour));
        }
    }
    __syncthreads();

    const int i = halo_x + 2 * static_cast<int>(threadIdx.x);
    const int j = halo_y + 2 * static_cast<int>(threadIdx.y);
    const int x = (left + i) / 2, y = (top + j) / 2, width = job.levels[1].width;
    if (!xa_stereo_contains(&job.levels[1], x, y))
        return;
    const auto descriptor = [&](int at, bool is_coarse) {
        const xa_stereo_spot spot = {colours + at, brightness + at, tile_width, HasMask};
        const uint32_t word =
            xa_stereo_descriptor(job.options.cost, job.options.order, spot, is_coarse);
        return HasMask && xa_stereo_is_masked(colours[at])
                   ? xa_stereo_void_descriptor(job.options.cost, view)
                   : word;
    };
    const auto store = [&](uint32_t* plane, int row, uint32_t first, uint32_t second) {
        reinterpret_cast<uint2*>(plane)[row * width + x] = make_uint2(first, second);
    };
    const xa_stereo_pyramid& pyramid = matcher.pyramid;
    const int row = item * job.levels[1].height + y, upper = j * tile_width + i;
#pragma unroll
    for (int down = 0; down < 2; down++) {
        const int at = upper + down * tile_width;
        store(pyramid.descriptors[view], 2 * row + down, descriptor(at, false),
              descriptor(at + 1, false));
        store(pyramid.colours[view][0], 2 * row + down, colours[at], colours[at + 1]);
    }
    store(pyramid.coarse_descriptors[view], row, descriptor(upper, true),
          descriptor(upper + 1, true));
    pyramid.colours[view][1][row * width + x] =
        xa_stereo_mean_colour(colours[upper], colours[upper + 1], colours[upper + tile_width],
                              colours[upper + tile_width + 1]);
}

__global__ void shrink_colours(const __grid_constant__ Matcher matcher, Pass pass)
{
    await_previous_kernel();
    const xa_stereo_level& level = matcher.job.levels[pass.level];
    const auto [x, y] = cell_of_thread();
    if (!xa_stereo_contains(&level, x, y))
        return;
    const Layer layer = pass.layer();
    const auto* pairs = reinterpret_cast<const uint2*>(matcher.colours(layer, pass.level - 1));
    const uint2 upper = pairs[2 * y * level.width + x],
                lower = pairs[(2 * y + 1) * level.width + x];
    matcher.colours(layer, pass.level)[y * level.width + x] =
        xa_stereo_mean_colour(upper.x, upper.y, lower.x, lower.y);
}

} // namespace

xa_status describe(xa_engine* engine, const Matcher& matcher)
{
    const xa_stereo_job& job = matcher.job;
    const Grid tiles = over_cells(job.levels[1].width, job.levels[1].height, describe_rows,
                                  XA_STEREO_VIEWS * job.items);
    const bool is_wide = job.images[0].type == XA_U16;
    const auto masked = is_wide ? describe_pixels<XA_U16, true> : describe_pixels<XA_U8, true>;
    const auto plain = is_wide ? describe_pixels<XA_U16, false> : describe_pixels<XA_U8, false>;
    XA_TRY(launch(engine, job.masks[0].data || job.masks[1].data ? masked : plain, tiles, matcher));
    for (Pass pass = {2, 0, job.solved_views}; pass.level <= job.top; pass.level++)
        XA_TRY(launch(engine, shrink_colours, over_nodes(job, pass), matcher, pass));
    return XA_OK;
}

} // namespace xa::stereo
