// Tables on their way out: as Arrow streams, or as arrays for those who have no Arrow library.
#include "api/client.hpp"
#include "python/core/bindings.hpp"

namespace graphad::python {
namespace {

/// One of an Arrow array's buffers, which keeps its batch alive.
template <class T>
Numbers buffer_of(const std::shared_ptr<const void>& batch, const void* data, Index size) {
  Value owner;
  const graphad_array array{sizeof(graphad_array), element_type<T>(), size, 1, data, nullptr};
  owner.adopt("numbers", array, batch);
  return {owner, array};
}

/// A column's buffers as Arrow has them: validity, then values, or offsets and bytes.
py::tuple buffers_of(const std::shared_ptr<const void>& batch, const ArrowArray& column,
                     OutputTable::Type type) {
  const auto* const* buffers = column.buffers;
  const auto validity = buffer_of<std::uint8_t>(batch, buffers[0], (column.length + 7) / 8);
  if (type == OutputTable::Type::number) {
    return py::make_tuple(validity, buffer_of<double>(batch, buffers[1], column.length));
  }
  if (type != OutputTable::Type::text) {
    return py::make_tuple(validity, buffer_of<Index>(batch, buffers[1], column.length));
  }
  const Index bytes = static_cast<const Index*>(buffers[1])[column.length];
  return py::make_tuple(validity, buffer_of<Index>(batch, buffers[1], column.length + 1),
                        buffer_of<std::uint8_t>(batch, buffers[2], bytes));
}

/// For each column its name, its type, and its buffers in each batch.
py::list columns_of(const OutputTable& table, Watch& watch) {
  const auto batches = wait_for(watch, [&](const Context& context) {
    ArrowOwner<ArrowArrayStream> stream;
    export_table(table, &stream, context);
    std::vector<std::shared_ptr<const ArrowArray>> all;
    while (true) {
      const auto batch = std::make_shared<ArrowOwner<ArrowArray>>();
      if (stream.get_next(&stream, batch.get()) != 0) {
        throw Error("cannot_write", stream.get_last_error(&stream), Error::Kind::failure);
      }
      if (batch->release == nullptr) return all;
      all.push_back(batch);
    }
  });
  py::list columns;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto& column = table.columns[i];
    py::list chunks;
    for (const auto& batch : batches)
      chunks.append(buffers_of(batch, *batch->children[i], column.type));
    constexpr std::array types{"text", "number", "integer", "time"};
    columns.append(py::make_tuple(to_str(column.name), types.at(std::size_t(column.type)), chunks));
  }
  return columns;
}

/// On the reader's own thread, where OpenMP's threads would outlive the call and hang a later fork.
py::capsule stream_of(const OutputTable& table) {
  auto stream = std::make_unique<ArrowOwner<ArrowArrayStream>>();
  export_table(table, stream.get(), {.threads = 1});
  return {stream.release(), "arrow_array_stream",
          [](void* own) { delete static_cast<ArrowOwner<ArrowArrayStream>*>(own); }};
}

}  // namespace

void bind_tables(py::module_& module) {
  py::class_<OutputTable>(module, "Table")
      .def(py::init([](const Value& value) { return table_of(value); }))
      .def_readonly("rows", &OutputTable::rows)
      .def("head",
           [](OutputTable table, Index rows) {
             table.rows = std::min(table.rows, rows);
             return table;
           })
      .def("columns", columns_of)
      .def("stream", stream_of);
  module.def("strings", [](const py::buffer& offsets, const py::buffer& bytes) {
    Held held;
    return list_of(hold_texts(offsets, bytes, held));
  });
}

}  // namespace graphad::python
