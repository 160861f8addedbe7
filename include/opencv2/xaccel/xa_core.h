/** @file
Images, contexts and statuses: what every operation of the core API shares. It needs no OpenCV.

Images, options and outputs end in reserved words that must be zero, so that they can grow. Start
options from their defaults function, and other structs from a designated initialiser.
*/
#ifndef OPENCV_XACCEL_XA_CORE_H
#define OPENCV_XACCEL_XA_CORE_H
#ifndef OPENCV_BINDING_PARSER

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(CVAPI_EXPORTS)
#define XA_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define XA_API __attribute__((visibility("default")))
#else
#define XA_API
#endif

#define XA_VERSION_MAJOR 1
#define XA_VERSION_MINOR 1
#define XA_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_core
@{ */

/** How a call ended. xa_context_message() has the details. */
typedef enum xa_status {
    XA_OK = 0,
    XA_ERROR_ARGUMENT,    /**< an argument breaks a rule; the outputs are untouched */
    XA_ERROR_LIMIT,       /**< the input is past a stated limit; the outputs are untouched */
    XA_ERROR_UNSUPPORTED, /**< the device does not offer the operation */
    XA_ERROR_NO_DEVICE,   /**< the device is missing, or not in this build */
    XA_ERROR_MEMORY,      /**< host or device memory ran out */
    XA_ERROR_DEVICE,      /**< CUDA or OpenCL reported a failure */
    XA_ERROR_DATA         /**< a fault that only the data shows; the outputs are unspecified */
} xa_status;

/** The type of one channel of a pixel. */
typedef enum xa_type {
    XA_U8,
    XA_I8,
    XA_U16,
    XA_I16,
    XA_U32,
    XA_I32,
    XA_U64,
    XA_I64,
    XA_F16,
    XA_F32,
    XA_F64
} xa_type;

/** The order of a colour image's first three channels. A fourth is alpha. */
typedef enum xa_channel_order { XA_ORDER_BGR, XA_ORDER_RGB } xa_channel_order;

/** Where data lives. */
typedef enum xa_memory { XA_MEMORY_HOST, XA_MEMORY_CUDA, XA_MEMORY_OPENCL } xa_memory;

/** What computes. Every device gives the same bits. */
typedef enum xa_device {
    XA_DEVICE_AUTO, /**< where the data is; for host data, the faster one, transfers included */
    XA_DEVICE_CPU,
    XA_DEVICE_CUDA,
    XA_DEVICE_OPENCL,
    XA_DEVICE_REFERENCE /**< the slow, plain C that defines each result */
} xa_device;

/** A view of an image, a volume or a table that the caller owns, or of a batch of them. With null
`data` it is absent.

A *volume* is one 3-D image, made of slices. A *batch* holds independent images or volumes of one
size, at most 2²⁴, and each of these *items* gets the result that it would get alone. Labelling,
distance, regions and minMaxLoc take both. Superpixels and stereo take batches.

Any stride and alignment is right, as long as no two pixels share a byte. A view that has a negative
stride or is not aligned to its type is copied first, and rows aligned to 16 bytes are the fastest.
On a GPU, rows that run backwards are copied one by one, which takes microseconds for each.
A call that does not wait reads pinned host memory only when its stream gets there.
*/
typedef struct xa_image {
    void* data;       /**< a host or CUDA pointer, or a `cl_mem` */
    size_t offset;    /**< bytes from `data` to the first pixel */
    ptrdiff_t stride; /**< bytes from one row to the next */
    int32_t width, height;
    int32_t channels; /**< interleaved */
    xa_type type;
    xa_memory memory;
    int32_t depth;          /**< the slices of a volume; 0 for an image, which is one slice */
    ptrdiff_t slice_stride; /**< bytes from one slice to the next; 0 means `height` rows */
    ptrdiff_t item_stride;  /**< bytes from one item to the next; 0 means all its slices */
    int32_t count;          /**< the items of a batch; 0 means one */
    uint32_t reserved[1];
} xa_image;

/** Where a small result goes. One on the host makes the call wait; one on the device does not. */
typedef struct xa_place {
    void* data;    /**< a host or CUDA pointer, or a `cl_mem`; null if the result is not wanted */
    size_t offset; /**< bytes from `data` to the result */
    xa_memory memory;
} xa_place;

/** How many regions an operation found. */
typedef struct xa_count {
    int32_t count;
    int32_t status; /**< #XA_OK, or #XA_ERROR_DATA: how a call that does not wait reports it */
} xa_count;

/** One of `count` independent pieces of work. */
typedef void (*xa_task)(void* work, int index);

/** Runs `task(work, i)` for each i in [0, count), in any order, and returns when all are done. */
typedef void (*xa_parallel_for)(void* pool, int count, xa_task task, void* work);

/** A source of CUDA memory that works in the order of a stream, as `cudaMallocAsync` and
`cudaFreeAsync` do, and the pools of PyTorch and RMM.

The functions run on the thread that uses the context, with its device current, and get the call's
stream: the context's, or without one `cudaStreamPerThread` for data on the host. Memory may be
released while work on that stream still uses it.

A call that is captured in a graph allocates all its scratch and releases it again. The allocator
must then keep that memory for the graph, which no longer depends on the context.
*/
typedef struct xa_cuda_allocator {
    /** Returns memory that is aligned to 256 bytes, or null if there is none. */
    void* (*allocate)(void* pool, size_t size, void* stream);
    void (*release)(void* pool, void* data, void* stream);
    void* pool;
} xa_cuda_allocator;

typedef struct xa_context_options {
    xa_device device;
    /** -1 is the CUDA device that holds a call's data, or else the current one; with a
    `cuda_stream`, the first call decides. In OpenCL it is the first GPU, or any device. */
    int32_t device_index;
    void* cuda_stream;  /**< a `cudaStream_t`; null is the default stream */
    void* opencl_queue; /**< an in-order `cl_command_queue`; null lets the context make one */
    int32_t threads;    /**< CPU threads; 0 is OpenMP's default */
    xa_parallel_for parallel_for;     /**< the caller's threads; null uses OpenMP */
    void* pool;                       /**< passed to `parallel_for` */
    xa_cuda_allocator cuda_allocator; /**< for scratch; without functions, `cudaMalloc` is used */
    uint64_t reserved[5];
} xa_context_options;

/** Holds the device, stream or queue, thread count and scratch. One thread uses it at a time.

Scratch grows to the largest call so far, and is kept until memory runs out. A call can be
captured in a CUDA graph unless it has to wait, and then it is refused. Without an xa_cuda_allocator
the graph uses the context's scratch, and stays valid until the context is destroyed. A context
outlives `cudaDeviceReset`, unless its stream or its allocator does not.
*/
typedef struct xa_context xa_context;

XA_API xa_context_options xa_context_defaults(void);

/** Returns null only if memory ran out. Devices are opened, and the options checked, by the first
call that needs them. Null `options` are the defaults. */
XA_API xa_context* xa_context_create(const xa_context_options* options);

/** Waits for the context's work and frees all that it holds. Null is allowed. */
XA_API void xa_context_destroy(xa_context* context);

/** Changes xa_context_options::threads for later calls. */
XA_API void xa_context_set_threads(xa_context* context, int32_t threads);

/** Waits until all that the context has enqueued is complete. */
XA_API xa_status xa_context_wait(xa_context* context);

/** Why the last call failed, or "" if it did not. Valid until the next call. */
XA_API const char* xa_context_message(const xa_context* context);

/** The device that ran the last operation, or #XA_DEVICE_AUTO before the first. */
XA_API xa_device xa_context_last_device(const xa_context* context);

/** The bytes of scratch that the context holds, copies of the caller's views aside. */
XA_API size_t xa_context_scratch_size(const xa_context* context);

/** Writes the model of the `index`-th device of a kind to `text`, or else why there is none and
returns #XA_ERROR_NO_DEVICE. */
XA_API xa_status xa_device_describe(xa_device device, int32_t index, char* text, size_t size);

/** The index of the CUDA device that holds `data`, or -1 if none does. */
XA_API int32_t xa_cuda_device_of(const void* data);

/** "auto", "cpu", "cuda", "opencl" or "reference". */
XA_API const char* xa_device_name(xa_device device);

/** The bytes of one channel, or 0 for an unknown type. */
XA_API size_t xa_type_size(xa_type type);

/** A view of rows that follow each other without a gap. Setting its `depth` or `count` makes it a
volume or a batch without gaps. */
XA_API xa_image xa_packed_image(void* data, int32_t width, int32_t height, xa_type type,
                                int32_t channels, xa_memory memory);

static inline xa_place xa_on_host(void* result)
{
    const xa_place place = {result, 0, XA_MEMORY_HOST};
    return place;
}

static inline xa_place xa_on_cuda(void* result)
{
    const xa_place place = {result, 0, XA_MEMORY_CUDA};
    return place;
}

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
