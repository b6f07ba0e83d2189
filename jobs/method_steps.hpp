#pragma once

#include "jobs/config.hpp"

namespace graphad {

/// The steps that run one detector: first whatever makes the values that it reads, and afterwards
/// whatever turns its result into scores for the input's rows. methods.json has the rules.
[[nodiscard]] Json method_steps(const std::string& method, const Dataset& dataset, bool audit,
                                const Registry& registry);

}  // namespace graphad
