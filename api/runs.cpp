// Whole runs. Each takes the same steps through jobs/ as its command does.
#include "api/request.hpp"
#include "api/result.hpp"
#include "jobs/model.hpp"
#include "jobs/outputs.hpp"
#include "jobs/version.hpp"

namespace graphad {
namespace {

constexpr unsigned every_option =
    reading_options | output_options | step_options | choosing_options;

Request request_for(const char* task, const Input& input, const Options& options, unsigned takes) {
  auto request = request_of({{"task", task}}, input, options, takes);
  if (request.config.input.empty()) {
    refuse_config("no input", "give a graph, a table or a collection of graphs", "bad_arguments");
  }
  return request;
}

PipelineOptions keeping(const Request& request, const Plan& plan) {
  for (const auto& name : request.keep) std::ignore = plan.value(name, "keep-value");
  return {.keep = request.keep};
}

Finished choose_and_execute(Request& request, const Context& context, const Registry& registry,
                            bool fitting = false) {
  auto& config = request.config;
  check_names(request.choice, registry);
  Outputs outputs(config);
  Monitor monitor(context);
  const auto loaded = load_input(config.input, monitor, nullptr, request.memory);
  config.steps = choose_steps(request.choice, config, loaded, registry);
  const auto plan = plan_of(config, inputs_in(loaded), registry);
  auto options = keeping(request, plan);
  options.keep_models = fitting;
  if (fitting) std::ranges::for_each(plan.steps(), require_scores_new_data);
  auto finished = execute(config, plan, loaded, std::move(options), monitor);
  outputs.write(finished, monitor);
  return finished;
}

Result run_task(const char* task, const Input& input, const Options& options,
                const Context& context, const Registry& registry) {
  auto request = request_for(task, input, options, every_option);
  auto finished = choose_and_execute(request, context, registry);
  return result_of(std::move(request.config), std::move(finished));
}

}  // namespace

std::string_view version() { return version_text; }

Result detect(const Input& input, const Options& options, const Context& context,
              const Registry& registry) {
  return run_task("detect", input, options, context, registry);
}

Result audit(const Input& input, const Options& options, const Context& context,
             const Registry& registry) {
  return run_task("audit", input, options, context, registry);
}

Result run(const std::string& configuration, const Input& input, const Options& options,
           const Context& context, const Registry& registry) {
  auto request = request_of(parse_json(configuration, "configuration"), input, options,
                            reading_options | output_options | step_options);
  auto& config = request.config;
  auto expected = expected_inputs(config);
  if (input.graph.nodes && !config.input.contains("table")) {
    expected.push_back({.name = "input.features", .type = "features", .uncertain = true});
  }
  auto plan = plan_of(config, expected, registry);
  for (const auto& assignment : request.choice.set) {
    set_parameter(config.steps, assignment, registry);
    plan = plan_of(config, expected, registry);
  }
  auto kept = keeping(request, plan);

  Outputs outputs(config);
  Monitor monitor(context);
  auto finished = execute(config, plan, load_input(config.input, monitor, nullptr, request.memory),
                          std::move(kept), monitor);
  outputs.write(finished, monitor);
  return result_of(config, std::move(finished));
}

std::map<std::string, Value> load(const Input& input, const Options& options,
                                  const Context& context) {
  const auto request = request_for("detect", input, options, reading_options);
  Monitor monitor(context);
  std::map<std::string, Value> by_type;
  for (const auto& [name, value] :
       values_in(load_input(request.config.input, monitor, nullptr, request.memory))) {
    by_type[value.type] = value;
  }
  return by_type;
}

struct FittedModel::State {
  State(ModelFile its_file, const std::string& name, const Registry& registry)
      : file(std::move(its_file)), model(file, name, registry) {}
  ModelFile file;
  Model model;
};

FittedModel fit(const Input& input, const Options& options, const Context& context,
                const Registry& registry) {
  auto request = request_for("detect", input, options, every_option);
  return FittedModel(std::make_shared<const FittedModel::State>(
      model_of(choose_and_execute(request, context, registry, true)), "the model", registry));
}

FittedModel FittedModel::load(const std::filesystem::path& file, const Registry& registry) {
  return FittedModel(std::make_shared<const State>(read_model_file(file), file.string(), registry));
}

void FittedModel::save(const std::filesystem::path& file) const {
  OutputFile output(file);
  write_model_file(output, state_->file);
  output.commit();
}

Result FittedModel::score(const Input& input, const Options& options,
                          const Context& context) const {
  const auto& model = state_->model;
  auto request = request_for("detect", input, options, reading_options | output_options);
  auto& config = request.config;
  model.configure(config);
  request.name_frames();
  auto kept = keeping(request, model.plan());

  Outputs outputs(config);
  Monitor monitor(context);
  const auto loaded = load_input(config.input, monitor, model.encoding(), request.memory);
  auto finished = model.score(config, loaded, std::move(kept), monitor);
  outputs.write(finished, monitor);
  return result_of(config, std::move(finished));
}

}  // namespace graphad
