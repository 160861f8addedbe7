// Kernels whose blocks all run at once, and so can wait for each other between phases.
#ifndef XA_CUDA_RUNTIME_TOGETHER_CUH
#define XA_CUDA_RUNTIME_TOGETHER_CUH

#include "cuda/runtime/grid.cuh"

#include <cooperative_groups.h>

namespace xa {

constexpr int together_threads = 1024;

// A block for each multiprocessor, which always fits.
inline Grid together(const xa_engine* engine, size_t shared_bytes = 0)
{
    return {device_of(engine).multiprocessors, together_threads, shared_bytes, true};
}

__device__ __forceinline__ void await_all_blocks()
{
    cooperative_groups::this_grid().sync();
}

} // namespace xa

#endif
