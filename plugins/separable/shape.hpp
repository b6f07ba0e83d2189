// Statistics of a graph's shape, which need no order of its nodes.
#pragma once

#include "graph/csr.hpp"

namespace graphad::separable {

struct ShapeStatistic {
  const char* name;
  const char* phrase;
  double value;  ///< Finite and not negative.
};

/// The same statistics for every symmetric graph, even an empty one. Weights are ignored. So that
/// the cost stays near that of counting triangles, distances are measured from the 32 nodes of
/// highest degree, and eigenvalues are those of the first 64 nodes in attachment order.
[[nodiscard]] std::vector<ShapeStatistic> shape_of(const Csr& graph);

}  // namespace graphad::separable
