// The commands of an investigation: docs/investigation.md.
#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// The answer is the summary.
[[nodiscard]] Findings explain(const Request& request);

/// The answer of these three is the table.
[[nodiscard]] Findings follow_money(const Request& request);
[[nodiscard]] Findings review(const Request& request);
[[nodiscard]] Findings list_alerts(const Request& request);

/// Writes the page's address to standard output, and returns once it is cancelled.
[[nodiscard]] Findings serve(const Request& request);

}  // namespace graphad
