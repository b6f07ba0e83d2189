// The pattern of a graph's Cholesky factor, found without computing it.
#pragma once

#include "graph/csr.hpp"

namespace graphad {

struct Elimination {
  std::vector<Index> node_at;    ///< For each column.
  std::vector<Index> column_of;  ///< For each node.
  /// The first row below the diagonal in each column, or -1. This tree is in postorder.
  std::vector<Index> parent;
  std::vector<Index> count;  ///< The entries in each column, with the diagonal.
};

/// Orders a symmetric graph by approximate minimum degree. The tree (Liu 1986) and the counts
/// (Gilbert, Ng and Peyton 1994) take time nearly linear in the graph, however large the factor.
[[nodiscard]] Elimination eliminate(const Csr& graph);

}  // namespace graphad
