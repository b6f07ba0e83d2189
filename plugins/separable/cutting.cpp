#include "plugins/separable/cutting.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <tuple>

#include "support/statistics.hpp"

namespace graphad::separable {
namespace {

constexpr Index cutting_block = 1024;

/// Laid out as `graph.neighbour`, with each node's `count` most telling neighbours at the front.
std::vector<std::int32_t> preferred_neighbours(const Csr& graph, Index count,
                                               const Workers& workers) {
  std::vector<std::int32_t> preferred(graph.entries());
  workers.for_blocks(graph.nodes(), cutting_block, [&](Block block) {
    std::vector<std::tuple<double, Index, std::int32_t>> ranked;
    for (Index node = block.begin; node < block.end; ++node) {
      ranked.clear();
      for (Index entry = graph.start[node]; entry < graph.start[node + 1]; ++entry) {
        const auto other = graph.neighbour[entry];
        ranked.emplace_back(-graph.weight[entry], graph.degree(other), other);
      }
      const Index kept = std::min(count, graph.degree(node));
      std::ranges::partial_sort(ranked, ranked.begin() + kept);
      for (Index k = 0; k < kept; ++k) preferred[graph.start[node] + k] = std::get<2>(ranked[k]);
    }
  });
  return preferred;
}

/// One for each entry whose neighbour is the later node, and -1 for its mirror image.
std::vector<double> edge_similarities(const Csr& graph, const Workers& workers) {
  std::vector<double> similarity(graph.entries(), -1);
  workers.for_blocks(graph.nodes(), cutting_block, [&](Block block) {
    for (Index a = block.begin; a < block.end; ++a) {
      for (Index entry = graph.start[a]; entry < graph.start[a + 1]; ++entry) {
        const auto b = graph.neighbour[entry];
        if (b < a) continue;
        similarity[entry] = double(common_neighbours(graph, a, b) + 2) /
                            std::sqrt(double((graph.degree(a) + 1) * (graph.degree(b) + 1)));
      }
    }
  });
  return similarity;
}

}  // namespace

std::vector<Pieces> egonets(const Csr& graph, Index hops, Index max_nodes, const Workers& workers) {
  const auto preferred = preferred_neighbours(graph, max_nodes, workers);
  std::vector<Pieces> parts(block_count(graph.nodes(), cutting_block));
  workers.for_blocks(graph.nodes(), cutting_block, [&](Block block) {
    std::vector<std::int32_t> members;
    const auto bring_neighbours = [&](Index node) {
      const Index end = graph.start[node] + std::min(graph.degree(node), max_nodes);
      for (Index k = graph.start[node]; k < end && std::ssize(members) < max_nodes; ++k) {
        if (std::ranges::count(members, preferred[k]) == 0) members.push_back(preferred[k]);
      }
    };
    for (Index centre = block.begin; centre < block.end; ++centre) {
      members.assign(1, std::int32_t(centre));
      for (Index hop = 0, next = 0; hop < hops; ++hop) {
        std::ranges::sort(members.begin() + next, members.end(), {},
                          [&](std::int32_t node) { return std::pair(graph.degree(node), node); });
        for (const Index end = std::ssize(members); next < end; ++next) {
          bring_neighbours(members[next]);
        }
      }
      parts[block.index].add_induced(graph, members);
    }
  });
  return parts;
}

std::vector<Pieces> communities(const Csr& graph, Index max_nodes, const Workers& workers) {
  const auto similarity = edge_similarities(graph, workers);
  boost::disjoint_sets_with_storage<> groups(graph.nodes());
  std::vector<Index> size(graph.nodes(), 1);
  for (const Index entry : descending_order(similarity)) {
    if (similarity[entry] < 0) break;
    if (entry % cutting_block == 0) workers.poll();
    const auto from = std::ranges::upper_bound(graph.start, entry) - graph.start.begin() - 1;
    const auto a = groups.find_set(std::size_t(from));
    const auto b = groups.find_set(std::size_t(graph.neighbour[entry]));
    if (a == b || size[a] + size[b] > max_nodes) continue;
    groups.link(a, b);
    size[a] = size[b] = size[a] + size[b];
  }

  std::vector<std::vector<std::int32_t>> members(graph.nodes());
  std::vector<std::size_t> in_order;
  for (std::int32_t node = 0; node < graph.nodes(); ++node) {
    const auto group = groups.find_set(std::size_t(node));
    if (members[group].empty()) in_order.push_back(group);
    members[group].push_back(node);
  }
  std::vector<Pieces> parts(block_count(std::ssize(in_order), cutting_block));
  workers.for_blocks(std::ssize(in_order), cutting_block, [&](Block block) {
    for (Index k = block.begin; k < block.end; ++k) {
      parts[block.index].add_induced(graph, members[in_order[k]]);
    }
  });
  return parts;
}

}  // namespace graphad::separable
