#pragma once

#include <string>

#include "host/json_fwd.hpp"

namespace graphad {

/// The report of a backtest, from its summary: one page of HTML with no script.
[[nodiscard]] std::string backtest_page(const Json& summary);

}  // namespace graphad
