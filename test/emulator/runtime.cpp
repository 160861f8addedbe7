// One device whose memory is the heap, and whose streams finish each command at once.
#include "cuda_runtime.h"

#include <cstdlib>
#include <map>
#include <mutex>

namespace {
std::mutex allocations_mutex;
std::map<const char*, size_t, std::greater<>> allocations;
} // namespace

const char* cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid configuration";
}

cudaError_t cudaGetLastError()
{
    return cudaSuccess;
}
cudaError_t cudaSetDevice(int)
{
    return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t)
{
    return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count)
{
    *count = 1;
    return cudaSuccess;
}
cudaError_t cudaGetDevice(int* device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int)
{
    *properties = {"emulator", 7, 5};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int)
{
    *value = attribute;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, size_t size)
{
    if (posix_memalign(data, 256, size))
        return cudaErrorMemoryAllocation;
    const std::lock_guard lock(allocations_mutex);
    allocations[static_cast<char*>(std::memset(*data, 0xa5, size))] = size;
    return cudaSuccess;
}

cudaError_t cudaFree(void* data)
{
    const std::lock_guard lock(allocations_mutex);
    allocations.erase(static_cast<char*>(data));
    std::free(data);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void** data, size_t size)
{
    return cudaMalloc(data, size);
}
cudaError_t cudaFreeHost(void* data)
{
    return cudaFree(data);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer)
{
    const std::lock_guard lock(allocations_mutex);
    const auto* byte = static_cast<const char*>(pointer);
    const auto below = allocations.lower_bound(byte);
    const bool known = below != allocations.end() && byte < below->first + below->second;
    *attributes = {known ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered, 0};
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* data, int byte, size_t size, cudaStream_t)
{
    std::memset(data, byte, size);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind, cudaStream_t)
{
    std::memcpy(to, from, size);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_stride, const void* from, size_t from_stride,
                              size_t row, size_t rows, cudaMemcpyKind, cudaStream_t)
{
    for (size_t y = 0; y < rows; y++)
        std::memcpy(static_cast<char*>(to) + y * to_stride,
                    static_cast<const char*>(from) + y * from_stride, row);
    return cudaSuccess;
}
