#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "plugins/separable/ordering.hpp"
#include "tests/separable/collections.hpp"

namespace graphad::separable {
namespace {

using Members = std::set<std::int32_t>;

Members members_of(const Value& subgraphs, Index row) {
  const auto collection = Collection::of(subgraphs);
  const auto own = subgraphs.vector<std::int32_t>("member").subspan(collection.node_start[row],
                                                                    collection.nodes(row));
  return {own.begin(), own.end()};
}

/// Two triangles with a bridge from 2 to 3, and node 6 alone.
Value bow_tie() {
  return testing::graph_of(testing::numbered_rows(7),
                           {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 3}, {6, 6}});
}

TEST_CASE("a piece of a directed graph knows who paid whom, and its Laplacian shows it") {
  auto graph = testing::graph_of(testing::numbered_rows(3), {{1, 0}, {0, 2}, {2, 0}, {1, 0}});
  graph.put_scalar<std::uint8_t>("directed", 1);
  const auto value = testing::run("subgraphs", {{"graph", graph}})["subgraphs"];
  REQUIRE(std::ranges::equal(value.vector<std::int32_t>("member").first(3), std::array{0, 1, 2}));
  std::vector<double> signal(9);
  SignalForm{.order = NodeOrder::given, .directed = true}.write(Collection::of(value), 0, 3,
                                                                signal);
  const std::array laplacian{1, 0, -1, -1, 1, 0, -1, 0, 1};
  for (std::size_t k = 0; k < signal.size(); ++k) {
    CHECK(signal[k] == doctest::Approx(laplacian[k] / std::sqrt(6)));
  }
}

TEST_CASE("an egonet holds the nodes within reach and every edge among them") {
  constexpr Index nodes = 60;
  Random random(3);
  std::vector<testing::Edge> edges;
  Matrix amount(nodes, nodes);
  for (int k = 0; k < 110; ++k) {
    // Node 0 is a hub. Parallel edges and self-loops occur.
    const auto a = std::int32_t(k < 25 ? 0 : random.below(nodes));
    const auto b = std::int32_t(random.below(nodes));
    edges.push_back({a, b, double(1 + random.below(99)) / 4});
    if (a != b) amount(b, a) = amount(a, b) += edges.back().weight;
  }
  const auto graph = testing::graph_of(testing::numbered_rows(nodes), edges);
  for (const Index most : {3, 256}) {
    const auto value =
        testing::run("subgraphs", {{"graph", graph}},
                     {.with = R"({"max_nodes": )" + std::to_string(most) + "}"})["subgraphs"];
    const auto collection = Collection::of(value);
    for (std::int32_t centre = 0; centre < nodes; ++centre) {
      Members near{centre};
      for (int hop = 0; hop < 2; ++hop) {
        for (const auto node : Members(near)) {
          for (std::int32_t other = 0; other < nodes; ++other) {
            if (amount(node, other) > 0) near.insert(other);
          }
        }
      }
      CHECK(std::ranges::includes(near, members_of(value, centre)));
      CHECK(collection.nodes(centre) == std::min(most, std::ssize(near)));

      const auto member =
          value.vector<std::int32_t>("member").subspan(collection.node_start[centre]);
      CHECK(member[0] == centre);
      const auto egonet = collection.graph(centre);
      for (Index a = 0; a < egonet.nodes(); ++a) {
        for (std::int32_t b = 0; b < a; ++b) {
          const Index entry = egonet.find(a, b);
          CHECK((entry < 0 ? 0 : egonet.weight[entry]) == amount(member[a], member[b]));
        }
      }
    }
  }
}

TEST_CASE("a hub keeps its heaviest edges") {
  std::vector<testing::Edge> edges;
  for (std::int32_t leaf = 1; leaf < 100; ++leaf)
    edges.push_back({0, leaf, leaf % 40 == 0 ? 9.5 : 1});
  const auto graph = testing::graph_of(testing::numbered_rows(100), edges);
  const auto cut = testing::run("subgraphs", {{"graph", graph}}, {.with = R"({"max_nodes": 3})"});
  CHECK(members_of(cut["subgraphs"], 0) == Members{0, 40, 80});
  CHECK(Collection::of(cut["subgraphs"]).graph(0).entries() == 4);
}

TEST_CASE("communities part at the bridge, and their scores go back to every member") {
  const auto graph = bow_tie();
  const auto labels = testing::labels_of(graph.rows, {0, 0, 1, -1, 0, -1, -1});
  const auto cut = testing::run("subgraphs", {{"graph", graph}, {"labels", labels}},
                                {.with = R"({"kind": "communities", "max_nodes": 4})"});
  const auto& subgraphs = cut["subgraphs"];
  REQUIRE(subgraphs.row_count() == 3);
  CHECK(members_of(subgraphs, 0) == Members{0, 1, 2});
  CHECK(members_of(subgraphs, 1) == Members{3, 4, 5});
  CHECK(std::ranges::equal(cut["labels"].labels().label, std::vector{1, 0, -1}));

  Value scores("scores", subgraphs.rows);
  scores.put_vector("score", std::vector{0.25, 0.75, std::nan("")});
  scores.put_vector("column.flag", std::vector<std::uint8_t>{0, 1, 1});
  add_contributions(scores, 3, Texts{"like"}, {}).offer(0, {.cause = 0, .share = 1, .other = 1});
  const auto carried = testing::run(
      "member_scores", {{"scores", scores}, {"subgraphs", subgraphs}, {"graph", graph}})["scores"];
  const auto score = carried.vector("score");
  CHECK(std::ranges::equal(score.first(6), std::vector{0.25, 0.25, 0.25, 0.75, 0.75, 0.75}));
  CHECK(std::isnan(score[6]));
  CHECK(carried.texts("column.subgraph")[5] == "3");
  CHECK(carried.vector<std::uint8_t>("column.flag")[5] == 1);
  CHECK(carried.contributions().at(2, 0).other == 3);
}

TEST_CASE("an egonet speaks only for its centre, in the graph that it came from") {
  const auto graph = bow_tie();
  const std::vector<std::int32_t> label{0, -1, 1, -1, 0, -1, -1};
  const auto cut = testing::run(
      "subgraphs", {{"graph", graph}, {"labels", testing::labels_of(graph.rows, label)}});
  CHECK(std::ranges::equal(cut["labels"].labels().label, label));

  const std::vector score{0.1, 0.2, 0.9, 0.4, 0.5, 0.6, 0.7};
  Value scores("scores", cut["subgraphs"].rows);
  scores.put_vector("score", score);
  const auto carry = [&](const Value& to) {
    return testing::run(
        "member_scores",
        {{"scores", scores}, {"subgraphs", cut["subgraphs"]}, {"graph", to}})["scores"];
  };
  CHECK(std::ranges::equal(carry(graph).vector("score"), score));
  const auto other = testing::graph_of(testing::numbered_rows(2), {{0, 1}});
  CHECK(testing::error_of([&] { carry(other); }).starts_with("foreign_subgraphs"));
}

}  // namespace
}  // namespace graphad::separable
