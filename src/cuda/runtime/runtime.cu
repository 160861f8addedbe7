// The CUDA back end's housekeeping: choosing the device, memory, copies and errors.
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/relay.h"

#include <cstdlib>

using namespace xa;

namespace {

// Never launched: it tells which architecture's code this device will run.
__global__ void probe() {}

xa_status find_device(int32_t index, xa_error* error)
{
    int count = 0;
    const cudaError_t result = cudaGetDeviceCount(&count);
    if (result != cudaSuccess) {
        cudaGetLastError();
        const char* cause = result == cudaErrorInsufficientDriver
                                ? "the NVIDIA driver is missing or too old"
                                : cudaGetErrorString(result);
        return XA_FAIL(error, XA_ERROR_NO_DEVICE, "no CUDA device: %s", cause);
    }
    if (index >= count)
        return XA_FAIL(error, XA_ERROR_NO_DEVICE, "no CUDA device %d: there are %d", index, count);
    return XA_OK;
}

xa_status prepare_device(xa_engine* engine)
{
    XA_TRY(xa_may_allocate(engine));
    xa_cuda& cuda = device_of(engine);
    cudaFuncAttributes code = {};
    XA_TRY(check(engine, cudaFuncGetAttributes(&code, probe), "loading the kernels"));
    cuda.overlaps_launches = code.ptxVersion >= 90;
    const auto read = [&](int* value, cudaDeviceAttr attribute) {
        return check(engine, cudaDeviceGetAttribute(value, attribute, cuda.device),
                     "reading the device's properties");
    };
    int floats_per_double = 0;
    XA_TRY(read(&cuda.multiprocessors, cudaDevAttrMultiProcessorCount));
    XA_TRY(read(&cuda.max_shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin));
    XA_TRY(read(&floats_per_double, cudaDevAttrSingleToDoublePrecisionPerfRatio));
    cuda.has_fast_doubles = floats_per_double <= 2;
    XA_TRY(check(engine, cudaMallocHost(&engine->mailbox, XA_MAILBOX_SIZE),
                 "allocating pinned memory"));
    constexpr size_t counter_bytes = XA_CUDA_COUNTERS * sizeof *cuda.counters;
    XA_TRY(xa_cuda_allocate(engine, counter_bytes, reinterpret_cast<void**>(&cuda.counters)));
    return check(engine, cudaMemsetAsync(cuda.counters, 0, counter_bytes, stream_of(engine)),
                 "clearing device memory");
}

} // namespace

xa_status xa::check(xa_engine* engine, cudaError_t result, const char* action)
{
    if (result == cudaSuccess)
        return XA_OK;
    cudaGetLastError(); // clears the error, or the application's next check would find it
    return XA_FAIL(engine->error,
                   result == cudaErrorMemoryAllocation ? XA_ERROR_MEMORY : XA_ERROR_DEVICE,
                   "CUDA failed while %s: %s", action, cudaGetErrorString(result));
}

xa_status xa_cuda_describe(int32_t index, xa_error* text)
{
    XA_TRY(find_device(index, text));
    cudaDeviceProp properties = {};
    cudaError_t result = index < 0 ? cudaGetDevice(&index) : cudaSuccess;
    if (result == cudaSuccess)
        result = cudaGetDeviceProperties(&properties, index);
    if (result != cudaSuccess)
        return XA_FAIL(text, XA_ERROR_NO_DEVICE, "%s", cudaGetErrorString(result));
    xa_explain(text, "%s (sm_%d%d)", properties.name, properties.major, properties.minor);
    return XA_OK;
}

int32_t xa_cuda_device_of(const void* data)
{
    cudaPointerAttributes pointer = {};
    if (cudaPointerGetAttributes(&pointer, data) != cudaSuccess)
        cudaGetLastError();
    return pointer.type == cudaMemoryTypeUnregistered ? -1 : pointer.device;
}

xa_status xa_cuda_open(xa_engine* engine)
{
    int device = engine->options->device_index;
    XA_TRY(find_device(device, engine->error));
    if (device < 0)
        XA_TRY(check(engine, cudaGetDevice(&device), "finding the current device"));
    XA_TRY(xa_allocate_state(engine->error, sizeof(xa_cuda), &engine->state));
    device_of(engine).device = device;
    XA_TRY(xa_cuda_enter(engine));
    const xa_status status = prepare_device(engine);
    xa_cuda_leave(engine);
    return status;
}

void xa_cuda_close(xa_engine* engine)
{
    if (!engine->state)
        return;
    if (device_of(engine).counters)
        cudaFree(device_of(engine).counters);
    if (engine->mailbox)
        cudaFreeHost(engine->mailbox);
    xa_cuda_close_relay(engine);
    xa_free_aligned(engine->state);
}

xa_status xa_cuda_enter(xa_engine* engine)
{
    xa_cuda& cuda = device_of(engine);
    XA_TRY(check(engine, cudaGetDevice(&cuda.callers_device), "finding the current device"));
    if (cuda.callers_device != cuda.device)
        XA_TRY(check(engine, cudaSetDevice(cuda.device), "selecting the device"));
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const xa_status status =
        check(engine, cudaStreamIsCapturing(stream_of(engine), &capture), "inspecting the stream");
    engine->is_capturing = capture != cudaStreamCaptureStatusNone;
    if (status != XA_OK)
        xa_cuda_leave(engine);
    return status;
}

void xa_cuda_leave(xa_engine* engine)
{
    const xa_cuda& cuda = device_of(engine);
    if (cuda.callers_device != cuda.device)
        cudaSetDevice(cuda.callers_device);
}

xa_status xa_cuda_allocate(xa_engine* engine, size_t size, void** data)
{
    return check(engine, cudaMalloc(data, size), "allocating device memory");
}

// cudaFree waits for the kernels that still use the memory.
void xa_cuda_release(xa_engine*, void* data)
{
    cudaFree(data);
}

xa_status xa_cuda_check_view(xa_engine* engine, const char* name, const xa_image* view, bool)
{
    cudaPointerAttributes pointer = {};
    XA_TRY(check(engine, cudaPointerGetAttributes(&pointer, view->data), "inspecting a pointer"));
    if (pointer.type == cudaMemoryTypeUnregistered)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "%s is said to be in CUDA memory, but is a host pointer", name);
    const int device = device_of(engine).device;
    if (pointer.type == cudaMemoryTypeDevice && pointer.device != device)
        return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                       "%s is on CUDA device %d, but the context is on %d", name, pointer.device,
                       device);
    return XA_OK;
}

xa_status xa_cuda_copy(xa_engine* engine, const xa_image* to, const xa_image* from)
{
    const size_t row = xa_row_bytes(to), rows = to->height;
    const size_t to_stride = to->stride, from_stride = from->stride;
    const cudaError_t result =
        xa_is_packed(to) && xa_is_packed(from)
            ? cudaMemcpyAsync(to->data, from->data, row * rows, cudaMemcpyDefault,
                              stream_of(engine))
            : cudaMemcpy2DAsync(to->data, to_stride, from->data, from_stride, row, rows,
                                cudaMemcpyDefault, stream_of(engine));
    return check(engine, result, "copying an image");
}

xa_status xa_cuda_wait(xa_engine* engine)
{
    return check(engine, cudaStreamSynchronize(stream_of(engine)), "waiting for the stream");
}
