#include "plugins/queue/regression.hpp"

#include <doctest/doctest.h>

#include "linalg/logistic.hpp"
#include "support/random.hpp"

namespace graphad::testing {
namespace {

Examples noisy_examples(Index count) {
  Random random(4);
  Examples examples{Matrix(count, 3), {}, {}};
  for (Index i = 0; i < count; ++i) {
    for (double& x : examples.rows.row(i)) x = random.normal();
    const double chance = sigmoid(1.5 * examples.rows(i, 0) - 1);
    examples.inside.push_back(std::uint8_t(random.uniform() < chance));
    examples.weight.push_back(random.uniform(0.3, 1.2));
  }
  return examples;
}

double log_odds_under(std::span<const double> weights, std::span<const double> row, double offset) {
  for (std::size_t j = 0; j < row.size(); ++j) offset += weights[j] * row[j];
  return offset;
}

}  // namespace

TEST_CASE("the weights make the gradient vanish, also with one class") {
  const queue::GaussianPrior prior{{0.4, -0.2, 0}, {0.3, 1.5, 0.7}};
  for (const bool all_good : {false, true}) {
    auto examples = noisy_examples(60);
    if (all_good) std::ranges::fill(examples.inside, 0);
    const auto weights = queue::fit_with_prior(examples, std::vector(60, -0.8), prior).weights;
    for (Index j = 0; j < 3; ++j) {
      double slope = (weights[j] - prior.mean[j]) / (prior.spread[j] * prior.spread[j]);
      for (Index i = 0; i < 60; ++i) {
        const double chance = sigmoid(log_odds_under(weights, examples.rows.row(i), -0.8));
        slope += examples.weight[i] * (chance - examples.inside[i]) * examples.rows(i, j);
      }
      CHECK(std::abs(slope) < 1e-4);
    }
  }
}

TEST_CASE("held-out log-odds are those of a fit without the example") {
  const queue::GaussianPrior prior{{0, 0, 0}, {1.1, 0.9, 1.3}};
  const auto examples = noisy_examples(40);
  const std::vector offset(40, -0.8);
  const auto all = queue::fit_with_prior(examples, offset, prior);
  double missed = 0;
  double moved = 0;
  for (Index i = 0; i < 40; ++i) {
    auto others = examples;
    others.weight[i] = 0;
    const auto row = examples.rows.row(i);
    const double exact =
        log_odds_under(queue::fit_with_prior(others, offset, prior).weights, row, -0.8);
    missed += std::abs(all.held_out[i] - exact);
    moved += std::abs(log_odds_under(all.weights, row, -0.8) - exact);
  }
  CHECK(missed < 0.05 * moved);
}

}  // namespace graphad::testing
