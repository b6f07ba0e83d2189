#include <doctest/doctest.h>

#include "tests/support/samples.hpp"

namespace graphad::testing {
namespace {

Value payments_of(Index accounts, const std::vector<Edge>& edges, const std::vector<double>& time) {
  auto graph = graph_of(numbered_rows(accounts), edges);
  graph.put_scalar("directed", std::uint8_t(1));
  graph.put_vector("time", time);
  return graph;
}

struct Figures {
  Outcome outcome;

  explicit Figures(const Value& graph, const Setup& setup = {})
      : outcome(run("account_features", {{"graph", graph}}, setup)) {}
  double operator()(Index account, const char* name) const {
    const auto table = outcome["features"].features();
    REQUIRE(table.columns.find(name) >= 0);
    return table.raw(account, table.columns.find(name));
  }
};

Value random_payments(Index accounts, Index count) {
  Random random(3);
  std::vector<Edge> edges(count);
  std::vector<double> time;
  for (auto& edge : edges) {
    edge = {std::int32_t(random.below(accounts)), std::int32_t(random.below(accounts)),
            random.uniform(1, 9)};
    time.push_back(random.uniform(0, 100));
  }
  return payments_of(accounts, edges, time);
}

}  // namespace

TEST_CASE("partners, triangles and egonets agree with a dense count") {
  constexpr Index n = 30;
  const auto payments = random_payments(n, 170);
  const auto graph = payments.graph();
  Matrix paid(n, n);
  for (Index e = 0; e < graph.edges(); ++e) {
    if (graph.source[e] != graph.target[e])
      paid(graph.source[e], graph.target[e]) += graph.weight[e];
  }
  const auto both = [&](Index a, Index b) { return paid(a, b) + paid(b, a); };
  const Figures figure(payments);
  for (Index a = 0; a < n; ++a) {
    std::map<std::string, double> expected;
    for (Index b = 0; b < n; ++b) {
      if (both(a, b) == 0) continue;
      bool knit = paid(a, b) > 0 && paid(b, a) > 0;
      expected["two_way"] += double(knit);
      expected["partners"] += 1;
      expected["senders"] += double(paid(b, a) > 0);
      expected["total_out"] += paid(a, b);
      expected["egonet_amount"] += both(a, b);
      for (Index c = 0; c < n; ++c) {
        if (both(a, c) == 0 || both(b, c) == 0) continue;
        knit = true;
        expected["triangles"] += 0.5;
        expected["egonet_amount"] += paid(b, c);
        expected["directed_triangles"] += double(paid(a, b) * paid(b, c) * paid(c, a) > 0);
      }
      expected["knit_total_in"] += knit ? paid(b, a) : 0;
      expected["knit_receivers"] += double(knit && paid(a, b) > 0);
    }
    for (const auto& [name, value] : expected)
      CHECK(figure(a, name.c_str()) == doctest::Approx(value));
  }
}

TEST_CASE("a ring counts only in time order and within the window") {
  const std::vector<Edge> ring{{0, 1, 100}, {1, 2, 95}, {2, 3, 91}, {3, 0, 88.5}};
  const Setup setup{.with = R"({"window": 10})"};
  const Figures found(payments_of(4, ring, {1, 2, 5, 9}), setup);
  CHECK(found(2, "rings") == 1);
  CHECK(found(2, "matched_ring_amount") == 88.5);
  CHECK(Figures(payments_of(4, ring, {1, 5, 2, 9}), setup)(2, "rings") == 0);
  CHECK(Figures(payments_of(4, ring, {1, 2, 5, 12}), setup)(2, "rings") == 0);
}

TEST_CASE("bursts and forwarding look within 8% of the window") {
  const Figures figure(
      payments_of(5, {{1, 0, 10}, {2, 0, 20}, {2, 0, 5}, {3, 0, 5}, {0, 4, 28}}, {0, 5, 6, 30, 9}),
      {.with = R"({"window": 100})"});
  CHECK(figure(0, "burst_senders") == 2);
  CHECK(figure(0, "repeats_in") == 2);
  CHECK(figure(0, "forwarded") == 25);
  CHECK(figure(0, "forwarded_share") == 0.625);
}

TEST_CASE("a burst is a surprise, and as many payers spread over time are not") {
  std::vector<Edge> edges;
  std::vector<double> time;
  for (std::int32_t payer = 2; payer < 23; ++payer) {
    edges.insert(edges.end(), {{payer, 0}, {payer, 1}});
    time.insert(time.end(), {50, 5.0 * (payer - 2)});
  }
  const Figures figure(payments_of(23, edges, time), {.with = R"({"window": 25})"});
  const auto scores = run("scheme_surprise", {{"features", figure.outcome["features"]}})["scores"];
  const double usual = 1 + 20 * 5 * 2 / figure.outcome.model.scalar("span");
  const double surprise = 20 * std::log(20 / usual) - (20 - usual);
  CHECK(scores.vector("score")[0] == doctest::Approx(3 * std::log1p(surprise)));
  CHECK(scores.vector("score")[1] == 0);
  CHECK(first_cause(scores, 23, 0) == "burst_senders");
}

TEST_CASE("a triangle is a surprise for its quiet accounts, and not for a hub") {
  std::vector<Edge> edges{{1, 2}};
  for (std::int32_t spoke = 1; spoke <= 12; ++spoke) edges.push_back({0, spoke});
  for (std::int32_t other = 20; other < 60; other += 2) edges.push_back({other, other + 1});
  const Figures figure(graph_of(numbered_rows(60), edges));
  const auto scores = run("scheme_surprise", {{"features", figure.outcome["features"]}})["scores"];
  // Account 1 has 2 * 2 / 2 pairs, and the degrees add up to 66.
  CHECK(scores.vector("score")[1] == doctest::Approx(2 * std::log1p(-std::log(2 * 12 * 2 / 66.0))));
  CHECK(scores.vector("score")[0] == 0);
}

TEST_CASE("a large clique is a surprise although none of its triangles is") {
  std::vector<Edge> edges;
  for (std::int32_t i = 0; i < 2000; ++i) {
    for (std::int32_t j = i < 12 ? 0 : i - i % 2; j < i; ++j) edges.push_back({i, j});
  }
  const Figures figure(graph_of(numbered_rows(2000), edges));
  const auto scores = run("scheme_surprise", {{"features", figure.outcome["features"]}})["scores"];
  const double expected = std::pow(11, 4) / 2 / (2 * double(edges.size()));
  REQUIRE(expected > 1);
  const double surprise = 55 * std::log(55 / expected) - 55;
  CHECK(scores.vector("score")[3] == doctest::Approx(2 * std::log1p(surprise)));
}

TEST_CASE("account_features is the same with any threads and from its model") {
  const auto payments = random_payments(3000, 20000);
  const Figures learnt(payments, {.threads = 5});
  const auto values = learnt.outcome["features"].matrix("values").flat();
  for (const auto& setup : {Setup{.threads = 1}, Setup{.model = learnt.outcome.model}}) {
    CHECK(std::ranges::equal(Figures(payments, setup).outcome["features"].matrix("values").flat(),
                             values));
  }
  const auto bare = graph_of(numbered_rows(2), {{0, 1}});
  CHECK(error_of([&] {
          Figures(bare, {.model = learnt.outcome.model});
        }).starts_with("model_mismatch"));
}

TEST_CASE("account_features copes with awkward payments") {
  const Figures figure(
      payments_of(4, {{0, 1, 1.7e308}, {0, 1, 1.7e308}, {1, 0, -3}, {2, 2, 5}}, {7, 7, 7, 7}));
  CHECK(all_finite(figure.outcome["features"].matrix("values").flat()));
  CHECK(figure.outcome.warned("negative_amounts"));
  CHECK(figure(1, "total_out") == 3);
  CHECK(figure(2, "partners") == 0);
  CHECK(all_finite(Figures(payments_of(2, {}, {})).outcome["features"].matrix("values").flat()));
}

}  // namespace graphad::testing
