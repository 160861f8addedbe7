#include "cuda/runtime/scratch.cuh"

#include "cuda/runtime/grid.cuh"

#include <algorithm>

namespace xa {
namespace {

constexpr int threads = 256;

__global__ void __launch_bounds__(threads) clear_words(uint4* words, size_t count)
{
    await_previous_kernel();
    for (size_t i = index_of_thread(); i < count; i += gridDim.x * threads)
        words[i] = {};
}

} // namespace

// A kernel, since it can overlap the launches round it, which cudaMemsetAsync cannot.
xa_status clear(xa_engine* engine, void* first, const void* end)
{
    const size_t bytes = static_cast<const char*>(end) - static_cast<char*>(first);
    const size_t count = xa_align_up(bytes, sizeof(uint4)) / sizeof(uint4);
    const size_t blocks =
        std::min<size_t>(count / threads + 1, 8 * size_t(device_of(engine).multiprocessors));
    return launch(engine, clear_words, {static_cast<unsigned>(blocks), threads},
                  static_cast<uint4*>(first), count);
}

} // namespace xa
