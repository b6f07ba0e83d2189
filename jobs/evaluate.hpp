#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// Measures a scores file on the rows that the truth names. The summary has ROC-AUC, average
/// precision, and precision at 10, at 100, at the number of bad rows and at "top".
/// Rows with no score rank last. A truth that names only bad rows makes all others good.
[[nodiscard]] Findings evaluate(const Request& request);

}  // namespace graphad
