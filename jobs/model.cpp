#include "jobs/model.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/statistics.hpp"

namespace graphad {
namespace {

constexpr std::array edge_kind_keys{
    std::pair{"directed", &EdgeKind::directed}, std::pair{"amounts", &EdgeKind::amounts},
    std::pair{"counts", &EdgeKind::counts}, std::pair{"times", &EdgeKind::times},
    std::pair{"dates", &EdgeKind::dates}};

Config config_in(const Json& header, const std::string& name) {
  if (!header.contains("configuration") || !header["configuration"].is_object()) {
    throw Error("not_a_model", name + ": holds no model; make one with `graphad fit`");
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

std::string edges_in_words(const EdgeKind& kind) {
  const auto* times = kind.dates ? "dates" : "step numbers";
  return fmt::format("{} edges with {}{} and {}", kind.directed ? "directed" : "undirected",
                     kind.amounts ? "amounts" : "no amounts", kind.counts ? ", counts" : "",
                     kind.times ? times : "no times");
}

Json training_of(const Findings& findings) {
  auto training = Json::object();
  if (findings.graph && findings.graph->graph().edges() > 0) {
    const auto graph = findings.graph->graph();
    for (const auto& [key, member] : edge_kind_keys)
      training["edges"][key] = EdgeKind::of(graph).*member;
    training["span"] = graph.time.empty()
                           ? double(graph.edges())
                           : std::ranges::max(graph.time) - std::ranges::min(graph.time);
  }
  if (const auto roles = "/input/files/0/roles"_json_pointer;
      findings.graph && findings.summary->contains(roles)) {
    training["roles"] = findings.summary->at(roles);
  }
  if (findings.ranking) {
    std::vector<double> scores;
    std::ranges::copy_if(findings.ranking->scores.vector("score"), std::back_inserter(scores),
                         [](double score) { return std::isfinite(score); });
    training["alert_score"] = quantile(std::move(scores), 0.99);
  }
  if (findings.labels) {
    const auto labels = findings.labels->labels();
    for (Index i = 0; i < labels.classes.size(); ++i)
      training["classes"].push_back(labels.classes[i]);
    training["positive"] = labels.positive;
  }
  return training;
}

Training training_in(const Json& header, const std::string& name) try {
  const auto saved = header.value("training", Json::object());
  Training training{.span = saved.value("span", 0.0),
                    .alert_score = saved.value("alert_score", 0.0),
                    .classes = saved.value("classes", std::vector<std::string>{}),
                    .positive = saved.value("positive", Index{-1})};
  training.roles = saved.value("roles", decltype(training.roles){});
  if (training.positive >= std::ssize(training.classes)) training.positive = -1;
  if (saved.contains("edges")) {
    auto& kind = training.edges.emplace();
    for (const auto& [key, member] : edge_kind_keys) kind.*member = saved["edges"].at(key);
  }
  return training;
} catch (const Json::exception&) {
  throw Error("damaged_model", name + ": its record of the training data is damaged; fit again");
}

bool names_a_file(const Json& option) {
  return option.is_string() && !option.get<std::string>().empty();
}

Config with_patterns(Config config) {
  for (auto& step : config.steps) {
    if (step["use"] == "cases") step["from"]["patterns"] = "patterns";
  }
  config.steps.insert(config.steps.begin(),
                      Json{{"use", "patterns"}, {"from", {{"graph", "input.graph"}}}});
  return config;
}

}  // namespace

EdgeKind EdgeKind::of(const GraphView& graph) {
  return {graph.directed, !graph.weight.empty(), !graph.count.empty(), !graph.time.empty(),
          graph.dated};
}

ModelFile model_of(const Finished& finished) {
  const auto& findings = finished.findings;
  auto versions = Json::object();
  for (const auto& step : findings.summary->at("steps"))
    versions[step["name"].get<std::string>()] = step["version"];
  auto configuration = *findings.configuration;
  configuration.erase("output");
  return {std::make_shared<const Json>(Json{{"graphad", findings.summary->at("graphad")},
                                            {"configuration", configuration},
                                            {"step_versions", versions},
                                            {"training", training_of(findings)}}),
          finished.models};
}

Model::Model(ModelFile file, std::string name, const Registry& registry)
    : file_(std::move(file)),
      name_(std::move(name)),
      config_(config_in(*file_.header, name_)),
      plan_(plan_of(config_, all_inputs(), registry)),
      training_(training_in(*file_.header, name_)),
      registry_(registry) {}

const Value* Model::encoding() const {
  const auto found = file_.parts.find("input");
  return found == file_.parts.end() || found->second.empty() ? nullptr : &found->second;
}

bool Model::reads(const std::string& value) const {
  return std::ranges::any_of(plan_.steps(), [&](const auto& step) { return step.reads(value); });
}

Json Model::fitted_option(const char* section, const char* key) const {
  const auto pointer = Json::json_pointer("/configuration/input") / section / key;
  return file_.header->contains(pointer) ? file_.header->at(pointer) : Json();
}

void Model::configure(Config& config) const {
  config.audit = config_.audit;
  config.seed = config_.seed;
  config.steps = config_.steps;
  const auto inherit = [&](const char* section, const char* key) {
    const auto fitted = fitted_option(section, key);
    if (!config.input.contains(section) || fitted.is_null()) return;
    auto& given = config.input[section][key];
    if (given.empty() || given == "auto") given = fitted;
  };
  for (const char* key : {"source", "target", "amount", "count", "time", "currency", "directed"}) {
    inherit("graph", key);
  }
  inherit("table", "id");
  for (const char* key : {"decimal", "date_order"}) {
    const auto pointer = Json::json_pointer("/configuration/input") / key;
    if (config.input.value(key, Json()) == "auto" && file_.header->contains(pointer))
      config.input[key] = file_.header->at(pointer);
  }
  if (!config.input.empty()) config.input = complete_input(config.input, {}, name_ + ": /input");
}

void Model::require_edges(const EdgeKind& kind) const {
  if (!training_.edges || kind == *training_.edges) return;
  throw Error("wrong_input",
              fmt::format("{}: learnt from {}, but this input has {}; name its columns with "
                          "--amount, --count and --time",
                          name_, edges_in_words(*training_.edges), edges_in_words(kind)));
}

void Model::warn_of_filters(const Config& config, Monitor& monitor) const {
  for (const char* key : {"ignore", "rates"}) {
    const auto given = config.input.value(Json::json_pointer("/graph") / key, Json());
    if (!names_a_file(fitted_option("graph", key)) || names_a_file(given)) continue;
    monitor.warn("filter_missing",
                 fmt::format("{}: was fitted with --{}, which this run lacks", name_, key));
  }
}

Finished Model::score(const Config& config, const Loaded& loaded, PipelineOptions options,
                      Monitor& monitor) const {
  const auto given = values_in(loaded);
  for (const auto& [value, words] : {std::pair{"input.graph", "a graph"},
                                     {"input.features", "a table (--table)"},
                                     {"input.subgraphs", "a collection (--graphs)"}}) {
    if (!given.contains(value) && reads(value)) {
      throw Error("wrong_input",
                  fmt::format("{}: learnt from {}, so it needs one to score", name_, words));
    }
  }
  if (loaded.graph && loaded.graph->graph().edges() > 0)
    require_edges(EdgeKind::of(loaded.graph->graph()));
  if (loaded.origins) warn_of_filters(config, monitor);
  options.models = &file_.parts;
  const bool shows_patterns =
      config.output.contains("patterns") || (config.output.contains("report") && !config.audit);
  if (shows_patterns && loaded.graph && plan_.last("patterns") == nullptr &&
      std::ranges::count(registry_.names(), "patterns") > 0) {
    const auto plan = plan_of(with_patterns(config_), all_inputs(), registry_);
    return execute(config, plan, loaded, std::move(options), monitor);
  }
  return execute(config, plan_, loaded, std::move(options), monitor);
}

}  // namespace graphad
