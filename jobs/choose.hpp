// What `detect` and `audit` do: choose steps for the input, and fill them in.
#pragma once

#include "jobs/config.hpp"

namespace graphad {

class Presets;

/// Each may be left empty.
struct Choice {
  std::string preset;
  std::string method;            ///< One detector, with the preparation that it needs.
  std::string window;            ///< "5d", or a bare number for step times.
  std::vector<std::string> set;  ///< STEP.PARAMETER=VALUE
};

/// Refuses an unknown preset or method, before any data is read.
void check_names(const Choice& choice, const Registry& registry);

/// The method's steps, the preset's, or those of the preset that fits.
[[nodiscard]] Json chosen_steps(const Choice& choice, const Presets& presets,
                                const Dataset& dataset, const Registry& registry);

/// Applies one STEP.PARAMETER=VALUE to steps.
void set_parameter(Json& steps, const std::string& assignment, const Registry& registry);

/// For a step that an earlier version saved: gives it what each parameter was "before" it existed.
void add_earlier_parameters(Json& step, const StepType& type);

/// Sets the parameter "window" in every step that has it.
void set_window(Json& steps, const std::string& text, const Dataset& dataset,
                const Registry& registry);

}  // namespace graphad
