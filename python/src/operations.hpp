#pragma once

#include <nanobind/nanobind.h>

namespace xa::python {

void bind_operations(nanobind::module_& module);
void bind_regions(nanobind::module_& module);

} // namespace xa::python
