// Launching kernels on an engine's stream.
#ifndef XA_CUDA_RUNTIME_LAUNCH_CUH
#define XA_CUDA_RUNTIME_LAUNCH_CUH

#include "cuda/runtime/runtime.h"
#include "cuda/runtime/warp.cuh"
#include "platform/portable.h"

#include <cuda_runtime.h>

namespace xa {

inline xa_cuda& device_of(const xa_engine* engine)
{
    return *static_cast<xa_cuda*>(engine->state);
}

// Any use of the default stream spoils another thread's capture on a blocking stream. So a call on
// host data takes the thread's own stream instead, which CUDA also orders with the default one.
inline cudaStream_t stream_of(const xa_engine* engine)
{
    auto* given = static_cast<cudaStream_t>(engine->options->cuda_stream);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's handle is a number
    return !given && engine->is_for_host ? cudaStreamPerThread : given;
}

// Turns the runtime's result into a status, with a message that says what was being done.
xa_status check(xa_engine* engine, cudaError_t result, const char* action);

// Whether the next kernel's blocks may take their places while this kernel still runs.
enum class NextKernel { starts_early, starts_after };

// Waits until the previous kernel in the stream has finished. From sm_90 on, `launch` lets a kernel
// start while the one before it still runs (programmatic dependent launch), which hides most of the
// gap between them. So every thread of every kernel calls this before it touches global memory.
//
// The kernel before may thus write what this one only reads. Loads by __ldg, or through a const
// __restrict__ pointer, promise that nobody does, and the compiler may move them above this wait.
// No kernel uses them.
__device__ __forceinline__ void
await_previous_kernel([[maybe_unused]] NextKernel next = NextKernel::starts_early)
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    if (next == NextKernel::starts_early)
        cudaTriggerProgrammaticLaunchCompletion();
#endif
}

template <typename T>
__device__ __forceinline__ T* dynamic_shared()
{
    extern __shared__ uint4 xa_dynamic_shared[]; // NOLINT(readability-redundant-declaration)
    return reinterpret_cast<T*>(xa_dynamic_shared);
}

struct Grid {
    dim3 blocks, threads;
    size_t shared_bytes = 0;
    bool is_together = false; // see together.cuh
};

template <typename... Parameters, typename... Arguments>
xa_status launch(xa_engine* engine, void (*kernel)(Parameters...), const Grid& grid,
                 const Arguments&... arguments)
{
    constexpr size_t shared_bytes_without_asking = 16 << 10; // 48 KiB, less room for static arrays
    if (grid.shared_bytes > shared_bytes_without_asking) {
        // Raise the kernel's limit on dynamic shared memory. All host threads share that limit, so
        // each sets the device's maximum, and none can lower it under another's launch.
        cudaFuncAttributes fixed = {};
        XA_TRY(check(engine, cudaFuncGetAttributes(&fixed, kernel), "inspecting a kernel"));
        const int most =
            device_of(engine).max_shared_bytes - static_cast<int>(fixed.sharedSizeBytes);
        if (fixed.maxDynamicSharedSizeBytes < most)
            XA_TRY(check(
                engine,
                cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
                "reserving shared memory"));
    }
    cudaLaunchAttribute manner = {};
    if (grid.is_together) {
        manner.id = cudaLaunchAttributeCooperative;
        manner.val.cooperative = 1;
    } else {
        manner.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        manner.val.programmaticStreamSerializationAllowed = 1;
    }
    cudaLaunchConfig_t config = {};
    config.gridDim = grid.blocks;
    config.blockDim = grid.threads;
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream_of(engine);
    config.attrs = &manner;
    config.numAttrs = grid.is_together || device_of(engine).overlaps_launches ? 1 : 0;
    return check(engine, cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

} // namespace xa

#endif
