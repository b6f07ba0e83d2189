// Collections of small graphs with known contents.
#pragma once

#include <numeric>

#include "graph/small_graphs.hpp"
#include "plugins/separable/collection.hpp"
#include "tests/support/steps.hpp"

namespace graphad::separable {

inline Csr drawn(Index nodes, const std::vector<testing::Edge>& edges) {
  return csr_of(testing::graph_of(testing::numbered_rows(nodes), edges).graph());
}

inline Value collection_of(const std::vector<Csr>& graphs) {
  Pieces pieces;
  for (const auto& graph : graphs) {
    std::vector<std::int32_t> all(graph.nodes());
    std::iota(all.begin(), all.end(), 0);
    pieces.add_induced(graph, all);
  }
  Value value("subgraphs", testing::numbered_rows(std::ssize(graphs)));
  put_pieces(value, {&pieces, 1}, true);
  value.remove("member");
  return value;
}

/// Graphs with shuffled nodes, and their classes.
struct Sample {
  std::vector<Csr> graphs;
  std::vector<std::int32_t> label;

  /// Of class 0 with no pattern, and of class 1 with one.
  Sample& add(Index count, Index nodes, std::optional<Plant> plant = {},
              Csr (*model)(Index, Random&) = small_world_graph) {
    for (Index k = 0; k < count; ++k) {
      Random random(7, graphs.size());
      auto graph = model(nodes, random);
      if (plant) {
        const auto members = random.sample(nodes, plant == Plant::clique ? 6 : 8);
        graph = with_planted(graph, *plant, members, random);
      }
      graphs.push_back(shuffled(graph, random));
      label.push_back(plant ? 1 : 0);
    }
    return *this;
  }

  [[nodiscard]] std::vector<std::uint8_t> truth() const { return {label.begin(), label.end()}; }
  [[nodiscard]] testing::Inputs unlabelled() const {
    return {{"subgraphs", collection_of(graphs)}};
  }
  [[nodiscard]] testing::Inputs labelled() const {
    const auto value = collection_of(graphs);
    return {{"subgraphs", value}, {"labels", testing::labels_of(value.rows, label)}};
  }
};

/// Each row's support for class 1.
inline std::vector<double> support_of(const testing::Outcome& outcome) {
  return take_column(outcome["evidence"].matrix("values"), 1);
}

}  // namespace graphad::separable
