#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "jobs/presets.hpp"
#include "jobs/reference.hpp"

namespace graphad::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string section(std::string_view title, const Table& rows) {
  return rows.empty() ? "" : fmt::format("{}:\n{}\n", title, table_of(rows, terminal_width()));
}

std::string describe_step(const StepType& step) {
  const auto& manifest = *step.manifest;
  Table about{
      {fmt::format("{} {}: {}", step.name, step.version, manifest["summary"].get<std::string>())}};
  if (manifest.contains("description"))
    about.push_back({require_text(manifest["description"], step.name)});
  about.push_back({abilities_in_words(step)});

  const auto ports = [&](const char* side, const std::vector<PortType>& all) {
    Table rows;
    for (const auto& port : all) {
      rows.push_back(
          {"", port.name, port_in_words(port), manifest[side][port.name].value("description", "")});
    }
    return rows;
  };
  Table parameters;
  for (const auto& [name, declared] : step.parameters().items()) {
    parameters.push_back({"", name, declared["default"].dump(),
                          fmt::format("{} ({})", declared["description"].get<std::string>(),
                                      range_in_words(declared))});
  }
  return table_of(about, terminal_width()) + '\n' + section("Reads", ports("inputs", step.inputs)) +
         section("Gives", ports("outputs", step.outputs)) +
         section("Parameters and their defaults", parameters);
}

}  // namespace

void run_plugins(const Invocation& invocation) {
  const auto registry = invocation.registry();
  if (invocation.has("name")) {
    const auto step = find_step(registry, invocation.text("name"), "plugins");
    return print(invocation.has("json") ? pretty(*step->manifest) : describe_step(*step));
  }
  auto manifests = Json::array();
  Table steps;
  for (const auto& name : registry.names()) {
    manifests.push_back(*find_step(registry, name, name)->manifest);
    steps.push_back({"", name, manifests.back()["summary"]});
  }
  if (invocation.has("json")) return print(pretty(manifests));
  Table presets;
  for (const auto& [name, description] : list_presets()) presets.push_back({"", name, description});
  print(section("Steps", steps) + section("Presets", presets) +
        "`graphad plugins NAME` describes a step.\n");
}

}  // namespace graphad::cli
