#include "jobs/config.hpp"

#include <fmt/core.h>

#include <graphad/frame.hpp>

#include "formats/sink/values.hpp"
#include "jobs/input/options.hpp"
#include "jobs/option_table.hpp"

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

/// A value is saved to one file.
Json output_option(const std::string& key) {
  return configuration_options().value("/output/" + key,
                                       Json{{"type", "string"}, {"path", "write"}});
}

Json complete_output(Json output, const std::filesystem::path& base, const std::string& place) {
  std::vector<std::string> allowed;
  for (const auto& key : keys_of(configuration_options())) {
    if (key.starts_with("/output/")) allowed.push_back(key.substr(key.rfind('/') + 1));
  }
  std::ranges::copy_if(keys_of(output), std::back_inserter(allowed), names_a_value);
  require_keys(output, allowed, place);

  for (const auto& key : keys_of(output)) {
    const auto at = fmt::format("{}/{}", place, key);
    const auto option = output_option(key);
    auto& given = output[key];
    if (option["type"] == "count")
      given = std::min<std::uint64_t>(whole_number(given, at), INT32_MAX);
    if (!option.contains("path")) continue;
    const auto paths = option["type"] == "strings" ? require_texts(given, at)
                                                   : std::vector{require_text(given, at)};
    if (std::ranges::count(paths, "") > 0) refuse_config(at, "needs a file name");
    if (paths.size() == 1) given = paths[0];
    if (names_a_value(key) && given != "-") {
      given = std::filesystem::absolute(base / paths[0]).lexically_normal();
    }
  }
  return output;
}

/// Like a merge patch, but a section that is only a path keeps it.
void lay_over(Json& configuration, Json arguments) {
  make_paths_absolute(arguments, {});
  for (const auto& name : input_sections()) {
    const auto at = Json::json_pointer("/input") / name;
    if (arguments.contains(at) && configuration.contains(at) && configuration[at].is_string()) {
      configuration[at] = Json{{"path", configuration[at]}};
    }
  }
  for (const char* key : {"task", "seed", "input", "output"}) {
    if (arguments.contains(key)) configuration[key].merge_patch(arguments[key]);
  }
}

/// Whether a step says something that only the input can settle.
bool depends_on_input(const Json& step, const std::vector<PlannedValue>& expected) {
  if (step.contains("include") || step.contains("if") || step.contains("unless")) return true;
  if (!step.contains("from")) return false;
  for (const auto& names : step["from"]) {
    for (const auto& name : names) {  // A string is a range of itself.
      if (!name.is_string() || !name.get<std::string>().starts_with("input.")) continue;
      if (std::ranges::count(expected, name.get<std::string>(), &PlannedValue::name) == 0)
        return true;
    }
  }
  return false;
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

}  // namespace

Config Config::of(Json json, const std::filesystem::path& base, std::string source,
                  const Json& arguments) {
  for (const char* key : {"modules", "plugins", "libraries", "registry"}) {
    if (json.contains(key)) refuse_library(source + "/" + key);
  }
  if (json.is_object() && json.value("version", Json(1)) != 1) {
    refuse_config(source + "/version", "this graphad reads version 1; write 1, or upgrade graphad");
  }
  require_keys(json, {"$schema", "version", "task", "seed", "input", "steps", "output"}, source);
  lay_over(json, arguments);
  const auto task = json.value("task", Json("detect"));
  if (task != "detect" && task != "audit") {
    refuse_config(source + "/task", R"(must be "detect" or "audit")");
  }

  Config config{.base = base,
                .audit = task == "audit",
                .seed = whole_number(json.value("seed", Json(0)), source + "/seed")};
  if (json.contains("input")) config.input = complete_input(json["input"], base, source + "/input");
  config.steps = json.value("steps", Json::array());
  if (!config.steps.is_array()) refuse_config(source + "/steps", "must be a list [...]");
  Json output{
      {"output", complete_output(json.value("output", Json::object()), base, source + "/output")}};
  make_paths_absolute(output, base);
  config.output = output["output"];
  config.source = std::move(source);
  return config;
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
  std::erase_if(keys,
                [](const auto& key) { return output_option(key).value("path", "") != "write"; });
  return keys;
}

std::optional<std::vector<PlannedValue>> expected_inputs(const Config& config,
                                                         const InMemory& memory) {
  const auto given = [&](const char* key) { return !config.input.value(key, Json()).is_null(); };
  const auto may_have_attributes = [&](const std::string& path) {
    return memory.contains(path) ? memory.at(path)->nodes.has_value() : may_be_graphml(path);
  };
  const bool attributes =
      given("graph") &&
      std::ranges::any_of(require_texts(config.input["graph"]["path"], config.source),
                          may_have_attributes);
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
  if (values.empty()) {
    refuse_config(config.source + "/input",
                  R"(names no data; give a "graph", a "table" or "graphs")");
  }

  const Json configuration{{"input", config.input}};
  for (const auto& option : configuration_options()) {
    if (option.contains("gives") && !value_given(option, configuration).is_null()) return {};
  }
  for (const auto& step : config.steps) {
    if (depends_on_input(step, values)) return {};
  }
  return values;
}

std::vector<PlannedValue> inputs_in(const Dataset& dataset) {
  std::vector<PlannedValue> values;
  values.reserve(dataset.values.size());
  for (const auto& [name, value] : dataset.values) {
    const bool own_rows = value.rows && value.rows != dataset.rows;
    values.push_back({name, value.type, own_rows ? value.rows->name : "input"});
  }
  return values;
}

Dataset without_blank_verdicts(Dataset dataset, const Config& config) {
  const auto& columns = dataset.label_columns;
  if (config.audit || !config.steps.empty() || columns.size() != 1 || columns[0].name != "verdict")
    return dataset;
  const auto is_known = [](auto label) { return label != LabelsView::unknown; };
  if (std::ranges::any_of(columns[0].labels.labels().label, is_known)) return dataset;
  dataset.label_columns.clear();
  dataset.values.erase("input.labels");
  return dataset;
}

void check_outputs(const Config& config, const Plan& plan) {
  for (const auto& key : config.written_keys()) {
    const auto place = fmt::format("{}/output/{}", config.source, key);
    if (names_a_value(key)) {
      require_savable(plan.value(key, place).type, config.paths(key)[0], place);
    } else if (key == "model") {
      std::ranges::for_each(plan.steps(), require_scores_new_data);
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

}  // namespace graphad
