#pragma once

#include <graphad/plugin.hpp>

#include "support/scaling.hpp"

namespace graphad::harmonic {

/// The input "features" in the space where distances are measured, as the parameters "standardise",
/// "clip" and "weights" say. Learns the scaling and the weights, or takes them from the model.
[[nodiscard]] Matrix embedded_rows(const Call& call);

/// Rows of that space that the model keeps under `name`. Throws Error if they are not sound.
[[nodiscard]] ConstMatrix load_embedded(const Arrays& model, const std::string& name,
                                        Index columns);

/// Throws Error unless it is finite.
[[nodiscard]] Scaling load_scaling(const Arrays& model, Index columns);

}  // namespace graphad::harmonic
