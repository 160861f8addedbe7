// Which device runs a call.
#include "call.h"
#include "cpu/parallel.h"

// A round trip to the GPU from pageable memory, and what the CPU's threads gain.
static const double gpu_latency_seconds = 60e-6;
static const double gpu_bytes_per_second = 8e9;
static const double gpu_speedup_over_one_thread = 100;
static const double gain_per_further_thread = 0.5;

static const char* const memory_names[] = {"host", "CUDA", "OpenCL"};

static bool gpu_is_faster(const xa_call* call, double cpu_seconds)
{
    double bytes = 0;
    for (int i = 0; i < call->argument_count; i++) {
        const xa_argument* argument = &call->arguments[i];
        if (!argument->row_per_label)
            bytes += (double)xa_row_bytes(&argument->given) * argument->given.height;
    }
    const int threads = xa_thread_count(&call->context->options);
    return gpu_latency_seconds + bytes / gpu_bytes_per_second +
               cpu_seconds / gpu_speedup_over_one_thread <
           cpu_seconds / (1 + gain_per_further_thread * (threads - 1));
}

static bool has_cuda(xa_context* context)
{
    xa_engine* engine = NULL;
    if (!context->lacks_cuda && xa_open_engine(context, XA_DEVICE_CUDA, &engine) != XA_OK) {
        context->lacks_cuda = true;
        context->error.message[0] = '\0';
    }
    return !context->lacks_cuda;
}

static xa_device automatic_device(const xa_call* call, double cpu_seconds)
{
    for (int i = 0; i < call->argument_count; i++) {
        const xa_memory memory = call->arguments[i].given.memory;
        if (memory != XA_MEMORY_HOST)
            return memory == XA_MEMORY_CUDA ? XA_DEVICE_CUDA : XA_DEVICE_OPENCL;
    }
    return gpu_is_faster(call, cpu_seconds) && has_cuda(call->context) ? XA_DEVICE_CUDA
                                                                       : XA_DEVICE_CPU;
}

static xa_status check_suits(xa_call* call, const xa_backend* backend)
{
    const char* device = xa_device_name(backend->device);
    if (!(backend->operations & XA_BIT(call->operation)))
        return XA_FAIL(call->error, XA_ERROR_UNSUPPORTED,
                       "the %s back end does not offer this operation; use cpu or cuda", device);
    for (int i = 0; i < call->argument_count; i++) {
        const xa_memory memory = call->arguments[i].given.memory;
        XA_REQUIRE(call, memory == XA_MEMORY_HOST || memory == backend->memory,
                   "%s is in %s memory, which the %s back end cannot reach",
                   call->arguments[i].name, memory_names[memory], device);
    }
    return XA_OK;
}

xa_status xa_choose_engine(xa_call* call, double cpu_seconds)
{
    xa_device device = call->context->options.device;
    if (device == XA_DEVICE_AUTO)
        device = automatic_device(call, cpu_seconds);
    const xa_backend* backend = xa_backend_of(device);
    if (backend)
        XA_TRY(check_suits(call, backend));
    return xa_open_engine(call->context, device, &call->engine);
}
