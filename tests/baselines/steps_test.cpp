// What every baseline promises.
#include <doctest/doctest.h>

#include "tests/support/classes.hpp"

namespace graphad::testing {
namespace {

constexpr std::array baseline_steps{"class_lof", "cross_outlier", "graph_cuts",   "one_class_svm",
                                    "svm_cad",   "weighted_knn",  "random_forest"};

Outcome run_baseline(const std::string& step, const Clouds& data, const Setup& setup = {}) {
  auto inputs = data.inputs();
  if (step == "graph_cuts") inputs.emplace_back("graph", graph_of(inputs[0].second.rows, {{0, 1}}));
  return run(step, inputs, setup);
}

std::vector<double> numbers_of(const Outcome& outcome) {
  const auto& value = outcome.outputs.begin()->second;
  const auto numbers = value.matrix(value.has("score") ? "score" : "values").flat();
  return {numbers.begin(), numbers.end()};
}

}  // namespace

TEST_CASE("baselines give the same bytes on any number of threads") {
  const Clouds data(150, 4, 3, 2, 1);
  for (const std::string step : baseline_steps) {
    CAPTURE(step);
    CHECK(numbers_of(run_baseline(step, data, {.threads = 1})) ==
          numbers_of(run_baseline(step, data, {.threads = 3})));
  }
}

TEST_CASE("with a model, a row's result does not depend on its batch") {
  const Clouds batch(30, 4, 3, 2, 2);
  const Clouds start(3, 4, 3, 2, 2);
  for (const std::string step : baseline_steps) {
    if (step == "cross_outlier") continue;
    CAPTURE(step);
    const auto model = run_baseline(step, Clouds(90, 4, 3, 2, 1)).model;
    const auto few = numbers_of(run_baseline(step, start, {.model = model}));
    const auto many = numbers_of(run_baseline(step, batch, {.model = model}));
    CHECK(std::equal(few.begin(), few.end(), many.begin()));
    CHECK(!error_of([&] { run_baseline(step, Clouds(3, 5, 3, 2, 2), {.model = model}); }).empty());
  }
}

TEST_CASE("baselines stay finite on duplicates, constants and huge values") {
  for (const double size : {0.0, 1e300}) {
    Clouds data(24, 3, 2, 0, 1);
    for (Index i = 0; i < 24; ++i) std::ranges::fill(data.points.row(i), i < 20 ? size : -size);
    for (const std::string step : baseline_steps) {
      CAPTURE(step);
      CHECK(std::ranges::all_of(numbers_of(run_baseline(step, data)),
                                [](double x) { return std::isfinite(x); }));
    }
  }
}

TEST_CASE("baselines name a missing or small class") {
  Clouds data(10, 2, 1, 0, 1);
  for (const std::string step : baseline_steps) {
    CHECK(error_of([&] { run_baseline(step, data); }).starts_with("too_few_classes"));
  }
  data.label[4] = 1;
  for (const std::string step : {"class_lof", "one_class_svm", "svm_cad"}) {
    const auto error = error_of([&] { run_baseline(step, data); });
    CHECK(error.starts_with("class_too_small"));
    CHECK(error.find("\"1\" has 1") != std::string::npos);
  }
}

TEST_CASE("quadratic baselines refuse a size that would take hours") {
  const Clouds data(250'000, 2, 2, 1, 1);
  for (const std::string step : {"cross_outlier", "graph_cuts", "one_class_svm", "svm_cad"}) {
    CHECK(error_of([&] { run_baseline(step, data); }).starts_with("too_large"));
  }
}

}  // namespace graphad::testing
