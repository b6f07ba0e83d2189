#include <doctest/doctest.h>

#include "tests/separable/collections.hpp"
#include "tests/support/matrices.hpp"

namespace graphad::separable {
namespace {

testing::Outcome describe(const Value& subgraphs, const testing::Setup& setup = {}) {
  return testing::run("shape_features", {{"subgraphs", subgraphs}}, setup);
}

double figure_of(const testing::Outcome& outcome, Index row, std::string_view column) {
  const auto features = outcome["features"].features();
  REQUIRE(features.columns.find(column) >= 0);
  return features.raw(row, features.columns.find(column));
}

TEST_CASE("the shape of a triangle with a tail, beside a lone node") {
  const auto outcome =
      describe(collection_of({drawn(5, {{0, 1, 2.5}, {1, 2}, {2, 0}, {2, 3}}), Csr{}}));
  // The Laplacian's eigenvalues are 0, 0, 1, 3 and 4.
  const std::map<std::string, double> expected{
      {"nodes", 5},          {"edges", 4},
      {"density", 0.4},      {"components", 2},
      {"cycles", 1},         {"leaves", 0.2},
      {"degree_max", 3},     {"degree_spread", std::sqrt(1.04)},
      {"triangles", 1},      {"clustering", (2 + 1.0 / 3) / 5},
      {"distance_max", 2},   {"distance_mean", 8.0 / 6},
      {"eigenvalue_min", 1}, {"eigenvalue_median", 3},
      {"eigenvalue_max", 4},
  };
  for (const auto& [column, figure] : expected) {
    CHECK(figure_of(outcome, 0, column) == doctest::Approx(figure));
    CHECK(figure_of(outcome, 1, column) == 0);
  }
}

TEST_CASE("shape does not depend on how nodes are numbered") {
  auto sample = Sample{}.add(10, 25, {}, block_model_graph).add(10, 30, Plant::ring);
  const auto before = describe(collection_of(sample.graphs));
  Random random(5);
  for (auto& graph : sample.graphs) graph = shuffled(graph, random);
  const auto after = describe(collection_of(sample.graphs));
  CHECK(testing::largest_gap(before["features"].matrix("raw"), after["features"].matrix("raw")) ==
        0);
}

TEST_CASE("a table's columns follow the statistics, under names of their own") {
  const auto both = collection_of({drawn(3, {{0, 1}, {1, 2}}), drawn(2, {{0, 1}})});
  auto table = testing::features_of(Matrix{{0.5, 7}, {-1.5, 9}}, both.rows);
  table.put_texts("columns", Texts{"age", "nodes"});
  const auto outcome = testing::run("shape_features", {{"subgraphs", both}, {"features", table}});
  CHECK(figure_of(outcome, 1, "age") == -1.5);
  CHECK(figure_of(outcome, 1, "nodes") == 2);
  CHECK(figure_of(outcome, 1, "table.nodes") == 9);
  CHECK(outcome["features"].features().values.row(0).back() == 7);
}

TEST_CASE("a model keeps its kinds of node and its scale") {
  const auto path = drawn(3, {{0, 1}, {1, 2}});
  auto both = collection_of({path, drawn(2, {{0, 1}})});
  both.put_vector("node_label", std::vector<std::int32_t>{4, 7, 4, 7, 7});
  const auto learnt = describe(both);
  CHECK(figure_of(learnt, 0, "kind_4") == 2);
  CHECK(figure_of(learnt, 1, "kind_7_share") == 1);

  auto first = collection_of({path});
  CHECK(testing::error_of([&] {
          describe(first, {.model = learnt.model});
        }).starts_with("missing_node_labels"));
  first.put_vector("node_label", std::vector<std::int32_t>{4, 7, 4});
  CHECK(std::ranges::equal(
      describe(first, {.model = learnt.model})["features"].matrix("values").row(0),
      learnt["features"].matrix("values").row(0)));
}

}  // namespace
}  // namespace graphad::separable
