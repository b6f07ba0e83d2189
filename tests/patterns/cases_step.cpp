#include <doctest/doctest.h>

#include <map>
#include <numeric>

#include "tests/patterns/payments.hpp"

namespace graphad::testing {
namespace {

/// Row 0 scores highest.
Value falling_scores(const Value& graph) {
  Value scores("scores", graph.rows);
  const auto score = scores.add_vector("score", graph.row_count());
  for (Index row = 0; row < std::ssize(score); ++row) score[row] = 0.5 - double(row);
  return scores;
}

std::map<double, std::set<Index>> cases_of(const Outcome& outcome) {
  std::map<double, std::set<Index>> cases;
  const auto column = outcome["scores"].vector("column.case");
  for (Index row = 0; row < std::ssize(column); ++row) {
    if (!std::isnan(column[row])) cases[column[row]].insert(row);
  }
  return cases;
}

TEST_CASE("rings that are chained into one component become cases that keep each ring whole") {
  Book book{.accounts = 400};
  for (Index ring = 0; ring < 40; ++ring) {
    for (Index i = 0; i < 10; ++i) {
      for (const Index step : {1, 2, 3}) book.pay(10 * ring + i, 10 * ring + (i + step) % 10, 5, 1);
    }
    if (ring > 0) book.pay(10 * ring, 10 * ring - 5, 5, 1);
  }
  const auto graph = book.value();
  const auto cases = cases_of(run("cases", {{"scores", falling_scores(graph)}, {"graph", graph}}));
  REQUIRE(cases.size() == 40);
  for (const auto& [number, rows] : cases) CHECK(rows == run_of(10 * (Index(number) - 1), 10));
}

TEST_CASE("a ring stays apart from the busy alerts that it shops with") {
  Book book{.accounts = 500};
  Random random(3);
  for (Index i = 0; i < 4; ++i) book.pay(i, (i + 1) % 4, 4000.5, 1);
  for (Index shop = 4; shop < 12; ++shop) {
    for (Index other = 0; other < 12; ++other) book.pay(other, shop, 12.5, 1);
    for (Index i = 0; i < 200; ++i) book.pay(12 + random.below(488), shop, 12.5, 1);
  }
  const auto graph = book.value();
  const auto cases = cases_of(
      run("cases", {{"scores", falling_scores(graph)}, {"graph", graph}}, {R"({"alerts": 12})"}));
  CHECK(cases.at(1) == run_of(0, 4));
  CHECK(cases.size() == 9);
}

TEST_CASE("no case has more than 50 accounts, and only the alerts have one") {
  Book book{.accounts = 300};
  for (Index i = 1; i < 300; ++i) book.pay(i, 0, 5, double(i));
  const auto graph = book.value();
  const auto scores = falling_scores(graph);
  const auto patterns = run("patterns", {{"graph", graph}}, {R"({"window": 600})"})["patterns"];
  for (const bool with_patterns : {false, true}) {
    Inputs inputs{{"scores", scores}, {"graph", graph}};
    if (with_patterns) inputs.emplace_back("patterns", patterns);
    const auto outcome = run("cases", inputs, {R"({"alerts": 130})"});
    std::set<Index> all;
    for (const auto& [number, rows] : cases_of(outcome)) {
      CHECK(rows.size() <= 50);
      all.insert(rows.begin(), rows.end());
    }
    CHECK(all == run_of(0, 130));
    CHECK(cases_of(outcome).at(1).size() == 50);
    CHECK(std::ranges::equal(outcome["scores"].vector("score"), scores.vector("score")));
  }
}

TEST_CASE("labelled rows are no alerts, and only bad ones link them") {
  Book book{.accounts = 6};
  for (const auto& [a, b] : {std::pair{2, 0}, {3, 0}, {4, 1}, {5, 1}}) book.pay(a, b, 5, 1);
  const auto graph = book.value();
  const auto outcome = run("cases", {{"scores", falling_scores(graph)},
                                     {"graph", graph},
                                     {"labels", labels_of(graph.rows, {1, 0, -1, -1, -1, -1})}});
  CHECK(cases_of(outcome) == std::map<double, std::set<Index>>{{1, {2, 3}}, {2, {4}}, {3, {5}}});
}

TEST_CASE("a pattern joins alerts that never deal, and follows what drove the score") {
  Book book{.accounts = 4, .timed = false};
  for (const auto& [a, b] : {std::pair{0, 2}, {2, 1}, {1, 3}, {3, 0}}) book.pay(a, b, 5 + 9 * a, 0);
  const auto graph = book.value();
  auto scores = falling_scores(graph);
  add_contributions(scores, 4, Texts{"speed"}, {}, 2).offer(0, {0, 0.75, 9.5, 1.5});
  const auto patterns = run("patterns", {{"graph", graph}})["patterns"];
  const auto outcome = run("cases", {{"scores", scores}, {"graph", graph}, {"patterns", patterns}},
                           {R"({"alerts": 2})"});

  CHECK(cases_of(outcome) == std::map<double, std::set<Index>>{{1, {0, 1}}});
  const auto why = outcome["scores"].contributions();
  CHECK(why.causes[why.cause(0, 0)] == "speed");
  CHECK(why.share(0, 0) == 0.75);
  CHECK(why.phrases[why.cause(0, 1)] == "in a cycle of {value} accounts (pattern 1)");
  CHECK(why.value(0, 1) == 4);
  CHECK(why.cause(3, 0) == why.cause(0, 1));
}

TEST_CASE("a ring comes first for its member, though a fan that it once paid scores more") {
  Book book{.accounts = 34, .timed = false};
  for (Index i = 0; i < 4; ++i) book.pay(i, (i + 1) % 4, 900, 0);
  for (Index i = 3; i < 33; ++i) book.pay(i, 33, 5, 0);
  const auto graph = book.value();
  Value patterns("patterns", graph.rows);
  std::vector<Index> edges(34);
  std::iota(edges.begin(), edges.end(), 0);
  patterns.put_texts("kind", Texts{"cycle", "fan-in"});
  patterns.put_vector("score", std::vector{10.5, 60.5});
  patterns.put_vector("start", std::vector<Index>{0, 4, 34});
  patterns.put_vector("edge", edges);
  const auto outcome =
      run("cases", {{"scores", falling_scores(graph)}, {"graph", graph}, {"patterns", patterns}});

  const auto why = outcome["scores"].contributions();
  CHECK(why.causes[why.cause(3, 0)] == "pattern 1");
  CHECK(why.causes[why.cause(3, 1)] == "pattern 2");
  CHECK(cases_of(outcome) ==
        std::map<double, std::set<Index>>{{1, run_of(0, 4)}, {2, run_of(4, 30)}});
}

TEST_CASE("an owner or a rare key joins alerts that never deal, and a common key joins none") {
  const auto graph = Book{.accounts = 100}.value();
  std::vector<std::int32_t> account{0, 1, 1, 2, 3, 4, 5}, key{0, 0, 0, 1, 1, 2, 2};
  for (std::int32_t row = 20; row < 69; ++row) {
    account.push_back(row);  // With alerts 2 and 3, a kiosk has 51 users.
    key.push_back(1);
  }
  for (std::int32_t row = 70; row < 80; ++row) {
    account.push_back(row);  // Alerts 4 and 5 are less than a fifth of an office.
    key.push_back(2);
  }
  Value links("links", graph.rows);
  links.put_texts("kind", Texts{"device"});
  links.put_texts("keys", Texts{"phone", "kiosk", "office"});
  links.put_vector("account", account);
  links.put_vector("key", key);
  Value owners("owners", graph.rows);
  std::vector<std::int32_t> owner(100, -1);
  owner[6] = owner[7] = 0;
  owner[8] = 1;
  std::fill(owner.begin() + 80, owner.end(), 0);
  owners.put_texts("owners", Texts{"Ann", "Bo"});
  owners.put_vector("owner", owner);
  owners.put_scalar<std::int32_t>("joint.account", 7);
  owners.put_scalar<std::int32_t>("joint.owner", 1);

  const auto outcome = run(
      "cases",
      {{"scores", falling_scores(graph)}, {"graph", graph}, {"links", links}, {"owners", owners}},
      {R"({"alerts": 9})"});
  CHECK(cases_of(outcome) ==
        std::map<double, std::set<Index>>{
            {1, {0, 1}}, {2, {2}}, {3, {3}}, {4, {4}}, {5, {5}}, {6, {6, 7, 8}}});
}

TEST_CASE("no rows make no cases") {
  const auto graph = Book{}.value();
  CHECK(run("cases", {{"scores", falling_scores(graph)}, {"graph", graph}}).number("cases") == 0);
}

}  // namespace
}  // namespace graphad::testing
