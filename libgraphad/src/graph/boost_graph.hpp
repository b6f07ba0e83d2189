// Makes Csr an IncidenceGraph, AdjacencyGraph and VertexListGraph of Boost.Graph, with the
// vertex_index and edge_weight properties. Nothing is copied. A symmetric Csr is seen as a directed
// graph with each edge both ways; for algorithms that insist on more, use UndirectedCsr.
#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/property_map.hpp>

#include "graph/csr.hpp"

namespace graphad {

struct CsrEdge {
  std::int32_t from = 0;
  Index entry = 0;
  bool operator==(const CsrEdge&) const = default;
};

struct CsrEdgeOfEntry {
  std::int32_t from = 0;
  CsrEdge operator()(Index entry) const { return {from, entry}; }
};

struct CsrWeightMap {
  using key_type = CsrEdge;
  using value_type = double;
  using reference = double;
  using category = boost::readable_property_map_tag;
  const double* weights = nullptr;
};

/// The caller's promise that a Csr is symmetric.
struct UndirectedCsr {
  const Csr& csr;
  operator const Csr&() const { return csr; }
};

template <class Directedness>
struct CsrTraits {
  struct traversal_category : boost::incidence_graph_tag,
                              boost::adjacency_graph_tag,
                              boost::vertex_list_graph_tag {};
  using directed_category = Directedness;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  using vertex_descriptor = std::int32_t;
  using edge_descriptor = CsrEdge;
  using vertex_iterator = boost::counting_iterator<std::int32_t>;
  using adjacency_iterator = const std::int32_t*;
  using out_edge_iterator =
      boost::transform_iterator<CsrEdgeOfEntry, boost::counting_iterator<Index>>;
  using vertices_size_type = Index;
  using edges_size_type = Index;
  using degree_size_type = Index;
  static vertex_descriptor null_vertex() { return -1; }
};

inline Index num_vertices(const Csr& graph) { return graph.nodes(); }
inline auto vertices(const Csr& graph) {
  using Iterator = boost::counting_iterator<std::int32_t>;
  return std::pair(Iterator(0), Iterator(std::int32_t(graph.nodes())));
}
inline Index out_degree(std::int32_t node, const Csr& graph) { return graph.degree(node); }
inline auto out_edges(std::int32_t node, const Csr& graph) {
  using Iterator = CsrTraits<boost::directed_tag>::out_edge_iterator;
  return std::pair(Iterator(graph.start[node], {node}), Iterator(graph.start[node + 1], {node}));
}
inline auto adjacent_vertices(std::int32_t node, const Csr& graph) {
  const auto row = graph.neighbours(node);
  return std::pair(row.data(), row.data() + row.size());
}
inline std::int32_t source(CsrEdge edge, const Csr& /*graph*/) { return edge.from; }
inline std::int32_t target(CsrEdge edge, const Csr& graph) { return graph.neighbour[edge.entry]; }

using CsrIndexMap = boost::typed_identity_property_map<std::int32_t>;
inline CsrIndexMap get(boost::vertex_index_t /*tag*/, const Csr& /*graph*/) { return {}; }
inline CsrWeightMap get(boost::edge_weight_t /*tag*/, const Csr& graph) {
  return {graph.weight.data()};
}
inline double get(CsrWeightMap map, CsrEdge edge) { return map.weights[edge.entry]; }

template <class Map>
struct CsrProperty {
  using type = Map;
  using const_type = Map;
};

}  // namespace graphad

namespace boost {

template <>
struct graph_traits<graphad::Csr> : graphad::CsrTraits<directed_tag> {};
template <>
struct graph_traits<const graphad::Csr> : graphad::CsrTraits<directed_tag> {};
template <>
struct graph_traits<graphad::UndirectedCsr> : graphad::CsrTraits<undirected_tag> {};
template <>
struct graph_traits<const graphad::UndirectedCsr> : graphad::CsrTraits<undirected_tag> {};

template <>
struct property_map<graphad::Csr, vertex_index_t> : graphad::CsrProperty<graphad::CsrIndexMap> {};
template <>
struct property_map<graphad::Csr, edge_weight_t> : graphad::CsrProperty<graphad::CsrWeightMap> {};
template <class Tag>
struct property_map<graphad::UndirectedCsr, Tag> : property_map<graphad::Csr, Tag> {};

}  // namespace boost
