#include "graph/nearest_sources.hpp"

namespace graphad {
namespace {

bool is_better_route(const Route& a, const Route& b) {
  return a.links != b.links ? a.links < b.links : a.strength > b.strength;
}

/// False if the node has better ones.
bool offer_route(std::array<Route, 2>& kept, const Route& route) {
  Route& rival = kept[kept[0].source == route.source ? 0 : 1];
  if (!is_better_route(route, rival)) return false;
  rival = route;
  if (is_better_route(kept[1], kept[0])) std::swap(kept[0], kept[1]);
  return true;
}

}  // namespace

NearestSources::NearestSources(const Csr& graph, std::span<const std::int32_t> sources,
                               std::span<const double> pull, const Workers& workers)
    : routes_(graph.nodes()) {
  enum State : std::uint8_t { open, reached, settled };  // A byte each stays in the cache.
  std::vector<State> state(graph.nodes(), open);
  std::vector<std::int32_t> frontier(sources.begin(), sources.end());
  for (const auto node : sources) routes_[node][0] = {node, node, 0};

  for (std::int32_t links = 0; !frontier.empty(); ++links) {
    workers.poll();
    std::vector<std::int32_t> next;
    for (const auto node : frontier) {
      for (const Route route : routes_[node]) {
        if (route.links != links) continue;
        for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) {
          const auto other = graph.neighbour[e];
          if (state[other] == settled) continue;
          const Route longer{route.source, node, links + 1,
                             float(std::min(graph.weight[e] * pull[node], 1e38))};
          if (!offer_route(routes_[other], longer) || state[other] == reached) continue;
          state[other] = reached;
          next.push_back(other);
        }
      }
    }
    for (const auto node : next) state[node] = routes_[node][1].source >= 0 ? settled : open;
    frontier = std::move(next);
  }
}

}  // namespace graphad
