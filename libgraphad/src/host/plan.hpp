// From the "steps" of a configuration to steps whose every port is connected.
#pragma once

#include <graphad/registry.hpp>

#include "host/step_call.hpp"

namespace graphad {

/// A value that will exist when the steps run.
struct PlannedValue {
  std::string name;  ///< STEP.PORT
  std::string type;
  std::string rows = "input";  ///< The step that brings its rows.
  /// Whether the input holds it shows only once that is read. Connected only for lack of another.
  bool uncertain = false;
};

struct PlannedStep : Step {
  /// For each input port of the step's type, in order, the names of its values.
  std::vector<std::vector<std::string>> from;

  [[nodiscard]] bool reads(const std::string& value) const;
};

class Plan {
 public:
  Plan(std::vector<PlannedValue> inputs, std::uint64_t seed)
      : values_(std::move(inputs)), seed_(seed) {}

  /// Checks one item of "steps" and appends it. `place` starts each message.
  void add(const Json& step, const Registry& registry, const std::string& place);

  [[nodiscard]] const std::vector<PlannedStep>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<PlannedValue>& values() const { return values_; }
  /// The latest value of a type, or null.
  [[nodiscard]] const PlannedValue* last(const std::string& type) const;
  /// Throws Error, with the nearest name, if there is no such value.
  [[nodiscard]] const PlannedValue& value(const std::string& name, const std::string& place) const;

  /// The steps with every name, connection and default written out.
  [[nodiscard]] Json to_json() const;

 private:
  [[nodiscard]] std::vector<const PlannedValue*> connect(const PortType& port, const Json& from,
                                                         const std::string& place) const;
  [[nodiscard]] const PlannedValue* only(const PortType& port, const std::string& step,
                                         const std::string& place) const;

  std::vector<PlannedValue> values_;
  std::vector<PlannedStep> steps_;
  std::uint64_t seed_;
};

}  // namespace graphad
