#include <doctest/doctest.h>

#include "support/scaling.hpp"
#include "support/statistics.hpp"
#include "tests/support/classes.hpp"

namespace graphad::testing {
namespace {

Inputs on_a_line(const std::vector<double>& positions, const std::vector<std::int32_t>& label) {
  const auto features = features_of({positions.data(), std::ssize(positions), 1});
  return {{"features", features}, {"labels", labels_of(features.rows, label)}};
}

}  // namespace

TEST_CASE("class_lof gives the factors worked out by hand") {
  // With k = 2 the radii of 0, 1, 3, 7 are 3, 2, 3, 6, and the mean reaches 2.5, 3, 2.5, 5.
  const auto inputs = on_a_line({0, 1, 3, 7, 2, 2.5, 4}, {0, 0, 0, 0, 1, 1, -1});
  const auto learnt = run("class_lof", inputs, {.with = R"({"k": 2})"});
  const auto score = learnt["scores"].vector("score");

  const double usual = (1 / 3.0 + 1 / 2.5) / 2;
  CHECK(score[0] == doctest::Approx(2.5 * usual));
  CHECK(score[1] == doctest::Approx(3 / 2.5));
  CHECK(score[3] == doctest::Approx(5 * usual));
  CHECK(score[4] == doctest::Approx(1));
  CHECK(std::isnan(score[6]));

  // A new row at 17 reaches 7 and 3 at distances 10 and 14.
  const auto applied =
      run("class_lof", on_a_line({17}, {0}), {.with = R"({"k": 2})", .model = learnt.model});
  CHECK(applied["scores"].vector("score")[0] == doctest::Approx(12 * (1 / 5.0 + 1 / 2.5) / 2));
}

TEST_CASE("weighted_knn weighs labelled neighbours by inverse distance") {
  const auto outcome = run("weighted_knn", on_a_line({0, 0.5, 2, 9, 0.1}, {0, 1, 0, 1, -1}),
                           {.with = R"({"k": 2})"});
  const auto share = outcome["evidence"].matrix("values");

  CHECK(share(0, 1) == doctest::Approx(2 / (2 + 0.5)));
  CHECK(share(1, 0) == doctest::Approx(1));
  CHECK(share(4, 0) == doctest::Approx(10 / (10 + 2.5)));
}

TEST_CASE("cross_outlier agrees with its definition") {
  Clouds data(100, 2, 2, 5, 1);
  data.label[0] = 1;
  data.label[2] = 1;
  const auto points = Scaling::fit(data.points).apply(data.points);
  const auto apart = [&](Index i, Index j) { return distance2(points.row(i), points.row(j)); };
  const auto radius = [&](Index rank) {
    std::vector<double> ranked(100);
    for (Index i = 0; i < 100; ++i) {
      std::vector<double> all(100);
      for (Index j = 0; j < 100; ++j) all[j] = apart(i, j);
      std::ranges::sort(all);
      ranked[i] = all[rank];
    }
    return median(ranked) * (1 + 1e-12);
  };
  const double close = radius(4);
  const double wide = radius(64);
  std::vector<double> count(100);
  for (Index i = 0; i < 100; ++i) {
    for (Index j = 0; j < 100; ++j)
      count[i] += data.label[i] != data.label[j] && apart(i, j) <= close;
  }

  const auto outcome = run("cross_outlier", data.inputs());
  const auto score = outcome["scores"].vector("score");
  for (Index i = 0; i < 100; ++i) {
    std::vector<double> peers;
    for (Index j = 0; j < 100; ++j) {
      if (j != i && data.label[j] == data.label[i] && apart(i, j) <= wide)
        peers.push_back(count[j]);
    }
    const auto moments = Scaling::fit({peers.data(), std::ssize(peers), 1});
    const double z = (count[i] - moments.mean[0]) / (moments.deviation[0] + 1);
    CHECK(score[i] == doctest::Approx(peers.size() < 5 ? 0 : std::max(z, 0.0)));
  }
  CHECK(std::ranges::max(score) > 1);
}

}  // namespace graphad::testing
