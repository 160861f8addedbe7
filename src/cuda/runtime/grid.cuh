// Launch grids with a thread for each element, and how a thread finds its element. Grids are
// rounded up to whole blocks, so a kernel must check that its element exists.
#ifndef XA_CUDA_RUNTIME_GRID_CUH
#define XA_CUDA_RUNTIME_GRID_CUH

#include "cuda/runtime/launch.cuh"

#include <algorithm>

namespace xa {

inline unsigned blocks_for(int32_t count, int32_t per_block)
{
    return static_cast<unsigned>(xa_divide_up(count, per_block));
}

inline Grid over_indices(int32_t count, int threads = 256)
{
    return {blocks_for(count, threads), threads};
}

__device__ __forceinline__ unsigned index_of_thread()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// For a grid of any size: calls visit(index) for each below `count`, which is at most 2^31.
template <typename Visit>
__device__ __forceinline__ void for_each_index(unsigned count, Visit visit)
{
    for (unsigned index = index_of_thread(); index < count; index += gridDim.x * blockDim.x)
        visit(index);
}

// For a table in each item, with at most `rows`, whose true lengths only the device knows.
inline Grid over_rows_of_items(const xa_engine* engine, int32_t items, int64_t rows, int threads,
                               int blocks_per_multiprocessor)
{
    const int64_t warps = (rows + warp_size - 1) / warp_size * items;
    const int most = blocks_per_multiprocessor * device_of(engine).multiprocessors;
    return {static_cast<unsigned>(std::min<int64_t>((warps * warp_size - 1) / threads + 1, most)),
            static_cast<unsigned>(threads)};
}

// Calls visit(item, row) for each row below rows_of(item). The warps share out the items, and
// stride over the rows.
template <typename RowsOf, typename Visit>
__device__ __forceinline__ void for_each_row_of_items(unsigned items, RowsOf rows_of, Visit visit)
{
    const unsigned warps = gridDim.x * (blockDim.x / warp_size);
    const unsigned warps_for_item = max(warps / items, 1u);
    for (unsigned share = index_of_thread() / warp_size; share < items * warps_for_item;
         share += warps) {
        const int item = static_cast<int>(share / warps_for_item);
        const unsigned rows = rows_of(item);
        for (unsigned row = share % warps_for_item * warp_size + threadIdx.x % warp_size;
             row < rows; row += warps_for_item * warp_size)
            visit(item, static_cast<int>(row));
    }
}

// A thread for each cell of `layers` 2-D arrays. A warp takes 32 cells of a row, a block takes
// `block_rows` rows, and blockIdx.z is the layer. CUDA allows at most 65,535 blocks in y.
inline Grid over_cells(int32_t width, int32_t height, int block_rows, int layers = 1)
{
    return {dim3(blocks_for(width, warp_size), blocks_for(height, block_rows), layers),
            dim3(warp_size, block_rows)};
}

__device__ __forceinline__ int2 cell_of_thread()
{
    return make_int2(static_cast<int>(blockIdx.x * warp_size + threadIdx.x),
                     static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y));
}

} // namespace xa

#endif
