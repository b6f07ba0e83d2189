#include "plugins/queue/regression.hpp"

#include <numeric>

#include "linalg/dense.hpp"
#include "linalg/logistic.hpp"

namespace graphad::queue {
namespace {

double dot_product(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The loss near some weights.
struct Quadratic {
  std::vector<double> log_odds, slope, curvature;  ///< For each example.
  std::vector<double> gradient;
  Matrix factor;  ///< Of the Hessian.
};

Quadratic quadratic_at(std::span<const double> weights, const Examples& examples,
                       std::span<const double> offset, const GaussianPrior& prior) {
  const Index p = examples.rows.columns;
  Quadratic near{};
  near.gradient.resize(p);
  Matrix curved(examples.rows.rows, p);
  for (Index i = 0; i < curved.rows; ++i) {
    const auto row = examples.rows.row(i);
    near.log_odds.push_back(offset[i] + dot_product(row, weights));
    const double chance = sigmoid(near.log_odds[i]);
    near.slope.push_back(examples.weight[i] * (chance - examples.inside[i]));
    near.curvature.push_back(examples.weight[i] * chance * (1 - chance));
    const double root = std::sqrt(near.curvature[i]);
    for (Index j = 0; j < p; ++j) {
      near.gradient[j] += near.slope[i] * row[j];
      curved(i, j) = root * row[j];
    }
  }
  auto hessian = gram(curved);
  for (Index j = 0; j < p; ++j) {
    const double precision = 1 / (prior.spread[j] * prior.spread[j]);
    near.gradient[j] += precision * (weights[j] - prior.mean[j]);
    hessian(j, j) += precision;
  }
  auto factor = cholesky(hessian);
  if (!factor) throw Error("bad_features", "the features are too large to learn from; scale them");
  near.factor = std::move(*factor);
  return near;
}

}  // namespace

Posterior fit_with_prior(const Examples& examples, std::span<const double> offset,
                         const GaussianPrior& prior, const Workers& workers) {
  constexpr double longest_step = 3;  // In any example's log-odds.
  const Index p = examples.rows.columns;
  Posterior posterior{prior.mean, {}};
  auto near = quadratic_at(posterior.weights, examples, offset, prior);
  for (int iteration = 0; iteration < 50; ++iteration) {
    workers.poll();
    auto step = near.gradient;
    solve_cholesky(near.factor, {step.data(), 1, p});
    double length = 0;
    for (Index i = 0; i < examples.rows.rows; ++i) {
      length = std::max(length, std::abs(dot_product(examples.rows.row(i), step)));
    }
    if (length < 1e-6) break;
    const double damping = std::min(1.0, longest_step / length);
    for (Index j = 0; j < p; ++j) posterior.weights[j] -= damping * step[j];
    near = quadratic_at(posterior.weights, examples, offset, prior);
  }

  Matrix whitened = examples.rows;
  solve_lower(near.factor, whitened.view());
  for (Index i = 0; i < whitened.rows; ++i) {
    const double variance = dot_product(whitened.row(i), whitened.row(i));
    const double others = std::max(1 - near.curvature[i] * variance, 1e-3);
    posterior.held_out.push_back(near.log_odds[i] + near.slope[i] * variance / others);
  }
  return posterior;
}

}  // namespace graphad::queue
