#include "jobs/choose.hpp"

#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "jobs/method_steps.hpp"
#include "jobs/presets.hpp"

namespace graphad {
namespace {

std::string name_of_step(const Json& step) { return step.value("as", step.at("use")); }

}  // namespace

void set_parameter(Json& steps, const std::string& assignment, const Registry& registry) {
  const auto place = "--set " + assignment;
  const auto dot = assignment.find('.');
  const auto equals = assignment.find('=');
  if (equals == std::string::npos || dot > equals)
    refuse_config(place, "write it as STEP.PARAMETER=VALUE");
  const auto name = assignment.substr(0, dot);
  const auto parameter = assignment.substr(dot + 1, equals - dot - 1);
  const auto text = assignment.substr(equals + 1);

  std::vector<std::string> names;
  std::ranges::transform(steps, std::back_inserter(names), name_of_step);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    refuse_config(place, fmt::format("this run has no step \"{}\"; {}", name, suggest(name, names)),
                  "unknown_step");
  }
  auto& step = steps[found - names.begin()];
  const auto& declared = find_step(registry, step["use"], place)->parameters();
  const bool is_word = declared.contains(parameter) && declared[parameter]["type"] == "string";
  step["with"][parameter] = is_word || !Json::accept(text) ? Json(text) : parse_json(text, place);
  std::ignore = complete_parameters(declared, step["with"], "--set " + name);
}

void check_names(const Choice& choice, const Registry& registry) {
  if (!choice.preset.empty() && !choice.method.empty()) {
    refuse_config("--preset and --method", "each chooses the steps; give one of them");
  }
  if (!choice.preset.empty()) Presets(registry).require(choice.preset);
  if (!choice.method.empty()) std::ignore = find_step(registry, choice.method, "--method");
}

Json chosen_steps(const Choice& choice, const Presets& presets, const Dataset& dataset,
                  const Registry& registry) {
  if (!choice.method.empty()) {
    return method_steps(choice.method, dataset, presets.situation().audit, registry);
  }
  const Json include{{"include", choice.preset.empty() ? "default" : choice.preset}};
  return presets.expand(Json::array({include}), {}, "");
}

void add_earlier_parameters(Json& step, const StepType& type) {
  for (const auto& [parameter, declared] : type.parameters().items()) {
    if (declared.contains("before")) step["with"].emplace(parameter, Json(declared["before"]));
  }
}

void set_window(Json& steps, const std::string& text, const Dataset& dataset,
                const Registry& registry) {
  if (dataset.find("graph") == nullptr) {
    refuse_config("--window", "needs a graph of transactions as input");
  }
  const auto graph = dataset.find("graph")->graph();
  if (graph.time.empty()) {
    refuse_config("--window", "the input has no times; name their column with --time");
  }
  const double window = parse_duration(text, graph.dated, "--window");
  for (auto& step : steps) {
    if (find_step(registry, step["use"], "--window")->parameters().contains("window")) {
      step["with"]["window"] = window;
    }
  }
}

}  // namespace graphad
