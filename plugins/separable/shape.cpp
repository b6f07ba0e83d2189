#include "plugins/separable/shape.hpp"

#include <cmath>
#include <numeric>

#include "graph/components.hpp"
#include "linalg/dense.hpp"
#include "plugins/separable/collection.hpp"
#include "plugins/separable/ordering.hpp"
#include "support/statistics.hpp"

namespace graphad::separable {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double mean_of(const std::vector<double>& values) {
  return ratio(std::accumulate(values.begin(), values.end(), 0.0), double(values.size()));
}

struct NodeFigures {
  explicit NodeFigures(const Csr& graph)
      : degree(graph.nodes()), triangles(graph.nodes()), clustering(graph.nodes()) {
    for (Index a = 0; a < graph.nodes(); ++a) {
      for (const auto b : graph.neighbours(a)) {
        if (b < a) continue;
        const auto shared = double(common_neighbours(graph, a, b));
        triangles[a] += shared / 2;
        triangles[b] += shared / 2;
        const bool in_chain = graph.degree(a) == 2 && graph.degree(b) == 2 && shared == 0;
        chain_edges += in_chain ? 1 : 0;
      }
      degree[a] = double(graph.degree(a));
      clustering[a] = ratio(2 * triangles[a], degree[a] * (degree[a] - 1));
    }
  }

  std::vector<double> degree;
  std::vector<double> triangles;
  std::vector<double> clustering;
  double chain_edges = 0;
};

/// The mean and the longest, over pairs that are connected.
std::pair<double, double> distances(const Csr& graph) {
  double sum = 0;
  double pairs = 0;
  Index longest = 0;
  std::vector<Index> hops;
  std::vector<std::int32_t> queue;
  for (const auto source : first_nodes(graph, NodeOrder::degree, 32)) {
    hops.assign(graph.nodes(), -1);
    hops[source] = 0;
    queue.assign(1, source);
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const auto other : graph.neighbours(queue[next])) {
        if (hops[other] >= 0) continue;
        hops[other] = hops[queue[next]] + 1;
        sum += double(hops[other]);
        queue.push_back(other);
      }
    }
    pairs += double(queue.size() - 1);
    longest = std::max(longest, hops[queue.back()]);
  }
  return {ratio(sum, pairs), double(longest)};
}

/// Rounded, so that graphs of one shape tie exactly, however they are numbered.
std::vector<double> nonzero_eigenvalues(const Csr& graph) {
  if (graph.entries() == 0) return {};
  const auto nodes = first_nodes(graph, NodeOrder::attachment, 64);
  Matrix laplacian(std::ssize(nodes), std::ssize(nodes));
  write_laplacian(graph, nodes, false, laplacian.view());
  auto values = symmetric_eigenpairs(laplacian).values;
  for (double& value : values) value = std::round(value * 1e6) / 1e6;
  std::erase_if(values, [](double value) { return value <= 0; });
  return values;
}

}  // namespace

std::vector<ShapeStatistic> shape_of(const Csr& graph) {
  const auto nodes = double(graph.nodes());
  const double edges = double(graph.entries()) / 2;
  const auto parts = double(components_of(graph).count);
  const auto [degree, triangles, clustering, chain_edges] = NodeFigures(graph);
  const double squares = std::inner_product(degree.begin(), degree.end(), degree.begin(), 0.0);
  const double spread = ratio(std::sqrt(std::max(nodes * squares - 4 * edges * edges, 0.0)), nodes);
  const auto [distance, diameter] = distances(graph);
  const auto spectrum = nonzero_eigenvalues(graph);
  return {
      {"nodes", "{value} node{s}", nodes},
      {"edges", "{value} edge{s}", edges},
      {"density", "a density of {value}", ratio(2 * edges, nodes * (nodes - 1))},
      {"components", "{value} separate part{s}", parts},
      {"cycles", "{value} independent cycle{s}", edges - nodes + parts},
      {"chain_edges", "{value} edge{s} in unbranched chains", chain_edges},
      {"leaves", "{value:percent} of its nodes with one neighbour",
       ratio(double(std::ranges::count(degree, 1.0)), nodes)},
      {"links", "{value:percent} of its nodes with two neighbours",
       ratio(double(std::ranges::count(degree, 2.0)), nodes)},
      {"degree_mean", "a mean degree of {value}", ratio(2 * edges, nodes)},
      {"degree_spread", "degrees that vary by {value}", spread},
      {"degree_min", "a lowest degree of {value}", quantile(degree, 0)},
      {"degree_q25", "a quarter of the degrees at or below {value}", quantile(degree, 0.25)},
      {"degree_median", "a median degree of {value}", quantile(degree, 0.5)},
      {"degree_q75", "a quarter of the degrees at or above {value}", quantile(degree, 0.75)},
      {"degree_max", "a node with {value} neighbour{s}", quantile(degree, 1)},
      {"triangles", "{value} triangle{s}", std::round(mean_of(triangles) * nodes / 3)},
      {"triangles_min", "every node in at least {value} triangle{s}", quantile(triangles, 0)},
      {"triangles_q25", "a quarter of the nodes in at most {value} triangle{s}",
       quantile(triangles, 0.25)},
      {"triangles_median", "a median node in {value} triangle{s}", quantile(triangles, 0.5)},
      {"triangles_q75", "a quarter of the nodes in at least {value} triangle{s}",
       quantile(triangles, 0.75)},
      {"triangles_max", "a node in {value} triangle{s}", quantile(triangles, 1)},
      {"clustering", "a mean clustering of {value}", std::round(mean_of(clustering) * 1e6) / 1e6},
      {"distance_mean", "nodes {value} step{s} apart on average", distance},
      {"distance_max", "nodes up to {value} step{s} apart", diameter},
      {"eigenvalue_min", "an algebraic connectivity of {value}", quantile(spectrum, 0)},
      {"eigenvalue_q25", "a quarter of the Laplacian's eigenvalues below {value}",
       quantile(spectrum, 0.25)},
      {"eigenvalue_median", "a median Laplacian eigenvalue of {value}", quantile(spectrum, 0.5)},
      {"eigenvalue_q75", "a quarter of the Laplacian's eigenvalues above {value}",
       quantile(spectrum, 0.75)},
      {"eigenvalue_max", "a largest Laplacian eigenvalue of {value}", quantile(spectrum, 1)},
  };
}

}  // namespace graphad::separable
