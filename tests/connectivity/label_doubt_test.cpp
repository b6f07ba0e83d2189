#include <doctest/doctest.h>

#include "tests/support/classes.hpp"

namespace graphad::testing {
namespace {

/// A row agrees, one does not, one is isolated, one is unlabelled, and one has little evidence.
Inputs small_audit() {
  const auto labels = labels_of(numbered_rows(5), {0, 0, 1, -1, 2});
  const Matrix evidence{{0.7, 0.2, 0.05}, {0.1, 0.5, 0.3}, {0, 0, 0}, {0, 0, 1}, {0.01, 0, 0}};
  return {{"labels", labels}, {"evidence", evidence_of(labels, evidence)}};
}

/// Labels that were moved at known rates, and the shares that a perfect learner finds from them.
struct NoisyLabels {
  std::vector<std::uint8_t> moved;
  Outcome outcome;

  NoisyLabels(double bad_share, std::array<double, 2> rate) {
    constexpr Index count = 8000;
    Random random(7);
    std::vector<std::int32_t> label;
    Matrix shares(count, 2);
    for (Index i = 0; i < count; ++i) {
      const std::int32_t truth = random.uniform() < bad_share ? 1 : 0;
      const double x = random.normal() + (truth == 1 ? 2 : -2);
      const double bad = 1 / (1 + (1 - bad_share) / bad_share * std::exp(-4 * x));
      shares(i, 1) = bad * (1 - rate[1]) + (1 - bad) * rate[0];
      shares(i, 0) = 1 - shares(i, 1);
      moved.push_back(random.uniform() < rate[truth]);
      label.push_back(truth ^ moved.back());
    }
    const auto labels = labels_of(numbered_rows(count), label);
    outcome = run("label_doubt", {{"labels", labels}, {"evidence", evidence_of(labels, shares)}});
  }

  void check_calibration() const {
    const auto probability = outcome["scores"].vector("column.probability");
    const auto flag = outcome["scores"].vector("column.flag");
    double expected = 0;
    double found = 0;
    for (std::size_t i = 0; i < moved.size(); ++i) {
      expected += flag[i] * probability[i];
      found += flag[i] * moved[i];
    }
    const auto wrong = double(std::ranges::count(moved, 1));
    CHECK(outcome.number("estimated_wrong_labels") == doctest::Approx(wrong).epsilon(0.25));
    CHECK(expected == doctest::Approx(found).epsilon(0.2));
    CHECK(found > 0.7 * wrong);
    CHECK(outcome.warnings.empty());
  }
};

}  // namespace

TEST_CASE("doubt is the evidence for other classes") {
  const auto outcome = run("label_doubt", small_audit());
  const auto& scores = outcome["scores"];
  const auto score = scores.vector("score");

  CHECK(score[0] == doctest::Approx(0.25));
  CHECK(score[1] == doctest::Approx(0.8));
  CHECK(score[2] == 0);
  CHECK(std::isnan(score[3]));
  CHECK(score[4] == doctest::Approx(0.01));
  const std::array<std::string_view, 5> suggested{"0", "1", "", "2", "0"};
  for (Index i = 0; i < 5; ++i) CHECK(scores.texts("column.suggested")[i] == suggested[i]);
  CHECK(scores.texts("column.label")[3].empty());
  CHECK(scores.vector("column.probability")[4] <= 0.01);
  CHECK(std::isnan(scores.vector("column.flag")[3]));
  CHECK(outcome.number("leave_one_out_accuracy") == doctest::Approx(1 / 3.0));
  CHECK(outcome.number("undecided") == 1);
  CHECK(outcome.warned("neighbours_do_not_predict"));
}

TEST_CASE("the published score, ranking within classes, and trusted labels") {
  auto inputs = small_audit();
  const auto score = [&](const char* with, Index row) {
    return run("label_doubt", inputs, {.with = with})["scores"].vector("score")[row];
  };
  CHECK(score(R"({"score": "in_sample"})", 0) == doctest::Approx(0.3));
  CHECK(score(R"({"within_class": true})", 0) == 0);
  CHECK(score(R"({"within_class": true})", 1) == 0.5);
  inputs[0].second.put_vector("trusted", std::vector<std::uint8_t>{0, 1, 0, 0, 0});
  CHECK(score("{}", 1) == 0);
}

TEST_CASE("probabilities are calibrated when every class loses labels alike") {
  for (const double rate : {0.03, 0.1}) {
    const NoisyLabels noisy(0.5, {rate, rate});
    noisy.check_calibration();
    const auto rates = noisy.outcome.model.vector("flip_rate");
    CHECK(rates[0] == rates[1]);
    CHECK(std::abs(rates[0] - rate) < 0.01);
  }
}

TEST_CASE("probabilities are calibrated when only a rare class was missed") {
  const NoisyLabels noisy(0.1, {0, 0.2});
  noisy.check_calibration();
  CHECK(noisy.outcome.model.vector("flip_rate")[0] < 0.005);
}

TEST_CASE("the reason names the heaviest neighbours that disagree, and the telling column") {
  const auto features =
      features_of(Matrix{{1, 9}, {1, 0}, {2, 1}, {1, 8}, {2, 9}, {1, 10}, {2, 9}, {0, 0}});
  const auto labels = labels_of(features.rows, {0, 0, 0, 1, 1, 1, 1, -1});
  const auto graph = graph_of(
      features.rows, {{0, 1, 9}, {0, 3, 0.2}, {4, 0, 0.7}, {0, 5, 0.1}, {0, 6, 0.4}, {0, 7, 9}});
  Matrix evidence(8, 2);
  evidence(0, 1) = 0.9;
  const auto scores = run("label_doubt", {{"labels", labels},
                                          {"evidence", evidence_of(labels, evidence)},
                                          {"graph", graph},
                                          {"features", features}})["scores"];

  CHECK(std::ranges::equal(scores.matrix<std::int32_t>("neighbours").row(0), std::array{4, 6, 3}));
  CHECK(
      std::ranges::equal(scores.matrix<std::int32_t>("neighbours").row(3), std::array{0, -1, -1}));
  CHECK(scores.texts("column.neighbours")[0] == "4; 6; 3");
  const auto why = scores.contributions();
  CHECK(why.causes[why.cause(0, 0)] == "f1");
  CHECK((why.value(0, 0) == 9 && why.typical(0, 0) == 1));
  CHECK((why.value(0, 1) == 4 && why.typical(0, 1) == 5 && why.other(0, 1) == 4));
  CHECK(why.cause(0, 2) == -1);
}

TEST_CASE("a model matches new labels by name, and needs none to suggest") {
  const auto inputs = small_audit();
  const auto learnt = run("label_doubt", inputs);
  auto reordered = labels_of(inputs[0].second.rows, {2, 2, 1, -1, 0});
  reordered.put_texts("classes", Texts{"2", "1", "0"});

  const auto applied =
      run("label_doubt", {{"labels", reordered}, inputs[1]}, {.model = learnt.model});
  CHECK(applied["scores"].vector("column.probability")[1] ==
        learnt["scores"].vector("column.probability")[1]);
  const auto blind = run("label_doubt", {inputs[1]}, {.model = learnt.model});
  CHECK(std::isnan(blind["scores"].vector("score")[1]));
  CHECK(blind["scores"].texts("column.suggested")[1] == "1");
}

TEST_CASE("one class is not enough for an audit") {
  const auto labels = labels_of(numbered_rows(2), {1, 1});
  const Inputs inputs{{"labels", labels}, {"evidence", evidence_of(labels, Matrix(2, 2))}};
  CHECK(error_of([&] { run("label_doubt", inputs); }).starts_with("too_few_classes: "));
}

}  // namespace graphad::testing
