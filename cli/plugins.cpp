#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/reference.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string section(std::string_view title, const Table& rows) {
  return rows.empty() ? "" : fmt::format("{}:\n{}\n", title, table_of(rows, terminal_width()));
}

std::string describe_step(const Json& manifest) {
  const auto text = [&](const char* key) { return require_text(manifest[key], key); };
  Table about{{fmt::format("{} {}: {}", text("name"), text("version"), text("summary"))}};
  if (manifest.contains("description")) about.push_back({text("description")});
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

  Table steps;
  for (const auto& step : found["steps"]) steps.push_back({"", step["name"], step["summary"]});
  Table presets;
  for (const auto& [name, description] : found["presets"].items())
    presets.push_back({"", name, description});
  print(section("Steps", steps) + section("Presets", presets) +
        "`graphad plugins NAME` describes a step.\n");
}

}  // namespace graphad::cli
