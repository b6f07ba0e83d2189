#include "graph/harmonic.hpp"

#include <doctest/doctest.h>

#include "tests/support/graphs.hpp"
#include "tests/support/matrices.hpp"

namespace graphad {
namespace {

HarmonicSolution spread_over(const Csr& graph, const std::vector<std::int32_t>& labels,
                             const HarmonicOptions& options) {
  const Texts classes{"a", "b", "c"};
  return harmonic_solution(graph, {labels, classes}, options);
}

Csr path_of_five() { return testing::random_graph(5, 0, 0, 1); }

std::vector<std::int32_t> scattered_labels(Index nodes, double share) {
  Random random(9);
  std::vector<std::int32_t> labels(nodes, -1);
  for (auto& label : labels) {
    if (random.uniform() < share) label = std::int32_t(random.below(3));
  }
  return labels;
}

}  // namespace

TEST_CASE("the harmonic solution on a path falls evenly, or faster with a sink") {
  const std::vector<std::int32_t> ends{0, -1, -1, -1, 1};
  for (const auto solver : {SolverChoice::cholesky, SolverChoice::iterative}) {
    const auto plain = spread_over(path_of_five(), ends, {HarmonicOptions::clamped, 0, solver});
    const auto damped = spread_over(path_of_five(), ends, {HarmonicOptions::clamped, 1, solver});
    const std::vector expected{1.0, 8.0 / 21, 3.0 / 21, 1.0 / 21, 0.0};
    for (Index i = 0; i < 5; ++i) {
      CHECK(std::abs(plain.fitted(i, 0) - (1 - 0.25 * double(i))) < 1e-9);
      CHECK(std::abs(damped.fitted(i, 0) - expected[i]) < 1e-9);
    }
  }
}

TEST_CASE("the soft solution on a path doubts the odd label in the middle") {
  const std::vector<std::int32_t> labels{0, 0, 1, 0, 0};
  const auto solution = spread_over(path_of_five(), labels, {1, 0.1, SolverChoice::automatic, 10});
  const std::vector in_sample{0.168543, 0.253940, 0.572238, 0.253940, 0.168543};
  const std::vector held_out{0.183403, 0.292831, 0.841134, 0.292831, 0.183403};
  for (Index i = 0; i < 5; ++i) {
    CHECK(std::abs(1 - solution.fitted(i, labels[i]) - in_sample[i]) < 1e-6);
    CHECK(std::abs(solution.held_out(i, 1 - labels[i]) - held_out[i]) < 1e-6);
  }
}

TEST_CASE("holding a label out equals solving without it") {
  const Csr graph = testing::random_graph(60, 70, 2, 4);
  const auto labels = scattered_labels(60, 0.4);
  for (const double weight : {0.6, HarmonicOptions::clamped}) {
    for (const double gamma : {0.0, 0.02}) {
      const auto exact = spread_over(graph, labels, {weight, gamma, SolverChoice::cholesky, 10});
      const auto folded = spread_over(graph, labels, {weight, gamma, SolverChoice::iterative, 60});
      Matrix expected(60, 3);
      for (Index i = 0; i < 60; ++i) {
        auto without = labels;
        without[i] = -1;
        std::ranges::copy(spread_over(graph, without, {weight, gamma}).fitted.row(i),
                          expected.row(i).begin());
      }
      CHECK(exact.folds == 0);
      CHECK(testing::largest_gap(exact.held_out, expected) < 1e-12);
      CHECK(folded.folds > 10);
      CHECK(testing::largest_gap(folded.held_out, expected) < 1e-6);
    }
  }
}

TEST_CASE("a very firm soft solution is the clamped one") {
  const Csr graph = testing::random_graph(60, 70, 1, 4);
  const auto labels = scattered_labels(60, 0.3);
  const auto firm = spread_over(graph, labels, {1e8, 0.001, SolverChoice::automatic, 10});
  const auto clamped =
      spread_over(graph, labels, {HarmonicOptions::clamped, 0.001, SolverChoice::automatic, 10});
  CHECK(testing::largest_gap(firm.fitted, clamped.fitted) < 1e-6);
  CHECK(testing::largest_gap(firm.held_out, clamped.held_out) < 1e-6);
}

TEST_CASE("a component with no label is undecided, as is its only label when held out") {
  const std::vector<std::int32_t> source{0, 1, 3}, target{1, 2, 4};
  const std::vector weight{0.3, 0.7, 1.1};
  const Csr graph = csr_of({6, false, source, target, weight});
  for (const auto solver : {SolverChoice::cholesky, SolverChoice::iterative}) {
    const auto solution =
        spread_over(graph, {-1, 2, -1, -1, -1, -1}, {HarmonicOptions::clamped, 0, solver, 10});
    Matrix expected(6, 3);
    expected(0, 2) = expected(2, 2) = 1;
    CHECK(testing::largest_gap(solution.held_out, expected) < 1e-12);
    CHECK(solution.undecided_components == 2);
    CHECK(solution.undecided_nodes == 3);
  }
}

}  // namespace graphad
