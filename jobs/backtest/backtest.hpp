// Walks forward in time, learning again as it goes: docs/payments.md.
#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// Ranks the payments from "from" on, or each period's accounts, by the scores that they would have
/// got at the time. The summary measures those against the labels. Writes the outputs.
[[nodiscard]] Findings backtest(const Request& request);

}  // namespace graphad
