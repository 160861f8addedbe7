// Which device XA_DEVICE_AUTO stands for in a call.
#include "core/call.h"
#include "platform/threads.h"

// The model behind the choice for host data, which takes the GPU if
//     latency + bytes / bandwidth + t / speedup  <  t / (1 + gain · (threads − 1))
// where t is the time on one CPU thread. The first two terms are a round trip from pageable memory.
static const double gpu_latency_seconds = 60e-6;
static const double gpu_bytes_per_second = 8e9;
static const double gpu_speedup_over_one_thread = 100;
static const double gain_per_further_thread = 0.5;

static bool gpu_is_faster(xa_call* call, double cpu_seconds)
{
    double bytes = 0;
    XA_FOR_EACH_ARGUMENT (argument, call)
        if (argument->written == XA_ALL_ROWS)
            bytes += (double)xa_row_bytes(&argument->given) * argument->given.height *
                     (double)xa_plane_count(&argument->given);
    const int threads = xa_thread_count(&call->context->options);
    return gpu_latency_seconds + bytes / gpu_bytes_per_second +
               cpu_seconds / gpu_speedup_over_one_thread <
           cpu_seconds / (1 + gain_per_further_thread * (threads - 1));
}

static bool has_cuda(xa_context* context)
{
    if (context->lacks_cuda)
        return false;
    xa_engine* engine = NULL;
    const xa_status status = xa_open_engine(context, XA_DEVICE_CUDA, &engine);
    // No other failure is remembered, since it may be over by the next call.
    context->lacks_cuda = status == XA_ERROR_NO_DEVICE;
    context->error.message[0] = '\0';
    return status == XA_OK;
}

xa_memory xa_device_memory_of(xa_call* call)
{
    XA_FOR_EACH_ARGUMENT (argument, call)
        if (argument->given.memory != XA_MEMORY_HOST)
            return argument->given.memory;
    return XA_MEMORY_HOST;
}

xa_device xa_choose_device(xa_call* call, double cpu_seconds)
{
    const xa_memory memory = xa_device_memory_of(call);
    if (memory != XA_MEMORY_HOST)
        return memory == XA_MEMORY_CUDA ? XA_DEVICE_CUDA : XA_DEVICE_OPENCL;
    const bool prefers_gpu = xa_offers(xa_backend_of(XA_DEVICE_CUDA), call->operation) &&
                             gpu_is_faster(call, cpu_seconds);
    return prefers_gpu && has_cuda(call->context) ? XA_DEVICE_CUDA : XA_DEVICE_CPU;
}
