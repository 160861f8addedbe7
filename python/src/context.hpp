// A context of the core, whose calls release the GIL and raise Python's exceptions.
#pragma once

#include <nanobind/nanobind.h>
#include <opencv2/xaccel/xa.h>

#include <exception>
#include <stdexcept>
#include <unistd.h>
#include <unordered_map>
#include <vector>

namespace xa::python {

namespace nb = nanobind;

struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Follows PyEval_SaveThread.
void take_gil(PyThreadState* thread);

class Context {
public:
    // Holding `stream_owner` keeps the stream alive, and its handle from naming another one.
    // `allocate` is None, or gives (owner, address) for a size: scratch on the GPU, which lasts as
    // long as its owner. If the arrays' library `knows_stream`, it orders its work and its reuse of
    // memory by that stream. Otherwise each call waits.
    Context(nb::handle device, int32_t device_index, uintptr_t stream, nb::object stream_owner,
            nb::object allocate, bool knows_stream, bool may_thread);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    // For the later calls of all contexts. 0 is OpenMP's default.
    static void set_threads(int32_t threads) { threads_ = threads; }

    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments)
    {
        xa_context_set_threads(context_, may_thread_ ? threads_ : 1);
        thread_ = PyEval_SaveThread();
        finish(function(context_, arguments...));
    }

private:
    // Takes the GIL back, and raises what went wrong.
    void finish(xa_status status);

    // The core's xa_cuda_allocator, which it calls without the GIL.
    static void* allocate(void* self, size_t size, void* stream) noexcept;
    static void release(void* self, void* data, void* stream) noexcept;

    static inline int32_t threads_ = 0; // guarded by the GIL

    xa_context* context_;
    PyThreadState* thread_ = nullptr; // while the core runs
    nb::object stream_owner_, allocate_;
    std::unordered_map<void*, nb::object> owners_; // of the scratch that the core holds
    std::vector<nb::object> awaiting_stream_;      // owners of what kernels may still use
    std::exception_ptr failed_allocation_;
    bool knows_stream_, may_thread_;
    pid_t process_ = getpid();
};

} // namespace xa::python
