// Whether new data is like the data that a model learnt from.
#pragma once

#include "host/json_fwd.hpp"
#include "host/monitor.hpp"
#include "host/pipeline.hpp"

namespace graphad {

/// A few figures of the input's values, for a model to keep: the period, the usual amount, the
/// categories of the payments, and the middle of each column of the table.
[[nodiscard]] Json data_profile(const Values& input);

/// Warns of each figure that has moved too far for the model's scores to mean what they did.
void warn_of_drift(const Json& fitted, const Values& input, const std::string& model,
                   Monitor& monitor);

}  // namespace graphad
