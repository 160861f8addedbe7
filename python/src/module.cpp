// xaccel._core: the core as Python sees it. The API that users see is written in Python on top.
#include "context.hpp"
#include "operations.hpp"
#include "view.hpp"

#include <nanobind/stl/optional.h>

namespace nb = nanobind;
using namespace nb::literals;
using namespace xa::python;

namespace {

// Gives (True, the model) or (False, why there is none).
nb::tuple describe_gpu(int32_t index)
{
    char text[256];
    PyThreadState* thread = PyEval_SaveThread(); // starting CUDA can take seconds
    const bool found = xa_device_describe(XA_DEVICE_CUDA, index, text, sizeof text) == XA_OK;
    take_gil(thread);
    return nb::make_tuple(found, nb::str(text));
}

} // namespace

NB_MODULE(_core, module)
{
    nb::set_leak_warnings(false); // daemon threads hold their contexts to the end

    module.attr("VERSION") = nb::make_tuple(XA_VERSION_MAJOR, XA_VERSION_MINOR, XA_VERSION_PATCH);
    module.attr("CUDA_ARCHITECTURES") = XA_CUDA_ARCHITECTURES;
    nb::exception<DeviceError>(module, "DeviceError", PyExc_ValueError).doc() =
        "The GPU that a call needs is missing, is not in this build, lacks the operation, or has "
        "failed.";

    nb::class_<Context>(module, "Context")
        .def(nb::init<nb::handle, int32_t, uintptr_t, nb::object, nb::object, bool, bool>(),
             "device"_a.none(), "device_index"_a, "stream"_a, "stream_owner"_a.none(),
             "allocate"_a.none(), "knows_stream"_a, "may_thread"_a);
    nb::class_<View>(module, "View")
        .def_prop_ro(
            "size",
            [](const View& view) { return nb::make_tuple(view.image.height, view.image.width); })
        .def("table", &View::table, "offset"_a, "items"_a, "rows"_a, "columns"_a, "of_floats"_a)
        .def("items", &View::items, "first"_a, "count"_a);

    module.def("set_threads", Context::set_threads, "threads"_a);
    module.def("view", View::of, "source"_a, "batch_axes"_a = 0, "is_volume"_a = false);
    module.def("view_picture", View::of_picture, "source"_a);
    module.def("describe_gpu", describe_gpu, "index"_a);
    bind_operations(module);
    bind_regions(module);
}
