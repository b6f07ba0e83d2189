#include "jobs/presets.hpp"

#include <fmt/core.h>

#include "jobs/methods_embedded.hpp"
#include "jobs/presets_embedded.hpp"

namespace graphad {
namespace {

const Json& all_presets() {
  static const Json all = [] {
    auto parsed = Json::object();
    for (const auto& file : presets::all) parsed[file.name] = parse_json(file.text, file.name);
    return parsed;
  }();
  return all;
}

std::string shape_of(const Loaded& loaded) {
  if (loaded.subgraphs) return "collection";
  if (!loaded.graph) return "table";
  const auto graph = loaded.graph->graph();
  const std::string shape = graph.directed || !graph.time.empty() ? "transactions" : "graph";
  return loaded.features ? shape + "+table" : shape;
}

std::string kind_of_labels(const Loaded& loaded) {
  if (loaded.labels.empty()) return "none";
  const auto labels = loaded.labels.front().labels.labels();
  // A collection's classifiers need a bad example; until there is one, planted patterns do better.
  if (loaded.subgraphs && labels.classes.size() == 2 && labels.positive >= 0 &&
      std::ranges::count(labels.label, labels.positive) == 0) {
    return "none";
  }
  const auto bad_or_unknown = [&](auto label) { return label < 0 || label == labels.positive; };
  return std::ranges::all_of(labels.label, bad_or_unknown) ? "known" : "classes";
}

/// Appends steps, each connected to the latest values that fit, after those that make what it
/// lacks.
class MethodBuilder {
 public:
  MethodBuilder(const Loaded& loaded, bool audit, const Registry& registry)
      : registry_(registry), plan_(inputs_in(loaded), 0), task_(audit ? "audit" : "detect") {}

  Json build(const std::string& method) {
    place_ = "--method " + method;
    for (const auto& step : rules_["before"].value(method, Json::array())) append(step);
    append({{"use", method}});
    const auto made = plan_.steps().back().type->outputs;
    const auto gives = [&](const char* type) {
      return std::ranges::count(made, type, &PortType::type) > 0;
    };
    if (!gives("scores") && !gives("evidence")) {
      refuse_config(
          place_,
          "this step prepares data and gives no scores; `graphad plugins` lists the detectors");
    }
    if (!gives("scores")) append(rules_["scores_from_evidence"][task_]);
    if (plan_.last("subgraphs") != nullptr && plan_.last("scores")->rows != "input") {
      append(rules_["scores_of_members"]);
    }
    return steps_;
  }

 private:
  void provide(const std::string& type) {
    if (plan_.last(type) != nullptr) return;
    if (type == "labels") refuse_config(place_, "needs labels; give --labels", "needs_labels");
    for (const auto& rule : rules_["prepare"]) {
      if (rule["gives"] == type && plan_.last(rule["given"]) != nullptr)
        return append(rule["step"]);
    }
  }

  void append(Json step) {
    const auto type = find_step(registry_, step["use"], place_);
    for (const auto& port : type->inputs) {
      if (!port.optional) provide(port.type);
    }
    std::map<std::string, std::string> rows_of_group;
    for (const bool optional : {false, true}) {
      for (const auto& port : type->inputs) {
        if (port.optional != optional || step["from"].contains(port.name)) continue;
        const auto* value = plan_.last(port.type);
        const bool fits =
            value != nullptr &&
            (rows_of_group.try_emplace(port.rows, value->rows).first->second == value->rows ||
             port.rows == "none");
        step["from"][port.name] = fits ? Json(value->name) : Json();
      }
    }
    plan_.add(step, registry_, place_);
    steps_.push_back(std::move(step));
  }

  const Registry& registry_;
  Plan plan_;
  std::string task_;
  Json rules_ = parse_json(methods::methods, "methods");
  Json steps_ = Json::array();
  std::string place_;
};

}  // namespace

std::vector<std::pair<std::string, std::string>> list_presets() {
  std::vector<std::pair<std::string, std::string>> listed;
  for (const auto& [name, preset] : all_presets().items()) {
    if (preset.contains("for")) listed.emplace_back(name, preset.at("description"));
  }
  return listed;
}

std::string preset_for(const Loaded& loaded, bool audit) {
  const auto shape = shape_of(loaded);
  const auto labels = kind_of_labels(loaded);
  if (audit && labels != "classes") {
    throw Error(
        "needs_labels",
        "an audit needs labels of two or more classes; give them with --labels or --label-column");
  }
  Index classes = 0;
  for (const auto& column : loaded.labels) {
    classes = std::max(classes, column.labels.labels().classes.size());
  }
  for (const auto& [name, preset] : all_presets().items()) {
    if (!preset.contains("for") || classes > preset["for"].value("most_classes", classes)) continue;
    const auto has = [&, &meant = preset["for"]](const char* key, const std::string& word) {
      return std::ranges::count(require_texts(meant.at(key), key), word) > 0;
    };
    if (has("command", audit ? "audit" : "detect") && has("input", shape) && has("labels", labels))
      return name;
  }
  throw Error("no_preset",
              fmt::format("no preset fits input of the kind {} with labels {}; choose a --method",
                          shape, labels));
}

Json preset_steps(const std::string& name) {
  if (!all_presets().contains(name)) {
    std::vector<std::string> names;
    for (const auto& preset : list_presets()) names.push_back(preset.first);
    refuse_config("--preset", fmt::format("unknown preset \"{}\"; {}", name, suggest(name, names)),
                  "unknown_preset");
  }
  auto steps = Json::array();
  for (const auto& step : all_presets()[name].at("steps")) {
    const auto spliced =
        step.contains("include") ? preset_steps(step["include"]) : Json::array({step});
    steps.insert(steps.end(), spliced.begin(), spliced.end());
  }
  return steps;
}

Json method_steps(const std::string& method, const Loaded& loaded, bool audit,
                  const Registry& registry) {
  return MethodBuilder(loaded, audit, registry).build(method);
}

}  // namespace graphad
