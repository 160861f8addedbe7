// Streams that finish each command at once, or record it in a graph.
#include "cuda_runtime.h"

#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

struct CUgraph_st {
    std::vector<std::function<cudaError_t()>> commands;
};

struct CUstream_st {
    bool is_blocking = false, is_spoiled = false;
    std::unique_ptr<CUgraph_st> capture;
};

namespace {

std::mutex captures_mutex;
std::set<cudaStream_t> captures; // all in the global mode
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

bool is_capturing(cudaStream_t stream)
{
    const std::lock_guard lock(captures_mutex);
    return captures.count(stream);
}

enum class Captures { all, blocking };

// Returns whether there are any.
bool find_captures(Captures which, bool spoil)
{
    const std::lock_guard lock(captures_mutex);
    bool found = false;
    for (cudaStream_t stream : captures)
        if (which == Captures::all || stream->is_blocking) {
            stream->is_spoiled |= spoil;
            found = true;
        }
    return found;
}

// The default stream waits for every blocking one, which it cannot for one that captures.
cudaError_t use_stream(cudaStream_t stream, bool spoil)
{
    return !stream && find_captures(Captures::blocking, spoil) ? cudaErrorStreamCaptureImplicit
                                                               : emulator::use_device();
}

} // namespace

cudaError_t emulator::use_device_unsafely()
{
    return thread_mode != cudaStreamCaptureModeRelaxed && find_captures(Captures::all, true)
               ? cudaErrorStreamCaptureUnsupported
               : use_device();
}

cudaError_t emulator::enqueue(cudaStream_t stream, const std::function<cudaError_t()>& command)
{
    if (const cudaError_t error = use_stream(stream, true))
        return error;
    if (!is_capturing(stream))
        return command();
    stream->capture->commands.push_back(command);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags)
{
    *stream = new CUstream_st;
    (*stream)->is_blocking = flags != cudaStreamNonBlocking;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    if (is_capturing(stream)) {
        stream->is_spoiled = true;
        return cudaErrorStreamCaptureUnsupported;
    }
    const cudaError_t error = use_stream(stream, true);
    return error ? error : emulator::use_device_unsafely();
}

cudaError_t cudaMemsetAsync(void* data, int byte, size_t size, cudaStream_t stream)
{
    return emulator::enqueue(stream, [=] {
        std::memset(data, byte, size);
        return cudaSuccess;
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_stride, const void* from, size_t from_stride,
                              size_t row, size_t rows, cudaMemcpyKind, cudaStream_t stream)
{
    return emulator::enqueue(stream, [=] {
        for (size_t y = 0; y < rows; y++)
            std::memcpy(static_cast<char*>(to) + y * to_stride,
                        static_cast<const char*>(from) + y * from_stride, row);
        return cudaSuccess;
    });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status)
{
    *status = is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return use_stream(stream, false);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode)
{
    std::swap(*mode, thread_mode);
    return emulator::use_device();
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode)
{
    const std::lock_guard lock(captures_mutex);
    captures.insert(stream);
    stream->capture = std::make_unique<CUgraph_st>();
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph)
{
    const std::lock_guard lock(captures_mutex);
    captures.erase(stream);
    *graph = stream->capture.release();
    return std::exchange(stream->is_spoiled, false) ? cudaErrorStreamCaptureInvalidated
                                                    : cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* replay, cudaGraph_t graph, unsigned long long)
{
    *replay = new CUgraph_st(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t replay, cudaStream_t)
{
    for (const auto& command : replay->commands)
        if (const cudaError_t result = command(); result != cudaSuccess)
            return result;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t replay)
{
    return cudaGraphDestroy(replay);
}
