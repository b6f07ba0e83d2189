#include "graph/laplacian.hpp"

#include <fmt/core.h>

#include <cmath>

namespace graphad {

Csr adjacency_of(const GraphView& graph, TextView ids, const Workers& workers) {
  for (Index edge = 0; edge < std::ssize(graph.weight); ++edge) {
    if (graph.weight[edge] >= 0) continue;
    throw Error("negative_weight",
                fmt::format("the edge {},{} has weight {}, and a Laplacian cannot have negative "
                            "weights; correct it, or set \"weights\" to \"binary\"",
                            ids[graph.source[edge]], ids[graph.target[edge]], graph.weight[edge]));
  }
  Csr adjacency = csr_of(graph, Direction::both, workers);
  drop_weightless(adjacency);
  const auto degrees = weighted_degrees(adjacency);
  if (const auto huge = std::ranges::find(degrees, HUGE_VAL); huge != degrees.end()) {
    throw Error("weight_overflow",
                fmt::format("the weights at {} add up to more than a number can hold; scale them "
                            "down, or set \"weights\" to \"binary\"",
                            ids[huge - degrees.begin()]));
  }
  return adjacency;
}

void drop_weightless(Csr& graph) {
  Index kept = 0;
  Index entry = 0;
  for (Index node = 0; node < graph.nodes(); ++node) {
    for (; entry < graph.start[node + 1]; ++entry) {
      if (graph.weight[entry] == 0) continue;
      graph.neighbour[kept] = graph.neighbour[entry];
      graph.weight[kept++] = graph.weight[entry];
    }
    graph.start[node + 1] = kept;
  }
  graph.neighbour.resize(kept);
  graph.weight.resize(kept);
}

void normalise_by_degree(Csr& graph, std::span<const double> degrees) {
  std::vector<double> roots(degrees.size());
  std::ranges::transform(degrees, roots.begin(), [](double degree) { return std::sqrt(degree); });
  for (Index node = 0; node < graph.nodes(); ++node) {
    for (Index entry = graph.start[node]; entry < graph.start[node + 1]; ++entry) {
      graph.weight[entry] /= roots[node] * roots[graph.neighbour[entry]];
    }
  }
}

Csr laplacian_of(const Csr& adjacency, LaplacianKind kind) {
  const auto degrees = weighted_degrees(adjacency);
  Csr scaled = adjacency;
  if (kind == LaplacianKind::normalised) normalise_by_degree(scaled, degrees);

  Csr laplacian;
  const auto append = [&](Index column, double value) {
    laplacian.neighbour.push_back(std::int32_t(column));
    laplacian.weight.push_back(value);
  };
  for (Index node = 0; node < scaled.nodes(); ++node) {
    const double divisor = kind == LaplacianKind::random_walk ? degrees[node] : 1;
    const Index end = scaled.start[node + 1];
    Index entry = scaled.start[node];
    for (; entry < end && scaled.neighbour[entry] < node; ++entry) {
      append(scaled.neighbour[entry], -scaled.weight[entry] / divisor);
    }
    if (degrees[node] > 0) append(node, kind == LaplacianKind::combinatorial ? degrees[node] : 1);
    for (; entry < end; ++entry) append(scaled.neighbour[entry], -scaled.weight[entry] / divisor);
    laplacian.start.push_back(std::ssize(laplacian.weight));
  }
  return laplacian;
}

}  // namespace graphad
