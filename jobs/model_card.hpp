#pragma once

#include "formats/findings/findings.hpp"

namespace graphad {

/// What a reviewer asks of a model: the period and counts of its data, the files' checksums, the
/// versions, how it did on labels that it had not seen, and what its highest scores rest on.
[[nodiscard]] Json model_card(const Findings& findings);

}  // namespace graphad
