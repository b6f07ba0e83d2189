#include "jobs/model.hpp"

#include <fmt/core.h>

namespace graphad {
namespace {

Config config_in(const Json& header, const std::string& name) {
  if (!header.contains("kind") || header["kind"] != "model" || !header.contains("configuration") ||
      !header["configuration"].is_object()) {
    throw Error("not_a_model", name + ": holds no model; a checkpoint goes with --checkpoint");
  }
  // A model says how to score. It never says what to read or where to write.
  auto steps_only = header["configuration"];
  steps_only.erase("input");
  steps_only.erase("output");
  return Config::of(steps_only, {}, name + ": ");
}

std::vector<PlannedValue> all_inputs() {
  std::vector<PlannedValue> values;
  for (const char* type : {"graph", "features", "labels", "subgraphs"}) {
    values.push_back({fmt::format("input.{}", type), type});
  }
  return values;
}

std::string_view time_kind(const GraphView& graph) {
  if (graph.time.empty()) return "no times";
  return graph.dated ? "dates" : "step numbers";
}

/// What features and windows mean depends on this, so it must not change after fitting.
std::string kind_of_edges(const GraphView& graph) {
  return fmt::format("{} edges with {} and {}", graph.directed ? "directed" : "undirected",
                     graph.weight.empty() ? "no amounts" : "amounts", time_kind(graph));
}

}  // namespace

ModelFile model_of(const Finished& finished) {
  const auto& findings = finished.findings;
  auto versions = Json::object();
  for (const auto& step : findings.summary->at("steps"))
    versions[step["name"].get<std::string>()] = step["version"];
  auto configuration = *findings.configuration;
  configuration.erase("output");
  Json header{{"kind", "model"},
              {"graphad", findings.summary->at("graphad")},
              {"configuration", configuration},
              {"step_versions", versions}};
  if (findings.graph && findings.graph->graph().edges() > 0)
    header["edges"] = kind_of_edges(findings.graph->graph());
  return {std::make_shared<const Json>(std::move(header)), finished.models};
}

Model::Model(ModelFile file, std::string name, const Registry& registry)
    : file_(std::move(file)),
      name_(std::move(name)),
      config_(config_in(*file_.header, name_)),
      plan_(plan_of(config_, all_inputs(), registry)) {}

const Value* Model::encoding() const {
  const auto found = file_.parts.find("input");
  return found == file_.parts.end() || found->second.empty() ? nullptr : &found->second;
}

void Model::configure(Config& config) const {
  config.audit = config_.audit;
  config.seed = config_.seed;
  config.steps = config_.steps;
}

Finished Model::score(const Config& config, const Loaded& loaded, PipelineOptions options,
                      Monitor& monitor) const {
  const auto given = values_in(loaded);
  for (const auto& [value, words] : {std::pair{"input.graph", "a graph"},
                                     {"input.features", "a table (--table)"},
                                     {"input.subgraphs", "a collection (--graphs)"}}) {
    const auto reads = [&, wanted = value](const auto& step) { return step.reads(wanted); };
    if (!given.contains(value) && std::ranges::any_of(plan_.steps(), reads)) {
      throw Error("wrong_input",
                  fmt::format("{}: learnt from {}, so it needs one to score", name_, words));
    }
  }
  if (const auto learnt = file_.header->value("edges", Json());
      learnt.is_string() && loaded.graph && loaded.graph->graph().edges() > 0) {
    if (const auto now = kind_of_edges(loaded.graph->graph()); learnt != now) {
      throw Error("wrong_input", fmt::format("{}: learnt from {}, but this input has {}; name its "
                                             "columns with --amount and --time",
                                             name_, learnt.get<std::string>(), now));
    }
  }
  options.models = &file_.parts;
  return execute(config, plan_, loaded, std::move(options), monitor);
}

}  // namespace graphad
