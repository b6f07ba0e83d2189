// The wheel's arrow.so. It goes through Python, and so works with whichever pyarrow is installed.
#include <pybind11/pybind11.h>

#include "formats/arrow/module.hpp"

namespace graphad {
namespace {

namespace py = pybind11;

py::module_ pyarrow_files() { return py::module_::import("graphad._pyarrow_files"); }

template <class Body>
int with_python(int failure, ArrowModule::Message message, const Body& body) {
  const py::gil_scoped_acquire held;
  try {
    body();
    return GRAPHAD_OK;
  } catch (const py::error_already_set& error) {
    const auto text = py::str(error.value()).attr("encode")("utf-8", "replace");
    message.set(message.context, PyBytes_AsString(text.ptr()));
    return failure;
  }
}

int read_with_pyarrow(const char* path, ArrowFormat format, int column, int threads,
                      ArrowArrayStream* batches, std::int64_t* rows, ArrowModule::Message message) {
  return with_python(GRAPHAD_BAD_INPUT, message, [&] {
    const py::tuple opened =
        pyarrow_files().attr("read")(py::bytes(path), int(format), column, threads);
    auto* stream = py::capsule(opened[0]).get_pointer<ArrowArrayStream>();
    *batches = *stream;
    stream->release = nullptr;
    *rows = opened[1].cast<std::int64_t>();
  });
}

int write_with_pyarrow(ArrowArrayStream* batches, ArrowFormat format, ArrowModule::Output output,
                       ArrowModule::Message message) {
  return with_python(GRAPHAD_FAILED, message, [&] {
    const py::cpp_function write([output](std::string_view bytes) {
      return output.write(output.context, bytes.data(), std::ssize(bytes));
    });
    pyarrow_files().attr("write")(reinterpret_cast<std::uintptr_t>(batches), int(format), write);
  });
}

}  // namespace
}  // namespace graphad

const graphad::ArrowModule* graphad_arrow_module() {
  using namespace graphad;
  static constexpr ArrowModule module{read_with_pyarrow, write_with_pyarrow};
  const ArrowModule::Message unheard{nullptr, [](void*, const char*) {}};
  return with_python(GRAPHAD_FAILED, unheard, pyarrow_files) == GRAPHAD_OK ? &module : nullptr;
}
