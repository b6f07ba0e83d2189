#include "jobs/model.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "formats/read/text.hpp"
#include "jobs/choose.hpp"
#include "jobs/drift.hpp"
#include "jobs/model_card.hpp"
#include "jobs/option_table.hpp"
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

/// A model of 0.1 lists no inputs, and may read any of the four that there were.
std::vector<PlannedValue> model_inputs(const Json& header) {
  std::vector<PlannedValue> values;
  for (const auto& input : header.value("inputs", Json::array())) {
    values.push_back({input.at("name"), input.at("type"), input.at("rows")});
  }
  for (const char* type : {"graph", "features", "labels", "subgraphs"}) {
    if (!header.contains("inputs")) values.push_back({fmt::format("input.{}", type), type});
  }
  return values;
}

/// "1.10" is later than "1.9".
std::vector<long> version_numbers(std::string_view version) {
  std::vector<long> numbers;
  for (const auto piece : pieces_of(version, '.')) {
    std::from_chars(piece.data(), piece.data() + piece.size(), numbers.emplace_back());
  }
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  return numbers;
}

Plan saved_plan(const Json& header, Config config, const Registry& registry) try {
  const auto versions = header.value("step_versions", std::map<std::string, std::string>{});
  for (auto& step : config.steps) {
    const auto type = find_step(registry, step.at("use"), config.source + "/steps");
    const auto saved = versions.find(step.value("as", type->name));
    if (saved == versions.end()) continue;
    if (version_numbers(saved->second) > version_numbers(type->version)) {
      throw Error("model_too_new",
                  fmt::format("{}needs version {} of the step {}, and this is {}; upgrade graphad "
                              "or the plugin, or fit again",
                              config.source, saved->second, type->name, type->version));
    }
    add_earlier_parameters(step, *type);
  }
  Plan plan(model_inputs(header), config.seed);
  plan.add_all(config.steps, registry, config.source + "/steps");
  plan.set_saved_versions(versions);
  return plan;
} catch (const Json::exception&) {
  throw Error("damaged_model", config.source + "its list of steps is damaged; fit again");
}

std::string input_in_words(const PlannedValue& input) {
  static const std::map<std::string, std::string> words{{"graph", "a graph"},
                                                        {"features", "a table (--table)"},
                                                        {"owners", "owners (--owner)"},
                                                        {"payments", "payments (--rank payments)"},
                                                        {"subgraphs", "a collection (--graphs)"}};
  const auto name = input.name.substr(input.name.find('.') + 1);
  if (input.type == "links") return fmt::format("links (--link {}=FILE)", name);
  return words.contains(name) ? words.at(name) : name;
}

std::string edges_in_words(const EdgeKind& kind) {
  const auto* times = kind.dates ? "dates" : "step numbers";
  return fmt::format("{} edges with {}{} and {}", kind.directed ? "directed" : "undirected",
                     kind.amounts ? "amounts" : "no amounts", kind.counts ? ", counts" : "",
                     kind.times ? times : "no times");
}

Json training_of(const Findings& findings) {
  Json training{{"profile", data_profile(findings.values)}};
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

}  // namespace

EdgeKind EdgeKind::of(const GraphView& graph) {
  return {graph.directed, !graph.weight.empty(), !graph.count.empty(), !graph.time.empty(),
          graph.dated};
}

ModelFile model_of(const Findings& findings, const Plan& plan, std::size_t ending, Values learnt) {
  Json header{{"graphad", findings.summary->at("graphad")},
              {"card", model_card(findings)},
              {"configuration", *findings.configuration},
              {"step_versions", Json::object()},
              {"ending", Json::object()},
              {"training", training_of(findings)}};
  header["configuration"].erase("output");
  auto& steps = header["configuration"]["steps"];
  steps.erase(steps.begin() + Index(ending), steps.end());
  for (std::size_t i = 0; i < plan.steps().size(); ++i) {
    const auto& step = plan.steps()[i];
    if (i < ending) {
      header["step_versions"][step.name] = step.type->version;
    } else {
      header["ending"][step.name] = *step.parameters;
      learnt.erase(step.name);
    }
  }
  for (const auto& input : plan.inputs()) {
    header["inputs"].push_back({{"name", input.name}, {"type", input.type}, {"rows", input.rows}});
  }
  if (const auto& input = findings.summary->at("input"); input.contains("schema")) {
    header["schema"] = input["schema"];
  }
  return {std::make_shared<const Json>(std::move(header)), std::move(learnt)};
}

Model::Model(ModelFile file, std::string name, const Registry& registry)
    : file_(std::move(file)),
      name_(std::move(name)),
      config_(config_in(*file_.header, name_)),
      plan_(saved_plan(*file_.header, config_, registry)),
      training_(training_in(*file_.header, name_)),
      registry_(registry) {}

Replay Model::replay() const {
  static const Json none_saved;  // By a model of 0.1, whose files are then read as 0.1 read them.
  const auto encoding = file_.parts.find("input");
  const auto schema = file_.header->find("schema");
  return {encoding == file_.parts.end() || encoding->second.empty() ? nullptr : &encoding->second,
          schema != file_.header->end()      ? &*schema
          : file_.header->contains("inputs") ? nullptr
                                             : &none_saved};
}

Json Model::ending_parameters() const { return file_.header->value("ending", Json::object()); }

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
  if (config.input.empty()) return;
  Json given{{"input", config.input}};
  for (const auto& option : configuration_options()) {
    if (option.value("model", "") != "replay" || !value_given(option, given).is_null()) continue;
    const Json::json_pointer key(option["key"]);
    const auto fitted = value_given(option, file_.header->at("configuration"));
    if (!fitted.is_null() && given.contains(key.parent_pointer())) given[key] = fitted;
  }
  config.input = complete_input(given["input"], {}, name_ + ": /input");
}

void Model::require_edges(const EdgeKind& kind) const {
  if (!training_.edges || kind == *training_.edges) return;
  throw Error("wrong_input",
              fmt::format("{}: learnt from {}, but this input has {}; name its columns with "
                          "--amount, --count and --time",
                          name_, edges_in_words(*training_.edges), edges_in_words(kind)));
}

void Model::warn_of_filters(const Config& config, Monitor& monitor) const {
  const Json given{{"input", config.input}};
  for (const auto& option : configuration_options()) {
    if (option.value("model", "") != "remind" || !value_given(option, given).is_null() ||
        value_given(option, file_.header->at("configuration")).is_null()) {
      continue;
    }
    monitor.warn("filter_missing", fmt::format("{}: was fitted with {}, which this run lacks",
                                               name_, option["flag"].get<std::string>()));
  }
}

void Model::check_input(const Config& config, const Dataset& dataset, Monitor& monitor) const {
  const auto fitted_rank =
      file_.header->value("/configuration/input/rank"_json_pointer, Json("accounts"));
  if (config.input.value("rank", fitted_rank) != fitted_rank) {
    throw Error("wrong_input",
                fmt::format("{}: was fitted with --rank {}; leave --rank out, or fit again", name_,
                            require_text(fitted_rank, name_)));
  }
  for (const auto& input : plan_.inputs()) {
    if (input.type == "labels" || dataset.values.contains(input.name) || !reads(input.name))
      continue;
    throw Error("wrong_input", fmt::format("{}: learnt from {}, so it needs the same to score",
                                           name_, input_in_words(input)));
  }
  if (const auto* graph = dataset.find("graph"); graph != nullptr && graph->graph().edges() > 0) {
    require_edges(EdgeKind::of(graph->graph()));
  }
  if (dataset.origins) warn_of_filters(config, monitor);
  if (const auto profile = "/training/profile"_json_pointer; file_.header->contains(profile)) {
    warn_of_drift(file_.header->at(profile), dataset.values, name_, monitor);
  }
}

Plan Model::plan_for(const Dataset& dataset) const {
  auto plan = plan_;
  for (const auto& input : inputs_in(dataset)) plan.add_input(input);
  return plan;
}

}  // namespace graphad
