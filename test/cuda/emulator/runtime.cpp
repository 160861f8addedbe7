// The devices' memory, which is the heap.
#include "cuda_runtime.h"

#include <cstdlib>
#include <map>
#include <mutex>

namespace {

struct Allocation {
    size_t size;
    int device;
    uint64_t id;
};

constexpr size_t capacity = size_t{256} << 20;
size_t used = 0;
uint64_t last_id = 0;
std::mutex allocations_mutex;
std::map<char*, Allocation, std::greater<>> allocations;

// All zero for memory that is not CUDA's.
Allocation allocation_at(const void* pointer)
{
    const std::lock_guard lock(allocations_mutex);
    const auto* byte = static_cast<const char*>(pointer);
    const auto below = allocations.lower_bound(byte);
    const bool known = below != allocations.end() && byte < below->first + below->second.size;
    return known ? below->second : Allocation{};
}

auto release(decltype(allocations)::iterator entry)
{
    used -= entry->second.size;
    std::free(entry->first);
    return allocations.erase(entry);
}

} // namespace

void emulator::free_all_on(int device)
{
    const std::lock_guard lock(allocations_mutex);
    for (auto entry = allocations.begin(); entry != allocations.end();)
        entry = entry->second.device == device ? release(entry) : std::next(entry);
}

int emulator::query_pointer(unsigned count, const int* attributes, void** values,
                            unsigned long long pointer)
{
    enum { memory_type = 2, buffer_id = 7, device_ordinal = 9, type_device = 2 };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes an address as an integer
    const Allocation found = allocation_at(reinterpret_cast<void*>(pointer));
    for (unsigned i = 0; i < count; i++)
        if (attributes[i] == buffer_id)
            *static_cast<uint64_t*>(values[i]) = found.id;
        else if (attributes[i] == device_ordinal)
            *static_cast<int*>(values[i]) = found.device;
        else
            *static_cast<int*>(values[i]) =
                attributes[i] == memory_type && found.id ? type_device : 0;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, size_t size)
{
    if (const cudaError_t error = emulator::use_device_unsafely())
        return error;
    int device = 0;
    cudaGetDevice(&device);
    const std::lock_guard lock(allocations_mutex);
    if (size > capacity - used || posix_memalign(data, 256, size))
        return cudaErrorMemoryAllocation;
    used += size;
    allocations[static_cast<char*>(std::memset(*data, 0xa5, size))] = {size, device, ++last_id};
    return cudaSuccess;
}

cudaError_t cudaFree(void* data)
{
    if (const cudaError_t error = emulator::use_device_unsafely())
        return error;
    const std::lock_guard lock(allocations_mutex);
    const auto entry = allocations.find(static_cast<char*>(data));
    if (entry == allocations.end())
        std::abort(); // on a GPU the address might by now be another's
    release(entry);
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
    const Allocation found = allocation_at(pointer);
    *attributes = {found.id ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered, found.device};
    return emulator::use_device();
}
