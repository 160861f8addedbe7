// A context of the core, whose calls release the GIL and raise Python's exceptions.
#pragma once

#include <nanobind/nanobind.h>
#include <opencv2/xaccel/xa.h>

#include <stdexcept>
#include <unistd.h>

namespace xa::python {

namespace nb = nanobind;

struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Context {
public:
    // Holding `stream_owner` keeps the stream alive, and its handle from naming another one.
    Context(nb::handle device, int32_t device_index, uintptr_t stream, nb::object stream_owner,
            bool may_thread);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    // For the later calls of all contexts. 0 is OpenMP's default.
    static void set_threads(int32_t threads) { threads_ = threads; }

    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments)
    {
        xa_context_set_threads(context_, may_thread_ ? threads_ : 1);
        PyThreadState* thread = PyEval_SaveThread();
        const xa_status status = function(context_, arguments...);
        take_gil(thread);
        if (status != XA_OK)
            raise(status);
    }

private:
    static void take_gil(PyThreadState* thread);
    [[noreturn]] void raise(xa_status status) const;

    static inline int32_t threads_ = 0; // guarded by the GIL

    xa_context* context_;
    nb::object stream_owner_;
    bool may_thread_;
    pid_t process_ = getpid();
};

} // namespace xa::python
