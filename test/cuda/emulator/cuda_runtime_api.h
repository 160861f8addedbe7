// Stands in for the C part of CUDA's runtime: what the library and the tests call.
#ifndef XA_EMULATOR_CUDA_RUNTIME_API_H
#define XA_EMULATOR_CUDA_RUNTIME_API_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorInvalidConfiguration,
    cudaErrorIllegalAddress,
    cudaErrorStreamCaptureUnsupported,
    cudaErrorStreamCaptureImplicit,
    cudaErrorStreamCaptureInvalidated
} cudaError_t;
enum cudaMemcpyKind {
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeDevice };
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeRelaxed };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive };
enum { cudaStreamDefault, cudaStreamNonBlocking };

// The values are the answers: a small GPU with the shared memory of sm_75.
enum cudaDeviceAttr {
    cudaDevAttrMultiProcessorCount = 3,
    cudaDevAttrSingleToDoublePrecisionPerfRatio = 32,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 64 << 10
};

typedef struct CUstream_st* cudaStream_t;
typedef struct CUgraph_st *cudaGraph_t, *cudaGraphExec_t;

#define cudaStreamPerThread ((cudaStream_t)2)

struct cudaDeviceProp {
    char name[32];
    int major, minor;
};

struct cudaPointerAttributes {
    enum cudaMemoryType type;
    int device;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError(void);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute, int device);

cudaError_t cudaMalloc(void** data, size_t size);
cudaError_t cudaMallocHost(void** data, size_t size);
cudaError_t cudaFree(void* data);
cudaError_t cudaFreeHost(void* data);
cudaError_t cudaMemGetInfo(size_t* available, size_t* total);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes, const void* pointer);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* data, int byte, size_t size, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_stride, const void* from, size_t from_stride,
                              size_t row, size_t rows, enum cudaMemcpyKind kind,
                              cudaStream_t stream);

typedef struct CUevent_st* cudaEvent_t;
enum { cudaEventDisableTiming };
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus* status);
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* replay, cudaGraph_t graph,
                                 unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t replay, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t replay);

// Not CUDA's. From now on, all that needs a device fails with this error, as after a kernel's
// fault.
void emulator_set_sticky_error(cudaError_t error);

#ifdef __cplusplus
}
#endif
#endif
