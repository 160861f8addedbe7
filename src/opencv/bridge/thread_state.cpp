// Each thread's cache of contexts, chosen device and last error, and the link to OpenCV's threads.
#include "opencv/bridge/thread_state.h"

#include <opencv2/core/utility.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <tuple>

namespace {

// There is a context for each stream, and we are not told when a stream is destroyed. So only the
// most recently used contexts are kept, with their scratch.
constexpr size_t keptContexts = 16;

struct ContextDeleter {
    void operator()(xa_context* context) const { xa_context_destroy(context); }
};

struct KeptContext {
    std::tuple<xa_device, int32_t, void*, void*> key;
    std::unique_ptr<xa_context, ContextDeleter> context;
};

struct ThreadState {
    std::array<KeptContext, keptContexts> recent;
    xa_device chosen = XA_DEVICE_AUTO, last = XA_DEVICE_AUTO;
    char message[4096] = "";
};

thread_local ThreadState state;

// OpenCV's thread pool throws when memory runs out, and an exception must not cross the core's C
// frames. After a throw the pool still holds its lock, and would hang the next caller. So from then
// on each calling thread runs its tasks itself.
std::atomic<bool> poolHasFailed = false;

void runOnOpenCvThreads(void*, int count, xa_task task, void* work) noexcept
{
    std::atomic<int> next = 0;
    const auto takeTasks = [&](const cv::Range&) {
        for (int i = next++; i < count; i = next++)
            task(work, i);
    };
    try {
        if (!poolHasFailed)
            cv::parallel_for_(cv::Range(0, count), takeTasks);
    } catch (...) {
        poolHasFailed = true;
    }
    takeTasks({});
}

int openCvThreads() noexcept
try {
    return std::max(1, cv::getNumThreads());
} catch (...) {
    return 1;
}

} // namespace

xa_context* xa_thread_context(void* cuda_stream, void* opencl_queue, const void* cuda_data)
{
    xa_context_options options = xa_context_defaults();
    options.device = state.chosen;
    options.device_index = cuda_data ? xa_cuda_device_of(cuda_data) : -1;
    options.cuda_stream = cuda_stream;
    options.opencl_queue = opencl_queue;
    options.parallel_for = runOnOpenCvThreads;

    const auto key =
        std::make_tuple(options.device, options.device_index, cuda_stream, opencl_queue);
    auto& recent = state.recent;
    const auto found = std::find_if(recent.begin(), recent.end() - 1,
                                    [&](const KeptContext& kept) { return kept.key == key; });
    std::rotate(recent.begin(), found, found + 1);
    KeptContext& kept = recent.front();
    if (!kept.context || kept.key != key) {
        kept.key = key;
        kept.context.reset(xa_context_create(&options));
    }
    xa_context_set_threads(kept.context.get(), openCvThreads());
    return kept.context.get();
}

xa_status xa_thread_report(const xa_context* context, xa_status status)
{
    if (!context) {
        xa_thread_explain("no host memory for a context");
        return XA_ERROR_MEMORY;
    }
    state.message[0] = '\0';
    if (status == XA_OK)
        state.last = xa_context_last_device(context);
    else
        xa_thread_explain("%s", xa_context_message(context));
    return status;
}

void xa_thread_explain(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(state.message, sizeof state.message, format, arguments);
    va_end(arguments);
}

xa_status xaSetDevice(xa_device device)
{
    if (static_cast<unsigned>(device) > XA_DEVICE_REFERENCE)
        return XA_REFUSE("device must be from 0 to %d, not %d", XA_DEVICE_REFERENCE, device);
    state.chosen = device;
    state.message[0] = '\0';
    return XA_OK;
}

xa_device xaGetDevice(void)
{
    return state.chosen;
}

xa_device xaGetLastDevice(void)
{
    return state.last;
}

const char* xaGetErrorMessage(void)
{
    return state.message;
}

void xaReleaseContexts(void)
{
    for (KeptContext& kept : state.recent)
        kept.context.reset();
}
