#include "context.hpp"

#include "options.hpp"

#include <cstdio>
#include <cstring>
#include <string>
#include <utility>

namespace xa::python {
namespace {

// The core's message, without its function's name and in the terms of the Python API.
std::string reword(std::string message)
{
    static const char* const terms[][2] = {
        {"XA_U8", "uint8"},
        {"XA_I32", "int32"},
        {"XA_F32", "float32"},
        {"XA_SITE_INDEX", "'index'"},
        {"set has_background or", "give one, or set"},
        {"below regions", "below count"},
        {"edges has too few rows", "more pairs touch than connected regions allow"},
        {"bits must be 0", "bits must be None"},
        {"need distance of", "need a result of"}};
    if (const size_t colon = message.find(": "); message.rfind("xa_", 0) == 0)
        message.erase(0, colon + 2);
    for (const auto& [in_c, in_python] : terms)
        if (const size_t at = message.find(in_c); at != std::string::npos)
            message.replace(at, std::strlen(in_c), in_python);
    return message;
}

[[noreturn]] void raise(xa_status status, const std::string& message)
{
    if (status == XA_ERROR_NO_DEVICE || status == XA_ERROR_DEVICE || status == XA_ERROR_UNSUPPORTED)
        throw DeviceError(message);
    PyErr_SetString(status == XA_ERROR_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                    message.c_str());
    throw nb::python_error();
}

} // namespace

Context::Context(nb::handle device, int32_t device_index, uintptr_t stream, nb::object stream_owner,
                 nb::object allocate, bool knows_stream, bool may_thread)
    : stream_owner_(std::move(stream_owner)), allocate_(std::move(allocate)),
      knows_stream_(knows_stream), may_thread_(may_thread)
{
    constexpr xa_device devices[] = {XA_DEVICE_AUTO, XA_DEVICE_CPU, XA_DEVICE_CUDA,
                                     XA_DEVICE_REFERENCE};
    xa_context_options options = xa_context_defaults();
    const char* const names[] = {"auto", "cpu", "cuda", "reference", nullptr};
    options.device = devices[choose("device", device, names)];
    options.device_index = device_index;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give a stream as an integer
    options.cuda_stream = reinterpret_cast<void*>(stream);
    if (!allocate_.is_none())
        options.cuda_allocator = {Context::allocate, Context::release, this};
    context_ = xa_context_create(&options);
    if (!context_)
        throw std::bad_alloc();
}

Context::~Context()
{
    if (getpid() != process_) { // a forked child must not touch the CUDA resources of its parent
        for (auto& [data, owner] : owners_)
            owner.release();
        return;
    }
    // This waits for the GPU, which may in turn be waiting for Python code.
    thread_ = PyEval_SaveThread();
    xa_context_destroy(context_);
    take_gil(thread_);
}

// At exit, Python before 3.14 ends a daemon thread here by unwinding it, which C++ would answer
// with an abort. The thread sleeps instead, as it does from 3.14 on.
void take_gil(PyThreadState* thread)
{
    try {
        PyEval_RestoreThread(thread);
    } catch (...) {
        for (;;)
            pause();
    }
}

void* Context::allocate(void* self, size_t size, void*) noexcept
{
    Context& context = *static_cast<Context*>(self);
    take_gil(context.thread_);
    void* data = nullptr;
    try {
        const nb::object block = context.allocate_(size);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give an address likewise
        void* address = reinterpret_cast<void*>(nb::cast<uintptr_t>(block[1]));
        context.owners_[address] = block[0];
        data = address;
    } catch (...) {
        context.failed_allocation_ = std::current_exception();
    }
    context.thread_ = PyEval_SaveThread();
    return data;
}

void Context::release(void* self, void* data, void*) noexcept
{
    Context& context = *static_cast<Context*>(self);
    take_gil(context.thread_);
    if (auto entry = context.owners_.extract(data); entry && !context.knows_stream_)
        context.awaiting_stream_.push_back(std::move(entry.mapped()));
    context.thread_ = PyEval_SaveThread();
}

void Context::finish(xa_status status)
{
    char message[512]; // a copy, since a wait clears the core's
    if (status == XA_OK && !knows_stream_)
        status = xa_context_wait(context_);
    if (status != XA_OK) {
        std::snprintf(message, sizeof message, "%s", xa_context_message(context_));
        if (!knows_stream_)
            xa_context_wait(context_);
    }
    take_gil(thread_);
    awaiting_stream_.clear();
    if (failed_allocation_)
        std::rethrow_exception(std::exchange(failed_allocation_, nullptr));
    if (status != XA_OK)
        raise(status, reword(message));
}

} // namespace xa::python
