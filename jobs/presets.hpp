// The presets of jobs/presets, which are built into the library.
#pragma once

#include "jobs/config.hpp"

namespace graphad {

/// Names and descriptions, without the fragments that presets include.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> list_presets();

/// The name of the preset that is meant for this input. Throws Error if there is none.
[[nodiscard]] std::string preset_for(const Loaded& loaded, bool audit);

/// The steps of a preset or fragment, with what it includes spliced in.
[[nodiscard]] Json preset_steps(const std::string& name);

/// The steps that run one detector: first whatever makes the values that it reads, and afterwards
/// whatever turns its result into scores for the input's rows.
[[nodiscard]] Json method_steps(const std::string& method, const Loaded& loaded, bool audit,
                                const Registry& registry);

}  // namespace graphad
