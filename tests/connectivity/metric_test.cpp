#include "plugins/connectivity/metric.hpp"

#include <doctest/doctest.h>

#include "linalg/dense.hpp"
#include "tests/support/classes.hpp"

namespace graphad::testing {
namespace {

Outcome view_of(const Inputs& inputs, const std::string& metric, std::optional<Value> model = {}) {
  return run("metric_view", inputs,
             {.with = R"({"metric": ")" + metric + "\"}", .model = std::move(model)});
}

}  // namespace

TEST_CASE("whitening and stretching give the distances worked out by hand") {
  // Within the classes the scatter is [[20, 4], [4, 4]]; their means differ along the first axis.
  const Matrix points{{3, 1}, {-3, -1}, {11, -1}, {9, 1}, {50, 50}};
  const std::vector<std::int32_t> label{0, 0, 1, 1, -1};
  const double a = 20 / 12.0 + 0.05 / 0.95;
  const double b = 4 / 12.0;
  const double d = 4 / 12.0 + 0.05 / 0.95;
  const double det = a * d - b * b;
  const auto metric_of = [](const Matrix& map) { return multiply(map, map, Transposed::right); };

  const Matrix inverse{{d / det, -b / det}, {-b / det, a / det}};
  CHECK(largest_gap(metric_of(connectivity::whitening_map(points, label, 2)), inverse) < 1e-12);

  Matrix stretched(2, 2);
  for (const Index i : {0, 1}) {
    for (const Index j : {0, 1}) {
      stretched(i, j) = 0.3 * inverse(i, j) + 2 * inverse(i, 0) * inverse(0, j) / inverse(0, 0);
    }
  }
  CHECK(largest_gap(metric_of(connectivity::stretching_map(points, label, 2)), stretched) < 1e-12);
}

TEST_CASE("tied values share their rank") {
  Matrix points{{5}, {-1e300}, {5}, {0.5}};
  connectivity::replace_by_ranks(connectivity::rank_table(points), points.view());
  CHECK(points.values == std::vector{0.75, 0.125, 0.75, 0.375});
}

TEST_CASE("a view of a wide table does not separate labels that are noise") {
  const Clouds noise(100, 300, 2, 0, 1);
  auto inputs = noise.inputs();
  for (const std::string metric : {"whitened", "stretched"}) {
    const auto view = view_of(inputs, metric)["features"];
    const auto votes = run("weighted_knn", {{"features", view}, inputs[1]});
    CHECK(view.features().values.columns == 19);
    CHECK(agreement(votes["evidence"].matrix("values"), noise.label) < 0.7);
  }
}

TEST_CASE(
    "the weighted view keeps the column that tells the classes apart, and little of the noise") {
  Clouds data(200, 150, 2, 0, 2);
  for (Index i = 0; i < 200; ++i) data.points(i, 77) = data.label[i];
  const auto view = view_of(data.inputs(), "weighted")["features"];
  CHECK(view.features().values.columns == 8);
  CHECK(view.features().values(0, 0) == doctest::Approx(-1));
  CHECK(view.features().values(1, 0) == doctest::Approx(1));
}

TEST_CASE("a view's model maps a row alike in any batch, and constant tables are no trouble") {
  for (const std::string metric : {"weighted", "whitened", "stretched"}) {
    for (const Index columns : {4, 40}) {
      Clouds data(60, columns, 3, 2, 3);
      const auto learnt = view_of(data.inputs(), metric);
      const auto first = features_of({data.points.values.data(), 1, columns});
      const auto applied = view_of({{"features", first}}, metric, learnt.model);
      CHECK(std::ranges::equal(applied["features"].matrix("values").row(0),
                               learnt["features"].matrix("values").row(0)));

      std::ranges::fill(data.points.values, 1e300);
      const auto flat = view_of(data.inputs(), metric)["features"];
      CHECK(distance2(flat.matrix("values").row(0), flat.matrix("values").row(1)) == 0);
    }
  }
}

}  // namespace graphad::testing
