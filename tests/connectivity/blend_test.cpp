#include <doctest/doctest.h>

#include "tests/support/classes.hpp"

namespace graphad::testing {

TEST_CASE("blend weighs evidence by its error, and fades rows with little support") {
  const auto rows = numbered_rows(4);
  const auto labels = labels_of(rows, {0, 1, -1, -1});
  // At the power 4, odds of 4 and 3 give the errors 2 / 257^2 and 2 / 82^2.
  // Only the second has a view on row 2, and none on 3.
  const auto good = evidence_of(labels, Matrix{{0.4, 0.1}, {0.2, 0.8}, {0, 0}, {0, 0}});
  const auto fair = evidence_of(labels, Matrix{{0.75, 0.25}, {1, 3}, {0.3, 0.1}, {0, 0}});
  auto support = graph_of(rows, {{0, 1, 0.03}, {1, 2, 0.01}});
  support.put_scalar<std::uint8_t>("similarity", 1);
  const Inputs inputs{{"evidence", good}, {"evidence", fair}, {"support", support}};
  auto labelled = inputs;
  labelled.emplace_back("labels", labels);
  const std::string with = R"({"selectivity": 0.2, "half_support": 0.01})";

  const auto outcome = run("blend", labelled, {.with = with});

  const double lesser = std::exp(-0.2 * (std::pow(257 / 82.0, 2) - 1));
  const double own = (0.8 + 0.75 * lesser) / (1 + lesser);
  const Matrix expected{
      {0.75 * own, 0.75 * (1 - own)}, {0.8 * (1 - own), 0.8 * own}, {0.375, 0.125}, {0, 0}};
  CHECK(largest_gap(outcome["evidence"].matrix("values"), expected) < 1e-7);
  const auto again = run("blend", inputs, {.with = with, .model = outcome.model});
  CHECK(largest_gap(again["evidence"].matrix("values"), expected) < 1e-7);
}

TEST_CASE("blend passes on its sources' reasons, at their weights") {
  const auto labels = labels_of(numbered_rows(2), {0, 1});
  Inputs inputs{{"labels", labels}};
  for (const auto& [cause, share] : {std::pair{"first", 0.5}, {"second", 0.75}}) {
    auto evidence = evidence_of(labels, Matrix{{0.8, 0.2}, {0.2, 0.8}});
    add_contributions(evidence, 2, Texts{cause}, {}).offer(1, {.cause = 0, .share = share});
    inputs.emplace_back("evidence", evidence);
  }
  const auto outcome = run("blend", inputs);
  const auto why = contributions_of(outcome["evidence"], 2);
  CHECK(why.cause(0, 0) == -1);
  CHECK(why.causes[why.cause(1, 0)] == "second");
  CHECK(why.share(1, 0) == doctest::Approx(0.375));
  CHECK(why.causes[why.cause(1, 1)] == "first");
}

TEST_CASE("blend refuses evidence for other classes") {
  const auto labels = labels_of(numbered_rows(2), {0, 1});
  auto evidence = evidence_of(labels, Matrix{{1, 0}, {0, 1}});
  evidence.put_texts("classes", Texts{"1", "0"});
  CHECK(error_of([&] {
          run("blend", {{"evidence", evidence}, {"labels", labels}});
        }).starts_with("different_classes"));
}

}  // namespace graphad::testing
