// Logistic regression that starts from an opinion, for a handful of labels.
#pragma once

#include "linalg/examples.hpp"
#include "support/parallel.hpp"

namespace graphad::queue {

struct GaussianPrior {
  std::vector<double> mean;
  std::vector<double> spread;  ///< Positive.
};

struct Posterior {
  std::vector<double> weights;
  std::vector<double> held_out;  ///< Each example's log-odds, had it been left out.
};

/// The w that minimises
///   sum_i weight_i log(1 + exp(-y_i (offset_i + w . x_i))) + sum_j (w_j - mean_j)^2 / 2 spread_j^2
/// by Newton's method. One class alone will do. An example is left out by one more Newton step
/// (Rad and Maleki 2020), so there are no folds to draw. Costs O(rows columns^2) a step.
[[nodiscard]] Posterior fit_with_prior(const Examples& examples, std::span<const double> offset,
                                       const GaussianPrior& prior, const Workers& workers = {});

}  // namespace graphad::queue
