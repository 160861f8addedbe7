// One device, whose memory is the heap.
#include "cuda_runtime.h"

#include <cstdlib>
#include <map>
#include <mutex>

namespace {
constexpr size_t capacity = size_t{256} << 20;
size_t used = 0;
std::mutex allocations_mutex;
std::map<const char*, size_t, std::greater<>> allocations;
} // namespace

const char* cudaGetErrorString(cudaError_t error)
{
    if (error == cudaErrorStreamCaptureUnsupported)
        return "not permitted while capturing";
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
    const std::lock_guard lock(allocations_mutex);
    if (size > capacity - used || posix_memalign(data, 256, size))
        return cudaErrorMemoryAllocation;
    used += size;
    allocations[static_cast<char*>(std::memset(*data, 0xa5, size))] = size;
    return cudaSuccess;
}

cudaError_t cudaFree(void* data)
{
    const std::lock_guard lock(allocations_mutex);
    used -= allocations[static_cast<char*>(data)];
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

cudaError_t cudaMemGetInfo(size_t* available, size_t* total)
{
    const std::lock_guard lock(allocations_mutex);
    *available = capacity - used;
    *total = capacity;
    return cudaSuccess;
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
