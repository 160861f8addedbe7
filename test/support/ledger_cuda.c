#include "support/ledger.h"

#include <cuda_runtime_api.h>

static cudaError_t allocate(cudaError_t (*real)(void**, size_t), void** data, size_t size)
{
    const cudaError_t result = attempt_fails() ? cudaErrorMemoryAllocation : real(data, size);
    add_live(result == cudaSuccess);
    return result;
}

static cudaError_t release(cudaError_t (*real)(void*), void* data)
{
    const cudaError_t result = real(data);
    add_live(data && result == cudaSuccess ? -1 : 0);
    return result;
}

DECLARE_WRAPPED(cudaMalloc);
cudaError_t WRAPPER(cudaMalloc)(void** data, size_t size)
{
    return allocate(REAL(cudaMalloc), data, size);
}

DECLARE_WRAPPED(cudaMallocHost);
cudaError_t WRAPPER(cudaMallocHost)(void** data, size_t size)
{
    return allocate(REAL(cudaMallocHost), data, size);
}

DECLARE_WRAPPED(cudaFree);
cudaError_t WRAPPER(cudaFree)(void* data)
{
    return release(REAL(cudaFree), data);
}

DECLARE_WRAPPED(cudaFreeHost);
cudaError_t WRAPPER(cudaFreeHost)(void* data)
{
    return release(REAL(cudaFreeHost), data);
}
