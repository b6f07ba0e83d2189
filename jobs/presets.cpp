#include "jobs/presets.hpp"

#include <fmt/core.h>

#include "jobs/presets_embedded.hpp"

namespace graphad {
namespace {

const Json& built_in_presets() {
  static const Json all = [] {
    auto parsed = Json::object();
    for (const auto& file : presets::all) parsed[file.name] = parse_json(file.text, file.name);
    return parsed;
  }();
  return all;
}

Json checked_preset(Json preset, const std::string& place) {
  require_keys(preset, {"$schema", "description", "for", "steps"}, place);
  if (!preset["steps"].is_array()) refuse_config(place + "/steps", "must be a list [...]");
  if (preset.contains("for")) {
    require_keys(preset["for"], {"command", "input", "labels", "rank", "most_classes"},
                 place + "/for");
  }
  return preset;
}

std::string shape_of(const Dataset& dataset) {
  if (dataset.find("subgraphs") != nullptr) return "collection";
  if (dataset.find("graph") == nullptr) return "table";
  const auto graph = dataset.find("graph")->graph();
  const std::string shape = graph.directed || !graph.time.empty() ? "transactions" : "graph";
  return dataset.find("features") != nullptr ? shape + "+table" : shape;
}

std::string kind_of_labels(const Dataset& dataset) {
  if (dataset.find("labels") == nullptr) return "none";
  const auto labels = dataset.find("labels")->labels();
  // A collection's classifiers need a bad example; until there is one, planted patterns do better.
  if (dataset.find("subgraphs") != nullptr && labels.classes.size() == 2 && labels.positive >= 0 &&
      std::ranges::count(labels.label, labels.positive) == 0) {
    return "none";
  }
  const auto bad_or_unknown = [&](auto label) { return label < 0 || label == labels.positive; };
  return std::ranges::all_of(labels.label, bad_or_unknown) ? "known" : "classes";
}

/// A key that `meant` lacks allows anything, but only accounts and owners are ranked by default.
bool is_meant_for(const Json& meant, const Situation& situation, const std::string& command) {
  const auto allows = [&](const char* key, const std::string& word, const Json& otherwise) {
    return std::ranges::count(require_texts(meant.value(key, otherwise), key), word) > 0;
  };
  return allows("command", command, "detect") &&
         allows("input", situation.input, situation.input) &&
         allows("labels", situation.labels, situation.labels) &&
         allows("rank", situation.rank, Json::array({"accounts", "owners"})) &&
         Json(situation.classes) <= meant.value("most_classes", Json(situation.classes));
}

bool conditions_hold(const Json& step, const Situation& situation, const std::string& place) {
  const auto holds = [&](const std::string& fact) { return situation.facts.contains(fact); };
  return std::ranges::all_of(require_texts(step.value("if", Json::array()), place + "/if"),
                             holds) &&
         std::ranges::none_of(require_texts(step.value("unless", Json::array()), place + "/unless"),
                              holds);
}

}  // namespace

Situation Situation::of(const Config& config, const Dataset& dataset, bool fitting) {
  Situation situation{config.audit, fitting, config.input.value("rank", "accounts"),
                      shape_of(dataset), kind_of_labels(dataset)};
  for (const auto& column : dataset.label_columns) {
    situation.classes = std::max(situation.classes, column.labels.labels().classes.size());
  }
  auto& facts = situation.facts = {config.audit ? "audit" : "detect", "rank=" + situation.rank};
  if (fitting) facts.insert("fit");
  for (const auto& [name, value] : dataset.values) facts.insert(value.type);
  if (const auto* graph = dataset.find("graph")) {
    if (graph->has("time")) facts.insert("times");
    if (graph->has("weight")) facts.insert("amounts");
  }
  return situation;
}

Presets::Presets(const Registry& registry, Situation situation)
    : registry_(registry), situation_(std::move(situation)), all_(Json::object()) {
  // The user's come first, so they win where two are meant for the same input.
  for (const auto& file : added_presets(registry)) {
    all_[file.stem().string()] = checked_preset(read_json(file), file.string() + ": ");
  }
  for (const auto& [name, preset] : built_in_presets().items()) all_.emplace(name, Json(preset));
}

Json Presets::descriptions() const {
  auto listed = Json::object();
  for (const auto& [name, preset] : all_.items()) {
    if (!preset.contains("for") && built_in_presets().contains(name)) continue;
    listed[name] = require_text(preset.value("description", Json("")), name + ": /description");
  }
  return listed;
}

std::string Presets::default_name(const std::vector<std::string>& open) const {
  if (situation_.audit && situation_.labels != "classes") {
    throw Error("needs_labels",
                "an audit needs labels of two or more classes; give them with --labels or "
                "--label-column");
  }
  const std::string task = situation_.audit ? "audit" : "detect";
  for (const auto& command : {situation_.fitting && !situation_.audit ? "fit" : task, task}) {
    for (const auto& [name, preset] : all_.items()) {
      if (!preset.contains("for") || std::ranges::count(open, name) > 0) continue;
      if (is_meant_for(preset["for"], situation_, command)) return name;
    }
  }
  throw Error("no_preset",
              fmt::format("no preset ranks {} in input of the kind {} with labels {}; choose a "
                          "--method",
                          situation_.rank, situation_.input, situation_.labels));
}

Json Presets::find(const std::string& name, const std::filesystem::path& base,
                   const std::string& place) const {
  if (name.ends_with(".json")) return checked_preset(read_json(base / name), name + ": ");
  if (all_.contains(name)) return all_[name];
  refuse_config(
      place, fmt::format("unknown preset \"{}\"; {}", name, suggest(name, keys_of(descriptions()))),
      "unknown_preset");
}

struct Presets::Expansion {
  Json steps = Json::array();
  /// The name of an included preset stands for its last step.
  std::map<std::string, Json> last_steps;
  std::vector<std::string> open;

  void add(Json step) {
    for (auto& names : step["from"]) {
      for (auto& name : names) {  // A string is a range of itself.
        if (name.is_string() && last_steps.contains(name)) name = last_steps[name];
      }
    }
    if (step["from"].is_null()) step.erase("from");
    if (const auto name = name_of(step); name.is_string()) last_steps.erase(name);
    steps.push_back(std::move(step));
  }
  static Json name_of(const Json& step) { return step.value("as", step.value("use", Json())); }
};

void Presets::splice(const Json& steps, const std::filesystem::path& base, const std::string& place,
                     Expansion& into) const {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto at = fmt::format("{}/steps/{}", place, i);
    auto step = steps[i];
    require_keys(step, keys_of(step), at);
    if (!conditions_hold(step, situation_, at)) continue;
    step.erase("if");
    step.erase("unless");
    if (!step.contains("include")) {
      into.add(std::move(step));
      continue;
    }
    require_keys(step, {"include"}, at);
    const auto included = require_text(step["include"], at + "/include");
    const auto name = included == "default" ? default_name(into.open) : included;
    constexpr std::size_t deepest = 16;
    if (std::ranges::count(into.open, name) > 0 || into.open.size() == deepest) {
      refuse_config(at, fmt::format("the preset \"{}\" includes itself", name));
    }
    const auto before = into.steps.size();
    into.open.push_back(name);
    splice(find(name, base, at + "/include")["steps"], (base / name).parent_path(), name + ": ",
           into);
    into.open.pop_back();

    const auto alias = std::filesystem::path(included).stem().string();
    const bool taken = std::any_of(into.steps.begin(), into.steps.end(), [&](const Json& each) {
      return Expansion::name_of(each) == alias;
    });
    if (!taken && into.steps.size() > before) {
      into.last_steps[alias] = Expansion::name_of(into.steps.back());
    }
  }
}

Json Presets::expand(const Json& steps, const std::filesystem::path& base,
                     const std::string& source) const {
  Expansion expansion;
  splice(steps, base, source, expansion);
  return std::move(expansion.steps);
}

bool Presets::includes_default(const Json& steps) {
  return std::any_of(steps.begin(), steps.end(), [](const Json& step) {
    return step.contains("include") && step["include"] == "default";
  });
}

void Presets::append_ending(Plan& plan, const Json& parameters) const {
  for (auto step : expand(all_["ending"]["steps"], {}, "ending: ")) {
    const std::string name = Expansion::name_of(step);
    const auto is_its_like = [&](const PlannedStep& other) {
      return other.name == name || step["use"] == other.type->name;
    };
    if (std::ranges::any_of(plan.steps(), is_its_like)) continue;
    if (parameters.contains(name)) step["with"] = parameters[name];
    plan.add(step, registry_, "the step " + name);
  }
}

std::set<std::string> Presets::retired_steps() const {
  std::set<std::string> retired;
  for (const auto& preset : all_) retired.merge(preset.value("retired", std::set<std::string>{}));
  return retired;
}

bool Presets::ending_uses(const std::string& type) const {
  const auto& steps = all_["ending"]["steps"];
  return std::any_of(steps.begin(), steps.end(),
                     [&](const Json& step) { return step.value("use", "") == type; });
}

}  // namespace graphad
