#include "graph/small_graphs.hpp"

#include <map>

namespace graphad {
namespace {

class SimpleEdges {
 public:
  /// False for a self-loop, or an edge that is already there.
  bool join(Index a, Index b, double weight = 1) {
    return a != b && edges_.emplace(std::minmax(a, b), weight).second;
  }

  [[nodiscard]] Csr graph(Index nodes) const {
    std::vector<std::int32_t> source;
    std::vector<std::int32_t> target;
    std::vector<double> weight;
    for (const auto& [ends, its_weight] : edges_) {
      source.push_back(std::int32_t(ends.first));
      target.push_back(std::int32_t(ends.second));
      weight.push_back(its_weight);
    }
    return csr_of({.nodes = nodes, .source = source, .target = target, .weight = weight});
  }

 private:
  std::map<std::pair<Index, Index>, double> edges_;
};

}  // namespace

Csr block_model_graph(Index nodes, Random& random) {
  SimpleEdges edges;
  for (Index a = 0; a < nodes; ++a) {
    for (Index b = 0; b < a; ++b) {
      if (random.uniform() < (4 * a / nodes == 4 * b / nodes ? 0.6 : 0.06)) edges.join(a, b);
    }
  }
  return edges.graph(nodes);
}

Csr small_world_graph(Index nodes, Random& random) {
  SimpleEdges edges;
  std::vector<Index> loose;
  for (Index a = 0; a < nodes; ++a) {
    for (const Index hop : {1, 2}) {
      if (random.uniform() < 0.2) {
        loose.push_back(a);
      } else {
        edges.join(a, (a + hop) % nodes);
      }
    }
  }
  for (const Index a : loose) {
    for (const auto b : random.sample(nodes, nodes)) {
      if (edges.join(a, b)) break;
    }
  }
  return edges.graph(nodes);
}

Csr shuffled(const Csr& graph, Random& random) {
  const auto place = random.sample(graph.nodes(), graph.nodes());
  SimpleEdges edges;
  for (Index a = 0; a < graph.nodes(); ++a) {
    for (Index entry = graph.start[a]; entry < graph.start[a + 1]; ++entry) {
      edges.join(place[a], place[graph.neighbour[entry]], graph.weight[entry]);
    }
  }
  return edges.graph(graph.nodes());
}

Csr with_planted(const Csr& graph, Plant plant, std::span<const std::int32_t> nodes,
                 Random& random) {
  std::vector<bool> cut_off(graph.nodes());
  for (const auto node : nodes) cut_off[node] = plant == Plant::ring;
  SimpleEdges edges;
  std::vector<Index> rest;
  for (Index a = 0; a < graph.nodes(); ++a) {
    if (cut_off[a]) continue;
    rest.push_back(a);
    for (Index entry = graph.start[a]; entry < graph.start[a + 1]; ++entry) {
      const auto b = graph.neighbour[entry];
      if (a < b && !cut_off[b]) edges.join(a, b, graph.weight[entry]);
    }
  }

  const double weight = graph.entries() == 0 ? 1 : graph.weight[random.below(graph.entries())];
  const auto size = Index(nodes.size());
  for (Index i = 0; i < size; ++i) {
    edges.join(nodes[i], nodes[(i + 1) % size], weight);
    for (Index j = 0; plant == Plant::clique && j < i; ++j) edges.join(nodes[i], nodes[j], weight);
  }
  if (plant == Plant::ring && size > 0 && !rest.empty()) {
    edges.join(nodes[0], rest[random.below(Index(rest.size()))], weight);
  }
  return edges.graph(graph.nodes());
}

}  // namespace graphad
