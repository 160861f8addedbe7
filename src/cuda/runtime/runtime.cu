// The CUDA back end's housekeeping: choosing the device, copies and errors.
#include "cuda/runtime/driver.h"
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/relay.h"

#include <cstdlib>

using namespace xa;

namespace {

// Never launched: it tells which architecture's code this device will run.
__global__ void probe() {}

// Only once the runtime has found a device, and so has loaded the driver.
const xa_driver& driver()
{
    static const xa_driver functions = xa_find_driver();
    return functions;
}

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

// The device of a context that names none.
int device_for(const void* data)
{
    int device = 0;
    const xa_allocation allocation = data ? xa_find_allocation(&driver(), data) : xa_allocation{};
    if (allocation.is_only_on_gpu)
        return allocation.device;
    if (cudaGetDevice(&device) != cudaSuccess)
        cudaGetLastError(); // the next use of the device reports it
    return device;
}

bool was_reset(const xa_engine* engine)
{
    return xa_find_allocation(&driver(), engine->mailbox).id != device_of(engine).mailbox_id;
}

// Makes the engine's device current. cudaSetDevice would not do: going back with it starts CUDA on
// the caller's device, which is GPU 0 in a thread that never chose one.
//
// Also relaxes the thread's capture mode. Otherwise an allocation or a wait, even on another
// stream, spoils a capture that any thread has begun in the usual, global mode.
xa_status move_in(xa_engine* engine)
{
    xa_cuda& cuda = device_of(engine);
    xa_cuda_caller& caller = cuda.caller;
    caller.is_displaced = !xa_is_current_device(&driver(), cuda.device, &caller.context);
    if (caller.is_displaced) // the runtime numbers its errors as the driver does
        XA_TRY(check(engine, static_cast<cudaError_t>(xa_enter_device(&driver(), cuda.device)),
                     "selecting the device"));
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    if (cudaThreadExchangeStreamCaptureMode(&mode) != cudaSuccess)
        cudaGetLastError(); // the next use of the device reports it
    caller.capture_mode = mode;
    return XA_OK;
}

xa_status prepare_device(xa_engine* engine)
{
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
    cuda.mailbox_id = xa_find_allocation(&driver(), engine->mailbox).id;
    return XA_OK;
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

// Unlike cudaPointerGetAttributes, the driver answers without starting the current device.
int32_t xa_cuda_device_of(const void* data)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess)
        return xa_find_allocation(&driver(), data).device;
    cudaGetLastError();
    return -1;
}

xa_status xa_cuda_open(xa_engine* engine)
{
    const int named = engine->options->device_index;
    XA_TRY(find_device(named, engine->error));
    if (!driver().query_pointer)
        return XA_FAIL(engine->error, XA_ERROR_NO_DEVICE, "cannot find NVIDIA's driver library");
    XA_TRY(xa_allocate_state(engine->error, sizeof(xa_cuda), &engine->state));
    xa_cuda& cuda = device_of(engine);
    cuda.device = named >= 0 ? named : device_for(engine->first_data);
    XA_TRY(move_in(engine));
    xa_keep_device_started(&driver(), cuda.device);
    const xa_status status = prepare_device(engine);
    xa_cuda_leave(engine);
    return status;
}

// The default stream cannot capture, so no graph depends on an engine that changes its device.
bool xa_cuda_is_stale(const xa_engine* engine, const void* data)
{
    const bool follows_calls = engine->options->device_index < 0 && !engine->options->cuda_stream;
    return was_reset(engine) || (follows_calls && device_for(data) != device_of(engine).device);
}

void xa_cuda_begin_closing(xa_engine* engine)
{
    if (engine->state)
        device_of(engine).is_lost =
            !engine->mailbox || was_reset(engine) || move_in(engine) != XA_OK;
}

void xa_cuda_close(xa_engine* engine)
{
    if (!engine->state)
        return;
    const xa_cuda& cuda = device_of(engine);
    xa_cuda_close_relay(engine);
    if (!cuda.is_lost) {
        if (cuda.counter_buffer.data)
            xa_cuda_release(engine, cuda.counter_buffer.data);
        cudaFreeHost(engine->mailbox);
        xa_cuda_leave(engine);
    }
    xa_free_aligned(engine->state);
}

xa_status xa_cuda_enter(xa_engine* engine)
{
    XA_TRY(move_in(engine));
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
    engine->is_capturing = false;
    auto mode = static_cast<cudaStreamCaptureMode>(cuda.caller.capture_mode);
    cudaThreadExchangeStreamCaptureMode(&mode);
    if (cuda.caller.is_displaced)
        xa_leave_device(&driver(), cuda.device, cuda.caller.context);
}

xa_status xa_cuda_check_view(xa_engine* engine, const char* name, const xa_image* view, bool)
{
    // Memory that a graph allocates for itself does not exist yet, and cannot be inspected.
    if (engine->is_capturing)
        return XA_OK;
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
    XA_TRY(xa_may_wait(engine));
    return check(engine, cudaStreamSynchronize(stream_of(engine)), "waiting for the stream");
}
