// Where an engine's device memory comes from: cudaMalloc, or the caller's allocator.
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/scratch.cuh"

#include <utility>

using namespace xa;

namespace {

void exchange_buffers(xa_engine* engine)
{
    xa_cuda& cuda = device_of(engine);
    std::swap(engine->scratch, cuda.set_aside.scratch);
    std::swap(engine->staging, cuda.set_aside.staging);
    std::swap(engine->intermediates, cuda.set_aside.intermediates);
    std::swap(cuda.counter_buffer, cuda.set_aside.counters);
}

xa_status prepare_counters(xa_engine* engine)
{
    xa_cuda& cuda = device_of(engine);
    XA_TRY(xa_reserve(engine, &cuda.counter_buffer, XA_CUDA_COUNTERS * sizeof *cuda.counters));
    cuda.counters = static_cast<unsigned*>(cuda.counter_buffer.data);
    if (cuda.has_cleared_counters && !engine->is_borrowing)
        return XA_OK;
    XA_TRY(clear(engine, cuda.counters, cuda.counters + XA_CUDA_COUNTERS));
    cuda.has_cleared_counters |= !engine->is_capturing; // a graph may never be launched
    return XA_OK;
}

} // namespace

// A graph that used the engine's buffers would depend on the context, and race with other graphs.
// So where there is an allocator, a captured call borrows buffers of its own from it.
xa_status xa_cuda_begin_call(xa_engine* engine)
{
    engine->is_borrowing = engine->is_capturing && engine->options->cuda_allocator.allocate;
    if (engine->is_borrowing)
        exchange_buffers(engine);
    return prepare_counters(engine);
}

void xa_cuda_end_call(xa_engine* engine)
{
    if (!engine->is_borrowing)
        return;
    xa_release_unused_buffers(engine);
    if (void* counters = std::exchange(device_of(engine).counter_buffer, {}).data)
        xa_cuda_release(engine, counters);
    exchange_buffers(engine);
    engine->is_borrowing = false;
}

xa_status xa_cuda_allocate(xa_engine* engine, size_t size, void** data)
{
    const xa_cuda_allocator& allocator = engine->options->cuda_allocator;
    if (!allocator.allocate)
        return check(engine, cudaMalloc(data, size), "allocating device memory");
    *data = allocator.allocate(allocator.pool, size, stream_of(engine));
    if (!*data)
        return XA_FAIL(engine->error, XA_ERROR_MEMORY,
                       "the CUDA allocator has no memory for %zu bytes", size);
    return XA_OK;
}

// cudaFree waits for the kernels that still use the memory.
void xa_cuda_release(xa_engine* engine, void* data)
{
    const xa_cuda_allocator& allocator = engine->options->cuda_allocator;
    if (device_of(engine).is_lost)
        return;
    if (allocator.release)
        allocator.release(allocator.pool, data, stream_of(engine));
    else
        cudaFree(data);
}
