#include <doctest/doctest.h>

#include "linalg/dense.hpp"
#include "tests/support/matrices.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {
namespace {

Matrix laplacian_from(const std::vector<Edge>& edges, Index nodes, const std::string& with) {
  const Value matrix =
      run("laplacian", {{"graph", graph_of(numbered_rows(nodes), edges)}}, {with})["matrix"];
  const auto row = matrix.vector<std::int32_t>("row");
  const auto column = matrix.vector<std::int32_t>("column");
  Matrix dense(nodes, nodes);
  for (std::size_t e = 0; e < row.size(); ++e)
    dense(row[e], column[e]) += matrix.vector("value")[e];
  return dense;
}

}  // namespace

TEST_CASE("a Laplacian sums parallel edges and ignores self-loops") {
  const std::vector<Edge> edges{{0, 1, 1}, {0, 1, 2}, {1, 0, 1}, {1, 2, 1}, {2, 2, 5}};
  CHECK(largest_gap(laplacian_from(edges, 3, "{}"), Matrix{{4, -4, 0}, {-4, 5, -1}, {0, -1, 1}}) ==
        0);
  CHECK(largest_gap(laplacian_from(edges, 3, R"({"kind": "random_walk"})"),
                    Matrix{{1, -1, 0}, {-0.8, 1, -0.2}, {0, -1, 1}}) < 1e-15);
  CHECK(largest_gap(laplacian_from(edges, 3, R"({"weights": "binary"})"),
                    Matrix{{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}}) == 0);
  CHECK(laplacian_from(edges, 3, R"({"weights": "log"})")(0, 0) == doctest::Approx(std::log(2.6)));

  // A bipartite component and an isolated node.
  const auto spectrum = symmetric_eigenpairs(laplacian_from(edges, 4, R"({"kind": "normalised"})"));
  CHECK(largest_gap({spectrum.values.data(), 1, 4}, Matrix{{0, 0, 1, 2}}) < 1e-14);
}

TEST_CASE("a negative weight is refused by the ids of its edge, unless weights are ignored") {
  const std::vector<Edge> edges{{0, 1, 2}, {1, 2, -3}, {2, 0, 1}};
  CHECK_THROWS_WITH(laplacian_from(edges, 3, "{}"), doctest::Contains("edge 1,2 has weight -3"));
  CHECK(laplacian_from(edges, 3, R"({"weights": "binary"})")(1, 2) == -1);
}

}  // namespace graphad::testing
