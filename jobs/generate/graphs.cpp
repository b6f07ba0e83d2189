#include <fmt/core.h>

#include "graph/small_graphs.hpp"
#include "jobs/generate/answers.hpp"
#include "jobs/generate/generate.hpp"

namespace graphad {
namespace {

struct ExampleGraph {
  Csr graph;
  std::string_view scheme{};
};

/// `place` runs over the graphs in random order, and decides what is planted.
ExampleGraph example_graph(Index place, Random random) {
  const Index nodes = 12 + random.below(21);
  ExampleGraph made{(random.below(2) == 0 ? block_model_graph : small_world_graph)(nodes, random)};
  if (place % 10 == 0) {
    const bool ring = place % 20 == 0;
    made = {with_planted(made.graph, ring ? Plant::ring : Plant::clique,
                         random.sample(nodes, ring ? 8 : 6), random),
            ring ? "ring" : "clique"};
  }
  made.graph = shuffled(made.graph, random);
  return made;
}

}  // namespace

void generate_graphs(const GenerateOptions& options) {
  const Index count = options.rows;
  OutputFile edges(options.folder / "graphs_A.txt");
  OutputFile owners(options.folder / "graphs_graph_indicator.txt");
  Answers answers(options.folder);

  Index id = 1;
  Index first_node = 1;
  for (const Index place : Random(options.seed).sample(count, count)) {
    const auto [graph, scheme] = example_graph(place, Random(options.seed, place));
    for (Index node = 0; node < graph.nodes(); ++node) {
      owners.write(fmt::format("{}\n", id));
      for (const auto other : graph.neighbours(node)) {
        edges.write(fmt::format("{}, {}\n", first_node + node, first_node + other));
      }
    }
    answers.add(std::to_string(id), scheme, place < count / 4);
    first_node += graph.nodes();
    ++id;
  }
  edges.commit();
  owners.commit();
  answers.commit();
}

}  // namespace graphad
