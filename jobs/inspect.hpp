// The commands that describe, and run no step.
#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// The summary says how the input was understood, or what a model holds.
[[nodiscard]] Findings inspect(const Request& request);

/// The summary is the manifest of the step that is named; or else has "steps" and "presets".
[[nodiscard]] Findings list_steps(const Request& request);

}  // namespace graphad
