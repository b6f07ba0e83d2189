#include "host/step_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "host/json.hpp"

namespace graphad {
namespace {

std::vector<PortType> read_ports(const Json& ports, const std::string& place) {
  std::vector<PortType> read;
  for (const auto& name : keys_of(ports)) {
    require_name(name, place);
    const auto& port = ports.at(name);
    read.push_back({name, port.at("type").get<std::string>(), port.value("rows", "main"),
                    port.value("optional", false), port.value("many", false),
                    port.value("raw", false)});
  }
  return read;
}

}  // namespace

const Json& StepType::parameters() const { return manifest->at("parameters"); }

void require_name(const std::string& name, const std::string& place) {
  constexpr auto allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  if (name.empty() || name.find_first_not_of(allowed) != std::string::npos) {
    refuse_config(place,
                  fmt::format("\"{}\" cannot be a name; use letters, digits, _ and -", name));
  }
}

StepType read_step(const graphad_step& step, const std::string& module) {
  StepType type{.module = module};
  // A step built against an earlier header is shorter; what it lacks stays null.
  std::memcpy(&type.functions, &step, std::min(step.size, sizeof(graphad_step)));
  const auto& functions = type.functions;
  if (functions.manifest == nullptr || functions.run == nullptr) {
    refuse_config(module, "a step lacks its size, manifest or run function", "bad_plugin");
  }
  if (type.streams() && !(functions.push && functions.save && functions.close)) {
    refuse_config(module, "a step that streams needs open, push, save and close", "bad_plugin");
  }

  auto manifest = parse_json(functions.manifest, module + ": a manifest");
  try {
    type.name = manifest.at("name").get<std::string>();
    const auto place = fmt::format("{}: the manifest of {}", module, type.name);
    require_name(type.name, module);
    type.version = manifest.at("version").get<std::string>();
    std::ignore = require_text(manifest.at("summary"), place + "/summary");
    type.inputs = read_ports(manifest.at("inputs"), place + "/inputs");
    type.outputs = read_ports(manifest.at("outputs"), place + "/outputs");
    type.scores_new_data = manifest.value("scores_new_data", false);
    manifest["scores_new_data"] = type.scores_new_data;
    manifest["streams"] = type.streams();
    manifest.emplace("parameters", Json::object());
    for (const auto& parameter : manifest["parameters"]) {
      std::ignore = require_text(parameter.at("description"), place + "/parameters");
    }
    std::ignore =
        complete_parameters(manifest["parameters"], Json::object(), place + "/parameters");
  } catch (const Json::exception& error) {
    refuse_config(module,
                  fmt::format("the manifest of \"{}\" is incomplete: {}", type.name, error.what()),
                  "bad_plugin");
  }
  type.manifest = std::make_shared<const Json>(std::move(manifest));
  return type;
}

StepType alias_of(StepType step, const std::string& name, const Json& defaults,
                  const std::string& place) {
  require_name(name, place);
  auto manifest = *step.manifest;
  const auto complete = complete_parameters(step.parameters(), defaults, place + "/with");
  for (const auto& key : keys_of(complete)) manifest["parameters"][key]["default"] = complete[key];
  manifest["alias_of"] = step.name;
  manifest["name"] = step.name = name;
  step.manifest = std::make_shared<const Json>(std::move(manifest));
  return step;
}

}  // namespace graphad
