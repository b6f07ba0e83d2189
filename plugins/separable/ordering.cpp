#include "plugins/separable/ordering.hpp"

#include <limits>
#include <numeric>
#include <tuple>

#include "linalg/lanes.hpp"

namespace graphad::separable {
namespace {

std::vector<std::int32_t> ranked_nodes(const Csr& graph, bool rooted) {
  const auto summed_over_neighbours = [&](const std::vector<double>& values) {
    std::vector<double> sums(graph.nodes());
    for (Index node = 0; node < graph.nodes(); ++node) {
      for (const auto other : graph.neighbours(node)) sums[node] += values[other];
    }
    return sums;
  };
  const auto one = summed_over_neighbours(std::vector<double>(graph.nodes(), 1));
  const auto two = summed_over_neighbours(one);
  const auto three = summed_over_neighbours(two);
  std::vector<std::int32_t> ranked(graph.nodes());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::sort(ranked, {}, [&](std::int32_t node) {
    return std::tuple(rooted && node != 0, -one[node], -two[node], -three[node], node);
  });
  return ranked;
}

/// Brings nodes to the front one by one, each time the best-ranked of those with the most pull.
/// Breadth-first search is the case in which a node is pulled by its earliest placed neighbour.
void place_by_pull(const Csr& graph, NodeOrder order, Index count,
                   std::vector<std::int32_t>& nodes) {
  std::vector<Index> pull(graph.nodes());
  const bool attaching = order == NodeOrder::attachment;
  for (Index placed = 0; placed < count; ++placed) {
    const auto front = nodes.begin() + placed;
    const auto best = std::ranges::max_element(front, nodes.end(), {},
                                               [&](std::int32_t node) { return pull[node]; });
    std::rotate(front, best, best + 1);
    if (attaching && placed > 0) {
      for (const auto other : graph.neighbours(front[-1])) --pull[other];
    }
    for (const auto other : graph.neighbours(*front)) {
      pull[other] = attaching ? pull[other] + 3 : std::max(pull[other], count - placed);
    }
  }
}

}  // namespace

std::vector<std::int32_t> first_nodes(const Csr& graph, NodeOrder order, Index count, bool rooted) {
  count = std::min(count, graph.nodes());
  auto nodes = ranked_nodes(graph, rooted);
  if (order == NodeOrder::given) {
    std::iota(nodes.begin(), nodes.end(), 0);
  } else if (order != NodeOrder::degree) {
    place_by_pull(graph, order, count, nodes);
  }
  nodes.resize(count);
  return nodes;
}

void write_laplacian(const Csr& graph, std::span<const std::int32_t> nodes, bool weighted,
                     MatrixView<double> laplacian) {
  const auto count = Index(nodes.size());
  std::vector<Index> place(graph.nodes(), -1);
  for (Index i = 0; i < count; ++i) place[nodes[i]] = i;
  double largest = 0;
  for (Index i = 0; i < count; ++i) {
    for (Index entry = graph.start[nodes[i]]; entry < graph.start[nodes[i] + 1]; ++entry) {
      const Index j = place[graph.neighbour[entry]];
      if (j < 0) continue;
      const double weight =
          weighted ? std::min(graph.weight[entry], std::numeric_limits<double>::max()) : 1;
      laplacian(i, j) = -weight;
      largest = std::max(largest, weight);
    }
  }
  for (Index i = 0; largest > 0 && i < count; ++i) {
    double degree = 0;
    for (double& value : laplacian.row(i)) degree -= value /= largest;
    laplacian(i, i) = degree;
  }
}

void SignalForm::write(const Csr& graph, Index size, std::span<double> signal) const {
  write_laplacian(graph, first_nodes(graph, order, size, rooted), weighted,
                  {signal.data(), size, size});
  lanes::normalise(signal.data(), size * size);
}

void SignalForm::write(const Collection& collection, Index row, Index size,
                       std::span<double> signal) const {
  const Csr graph = collection.graph(row);
  if (!directed) return write(graph, size, signal);
  write_laplacian(collection.directed_graph(row), first_nodes(graph, order, size, rooted), weighted,
                  {signal.data(), size, size});
  lanes::normalise(signal.data(), size * size);
}

}  // namespace graphad::separable
