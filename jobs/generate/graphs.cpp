#include <fmt/core.h>

#include "formats/sink/output_file.hpp"
#include "graph/small_graphs.hpp"
#include "jobs/generate/generate.hpp"

namespace graphad {
namespace {

struct ExampleGraph {
  Csr graph;
  const char* scheme = nullptr;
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
  const Index count = options.rows == 0 ? 2000 : options.rows;
  if (count < 100 || count > 10'000'000) {
    throw Error("bad_parameter", "--rows must be from 100 to 10,000,000 for graphs");
  }
  OutputFile edges(options.folder / "graphs_A.txt");
  OutputFile owners(options.folder / "graphs_graph_indicator.txt");
  OutputFile truth(options.folder / "truth.csv");
  OutputFile labels(options.folder / "labels.csv");
  OutputFile schemes(options.folder / "schemes.csv");
  truth.write("id,label\n");
  labels.write("id,label\n");
  schemes.write("id,kind\n");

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
    const auto line = fmt::format("{},{}\n", id, scheme != nullptr ? 1 : 0);
    truth.write(line);
    if (place < count / 4) labels.write(line);
    if (scheme != nullptr) schemes.write(fmt::format("{},{}\n", id, scheme));
    first_node += graph.nodes();
    ++id;
  }
  for (auto* file : {&edges, &owners, &truth, &labels, &schemes}) file->commit();
}

}  // namespace graphad
