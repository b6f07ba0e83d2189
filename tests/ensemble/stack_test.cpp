#include <doctest/doctest.h>

#include <cmath>

#include "linalg/logistic.hpp"
#include "plugins/ensemble/boosting.hpp"
#include "support/statistics.hpp"
#include "tests/support/samples.hpp"

namespace graphad::testing {
namespace {

const Setup quick_stack{.with = R"({"trees": 20, "rate": 0.3, "folds": 3})"};

/// Moves every tenth row along column 1, and returns which.
std::vector<std::int32_t> plant_tenth(Matrix& rows, double shift) {
  std::vector<std::int32_t> truth(rows.rows);
  for (Index i = 0; i < rows.rows; i += 10) {
    rows(i, 1) += shift;
    truth[i] = 1;
  }
  return truth;
}

double auc_of(const Outcome& outcome, const std::vector<std::int32_t>& truth) {
  return roc_auc(take_column(outcome["evidence"].matrix("values"), 1),
                 std::vector<std::uint8_t>(truth.begin(), truth.end()));
}

Inputs stack_inputs(const Matrix& rows, const std::vector<std::int32_t>& labels) {
  const auto ids = numbered_rows(rows.rows);
  return {{"features", features_of(rows, ids)}, {"labels", labels_of(ids, labels)}};
}

}  // namespace

TEST_CASE("logistic regression stops where the gradient is zero") {
  Examples examples{normal_rows(80, 3), {}, {}};
  Random random(2);
  for (Index i = 0; i < 80; ++i) {
    examples.inside.push_back(std::uint8_t(examples.rows(i, 0) + random.normal() > 0.7));
    examples.weight.push_back(random.uniform(0.1, 2));
  }
  const auto w = fit_logistic(examples, 1.5);
  std::vector gradient{1.5 * w[0], 1.5 * w[1], 1.5 * w[2], 0.0};
  for (Index i = 0; i < 80; ++i) {
    const auto x = examples.rows.row(i);
    const double chance = 1 / (1 + std::exp(-w[0] * x[0] - w[1] * x[1] - w[2] * x[2] - w[3]));
    for (Index j = 0; j < 4; ++j) {
      gradient[j] += examples.weight[i] * (chance - examples.inside[i]) * (j < 3 ? x[j] : 1);
    }
  }
  for (const double slope : gradient) CHECK(std::abs(slope) < 1e-3);
}

TEST_CASE("a tree's credits are the changes of value on the way down") {
  ensemble::Trees trees(1, 2);
  trees.set_split(0, 0, 1, 0.5, 0.25);
  trees.set_leaf(0, 1, -1.5);
  trees.set_split(0, 2, 0, 2.5, 1.75);
  trees.set_leaf(0, 5, 0.75);
  trees.set_leaf(0, 6, 3.25);
  std::vector<double> credit(2);
  CHECK(trees.sum(std::vector{1.0, 0.5}, credit) == 0.75);
  CHECK(credit == std::vector{-1.0, 1.5});
  CHECK(trees.sum(std::vector{9.0, 0.4}, credit) == -1.5);
}

TEST_CASE("boosted trees learn the rate of each cell, on the right side of each threshold") {
  Examples examples{Matrix(900, 1), {}, std::vector(900, 1.0)};
  const std::array tenths{1, 8, 3};
  for (Index i = 0; i < 900; ++i) {
    examples.rows(i, 0) = 0.25 * double(i % 3);
    examples.inside.push_back(std::uint8_t(i / 3 % 10 < tenths[i % 3]));
  }
  const auto trees = ensemble::fit_boosted_trees(examples, {60, 3, 0.1, 1});
  std::vector<double> credit(1);
  for (Index cell = 0; cell < 3; ++cell) {
    const double chance = sigmoid(trees.sum(examples.rows.row(cell), credit));
    CHECK(std::abs(chance - tenths[cell] / 10.0) < 0.02);
  }
}

TEST_CASE("stack finds the planted column, among few columns or very many") {
  for (const Index columns : {4, 300}) {
    auto rows = normal_rows(300, columns);
    const auto truth = plant_tenth(rows, 6);
    auto labels = truth;
    std::fill(labels.begin() + 200, labels.end(), -1);
    const auto outcome = run("stack", stack_inputs(rows, labels), quick_stack);
    CHECK(auc_of(outcome, truth) > 0.99);
    CHECK(first_cause(outcome["evidence"], 300, 250) == "f1");
    CHECK(outcome.number("cross_validated_average_precision") > 0.9);
    CHECK(outcome.warned("label_leak"));
  }
}

TEST_CASE("stack holds a row's own label out") {
  auto rows = normal_rows(400, 8);
  const auto noise = plant_tenth(rows, 0);
  const auto outcome = run("stack", stack_inputs(rows, noise), quick_stack);
  CHECK(auc_of(outcome, noise) < 0.65);
  CHECK_FALSE(outcome.warned("label_leak"));
}

TEST_CASE("stack learns from known bad rows alone") {
  auto rows = normal_rows(500, 4);
  const auto truth = plant_tenth(rows, 4);
  std::vector<std::int32_t> known(500, -1);
  for (Index i = 0; i < 60; i += 10) known[i] = 1;
  const auto outcome = run("stack", stack_inputs(rows, known), quick_stack);
  CHECK(outcome.number("presumed_good_rows") == 494);
  CHECK(auc_of(outcome, truth) > 0.97);
}

TEST_CASE("with no bad label yet, stack ranks by the prior") {
  const auto ids = numbered_rows(5);
  const std::vector prior{0.5, 3.5, 1.5, 0.25, 2.5};
  const auto outcome = run("stack",
                           {{"features", features_of(normal_rows(5, 2), ids)},
                            {"labels", labels_of(ids, {0, -1, -1, -1, -1})},
                            {"prior", scores_of(ids, prior)}},
                           quick_stack);
  const auto order = descending_order(take_column(outcome["evidence"].matrix("values"), 1));
  CHECK(std::vector(order.begin(), order.begin() + 3) == std::vector{1, 4, 2});
  CHECK(outcome.warned("one_class"));
}

TEST_CASE("stack tells three classes apart, the same with any threads and from its model") {
  auto rows = normal_rows(150, 3);
  std::vector<std::int32_t> labels(150, -1);
  for (Index i = 0; i < 150; ++i) {
    rows(i, i % 3) += 6;
    if (i < 120) labels[i] = std::int32_t(i % 3);
  }
  const auto inputs = stack_inputs(rows, labels);
  const auto learnt = run("stack", inputs, quick_stack);
  const auto chances = learnt["evidence"].matrix("values", 150, 3);
  CHECK(learnt.number("cross_validated_accuracy") > 0.97);
  const auto serial = run("stack", inputs, {.with = quick_stack.with, .threads = 1});
  CHECK(std::ranges::equal(serial["evidence"].matrix("values").flat(), chances.flat()));

  const Inputs last{{"features", features_of(take_rows(rows, std::vector{149}))}};
  const auto applied = run("stack", last, {.model = learnt.model});
  CHECK(std::ranges::equal(applied["evidence"].matrix("values").row(0), chances.row(149)));
  CHECK(chances(149, 2) > 0.7);

  auto damaged = learnt.model;
  const auto asked = damaged.matrix<std::int32_t>("classifier0.trees.column");
  damaged.add_matrix<std::int32_t>("classifier0.trees.column", asked.rows, asked.columns)(0, 0) = 3;
  CHECK(error_of([&] { run("stack", last, {.model = damaged}); }).starts_with("bad_model"));
}

TEST_CASE("stack copes with awkward labels and values") {
  const Matrix rows{{1e300, 2}, {-1e300, 2}, {0, 2}};
  for (const std::vector<std::int32_t>& labels : {std::vector{1, 0, -1}, {1, 1, 1}, {1, -1, -1}}) {
    CHECK(all_finite(run("stack", stack_inputs(rows, labels))["evidence"].matrix("values").flat()));
  }
  CHECK(error_of([&] { run("stack", stack_inputs(rows, {-1, -1, -1})); }).starts_with("no_labels"));
}

TEST_CASE("suspicion counts withheld support at the base rate") {
  auto evidence = value_of("evidence", numbered_rows(4));
  evidence.put_texts("classes", Texts{"good", "bad"});
  evidence.put_matrix("values", Matrix{{0.75, 0.25}, {0, 0}, {0, 0.125}, {0.625, 0}}.view());
  CHECK(error_of([&] { run("suspicion", {{"evidence", evidence}}); }).find("--positive") !=
        std::string::npos);

  evidence.put_scalar("positive", std::int32_t(1));
  const auto scores = run("suspicion", {{"evidence", evidence}})["scores"];
  const double base = 0.375 / 1.75;
  CHECK(scores.vector("score")[0] == 0.25);
  CHECK(scores.vector("score")[1] == doctest::Approx(base));
  CHECK(scores.vector("score")[2] == doctest::Approx(0.125 + 0.875 * base));
  CHECK(scores.vector("score")[3] == doctest::Approx(0.375 * base));
  CHECK(scores.texts("column.status")[1] == "undecided");
  CHECK(scores.texts("column.status")[2].empty());
}

}  // namespace graphad::testing
