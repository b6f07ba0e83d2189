#include "jobs/config.hpp"

#include <fmt/core.h>

#include "formats/write/values.hpp"

namespace graphad {
namespace {

bool names_a_value(const std::string& key) { return key.find('.') != std::string::npos; }

bool may_be_graphml(const std::string& path) {
  const auto name = std::filesystem::path(path).filename().string();
  return name == "-" || name.find(".graphml") != std::string::npos ||
         name.find(".xml") != std::string::npos;
}

std::uint64_t whole_number(const Json& json, const std::string& place) {
  if (!json.is_number_integer() || (!json.is_number_unsigned() && json.get<Index>() < 0)) {
    refuse_config(place, "must be a whole number, 0 or more");
  }
  return json.get<std::uint64_t>();
}

Json complete_output(const Json& output, const std::filesystem::path& base,
                     const std::string& place) {
  std::vector<std::string> allowed{"scores",   "top",     "report", "truth",
                                   "patterns", "summary", "model"};
  std::ranges::copy_if(keys_of(output), std::back_inserter(allowed), names_a_value);
  require_keys(output, allowed, place);

  auto complete = Json::object();
  for (const auto& key : keys_of(output)) {
    const auto at = fmt::format("{}/{}", place, key);
    if (key == "top") {
      complete[key] = std::min<std::uint64_t>(whole_number(output[key], at), INT32_MAX);
      continue;
    }
    auto paths = key == "scores" ? require_texts(output[key], at)
                                 : std::vector{require_text(output[key], at)};
    for (auto& path : paths) {
      if (path.empty()) refuse_config(at, "needs a file name");
      if (path != "-") path = std::filesystem::absolute(base / path).lexically_normal();
    }
    complete[key] = paths.size() == 1 ? Json(paths[0]) : Json(paths);
  }
  return complete;
}

/// Patterns are written as the input's payments, so those of another graph would cite wrong lines.
void require_patterns_of_input(const Plan& plan, const std::string& place) {
  const auto* patterns = plan.last("patterns");
  for (const auto& step : plan.steps()) {
    if (patterns == nullptr || !patterns->name.starts_with(step.name + ".")) continue;
    if (step.reads("input.graph")) continue;
    refuse_config(place, fmt::format("can only show patterns of input.graph, which \"{}\" does "
                                     "not read; save {} as .json instead",
                                     step.name, patterns->name));
  }
}

void check_outputs(const Config& config, const Plan& plan) {
  for (const auto& key : config.written_keys()) {
    const auto place = fmt::format("{}/output/{}", config.source, key);
    if (names_a_value(key)) {
      require_savable(plan.value(key, place).type, config.paths(key)[0], place);
    } else if (key == "model") {
      for (const auto& step : plan.steps()) require_scores_new_data(step);
    } else if (key != "summary") {
      const auto* type = key == "patterns" ? "patterns" : "scores";
      if (plan.last(type) == nullptr) {
        refuse_config(place, fmt::format("no step gives {}; add one that does", type),
                      "nothing_to_write");
      }
      if (key != "scores" || std::ranges::any_of(config.paths(key), may_be_graphml)) {
        require_patterns_of_input(plan, place);
      }
    }
  }
}

}  // namespace

Config Config::of(const Json& json, const std::filesystem::path& base, std::string source) {
  for (const char* key : {"modules", "plugins", "libraries", "registry"}) {
    if (json.contains(key)) refuse_library(source + "/" + key);
  }
  if (json.is_object() && json.value("version", Json(1)) != 1) {
    refuse_config(source + "/version", "this graphad reads version 1; write 1, or upgrade graphad");
  }
  require_keys(json, {"$schema", "version", "task", "seed", "input", "steps", "output"}, source);
  const auto task = json.value("task", Json("detect"));
  if (task != "detect" && task != "audit")
    refuse_config(source + "/task", R"(must be "detect" or "audit")");

  Config config{.audit = task == "audit",
                .seed = whole_number(json.value("seed", Json(0)), source + "/seed")};
  if (json.contains("input")) config.input = complete_input(json["input"], base, source + "/input");
  config.steps = json.value("steps", Json::array());
  if (!config.steps.is_array()) refuse_config(source + "/steps", "must be a list [...]");
  config.output = complete_output(json.value("output", Json::object()), base, source + "/output");
  config.source = std::move(source);
  return config;
}

Config Config::read(const std::filesystem::path& file) {
  return of(read_json(file), std::filesystem::absolute(file).parent_path(), file.string() + ": ");
}

Json Config::to_json(const Plan& plan) const {
  return {{"version", 1},
          {"task", audit ? "audit" : "detect"},
          {"seed", seed},
          {"input", input},
          {"steps", plan.to_json()},
          {"output", output}};
}

std::vector<std::filesystem::path> Config::paths(const std::string& key) const {
  const auto texts = require_texts(output.value(key, Json::array()), source);
  return {texts.begin(), texts.end()};
}

std::vector<std::string> Config::written_keys() const {
  auto keys = keys_of(output);
  std::erase_if(keys, [](const auto& key) { return key == "top" || key == "truth"; });
  return keys;
}

std::vector<PlannedValue> expected_inputs(const Config& config) {
  const auto given = [&](const char* key) { return !config.input.value(key, Json()).is_null(); };
  // Of the graph formats, only GraphML can hold features too.
  const bool attributes =
      given("graph") &&
      std::ranges::any_of(require_texts(config.input["graph"]["path"], config.source),
                          may_be_graphml);
  std::vector<PlannedValue> values;
  for (const auto& [key, type] : {std::pair{"graph", "graph"},
                                  {"table", "features"},
                                  {"labels", "labels"},
                                  {"graphs", "subgraphs"}}) {
    if (given(key) || (attributes && key == std::string_view("table"))) {
      values.push_back(
          {.name = fmt::format("input.{}", type), .type = type, .uncertain = !given(key)});
    }
  }
  return values;
}

std::vector<PlannedValue> inputs_in(const Loaded& loaded) {
  std::vector<PlannedValue> values;
  if (loaded.graph) values.push_back({"input.graph", "graph"});
  if (loaded.features) values.push_back({"input.features", "features"});
  if (!loaded.labels.empty()) values.push_back({"input.labels", "labels"});
  if (loaded.subgraphs) values.push_back({"input.subgraphs", "subgraphs"});
  return values;
}

Plan plan_of(const Config& config, std::vector<PlannedValue> inputs, const Registry& registry) {
  if (inputs.empty()) {
    refuse_config(config.source + "/input",
                  R"(names no data; give a "graph", a "table" or "graphs")");
  }
  Plan plan(std::move(inputs), config.seed);
  for (std::size_t i = 0; i < config.steps.size(); ++i) {
    plan.add(config.steps[i], registry, fmt::format("{}/steps/{}", config.source, i));
  }
  check_outputs(config, plan);
  return plan;
}

}  // namespace graphad
