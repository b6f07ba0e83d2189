#include "jobs/execute.hpp"

#include <fmt/core.h>

#include "jobs/regroup.hpp"
#include "jobs/version.hpp"

namespace graphad {
namespace {

Json to_json(const StepRecord& record) {
  auto notes = Json::object();
  for (const auto& [key, text] : record.notes) {
    notes[key] = Json::accept(text) ? parse_json(text, record.step.name) : Json(text);
  }
  return {{"name", record.step.name},
          {"use", record.step.type->name},
          {"version", record.step.type->version},
          {"seconds", record.seconds},
          {"notes", notes}};
}

/// Leaves the stacked scores under `result`, and a record of each step in `steps`.
Values run_each_column(const Plan& plan, const Loaded& loaded, const std::string& result,
                       PipelineOptions options, Monitor& monitor, Json& steps) {
  std::vector<PlannedStep> shared;
  std::vector<PlannedStep> each;
  std::set<std::string> depend{"input.labels"};
  for (const auto& step : plan.steps()) {
    const bool depends =
        std::ranges::any_of(depend, [&](const auto& name) { return step.reads(name); });
    (depends ? each : shared).push_back(step);
    if (!depends) continue;
    for (const auto& port : step.type->outputs) depend.insert(step.name + "." + port.name);
    for (const auto& names : step.from) options.keep.insert(names.begin(), names.end());
  }
  auto once = run_pipeline(shared, values_in(loaded), options, monitor);
  for (const auto& record : once.records) steps.push_back(to_json(record));

  std::vector<std::pair<std::string, Value>> scores;
  for (const auto& [column, labels] : loaded.labels) {
    once.values["input.labels"] = labels;
    try {
      const auto done = run_pipeline(each, once.values, {.keep = {result}}, monitor);
      for (const auto& record : done.records)
        steps.emplace_back(to_json(record))["column"] = column;
      scores.emplace_back(column, final_scores(done.values, result));
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("label column \"{}\": {}", column, error.what()),
                  error.kind());
    }
  }
  once.values[result] = stacked_by_column(scores);
  return std::move(once.values);
}

}  // namespace

Value final_scores(const Values& values, const std::string& name) {
  if (!values.contains(name)) {
    throw Error("bad_output", fmt::format("{} was left empty by its step", name),
                Error::Kind::failure);
  }
  return on_all_rows(values.at(name));
}

Values values_in(const Loaded& loaded) {
  Values values;
  for (const auto& value : {loaded.graph, loaded.features, loaded.subgraphs}) {
    if (value) values["input." + value->type] = *value;
  }
  if (!loaded.labels.empty()) values["input.labels"] = loaded.labels.front().labels;
  return values;
}

Finished execute(const Config& config, const Plan& plan, const Loaded& loaded,
                 PipelineOptions options, Monitor& monitor) {
  const auto* scores = plan.last("scores");
  const auto* patterns = plan.last("patterns");
  for (const auto* value : {scores, patterns}) {
    if (value != nullptr) options.keep.insert(value->name);
  }
  for (const auto& key : config.written_keys()) options.keep.insert(key);
  options.keep_models |= config.output.contains("model");

  Finished finished{{.audit = config.audit,
                     .graph = loaded.graph,
                     .subgraphs = loaded.subgraphs,
                     .origins = loaded.origins},
                    {},
                    {}};
  auto& findings = finished.findings;
  auto steps = Json::array();
  std::optional<Value> ranked;
  if (loaded.labels.size() > 1) {
    if (!config.audit || options.keep_models || options.models != nullptr || scores == nullptr) {
      throw Error(
          "several_label_columns",
          fmt::format("the labels have several columns, such as \"{}\" and \"{}\", which only "
                      "an audit without a model takes; choose one with --label-column",
                      loaded.labels[0].name, loaded.labels[1].name));
    }
    finished.values = run_each_column(plan, loaded, scores->name, options, monitor, steps);
    ranked = finished.values.at(scores->name);
  } else {
    auto done = run_pipeline(plan.steps(), values_in(loaded), options, monitor);
    for (const auto& record : done.records) steps.push_back(to_json(record));
    finished.values = std::move(done.values);
    finished.models = std::move(done.models);
    if (options.keep_models) finished.models["input"] = loaded.encoding;
    if (!loaded.labels.empty()) findings.labels = loaded.labels.front().labels;
    if (scores != nullptr) ranked = final_scores(finished.values, scores->name);
  }

  const auto* verdicts = findings.labels && !config.audit ? &*findings.labels : nullptr;
  if (ranked) findings.ranking.emplace(*ranked, verdicts, config.top());
  if (patterns != nullptr && finished.values.contains(patterns->name)) {
    findings.patterns = finished.values.at(patterns->name);
  }
  auto warnings = Json::array();
  for (const auto& [code, message] : monitor.warnings()) {
    warnings.push_back({{"code", code}, {"message", message}});
  }
  findings.configuration = std::make_shared<const Json>(config.to_json(plan));
  findings.summary = std::make_shared<const Json>(
      Json{{"graphad", version_text},
           {"task", config.audit ? "audit" : "detect"},
           {"seed", config.seed},
           {"rows", loaded.rows->ids.size()},
           {"input", loaded.description ? *loaded.description : Json::object()},
           {"steps", steps},
           {"warnings", warnings}});
  return finished;
}

}  // namespace graphad
