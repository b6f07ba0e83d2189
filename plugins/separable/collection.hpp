// Values of type `subgraphs`, read and written.
#pragma once

#include "graph/csr.hpp"

namespace graphad::separable {

/// The bits of an edge's direction.
enum EdgeDirection : std::uint8_t { to_target = 1, to_source = 2 };

struct Collection {
  std::span<const Index> node_start;
  std::span<const Index> edge_start;
  std::span<const std::int32_t> source;
  std::span<const std::int32_t> target;
  std::span<const double> weight;
  std::span<const std::int32_t> node_label;
  bool rooted = false;  ///< Each subgraph is the surroundings of its first node.
  std::span<const std::uint8_t> direction{};  ///< Empty: every edge runs both ways.

  [[nodiscard]] static Collection of(const Arrays& value);

  [[nodiscard]] Index size() const { return Index(node_start.size()) - 1; }
  [[nodiscard]] Index nodes(Index row) const { return node_start[row + 1] - node_start[row]; }
  /// Symmetric, with parallel edges summed and no self-loops.
  [[nodiscard]] Csr graph(Index row) const;
  /// The same, with an entry only where the edge runs from its row to its column.
  [[nodiscard]] Csr directed_graph(Index row) const;
  /// Empty if the nodes have no labels.
  [[nodiscard]] std::span<const std::int32_t> kinds(Index row) const;
};

/// Subgraphs on their way into a value.
struct Pieces {
  std::vector<Index> node_start{0};
  std::vector<Index> edge_start{0};
  std::vector<std::int32_t> member;
  std::vector<std::int32_t> source;
  std::vector<std::int32_t> target;
  std::vector<double> weight;

  /// Adds the subgraph of a symmetric graph that these nodes induce. A hub among them costs only a
  /// search for each of the others.
  void add_induced(const Csr& graph, std::span<const std::int32_t> members);
};

/// Writes the subgraphs of all parts, in order.
void put_pieces(WritableArrays& value, std::span<const Pieces> parts, bool with_weights);

/// Adds the array "direction" to subgraphs that were cut from this graph.
void put_directions(WritableArrays& value, const GraphView& graph, const Workers& workers);

/// The subgraph that these nodes induce, numbered in their order.
[[nodiscard]] Csr induced(const Csr& graph, std::span<const std::int32_t> members);

/// How many neighbours two nodes share. Costs the smaller degree times a logarithm.
[[nodiscard]] Index common_neighbours(const Csr& graph, Index a, Index b);

}  // namespace graphad::separable
