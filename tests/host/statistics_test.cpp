#include "support/statistics.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "support/random.hpp"
#include "support/scaling.hpp"

namespace graphad {

TEST_CASE("quantiles interpolate between order statistics") {
  CHECK(quantile({4.5, 0.5, 2.5, 1.5}, 0.5) == 2);
  CHECK(quantile({4.5, 0.5, 2.5, 1.5}, 0.9) == doctest::Approx(3.9));
  CHECK(quantile({4.5, 0.5}, 1) == 4.5);
}

TEST_CASE("the order is by falling value, with ties as they came and NaN last") {
  const std::array values{-0.5, std::nan(""), 2.5, -3.0, 2.5, 0.0};
  CHECK(descending_order(values) == std::vector<std::int32_t>{2, 4, 5, 0, 3, 1});
}

TEST_CASE("ROC-AUC and average precision equal their definitions, with ties") {
  Random random(3);
  std::vector<double> scores;
  std::vector<std::uint8_t> truth;
  for (int i = 0; i < 120; ++i) {
    truth.push_back(random.uniform() < 0.3 ? 1 : 0);
    scores.push_back(std::round(2 * (random.normal() + truth.back())) / 4);
  }
  const auto bad = double(std::ranges::count(truth, 1));
  double pairs_in_order = 0;
  double precisions = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (truth[i] == 0) continue;
    double above = 0;
    double bad_above = 0;
    for (std::size_t j = 0; j < scores.size(); ++j) {
      above += scores[j] >= scores[i];
      bad_above += scores[j] >= scores[i] && truth[j] == 1;
      if (truth[j] == 0) pairs_in_order += scores[i] == scores[j] ? 0.5 : scores[i] > scores[j];
    }
    precisions += bad_above / above;
  }
  CHECK(roc_auc(scores, truth) == doctest::Approx(pairs_in_order / (bad * (120 - bad))));
  CHECK(average_precision(scores, truth) == doctest::Approx(precisions / bad));
}

TEST_CASE("a tie across the cut counts by its share of true rows") {
  const std::array scores{0.9, 0.5, 0.5, 0.5, 0.1};
  const std::array<std::uint8_t, 5> truth{1, 0, 0, 1, 1};
  CHECK(precision_at(2, scores, truth) == doctest::Approx((1 + 1.0 / 3) / 2));
}

TEST_CASE("z-scores survive huge values and constant columns") {
  const std::array values{1.5e308, 7.25, -1.5e308, 7.25};
  const ConstMatrix rows{values.data(), 2, 2};
  const auto scaled = Scaling::fit(rows).apply(rows);
  CHECK(scaled(0, 0) == doctest::Approx(1));
  CHECK(scaled(1, 0) == doctest::Approx(-1));
  CHECK(scaled(1, 1) == 0);
}

TEST_CASE("folds are even within each class") {
  std::vector<std::int32_t> labels(23, 0);
  labels.resize(30, 1);
  labels.push_back(-1);
  const auto folds = stratified_folds(labels, 5, 9);
  CHECK(folds.back() == -1);
  for (int fold = 0; fold < 5; ++fold) {
    const auto first = std::count(folds.begin(), folds.begin() + 23, fold);
    const auto second = std::count(folds.begin() + 23, folds.end(), fold);
    CHECK((first == 4 || first == 5));
    CHECK((second == 1 || second == 2));
  }
}

}  // namespace graphad
