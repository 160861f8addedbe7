// Stands in for CUDA's header, so that the kernels compile as C++ and run on the CPU.
//
// Each thread of a block is a fiber, and blocks run one after another. That checks a kernel's
// logic, barriers and bounds without a GPU. It shows neither races nor speed.
#ifndef XA_EMULATOR_CUDA_RUNTIME_H
#define XA_EMULATOR_CUDA_RUNTIME_H

#include "cuda_runtime_api.h"
#include "intrinsics.h"

#include <functional>
#include <tuple>

enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaLaunchAttributeID {
    cudaLaunchAttributeCooperative,
    cudaLaunchAttributeProgrammaticStreamSerialization
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes;
    int maxDynamicSharedSizeBytes, ptxVersion;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    struct {
        int cooperative, programmaticStreamSerializationAllowed;
    } val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

template <typename Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, Kernel)
{
    return cudaSuccess;
}

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute, int)
{
    return cudaSuccess;
}

namespace emulator {
cudaError_t run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

// Runs a command at once, or records it if the stream is capturing.
cudaError_t enqueue(cudaStream_t stream, const std::function<cudaError_t()>& command);

// Starts the thread's device, as most of the runtime's functions do. Returns any sticky error.
cudaError_t use_device();

// The same, for a function that spoils every capture unless the thread's mode is relaxed.
cudaError_t use_device_unsafely();

void free_all_on(int device);

// The driver's cuPointerGetAttributes.
int query_pointer(unsigned count, const int* attributes, void** values, unsigned long long pointer);
} // namespace emulator

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments)
{
    const std::tuple<Parameters...> converted(arguments...);
    cudaLaunchConfig_t launch = *config;
    if (config->numAttrs && config->attrs->id == cudaLaunchAttributeCooperative)
        launch.gridDim = 1;
    return emulator::enqueue(config->stream, [=] {
        return emulator::run_grid(launch, [&] { std::apply(kernel, converted); });
    });
}

#endif
