#pragma once

#include <graphad/views.hpp>

#include "support/parallel.hpp"

namespace graphad {

/// A graph in compressed sparse rows. Each row lists its neighbours once, in rising order.
/// graph/boost_graph.hpp lets Boost.Graph algorithms run on it.
struct Csr {
  std::vector<Index> start{0};  ///< Where each row begins, and then the number of entries.
  std::vector<std::int32_t> neighbour;
  std::vector<double> weight;

  [[nodiscard]] Index nodes() const { return Index(start.size()) - 1; }
  /// A symmetric graph has two entries for each edge.
  [[nodiscard]] Index entries() const { return start.back(); }
  [[nodiscard]] Index degree(Index node) const { return start[node + 1] - start[node]; }
  [[nodiscard]] std::span<const std::int32_t> neighbours(Index node) const {
    return {neighbour.data() + start[node], std::size_t(degree(node))};
  }
  [[nodiscard]] std::span<const double> weights(Index node) const {
    return {weight.data() + start[node], std::size_t(degree(node))};
  }
  /// The entry of an edge, or -1. Logarithmic in the degree.
  [[nodiscard]] Index find(Index from, std::int32_t to) const {
    const auto row = neighbours(from);
    const auto found = std::lower_bound(row.begin(), row.end(), to);
    return found != row.end() && *found == to ? start[from] + (found - row.begin()) : -1;
  }
};

enum class Direction : std::uint8_t {
  out,   ///< A row lists the targets of its node's edges.
  in,    ///< A row lists the sources.
  both,  ///< W + W', exactly symmetric.
};

/// Sums parallel edges in input order and drops self-loops. Weights are not checked, and an edge
/// of weight 0 stays. `graph.directed` is not consulted. Linear time.
[[nodiscard]] Csr csr_of(const GraphView& graph, Direction direction = Direction::both,
                         const Workers& workers = {});

/// The sum of each row's weights.
[[nodiscard]] std::vector<double> weighted_degrees(const Csr& graph);

/// Scales the weights so that the mean weighted degree is 1, and returns the factor. A graph with
/// no weight is left alone.
double scale_to_unit_degree(Csr& graph);

/// Writes a symmetric graph as a value of type `graph`, each edge once.
void put_undirected(WritableArrays& value, const Csr& graph);

}  // namespace graphad
