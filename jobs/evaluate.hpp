#pragma once

#include <graphad/arrays.hpp>

#include "host/json_fwd.hpp"
#include "host/monitor.hpp"

namespace graphad {

/// Measures a scores file on the rows that the truth names: ROC-AUC, average precision, and
/// precision at 10, at 100, at the number of bad rows and at `top` if that is not 0.
/// Rows with no score rank last. A truth that names only bad rows makes all others good.
[[nodiscard]] Json evaluate(const std::string& scores, const std::string& truth,
                            const std::string& positive, Index top, Monitor& monitor);

}  // namespace graphad
