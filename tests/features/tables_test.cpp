#include <doctest/doctest.h>

#include "support/statistics.hpp"
#include "tests/support/samples.hpp"

namespace graphad::testing {
namespace {

/// A path 0 - 1 - 2 with a repeated edge and a loop, and node 3 alone.
Inputs path_with(const Matrix& rows) {
  const auto ids = numbered_rows(4);
  return {{"graph", graph_of(ids, {{0, 1, 2.5}, {1, 0, 7}, {2, 1, 0.5}, {2, 2, 1}})},
          {"features", features_of(rows, ids)}};
}

}  // namespace

TEST_CASE("table_features scales by the mean distance from the median") {
  const auto outcome =
      run("table_features", {{"features", features_of(Matrix{{1, 7, 0}, {3, 7, 0}, {5, 7, 6}})}});
  const auto made = outcome["features"].features();
  CHECK(made.values(0, 0) == doctest::Approx(std::asinh(-1.5)));
  CHECK(made.values(2, 1) == 0);
  CHECK(made.values(2, 2) == doctest::Approx(std::asinh(3)));
  CHECK(made.raw(2, 2) == 6);
}

TEST_CASE("one wild value does not flatten its column") {
  auto rows = normal_rows(1000, 1);
  rows(0, 0) = -1.7e308;
  rows(1, 0) = 3;
  const auto outcome = run("table_features", {{"features", features_of(rows)}});
  CHECK(outcome["features"].matrix("values")(1, 0) > 1.5);
  CHECK(all_finite(outcome["features"].matrix("values").flat()));
}

TEST_CASE("a wide table keeps each row's distance from its components") {
  // Every row but one is a copy of one of three.
  const auto kinds = normal_rows(4, 120);
  std::vector<std::int32_t> kind(300);
  for (std::size_t i = 0; i < kind.size(); ++i) kind[i] = i == 77 ? 3 : std::int32_t(i % 3);
  const auto rows = take_rows(kinds, kind);
  const Setup setup{.with = R"({"components": 2})"};
  const auto learnt = run("table_features", {{"features", features_of(rows)}}, setup);
  const auto values = learnt["features"].matrix("values", 300, 3);
  CHECK(values(77, 2) > 20 * values(78, 2));

  const auto alone =
      run("table_features", {{"features", features_of(take_rows(kinds, std::vector{3}))}},
          {.with = setup.with, .model = learnt.model});
  CHECK(std::ranges::equal(alone["features"].matrix("values").row(0), values.row(77)));
}

TEST_CASE("neighbour_means counts each neighbour once") {
  const auto outcome =
      run("neighbour_means", path_with({{0.5, 1.7e308}, {4, 0}, {2, 1.7e308}, {9, 9}}));
  CHECK(std::ranges::equal(outcome["features"].matrix("values").flat(),
                           std::vector<double>{4, 0, 1.25, 1.7e308, 4, 0, 0, 0}));
}

TEST_CASE("neighbour_contrast by distance and by direction") {
  const auto inputs = path_with({{2, 0}, {3, 0}, {0, -4}, {-5, 4}});
  const auto far = run("neighbour_contrast", inputs, {.with = R"({"standardise": false})"});
  CHECK(std::ranges::equal(far["scores"].vector("score"), std::vector{1., std::sqrt(13), 5., 0.}));
  const auto first = far["scores"].contributions().at(2, 0);
  CHECK(first.cause == 1);
  CHECK(first.share == doctest::Approx(0.64));
  CHECK(first.value == -4);

  // The mean cosines are 1, 0.5 and 0.
  const auto unlike =
      run("neighbour_contrast", inputs, {.with = R"({"by": "direction", "standardise": false})"});
  CHECK(std::ranges::equal(unlike["scores"].vector("score"), std::vector{-0.5, 0., 0.5, 0.}));
}

TEST_CASE("egonet_excess finds a clique among chains") {
  std::vector<Edge> edges(200);
  for (std::int32_t i = 0; i < 200; ++i) edges[i] = {i, (i + 1) % 200};
  for (std::int32_t i = 0; i < 100; i += 20) {
    for (std::int32_t j = 0; j < i; j += 20) edges.push_back({i, j});
  }
  for (std::int32_t i = 101; i < 200; i += 3) edges.push_back({150, i});
  const auto features = run("account_features", {{"graph", graph_of(numbered_rows(201), edges)}});
  const auto outcome = run("egonet_excess", {{"features", features["features"]}});
  const auto order = descending_order(outcome["scores"].vector("score"));
  CHECK(std::vector(order.begin(), order.begin() + 6) == std::vector{150, 0, 20, 40, 60, 80});
  CHECK(first_cause(outcome["scores"], 201, 150) == "star_egonet");
  CHECK(first_cause(outcome["scores"], 201, 20) == "dense_egonet");
  CHECK(outcome["scores"].contributions().value(20, 0) == 6);
  CHECK(error_of([] {
          run("egonet_excess", {{"features", features_of(Matrix(2, 2))}});
        }).starts_with("missing_column"));
}

}  // namespace graphad::testing
