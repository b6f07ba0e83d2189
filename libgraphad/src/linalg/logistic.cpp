#include "linalg/logistic.hpp"

#include <numeric>

#include "linalg/dense.hpp"

namespace graphad {
namespace {

double linear_score(std::span<const double> row, std::span<const double> weights) {
  return std::inner_product(row.begin(), row.end(), weights.begin(), weights.back());
}

double logistic_loss(const Examples& examples, std::span<const double> weights, double penalty) {
  double loss = 0;
  for (const double weight : weights.first(weights.size() - 1)) loss += weight * weight;
  loss *= penalty / 2;
  for (Index i = 0; i < examples.rows.rows; ++i) {
    const double against =
        linear_score(examples.rows.row(i), weights) * (examples.inside[i] != 0 ? -1 : 1);
    loss +=
        examples.weight[i] * (std::max(against, 0.0) + std::log1p(std::exp(-std::abs(against))));
  }
  return loss;
}

struct NewtonStep {
  std::vector<double> direction;
  double decrement = 0;  ///< Twice the fall in loss that the step promises.
};

NewtonStep newton_step(const Examples& examples, std::span<const double> weights, double penalty) {
  const Index p = examples.rows.columns;
  std::vector<double> gradient(p + 1);
  Matrix curved(examples.rows.rows, p + 1);
  for (Index i = 0; i < curved.rows; ++i) {
    const auto row = examples.rows.row(i);
    const double chance = sigmoid(linear_score(row, weights));
    const double slope = examples.weight[i] * (chance - examples.inside[i]);
    const double root = std::sqrt(examples.weight[i] * chance * (1 - chance));
    for (Index j = 0; j < p; ++j) {
      gradient[j] += slope * row[j];
      curved(i, j) = root * row[j];
    }
    gradient[p] += slope;
    curved(i, p) = root;
  }
  auto hessian = gram(curved);
  for (Index j = 0; j < p; ++j) {
    gradient[j] += penalty * weights[j];
    hessian(j, j) += penalty;
  }
  hessian(p, p) += 1e-9;
  const auto factor = cholesky(hessian);
  if (!factor) return {};
  auto direction = gradient;
  solve_cholesky(*factor, {direction.data(), 1, p + 1});
  return {direction, std::inner_product(gradient.begin(), gradient.end(), direction.begin(), 0.0)};
}

}  // namespace

std::vector<double> fit_logistic(const Examples& examples, double penalty, const Workers& workers) {
  std::vector<double> weights(examples.rows.columns + 1);
  weights.back() = log_odds_of(examples.base_rate());
  const auto inside = std::ranges::count(examples.inside, 1);
  if (inside == 0 || inside == examples.rows.rows) return weights;

  double loss = logistic_loss(examples, weights, penalty);
  for (int iteration = 0; iteration < 50; ++iteration) {
    workers.poll();
    const auto step = newton_step(examples, weights, penalty);
    if (step.decrement <= 1e-10 * loss) break;
    auto trial = weights;
    for (int halvings = 0; halvings < 30; ++halvings) {
      for (std::size_t j = 0; j < trial.size(); ++j) {
        trial[j] = weights[j] - std::ldexp(step.direction[j], -halvings);
      }
      if (const double trial_loss = logistic_loss(examples, trial, penalty); trial_loss < loss) {
        weights = trial;
        loss = trial_loss;
        break;
      }
    }
  }
  return weights;
}

}  // namespace graphad
