#include "graph/csr.hpp"

#include <doctest/doctest.h>

#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <map>

#include "graph/boost_graph.hpp"
#include "graph/components.hpp"
#include "support/random.hpp"

namespace graphad {

TEST_CASE("a CSR graph holds what a map of summed edges holds") {
  constexpr Index nodes = 5000;
  Random random(3);
  std::vector<std::int32_t> source, target;
  std::vector<double> weight;
  for (int edge = 0; edge < 70000; ++edge) {
    source.push_back(std::int32_t(random.below(1 + random.below(nodes))));
    target.push_back(std::int32_t(random.below(edge % 2 == 0 ? 20 : nodes)));
    weight.push_back(random.uniform());
  }
  for (const auto direction : {Direction::out, Direction::in, Direction::both}) {
    std::map<std::pair<Index, std::int32_t>, double> expected;
    for (std::size_t e = 0; e < source.size(); ++e) {
      if (source[e] == target[e]) continue;
      if (direction != Direction::in) expected[{source[e], target[e]}] += weight[e];
      if (direction != Direction::out) expected[{target[e], source[e]}] += weight[e];
    }

    const Csr csr = csr_of({nodes, true, source, target, weight}, direction, {.threads = 3});

    REQUIRE(csr.entries() == std::ssize(expected));
    Index entry = 0, wrong = 0;
    for (const auto& [pair, sum] : expected) {
      wrong += csr.find(pair.first, pair.second) != entry || csr.weight[entry] != sum;
      ++entry;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a CSR graph may have no nodes, or no edges") {
  CHECK(csr_of({}).nodes() == 0);
  Csr bare = csr_of({.nodes = 3});
  CHECK(bare.start == std::vector<Index>{0, 0, 0, 0});
  CHECK(scale_to_unit_degree(bare) == 1);
  CHECK(components_of(bare).count == 3);
}

TEST_CASE("huge weights are brought to mean degree 1 without overflow") {
  const std::vector<std::int32_t> source{0, 1}, target{1, 2};
  const std::vector weight{1.5e308, 0.5e308};
  Csr csr = csr_of({3, false, source, target, weight});
  scale_to_unit_degree(csr);
  CHECK(weighted_degrees(csr)[0] == doctest::Approx(1.125));
  CHECK(weighted_degrees(csr)[1] == doctest::Approx(1.5));
}

TEST_CASE("Boost.Graph algorithms run on a CSR graph") {
  BOOST_CONCEPT_ASSERT((boost::IncidenceGraphConcept<Csr>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<Csr>));
  BOOST_CONCEPT_ASSERT((boost::VertexListGraphConcept<Csr>));
  const std::vector<std::int32_t> source{0, 1, 0, 4}, target{1, 3, 3, 2};
  const std::vector weight{0.25, 0.5, 2.0, 1.0};
  const Csr csr = csr_of({6, false, source, target, weight});

  std::vector<double> distance(6);
  boost::dijkstra_shortest_paths_no_color_map(csr, 0, boost::distance_map(distance.data()));

  CHECK(distance[3] == 0.75);
  CHECK(components_of(csr).of == std::vector<std::int32_t>{0, 0, 1, 0, 1, 2});
}

}  // namespace graphad
