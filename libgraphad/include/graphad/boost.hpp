// Boost.Graph's graphs as input.
#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/range/iterator_range.hpp>
#include <graphad/frame.hpp>
#include <graphad/graph.hpp>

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

/// The symmetric adjacency matrix of a graph with a vertex index, as `to_csr` in graph.hpp makes
/// it.
template <class Graph, class WeightMap = boost::static_property_map<double>>
  requires requires(const Graph& graph) { num_vertices(graph); }
[[nodiscard]] CsrMatrix to_csr(const Graph& graph, const WeightMap& weights = WeightMap(1)) {
  const auto index = get(boost::vertex_index, graph);
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  std::vector<double> values;
  for (const auto edge : boost::make_iterator_range(edges(graph))) {
    sources.push_back(std::int32_t(get(index, source(edge, graph))));
    targets.push_back(std::int32_t(get(index, target(edge, graph))));
    values.push_back(double(weights[edge]));
  }
  return to_csr(GraphView{Index(num_vertices(graph)), false, sources, targets, values});
}

}  // namespace graphad
