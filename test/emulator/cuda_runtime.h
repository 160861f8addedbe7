// Stands in for CUDA's header, so that the kernels compile as C++ and run on the CPU.
//
// Each thread of a block is a fiber, and blocks run one after another. That checks a kernel's
// logic, barriers and bounds without a GPU. It shows neither races nor speed.
#ifndef XA_EMULATOR_CUDA_RUNTIME_H
#define XA_EMULATOR_CUDA_RUNTIME_H

#include "intrinsics.h"

#include <functional>
#include <tuple>

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorInvalidConfiguration
};
enum cudaMemcpyKind {
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeDevice };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaLaunchAttributeID { cudaLaunchAttributeProgrammaticStreamSerialization };

// The values are the answers: a small GPU with the shared memory of sm_75.
enum cudaDeviceAttr {
    cudaDevAttrMultiProcessorCount = 3,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 64 << 10
};

using cudaStream_t = struct CUstream_st*;

struct cudaDeviceProp {
    char name[32];
    int major, minor;
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes;
    int maxDynamicSharedSizeBytes, ptxVersion;
};

struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    struct {
        int programmaticStreamSerializationAllowed;
    } val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMalloc(void** data, size_t size);
cudaError_t cudaMallocHost(void** data, size_t size);
cudaError_t cudaFree(void* data);
cudaError_t cudaFreeHost(void* data);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
cudaError_t cudaMemsetAsync(void* data, int byte, size_t size, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_stride, const void* from, size_t from_stride,
                              size_t row, size_t rows, cudaMemcpyKind kind, cudaStream_t stream);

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
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments)
{
    const std::tuple<Parameters...> converted(arguments...);
    return emulator::run_grid(*config, [&] { std::apply(kernel, converted); });
}

#endif
