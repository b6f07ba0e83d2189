#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// Runs the step of the findings' configuration that gives patterns, if there is one. On an input
/// of over 100,000 payments it is shown only that many, those nearest to the account, since a
/// search of it all can take as long as the ranking. The result then has the array `nearby`.
[[nodiscard]] std::optional<Value> patterns_near(std::int32_t account, const Findings& findings,
                                                 const Dataset& dataset, const Registry& registry,
                                                 Monitor& monitor);

}  // namespace graphad
