// Launch grids with a thread for each element, and how a thread finds its element. Grids are
// rounded up to whole blocks, so a kernel must check that its element exists.
#ifndef XA_CUDA_RUNTIME_GRID_CUH
#define XA_CUDA_RUNTIME_GRID_CUH

#include "cuda/runtime/launch.cuh"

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
