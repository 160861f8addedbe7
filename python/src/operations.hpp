#pragma once

#include <nanobind/nanobind.h>

namespace xa::python {

void bind_operations(nanobind::module_& module);

} // namespace xa::python
