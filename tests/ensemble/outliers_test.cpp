#include <doctest/doctest.h>

#include "support/statistics.hpp"
#include "tests/support/samples.hpp"

namespace graphad::testing {
namespace {

constexpr std::array outlier_steps{"core_distance", "covariance_distance", "isolation_forest",
                                   "tail_sum"};

std::vector<double> score_with(const char* step, const Matrix& rows, const Setup& setup = {}) {
  const auto outcome = run(step, {{"features", features_of(rows)}}, setup);
  const auto score = outcome["scores"].vector("score");
  return {score.begin(), score.end()};
}

}  // namespace

TEST_CASE("each outlier score ranks a planted row first, and names its columns") {
  auto rows = normal_rows(400, 5);
  rows(123, 1) = 9;
  rows(123, 3) = 7;
  for (Index i = 0; i < rows.rows; ++i) {
    for (const Index j : {1, 3}) rows(i, j) = std::abs(rows(i, j)) * 1000;
  }
  for (const char* step : outlier_steps) {
    CAPTURE(step);
    const auto outcome = run(step, {{"features", features_of(rows)}});
    CHECK(descending_order(outcome["scores"].vector("score"))[0] == 123);
    const auto why = outcome["scores"].contributions();
    CHECK(std::minmax({why.cause(123, 0), why.cause(123, 1)}) == std::pair(1, 3));
    CHECK(why.value(123, 0) == rows(123, why.cause(123, 0)));
  }
}

TEST_CASE("an outlier score is the same with any threads, and alone from the model") {
  const auto rows = normal_rows(2101, 7);
  for (const char* step : outlier_steps) {
    CAPTURE(step);
    const auto learnt = run(step, {{"features", features_of(rows)}}, {.threads = 3});
    const auto score = learnt["scores"].vector("score");
    CHECK(std::ranges::equal(score, score_with(step, rows, {.threads = 1})));
    CHECK(score_with(step, take_rows(rows, std::vector{1234}), {.model = learnt.model})[0] ==
          score[1234]);
    CHECK_FALSE(error_of([&] { score_with(step, Matrix(3, 1), {.model = learnt.model}); }).empty());
  }
}

TEST_CASE("outlier scores are finite on awkward tables") {
  for (const char* step : outlier_steps) {
    CAPTURE(step);
    for (const auto& rows : {Matrix(0, 2), Matrix{{0.5, 2}}, Matrix(40, 3, 0.1),
                             Matrix{{1.7e308, 1}, {-1.7e308, 1}, {1e-300, 1}}}) {
      CHECK(all_finite(score_with(step, rows)));
    }
  }
}

TEST_CASE("core_distance is the mean distance to each sample's nearest row") {
  const auto rows = normal_rows(203, 5);
  const auto outcome = run("core_distance", {{"features", features_of(rows)}},
                           {.with = R"({"standardise": false, "sample": 7})"});
  const auto core = outcome.model.matrix("core", 7 * 16, 5);
  const auto centre = typical_values(rows);
  for (Index i = 0; i < rows.rows; ++i) {
    std::vector nearest(16, HUGE_VAL);
    for (Index r = 0; r < core.rows; ++r) {
      double square = 0;
      for (Index j = 0; j < 5; ++j) square += std::pow(rows(i, j) - centre[j] - core(r, j), 2);
      nearest[r % 16] = std::min(nearest[r % 16], std::sqrt(square));
    }
    double mean = 0;
    for (const double distance : nearest) mean += distance / 16;
    CHECK(outcome["scores"].vector("score")[i] == doctest::Approx(mean));
  }
}

TEST_CASE("a tight cluster of anomalies does not hide itself") {
  auto rows = normal_rows(500, 4);
  for (Index i = 0; i < 60; ++i) {
    for (double& value : rows.row(i)) value = 5 + value / 100;
  }
  for (const char* step : {"core_distance", "covariance_distance"}) {
    const auto order = descending_order(score_with(step, rows));
    CHECK(std::ranges::max(std::span(order).first(60)) == 59);
  }
}

TEST_CASE("covariance_distance is the Mahalanobis distance") {
  // The covariance is [[2.5, 1.5], [1.5, 2.5]], so 4 along (1, 1) and 1 along (1, -1).
  const auto score = score_with("covariance_distance", {{2, 2}, {-2, -2}, {1, -1}, {-1, 1}},
                                {.with = R"({"trim": 0, "ridge": 0.25, "standardise": false})"});
  CHECK(score[0] == doctest::Approx(std::sqrt(8 / 4.25)));
  CHECK(score[2] == doctest::Approx(std::sqrt(2 / 1.25)));
}

TEST_CASE("tail_sum looks at the longer tail of each column") {
  const auto score = score_with("tail_sum", {{0, 5}, {0, 4.5}, {1, 4}, {9, -20}});
  CHECK(score[0] == 0);
  CHECK(score[1] == doctest::Approx(std::log(4 / 3.0)));
  CHECK(score[2] == doctest::Approx(2 * std::log(2)));
  CHECK(score[3] == doctest::Approx(2 * std::log(4)));
}

TEST_CASE("isolation_forest's paths have their expected lengths") {
  // The first cut isolates 0 a quarter of the time, and otherwise 4. Three rows usually need 5/3.
  const auto score =
      score_with("isolation_forest", {{0}, {1}, {4}}, {.with = R"({"trees": 2000})"});
  const std::array path{1.75, 2.0, 1.25};
  for (Index i = 0; i < 3; ++i) CHECK(std::abs(-std::log2(score[i]) * 5 / 3 - path[i]) < 0.03);
}

TEST_CASE("combine_scores adds weighted surprisals, and passes over missing scores") {
  const auto ids = numbered_rows(4);
  const double none = std::nan("");
  const auto outcome = run("combine_scores",
                           {{"scores", scores_of(ids, {10, 30, 20, none})},
                            {"scores", scores_of(ids, {-1, none, -2, none})}},
                           {.with = R"({"weights": [1.5, 0.25]})"});
  const auto score = outcome["scores"].vector("score");
  CHECK(score[0] == doctest::Approx(1.5 * std::log(4 / 3.0) + 0.25 * std::log(4)));
  CHECK(score[1] == doctest::Approx(1.5 * std::log(4)));
  CHECK(score[2] == doctest::Approx(1.75 * std::log(2)));
  CHECK(std::isnan(score[3]));
}

}  // namespace graphad::testing
