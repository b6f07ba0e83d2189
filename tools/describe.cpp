// Prints the commands, or the steps, as JSON: what manual.py and reference.py write pages from.
#include <graphad/error.hpp>
#include <iostream>

#include "cli/reference.hpp"
#include "jobs/input/options.hpp"
#include "jobs/presets.hpp"

namespace graphad {
namespace {

Json described_commands() {
  return {{"version", version()},
          {"commands", command_table()},
          {"presets", Presets(Registry()).descriptions()},
          {"input", input_options()},
          {"keys", configuration_options()}};
}

/// The manifests, with "words" added to each step, port and parameter.
Json described_steps() {
  const auto registry = Registry::installed();
  auto all = Json::array();
  for (const auto& name : registry.names()) {
    const auto step = find_step(registry, name, name);
    auto& manifest = all.emplace_back(*step->manifest);
    manifest["module"] = std::filesystem::path(step->module).stem().string();
    manifest["words"] = cli::abilities_in_words(manifest);
    for (const char* side : {"inputs", "outputs"}) {
      for (auto& port : manifest[side]) port["words"] = cli::port_in_words(port);
    }
    for (auto& each : manifest["parameters"]) each["words"] = cli::range_in_words(each);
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
