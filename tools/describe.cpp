// Prints the commands, or the steps, as JSON: what manual.py and reference.py write pages from.
#include <graphad/error.hpp>
#include <iostream>

#include "cli/command.hpp"
#include "host/json.hpp"
#include "jobs/input/options.hpp"
#include "jobs/presets.hpp"
#include "jobs/reference.hpp"
#include "jobs/version.hpp"

namespace graphad {
namespace {

Json described_commands() {
  constexpr std::array kinds{"text", "texts", "count", "on", "off"};
  auto all = Json::array();
  for (const auto& command : cli::commands()) {
    auto flags = Json::array();
    for (const auto& group : command.groups) {
      for (const auto& flag : group.flags) {
        flags.push_back({{"group", group.title},
                         {"names", flag.names},
                         {"pointer", flag.pointer},
                         {"kind", kinds.at(flag.kind)},
                         {"value", flag.value},
                         {"help", flag.help},
                         {"required", flag.required}});
      }
    }
    all.push_back({{"name", command.name},
                   {"summary", command.summary},
                   {"examples", command.examples},
                   {"flags", flags}});
  }
  auto presets = Json::object();
  for (const auto& [name, description] : list_presets()) presets[name] = description;
  return {{"version", version_text},
          {"commands", all},
          {"presets", presets},
          {"input", input_options()}};
}

/// The manifests, with "words" added to each step, port and parameter.
Json described_steps() {
  const auto registry = Registry::installed();
  auto all = Json::array();
  for (const auto& name : registry.names()) {
    const auto step = find_step(registry, name, name);
    auto& manifest = all.emplace_back(*step->manifest);
    manifest["module"] = std::filesystem::path(step->module).stem().string();
    manifest["words"] = abilities_in_words(*step);
    for (const auto& in : step->inputs) manifest["inputs"][in.name]["words"] = port_in_words(in);
    for (const auto& out : step->outputs) {
      manifest["outputs"][out.name]["words"] = port_in_words(out);
    }
    for (auto& parameter : manifest["parameters"]) parameter["words"] = range_in_words(parameter);
  }
  return all;
}

}  // namespace
}  // namespace graphad

int main(int argc, char** argv) try {
  const bool steps = argc > 1 && std::string_view(argv[1]) == "steps";
  std::cout << graphad::pretty(steps ? graphad::described_steps() : graphad::described_commands());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
