// These methods cannot say which columns decided, so their reasons describe the row: they name the
// columns in which it differs from the median of a class.
#pragma once

#include "plugins/baselines/problem.hpp"

namespace graphad::baselines {

/// For the output "evidence": where each row is more like the bad class than its likeliest other.
void explain_evidence(const Call& call);

/// For the output "scores": where each labelled row is far from its own class or, given margins,
/// more like the strongest other class.
void explain_doubts(const Call& call, const Problem& problem, ConstMatrix margins = {});

}  // namespace graphad::baselines
