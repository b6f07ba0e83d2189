// The C++ library, one to one. The package in python/graphad makes it pleasant.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <graphad/graphad.hpp>

#include "cli/command.hpp"
#include "host/monitor.hpp"
#include "python/core/buffers.hpp"

namespace graphad::python {
namespace {

using Column = Frame::Column;
using Path = std::filesystem::path;
using Pairs = std::vector<std::pair<std::string, std::string>>;

Options options_of(const Pairs& pairs) { return {pairs.begin(), pairs.end()}; }

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const auto type = py::module_::import("graphad").attr(
        error.kind() == Error::Kind::input ? "InputError" : "Error");
    PyErr_SetObject(type.ptr(), type(to_str(error.what()), error.code()).ptr());
  }
}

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
      .def(py::init<Frame, Frame, bool>());
  py::class_<Input>(module, "Input").def(py::init<Data, Data, Data, Path>());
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

/// One of a Result's texts for each of some rows, in blocks that are worded in parallel.
template <auto Text>
std::vector<Texts> texts_by_row(const Result& result, const py::buffer& buffer, Watch& watch) {
  Held held;
  const auto rows = hold<std::int32_t>(buffer, held);
  return wait_for(watch, [&](const Context& context) {
    constexpr Index block_size = 1 << 14;
    std::vector<Texts> blocks(block_count(std::ssize(rows), block_size));
    Monitor(context).workers().for_blocks(std::ssize(rows), block_size, [&](Block block) {
      Texts texts;
      for (Index i = block.begin; i < block.end; ++i) texts.push_back((result.*Text)(rows[i]));
      blocks[block.index] = std::move(texts);
    });
    return blocks;
  });
}

void bind_results(py::module_& module) {
  // As a buffer it is the bytes, which with the offsets make an array of Arrow's.
  py::class_<Texts>(module, "Texts", py::buffer_protocol())
      .def_buffer([](const Texts& texts) {
        const auto view = texts.view();
        return py::buffer_info(reinterpret_cast<const std::uint8_t*>(view.bytes),
                               view.offsets[view.count]);
      })
      .def("offsets",
           [](const Texts& texts) {
             return Numbers::of(
                 std::vector(texts.view().offsets, texts.view().offsets + texts.size() + 1));
           })
      .def("strings", [](const Texts& texts) { return list_of(texts); });
  py::class_<Result>(module, "Result")
      .def("ranked",
           [](const Result& result) {
             return Numbers::of(std::vector(result.ranked().begin(), result.ranked().end()));
           })
      .def("ranks",
           [](const Result& result) {
             std::vector<Index> ranks;
             for (const auto row : result.ranked()) ranks.push_back(result.rank(row));
             return Numbers::of(std::move(ranks));
           })
      .def("ids", texts_by_row<&Result::id>)
      .def("reasons", texts_by_row<&Result::reason>)
      .def("verdicts", texts_by_row<&Result::verdict>)
      .def("scores", &Result::scores)
      .def("value", &Result::value)
      .def("summary", &Result::summary)
      .def("configuration", &Result::configuration)
      .def("write", [](const Result& result, const Pairs& outputs, Watch& watch) {
        wait_for(watch,
                 [&](const Context& context) { result.write(options_of(outputs), context); });
      });
  py::class_<FittedModel>(module, "Model")
      .def_static("load", &FittedModel::load, py::call_guard<py::gil_scoped_release>())
      .def("save", &FittedModel::save, py::call_guard<py::gil_scoped_release>())
      .def("score",
           [](const FittedModel& model, const Input& input, const Pairs& options, Watch& watch) {
             return wait_for(watch, [&](const Context& context) {
               return model.score(input, options_of(options), context);
             });
           });
}

template <auto Task>
auto run_task(const Input& input, const Pairs& options, Watch& watch, const Registry& registry) {
  return wait_for(watch, [&](const Context& context) {
    return Task(input, options_of(options), context, registry);
  });
}

void bind_runs(py::module_& module) {
  py::class_<Watch>(module, "Watch")
      .def(py::init<int, py::object>())
      .def_readonly("warnings", &Watch::warnings);
  py::class_<Registry>(module, "Registry")
      .def(py::init([] { return default_registry(); }))
      .def("load_module", &Registry::load_module)
      .def("load_file", &Registry::load_file)
      .def("names", &Registry::names)
      .def("manifest", &Registry::manifest);
  module.def("detect", run_task<detect>).def("audit", run_task<audit>).def("fit", run_task<fit>);
  module.def("run", [](const std::string& configuration, const Input& input, const Pairs& options,
                       Watch& watch, const Registry& registry) {
    return wait_for(watch, [&](const Context& context) {
      return run(configuration, input, options_of(options), context, registry);
    });
  });
  module.def("load", [](const Input& input, const Pairs& options, Watch& watch) {
    return wait_for(
        watch, [&](const Context& context) { return load(input, options_of(options), context); });
  });
  module.def(
      "call_step",
      [](const std::string& step, const std::vector<std::pair<std::string, Value>>& inputs,
         const std::string& with, std::uint64_t seed, Watch& watch, const Registry& registry) {
        return wait_for(watch, [&](const Context& context) {
          return call_step(step, {inputs.begin(), inputs.end()}, {with, seed}, context, registry);
        });
      });
}

int run_command(const std::vector<std::string>& arguments) {
  std::vector<const char*> pointers{"graphad"};
  for (const auto& argument : arguments) pointers.push_back(argument.c_str());
  return cli::run_program(int(pointers.size()), pointers.data());
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  bind_input(module);
  bind_value(module);
  bind_results(module);
  bind_runs(module);
  module.def("version", version).def("run_command", run_command);
}

}  // namespace graphad::python
