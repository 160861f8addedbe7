#include "context.hpp"

#include "options.hpp"

#include <cstring>
#include <string>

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

} // namespace

Context::Context(nb::handle device, int32_t device_index, uintptr_t stream, nb::object stream_owner,
                 bool may_thread)
    : stream_owner_(std::move(stream_owner)), may_thread_(may_thread)
{
    constexpr xa_device devices[] = {XA_DEVICE_AUTO, XA_DEVICE_CPU, XA_DEVICE_CUDA,
                                     XA_DEVICE_REFERENCE};
    xa_context_options options = xa_context_defaults();
    const char* const names[] = {"auto", "cpu", "cuda", "reference", nullptr};
    options.device = devices[choose("device", device, names)];
    options.device_index = device_index;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give a stream as an integer
    options.cuda_stream = reinterpret_cast<void*>(stream);
    context_ = xa_context_create(&options);
    if (!context_)
        throw std::bad_alloc();
}

// A forked child must not touch the CUDA resources of its parent.
Context::~Context()
{
    if (getpid() == process_)
        xa_context_destroy(context_);
}

// At exit, Python before 3.14 ends a daemon thread here by unwinding it, which C++ would answer
// with an abort. The thread sleeps instead, as it does from 3.14 on.
void Context::take_gil(PyThreadState* thread)
{
    try {
        PyEval_RestoreThread(thread);
    } catch (...) {
        for (;;)
            pause();
    }
}

void Context::raise(xa_status status) const
{
    const std::string message = reword(xa_context_message(context_));
    if (status == XA_ERROR_NO_DEVICE || status == XA_ERROR_DEVICE || status == XA_ERROR_UNSUPPORTED)
        throw DeviceError(message);
    PyErr_SetString(status == XA_ERROR_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                    message.c_str());
    throw nb::python_error();
}

} // namespace xa::python
