// Streams that finish each command at once, or record it in a graph.
#include "cuda_runtime.h"

#include <memory>
#include <vector>

struct CUgraph_st {
    std::vector<std::function<cudaError_t()>> commands;
};

struct CUstream_st {
    std::unique_ptr<CUgraph_st> capture;
};

static bool is_capturing(cudaStream_t stream)
{
    return stream && stream->capture;
}

cudaError_t emulator::enqueue(cudaStream_t stream, const std::function<cudaError_t()>& command)
{
    if (!is_capturing(stream))
        return command();
    stream->capture->commands.push_back(command);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned)
{
    *stream = new CUstream_st;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return is_capturing(stream) ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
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
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode)
{
    stream->capture = std::make_unique<CUgraph_st>();
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph)
{
    *graph = stream->capture.release();
    return cudaSuccess;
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
