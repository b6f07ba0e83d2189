#include "formats/report/sketch.hpp"

#include <map>

namespace graphad::report {
namespace {

constexpr Index most_drawn_nodes = 120;
constexpr std::size_t most_drawn_links = 400;

}  // namespace

Sketch sketch_of(const Arrays& subgraphs, Index row) {
  const auto node_start = subgraphs.vector<Index>("node_start");
  const auto edge_start = subgraphs.vector<Index>("edge_start");
  const auto source = subgraphs.vector<std::int32_t>("source");
  const auto target = subgraphs.vector<std::int32_t>("target");
  const auto kinds = subgraphs.optional<std::int32_t>("node_label");
  Sketch sketch{node_start[row + 1] - node_start[row], edge_start[row + 1] - edge_start[row]};

  std::map<Index, Index> places;
  const auto place_of = [&](Index node) {
    const auto [found, is_new] = places.emplace(node, sketch.drawn);
    if (is_new && !kinds.empty()) sketch.kinds.push_back(kinds[node_start[row] + node]);
    sketch.drawn += Index(is_new);
    return found->second;
  };
  for (Index e = edge_start[row]; e < edge_start[row + 1]; ++e) {
    const auto fresh = Index(!places.contains(source[e])) + Index(!places.contains(target[e]));
    if (sketch.drawn + fresh > most_drawn_nodes) continue;
    if (sketch.links.size() == most_drawn_links) return sketch;
    const Index from = place_of(source[e]);
    sketch.links.emplace_back(from, place_of(target[e]));
  }
  for (Index node = 0; node < sketch.nodes && sketch.drawn < most_drawn_nodes; ++node) {
    place_of(node);
  }
  return sketch;
}

}  // namespace graphad::report
