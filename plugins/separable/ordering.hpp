// A graph as a matrix that hardly depends on how its nodes were numbered.
#pragma once

#include "plugins/separable/collection.hpp"

namespace graphad::separable {

/// All but `given` rank nodes by falling d, then A d, then A A d, then number, where d is the
/// number of neighbours. Ties that remain make an order only nearly canonical.
enum class NodeOrder : std::uint8_t {
  /// Next comes the node with the largest 2 (edges to those placed) + (1 if joined to the last).
  attachment,
  breadth_first,  ///< Roots and neighbours are taken by rank.
  degree,         ///< The rank itself.
  given,
};

/// The first `count` nodes of a symmetric graph, or all if it has fewer. In a rooted graph, node 0
/// has the first rank. O(edges + nodes (count + log nodes)).
[[nodiscard]] std::vector<std::int32_t> first_nodes(const Csr& graph, NodeOrder order, Index count,
                                                    bool rooted = false);

/// Adds to a zeroed matrix the Laplacian of the subgraph on these nodes, in their order. Weights,
/// if used, are taken relative to the largest.
void write_laplacian(const Csr& graph, std::span<const std::int32_t> nodes, bool weighted,
                     MatrixView<double> laplacian);

/// How a graph becomes a signal.
struct SignalForm {
  NodeOrder order = NodeOrder::attachment;
  bool weighted = false;
  bool rooted = false;
  bool directed = false;  ///< A row has only the edges that leave its node.

  /// The ordered Laplacian, cut or padded to size x size, at unit length. `signal` comes zeroed.
  void write(const Csr& graph, Index size, std::span<double> signal) const;
  /// The same for a subgraph, which alone can be directed.
  void write(const Collection& collection, Index row, Index size, std::span<double> signal) const;
};

}  // namespace graphad::separable
