// Python functions as steps, behind the same C interface as any plugin's.
#pragma once

#include <graphad/plugin.hpp>
#include <graphad/registry.hpp>

#include "python/core/buffers.hpp"

namespace graphad::python {

constexpr std::size_t most_python_steps = 32;

/// A copy, since Python may keep it after the call.
inline Value value_of(const Port& port, const std::string& type) {
  auto rows = std::make_shared<Rows>(Rows{"rows", {}});
  const auto ids = port.ids();
  for (Index row = 0; row < ids.size(); ++row) rows->ids.push_back(ids[row]);
  Value value(type, std::move(rows));
  value.put_all(port);
  return value;
}

/// Calls function(inputs, learning, seed). `inputs(port)` gives the values at a port, which is
/// named after their type. The function returns the scores.
inline void run_python_step(std::size_t position, const Call& call) {
  const py::gil_scoped_acquire held;
  if (current_watch == nullptr || position >= current_watch->steps.size()) {
    throw Error("step_failed", "a Python step cannot run in this command", Error::Kind::failure);
  }
  const py::cpp_function inputs([&call](const std::string& port) {
    py::list values;
    for (const auto& each : call.inputs(port.c_str())) values.append(value_of(each, port));
    return values;
  });
  try {
    const py::object scores = current_watch->steps[position](inputs, call.learning(), call.seed());
    call.output("scores").put_all(scores.cast<const Value&>());
  } catch (const py::error_already_set& error) {
    throw Error("step_failed", error.what(), Error::Kind::failure);
  }
}

template <std::size_t Position>
void run_python_step_at(const Call& call) {
  run_python_step(Position, call);
}

/// Adds a step that runs the function at `position` among the steps of the call's Watch.
inline void add_python_step(Registry& registry, std::size_t position, const std::string& manifest) {
  static const auto steps = []<std::size_t... Positions>(std::index_sequence<Positions...>) {
    return std::array{step<run_python_step_at<Positions>>(nullptr)...};
  }(std::make_index_sequence<most_python_steps>());
  // A registry tells modules apart by their address, and reads them at once. The GIL guards these.
  static std::array<graphad_module, most_python_steps> modules{};
  if (position >= most_python_steps) {
    throw Error("bad_arguments", "a call takes at most 32 Python detectors; join some of them");
  }
  auto own = steps[position];
  own.manifest = manifest.c_str();
  const std::array<const graphad_step*, 1> listed{&own};
  modules[position] = {sizeof(graphad_module), GRAPHAD_ABI, 1, listed.data()};
  registry.add_module(&modules[position], "Python");
  modules[position].steps = nullptr;
}

}  // namespace graphad::python
