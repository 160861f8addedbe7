// Stage 1 of distance/maths/plan.h on CUDA: packs the sites into bits. A warp reads a tile, and
// writes it as 32 column words and 32 row words.
#include "cuda/distance/stages.cuh"

namespace xa::distance {
namespace {

constexpr unsigned tiles_per_block = 8;

// Transposes the 32x32 bits that a warp holds, by swapping ever smaller blocks.
__device__ uint32_t transpose_bits(uint32_t word, unsigned lane)
{
    uint32_t low_halves = 0xffff;
#pragma unroll
    for (unsigned size = 16; size > 0; size /= 2, low_halves ^= low_halves << size) {
        const bool is_upper = lane & size;
        const uint32_t kept = is_upper ? ~low_halves : low_halves;
        const uint32_t other = __shfl_xor_sync(all_lanes, word, size);
        word = (word & kept) | (__funnelshift_l(other, other, is_upper ? 32 - size : size) & ~kept);
    }
    return word;
}

// Bit i is set if the pixel i rows below `top` is not zero, for i below `count`.
template <typename Pixel>
__device__ __forceinline__ uint32_t nonzero_bits(const xa_image& image, xa_voxel top,
                                                 uint32_t count)
{
    const char* pixel = reinterpret_cast<const char*>(&XA_PIXEL(Pixel, image, top));
    uint32_t word = 0;
#pragma unroll XA_TILE
    for (uint32_t row = 0; row < count; row++, pixel += image.stride)
        word += min(uint32_t(*reinterpret_cast<const Pixel*>(pixel)), 1u) << row;
    return word;
}

template <typename Pixel>
__global__ void __launch_bounds__(tiles_per_block* warp_size)
    pack_tiles(const xa_image image, bool sites_are_zero, const xa_plan plan)
{
    await_previous_kernel();
    const unsigned lane = threadIdx.x;
    const TilePlace tile(plan, blockIdx.x * tiles_per_block + threadIdx.y);
    if (tile.plane >= plan.planes)
        return;
    const xa_voxel top = tile.pixel(image, lane);
    const uint32_t x = top.x, y0 = top.y;
    const uint32_t rows = xa_umin(image.height - y0, XA_TILE);
    uint32_t word = 0;
    if (x < uint32_t(image.width)) {
        // With a constant count, all the loads are in flight together.
        word = rows == XA_TILE ? nonzero_bits<Pixel>(image, top, XA_TILE)
                               : nonzero_bits<Pixel>(image, top, rows);
        word ^= sites_are_zero ? uint32_t((uint64_t(1) << rows) - 1) : 0;
    }
    const uint32_t column = tile.plane * plan.tiles_x * XA_TILE + x;
    const uint32_t row = tile.plane * plan.tiles_y * XA_TILE + y0 + lane;
    plan.columns.words[tile.y * plan.columns.pitch + column] = word;
    plan.rows.words[tile.x * plan.rows.pitch + row] = transpose_bits(word, lane);
}

} // namespace

xa_status pack(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan)
{
    const auto kernel = job.pixel_bytes == 1   ? pack_tiles<uint8_t>
                        : job.pixel_bytes == 2 ? pack_tiles<uint16_t>
                                               : pack_tiles<uint32_t>;
    const unsigned blocks = xa_divide_up(tile_count(plan), tiles_per_block);
    return launch(engine, kernel, {blocks, {warp_size, tiles_per_block}}, job.image,
                  job.sites_are_zero, plan);
}

} // namespace xa::distance
