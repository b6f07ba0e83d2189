// Conditional anomalies must outrank both fringe points and outliers.
#include <doctest/doctest.h>

#include "tests/support/classes.hpp"

namespace graphad::testing {
namespace {

constexpr Index first_anomaly = 1200;
constexpr Index first_outlier = 1212;

/// A dense square of one class inside a wide frame of the other; then 12 rows of the frame's class
/// inside the square, and 10 far from everything.
struct Core {
  Matrix points{0, 2};
  std::vector<std::int32_t> label;

  explicit Core(std::uint64_t seed) {
    Random random(seed);
    while (points.rows < first_anomaly) {
      const bool inner = points.rows % 3 == 0;
      const double x = random.uniform(-1, 1) * (inner ? 2.5 : 10);
      const double y = random.uniform(-1, 1) * (inner ? 2.5 : 10);
      if (inner || std::max(std::abs(x), std::abs(y)) > 3) add(x, y, inner ? 1 : 0);
    }
    for (const double x : {-1.5, -0.5, 0.5, 1.5}) {
      for (const double y : {-1.2, 0.0, 1.2}) add(x, y, 0);
    }
    for (const double far : {25.0, -25.0}) {
      for (int i = 0; i < 3; ++i) {
        const double x = far + random.uniform(-0.25, 0.25);
        add(x, far + random.uniform(-0.25, 0.25), far > 0 ? 0 : 1);
      }
      add(far, 0, 1);
      add(0, far, 1);
    }
  }

  void add(double x, double y, std::int32_t of_class) {
    points.values.insert(points.values.end(), {x, y});
    ++points.rows;
    label.push_back(of_class);
  }

  /// Ties count against.
  [[nodiscard]] Index anomalies_on_top(const Outcome& outcome) const {
    const ConstMatrix evidence = outcome["evidence"].matrix("values");
    std::vector<std::pair<double, bool>> ranked;
    ranked.reserve(points.rows);
    for (Index i = 0; i < points.rows; ++i) {
      ranked.emplace_back(-evidence(i, 1 - label[i]), i >= first_anomaly && i < first_outlier);
    }
    std::ranges::sort(ranked);
    return std::ranges::count(std::span(ranked).first(12), true, &std::pair<double, bool>::second);
  }
};

}  // namespace

TEST_CASE("on the Core data the sink keeps outliers off the top") {
  Index regularized = 0, soft = 0, in_sample = 0, plain = 0;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Core core(seed);
    const Value features = features_of(core.points);
    const Inputs inputs{
        {"graph", run("knn_graph", {{"features", features}}, {R"({"clip": "none"})"})["graph"]},
        {"labels", labels_of(features.rows, core.label)}};
    regularized += core.anomalies_on_top(run("regularized_harmonic", inputs));
    soft += core.anomalies_on_top(run("soft_harmonic", inputs));
    in_sample += core.anomalies_on_top(run("soft_harmonic", inputs, {R"({"in_sample": true})"}));
    plain += core.anomalies_on_top(run("harmonic", inputs));
  }
  CHECK(regularized == 5 * 12);
  CHECK(soft == 5 * 12);
  CHECK(in_sample == 5 * 12);
  CHECK(std::abs(double(plain) / 5 - 8.6) <= 1);
}

TEST_CASE("in a stream of the Core data, anomalies score high and outliers low") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Core core(seed);
    const Value features = features_of(core.points);
    const Outcome outcome =
        run("online_harmonic",
            {{"features", features}, {"labels", labels_of(features.rows, core.label)}},
            {R"({"clip": "none"})"});
    const auto score = outcome["scores"].vector("score");
    CHECK(std::ranges::min(score.subspan(first_anomaly, 12)) > 0.88);
    CHECK(std::ranges::max(score.subspan(first_outlier)) < 0.39);
  }
}

}  // namespace graphad::testing
