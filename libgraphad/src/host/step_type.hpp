#pragma once

#include <graphad/plugin.h>

#include <memory>
#include <string>
#include <vector>

#include "host/json_fwd.hpp"

namespace graphad {

struct PortType {
  std::string name;
  std::string type;
  std::string rows;  ///< The group of rows; see docs/values.md.
  bool optional = false;
  bool many = false;
  bool raw = false;  ///< Of features, the step does not read `values`.
};

/// A step as the registry knows it: its manifest, checked, and its functions.
struct StepType {
  std::string name;
  std::string version;
  std::string module;  ///< Where it came from, for messages.
  std::vector<PortType> inputs;
  std::vector<PortType> outputs;
  bool scores_new_data = false;
  std::shared_ptr<const Json> manifest;
  graphad_step functions{};

  [[nodiscard]] const Json& parameters() const;
  [[nodiscard]] bool streams() const { return functions.open != nullptr; }
};

/// Throws Error, naming the module, if the manifest or the functions are not as documented.
[[nodiscard]] StepType read_step(const graphad_step& step, const std::string& module);

/// The same step under another name, with other defaults.
[[nodiscard]] StepType alias_of(StepType step, const std::string& name, const Json& defaults,
                                const std::string& place);

class Registry;

/// Throws Error, with the nearest name, if the step is unknown or disabled.
[[nodiscard]] std::shared_ptr<const StepType> find_step(const Registry& registry,
                                                        const std::string& name,
                                                        const std::string& place);

[[noreturn]] void refuse_library(const std::string& place);

/// Refuses a name that could not stand in STEP.PORT.
void require_name(const std::string& name, const std::string& place);

}  // namespace graphad
