#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "cli/command.hpp"
#include "cli/reference.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string section(std::string_view title, const Table& rows) {
  return rows.empty() ? "" : fmt::format("{}:\n{}\n", title, table_of(rows, terminal_width()));
}

/// The types of the ports that are always in use.
std::set<std::string> port_types(const Json& ports) {
  std::set<std::string> types;
  for (const auto& port : ports) {
    if (!port.value("optional", false)) types.insert(port["type"].get<std::string>());
  }
  return types;
}

/// A detector judges rows from data. A helper prepares data, or works on what detectors gave.
bool is_detector(const Json& manifest) {
  const auto judges = [&](const char* side) {
    const auto types = port_types(manifest[side]);
    return types.contains("scores") || types.contains("evidence");
  };
  return judges("outputs") && !judges("inputs");
}

/// What the user must give. `--method` makes the other inputs from any data.
std::string needs_in_words(const Json& manifest) {
  if (manifest.contains("needs")) return require_text(manifest["needs"], "needs");
  static const std::map<std::string, std::string> words{{"dictionary", ""},
                                                        {"features", ""},
                                                        {"graph", "a graph"},
                                                        {"labels", "--labels"},
                                                        {"links", "--link"},
                                                        {"owners", "--owner"},
                                                        {"payments", "--rank payments"},
                                                        {"subgraphs", "a graph or --graphs"}};
  auto types = port_types(manifest["inputs"]);
  if (types.contains("payments")) types.erase("graph");
  std::vector<std::string> needs;
  needs.reserve(types.size());
  for (const auto& type : types) needs.push_back(words.contains(type) ? words.at(type) : type);
  std::erase(needs, "");
  return needs.empty() ? "any input" : fmt::format("{}", fmt::join(needs, ", "));
}

std::string purpose_in_words(const Json& manifest) {
  return require_text(manifest[manifest.contains("good_for") ? "good_for" : "summary"], "good_for");
}

std::string describe_step(const Json& manifest) {
  const auto text = [&](const char* key) { return require_text(manifest[key], key); };
  Table about{{fmt::format("{} {}: {}", text("name"), text("version"), text("summary"))}};
  if (manifest.contains("description")) about.push_back({text("description")});
  if (manifest.contains("good_for")) about.push_back({"Good for: " + text("good_for")});
  if (is_detector(manifest)) about.push_back({fmt::format("Needs: {}.", needs_in_words(manifest))});
  about.push_back({abilities_in_words(manifest)});

  const auto ports = [&](const char* side) {
    Table rows;
    for (const auto& [name, port] : manifest[side].items()) {
      rows.push_back({"", name, port_in_words(port), port.value("description", "")});
    }
    return rows;
  };
  Table parameters;
  for (const auto& [name, declared] : manifest["parameters"].items()) {
    parameters.push_back({"", name, declared["default"].dump(),
                          fmt::format("{} ({})", declared["description"].get<std::string>(),
                                      range_in_words(declared))});
  }
  return table_of(about, terminal_width()) + '\n' + section("Reads", ports("inputs")) +
         section("Gives", ports("outputs")) + section("Parameters and their defaults", parameters);
}

}  // namespace

void show_steps(const Invocation& invocation, const Result& result) {
  const auto found = Json::parse(result.summary());
  const bool json = invocation.own.contains("json");
  if (invocation.options.contains("name"))
    return print(json ? pretty(found) : describe_step(found));
  if (json) return print(pretty(found["steps"]));

  Table detectors{{"", "NAME", "NEEDS", "GOOD FOR"}};
  Table helpers;
  for (const auto& step : found["steps"]) {
    if (is_detector(step)) {
      detectors.push_back({"", step["name"], needs_in_words(step), purpose_in_words(step)});
    } else {
      helpers.push_back({"", step["name"], step["summary"]});
    }
  }
  Table presets;
  for (const auto& [name, description] : found["presets"].items())
    presets.push_back({"", name, description});
  print(section("Detectors, to run with --method NAME", detectors) +
        section("Helpers, which prepare data or work on scores", helpers) +
        section("Presets", presets) + "`graphad plugins NAME` describes a step.\n");
}

}  // namespace graphad::cli
