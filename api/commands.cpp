// Every command is a call: its options become a request, and its findings a result.
#include "jobs/investigate/commands.hpp"

#include <fmt/core.h>

#include "api/calls.hpp"
#include "api/client.hpp"
#include "host/clipping.hpp"
#include "jobs/backtest/backtest.hpp"
#include "jobs/evaluate.hpp"
#include "jobs/generate/generate.hpp"
#include "jobs/inspect.hpp"
#include "jobs/model.hpp"
#include "jobs/option_table.hpp"
#include "jobs/run.hpp"
#include "jobs/stream/stream.hpp"
#include "jobs/version.hpp"

namespace graphad {
namespace {

Findings generate_example(const Request& request) {
  generate(request.text("kind"), {request.text("folder"), request.count("rows"),
                                  request.arguments.value("seed", std::uint64_t{0})});
  return {};
}

/// What each command of jobs/commands.json does.
const std::map<std::string, Findings (*)(const Request&)>& command_functions() {
  static const std::map<std::string, Findings (*)(const Request&)> functions{
      {"alerts", list_alerts},
      {"audit", run},
      {"backtest", backtest},
      {"detect", run},
      {"evaluate", evaluate},
      {"explain", explain},
      {"fit", run},
      {"generate", generate_example},
      {"inspect", inspect},
      {"plugins", list_steps},
      {"review", review},
      {"run", run},
      {"score", run},
      {"serve", serve},
      {"stream", run_stream},
      {"trace", follow_money},
  };
  return functions;
}

/// Data in memory goes by a name such as "<graph>" where a file has its path.
void add_data(Request& request, const std::string& name, const Data& data) {
  auto paths = Json::array();
  for (const auto& file : data.files) paths.push_back(file.string());
  if (data.in_memory()) {
    paths = Json::array({fmt::format("<{}>", name)});
    request.memory[paths[0]] = &data;
  }
  if (!paths.empty())
    request.arguments["input"][name]["path"] = paths.size() == 1 ? paths[0] : paths;
}

void run_stream_on(Request request, const Data& rows, const OnResults& on_results) {
  request.rows = &rows;
  request.on_results = [&](const OutputTable& table) {
    ArrowOwner<ArrowArrayStream> results;
    export_table(table, &results, {.threads = 1});
    on_results(&results);
  };
  run_stream(request);
}

}  // namespace

Request request_of(const std::string& command, const Input& input, const Options& options,
                   const Context& context, const Registry& registry,
                   const std::vector<std::string>& without) {
  if (!command_table().contains(command)) {
    refuse_config(command, "unknown command; " + suggest(command, keys_of(command_table())),
                  "bad_arguments");
  }
  auto declared = Json::array();
  for (const auto& option : command_table()[command]["options"]) {
    const std::string name = option["name"];
    if (option.value("only", "") == "client" || std::ranges::count(without, name) > 0) continue;
    if (option.value("required", false) && !options.contains(name)) {
      refuse_config(command, fmt::format("needs the option \"{}\"", name), "bad_arguments");
    }
    declared.push_back(option);
  }
  Request request{arguments_of(options, declared), &registry, context};
  if (command == "audit") request.arguments["task"] = "audit";
  add_data(request, "graph", input.graph);
  add_data(request, "table", input.table);
  add_data(request, "labels", input.labels);
  for (const auto& [name, data] : input.named) {
    if (!data.in_memory())
      refuse_config(name, "named data is a frame or a stream", "bad_arguments");
    request.memory.emplace(fmt::format("<{}>", name), &data);
  }
  if (!input.graphs.empty()) request.arguments["input"]["graphs"]["path"] = input.graphs.string();
  return request;
}

std::string_view version() { return version_text; }

Result run_command(const std::string& command, const Input& input, const Options& options,
                   const Context& context, const Registry& registry) try {
  const auto request = request_of(command, input, options, context, registry);
  return result_of(request, command_functions().at(command)(request));
} catch (const Error& error) {
  throw Error(error.code(), clip_long_parts(error.what()), error.kind());
}

Result detect(const Input& input, const Options& options, const Context& context,
              const Registry& registry) {
  return run_command("detect", input, options, context, registry);
}

Result audit(const Input& input, const Options& options, const Context& context,
             const Registry& registry) {
  return run_command("audit", input, options, context, registry);
}

Result run(const std::string& configuration, const Input& input, const Options& options,
           const Context& context, const Registry& registry) {
  auto request = request_of("run", input, options, context, registry, {"config"});
  request.configuration = parse_json(configuration, "configuration");
  if (!request.configuration.is_object()) refuse_config("configuration", "must be an object {...}");
  return result_of(request, run(request));
}

void score_stream(const Data& rows, const OnResults& on_results, const Options& options,
                  const Context& context, const Registry& registry) {
  run_stream_on(request_of("stream", {}, options, context, registry, {"format"}), rows, on_results);
}

std::map<std::string, Value> load(const Input& input, const Options& options,
                                  const Context& context) {
  const Registry no_steps;
  Monitor monitor(context);
  const auto dataset = Job(request_of("inspect", input, options, context, no_steps)).load(monitor);
  std::map<std::string, Value> by_port;
  for (const auto& [name, value] : dataset.values) by_port[name.substr(name.find('.') + 1)] = value;
  return by_port;
}

struct FittedModel::State {
  std::shared_ptr<const Model> model;

  static FittedModel of(ModelFile file, const std::string& name, const Registry& registry) {
    return FittedModel(std::make_shared<const State>(
        State{std::make_shared<const Model>(std::move(file), name, registry)}));
  }
};

FittedModel fit(const Input& input, const Options& options, const Context& context,
                const Registry& registry) {
  auto request = request_of("fit", input, options, context, registry, {"model", "print-config"});
  request.keeps_model = true;
  return FittedModel::State::of(*run(request).model, "the model", registry);
}

FittedModel FittedModel::load(const std::filesystem::path& file, const Registry& registry) {
  return State::of(read_model_file(file), file.string(), registry);
}

void FittedModel::save(const std::filesystem::path& file) const {
  OutputFile output(file);
  write_model_file(output, state_->model->file());
  output.commit();
}

Result FittedModel::score(const Input& input, const Options& options,
                          const Context& context) const {
  const auto& model = state_->model;
  auto request = request_of("score", input, options, context, model->registry(), {"model"});
  request.model = model;
  return result_of(request, run(request));
}

void FittedModel::score_stream(const Data& rows, const OnResults& on_results,
                               const Options& options, const Context& context) const {
  const auto& model = state_->model;
  auto request = request_of("stream", {}, options, context, model->registry(), {"format", "model"});
  request.model = model;
  run_stream_on(std::move(request), rows, on_results);
}

}  // namespace graphad
