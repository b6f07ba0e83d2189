#include "jobs/run.hpp"

#include <fmt/core.h>

#include "jobs/backtest/forward_test.hpp"
#include "jobs/buckets/budget.hpp"
#include "jobs/buckets/run.hpp"
#include "jobs/execute.hpp"
#include "jobs/investigate/casework.hpp"
#include "jobs/model.hpp"
#include "jobs/outputs.hpp"
#include "jobs/presets.hpp"

namespace graphad {
namespace {

Config config_of(const Request& request) {
  if (const std::filesystem::path file = request.text("config"); !file.empty()) {
    auto config = Config::of(read_json(file), std::filesystem::absolute(file).parent_path(),
                             file.string() + ": ", request.arguments);
    config.also_read.push_back(file);
    return config;
  }
  if (request.configuration.is_null() && !request.arguments.contains("input")) {
    refuse_config("no input", "give a file of transactions, --table FILE or --graphs DIR",
                  "bad_arguments");
  }
  const auto& given = request.configuration;
  return Config::of(given.is_null() ? Json::object() : given, {}, "", request.arguments);
}

/// The values that the outputs or the caller ask for. A name with no dot is a type.
std::set<std::string> values_wanted(const Config& config, const Plan& plan,
                                    std::vector<std::string> kept) {
  if (config.output.contains("report") && !config.audit) kept.emplace_back("features");
  std::set<std::string> wanted;
  for (const auto& name : kept) {
    if (name.find('.') != std::string::npos) wanted.insert(plan.value(name, "keep-value").name);
    for (const auto& value : plan.values()) {
      if (value.type == name) wanted.insert(value.name);
    }
  }
  for (const auto& key : config.written_keys()) wanted.insert(key);
  const auto* patterns = plan.last("patterns");
  if (patterns != nullptr && config.shows_patterns()) wanted.insert(patterns->name);
  return wanted;
}

/// Beyond the classes that can be learnt one by one, a ranking needs only the bad one and the rest.
void merge_many_good_classes(Dataset& dataset, Monitor& monitor) {
  constexpr Index most_learnt = 256;
  for (auto& [name, value] : dataset.label_columns) {
    const auto before = value;
    const auto labels = before.labels();
    if (labels.classes.size() <= most_learnt || labels.positive < 0) continue;
    const auto bad = labels.classes[labels.positive];
    std::ranges::transform(
        labels.label, value.add_vector<std::int32_t>("label", std::ssize(labels.label)).begin(),
        [&](std::int32_t label) { return label < 0 ? label : int(label == labels.positive); });
    value.put_texts("classes", Texts{bad == "other" ? "rest" : "other", bad});
    value.put_scalar<std::int32_t>("positive", 1);
    if (name == dataset.label_columns.front().name) dataset.set("labels", value);
    monitor.warn("classes_merged",
                 fmt::format("the {} classes other than the bad one are learnt as one",
                             labels.classes.size() - 1));
  }
}

/// Steps that a configuration lists by itself may lack those that apply rules and lists.
void require_lists_applied(const Plan& plan, const Dataset& dataset, const std::string& source) {
  for (const char* option : {"rules", "watch", "only"}) {
    const auto applies = [&](const PlannedStep& step) {
      return step.reads(fmt::format("input.{}", option));
    };
    if (dataset.find(option) == nullptr || std::ranges::any_of(plan.steps(), applies)) continue;
    refuse_config(
        source + "/steps",
        fmt::format(R"(no step applies --{}; end the list with {{"include": "ending"}})", option));
  }
}

/// The steps that score payments read neither a table of accounts nor their owners.
void warn_of_unused_inputs(std::span<const PlannedStep> steps, const Dataset& dataset,
                           Monitor& monitor) {
  const auto is_unused = [&](const std::string& name) {
    const auto reads = [&](const PlannedStep& step) { return step.reads(name); };
    return dataset.values.contains(name) && std::ranges::none_of(steps, reads);
  };
  if (dataset.find("payments") == nullptr) return;
  if (is_unused("input.features")) {
    monitor.warn("input_unused",
                 "--table changes no payment's score; for its columns to count, join them to the "
                 "payments");
  }
  if (is_unused("input.owners")) {
    monitor.warn("input_unused",
                 "--owner changes no payment's score; for a common owner to count, give the same "
                 "file or column as in --link holder=FILE");
  }
}

/// A printed configuration names every parameter that its version had, and pins the method too.
void pin_printed_steps(Json& steps, const Registry& registry) {
  const auto known = registry.names();
  for (auto& step : steps) {
    const auto has = [&](const char* key) { return step.contains(key); };
    if (!std::ranges::all_of(std::array{"use", "as", "from", "with"}, has) ||
        !step["use"].is_string() ||
        std::ranges::count(known, step["use"].get<std::string>()) == 0) {
      continue;
    }
    const auto type = find_step(registry, step["use"], "");
    const auto was_printed = [&](const std::string& name) {
      return step["with"].contains(name) || type->parameters()[name].contains("before");
    };
    if (step["with"].is_object() && std::ranges::all_of(keys_of(type->parameters()), was_printed)) {
      add_earlier_parameters(step, *type);
    }
  }
}

/// Where the steps of the ending start in a configuration that lists them, as a printed one does.
std::size_t start_of_ending(const Plan& plan, const Presets& presets) {
  auto start = plan.steps().size();
  for (; start > 1; --start) {
    const auto& step = plan.steps()[start - 1];
    // One that reads another step's patterns is the user's own.
    const bool usual =
        step.optional || !std::ranges::any_of(step.type->inputs, [](const auto& port) {
          return port.type == "patterns";
        });
    if (!usual || !presets.ending_uses(step.type->name)) break;
  }
  return start;
}

/// Takes out each --set for a step that the preset had in an earlier release, with a warning.
void drop_retired_settings(Choice& choice, const Plan& plan, const Registry& registry,
                           const Context& context) {
  const auto retired = Presets(registry).retired_steps();
  std::erase_if(choice.set, [&](const std::string& assignment) {
    const auto step = assignment.substr(0, assignment.find('.'));
    if (!retired.contains(step) || std::ranges::count(plan.steps(), step, &Step::name) > 0)
      return false;
    if (context.on_warning) {
      context.on_warning(
          {"step_retired",
           fmt::format("--set {}: has no effect, since this run no longer uses the step {}",
                       assignment, step)});
    }
    return true;
  });
}

}  // namespace

Job::Job(Request request)
    : request_(std::move(request)),
      choice_{request_.text("preset"), request_.text("method"), request_.text("window"),
              request_.texts("set")},
      config_(config_of(request_)),
      configured_(request_.arguments.contains("config") || !request_.configuration.is_null()) {
  const auto& registry = *request_.registry;
  if (const auto path = request_.text("model"); !path.empty()) {
    request_.model = std::make_shared<const Model>(read_model_file(path), path, registry);
    config_.also_read.emplace_back(path);
  }
  if (request_.model) request_.model->configure(config_);
  if (choice_.preset.ends_with(".json")) config_.also_read.emplace_back(choice_.preset);
  request_.keeps_model |= config_.output.contains("model");
  check_names(choice_, registry);
  // The user's own steps may count on the order of the columns; ours draw among them at random.
  const bool by_preset =
      configured_ ? Presets::includes_default(config_.steps) : choice_.method.empty();
  if (by_preset && config_.input.value("column_order", "") == "auto")
    config_.input["column_order"] = "name";

  if (!configured_) return;
  pin_printed_steps(config_.steps, registry);
  if (auto inputs = expected_inputs(config_, request_.memory)) {
    Plan plan(*std::move(inputs), config_.seed);
    plan.add_all(config_.steps, registry, config_.source + "/steps");
    fixed_plan_ = with_settings(plan, nullptr);
  }
}

Dataset Job::load(Monitor& monitor) const {
  const auto replay = request_.model ? request_.model->replay() : Replay{};
  auto dataset = load_input(config_.input, monitor, replay, request_.memory);
  if (!config_.audit) merge_many_good_classes(dataset, monitor);
  return dataset;
}

Plan Job::with_settings(const Plan& plan, const Dataset* dataset) const {
  const auto& registry = *request_.registry;
  auto steps = plan.to_json();
  if (!choice_.window.empty()) set_window(steps, choice_.window, *dataset, registry);
  auto choice = choice_;
  if (!configured_ && choice.method.empty() && dataset->find("graph") != nullptr) {
    drop_retired_settings(choice, plan, registry, request_.context);
  }
  for (const auto& assignment : choice.set) set_parameter(steps, assignment, registry);

  Plan settled(plan.inputs(), config_.seed);
  settled.add_all(steps, registry, config_.source + "/steps");
  check_outputs(config_, settled);
  return settled;
}

Job::Steps Job::steps_for(const Dataset& dataset) const {
  if (fixed_plan_)
    return {*fixed_plan_, start_of_ending(*fixed_plan_, Presets(*request_.registry))};
  if (config_.output.contains("patterns") && dataset.find("graph") == nullptr) {
    refuse_config("--patterns", "needs a graph of transactions as input");
  }
  const auto& model = request_.model;
  const Presets presets(model ? model->registry() : *request_.registry,
                        Situation::of(config_, dataset, request_.keeps_model));
  if (model) {
    auto plan = model->plan_for(dataset);
    const auto ending = plan.steps().size();
    presets.append_ending(plan, model->ending_parameters());
    check_outputs(config_, plan);
    return {std::move(plan), ending};
  }

  Plan plan(inputs_in(dataset), config_.seed);
  const auto steps = configured_ ? presets.expand(config_.steps, config_.base, config_.source)
                                 : chosen_steps(choice_, presets, dataset, *request_.registry);
  plan.add_all(steps, *request_.registry, config_.source + "/steps");
  const auto ending = start_of_ending(plan, presets);
  if (!configured_ || Presets::includes_default(config_.steps)) {
    presets.append_ending(plan, Json::object());
  }
  require_lists_applied(plan, dataset, config_.source);
  return {with_settings(plan, &dataset), ending};
}

Job::Steps Job::checked_steps(const Dataset& dataset, Monitor& monitor) const {
  if (request_.model) request_.model->check_input(config_, dataset, monitor);
  auto steps = steps_for(dataset);
  const auto& [plan, ending] = steps;
  warn_of_unused_inputs(std::span(plan.steps()).first(ending), dataset, monitor);
  if (request_.keeps_model) {
    std::ranges::for_each(std::span(plan.steps()).first(ending), require_scores_new_data);
  }
  return steps;
}

Findings Job::analyse(const Dataset& dataset, Monitor& monitor) const {
  const auto& model = request_.model;
  const auto [plan, ending] = checked_steps(dataset, monitor);

  // It learns a second time, so it is made only where the summary is kept.
  const bool tests_forward = !model && (config_.output.contains("summary") || request_.keeps_model);
  const auto forward = tests_forward ? ForwardTest::of(config_, plan, dataset) : std::nullopt;
  const auto wanted = values_wanted(config_, plan, request_.texts("keep"));
  auto kept = wanted;
  if (forward) kept.insert(forward->reused().begin(), forward->reused().end());
  auto [findings, learnt] = execute(config_, plan, dataset,
                                    {.keep = std::move(kept),
                                     .models = model ? &model->parts() : nullptr,
                                     .keep_models = request_.keeps_model},
                                    monitor);
  if (forward) {
    forward->add_to(findings, request_.context, monitor);
    for (const auto& name : forward->reused()) {
      if (!wanted.contains(name) && !dataset.values.contains(name)) findings.values.erase(name);
    }
  }
  if (request_.keeps_model) {
    learnt["input"] = dataset.encoding;
    findings.model =
        std::make_shared<const ModelFile>(model_of(findings, plan, ending, std::move(learnt)));
  }
  return std::move(findings);
}

Json Job::describe(Monitor& monitor) const {
  return config_.to_json(fixed_plan_ ? *fixed_plan_ : steps_for(load(monitor)).plan);
}

Findings run(const Request& request) {
  const Job job(request);
  Monitor monitor(request.context);
  if (request.flag("print_config")) {
    return {.configuration = std::make_shared<const Json>(job.describe(monitor))};
  }
  Outputs outputs(job.config());
  if (!request.text("memory").empty()) return buckets::run_in_buckets(job, outputs, monitor);
  for (const char* key : {"work_dir", "buckets"}) {
    if (request.arguments.contains(key))
      refuse_config("--work-dir and --buckets", "need --memory", "bad_arguments");
  }
  buckets::require_room_in_memory(job.config().input);
  auto findings = analyse_for_review(job, request.context, monitor);
  outputs.write(findings, monitor);
  return findings;
}

}  // namespace graphad
