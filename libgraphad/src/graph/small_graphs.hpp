// Small random graphs, and rings and cliques to plant in them. All are symmetric and simple.
#pragma once

#include "graph/csr.hpp"
#include "support/random.hpp"

namespace graphad {

/// Four blocks of equal size, whose nodes are joined with probability 0.6 inside and 0.06 between.
[[nodiscard]] Csr block_model_graph(Index nodes, Random& random);
/// Watts-Strogatz: a circle of degree 4 in which each edge is rewired with probability 0.2.
[[nodiscard]] Csr small_world_graph(Index nodes, Random& random);
/// The same graph with its nodes in random order.
[[nodiscard]] Csr shuffled(const Csr& graph, Random& random);

enum class Plant : std::uint8_t {
  clique,   ///< The nodes are all joined.
  ring,     ///< They lose their edges and form a cycle, whose first node gets an edge to the rest.
  overlay,  ///< They keep their edges and form a cycle.
};

/// `nodes` are distinct. New edges all get the weight of one old edge, picked at random.
[[nodiscard]] Csr with_planted(const Csr& graph, Plant plant, std::span<const std::int32_t> nodes,
                               Random& random);

}  // namespace graphad
