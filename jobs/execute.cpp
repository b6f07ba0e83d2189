#include "jobs/execute.hpp"

#include <fmt/core.h>

#include "jobs/blank_scores.hpp"
#include "jobs/provenance.hpp"
#include "jobs/regroup.hpp"
#include "jobs/version.hpp"

namespace graphad {
namespace {

Json to_json(const StepRecord& record) {
  auto notes = Json::object();
  for (const auto& [key, text] : record.notes) {
    notes[key] = Json::accept(text) ? parse_json(text, record.step.name) : Json(text);
  }
  return step_summary(record.step, record.seconds, std::move(notes));
}

/// Leaves the stacked scores under `result`, and a record of each step in `steps`.
Values run_each_column(std::span<const PlannedStep> needed, const Dataset& dataset,
                       const std::string& result, PipelineOptions options, Monitor& monitor,
                       Json& steps) {
  auto [shared, each, handed_on] = split_at_labels(needed);
  options.keep.merge(handed_on);
  auto once = run_pipeline(shared, dataset.values, options, monitor);
  for (const auto& record : once.records) steps.push_back(to_json(record));

  std::vector<std::pair<std::string, Value>> scores;
  for (const auto& [column, labels] : dataset.label_columns) {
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

StepsByLabels split_at_labels(std::span<const PlannedStep> steps) {
  StepsByLabels split;
  std::set<std::string> depend{"input.labels"};
  for (const auto& step : steps) {
    const bool depends =
        std::ranges::any_of(depend, [&](const auto& name) { return step.reads(name); });
    (depends ? split.dependent : split.independent).push_back(step);
    if (!depends) continue;
    for (const auto& port : step.type->outputs) depend.insert(step.name + "." + port.name);
    for (const auto& names : step.from) split.handed_on.insert(names.begin(), names.end());
  }
  std::erase_if(split.handed_on, [&](const auto& name) { return depend.contains(name); });
  return split;
}

Json step_summary(const Step& step, double seconds, Json notes) {
  return {{"name", step.name},
          {"use", step.type->name},
          {"version", step.type->version},
          {"seconds", seconds},
          {"notes", std::move(notes)}};
}

Value final_scores(const Values& values, const std::string& name) {
  if (!values.contains(name)) {
    throw Error("bad_output", fmt::format("{} was left empty by its step", name),
                Error::Kind::failure);
  }
  return on_all_rows(values.at(name));
}

Executed execute(const Config& config, const Plan& plan, const Dataset& dataset,
                 PipelineOptions options, Monitor& monitor) {
  const auto* scores = plan.last("scores");
  if (scores != nullptr) options.keep.insert(scores->name);
  const auto needed = plan.steps_needed_for(options.keep);
  const auto* patterns = plan.last("patterns");
  if (patterns != nullptr) options.keep.insert(patterns->name);

  const auto input = [&](const char* name) {
    const auto* value = dataset.find(name);
    return value == nullptr ? std::nullopt : std::optional(*value);
  };
  Executed executed{{.audit = config.audit,
                     .graph = input("graph"),
                     .subgraphs = input("subgraphs"),
                     .origins = dataset.origins}};
  auto& findings = executed.findings;
  auto steps = Json::array();
  std::optional<Value> ranked;
  if (const auto& columns = dataset.label_columns; columns.size() > 1) {
    if (!config.audit || options.keep_models || options.models != nullptr || scores == nullptr) {
      throw Error("several_label_columns",
                  fmt::format("the labels have several columns, such as \"{}\" and \"{}\", which "
                              "only an audit without a model takes; choose one with --label-column",
                              columns[0].name, columns[1].name));
    }
    findings.values = run_each_column(needed, dataset, scores->name, options, monitor, steps);
    ranked = findings.values.at(scores->name);
  } else {
    auto done = run_pipeline(needed, dataset.values, options, monitor);
    for (const auto& record : done.records) steps.push_back(to_json(record));
    findings.values = std::move(done.values);
    executed.models = std::move(done.models);
    findings.labels = input("labels");
    if (scores != nullptr) ranked = final_scores(findings.values, scores->name);
  }
  findings.values.insert(dataset.values.begin(), dataset.values.end());
  const auto* verdicts = findings.labels && !config.audit ? &*findings.labels : nullptr;
  if (ranked) findings.ranking.emplace(*ranked, verdicts, config.top());
  if (patterns != nullptr && findings.values.contains(patterns->name)) {
    findings.patterns = findings.values.at(patterns->name);
  }

  if (findings.ranking) {
    warn_if_scores_are_blank(*findings.ranking, dataset.find("labels") != nullptr, monitor);
  }
  auto warnings = Json::array();
  for (const auto& [code, message] : monitor.warnings()) {
    warnings.push_back({{"code", code}, {"message", message}});
  }
  findings.configuration = std::make_shared<const Json>(config.to_json(plan));
  Json summary{{"graphad", version_text},
               {"task", config.audit ? "audit" : "detect"},
               {"seed", config.seed},
               {"rows", dataset.rows->ids.size()},
               {"input", dataset.description ? *dataset.description : Json::object()},
               {"steps", steps},
               {"warnings", warnings}};
  summary.update(provenance());
  findings.summary = std::make_shared<const Json>(std::move(summary));
  return executed;
}

}  // namespace graphad
