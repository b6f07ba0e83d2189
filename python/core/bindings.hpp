// The C++ library, one to one. The package in python/graphad makes it pleasant.
#pragma once

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "python/core/buffers.hpp"

namespace graphad::python {

/// Inputs and values.
void bind_data(py::module_& module);
/// Tables on their way out.
void bind_tables(py::module_& module);
void bind_graph_layer(py::module_& module);

}  // namespace graphad::python
