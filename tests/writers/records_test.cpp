#include <doctest/doctest.h>

#include <cmath>

#include "formats/findings/ranking.hpp"
#include "formats/sink/text_lines.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

std::string line_of(LineFormat format, std::string_view id, double score) {
  OutputTable table{1};
  table.add_text("id", [&](Index) { return id; });
  table.add_number("score", [&](Index) { return score; });
  std::string line;
  append_rows(line, format, table, 0, 1);
  return line;
}

Value scores_from(const std::vector<double>& score) {
  Value scores("scores", testing::numbered_rows(std::ssize(score)));
  scores.put_vector("score", score);
  return scores;
}

}  // namespace

TEST_CASE("text that a spreadsheet would run gets an apostrophe, and a number never does") {
  const auto csv = LineFormat::csv;
  CHECK(line_of(csv, "=SUM(A1)", -0.25) == "'=SUM(A1),-0.25\n");
  CHECK(line_of(csv, "'x", 100000) == "''x,100000\n");
  CHECK(line_of(csv, " @x", std::nan("")) == "\"' @x\",\n");
  CHECK(line_of(csv, "a;=\"b\"\n", 0.1) == "\"a;=\"\"b\"\"\n\",0.1\n");
}

TEST_CASE("JSON Lines keeps an id exactly") {
  CHECK(line_of(LineFormat::json_lines, "=\"\\\x1b", std::nan("")) ==
        "{\"id\":\"=\\\"\\\\\\u001b\",\"score\":null}\n");
}

TEST_CASE("figures are rounded for a reader") {
  CHECK(figure_in_words(-1234567.4) == "-1,234,567");
  CHECK(figure_in_words(0.012345) == "0.0123");
  CHECK(figure_in_words(99.99) == "100");
  CHECK(duration_in_words(3600) == "1 hour");
  CHECK(duration_in_words(216000) == "2.5 days");
  CHECK(money_in_words(9860.4, "EUR") == "9,860 EUR");
  CHECK(period_in_words(1741564800, 1741651199, true) == "on 10 March 2025");
  CHECK(period_in_words(1741564800, 1742169600, true) == "from 10 to 17 March 2025");
  CHECK(period_in_words(-1, 2678400, true) == "from 31 December 1969 to 1 February 1970");
  CHECK(period_in_words(3, 9.5, false) == "from step 3 to 9.5");
}

TEST_CASE("a reason lists the largest contributions first, and leaves out slight ones") {
  auto scores = scores_from({2, 1});
  const auto why = add_contributions(scores, 2, Texts{"{value}", "senders", "near"},
                                     Texts{"", "paid by {value} account{s}", "near {other}"});
  why.offer(0, {.cause = 0, .share = 0.3, .value = 7.5, .typical = 2});
  why.offer(0, {.cause = 2, .share = 0.01, .other = 1});
  why.offer(0, {.cause = 1, .share = 0.6, .value = 41});
  why.offer(1, {.cause = 2, .share = 0.01, .other = 0});
  CHECK(Reasons(scores).of(0) == "paid by 41 accounts; {value} is 7.5 (typical: 2)");
  CHECK(Reasons(scores).of(1) == "near 0");

  why.cause(1, 1) = 1;
  why.value(1, 1) = 1;
  CHECK(Reasons(scores).of(1) == "near 0; paid by 1 account");
}

TEST_CASE("rows with a verdict move below the queue, and a limit never drops them") {
  const auto scores = scores_from({0.9, 0.2, 0.7, std::nan(""), 0.4});
  const auto labels = testing::labels_of(scores.rows, {1, -1, -1, -1, 0});
  const Ranking ranking(scores, &labels, 1);
  CHECK(ranking.order == std::vector<std::int32_t>{2, 1, 3, 0, 4});
  REQUIRE(ranking.listed() == 3);
  CHECK(ranking.verdict(ranking.order[ranking.position(0)]).empty());
  CHECK(ranking.verdict(ranking.order[ranking.position(1)]) == "bad");
  CHECK(ranking.verdict(ranking.order[ranking.position(2)]) == "good");
}

}  // namespace graphad
