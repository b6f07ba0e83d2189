#include <doctest/doctest.h>

#include "graph/csr.hpp"
#include "tests/support/matrices.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {
namespace {

Csr graph_on(const Matrix& rows, const std::string& with) {
  const Value graph = run("knn_graph", {{"features", features_of(rows)}}, {with})["graph"];
  return csr_of(GraphView::of(graph, rows.rows));
}

}  // namespace

TEST_CASE("kNN weights on a line, worked by hand") {
  // Nearest: 0-1, 1-0, 2-1, 3-2, at squared distances 1, 1, 9 and 25.
  const Matrix line{{1700000000}, {1700000001}, {1700000004}, {1700000009}};
  const auto check = [&](const std::string& with, std::vector<double> exponents) {
    const Csr graph = graph_on(line, with);
    double total = 0;
    for (const double exponent : exponents) total += std::exp(-exponent);
    REQUIRE(graph.entries() == 6);
    for (std::int32_t i = 0; i < 3; ++i) {
      CHECK(graph.weight[graph.find(i, i + 1)] ==
            doctest::Approx(2 * std::exp(-exponents[i]) / total));
    }
  };
  check(R"({"k": 1, "width": 0.8})", {1 / 0.8, 9 / 2.4, 25 / 12.0});
  check(R"({"k": 1, "scale": "global"})", {0.2, 1.8, 5});
  check(R"({"k": 1, "scale": "global", "sigma": 2.5, "standardise": false})", {0.16, 1.44, 4});
}

TEST_CASE("awkward tables give a graph with finite positive weights and no loops") {
  Matrix duplicates(9, 2, 2.0);
  duplicates(7, 0) = 2.1;
  duplicates(8, 1) = 50;
  for (const Matrix& rows : {duplicates, Matrix(6, 3, 0.1), Matrix(4, 0), Matrix(1, 2),
                             Matrix(0, 2), Matrix{{1e300, 0}, {-1e300, 1}, {1e299, 2}, {0, 3}}}) {
    for (const char* with : {R"({"k": 3})", R"({"k": 3, "standardise": false})"}) {
      const Csr graph = graph_on(rows, with);
      for (Index i = 0; i < rows.rows; ++i)
        CHECK(graph.degree(i) >= std::min<Index>(3, rows.rows - 1));
      for (const double weight : graph.weight) CHECK((weight > 0 && std::isfinite(weight)));
    }
  }
}

TEST_CASE("automatic weights are each column's best separation of a class") {
  const Value features = features_of(Matrix{{1, 5, 1}, {2, 5, 3}, {3, 5, 2}, {4, 5, 3}, {0, 9, 9}});
  const Outcome outcome = run(
      "knn_graph", {{"features", features}, {"labels", labels_of(features.rows, {0, 0, 1, 1, -1})}},
      {R"({"weights": "auto"})"});
  const auto weights = outcome.model.vector("weights");
  CHECK(std::vector(weights.begin(), weights.end()) == std::vector{1.0, 0.0, 0.25});
}

TEST_CASE("a column of weight 0 is ignored, and weights must match the columns") {
  const Matrix rows = normal_matrix(40, 2, 1);
  const auto first = take_column(rows, 0);
  CHECK(graph_on(rows, R"({"weights": [2.5, 0]})").neighbour ==
        graph_on(Matrix(ConstMatrix{first.data(), 40, 1}), "{}").neighbour);
  CHECK_THROWS_WITH(graph_on(rows, R"({"weights": [1]})"),
                    doctest::Contains("the 2 feature columns"));
}

}  // namespace graphad::testing
