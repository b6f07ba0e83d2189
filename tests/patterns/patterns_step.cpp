#include <doctest/doctest.h>

#include "graph/patterns_view.hpp"
#include "tests/patterns/payments.hpp"

namespace graphad::testing {
namespace {

/// Each pattern of a kind as its accounts, best first.
std::vector<std::set<Index>> listed(const Outcome& outcome, const Book& book,
                                    std::string_view kind) {
  const auto patterns = PatternsView::of(outcome["patterns"], book.view());
  std::vector<std::set<Index>> all;
  for (Index p = 0; p < patterns.size(); ++p) {
    if (patterns.kind[p] == kind) all.push_back(book.accounts_of(patterns.edges_of(p)));
  }
  return all;
}

/// Accounts below 2000 pay at random and shop at account 0; each scheme has its own hundred above.
Book planted_book(bool timed) {
  Book book{.accounts = 2900, .timed = timed};
  Random random(5);
  book.pay_at_random(random, 3000, 2000, 400);
  for (Index i = 1; i < 1200; ++i) book.pay(i, 0, 20 + double(i % 90), double(random.below(400)));
  for (int i = 0; i < 7; ++i) book.pay(2000 + i, 2000 + (i + 1) % 7, 900 * (1 + i % 3), 50 + i);
  for (int i = 1; i < 13; ++i) book.pay(2100 + i, 2100, 950, 80 + i / 4.0);
  for (int i = 1; i < 13; ++i) book.pay(2200, 2200 + i, 950, 120 + i / 4.0);
  for (int i = 2; i < 8; ++i) {
    book.pay(2300, 2300 + i, 700, 150 + i);
    book.pay(2300 + i, 2301, 690, 153 + i);
  }
  for (int i = 1; i < 8; ++i) {
    book.pay(2400 + i, 2400, 500, 200 + i / 4.0);
    book.pay(2400, 2407 + i, 300, 203 + i / 4.0);
  }
  for (int i = 0; i < 15; ++i) book.pay(2500 + i, 2501 + i, 8000 - 40 * i, 250 + i);
  for (int i = 0; i < 4; ++i) {
    for (int j = 4; j < 10; ++j) {
      if (j != i + 4) book.pay(2600 + i, 2600 + j, 100 * (1 + i), 300 + j);
    }
  }
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < i; ++j) book.pay(2700 + i, 2700 + j, 50 * (1 + j), 350 + j);
  }
  return book;
}

TEST_CASE("each planted scheme ranks first of its kind, whole, and the shop sinks") {
  const auto book = planted_book(true);
  const auto outcome = run("patterns", {{"graph", book.value()}});
  CHECK(listed(outcome, book, "cycle").at(0) == run_of(2000, 7));
  CHECK(listed(outcome, book, "fan-in").at(0) == run_of(2100, 13));
  CHECK(listed(outcome, book, "fan-out").at(0) == run_of(2200, 13));
  CHECK(listed(outcome, book, "scatter-gather").at(0) == run_of(2300, 8));
  CHECK(listed(outcome, book, "gather-scatter").at(0) == run_of(2400, 15));
  CHECK(listed(outcome, book, "chain").at(0) == run_of(2500, 16));
  const auto blocks = listed(outcome, book, "dense");
  CHECK(std::set(blocks.begin(), blocks.end()) == std::set{run_of(2600, 10), run_of(2700, 6)});

  const auto patterns = PatternsView::of(outcome["patterns"], book.view());
  for (Index p = 0; p < patterns.size(); ++p) {
    if (book.accounts_of(patterns.edges_of(p)).contains(0)) CHECK(patterns.score[p] < 0);
  }
  for (const auto& chain : listed(outcome, book, "chain")) {
    if (chain.contains(2505)) CHECK(chain.size() == 16);
  }
}

TEST_CASE("without times the same shapes are found") {
  const auto book = planted_book(false);
  const auto outcome = run("patterns", {{"graph", book.value()}});
  const auto holds = [&](const char* kind, Index first, Index count) {
    return std::ranges::count(listed(outcome, book, kind), run_of(first, count)) == 1;
  };
  CHECK(holds("cycle", 2000, 7));
  CHECK(holds("fan-in", 2100, 13));
  CHECK(holds("fan-out", 2200, 13));
  CHECK(holds("scatter-gather", 2300, 8));
  CHECK(holds("gather-scatter", 2400, 15));
  CHECK(holds("chain", 2500, 16));
  CHECK(holds("dense", 2600, 10));
}

TEST_CASE("a cycle needs its order and its window, and its repeats are merged") {
  const auto cycles = [](std::vector<double> times, const std::string& window) {
    Book book{.accounts = 4};
    for (Index i = 0; i < std::ssize(times); ++i) book.pay(i % 4, (i + 1) % 4, 10.5, times[i]);
    const auto with = R"({"window": )" + window + "}";
    return listed(run("patterns", {{"graph", book.value()}}, {with}), book, "cycle").size();
  };
  CHECK(cycles({1, 2, 3, 4.5}, "3.5") == 1);
  CHECK(cycles({1, 2, 3, 4.5}, "3.4") == 0);
  CHECK(cycles({1, 3, 2, 4.5}, "9") == 0);
  CHECK(cycles({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, "9") == 1);
}

TEST_CASE("a long cycle of one amount is listed as a cycle, and not as a chain") {
  Book book{.accounts = 11};
  for (Index i = 0; i < 11; ++i) book.pay(i, (i + 1) % 11, 900.5 - double(i), double(i));
  const auto outcome = run("patterns", {{"graph", book.value()}}, {R"({"window": 99})"});
  CHECK(listed(outcome, book, "cycle") == std::vector{run_of(0, 11)});
  CHECK(listed(outcome, book, "chain").empty());
}

TEST_CASE("of two rings with the same timing, the one with more money at stake comes first") {
  Book book{.accounts = 210};
  Random random(2);
  book.pay_at_random(random, 600, 200, 400);
  for (Index i = 0; i < 3; ++i) {
    book.pay(200 + i, 200 + (i + 1) % 3, 12.5, 50 + double(i));
    book.pay(205 + i, 205 + (i + 1) % 3, 87'000.5 - 900 * double(i), 50 + double(i));
  }
  const auto outcome = run("patterns", {{"graph", book.value()}});
  CHECK(listed(outcome, book, "cycle").at(0) == run_of(205, 3));
  CHECK(listed(outcome, book, "cycle").at(1) == run_of(200, 3));
  CHECK(PatternsView::of(outcome["patterns"], book.view()).amount_of(0, book.view()) == 85'200.5);
}

TEST_CASE("a slow ring of large sums is found, unless a window is set") {
  Book book{.accounts = 204};
  Random random(2);
  book.pay_at_random(random, 600, 200, 400);
  for (Index i = 0; i < 4; ++i) book.pay(200 + i, 200 + (i + 1) % 4, 87'000.5, 90 * double(i));
  const Inputs inputs{{"graph", book.value()}};
  CHECK(listed(run("patterns", inputs), book, "cycle").at(0) == run_of(200, 4));
  const auto narrow = listed(run("patterns", inputs, {R"({"window": 100})"}), book, "cycle");
  CHECK(std::ranges::count(narrow, run_of(200, 4)) == 0);
}

TEST_CASE("a run of direct debits in one second ranks below a smaller fan over some hours") {
  Book book{.accounts = 600};
  Random random(4);
  book.pay_at_random(random, 1000, 200, 30 * Index{86400});
  for (Index i = 1; i <= 300; ++i) book.pay(200 + i, 200, 950.5, 400'007);
  for (Index i = 1; i <= 12; ++i) book.pay(550 + i, 550, 950.5, 900'000 + 700 * double(i));
  auto graph = book.value();
  graph.put_scalar<std::uint8_t>("dated", 1);
  CHECK(listed(run("patterns", {{"graph", graph}}), book, "fan-in").at(0) == run_of(550, 13));
}

TEST_CASE("a pattern's amount is the money that can have gone all the way") {
  const auto book = planted_book(true);
  const auto outcome = run("patterns", {{"graph", book.value()}});
  const auto patterns = PatternsView::of(outcome["patterns"], book.view());
  const auto amount = [&](const char* kind) {
    return patterns.amount_of(patterns.kind.find(kind), book.view());
  };
  CHECK(amount("cycle") == 900);
  CHECK(amount("chain") == 8000 - 40 * 14);
  CHECK(amount("fan-in") == 12 * 950);
  CHECK(amount("scatter-gather") == 6 * 690);
  CHECK(amount("gather-scatter") == 7 * 300);
}

TEST_CASE("a payroll that recurs ranks below a smaller fan of new payees") {
  Book book{.accounts = 300};
  Random random(4);
  book.pay_at_random(random, 1000, 200, 90);
  for (const double payday : {25, 55, 85}) {
    for (Index i = 1; i <= 40; ++i) book.pay(200, 200 + i, 950.5, payday);
  }
  for (Index i = 1; i <= 12; ++i) book.pay(250, 250 + i, 950.5, 40);
  CHECK(listed(run("patterns", {{"graph", book.value()}}), book, "fan-out").at(0) ==
        run_of(250, 13));
}

TEST_CASE("a ring that a reason names is listed once, with the score that the search gives it") {
  Book book{.accounts = 9};
  for (Index i = 0; i < 4; ++i) book.pay(i, (i + 1) % 4, 700.5 - 9 * double(i), 3 * double(i));
  for (Index i = 0; i < 5; ++i) book.pay(4 + i, 4 + (i + 1) % 5, 30.5, 20 + double(i));
  const auto graph = book.value();
  Value rings("rings", graph.rows);
  rings.put_vector("start", std::vector<Index>{0, 4, 9});
  rings.put_vector("edge", std::vector<Index>{0, 1, 2, 3, 4, 5, 6, 7, 8});
  const testing::Setup narrow{R"({"window": 5})"};
  CHECK(listed(run("patterns", {{"graph", graph}}, narrow), book, "cycle").size() == 1);

  const auto cited = run("patterns", {{"graph", graph}, {"rings", rings}}, narrow);
  const auto sought = run("patterns", {{"graph", graph}}, {R"({"window": 50})"});
  REQUIRE(listed(cited, book, "cycle").size() == 2);
  CHECK(listed(cited, book, "cycle") == listed(sought, book, "cycle"));
  for (const Index p : {0, 1}) {
    CHECK(cited["patterns"].vector("score")[p] ==
          doctest::Approx(sought["patterns"].vector("score")[p]));
  }
}

TEST_CASE("patterns do not depend on threads, and the model keeps the window") {
  const auto book = planted_book(true);
  const auto graph = book.value();
  const auto first = run("patterns", {{"graph", graph}}, {.threads = 1});
  const auto again = run("patterns", {{"graph", graph}}, {.model = first.model, .threads = 5});
  CHECK(first.number("window") == doctest::Approx(100).epsilon(0.05));
  CHECK(std::ranges::equal(first["patterns"].vector<Index>("edge"),
                           again["patterns"].vector<Index>("edge")));
  CHECK(std::ranges::equal(first["patterns"].vector("score"), again["patterns"].vector("score")));
}

TEST_CASE("the limit keeps the best of each kind and says so") {
  const auto book = planted_book(true);
  const auto outcome = run("patterns", {{"graph", book.value()}}, {R"({"limit": 1})"});
  CHECK(listed(outcome, book, "fan-in") == std::vector{run_of(2100, 13)});
  CHECK(outcome.notes.at("capped").find("fan-in") != std::string::npos);
}

TEST_CASE("a hub cuts the search short, with a warning, and hides nothing elsewhere") {
  Book book{.accounts = 100'010, .timed = false};
  for (Index i = 10; i < book.accounts; ++i) book.pay(i % 2 ? i : 0, i % 2 ? 0 : i, 25, 0);
  for (Index i = 0; i < 5; ++i) book.pay(1 + i, 1 + (i + 1) % 5, 70, 0);
  const auto outcome = run("patterns", {{"graph", book.value()}});
  CHECK(outcome.warned("patterns_cut_short"));
  CHECK(listed(outcome, book, "cycle") == std::vector{run_of(1, 5)});
  CHECK(listed(outcome, book, "gather-scatter").at(0).size() == 1001);
  const auto patterns = PatternsView::of(outcome["patterns"], book.view());
  CHECK(patterns.is_excerpt(patterns.kind.find("gather-scatter")));
  CHECK_FALSE(patterns.is_excerpt(patterns.kind.find("cycle")));
}

TEST_CASE("an undirected graph has cycles whichever way its edges are written") {
  Book book{.accounts = 4, .timed = false, .directed = false};
  for (const auto& [a, b] : {std::pair{0, 1}, {2, 1}, {2, 3}, {0, 3}}) book.pay(a, b, 1, 0);
  const auto outcome = run("patterns", {{"graph", book.value()}});
  CHECK(listed(outcome, book, "cycle") == std::vector{run_of(0, 4)});
  CHECK(outcome.warned("patterns_undirected"));
}

TEST_CASE("awkward files give finite scores") {
  for (const Index accounts : {0, 1}) {
    Book book{.accounts = accounts};
    if (accounts == 1) book.pay(0, 0, 1, 1);
    CHECK(run("patterns", {{"graph", book.value()}})["patterns"].vector("score").empty());
  }
  for (const double amount : {0.0, -3.5, 1.7e308}) {
    Book book{.accounts = 7};
    for (Index i = 0; i < 49; ++i) book.pay(i / 7, i % 7, amount, i < 40 ? 0 : amount);
    const auto outcome = run("patterns", {{"graph", book.value()}});
    CHECK_FALSE(outcome["patterns"].vector("score").empty());
    for (const double score : outcome["patterns"].vector("score")) CHECK(std::isfinite(score));
  }
}

}  // namespace
}  // namespace graphad::testing
