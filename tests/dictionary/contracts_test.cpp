// What every step of the family that scores a table promises.
#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

constexpr std::array scoring_steps{"dictionary_error", "error_filter", "usefulness_filter",
                                   "atom_diagnostics", "lc_ksvd",      "toddler"};

bool classifies(std::string_view step) { return step == "lc_ksvd" || step == "toddler"; }

testing::Outcome learn_step(const std::string& step, ConstMatrix table,
                            const testing::Setup& setup = {}) {
  if (!classifies(step)) return run_on(step, table, setup);
  std::vector<std::int32_t> labels(table.rows);
  for (Index k = 0; k < table.rows; ++k) labels[k] = std::int32_t(k % 3 == 2 ? -1 : k % 3);
  return testing::run(step, labelled(table, labels), setup);
}

std::vector<double> step_result(const testing::Outcome& outcome) {
  if (outcome.outputs.contains("scores")) return scores_in(outcome);
  return take_column(outcome["evidence"].matrix("values"), 1);
}

TEST_CASE("results depend on neither threads nor batch, and a model reproduces them") {
  Random random(24);
  const auto table = noisy_signals(gaussian_atoms(12, 9, random), 530, 3, random);
  for (const std::string step : scoring_steps) {
    CAPTURE(step);
    const auto learnt = learn_step(step, table, {.threads = 1});
    CHECK(step_result(learn_step(step, table, {.threads = 7})) == step_result(learnt));
    const auto applied = step_result(run_on(step, table, {.model = learnt.model}));
    if (!classifies(step)) CHECK(applied == step_result(learnt));
    CHECK(step_result(run_on(step, row_range(table, 527, 1), {.model = learnt.model}))[0] ==
          applied[527]);
    CHECK(step_result(run_on(step, Matrix(0, 9), {.model = learnt.model})).empty());
  }
}

TEST_CASE("a model with a damaged array is refused") {
  Random random(25);
  const auto table = gaussian_atoms(60, 6, random);
  for (const std::string step : scoring_steps) {
    const auto model = learn_step(step, table).model;
    for (const auto& name : model.names()) {
      if (!name.starts_with("atoms") && name != "heads" && name != "logistic" &&
          name != "thresholds")
        continue;
      CAPTURE(step);
      CAPTURE(name);
      const auto good = model.matrix(name);
      for (const auto& bad :
           {Matrix(good.rows, good.columns, std::nan("")), Matrix(good.rows, good.columns + 1)}) {
        auto damaged = model;
        damaged.put_matrix(name, bad.view());
        const auto error = testing::error_of([&] { run_on(step, table, {.model = damaged}); });
        CHECK((error.starts_with("bad_") || error.starts_with("dimension_mismatch")));
      }
    }
  }
}

TEST_CASE("awkward tables get finite scores, or are refused for their size") {
  Random random(26);
  auto huge = gaussian_atoms(40, 5, random);
  for (double& value : huge.values) value *= 1e300;
  Matrix repeated(40, 5, 2.5);
  std::ranges::fill(repeated.row(7), -1);
  for (const std::string step : scoring_steps) {
    CAPTURE(step);
    for (const auto& table :
         {huge, repeated, Matrix(40, 5, 2.5), Matrix(40, 0), gaussian_atoms(40, 1, random)}) {
      const auto result = step_result(learn_step(step, table));
      // toddler leaves an undecided row blank.
      CHECK(std::ranges::all_of(result, [&](double x) {
        return std::isfinite(x) || (step == "toddler" && std::isnan(x));
      }));
    }
    for (const Index rows : {0, 1, 2}) {
      const auto error =
          testing::error_of([&] { learn_step(step, gaussian_atoms(rows, 5, random)); });
      CHECK((error.empty() || error.starts_with("too_few_rows") || error.starts_with("one_class")));
    }
    const auto too_dense = [&] { learn_step(step, huge, {.with = R"({"sparsity": 6})"}); };
    CHECK(testing::error_of(too_dense).starts_with("sparsity_too_large"));
  }
  CHECK(
      testing::error_of([&] { run_on("learn_dictionary", huge); }).starts_with("value_too_large"));
}

}  // namespace
}  // namespace graphad::planted
