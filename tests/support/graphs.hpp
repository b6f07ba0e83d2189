// Seeded graphs, and a textbook solver to check the real ones against.
#pragma once

#include <cmath>

#include "graph/csr.hpp"
#include "support/matrix.hpp"
#include "support/random.hpp"

namespace graphad::testing {

/// A path through all the nodes, and `extra` random edges. Weights span `orders` powers of ten.
inline Csr random_graph(Index nodes, Index extra, double orders, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::int32_t> source, target;
  std::vector<double> weight;
  for (Index e = 0; e < nodes - 1 + extra; ++e) {
    source.push_back(std::int32_t(e < nodes - 1 ? e : random.below(nodes)));
    target.push_back(std::int32_t(e < nodes - 1 ? e + 1 : random.below(nodes)));
    weight.push_back(std::pow(10, orders * random.uniform(-0.5, 0.5)));
  }
  return csr_of({nodes, false, source, target, weight});
}

/// Solves (L + diag(shift)) X = right by dense elimination. Each pivot is summed from what is left
/// of its row, so nothing cancels and the result is accurate for any weights.
inline Matrix dense_solution(const Csr& graph, std::vector<double> shift, Matrix right) {
  const Index n = graph.nodes();
  Matrix w(n, n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < graph.degree(i); ++j) w(i, graph.neighbours(i)[j]) = graph.weights(i)[j];
  }
  std::vector<double> pivot(n);
  for (Index k = 0; k < n; ++k) {
    pivot[k] = shift[k];
    for (Index j = k + 1; j < n; ++j) pivot[k] += w(k, j);
    for (Index i = k + 1; i < n; ++i) {
      const double share = w(i, k) / pivot[k];
      if (share == 0) continue;
      shift[i] += share * shift[k];
      for (Index j = k + 1; j < n; ++j) w(i, j) += share * w(k, j);
      for (Index c = 0; c < right.columns; ++c) right(i, c) += share * right(k, c);
    }
  }
  for (Index k = n - 1; k >= 0; --k) {
    for (Index c = 0; c < right.columns; ++c) {
      for (Index j = k + 1; j < n; ++j) right(k, c) += w(k, j) * right(j, c);
      right(k, c) /= pivot[k];
    }
  }
  return right;
}

}  // namespace graphad::testing
