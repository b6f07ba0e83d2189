// Cuts one large symmetric graph into subgraphs of bounded size.
#pragma once

#include "plugins/separable/collection.hpp"

namespace graphad::separable {

/// For each node, itself and then its surroundings, hop by hop, until `max_nodes` is reached. Where
/// not all fit, a node's heaviest edges come first, and quiet nodes bring their neighbours before
/// hubs do. After one pass over the edges, a subgraph's cost does not grow with its degrees.
[[nodiscard]] std::vector<Pieces> egonets(const Csr& graph, Index hops, Index max_nodes,
                                          const Workers& workers);

/// A partition into connected groups. Edges merge groups while the result has at most `max_nodes`,
/// starting with those whose ends share most of their neighbours (the similarity of SCAN, Xu et al.
/// 2007), so that cliques and rings close before the bridges between them are reached.
[[nodiscard]] std::vector<Pieces> communities(const Csr& graph, Index max_nodes,
                                              const Workers& workers);

}  // namespace graphad::separable
