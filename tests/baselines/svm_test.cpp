#include "plugins/baselines/svm.hpp"

#include <doctest/doctest.h>

#include <numbers>
#include <numeric>

#include "support/statistics.hpp"
#include "tests/support/classes.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace graphad::testing {
namespace {

Clouds two_moons(std::uint64_t seed) {
  Clouds moons(300, 2, 2, 0, seed);
  for (Index i = 0; i < 300; ++i) {
    const double angle = std::numbers::pi * double(i - i % 2) / 298;
    const bool upper = moons.label[i] == 0;
    moons.points(i, 0) =
        0.07 * moons.points(i, 0) + (upper ? std::cos(angle) : 1 - std::cos(angle));
    moons.points(i, 1) =
        0.07 * moons.points(i, 1) + (upper ? std::sin(angle) : 0.5 - std::sin(angle));
  }
  return moons;
}

/// The accuracy on fresh moons, after learning from one random label on each.
double moons_accuracy(std::uint64_t seed, const std::string& with) {
  auto train = two_moons(seed);
  Random random(seed);
  std::ranges::fill(train.label, -1);
  for (const std::int32_t c : {0, 1}) train.label[2 * random.below(150) + c] = c;
  auto inputs = train.inputs();
  inputs.emplace_back("graph", run("knn_graph", {inputs[0]})["graph"]);
  const auto model = run("graph_cuts", inputs, {.with = with}).model;

  const auto test = two_moons(seed + 100);
  const auto applied = run("graph_cuts", {test.inputs()[0]}, {.with = with, .model = model});
  return agreement(applied["evidence"].matrix("values"), test.label);
}

}  // namespace

TEST_CASE("a linear machine puts the margin on the nearest rows, whichever class comes first") {
  const Matrix points{{0.5}, {2.5}, {-3}, {4}};
  for (const std::int32_t low : {0, 1}) {
    const std::vector label{low, 1 - low, low, 1 - low};
    const auto machines = baselines::train_classifier(points, label, 2, {.cost = 100}, {});
    const auto margins = baselines::margins_of(machines, points, {});
    for (Index i = 0; i < 4; ++i) {
      CHECK(margins(i, low) == doctest::Approx(1.5 - points(i, 0)).epsilon(1e-3));
      CHECK(margins(i, 1 - low) == -margins(i, low));
    }
  }
}

TEST_CASE("training stops when the run is cancelled") {
  const Clouds data(40, 2, 2, 1, 1);
  std::vector<std::int32_t> rows(40);
  std::iota(rows.begin(), rows.end(), 0);
#ifdef __SANITIZE_ADDRESS__
  // LIBSVM can only be left by an exception, and then does not free its solver's vectors.
  const __lsan::ScopedDisabler known_leak;
#endif
  const Workers cancelled{1, [] { throw Error::cancelled(); }};
  CHECK(error_of([&] {
          std::ignore = baselines::train_one_class(data.points, rows, {1, 0, 0.5}, cancelled);
        }).starts_with("cancelled"));
}

TEST_CASE("one_class_svm leaves a share nu of each class outside, and a far row scores 1") {
  const auto learnt =
      run("one_class_svm", Clouds(400, 3, 2, 4, 1).inputs(), {.with = R"({"nu": 0.3})"});
  const auto outside =
      std::ranges::count_if(learnt["scores"].vector("score"), [](double x) { return x > 0; });
  CHECK(std::abs(outside - 120) <= 6);

  const auto far = run("one_class_svm", Clouds(2, 3, 2, 99, 2).inputs(), {.model = learnt.model});
  CHECK(far["scores"].vector("score")[1] == doctest::Approx(1));
}

TEST_CASE("svm_cad ranks moved labels first among three classes") {
  Clouds data(150, 3, 3, 6, 3);
  data.label[10] = 0;
  data.label[20] = 1;
  for (const char* with : {"{}", R"({"kernel": "linear"})"}) {
    const auto outcome = run("svm_cad", data.inputs(), {.with = with});
    const auto order = descending_order(outcome["scores"].vector("score"));
    CHECK(std::minmax(order[0], order[1]) == std::minmax(10, 20));
  }
}

TEST_CASE("graph cuts classify two moons from one label each") {
  double spread = 0;
  double alone = 0;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const double accuracy = moons_accuracy(seed, R"({"kernel_gamma": 2})");
    CHECK(accuracy >= 0.89);
    spread += accuracy / 5;
    alone += moons_accuracy(seed, R"({"kernel_gamma": 2, "gamma": 1e6})") / 5;
  }
  CHECK(spread >= 0.95);
  CHECK(alone < 0.87);
}

}  // namespace graphad::testing
