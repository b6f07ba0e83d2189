#include "plugins/harmonic/quantised.hpp"

#include <numeric>

#include "linalg/lanes.hpp"

namespace graphad::harmonic {
namespace {

/// Gaussian elimination on rows [weights to later nodes, shift, right side], which end with the
/// solution in place of the right side. A pivot is summed from its row, so nothing cancels.
GRAPHAD_VECTORISED void eliminate(MatrixView<double> rows) noexcept {
  const Index n = rows.rows;
  const Index classes = rows.columns - n - 1;
  for (Index k = 0; k < n; ++k) {
    double pivot = 0;
#pragma omp simd reduction(+ : pivot)
    for (Index j = k + 1; j <= n; ++j) pivot += rows(k, j);
    rows(k, k) = 1 / pivot;
    for (Index i = k + 1; i < n; ++i) {
      if (rows(k, i) == 0) continue;
      lanes::add_scaled(&rows(i, i + 1), rows(k, i) * rows(k, k), &rows(k, i + 1),
                        rows.columns - i - 1);
    }
  }
  for (Index k = n - 1; k >= 0; --k) {
    double* const own = &rows(k, n + 1);
    for (Index j = k + 1; j < n; ++j) {
      if (rows(k, j) != 0) lanes::add_scaled(own, rows(k, j), &rows(j, n + 1), classes);
    }
    for (Index c = 0; c < classes; ++c) own[c] = std::min(own[c] * rows(k, k), 1.0);
  }
}

}  // namespace

double Centres::labelled(Index centre) const {
  const auto counts = labels.row(centre);
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

QuantisedSystem quantised_system(Csr similarity, const Centres& centres, double label_weight,
                                 double gamma) {
  QuantisedSystem system{std::move(similarity), {}, centres.labels};
  Csr& graph = system.graph;
  double rows = 0;
  for (Index a = 0; a < centres.count(); ++a) {
    for (Index e = graph.start[a]; e < graph.start[a + 1]; ++e) {
      graph.weight[e] *= centres.size[a] * centres.size[graph.neighbour[e]];
    }
    system.shift.push_back(gamma * centres.size[a] + label_weight * centres.labelled(a));
    rows += centres.size[a];
  }
  scale_to_unit_degree(graph);
  for (double& weight : graph.weight) weight *= rows / double(centres.count());
  for (double& count : system.right.values) count *= label_weight;
  return system;
}

Matrix solve_small(const QuantisedSystem& system) {
  const auto& [graph, shift, right] = system;
  const Index n = graph.nodes();
  Matrix solution(n, right.columns);
  if (solution.values.empty()) return solution;

  // Taking nodes by rising degree leaves most of the rows' entries at zero.
  std::vector<Index> order(n), place(n);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index a) { return std::pair(system.graph.degree(a), a); });
  for (Index i = 0; i < n; ++i) place[order[i]] = i;

  Matrix rows(n, n + 1 + right.columns);
  for (Index a = 0; a < n; ++a) {
    for (Index e = graph.start[a]; e < graph.start[a + 1]; ++e) {
      rows(place[a], place[graph.neighbour[e]]) = graph.weight[e];
    }
    rows(place[a], n) = shift[a];
    std::ranges::copy(right.row(a), &rows(place[a], n + 1));
  }
  eliminate(rows.view());
  for (Index a = 0; a < n; ++a) {
    std::copy_n(&rows(place[a], n + 1), right.columns, solution.row(a).begin());
  }
  return solution;
}

}  // namespace graphad::harmonic
