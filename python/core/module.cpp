// Commands, models and steps.
#include "api/client.hpp"
#include "cli/command.hpp"
#include "python/core/bindings.hpp"
#include "python/core/python_steps.hpp"

namespace graphad::python {
namespace {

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

void bind_results(py::module_& module) {
  py::class_<Result>(module, "Result")
      .def("has_scores", has_scores)
      .def("scores", &Result::scores)
      .def("value", &Result::value)
      .def("values", values_of)
      .def("table_names", &Result::table_names)
      .def("table",
           [](const Result& result, const std::string& name) { return table_of(result, name); })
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

/// `receive` gets the address of each ArrowArrayStream of results.
void run_stream(const Data& rows, const py::function& receive, const FittedModel* model,
                const Pairs& pairs, Watch& watch, const Registry& registry) {
  const auto hand_over = [&](ArrowArrayStream* results) {
    const py::gil_scoped_acquire held;
    receive(reinterpret_cast<std::uintptr_t>(results));
  };
  wait_for(watch, [&](const Context& context) {
    if (model != nullptr) return model->score_stream(rows, hand_over, options_of(pairs), context);
    score_stream(rows, hand_over, options_of(pairs), context, registry);
  });
}

void bind_runs(py::module_& module) {
  py::class_<Watch>(module, "Watch")
      .def(py::init<int, py::object, py::list>())
      .def_readonly("warnings", &Watch::warnings);
  py::class_<Registry>(module, "Registry")
      .def(py::init([] { return default_registry(); }))
      .def("load_module", &Registry::load_module)
      .def("load_file", &Registry::load_file)
      .def("add_python_step", add_python_step)
      .def("names", &Registry::names)
      .def("manifest", &Registry::manifest);
  module.def("stream", run_stream);
  module.def("commands", [] { return pretty(command_table()); });
  module.def("command", [](const std::string& command, const Input& input, const Pairs& options,
                           Watch& watch, const Registry& registry) {
    return wait_for(watch, [&](const Context& context) {
      return run_command(command, input, options_of(options), context, registry);
    });
  });
  module.def("fit",
             [](const Input& input, const Pairs& options, Watch& watch, const Registry& registry) {
               return wait_for(watch, [&](const Context& context) {
                 return fit(input, options_of(options), context, registry);
               });
             });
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

void bind_cluster(py::module_& module) {
  module.def("run_on_cluster",
             [](const std::string& command, const py::function& engine, const std::string& parts,
                const Input& input, const Pairs& options, Watch& watch, const Registry& registry) {
               const auto run_order = [&](const std::string& order) {
                 const py::gil_scoped_acquire held;
                 return engine(order).cast<Index>();
               };
               wait_for(watch, [&](const Context& context) {
                 std::ignore = run_on_cluster(command, {run_order, parts}, input,
                                              options_of(options), context, registry);
               });
             });
  module.def("read_partition",
             [](const std::string& order, Index partition, const Data& rows, Watch& watch) {
               wait_for(watch, [&](const Context& context) {
                 read_cluster_partition(order, partition, rows, context);
               });
             });
  module.def("run_task", [](const std::string& order, Index task, Letters letters, Watch& watch,
                            const Registry& registry) {
    auto posted = wait_for(watch, [&](const Context& context) {
      return run_cluster_task(order, task, std::move(letters), context, registry);
    });
    py::list sent;
    for (auto& [to, bytes] : posted)
      sent.append(py::make_tuple(to, py::bytes(std::exchange(bytes, {}))));
    return sent;
  });
}

int run_program(const std::vector<std::string>& arguments) {
  std::vector<const char*> pointers{"graphad"};
  for (const auto& argument : arguments) pointers.push_back(argument.c_str());
  const py::gil_scoped_release released;  // pyarrow may be called from any thread.
  return cli::run_program(int(pointers.size()), pointers.data());
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  bind_data(module);
  bind_tables(module);
  bind_results(module);
  bind_runs(module);
  bind_cluster(module);
  bind_graph_layer(module);
  module.def("version", version).def("run_program", run_program);
}

}  // namespace graphad::python
