#include "linalg/solver.hpp"

#include <doctest/doctest.h>

#include <set>

#include "linalg/sparse_cholesky.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/matrices.hpp"

namespace graphad {
namespace {

struct LabelledSystem {
  std::vector<double> shift;
  Matrix right;
};

/// Every `spacing`-th node holds a label with weight 0.7.
LabelledSystem labelled_system(Index nodes, Index spacing, Index columns, double gamma) {
  LabelledSystem system{std::vector(nodes, gamma), Matrix(nodes, columns)};
  for (Index i = 0; i < nodes; i += spacing) {
    system.shift[i] += 0.7;
    system.right(i, i / spacing % columns) = 0.7;
  }
  return system;
}

}  // namespace

TEST_CASE("both solvers agree with a dense solve, also with weights over nine orders") {
  std::set<std::string_view> methods;
  std::uint64_t seed = 0;
  for (const double orders : {0.5, 9.0}) {
    for (const Index extra : {0, 60, 900}) {
      for (const double gamma : {0.0, 1e-6, 0.1}) {
        ++seed;
        CAPTURE(seed);
        const Csr graph = testing::random_graph(240, extra, orders, seed);
        const auto [shift, right] = labelled_system(240, 20, 1 + Index(seed % 11), gamma);
        const Matrix expected = testing::dense_solution(graph, shift, right);
        for (const auto choice : {SolverChoice::cholesky, SolverChoice::iterative}) {
          const Solution solution = solve(graph, shift, right, choice);
          CHECK(solution.report.converged());
          CHECK(testing::largest_gap(solution.values, expected) < 1e-6);
          methods.insert(solution.report.method);
        }
      }
    }
  }
  CHECK(methods ==
        std::set<std::string_view>{"cg_approximate_cholesky", "cg_diagonal", "cholesky"});
}

TEST_CASE("selected inversion gives the diagonal of the inverse") {
  constexpr Index n = 300;
  const Csr graph = testing::random_graph(n, 500, 3, 7);
  const auto [shift, right] = labelled_system(n, 7, 2, 0.003);
  Matrix identity(n, n);
  for (Index i = 0; i < n; ++i) identity(i, i) = 1;
  const Matrix inverse = testing::dense_solution(graph, shift, identity);

  const auto solution = solve_by_factor(graph, shift, right, SolverChoice::automatic).value();

  const auto degrees = weighted_degrees(graph);
  double worst = 0;
  for (Index i = 0; i < n; ++i) {
    const double product = inverse(i, i) * (degrees[i] + shift[i] - solution.returning[i]);
    worst = std::max(worst, std::abs(product - 1));
  }
  CHECK(worst < 1e-10);
}

TEST_CASE("our own factor solves and inverts as a dense one does") {
  std::uint64_t seed = 0;
  for (const Index n : {2, 9, 150}) {
    for (const Index extra : {Index{0}, n / 3, 8 * n}) {
      ++seed;
      CAPTURE(seed);
      const Csr graph = testing::random_graph(n, extra, 3, seed);
      const auto [shift, right] = labelled_system(n, 7, 2, 0.003);
      Matrix identity(n, n);
      for (Index i = 0; i < n; ++i) identity(i, i) = 1;
      const Matrix inverse = testing::dense_solution(graph, shift, identity);

      const auto factor = builtin_cholesky(graph, shift);
      REQUIRE(factor->factorise({}));
      CHECK(testing::largest_gap(factor->solve(identity), inverse) < 1e-8);
      const auto returning = returning_weights(graph, factor->supernodes(), {});
      const auto degrees = weighted_degrees(graph);
      for (Index i = 0; i < n; ++i) {
        CHECK(std::abs(inverse(i, i) * (degrees[i] + shift[i] - returning[i]) - 1) < 1e-9);
      }
    }
  }
}

TEST_CASE("our own factor takes lone nodes, fills no tree, and refuses a singular matrix") {
  const std::vector<std::int32_t> source{0, 0, 0, 5}, target{1, 2, 3, 6};
  const std::vector weight{0.5, 0.25, 2.0, 4.0};
  const Csr forest = csr_of({7, false, source, target, weight});
  std::vector shift(7, 0.5);
  const auto factor = builtin_cholesky(forest, shift);
  CHECK(factor->operations() == 4 * 2 * 2 + 3);  // Two entries in each column but the roots'.
  REQUIRE(factor->factorise({}));
  CHECK(testing::largest_gap(factor->solve(Matrix(7, 1, 1.5)), Matrix(7, 1, 3)) < 1e-12);

  shift[5] = shift[6] = 0;
  CHECK_FALSE(builtin_cholesky(forest, shift)->factorise({}));
}

TEST_CASE("iterative solves give the same bits with any number of threads") {
  for (const double orders : {0.5, 9.0}) {
    const Csr graph = testing::random_graph(9000, 4000, orders, 5);
    const auto [shift, right] = labelled_system(9000, 50, 3, 0.05);
    const Solution alone = solve(graph, shift, right, SolverChoice::iterative);
    CHECK(alone.values.values ==
          solve(graph, shift, right, SolverChoice::iterative, {.threads = 3}).values.values);
    CHECK(testing::largest_gap(alone.values,
                               solve(graph, shift, right, SolverChoice::cholesky).values) < 1e-6);
  }
}

TEST_CASE("few labels on a well-connected graph need no factor and few iterations") {
  const Csr graph = testing::random_graph(400, 4000, 0.5, 3);
  const auto [shift, right] = labelled_system(400, 200, 1, 1e-6);
  const Solution solution = solve(graph, shift, right, SolverChoice::iterative);
  CHECK(solution.report.method == "cg_diagonal");
  CHECK(solution.report.iterations < 22);
  CHECK(testing::largest_gap(solution.values, testing::dense_solution(graph, shift, right)) < 1e-6);
}

TEST_CASE("a factor that is too large or singular is refused, or avoided") {
  const Csr large = testing::random_graph(42000, 200000, 1, 2);
  const auto [shift, right] = labelled_system(42000, 10, 1, 0.1);
  CHECK_FALSE(solve_by_factor(large, shift, right, SolverChoice::automatic).has_value());
  CHECK_THROWS_WITH((void)solve(large, shift, right, SolverChoice::cholesky),
                    doctest::Contains("the Cholesky factor would take"));

  const std::vector<std::int32_t> source{0, 1}, target{1, 2};
  const std::vector weight{1e-20, 1.0};
  const Csr hanging = csr_of({3, false, source, target, weight});
  const std::vector hold{1.0, 0.0, 0.0};
  const Matrix label{{1}, {0}, {0}};
  CHECK_THROWS_WITH((void)solve(hanging, hold, label, SolverChoice::cholesky),
                    doctest::Contains("factorisation failed"));
  CHECK(solve(hanging, hold, label, SolverChoice::automatic).values(2, 0) == doctest::Approx(1));
}

}  // namespace graphad
