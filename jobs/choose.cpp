#include "jobs/choose.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "jobs/presets.hpp"

namespace graphad {
namespace {

std::string name_of_step(const Json& step) { return step.value("as", step.at("use")); }

/// Appends a fragment that works on the finished scores, and on the graph and labels of the input.
void append_fragment(Json& steps, const std::string& fragment, const Loaded& loaded,
                     const Registry& registry) {
  Plan plan(inputs_in(loaded), 0);
  for (const auto& step : steps) plan.add(step, registry, "the step " + name_of_step(step));
  if (plan.last("scores") == nullptr || plan.last("scores")->rows != "input") return;
  const auto enabled = registry.names();
  for (auto step : preset_steps(fragment)) {
    if (std::ranges::count(enabled, step["use"].get<std::string>()) == 0) continue;
    for (const auto& port : find_step(registry, step["use"], fragment)->inputs) {
      if (step["from"].contains(port.name)) continue;
      if (port.type == "scores") step["from"][port.name] = plan.last("scores")->name;
      if (port.type == "graph") step["from"][port.name] = "input.graph";
      if (port.type == "labels") {
        step["from"][port.name] = loaded.labels.empty() ? Json() : Json("input.labels");
      }
    }
    plan.add(step, registry, fragment);
    steps.push_back(std::move(step));
  }
}

/// Sets a parameter in every step that has it.
void set_everywhere(Json& steps, const char* parameter, const Json& value,
                    const Registry& registry) {
  for (auto& step : steps) {
    if (find_step(registry, step["use"], "preset")->parameters().contains(parameter)) {
      step["with"][parameter] = value;
    }
  }
}

}  // namespace

double parse_window(const std::string& text, bool dated) {
  const auto place = "--window " + text;
  double length = 0;
  const auto* end = std::from_chars(text.data(), text.data() + text.size(), length).ptr;
  const std::string unit(end, text.data() + text.size());
  static const std::map<std::string, double> seconds{
      {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}};
  if (!(length > 0) || !seconds.contains(unit) || !std::isfinite(length * seconds.at(unit))) {
    refuse_config(place, "is not a length of time; write it like 90m, 12h, 5d or 2w");
  }
  if (dated == unit.empty()) {
    refuse_config(place, dated ? "the times are dates, so add a unit: s, m, h, d or w"
                               : "the times are step numbers, so give a number with no unit");
  }
  return length * seconds.at(unit);
}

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
  if (!choice.preset.empty()) std::ignore = preset_steps(choice.preset);
  if (!choice.method.empty()) std::ignore = find_step(registry, choice.method, "--method");
}

Json choose_steps(const Choice& choice, const Config& config, const Loaded& loaded,
                  const Registry& registry) {
  check_names(choice, registry);
  if (!loaded.graph && (config.output.contains("patterns") || !choice.window.empty())) {
    refuse_config("--patterns and --window", "need a graph of transactions as input");
  }
  auto steps =
      !choice.method.empty()
          ? method_steps(choice.method, loaded, config.audit, registry)
          : preset_steps(choice.preset.empty() ? preset_for(loaded, config.audit) : choice.preset);
  if (loaded.graph) {
    if (config.output.contains("patterns") || (config.output.contains("report") && !config.audit)) {
      append_fragment(steps, "patterns", loaded, registry);
    }
    if (!config.audit) append_fragment(steps, "cases", loaded, registry);
  }
  if (!choice.window.empty()) {
    const auto graph = loaded.graph->graph();
    if (graph.time.empty()) {
      refuse_config("--window", "the input has no times; name their column with --time");
    }
    set_everywhere(steps, "window", parse_window(choice.window, graph.dated), registry);
  }
  if (config.top() > 0) set_everywhere(steps, "alerts", config.top(), registry);
  for (const auto& assignment : choice.set) set_parameter(steps, assignment, registry);
  return steps;
}

}  // namespace graphad
