#include "plugins/queue/figures.hpp"

#include <doctest/doctest.h>

#include "plugins/queue/traffic.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {
namespace {

struct Paid {
  std::int32_t source;
  std::int32_t target;
  double amount;
  double time;
};

/// The payments, among 200 small ones from account 18 to 19 that make the clock run evenly.
Value with_traffic(std::vector<Paid> paid) {
  for (int i = 0; i < 200; ++i) paid.push_back({18, 19, 10.5 + i % 7, i / 2.0});
  std::vector<Edge> edges;
  std::vector<double> time;
  for (const auto& one : paid) {
    edges.push_back({one.source, one.target, one.amount});
    time.push_back(one.time);
  }
  auto graph = graph_of(numbered_rows(20), edges);
  graph.put_scalar("directed", std::uint8_t(1));
  graph.put_vector("time", time);
  return graph;
}

Matrix figures_of(const Value& graph, Inputs more = {}) {
  more.emplace_back("graph", graph);
  more.emplace_back("shape", run("account_features", {{"graph", graph}})["features"]);
  return Matrix(run("money_features", more)["money"].matrix("figures"));
}

}  // namespace

TEST_CASE("a limit is 1 or 5 times a power of ten, at most 15% above") {
  CHECK(queue::limit_above(9860) == 10000);
  CHECK(queue::limit_above(8500) == 10000);
  CHECK(queue::limit_above(4.9) == 5);
  for (const double amount : {0.0, 8499.0, 10000.0, 5000.0, 1900.0}) {
    CHECK(queue::limit_above(amount) == 0);
  }
}

TEST_CASE("the traffic clock runs by payments, whatever a stray date says") {
  std::vector<double> times{-1e9};
  for (int i = 0; i < 999; ++i) times.push_back(i < 800 ? i / 80.0 : 10 + (i - 800) * 0.45);
  const queue::TrafficClock clock(times);
  CHECK(clock(5) == doctest::Approx(0.4).epsilon(0.01));
  CHECK(clock(55) == doctest::Approx(0.9).epsilon(0.01));
}

TEST_CASE("structuring needs different amounts, so rent is none") {
  std::vector<Paid> paid;
  for (int i = 0; i < 6; ++i) {
    paid.push_back({0, 1, 9100.5 + 120 * i, 10.0 + i});
    paid.push_back({2, 3, 9500, 10.0 + i});
  }
  const auto figure = figures_of(with_traffic(paid));
  CHECK(figure(0, queue::under_limit) > 1);
  CHECK(figure(1, queue::under_limit) > 1);
  CHECK(figure(2, queue::under_limit) == 0);
}

TEST_CASE("a relay counts if it recurs, whole, gathered or split, and never backwards in time") {
  const auto figure = figures_of(with_traffic({
      {10, 0, 5000, 20},
      {0, 11, 4950, 20.5},
      {10, 0, 700, 30},
      {0, 11, 690, 30.5},  // Whole.
      {12, 1, 5000, 20},
      {1, 13, 4950, 20.5},  // Once.
      {14, 2, 5000, 21},
      {2, 15, 4950, 20.5},
      {14, 2, 700, 31},
      {2, 15, 690, 30.5},  // Before.
      {16, 3, 300, 40},
      {16, 3, 410, 40.2},
      {3, 17, 705, 40.5},  // Gathered,
      {16, 3, 9000, 50},
      {3, 17, 4000, 50.2},
      {3, 17, 4900, 50.4},  // and split.
  }));
  CHECK(figure(0, queue::relay) > 0);
  CHECK(figure(1, queue::relay) == 0);
  CHECK(figure(2, queue::relay) == 0);
  CHECK(figure(3, queue::relay) > 0);
  CHECK(figure(11, queue::route) > 0);
  CHECK(figure(13, queue::route) == 0);
}

TEST_CASE("a chain needs a relay at both ends of one payment") {
  const auto figure =
      figures_of(with_traffic({{0, 1, 5000, 20}, {1, 2, 4950, 21}, {2, 3, 4900, 22}}));
  CHECK(figure(1, queue::chain) > 0);
  CHECK(figure(2, queue::chain) == figure(1, queue::chain));
  CHECK(figure(0, queue::chain) == 0);
  CHECK(figure(3, queue::chain) == 0);
}

TEST_CASE("one owner's transfers and shared devices are left out") {
  const auto graph = with_traffic({{0, 1, 800.5, 20}, {0, 2, 70.25, 21}});
  Value owners("owners", graph.rows);
  std::vector<std::int32_t> owner(20, -1);
  owner[0] = owner[1] = 0;
  owners.put_vector("owner", owner);
  owners.put_texts("owners", Texts{"Ann"});
  Value links("links", graph.rows);
  links.put_texts("kind", Texts{"device"});
  links.put_texts("keys", Texts{"hers", "shared"});
  links.put_vector("account", std::vector<std::int32_t>{0, 1, 1, 2, 3, 3, 4});
  links.put_vector("key", std::vector<std::int32_t>{0, 0, 0, 1, 1, 1, 1});

  const auto figure = figures_of(graph, {{"owners", owners}, {"links", links}});
  CHECK(figure(0, queue::sent) == 70.25);
  CHECK(figure(1, queue::received) == 0);
  CHECK(figure(0, queue::shared_keys) == 0);
  CHECK(figure(3, queue::shared_keys) == 2);
  const auto joined = run("key_graph", {{"graph", graph}, {"owners", owners}, {"links", links}});
  CHECK(joined["graph"].graph().edges() == 4);
}

}  // namespace graphad::testing
