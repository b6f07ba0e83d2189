// Inputs and values.
#include <graphad/graphad.hpp>

#include "python/core/bindings.hpp"

namespace graphad::python {
namespace {

using Column = Frame::Column;
using Path = std::filesystem::path;

ArrowArrayStream* stream_in(const py::handle& capsule) {
  void* stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw py::error_already_set();
  return static_cast<ArrowArrayStream*>(stream);
}

/// Each column's name, and Arrow's word for its type. Of a dictionary, that of its values.
std::vector<std::pair<std::string, std::string>> arrow_formats(const py::capsule& capsule) {
  auto* stream = stream_in(capsule);
  ArrowOwner<ArrowSchema> schema;
  std::vector<std::pair<std::string, std::string>> formats;
  // A stream that fails here fails again in the run, which says why.
  if (stream->release == nullptr || stream->get_schema(stream, &schema) != 0) return formats;
  formats.reserve(schema.n_children);
  for (const auto* field : std::span(schema.children, schema.n_children)) {
    formats.emplace_back(field->name != nullptr ? field->name : "",
                         (field->dictionary != nullptr ? field->dictionary : field)->format);
  }
  return formats;
}

/// Asks Python for its stream only when that is read. DuckDB runs one query at a time, and ends
/// one whose stream is still open.
class LateStream {
 public:
  static Data data(py::function open) {
    ArrowArrayStream stream{.private_data = new LateStream(std::move(open))};
    stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
      auto* inner = of(self).opened();
      return inner != nullptr ? inner->get_schema(inner, out) : EIO;
    };
    stream.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
      auto* inner = of(self).opened();
      return inner != nullptr ? inner->get_next(inner, out) : EIO;
    };
    stream.get_last_error = [](ArrowArrayStream* self) {
      auto& own = of(self);
      return own.inner_ ? own.inner_->get_last_error(own.inner_.get()) : own.error_.c_str();
    };
    stream.release = [](ArrowArrayStream* self) {
      const py::gil_scoped_acquire held;
      delete &of(self);
      self->release = nullptr;
    };
    return &stream;
  }

 private:
  explicit LateStream(py::function open) : open_(std::move(open)) {}
  static LateStream& of(ArrowArrayStream* stream) {
    return *static_cast<LateStream*>(stream->private_data);
  }

  ArrowArrayStream* opened() {
    if (inner_) return inner_.get();
    const py::gil_scoped_acquire held;
    try {
      const py::object capsule = open_();
      auto* stream = stream_in(capsule);
      if (stream->release == nullptr) throw py::value_error("it has been read already");
      inner_ = std::make_unique<ArrowOwner<ArrowArrayStream>>(stream);
    } catch (const std::exception& error) {
      error_ = error.what();
    }
    return inner_.get();
  }

  py::function open_;
  std::unique_ptr<ArrowOwner<ArrowArrayStream>> inner_;
  std::string error_;
};

template <class Cells, class Cell>
Column column_of(const std::string& name, const py::buffer& cells) {
  const auto held = std::make_shared<Held>();
  return {name, Cells{hold<Cell>(cells, *held)}, held};
}

void bind_input(py::module_& module) {
  py::class_<Column>(module, "Column")
      .def_static("numbers", column_of<Frame::Numbers, double>)
      .def_static("integers", column_of<Frame::Integers, Index>)
      .def_static("dates", column_of<Frame::Dates, double>)
      .def_static("texts",
                  [](const std::string& name, const py::buffer& offsets, const py::buffer& bytes) {
                    const auto held = std::make_shared<Held>();
                    return Column{name, hold_texts(offsets, bytes, *held), held};
                  })
      .def_static("strings",
                  [](const std::string& name, const py::buffer& items) -> std::optional<Column> {
                    const auto texts = texts_in(items);
                    if (!texts) return {};
                    return Column{name, texts->view(), texts};
                  })
      .def("pick", [](const Column& names, const py::buffer& codes) {
        const auto held = std::make_shared<std::pair<Held, Column>>(Held{}, names);
        return Column{names.name,
                      Frame::Categories{hold<std::int32_t>(codes, held->first),
                                        std::get<TextView>(names.cells)},
                      held};
      });
  py::class_<Frame>(module, "Frame").def(py::init<std::vector<Column>, std::optional<Column>>());
  py::class_<Data>(module, "Data")
      .def(py::init<std::vector<Path>>())
      .def(py::init<Frame>())
      .def(py::init<Frame, Frame, bool>())
      .def_static("of_stream", [](py::function open) { return LateStream::data(std::move(open)); });
  py::class_<Input>(module, "Input")
      .def(py::init<Data, Data, Data, Path, std::map<std::string, Data>>());
  module.def("arrow_formats", arrow_formats);
}

py::object array_in(const Value& value, const std::string& name) {
  const auto* array = value.find(name);
  if (array == nullptr) throw py::key_error(name);
  if (array->type != GRAPHAD_TEXT) return py::cast(Numbers{value, *array});
  return list_of(value.texts(name));
}

template <class T>
bool put_if_it_holds(Value& value, const std::string& name, const py::buffer& buffer) {
  const auto info = buffer.request();
  if (info.ndim != 2 || !info.item_type_is_equivalent_to<T>()) return false;
  Held held;
  value.put_matrix(name,
                   MatrixView<const T>{hold<T>(buffer, held).data(), info.shape[0], info.shape[1]});
  return true;
}

Texts texts_of(const std::vector<std::string>& strings) {
  Texts texts;
  for (const auto& text : strings) texts.push_back(text);
  return texts;
}

void bind_value(py::module_& module) {
  py::class_<Numbers>(module, "Numbers", py::buffer_protocol()).def_buffer(&Numbers::info);
  py::class_<Value>(module, "Value")
      .def(
          py::init([](const std::string& type, Index rows) { return Value(type, numbered(rows)); }))
      .def(py::init([](const std::string& type, const std::vector<std::string>& ids) {
        return Value(type, std::make_shared<const Rows>(Rows{"rows", texts_of(ids)}));
      }))
      .def_readonly("type", &Value::type)
      .def("rows", [](const Value& value) { return value.row_count(); })
      .def("ids",
           [](const Value& value) { return value.rows ? list_of(value.rows->ids) : py::list(); })
      .def("names", [](const Value& value) { return value.names(); })
      .def("array", array_in)
      .def("put_texts",
           [](Value& value, const std::string& name, const std::vector<std::string>& texts) {
             value.put_texts(name, texts_of(texts));
           })
      .def("put_numbers", [](Value& value, const std::string& name, const py::buffer& buffer) {
        if (!put_if_it_holds<double>(value, name, buffer) &&
            !put_if_it_holds<std::int32_t>(value, name, buffer) &&
            !put_if_it_holds<std::int64_t>(value, name, buffer) &&
            !put_if_it_holds<std::uint8_t>(value, name, buffer)) {
          throw py::type_error(name + " must hold float64, int32, int64 or uint8");
        }
      });
}

}  // namespace

void bind_data(py::module_& module) {
  bind_input(module);
  bind_value(module);
}

}  // namespace graphad::python
