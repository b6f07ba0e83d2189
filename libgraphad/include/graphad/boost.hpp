// Boost.Graph's graphs as input.
#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/range/iterator_range.hpp>
#include <graphad/frame.hpp>

namespace graphad {

/// Adds a column, such as "time", from a map of edge properties to what `data_of` gave.
template <class Graph, class EdgeMap>
void add_edge_column(Data& data, std::string name, const Graph& graph, const EdgeMap& map) {
  std::vector<typename boost::property_traits<EdgeMap>::value_type> cells;
  for (const auto edge : boost::make_iterator_range(edges(graph))) cells.push_back(get(map, edge));
  data.frame->add(std::move(name), cells);
}

/// A copy of a graph with a vertex index, which becomes each vertex's row and id.
template <class Graph>
[[nodiscard]] Data data_of(const Graph& graph) {
  const auto index = get(boost::vertex_index, graph);
  std::vector<Index> sources;
  std::vector<Index> targets;
  for (const auto edge : boost::make_iterator_range(edges(graph))) {
    sources.push_back(Index(get(index, source(edge, graph))));
    targets.push_back(Index(get(index, target(edge, graph))));
  }
  return {Frame().add("source", sources).add("target", targets),
          numbered_frame(Index(num_vertices(graph))), boost::is_directed(graph)};
}

/// The same, with weights or amounts.
template <class Graph, class WeightMap>
[[nodiscard]] Data data_of(const Graph& graph, const WeightMap& weights) {
  auto data = data_of(graph);
  add_edge_column(data, "weight", graph, weights);
  return data;
}

}  // namespace graphad
