#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <future>
#include <graphad/graph.hpp>
#include <random>

namespace graphad {
namespace {

struct EdgeArrays {
  Index nodes = 0;
  std::vector<std::int32_t> source{}, target{};
  std::vector<double> weight{};

  [[nodiscard]] CsrMatrix adjacency() const {
    return to_csr({nodes, false, source, target, weight});
  }
};

/// Two rings with chords and weights over four decades, and a last node on its own.
EdgeArrays two_rings(std::int32_t ring) {
  std::mt19937 random(5);
  EdgeArrays graph{2 * ring + 1};
  for (std::int32_t i = 0; i < 2 * ring; ++i) {
    const std::int32_t first = i / ring * ring;
    for (const auto other : {(i + 1) % ring, std::int32_t(random() % ring)}) {
      graph.source.push_back(i);
      graph.target.push_back(first + other);
      graph.weight.push_back(std::pow(10, double(random() % 400) / 100 - 2));
    }
  }
  return graph;
}

double entry_of(const CsrMatrix& matrix, Index row, Index column) {
  for (Index entry = matrix.start[row]; entry < matrix.start[row + 1]; ++entry) {
    if (matrix.column[entry] == column) return matrix.value[entry];
  }
  return 0;
}

std::string refusal_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    CHECK(error.code() == "bad_argument");
    return error.what();
  }
  return "";
}

TEST_CASE("an adjacency matrix sums parallel edges, and has the three Laplacians") {
  const auto w = EdgeArrays{4, {0, 1, 1, 2}, {1, 0, 2, 2}, {0.5, 0.25, 1.5, 9}}.adjacency();
  CHECK(w.start == std::vector<Index>{0, 1, 3, 4, 4});
  CHECK(w.value == std::vector{0.75, 0.75, 1.5, 1.5});
  CHECK(laplacian_matrix(w).value == std::vector{0.75, -0.75, -0.75, 2.25, -1.5, -1.5, 1.5});
  CHECK(entry_of(laplacian_matrix(w, LaplacianForm::normalised), 0, 1) ==
        doctest::Approx(-0.75 / std::sqrt(0.75 * 2.25)));
  CHECK(entry_of(laplacian_matrix(w, LaplacianForm::random_walk), 1, 2) ==
        doctest::Approx(-1.5 / 2.25));
}

TEST_CASE("each solver finds the values that made the right-hand sides") {
  constexpr std::int32_t ring = 150;
  constexpr Index sides = 11;
  const auto graph = two_rings(ring);
  // Only the first ring has a shift. In the second and in the lone node the mean must be 0.
  std::vector<double> shift(graph.nodes);
  shift[7] = 0.003;
  std::vector<double> truth(graph.nodes * sides);
  for (Index i = 0; i < Index{2} * ring * sides; ++i) {
    const Index node = i / sides;
    truth[i] = (double(node % ring) - (ring - 1) / 2.0) * std::sin(double(1 + i % sides));
  }
  std::vector<double> right(truth.size());
  for (Index c = 0; c < sides; ++c) {
    right[7 * sides + c] = shift[7] * truth[7 * sides + c];
    for (Index i = ring; i < graph.nodes; ++i) right[i * sides + c] = 0.4;  // To be ignored.
    for (std::size_t e = 0; e < graph.weight.size(); ++e) {
      const Index a = graph.source[e] * sides + c;
      const Index b = graph.target[e] * sides + c;
      right[a] += graph.weight[e] * (truth[a] - truth[b]);
      right[b] += graph.weight[e] * (truth[b] - truth[a]);
    }
  }

  for (const auto kind : {SolverKind::automatic, SolverKind::cholesky, SolverKind::iterative}) {
    const LaplacianSolver solver(laplacian_matrix(graph.adjacency()), {shift, kind});
    const auto solve_on = [&](int threads) {
      return solver.solve({right.data(), graph.nodes, sides}, {.threads = threads});
    };
    auto beside = std::async(std::launch::async, solve_on, 2);
    const auto found = solve_on(1);
    CHECK(found.converged);
    CHECK(found.values == beside.get().values);
    double worst = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      worst = std::max(worst, std::abs(found.values[i] - truth[i]));
    }
    CHECK(worst < 1e-6 * ring / 2);
  }
}

TEST_CASE("the diagonal may hold the shift, and entries may be unsorted and repeated") {
  // [2.5 -0.5; -0.5 0.5] x = [1; 2]
  const CsrMatrix matrix{{0, 3, 5}, {1, 0, 1, 1, 0}, {-0.25, 2.5, -0.25, 0.5, -0.5}};
  const std::vector right{1.0, 2.0};
  const auto x = LaplacianSolver(matrix).solve({right.data(), 2, 1}).values;
  CHECK(x[0] == doctest::Approx(1.5));
  CHECK(x[1] == doctest::Approx(5.5));
  CHECK(LaplacianSolver(CsrMatrix{}).solve({nullptr, 0, 3}).values.empty());
}

TEST_CASE("a harmonic function is the weighted mean of its neighbours") {
  const auto w = EdgeArrays{4, {0, 1}, {1, 2}, {1.5, 0.5}}.adjacency();
  const std::vector<std::int32_t> labels{0, -1, 1, -1};
  const auto hard = harmonic_function(w, labels);
  const std::vector expected{1.0, 0.0, 0.75, 0.25, 0.0, 1.0, 0.0, 0.0};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(hard.values.at(i) == doctest::Approx(expected[i]));
  }
  const auto lone =
      harmonic_function(w, std::vector{-1, -1, -1, 0}, {.label_weight = 2, .gamma = 0.25});
  CHECK(lone.view()(3, 0) == doctest::Approx(2 / 2.25));
  CHECK(harmonic_function(w, std::vector(4, -1)).columns == 0);
}

TEST_CASE("a kNN graph joins each point to its nearest") {
  const std::vector points{0.0, 1.0, 3.0, 7.0};
  const auto w = knn_adjacency({points.data(), 4, 1}, {.k = 1, .width = 2});
  CHECK(w.column == std::vector<std::int32_t>{1, 0, 2, 1, 3, 2});
  CHECK(entry_of(w, 1, 2) / entry_of(w, 0, 1) == doctest::Approx(std::exp(-4.0 / 4 + 1.0 / 2)));
  CHECK(knn_adjacency({points.data(), 1, 1}).size() == 1);
}

TEST_CASE("a wrong argument is refused with its place") {
  const auto w = EdgeArrays{3, {0, 1}, {1, 2}, {1.5, 0.5}}.adjacency();
  const auto solver_of = [](const CsrMatrix& matrix, const LaplacianSolverOptions& options = {}) {
    return refusal_of([&] { LaplacianSolver(matrix, options); });
  };
  CHECK(solver_of(w).find("(0, 1) is 1.5") != std::string::npos);
  CHECK(solver_of({{0, 2, 3}, {0, 1, 1}, {1, -1, 1}}).find("symmetric") != std::string::npos);
  CHECK(solver_of(laplacian_matrix(w, LaplacianForm::normalised)).find("row 1") !=
        std::string::npos);
  CHECK(solver_of({{0, 1}, {4}, {1}}).find("outside") != std::string::npos);
  CHECK(solver_of({{0, 5}, {0}, {1}}).find("`start`") != std::string::npos);
  CHECK(solver_of({{0, 1}, {0}, {NAN}}).find("nan") != std::string::npos);
  CHECK(solver_of(laplacian_matrix(w), {.shift = {1, 2}}).starts_with("shift"));
  CHECK(solver_of(laplacian_matrix(w), {.shift = {-1}}).starts_with("shift"));
  CHECK(refusal_of([&] {
          (void)LaplacianSolver(laplacian_matrix(w)).solve({w.value.data(), 4, 1});
        }) == "the right-hand side has 4 rows, and the matrix 3");
  CHECK(refusal_of([] { (void)EdgeArrays{2, {0}, {2}}.adjacency(); }).starts_with("graph: edge 0"));
  CHECK(
      refusal_of([&] { (void)harmonic_function(w, std::vector{0, -2, 1}); }).starts_with("labels"));
}

}  // namespace
}  // namespace graphad
