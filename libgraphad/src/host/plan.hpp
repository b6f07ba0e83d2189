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
  /// It runs only if something needs what it gives.
  bool optional = false;

  [[nodiscard]] bool reads(const std::string& value) const;
  /// Whether it reads the value, and more of it than the raw figures.
  [[nodiscard]] bool reads_whole(const std::string& value) const;
};

class Plan {
 public:
  Plan(std::vector<PlannedValue> inputs, std::uint64_t seed)
      : values_(std::move(inputs)), seed_(seed) {}

  /// Checks one item of "steps" and appends it; but leaves out an optional one that is disabled or
  /// has nothing to read. `place` starts each message.
  void add(const Json& step, const Registry& registry, const std::string& place);
  void add_all(const Json& steps, const Registry& registry, const std::string& place);
  /// Makes another value of the input known to the steps that follow.
  void add_input(const PlannedValue& value);
  /// For a model's steps: the version of each, by its name, that saved the model.
  void set_saved_versions(const std::map<std::string, std::string>& versions);

  /// Without the optional steps that none of these values, and no other step, depends on.
  [[nodiscard]] std::vector<PlannedStep> steps_needed_for(std::set<std::string> values) const;
  [[nodiscard]] std::vector<PlannedValue> inputs() const;

  [[nodiscard]] const std::vector<PlannedStep>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<PlannedValue>& values() const { return values_; }
  /// The latest value of a type, or null.
  [[nodiscard]] const PlannedValue* last(const std::string& type) const;
  /// Throws Error, with the nearest name, if there is no such value.
  [[nodiscard]] const PlannedValue& value(const std::string& name, const std::string& place) const;

  /// The steps with every name, connection and default written out.
  [[nodiscard]] Json to_json() const;

 private:
  void append(const Json& step, const Registry& registry, const std::string& place);
  [[nodiscard]] std::vector<const PlannedValue*> connect(const PortType& port, const Json& from,
                                                         const std::string& place) const;
  [[nodiscard]] const PlannedValue* only(const PortType& port, const std::string& step,
                                         const std::string& place) const;

  std::vector<PlannedValue> values_;
  std::vector<PlannedStep> steps_;
  std::uint64_t seed_;
};

}  // namespace graphad
