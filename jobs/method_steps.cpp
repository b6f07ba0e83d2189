#include "jobs/method_steps.hpp"

#include "jobs/tables_embedded.hpp"

namespace graphad {
namespace {

/// Appends steps, each connected to the latest values that fit, after those that make what it
/// lacks.
class MethodBuilder {
 public:
  MethodBuilder(const Dataset& dataset, bool audit, const Registry& registry)
      : registry_(registry), plan_(inputs_in(dataset), 0), task_(audit ? "audit" : "detect") {
    const auto* graph = dataset.find("graph");
    labelled_payments_ =
        graph != nullptr && graph->graph().directed && dataset.find("labels") != nullptr;
  }

  Json build(const std::string& method) {
    place_ = "--method " + method;
    for (const auto& step : rules_["before"].value(method, Json::array())) append(step);
    if (const auto& tuned = rules_["on_labelled_payments"];
        labelled_payments_ && tuned.contains(method)) {
      for (const auto& step : tuned[method]) append(step);
    } else {
      append({{"use", method}});
    }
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
    if (const auto& advice = rules_["needs"]; advice.contains(type)) {
      refuse_config(place_, "needs " + advice[type].get<std::string>(), ("needs_" + type).c_str());
    }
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
  bool labelled_payments_ = false;
  Json rules_ = parse_json(tables::methods, "methods");
  Json steps_ = Json::array();
  std::string place_;
};

}  // namespace

Json method_steps(const std::string& method, const Dataset& dataset, bool audit,
                  const Registry& registry) {
  return MethodBuilder(dataset, audit, registry).build(method);
}

}  // namespace graphad
