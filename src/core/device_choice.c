// Which device XA_DEVICE_AUTO stands for in a call.
#include "core/call.h"
#include "platform/threads.h"

#include <math.h>

// The first choice for host data is by a model of a fast GPU on a PCIe 5 bus. With t the time
// on one thread, and each further thread adding `gain` to the speed of the CPU and of the copies,
//     the CPU takes   t / (1 + gain · (threads − 1))
//     the GPU takes   latency + bytes / bandwidth + t / speedup
// Later choices follow the times that the calls have taken, as rivalry.h says.
static const double gpu_latency_seconds = 60e-6;
static const double bytes_per_second_of_one_thread = 8e9, bytes_per_second_of_the_bus = 36e9;
static const double gpu_speedup_over_one_thread = 100;
static const double gain_per_further_thread = 0.5;
// How far below the model a device's time may lie. The CPU's depends far more on the pixels.
static const double cpu_margin = 4, gpu_margin = 2;

static double bytes_to_copy(xa_call* call)
{
    double bytes = 0;
    XA_FOR_EACH_ARGUMENT (argument, call)
        if (argument->written == XA_ALL_ROWS)
            bytes += (double)xa_row_bytes(&argument->given) * argument->given.height *
                     (double)xa_plane_count(&argument->given);
    return bytes;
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

// A trial is not worth starting a GPU for, which takes long and leaves forked children without it.
static bool may_try_cuda(const xa_context* context)
{
    return xa_backend_of(XA_DEVICE_CUDA)->has_started(context->options.device_index);
}

static bool prefers_gpu(xa_call* call, double cpu_seconds)
{
    const int threads = xa_thread_count(&call->context->options);
    const double bytes = bytes_to_copy(call), team = 1 + gain_per_further_thread * (threads - 1);
    const double bandwidth =
        fmin(bytes_per_second_of_one_thread * team, bytes_per_second_of_the_bus);
    // In units of `cpu_seconds`, so that calls of nearly one size can be compared.
    const double on_cpu = 1 / team,
                 on_gpu = (gpu_latency_seconds + bytes / bandwidth) / cpu_seconds +
                          1 / gpu_speedup_over_one_thread;

    const xa_call_kind kind = {call->error->function, ilogb(cpu_seconds), ilogb(bytes), threads};
    xa_rivalry* rivalry = xa_rivalry_for(&call->context->rivalries, kind,
                                         on_gpu < on_cpu ? XA_RIVAL_GPU : XA_RIVAL_CPU);
    xa_rival next = xa_next_rival(rivalry, (double[]){on_cpu / cpu_margin, on_gpu / gpu_margin});
    if (next == XA_RIVAL_GPU && next != rivalry->favourite && !may_try_cuda(call->context)) {
        xa_put_off_trial(rivalry);
        next = XA_RIVAL_CPU;
    }
    call->timing = (xa_timing){rivalry, xa_seconds_now(), cpu_seconds};
    return next == XA_RIVAL_GPU;
}

xa_device xa_choose_device(xa_call* call, double cpu_seconds)
{
    const xa_memory memory = xa_device_memory_of(call);
    if (memory != XA_MEMORY_HOST)
        return memory == XA_MEMORY_CUDA ? XA_DEVICE_CUDA : XA_DEVICE_OPENCL;
    const bool has_choice = cpu_seconds > 0 && !call->context->lacks_cuda &&
                            xa_offers(xa_backend_of(XA_DEVICE_CUDA), call->operation);
    if (!has_choice || !prefers_gpu(call, cpu_seconds))
        return XA_DEVICE_CPU;
    if (has_cuda(call->context))
        return XA_DEVICE_CUDA;
    xa_review_choice(call, XA_DEVICE_CUDA, XA_ERROR_DEVICE);
    call->timing.rivalry = NULL; // or the CPU would be charged for the attempt
    return XA_DEVICE_CPU;
}

void xa_review_choice(const xa_call* call, xa_device device, xa_status status)
{
    const xa_timing* timing = &call->timing;
    const xa_rival rival = device == XA_DEVICE_CUDA ? XA_RIVAL_GPU : XA_RIVAL_CPU;
    if (!timing->rivalry)
        return;
    if (status == XA_OK)
        xa_note_time(timing->rivalry, rival, (xa_seconds_now() - timing->start) / timing->unit);
    else if (rival != timing->rivalry->favourite)
        xa_put_off_trial(timing->rivalry);
}
