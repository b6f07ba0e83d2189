// Shortest paths from every node to the nearest of some sources, other than the node itself.
#pragma once

#include <array>

#include "graph/csr.hpp"

namespace graphad {

struct Route {
  std::int32_t source = -1;  ///< -1: there is none.
  std::int32_t next = -1;    ///< The neighbour that leads there.
  std::int32_t links = INT32_MAX;
  float strength = 0;  ///< The weight of the edge to `next`, times that node's pull.
};

/// One breadth-first search from all sources at once, in which each node keeps its two nearest.
/// Of routes with as many links, the strongest is kept. Linear time.
class NearestSources {
 public:
  /// The graph is symmetric. `pull` has a figure for each node, unless there are no sources.
  NearestSources(const Csr& graph, std::span<const std::int32_t> sources,
                 std::span<const double> pull, const Workers& workers);

  [[nodiscard]] Route from(Index node) const {
    return routes_[node][routes_[node][0].source == node ? 1 : 0];
  }
  /// The rest of a route, from its next node on.
  [[nodiscard]] Route onward(const Route& route) const {
    return routes_[route.next][routes_[route.next][0].source == route.source ? 0 : 1];
  }

 private:
  std::vector<std::array<Route, 2>> routes_;  ///< To different sources; the better first.
};

}  // namespace graphad
