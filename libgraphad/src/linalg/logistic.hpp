#pragma once

#include <cmath>

#include "linalg/examples.hpp"
#include "support/parallel.hpp"

namespace graphad {

[[nodiscard]] inline double sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }
[[nodiscard]] inline double log_odds_of(double chance) { return std::log(chance / (1 - chance)); }

/// Logistic regression: the w and b that minimise
///   sum_i weight_i log(1 + exp(-y_i (w . x_i + b))) + penalty |w|^2 / 2,   y = +1 or -1.
/// Returns w and then b. With one class alone, w is 0. By damped Newton steps, each of which costs
/// O(rows columns^2). The penalty must be positive.
[[nodiscard]] std::vector<double> fit_logistic(const Examples& examples, double penalty,
                                               const Workers& workers = {});

}  // namespace graphad
